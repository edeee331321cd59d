"""A link's wires: sign by colour, size by width."""

import math
import time
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from ...engine.basics import Array
from ...engine.network.graph import Link, Network
from ...engine.network.layout import MOST_UNITS_DRAWN
from ..theme import Theme
from .layer_item import LayerItem
from .paint import faded, mixed, pen
from .route import Route

GRADES = 24  # Widths of wire. A link is painted again only when a wire changes grade.
HALO = 14.0
ZERO_WEIGHT, ZERO_SIGNAL = 0.3, 0.12  # The opacity of a wire at 0.
WEAK_SIGNAL = 0.1  # A link with none stronger is not made to look strong.


class LinkItem(QGraphicsRectItem):
    """Its wires join the drawn units of two layers, so a block gets a sample of them.

    It stands where its source does, so that moving both ends together needs no new painting.
    """

    def __init__(self) -> None:
        super().__init__()
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.setZValue(-1)
        self.route = Route((0, 0), np.zeros((1, 2)))
        self.seconds = 0.0  # That the last painting took.
        self._grades: Array = np.zeros(0)
        self._zero = ZERO_WEIGHT
        self.glow, self._draft = 0.0, False

    def show_link(
        self, link: Link, network: Network, source: LayerItem, target: LayerItem, theme: Theme
    ) -> None:
        self.link, self.source, self.target, self._theme = link, source, target, theme
        self._sample = np.ix_(source.outline.shown, target.outline.shown)
        self.present = network.present(link)[self._sample].ravel()
        # Weights are smaller where more of them meet, and would all look like nothing.
        crowd = max(source.layer.size, target.layer.size, MOST_UNITS_DRAWN)
        self._gain = math.sqrt(crowd / MOST_UNITS_DRAWN) / 2
        self.update()

    def follow(self, route: Route) -> bool:
        """Takes a route, and tells whether it is a new one."""
        if route.same_as(self.route):
            return False
        self.route = route
        self.setRect(route.bounds.adjusted(-HALO, -HALO, HALO, HALO))
        self.update()
        return True

    def show_weights(self, matrix: Array) -> bool:
        """Takes the link's weights, and tells whether they look any different."""
        return self._grade(np.clip(matrix[self._sample], -1e3, 1e3) * self._gain, ZERO_WEIGHT)

    def show_signals(self, matrix: Array) -> bool:
        """Likewise. Most signals are small, so they are set against the strongest in the link."""
        signals = matrix[self._sample]
        return self._grade(signals / max(np.abs(signals).max(), WEAK_SIGNAL), ZERO_SIGNAL)

    def _grade(self, sizes: Array, zero: float) -> bool:
        grades = np.rint(np.tanh(sizes.ravel()) * GRADES).astype(int)
        if zero == self._zero and np.array_equal(grades, self._grades):
            return False
        self._grades, self._zero = grades, zero
        self.update()
        return True

    def set_glow(self, glow: float) -> None:
        if glow != self.glow:
            self.glow = glow
            self.setZValue(-2 if glow else -1)
            self.update()

    def set_draft(self, draft: bool) -> None:
        """A draft has only hairlines, which Qt paints ten times as fast."""
        if draft != self._draft:
            self._draft = draft
            self.update()

    def units(self, wire: int) -> tuple[int, int]:
        """The positions, in their layers, of the units that a drawn wire joins."""
        row, column = divmod(wire, len(self.target.outline.shown))
        return int(self.source.outline.shown[row]), int(self.target.outline.shown[column])

    def nearest(self, point: QPointF) -> tuple[float, int | None]:
        """The distance to the nearest wire, and which it is; None if all are cut."""
        distances = self.route.distances(point - self.pos())
        if not self.present.any():
            return float(distances.min()), None
        wire = int(np.where(self.present, distances, np.inf).argmin())
        return float(distances[wire]), wire

    def middle(self) -> QPointF:
        wires = self.route.points[self.present] if self.present.any() else self.route.points
        point = wires[len(wires) // 2, wires.shape[1] // 2]
        return self.pos() + QPointF(point.real, point.imag)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        began, theme = time.thread_time(), self._theme
        if self.glow:
            tint = mixed(theme.surface, theme.accent, self.glow)
            painter.setPen(pen(tint, HALO))
            painter.setBrush(tint)
            painter.drawPath(self.route.band)
        if not self.present.any():
            painter.strokePath(self.route.band, pen(theme.muted, 1, Qt.PenStyle.DotLine))
        # One path a wire: Qt takes five times as long over a single path that crosses itself.
        paths, grades = self.route.paths, self._grades.tolist()
        widest = 0.0 if self._draft else _widest(len(paths))
        pens = _pens(theme, widest, self._zero, pixel=1 / painter.device().devicePixelRatioF())
        order = np.argsort(np.abs(self._grades))
        for wire in order[self.present[order]].tolist():
            painter.strokePath(paths[wire], pens[grades[wire]])
        self.seconds = time.thread_time() - began


def _widest(wires: int) -> float:
    """A crowd of wires stays legible only if each is thinner."""
    return 6.0 if wires <= 24 else 4.0 if wires <= 64 else 3.0


@cache
def _pens(theme: Theme, widest: float, zero: float, pixel: float) -> dict[int, QPen]:
    pens = {0: QPen(faded(theme.muted, zero), 0)}
    for grade in range(1, GRADES + 1):
        share = grade / GRADES
        width = widest * share if widest * share > pixel else 0  # 0 is Qt's fast hairline.
        opacity = 0.5 + 0.4 * share if width else min(0.3 + 1.8 * share, 0.85)
        for sign, colour in ((-1, theme.negative), (1, theme.positive)):
            pens[sign * grade] = QPen(faded(colour, opacity), width, c=Qt.PenCapStyle.FlatCap)
    return pens
