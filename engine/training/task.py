"""The rows of a project, coded as numbers for training."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..basics import Array


@dataclass(frozen=True, eq=False)
class Examples:
    inputs: Array  # (rows, inputs + 1), each row ending in 1, in the precision of training.
    targets: Array  # (outputs, rows)
    importance: Array | None = None  # (1, rows), if some rows count for more than others.

    def __len__(self) -> int:
        return len(self.inputs)

    def answers(self, rows: Array) -> tuple[Array, Array | None]:
        """The targets and the importance of some rows, (..., rows): each (..., units, rows)."""

        def taken(values: Array) -> Array:
            return values.take(rows, axis=1).swapaxes(0, -2)

        return taken(self.targets), None if self.importance is None else taken(self.importance)

    def sample(self, most: int) -> "Examples":
        """Always the same rows. Evenly spaced ones could all be of one class."""
        rows = np.sort(np.random.default_rng(0).choice(len(self), min(most, len(self)), False))
        return Examples(self.inputs[rows], *self.answers(rows))


@dataclass(frozen=True, eq=False)
class Task:
    train: Examples
    validation: Examples
    # Accuracy or R², from outputs and targets of shape (outputs, rows). None saves the time.
    score: Callable[[Array, Array], float] | None
