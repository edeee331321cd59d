"""The arrays that a list of ops works on, for one batch size."""

from collections.abc import Mapping

import numpy as np

from ..basics import Array
from .expression import Tensor, lazy
from .noise import Noise
from .parameters import Parameters
from .script import Script

# The slot that holds the network's inputs.
DATA = "data"
ALL = slice(None)


class Workspace(Script):
    """Each slot holds values of shape (..., units, rows), and the loss's gradient at them.

    Rows come last so that a slot can end in a unit that is always 1. A bias is then a weight
    like any other, and costs no call of its own.
    """

    def __init__(
        self, widths: Mapping[str, int], weights: Parameters, rows: int, noise: Noise | None = None
    ) -> None:
        """With `noise` it is for training, and else for prediction."""
        super().__init__(weights.flat.dtype)
        self.weights = weights
        self.rows = rows
        self.training, self.noise = noise is not None, noise or Noise()
        self.kept: dict[object, tuple[Tensor, ...]] = {}  # By op, for its step backward.
        self._slots = {
            slot: np.ones((*weights.stack, width + 1, rows), self.dtype)
            for slot, width in widths.items()
            if slot != DATA
        }
        # Only the inputs are stored row by row: that way a batch is gathered in long runs.
        self.batch: Array = np.ones((*weights.stack, rows, widths[DATA] + 1), self.dtype)
        self._slots[DATA] = self.batch.mT
        self._deltas: dict[str, Array] = {}

    def with_one(self, slot: str) -> Array:
        return self._slots[slot]

    def value(self, slot: str, units: slice = ALL) -> Array:
        return self._slots[slot][..., :-1, :][..., units, :]

    def delta(self, slot: str, units: slice = ALL) -> Array:
        if slot not in self._deltas:
            self._deltas[slot] = np.zeros(self.value(slot).shape, self.dtype)
            self.assign(self._deltas[slot], 0)
        return self._deltas[slot][..., units, :]

    def send_back(self, slot: str, delta: Tensor, units: slice = ALL) -> None:
        """Adds to the gradient at a slot: one that feeds several ops hears from each."""
        if slot == DATA:
            return
        if slot in self._deltas or units != ALL:
            delta = lazy(self.delta(slot, units)) + delta
        else:
            self._deltas[slot] = np.zeros(self.value(slot).shape, self.dtype)
        self.assign(self.delta(slot, units), delta)
