"""Whether a learning rule has come to rest, or goes round in a circle."""

import numpy as np

from ..basics import Array
from .run import Ending

# Weights count as the same if none differs by more than this share of the rate.
SAME = 1e-6


class Convergence:
    """It keeps one landmark and moves it on ever more rarely, and so meets any cycle (Brent)."""

    def __init__(self, weights: Array, updates: int, mid_epoch: bool, jumps: bool) -> None:
        """`weights` is the live flat array. A rule that `jumps` rests only if it has no error."""
        self.updates = updates
        self._weights, self._jumps = weights, jumps
        self._moved = mid_epoch  # Nothing is known of the rows before.
        self._last = self._landmark = weights + (np.nan if mid_epoch else 0)
        self._epochs = 0

    def count(self, signals: Array) -> None:
        """After each batch."""
        if signals.any():
            self.updates += 1
            self._moved = True

    def verdict(self, rate: float) -> Ending | None:
        """After each epoch."""
        moved, still = self._moved, self._near(self._last, rate)
        returned = still or self._near(self._landmark, rate)
        self._moved, self._last = False, self._weights.copy()
        self._epochs += 1
        if self._epochs.bit_count() == 1:
            self._landmark = self._last
        if not moved or (still and not self._jumps):
            return "converged"
        return "cycling" if returned and self._jumps else None

    def _near(self, earlier: Array, rate: float) -> bool:
        return bool(np.abs(self._weights - earlier).max() < SAME * rate)
