"""What the output units mean: from targets to units, and from units back to answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..basics import Array
from ..ops.expression import Tensor, largest_unit, sum_of_units
from .features import BRIGHTEST, positions
from .preparation import ClassTarget, NumberTarget, PictureTarget, Target
from .table import Table


@dataclass(frozen=True)
class Readout:
    """Outputs and coded targets are (units, rows). Answers are (targets, rows).

    An answer is a number in the target's own units, or the position of a class. If targets have
    steps or pixels, each of those counts as a row: first all rows at the first, and so on. A
    picture has an answer for each channel, from 0 to 1.
    """

    targets: tuple[Target, ...]
    # Two classes usually share one unit, which says "the second". Softmax needs one for each.
    unit_per_class: bool = False
    no: float = 0.0  # What a unit should give for "not this class"; "this class" is 1.
    places: int = 1  # The steps or pixels of a target.

    @property
    def classifies(self) -> bool:
        return isinstance(self.targets[0], ClassTarget)

    @property
    def score_name(self) -> str:
        return "accuracy" if self.classifies else "r2"

    def _names(self, target: Target) -> list[str]:
        if isinstance(target, NumberTarget):
            return [target.column]
        if isinstance(target, PictureTarget):
            return list(target.channels)
        shared = len(target.classes) == 2 and not self.unit_per_class
        return [f"{target.column} = {label}" for label in target.classes[shared:]]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for target in self.targets for name in self._names(target))

    @cached_property
    def spans(self) -> list[slice]:
        """The units of each target."""
        sizes = [len(self._names(target)) for target in self.targets]
        return [slice(sum(sizes[:i]), sum(sizes[: i + 1])) for i in range(len(sizes))]

    def truth(self, table: Table) -> Array:
        """The answers that a table holds: NaN if missing, −1 for a class that is not known."""
        if isinstance(first := self.targets[0], PictureTarget):
            pixels = np.moveaxis(table[first.column].values, 0, -1)
            return np.divide(pixels, BRIGHTEST, dtype=np.float32, order="C").reshape(
                len(pixels), -1
            )
        columns = (
            positions(table[target.column], target.classes)
            if isinstance(target, ClassTarget)
            else table[target.column].values
            for target in self.targets
        )
        return np.array([values.T.ravel() for values in columns])

    def coded(self, answers: Array) -> Array:
        if isinstance(self.targets[0], PictureTarget):
            return answers
        units = []
        for target, span, answer in zip(self.targets, self.spans, answers, strict=True):
            if isinstance(target, NumberTarget):
                units.append((answer[None] - target.centre) / target.spread)
            elif isinstance(target, ClassTarget):
                classes = np.arange(len(target.classes))[span.start - span.stop :, None]
                units.append(np.where(answer == classes, 1, self.no))
        return np.concatenate(units)

    def answers(self, outputs: Array) -> Array:
        if isinstance(self.targets[0], PictureTarget):
            return outputs
        found = []
        for target, span in zip(self.targets, self.spans, strict=True):
            units = outputs[span]
            if isinstance(target, NumberTarget):
                found.append(units[0].astype(np.float64) * target.spread + target.centre)
            else:
                found.append(_highest(units) if len(units) > 1 else units[0] >= (1 + self.no) / 2)
        return np.array(found, np.float64)

    def probabilities(self, outputs: Array, target: int = 0) -> Array:
        """(classes, rows), adding up to 1. Only cross-entropy trains them to be true odds."""
        shares: Array = self.shares(outputs[self.spans[target]])
        return np.concatenate([1 - shares, shares]) if len(shares) == 1 else shares

    def shares(self, units: Tensor) -> Tensor:
        """The probability of each unit's class, from the units of one target."""
        count = units.shape[-2]
        given = np.maximum((units - self.no) / (1 - self.no) if self.no else units, 0)
        if count == 1:
            return np.minimum(given, 1)
        # Where no unit answers at all, the first of those that come nearest takes the whole.
        countdown = np.arange(count, 0, -1, dtype=np.int16)[:, None]
        nearest = np.where(units == largest_unit(units), countdown, 0)
        given = np.where(sum_of_units(given) == 0, nearest == largest_unit(nearest), given)
        return given / sum_of_units(given)

    def score(self, outputs: Array, coded: Array) -> float:
        """Accuracy or R², as the mean over the targets."""
        if not self.classifies:
            return self.explained(outputs, coded)
        right = self.answers(outputs) == self.answers(coded)
        return float(np.count_nonzero(right) / right.size)

    def explained(self, predicted: Array, truth: Array) -> float:
        """R². For pictures, always giving their mean picture scores 0."""
        if not isinstance(self.targets[0], PictureTarget):
            return r2(predicted, truth)
        predicted, truth = (x.reshape(len(x) * self.places, -1) for x in (predicted, truth))
        mean = truth.mean(-1, np.float64, keepdims=True).astype(truth.dtype)
        error, variance = (float(np.square(truth - each).sum()) for each in (predicted, mean))
        return 1 - error / variance if variance else float(not error)


def _highest(units: Array) -> Array:
    """`argmax(0)`, which NumPy would work out for one row at a time."""
    countdown = np.arange(len(units), 0, -1, dtype=np.int16)[:, None]
    from_end = ((units == units.max(0)) * countdown).max(0)  # 0 where there is a NaN.
    return np.asarray((len(units) - from_end) * (from_end > 0))


def r2(predicted: Array, truth: Array) -> float:
    """The share of the variance explained, as the mean over rows of (targets, examples)."""
    error = np.square(predicted - truth).sum(-1, dtype=np.float64)
    variance = truth.var(-1, dtype=np.float64) * truth.shape[-1]
    # A constant target leaves nothing to explain: the score is 1 if it is met, else 0.
    unexplained = np.divide(error, variance, out=np.sign(error), where=variance > 0)
    return float(1 - unexplained.mean())
