"""Colours for a span of numbers: the same on a map, its points and its colour bar."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor

from ...engine.analysis.scales import Span, round_up, shares
from ...engine.basics import Array
from ..theme import Theme, packed, rgb

STEPS = 255


@dataclass(frozen=True)
class Ramp:
    span: Span
    stops: tuple[str, ...]  # Colours at even steps across the span.

    @classmethod
    def signed(cls, span: Span, theme: Theme) -> "Ramp":
        """The theme's scale. Numbers that all have one sign take only its half."""
        low, high = span
        if low >= 0:
            return cls(span, (theme.zero, theme.positive))
        if high <= 0:
            return cls(span, (theme.negative, theme.zero))
        limit = round_up(max(-low, high))
        return cls((-limit, limit), (theme.negative, theme.zero, theme.positive))

    def pixels(self, values: Array) -> Array:
        """Packed colours. What lies beyond the span takes the colour of its end."""
        steps = shares(values, self.span) * (STEPS - 1) + 0.5
        return np.asarray(_table(self.stops).take(steps.astype(np.intp)))

    def colours(self, values: Array) -> list[QColor]:
        return [QColor.fromRgb(each) for each in self.pixels(values).tolist()]


@lru_cache(maxsize=32)
def _table(stops: tuple[str, ...]) -> Array:
    channels = np.array([rgb(QColor(each)) for each in stops]).T
    along, places = np.linspace(0, len(stops) - 1, STEPS), np.arange(len(stops))
    return packed(np.stack([np.interp(along, places, each) for each in channels], axis=-1))
