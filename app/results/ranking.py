"""Named amounts as bars, the largest first."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...engine.basics import Array
from ..plots.controls import LEFT, RIGHT, small_font
from ..text import number, tip
from ..theme import LIGHT, Theme

LINE, NUMBER_WIDTH, MOST_IN_A_TIP = 20, 58, 40


class Ranking(QWidget):
    """What does not fit is summed in a last line, and listed in the tooltip."""

    picked = Signal(int)  # A position in the names that it was given.

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(3 * LINE)
        self.lines: list[tuple[int, str, float]] = []
        self.marked: int | None = None
        self._theme, self._colours = LIGHT, (QColor(), QColor())

    def present(
        self, names: Sequence[str], amounts: Array, theme: Theme, colours: tuple[QColor, QColor]
    ) -> None:
        """`colours` are for amounts below and above 0."""
        order = np.argsort(-np.abs(amounts), kind="stable").tolist()
        self.lines = [(i, names[i], float(np.nan_to_num(amounts[i]))) for i in order]
        self._theme, self._colours = theme, colours
        listing = "\n".join(
            f"{name}: {number(size)}" for _, name, size in self.lines[:MOST_IN_A_TIP]
        )
        self.setToolTip(tip(listing))
        self.setAccessibleDescription(listing)
        self.update()

    def _shown(self) -> list[tuple[int, str, float]]:
        room = self.height() // LINE
        if len(self.lines) <= room:
            return self.lines
        rest = self.lines[room - 1 :]
        return [
            *self.lines[: room - 1],
            (-1, f"{len(rest):,} others", sum(each[2] for each in rest)),
        ]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        shown, line = self._shown(), int(event.position().y() // LINE)
        if line < len(shown) and shown[line][0] >= 0:
            self.picked.emit(shown[line][0])

    def paintEvent(self, event: QPaintEvent) -> None:
        shown, theme = self._shown(), self._theme
        sizes = [0, *(size for _, _, size in shown)]
        name_width = self.width() * 0.44
        scale = (self.width() - name_width - NUMBER_WIDTH - 8) / (max(sizes) - min(sizes) or 1)
        zero = name_width + 8 - min(sizes) * scale
        with QPainter(self) as painter:
            painter.setFont(small_font())
            for line, (position, name, size) in enumerate(shown):
                box = QRectF(0, line * LINE, self.width(), LINE)
                if position == self.marked:
                    painter.fillRect(box, QColor(theme.wash))
                painter.setPen(QColor(theme.text if position >= 0 else theme.muted))
                name = painter.fontMetrics().elidedText(
                    name, Qt.TextElideMode.ElideMiddle, int(name_width)
                )
                painter.drawText(box.adjusted(3, 0, 0, 0), LEFT, name)
                painter.drawText(
                    box.adjusted(0, 0, -3, 0), RIGHT, number(size, 2 if abs(size) < 1 else 3)
                )
                bar = QRectF(zero, box.top() + 4, size * scale, LINE - 8).normalized()
                painter.fillRect(
                    bar, self._colours[size > 0] if position >= 0 else QColor(theme.border)
                )
            painter.fillRect(QRectF(zero, 0, 1, LINE * len(shown)), QColor(theme.muted))
