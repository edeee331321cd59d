"""Where trials stand in a plot of their scores against one setting."""

import math

import numpy as np

from ..analysis.scales import Span, around
from ..basics import Array
from .space import Axis, Listed, Plain

MOST_NAMED_VALUES = 8


class Ruler:
    """A few values stand side by side under their names; many stand on a scale of numbers."""

    def __init__(self, axis: Axis) -> None:
        self.variable, self.names = axis.variable, list[Plain]()
        if isinstance(axis, Listed) and (
            axis.count <= MOST_NAMED_VALUES or not axis.variable.numeric
        ):
            self.names, self.logarithmic = list(axis.values), False
            self.span: Span = -0.5, axis.count - 0.5
            return
        self.logarithmic = axis.logarithmic
        values = np.array(axis.values if isinstance(axis, Listed) else [axis.low, axis.high], float)
        if self.logarithmic:
            # No log scale reaches 0, which gets a place of its own below the others.
            least = (
                values[values > 0].min()
                if isinstance(axis, Listed)
                else axis.low or axis.high / 1e4
            )
            self._zero = math.ceil(math.log10(least)) - 2 if 0 in values else -math.inf
        self.span = around(np.array([self.place(value) for value in values.tolist()]))

    def place(self, value: Plain) -> float:
        if self.names:
            return self.names.index(value)
        assert isinstance(value, int | float)
        return (math.log10(value) if value else self._zero) if self.logarithmic else value

    def value(self, place: float) -> Plain:
        if self.names:
            return self.names[round(place)]
        return (0.0 if place <= self._zero else 10.0**place) if self.logarithmic else place


def score_span(scores: Array) -> Span:
    """A few hopeless trials do not crush the good ones together."""
    if not len(scores):
        return 0, 1
    best, middle = scores.max(), np.median(scores)
    low = max(scores.min(), middle - max(6 * (best - middle), 0.1))
    return around(np.array([min(low, best - 0.02), best]))
