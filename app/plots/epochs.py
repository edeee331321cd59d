"""Curves of a history's columns, by epoch."""

from collections import defaultdict

import numpy as np

from ...engine.analysis.scales import from_zero
from ...engine.analysis.thinning import Thinner
from ...engine.basics import Array
from ...engine.training.history import History
from ...engine.training.run import Run
from .axis import Scale

FEWEST_EPOCHS = 10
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


def waiting_for(run: Run) -> str:
    """Why there is no curve yet."""
    if len(run.history) > 1 or run.ending:
        return ""
    return "The curve begins after the first epoch." if run.trained else UNTRAINED


def epoch_scale(history: History) -> Scale:
    return Scale("epoch", from_zero(history["epoch"][-1:], FEWEST_EPOCHS), least_step=1)
