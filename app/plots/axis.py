"""A compact axis with round ticks and a plain-text title."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetrics, QPen
from PySide6.QtWidgets import QGraphicsItem

from ...engine.analysis.scales import Span, ticks
from ..text import number, true_minus
from ..theme import Theme
from .controls import small_font

TITLE_ROOM, WIDEST_CATEGORY = 15, 60
TICK_GAP, BEFORE_ZERO = 2, 8


def brief(value: float) -> str:
    """A tick's number in few characters: 0.25, 1500, 20k, 1e−5."""
    for size, prefix in ((1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1000 * size:
            return number(value / size, 9) + prefix
    text = f"{value:.9g}" if not value or 1e-3 <= abs(value) < 1e4 else f"{value:.8e}"
    digits, _, exponent = text.partition("e")
    return true_minus(f"{float(digits):.9g}e{int(exponent)}" if exponent else text)


def power_of_ten(exponent: float) -> str:
    return brief(10.0**exponent)


def percent(share: float) -> str:
    return f"{share:.0%}"


@dataclass(frozen=True)
class Scale:
    """What an axis shows. With `spell` None it has no ticks."""

    title: str
    span: Span
    spell: Callable[[float], str] | None = brief
    least_step: float = 0.0
    labels: tuple[str, ...] = ()  # Of categories, which stand at 0, 1 and so on.
    short: str = ""  # For where the title does not fit. Else it loses what stands in brackets.


class Axis(pg.AxisItem):
    def __init__(self, side: str, label_room: int) -> None:
        self._label_room = label_room
        self._upright, self._shows, self._colour = side == "left", Scale("", (0, 1)), ""
        self._tucked = False
        super().__init__(side)
        self._metrics = QFontMetrics(small_font())
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=small_font(), tickLength=0, hideOverlappingLabels=False)
        self.setStyle(tickAlpha=0, tickTextOffset=4 if self._upright else TICK_GAP)
        self.label.setFont(small_font())
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.geometryChanged.connect(self._write_title)
        (self.setWidth if self._upright else self.setHeight)(TITLE_ROOM + label_room)

    @property
    def ticks(self) -> list[float]:
        if self._shows.labels or not self._shows.spell:
            return list(range(len(self._shows.labels)))
        room = 18 if self._upright else max(self._widest_label() + 10, 33)
        most = max(2, self._length // room)
        found = ticks(self._shows.span, min(most, 5 + most // 3), self._shows.least_step)
        # One tick alone gives no scale.
        return found if len(found) > 1 else ticks(self._shows.span, 4, self._shows.least_step)

    def present(self, scale: Scale, theme: Theme) -> None:
        self._shows, self._colour = scale, theme.muted
        self.setPen(QPen(QColor(theme.border), 1))
        self.setTextPen(theme.muted)
        self._write_title()
        if self._upright:
            # Never narrower than the usual labels need, so that the plot does not jump about.
            self.setWidth(TITLE_ROOM + max(self._label_room, self._widest_label() + 5))

    def tuck_title(self, room: float) -> None:
        """Into so much room before the 0 of a level axis, if it fits, which saves a line."""
        needed = self._metrics.horizontalAdvance(self._shows.title) + BEFORE_ZERO
        self._tucked = self._shows.span[0] == 0 and needed <= room
        self.setHeight(self._label_room + TITLE_ROOM * (not self._tucked))
        self.resizeEvent()

    def resizeEvent(self, event: object = None) -> None:
        super().resizeEvent(event)
        if self._tucked:
            margin, area = self.label.document().documentMargin(), self.label.boundingRect()
            self.label.setPos(margin - area.width() - BEFORE_ZERO, TICK_GAP - margin)

    def tickValues(self, *_: Any) -> list[tuple[float, list[float]]]:
        return [(1, self.ticks)]

    def tickStrings(self, values: list[float], *_: Any) -> list[str]:
        if labels := self._shows.labels:
            room = WIDEST_CATEGORY if self._upright else self._length // len(labels)
            cut = Qt.TextElideMode.ElideRight
            return [self._metrics.elidedText(labels[int(at)], cut, room) for at in values]
        return list(map(self._shows.spell, values)) if self._shows.spell else []

    @property
    def _length(self) -> int:
        return int(self.size().height() if self._upright else self.size().width())

    def _widest_label(self) -> int:
        scale = self._shows
        labels = self.tickStrings(
            self.ticks if scale.labels else ticks(scale.span, 8, scale.least_step)
        )
        return max(map(self._metrics.horizontalAdvance, labels), default=0)

    def _write_title(self) -> None:
        room, title = self._length + 12, self._shows.title
        if self._metrics.horizontalAdvance(title) > room:
            title = self._shows.short or re.sub(r" \([^()]*\)$", "", title)
        title = self._metrics.elidedText(title, Qt.TextElideMode.ElideMiddle, room)
        self.setLabel(html.escape(title), color=self._colour)
        self.resizeEvent()  # Only this centres the title.
