"""Wires: sign by colour, size by width, dashes for the frozen and dots for those at 0."""

import math
import time
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from ...engine.basics import Array
from ...engine.layers.dense import Dense
from ...engine.network.figures import MOST_UNITS_DRAWN
from ...engine.network.graph import Network
from ...engine.network.links import Link, Mask, Place
from ..colours import faded, mixed
from ..plots.posing import in_figure
from ..theme import Lines, Theme
from .layer_item import LayerItem
from .paint import as_complex, as_point, font, pen, write
from .route import Route, leads_right

GRADES = 24  # Widths of wire. A link is painted again only when a wire changes grade.
DRAFT_GRADES = np.array([0, 2, 2, 2, 5, 5, 5, *[8] * (GRADES - 6)])  # A draft needs fewer.
HALO = 14.0
ZERO_WEIGHT, ZERO_SIGNAL = 0.3, 0.12  # The opacity of a wire at 0.
WEAK_SIGNAL = 0.1  # A link with none stronger is not made to look strong.
FEW = 24  # So many wires can be followed one by one.
ARROW_AT = 0.72
OFF_OPACITY = 0.2


class WiresItem(QGraphicsRectItem):
    """`places`, `present`, `frozen`, `idle`, `doomed`, `delayed`: an entry for each wire."""

    def __init__(self) -> None:
        super().__init__()
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.setZValue(-1)
        self.route = Route(np.zeros((1, 1, 4), complex))
        self.seconds = 0.0  # That the last painting took.
        self.places: list[Place] = []
        self.array = ""  # The name of its weights.
        self.present: Array = np.zeros(0, bool)
        self.frozen = self.idle = self.doomed = self.delayed = self.present
        self._grades: Array = np.zeros(0, int)
        # While an L1 penalty is at work, the wires that it holds at exactly 0.
        self.sparse, self.nought = False, self.present
        self._sample: tuple[Array, ...] = ()
        self._zero, self._gain = ZERO_WEIGHT, 0.5
        self.glow, self._draft = 0.0, False
        self._theme: Theme

    @property
    def bold(self) -> bool:
        """Whether each wire is meant to be followed on its own."""
        return True

    @property
    def arrowed(self) -> bool:
        return False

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
        grades = np.rint(np.tanh(np.nan_to_num(sizes.ravel())) * GRADES).astype(int)
        nought = (sizes.ravel() == 0) & (self.sparse and zero == ZERO_WEIGHT)
        same = np.array_equal(grades, self._grades) and np.array_equal(nought, self.nought)
        if same and zero == self._zero:
            return False
        self._grades, self._zero, self.nought = grades, zero, nought
        self.update()
        return True

    def show_cuts(self, going: Array | None) -> None:
        """Marks the wires that pruning would take."""
        self.doomed = np.zeros_like(self.present) if going is None else going[self._sample].ravel()
        self.update()

    def set_draft(self, draft: bool) -> None:
        """A draft has only hairlines, which Qt paints ten times as fast."""
        if draft != self._draft:
            self._draft = draft
            self.update()

    def nearest(self, point: QPointF) -> tuple[float, int | None]:
        """The distance to the nearest wire, and which it is; None if all are cut."""
        distances = self.route.distances(point - self.pos())
        if not self.present.any():
            return float(distances.min()), None
        wire = int(np.where(self.present, distances, np.inf).argmin())
        return float(distances[wire]), wire

    def along(self, wire: int, shares: Array | list[float]) -> Array:
        """Points of the scene."""
        return self.route.along(wire, shares) + as_complex(self.pos())

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        began = time.thread_time()
        self._paint_under(painter)
        grades, arrowed = self._grades.tolist(), self.arrowed
        widest = 0.0 if self._draft else _widest(int(self.present.sum()), self.bold)
        pixel = 1 / painter.device().devicePixelRatioF()
        bold = self.bold and not self._draft
        pens = _pens(self._theme, widest, self._zero, pixel, bold, _hairline(painter), Lines.weight)
        unusual = self.frozen | self.idle | self.doomed | self.nought | arrowed
        sketched = self.present & ~unusual & self._draft
        shades = np.sign(self._grades) * DRAFT_GRADES[np.abs(self._grades)]
        for shade in sorted(set(shades[sketched].tolist()), key=abs):
            painter.strokePath(self.route.sketch(sketched & (shades == shade)), pens[shade])
        # One path a wire: Qt takes five times as long over a wide path that crosses itself.
        order = np.argsort(np.abs(self._grades))
        for wire in order[(self.present & ~sketched)[order]].tolist():
            if unusual[wire]:
                self._paint_wire(painter, wire, QPen(pens[grades[wire]]), arrowed)
            else:
                painter.strokePath(self.route.paths[wire], pens[grades[wire]])
        painter.setOpacity(1)
        self._paint_over(painter)
        self.seconds = time.thread_time() - began

    def _paint_wire(self, painter: QPainter, wire: int, stroke: QPen, arrowed: bool) -> None:
        painter.setOpacity(OFF_OPACITY if self.idle[wire] else 1)
        if self.doomed[wire]:
            stroke = pen(self._theme.warning, 1.4, Qt.PenStyle.DotLine)
        elif self.nought[wire] and not self.frozen[wire]:
            stroke = QPen(faded(self._theme.muted, 0.7), _hairline(painter))
            stroke.setDashPattern([1.5, 4])
        elif self.frozen[wire]:
            width = max(stroke.widthF(), 1)
            stroke.setDashPattern([6 / width, 3 / width])
        painter.strokePath(self.route.paths[wire], stroke)
        if arrowed:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(mixed(self._theme.surface, stroke.color(), 0.95))
            painter.drawPolygon(self.route.arrow(wire, ARROW_AT, 4 + 0.7 * stroke.widthF()))
        painter.setOpacity(1)

    def _paint_under(self, painter: QPainter) -> None:
        pass

    def _paint_over(self, painter: QPainter) -> None:
        pass


