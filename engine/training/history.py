"""What was measured after each epoch."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..basics import Array

# Further columns, named after each link's matrix, hold its mean absolute weight.
MEASURES = ("epoch", "train_loss", "train_score", "validation_loss", "validation_score")
MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class History:
    """One row an epoch, from epoch 0, but for the gaps that keep a long run within MOST_ROWS.

    NaN stands for what was not measured.
    """

    columns: tuple[str, ...] = MEASURES
    rows: Array = field(default_factory=lambda: np.zeros((0, len(MEASURES))))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: str) -> Array:
        if column not in self.columns:
            return np.full(len(self), np.nan)
        return self.rows[:, self.columns.index(column)]

    def thinned(self) -> "History":
        """At most half of MOST_ROWS evenly spaced epochs, with the best and the last."""
        epochs = self["epoch"]
        kept = epochs % 2 ** int(epochs[-1] // (MOST_ROWS // 2)).bit_length() == 0
        kept[[np.nan_to_num(self["validation_loss"], nan=np.inf).argmin(), -1]] = True
        return History(self.columns, self.rows[kept])


class Recorder:
    """Extends a history. It only ever appends, so that its snapshots can share its memory."""

    def __init__(self, past: History, columns: Sequence[str]) -> None:
        self._columns = (*columns, *(name for name in past.columns if name not in columns))
        self._rows = np.column_stack([past[name] for name in self._columns])
        self._count = len(past)

    def append(self, values: Sequence[float]) -> None:
        if self._count >= MOST_ROWS:
            self._rows = self.history().thinned().rows
            self._count = len(self._rows)
        if self._count == len(self._rows):
            spare = np.full((min(self._count + 64, MOST_ROWS), len(self._columns)), np.nan)
            self._rows = np.concatenate([self._rows, spare])
        self._rows[self._count, : len(values)] = values
        self._count += 1

    def history(self) -> History:
        return History(self._columns, self._rows[: self._count])
