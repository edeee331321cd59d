"""The loop over the batches of an epoch, for one network or a stack."""

from collections.abc import Callable
from itertools import repeat

import numpy as np

from ..basics import Array
from ..ops.regularisers import Normalise
from .learner import STEPS_BETWEEN_FLUSHES, Backpropagation, Learner
from .task import Examples, Uncoded

# Uncoded examples are measured in stretches of so many batches. Others are by the epoch.
STEPS_A_STRETCH = 20


def row_order(count: int, shuffled: bool, seed: int, epoch: int) -> Array:
    """It follows from the seed and the epoch alone, so a run need not store it."""
    return np.random.default_rng([seed, epoch]).permutation(count) if shuffled else np.arange(count)


class Batches:
    """How the work is cut into calls never changes the weights."""

    def __init__(
        self,
        learner: Learner,
        examples: Examples | Uncoded,
        after_step: Callable[[Backpropagation], object],
    ) -> None:
        """`after_step` may add calls to each step as it is made."""
        self._learner, self._examples, self._after_step = learner, examples, after_step
        self._size = min(learner.members[0].batch_size or len(examples), len(examples))
        # One row has no variance, so under batch norm it joins the batch before.
        self._joins = any(isinstance(op, Normalise) for op in learner.program.ops)
        self._steps: dict[int, Backpropagation] = {}
        self._period = STEPS_A_STRETCH if isinstance(examples, Uncoded) else 0
        self._sums: Array = np.zeros(0)

    def begin(self, epoch: int, row: int = 0) -> None:
        count, learner = len(self._examples), self._learner
        row = min(row, max(0, count - 1 - self._joins)) if row < count else 0
        shuffled = learner.members[0].shuffle and self._size < count
        seeds = {member.seed for member in learner.members}
        orders = {seed: row_order(count, shuffled, seed, epoch) for seed in seeds}
        stacked = np.array([orders[member.seed] for member in learner.members])
        self.order = stacked.reshape(*learner.weights.stack, count)
        self._epoch, self.row = epoch, row
        learner.seek(epoch, row)
        self.begin_stretch()

    def begin_stretch(self) -> None:
        self._first_row, self._last_row = self.row, len(self._examples)
        if self._period and (steps := self._until(self._period)) < self.left:
            self._last_row = self.row + steps * self._size
        rows = self.order[..., self._first_row : self._last_row]
        self._targets, self._importance = self._examples.answers(rows)
        if self._sums.shape != self._targets.shape:
            self._sums = np.zeros(self._targets.shape, self._learner.rate.dtype)

    @property
    def stretch_done(self) -> bool:
        return self.row == self._last_row

    def _until(self, period: int) -> int:
        return period - self.row // self._size % period

    @property
    def an_epoch(self) -> int:
        return self._count(len(self._examples))

    @property
    def left(self) -> int:
        """In the epoch under way."""
        return self._count(len(self._examples) - self.row)

    def _count(self, rows: int) -> int:
        whole, rest = divmod(rows, self._size)
        return whole + (rest > (self._joins and whole > 0))

    def seen(self) -> tuple[Array, Array, Array | None]:
        """Of the stretch just done: what the objective was given, the targets, the importance."""
        return self._sums, self._targets, self._importance

    def learn(self, most: int) -> int:
        """Learns from some batches, not past the stretch's end, and tells from how many."""
        size, left, until_flush = self._size, self.left, self._until(STEPS_BETWEEN_FLUSHES)
        count = min(most, left, self._until(self._period) if self._period else until_flush)
        odd_one = count == left and len(self._examples) - self.row != count * size
        self._learn_rows(count - odd_one, size)
        if odd_one:
            self._learn_rows(1, len(self._examples) - self.row)
        if count == until_flush or (count == left and self._epoch % 8 == 7):
            self._learner.flush()
        return count

    def _learn_rows(self, count: int, size: int) -> None:
        """The inner loop of all training: every lookup is made before it starts."""
        if not count:
            return
        importance, done = self._importance, self.row - self._first_row

        def by_batch(values: Array) -> Array:
            """Stepping through an array is quicker than slicing it."""
            rows = values[..., done : done + count * size]
            rows = rows.reshape(*rows.shape[:-1], count, size, copy=False)
            return rows.transpose(-2, *range(rows.ndim - 2), -1)

        if size not in self._steps:
            self._steps[size] = Backpropagation(self._learner, size, importance is not None)
            self._after_step(self._steps[size])
        step = self._steps[size]
        calls = step.script.calls + self._learner.update.calls
        gather, inputs, wanted, given = self._examples.gather, step.inputs, step.targets, step.sums
        batches = map(by_batch, (self.order[..., self._first_row :], self._targets, self._sums))
        weights = repeat(None) if importance is None else by_batch(importance)
        for rows, targets, sums, weight in zip(*batches, weights, strict=False):
            gather(rows, 0, inputs, "clip")
            wanted[...] = targets
            if weight is not None:
                step.importance[...] = weight
            for call in calls:
                call()
            sums[...] = given
        self.row += count * size
