"""The loop over the batches of an epoch, for one network or a stack."""

from collections.abc import Callable

import numpy as np

from ..basics import Array
from ..ops.regularisers import Normalise
from .learner import Backpropagation, Learner
from .task import Examples

# A moment that has decayed below this is set to 0 before it becomes a denormal number, with
# which some processors compute a hundred times more slowly.
NEGLIGIBLE = 1e-30
STEPS_BETWEEN_FLUSHES = 100


def row_order(count: int, shuffled: bool, seed: int, epoch: int) -> Array:
    """It follows from the seed and the epoch alone, so a run need not store it."""
    return np.random.default_rng([seed, epoch]).permutation(count) if shuffled else np.arange(count)


class Batches:
    """How the work is cut into calls never changes the weights."""

    def __init__(
        self, learner: Learner, examples: Examples, after_step: Callable[[Backpropagation], object]
    ) -> None:
        """`after_step` may add calls to each step as it is made."""
        self._learner, self._examples, self._after_step = learner, examples, after_step
        self._size = min(learner.members[0].batch_size or len(examples), len(examples))
        # One row has no variance, so under batch norm it joins the batch before.
        self._joins = any(isinstance(op, Normalise) for op in learner.program.ops)
        self._steps: dict[int, Backpropagation] = {}
        self._sums = np.zeros((*learner.weights.stack, *examples.targets.shape), learner.rate.dtype)

    def begin(self, epoch: int, row: int = 0) -> None:
        count, learner = len(self._examples), self._learner
        row = min(row, max(0, count - 1 - self._joins)) if row < count else 0
        shuffled = learner.members[0].shuffle and self._size < count
        seeds = {member.seed for member in learner.members}
        orders = {seed: row_order(count, shuffled, seed, epoch) for seed in seeds}
        stacked = np.array([orders[member.seed] for member in learner.members])
        self.order = stacked.reshape(*learner.weights.stack, count)
        self._targets, self._importance = self._examples.answers(self.order)
        self._epoch, self.row, self._first_row = epoch, row, row
        learner.seek(epoch, row)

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
        """Of this epoch's rows: what the objective was given, the targets and the importance."""
        seen = np.s_[..., self._first_row : self.row]
        importance = None if self._importance is None else self._importance[seen]
        return self._sums[seen], self._targets[seen], importance

    def learn(self, most: int) -> int:
        """Learns from some batches, not past the epoch's end, and tells from how many."""
        size, left = self._size, self.left
        until_flush = STEPS_BETWEEN_FLUSHES - self.row // size % STEPS_BETWEEN_FLUSHES
        count = min(most, left, until_flush)
        self._learn_rows(count - (count == left), size)
        if count == left:
            self._learn_rows(1, len(self._examples) - self.row)
        if count == until_flush or (count == left and self._epoch % 8 == 7):
            self._learner.moments *= np.abs(self._learner.moments) > NEGLIGIBLE
        return count

    def _learn_rows(self, count: int, size: int) -> None:
        """The inner loop of all training: every lookup is made before it starts."""
        if not count:
            return
        order, targets, importance, sums = self.order, self._targets, self._importance, self._sums
        if size not in self._steps:
            self._steps[size] = Backpropagation(self._learner, size, importance is not None)
            self._after_step(self._steps[size])
        step = self._steps[size]
        calls = step.script.calls + self._learner.update.calls
        gather = self._examples.inputs.take
        for first in range(self.row, self.row + count * size, size):
            rows = ..., slice(first, first + size)
            gather(order[rows], 0, step.inputs, "clip")
            step.targets[...] = targets[rows]
            if importance is not None:
                step.importance[...] = importance[rows]
            for call in calls:
                call()
            sums[rows] = step.sums
        self.row += count * size
