"""A chart's mark for a few categories: a column for each, at 0, 1, 2 and so on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from ...engine.basics import Array
from ..plots.controls import small_font
from ..plots.marks import Page

WIDTH, TEXT_HEIGHT = 0.64, 16


@dataclass(frozen=True, eq=False)
class Columns:
    """Several series are stacked. A single one has its numbers written at the columns' ends."""

    heights: Array  # (series, categories)
    colours: Sequence[QColor]
    spell: Callable[[float], str]
    ink: QColor

    def paint(self, painter: QPainter, page: Page) -> None:
        painter.setFont(small_font())
        painter.setPen(self.ink)
        for x, heights in enumerate(self.heights.T.tolist()):
            top = 0.0
            for height, colour in zip(heights, self.colours, strict=True):
                foot, top = top, top + height
                box = QRectF(page.point(x - WIDTH / 2, top), page.point(x + WIDTH / 2, foot))
                painter.fillRect(box.normalized(), colour)
            if len(heights) == 1:
                end = page.point(x, top)
                line = QRectF(end.x() - 50, end.y() - TEXT_HEIGHT * (top >= 0), 100, TEXT_HEIGHT)
                painter.drawText(line, Qt.AlignmentFlag.AlignCenter, self.spell(top))
