"""Clouds of dots, shaded bands, and a chart with nothing to show."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ...engine.analysis.scales import Span
from ...engine.basics import Array
from ..theme import Theme
from .axis import Scale
from .chart import Chart
from .controls import small_font
from .marks import Page


def show_nothing(chart: Chart, why: str, theme: Theme) -> None:
    blank = Scale("", (0, 1), spell=None)
    chart.frame(blank, blank, theme)
    chart.draw([], why)


@dataclass(frozen=True, eq=False)
class Cloud:
    """Dots of one colour, in one call."""

    points: Array  # (2, n)
    colour: QColor
    width: float

    def paint(self, painter: QPainter, page: Page) -> None:
        x, y = page.pixels(*self.points.astype(float))
        known = np.isfinite(x + y)
        painter.setPen(QPen(self.colour, self.width, c=Qt.PenCapStyle.RoundCap))
        painter.drawPointsNp(x[known], y[known])


@dataclass(frozen=True, eq=False)
class Band:
    """A shaded stretch, under the longest of its names that fits."""

    span: Span
    shade: QColor
    names: tuple[str, ...] = ()
    ink: str = ""

    def paint(self, painter: QPainter, page: Page) -> None:
        left, right = (min(max(page.point(x, 0).x(), 0), page.width) for x in self.span)
        box = QRectF(left, 0, right - left, page.height)
        painter.fillRect(box, self.shade)
        painter.setFont(small_font())
        width = painter.fontMetrics().horizontalAdvance
        if name := next((name for name in self.names if width(name) < box.width()), ""):
            painter.setPen(self.ink)
            painter.drawText(box, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop, name)
