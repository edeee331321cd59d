"""A compact axis with round ticks and a plain-text title."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetrics, QPen
from PySide6.QtWidgets import QGraphicsItem

from ...engine.analysis.scales import Span, ticks
from ..text import number
from ..theme import Theme
from .controls import small_font

TITLE_ROOM = 15
GRID_OPACITY = 120


def brief(value: float) -> str:
    """A tick's number in few characters: 0.25, 1500, 20k, 1e−5."""
    for size, prefix in ((1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1000 * size:
            return number(value / size, 6) + prefix
    text = f"{value:.6g}" if not value or 1e-3 <= abs(value) < 1e4 else f"{value:.3e}"
    digits, _, exponent = text.partition("e")
    return (f"{float(digits):g}e{int(exponent)}" if exponent else text).replace("-", "−")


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


class Axis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        self._upright, self._shows, self._colour = side == "left", Scale("", (0, 1)), ""
        super().__init__(side)
        self._metrics = QFontMetrics(small_font())
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=small_font(), tickLength=0, hideOverlappingLabels=False)
        self.setStyle(tickTextOffset=4 if self._upright else 2)
        self.label.setFont(small_font())
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.setZValue(-1000)
        self.geometryChanged.connect(self._write_title)
        if self._upright:
            self.setWidth(TITLE_ROOM + 33)
        else:
            self.setHeight(TITLE_ROOM + 16)

    def present(self, scale: Scale, theme: Theme, grid: bool) -> None:
        self._shows, self._colour = scale, theme.muted
        self.setPen(QPen(QColor(theme.border), 1))
        self.setTextPen(theme.muted)
        self.setGrid(GRID_OPACITY if grid else False)
        self._write_title()
        if self._upright:
            # Never narrower than the usual labels need, so that the plot does not jump about.
            labels = self.tickStrings(ticks(scale.span, 5, scale.least_step))
            widest = max(map(self._metrics.horizontalAdvance, labels), default=0)
            self.setWidth(TITLE_ROOM + max(33, widest + 5))

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        most = max(2, int(size / (19 if self._upright else 36)))
        most = min(most, 4 + most // 3)
        shows = self._shows
        return [(1, ticks(shows.span, most, shows.least_step) if shows.spell else [])]

    def tickStrings(self, values: list[float], *_: Any) -> list[str]:
        return list(map(self._shows.spell, values)) if self._shows.spell else []

    def _write_title(self) -> None:
        room = int(self.size().height() if self._upright else self.size().width()) + 16
        title = self._metrics.elidedText(self._shows.title, Qt.TextElideMode.ElideMiddle, room)
        self.setLabel(html.escape(title), color=self._colour)
