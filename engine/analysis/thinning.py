"""A long curve, cut down to what a screen can show."""

import numpy as np

from ..basics import Array


class Thinner:
    """Keeps both ends of a curve and the extremes of each stretch, so that no spike is lost.

    A history only grows, so each call reads only what is new since the last.
    """

    def __init__(self) -> None:
        self._seen: Array = np.zeros(0)
        self._width = 0
        self._picks: Array = np.zeros((0, 2), np.intp)

    def positions(self, values: Array, stretches: int) -> Array:
        """Which values to draw, in order: about two for each of at most so many stretches."""
        count = len(values)
        if count <= 2 * stretches:
            return np.arange(count)
        # Doubling keeps the stretches where they are, so that the curve does not shimmer.
        width = 1 << ((count - 1) // stretches).bit_length()
        if width != self._width or not self._continued_by(values):
            self._picks = self._picks[:0]
        done, whole = len(self._picks) * width, count - count % width
        self._picks = np.concatenate([self._picks, _extremes(values, done, whole, width)])
        self._seen, self._width = values, width
        rest = _extremes(values, whole, count, count - whole or 1)
        return np.concatenate([[0], self._picks.ravel(), rest.ravel(), [count - 1]])

    def _continued_by(self, values: Array) -> bool:
        return len(values) >= len(self._seen) and np.shares_memory(values[:1], self._seen[:1])


def _extremes(values: Array, start: int, stop: int, width: int) -> Array:
    """(stretches, 2): where each stretch has its least and its greatest value, in order."""
    stretches = np.ascontiguousarray(values[start:stop]).reshape(-1, width)
    within = np.sort(np.column_stack([stretches.argmin(1), stretches.argmax(1)]))
    return np.asarray(within + np.arange(start, stop, width)[:, None])
