"""What the loss chart draws of the past: the rewind handle, and the curves of earlier runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from ..colours import faded
from ..theme import Theme
from .controls import LEFT, small_font
from .drawing import clear_pixmap, smooth_painter
from .marks import Line, Page

KNOB_WIDTH, KNOB_HEIGHT = 20, 14
KNOB_TOP = 17  # Below the words of a flag.
LABEL_HEIGHT = 13
VEIL_OPACITY = 0.53


@dataclass(frozen=True, eq=False)
class Handle:
    """An upright line with a knob. While it is `held` back, what lies beyond it is veiled."""

    epoch: float
    held: bool
    theme: Theme

    def paint(self, painter: QPainter, page: Page) -> None:
        x, accent = round(page.point(self.epoch, 0).x()), QColor(self.theme.accent)
        surface = QColor(self.theme.surface)
        if self.held:
            veil = faded(surface, VEIL_OPACITY)
            painter.fillRect(QRectF(x, 0, page.width, page.height), veil)
        painter.fillRect(QRectF(min(x, page.width - 1), 0, 1, page.height), accent)
        left = min(max(x + 0.5 - KNOB_WIDTH / 2, 1), page.width - KNOB_WIDTH - 1)
        knob = QRectF(left, KNOB_TOP, KNOB_WIDTH, KNOB_HEIGHT)
        painter.setPen(QPen(accent, 1))
        painter.setBrush(accent if self.held else surface)
        painter.drawRoundedRect(knob, 5, 5)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(surface if self.held else accent)
        for side in -1, 1:
            corners = (2 * side, -3.5), (6.5 * side, 0), (2 * side, 3.5)
            painter.drawConvexPolygon([knob.center() + QPointF(*each) for each in corners])


@dataclass(frozen=True, eq=False)
class Faded:
    """Curves that stand still, so they are painted once for each size of chart."""

    lines: Sequence[Line]
    _painted: dict[Page, QPixmap] = field(default_factory=dict)

    def paint(self, painter: QPainter, page: Page) -> None:
        if page not in self._painted:
            pixmap = clear_pixmap(page.width, page.height, page.ratio)
            with smooth_painter(pixmap) as own:
                for line in self.lines:
                    line.paint(own, page)
            self._painted.clear()
            self._painted[page] = pixmap
        painter.drawPixmap(0, 0, self._painted[page])


@dataclass(frozen=True, eq=False)
class Captions:
    """A few words above the end of each curve. Those that would collide move up, on a leader."""

    named: Sequence[tuple[Line, str]]
    theme: Theme

    def paint(self, painter: QPainter, page: Page) -> None:
        painter.setFont(small_font())
        metrics, ink = painter.fontMetrics(), QColor(self.theme.muted)
        backing = faded(self.theme.surface, 0.75)
        ends = [(end, words) for line, words in self.named if (end := _end(line, page)) is not None]
        ends.sort(key=lambda each: -each[0].y())
        taken: list[QRectF] = []
        for end, words in ends:
            words = metrics.elidedText(words, Qt.TextElideMode.ElideRight, int(page.width * 0.75))
            width = metrics.horizontalAdvance(words) + 2
            beyond = end.x() + width + 3 <= page.width
            left = end.x() + 3 if beyond else max(end.x() - width - 3, 2)
            box = QRectF(left, 0, width, LABEL_HEIGHT)
            box = _free_place(box, end.y() - LABEL_HEIGHT - 3, taken, page.height)
            taken.append(box)
            painter.setPen(QPen(ink, 0.5))
            painter.drawLine(end, QPointF(end.x(), box.center().y()))
            painter.fillRect(box, backing)
            painter.setBrush(ink)
            painter.drawEllipse(end, 1.6, 1.6)
            painter.drawText(box, LEFT, words)


def _end(line: Line, page: Page) -> QPointF | None:
    """The last point that is on the page or, if all are above it, where the curve would be."""
    x, y = page.pixels(line.x, line.y)
    seen = np.flatnonzero((x <= page.width) & np.isfinite(y))
    if not len(seen):
        return None
    return QPointF(min(x[seen[-1]], page.width - 2), np.clip(y[seen[-1]], 2, page.height - 2))


def _free_place(box: QRectF, top: float, taken: Sequence[QRectF], height: float) -> QRectF:
    """As near to `top` as can be."""
    tops = range(0, max(int(height) - LABEL_HEIGHT, 1), 2)
    # Below the end a caption would hide the curves, so that way counts as longer.
    near = sorted(tops, key=lambda each: max(top - each, 4 * (each - top)))
    places = (box.translated(0, each) for each in near)
    free = (place for place in places if not any(map(place.intersects, taken)))
    return next(free, box.translated(0, near[0]))
