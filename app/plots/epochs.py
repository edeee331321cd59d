"""Curves of a history's columns, by epoch."""

from collections import defaultdict

import numpy as np
from PySide6.QtGui import QColor

from ...engine.analysis.scales import exponents, from_zero
from ...engine.analysis.thinning import Thinner
from ...engine.basics import Array
from ...engine.training.history import History
from ...engine.training.run import Run
from .axis import Scale, power_of_ten
from .marks import Line

FEWEST_EPOCHS, ROOM_FOR_EARLIER, MOST_CRUSHED = 10, 1000, 10
UNTRAINED = "Press Play to watch it learn."


class Curves:
    """Remembers how far it has thinned each column."""

    def __init__(self) -> None:
        self._thinners: defaultdict[str, Thinner] = defaultdict(Thinner)

    def of(self, history: History, column: str, pixels: int) -> Array:
        """(2, n): epochs and values, with NaN for all that is not finite."""
        if column not in history.columns:
            return np.zeros((2, 0))
        kept = self._thinners[column].positions(history[column], pixels)
        values = history[column][kept]
        return np.array([history["epoch"][kept], np.where(np.isfinite(values), values, np.nan)])


def line(curve: Array, scale: Scale, colour: QColor, width: float) -> Line:
    epochs, values = curve
    heights = exponents(values, scale.span[0]) if scale.spell is power_of_ten else values
    return Line(epochs, heights, colour, width)


def waiting_for(run: Run) -> str:
    """Why there is no curve yet."""
    if len(run.history) > 1 or run.ending:
        return ""
    return "The curve begins after the first epoch." if run.trained else UNTRAINED


def epoch_scale(history: History, longest: int = 0) -> Scale:
    """It takes in the `longest` earlier run, unless that would crush this one."""
    last = history["epoch"][-1:]
    room = max(MOST_CRUSHED * last.sum(), ROOM_FOR_EARLIER)
    return Scale("epoch", from_zero(last, max(FEWEST_EPOCHS, min(longest, room))), least_step=1)