class LinkItem(WiresItem):
    """Its wires join the drawn units of two layers, so a block gets a sample of them.

    It stands where its source does, so that moving both ends together needs no new painting.
    """

    basis: object = None  # All that `show_link` last worked from.

    def show_link(
        self, link: Link, network: Network, source: LayerItem, target: LayerItem, theme: Theme
    ) -> None:
        self.link, self.source, self.target, self._theme = link, source, target, theme
        self.array, self._numbered = link.matrix, network.numbered
        self._sample = np.ix_(source.outline.shown, target.outline.shown)
        self.places = [Place(end, start) for start in source.neurons for end in target.neurons]
        self.present, self.delayed = self._sampled(link.present), self._sampled(link.delayed)
        self.delayed &= self.present
        self.frozen = self._sampled(link.frozen)
        self.frozen |= isinstance(target.layer, Dense) and target.layer.frozen
        self.idle = np.logical_or.outer(source.off, target.off).ravel()
        self.show_cuts(None)
        # Weights are smaller where more of them meet, and would all look like nothing.
        crowd = max(source.layer.size, target.layer.size, MOST_UNITS_DRAWN)
        self._gain = math.sqrt(crowd / MOST_UNITS_DRAWN) / 2

    def _sampled(self, mask: Mask) -> Array:
        """Its answer for each drawn wire."""
        if not mask.exceptions:
            return np.full(len(self.places), mask.usual)
        return np.array([place.wire in mask for place in self.places])

    @property
    def bundled(self) -> bool:
        """Whether it runs as one band, from a card to another on its right."""
        cards = [x.outline.card.translated(x.pos()) for x in (self.source, self.target)]
        gathered = len(self.source.outline.frames) == len(self.target.outline.frames) == 1
        whole = self.link.present.usual and self.link.immediate
        return gathered and whole and leads_right(*cards)

    @property
    def arrowed(self) -> bool:
        return not self.bundled and bool(self.present.sum() <= 2 * FEW)

    @property
    def bold(self) -> bool:
        return bool((self._numbered or not self.bundled) and self.present.sum() <= FEW)

    @property
    def banded(self) -> bool:
        """Whether the area between its wires is its own, with no layer standing in it."""
        return self.bundled and not (self.bold and self.route.controls.shape[1] > 1)

    def set_glow(self, glow: float) -> None:
        if glow != self.glow:
            self.glow = glow
            self.setZValue(-2 if glow else -1)
            self.update()

    def units(self, wire: int) -> tuple[int, int]:
        """The positions, in their layers, of the units that a drawn wire joins."""
        row, column = divmod(wire, len(self.target.outline.shown))
        return int(self.source.outline.shown[row]), int(self.target.outline.shown[column])

    def middle(self) -> QPointF:
        wires = np.flatnonzero(self.present) if self.present.any() else [0]
        return as_point(self.along(int(wires[len(wires) // 2]), [0.5])[0])

    def _paint_under(self, painter: QPainter) -> None:
        theme = self._theme
        if self.glow:
            tint = mixed(theme.surface, theme.accent, self.glow)
            painter.setPen(pen(tint, HALO))
            if self.banded or not self.present.any():
                painter.setBrush(tint)
                painter.drawPath(self.route.band)
            else:
                for wire in np.flatnonzero(self.present):
                    painter.drawPath(self.route.paths[wire])
        if not self.present.any():
            painter.strokePath(self.route.band, pen(theme.muted, 1, Qt.PenStyle.DotLine))


class ConstantItem(WiresItem):
    """A layer's biases, as wires from an input that is always 1."""

    def show_biases(self, target: LayerItem, theme: Theme) -> None:
        self.target, self._theme, shape = target, theme, target.outline
        self.array, self._sample = target.layer.bias or "", (shape.shown,)
        self.places = [Place(neuron) for neuron in target.neurons]
        self.present = np.array([row in shape.biases for row in range(len(shape.shown))])
        self.frozen, self.idle = np.array(target.frozen), np.array(target.off)
        self.show_cuts(None)

    @property
    def source(self) -> QRectF:
        """Where the 1 stands, about the layer's centre."""
        card = self.target.outline.card
        return QRectF(card.left() - 68, card.top() - 40, 22, 22)

    def reroute(self) -> None:
        shape, start = self.target.outline, as_complex(self.source.center())
        lefts = np.array([shape.frame(row).left() for row in range(len(shape.shown))])
        ends = lefts + 1j * (shape.heights - 10)
        controls = start + (ends - start)[:, None] * np.linspace(0, 1, 4)
        self.setPos(self.target.pos())
        self.follow(Route(controls[:, None]))

    def _paint_over(self, painter: QPainter) -> None:
        painter.setPen(pen(self._theme.muted, 1.2))
        painter.setBrush(QColor(self._theme.window))
        painter.drawEllipse(self.source)
        write(painter, self.source, "1", font(13, True), self._theme.text)


def _widest(wires: int, bold: bool) -> float:
    """A crowd of wires stays legible only if each is thinner."""
    return 4.5 if bold else 6.0 if wires <= FEW else 4.0 if wires <= 64 else 3.0


def _hairline(painter: QPainter) -> float:
    """On the screen, a width of 0 is one pixel and fast. On paper it would vanish."""
    return 0.7 * in_figure(painter)


@lru_cache(maxsize=32)
def _pens(
    theme: Theme,
    widest: float,
    zero: float,
    pixel: float,
    bold: bool,
    hairline: float,
    weight: float,
) -> dict[int, QPen]:
    """A bold wire is plain to see even at a weight of 0. So is any wire on a projector."""
    least, flat = max(1.3 * bold * weight, weight > 1 and widest > 0), Qt.PenCapStyle.FlatCap
    widest *= weight
    pens = {0: QPen(faded(theme.muted, zero * (1 + bold)), least or hairline, c=flat)}
    for grade in range(1, GRADES + 1):
        share = grade / GRADES
        width = max(widest * share if widest * share > pixel else 0, least)
        opacity = 0.5 + 0.4 * share if width else min(0.3 + 1.8 * share, 0.85)
        for sign, colour in ((-1, theme.negative), (1, theme.positive)):
            pens[sign * grade] = QPen(faded(colour, opacity), width or hairline, c=flat)
    return pens
