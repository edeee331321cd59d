"""Losses. y is the output and t the target, both (..., units, rows).

`value` gives one number a row; `slope` is its derivative by y.
"""

from typing import Annotated, ClassVar, Literal, TypeAlias

import numpy as np

from ..kinds import Kind, setting
from ..ops.expression import Tensor, sum_of_units

# Cross-entropy takes a probability to be at least this far from 0 and 1.
EPSILON = 1e-7


def mean_of_units(values: Tensor) -> Tensor:
    return sum_of_units(values) / values.shape[-2]


class BaseLoss(Kind, frozen=True):
    # The targets for "no" and "yes" that the loss is written for, if it is one for classes.
    coding: ClassVar[tuple[float, float] | None] = None

    @property
    def formula(self) -> str:
        raise NotImplementedError

    def value(self, y: Tensor, t: Tensor) -> Tensor:
        raise NotImplementedError

    def slope(self, y: Tensor, t: Tensor) -> Tensor:
        raise NotImplementedError


class SquaredError(BaseLoss, frozen=True):
    """Large errors count most. The usual loss for predicting a number."""

    title = "Squared error"
    form: Annotated[
        Literal["mean", "sum", "half"],
        setting("Over outputs", "The mean of the outputs' errors, their sum, or half their sum."),
    ] = "mean"

    @property
    def formula(self) -> str:
        return {"mean": "mean of", "sum": "Σ", "half": "½ Σ"}[self.form] + " (output − target)²"

    def _factor(self, y: Tensor) -> float:
        return {"mean": 1 / int(y.shape[-2]), "sum": 1.0, "half": 0.5}[self.form]

    def value(self, y: Tensor, t: Tensor) -> Tensor:
        return sum_of_units(np.square(y - t)) * self._factor(y)

    def slope(self, y: Tensor, t: Tensor) -> Tensor:
        return (y - t) * (2 * self._factor(y))


class AbsoluteError(BaseLoss, frozen=True):
    """Errors count by their size, so that a few wild targets do little harm."""

    title = "Absolute error"

    @property
    def formula(self) -> str:
        return "mean of |output − target|"

    def value(self, y: Tensor, t: Tensor) -> Tensor:
        return mean_of_units(np.abs(y - t))

    def slope(self, y: Tensor, t: Tensor) -> Tensor:
        return np.sign(y - t) / y.shape[-2]


class Huber(BaseLoss, frozen=True):
    """Squared for small errors and absolute for large ones."""

    title = "Huber"
    delta: Annotated[
        float, setting("Delta", "The error at which squared turns into absolute.", gt=0, le=1e6)
    ] = 1.0

    @property
    def formula(self) -> str:
        return f"mean of ½ error² up to δ = {self.delta:g}, then δ · (|error| − δ/2)"

    def value(self, y: Tensor, t: Tensor) -> Tensor:
        size = np.abs(y - t)
        inner = np.minimum(size, self.delta)
        return mean_of_units(inner * (size - inner / 2))

    def slope(self, y: Tensor, t: Tensor) -> Tensor:
        return np.maximum(np.minimum(y - t, self.delta), -self.delta) / y.shape[-2]


class CrossEntropy(BaseLoss, frozen=True):
    """The surprise at the right answer. The usual loss for classes.

    This is the form in which each unit is a yes-or-no question; `objective` has the one for
    softmax.
    """

    title = "Cross-entropy"
    coding = (0, 1)

    @property
    def formula(self) -> str:
        return "−ln(probability given to the target)"

    def value(self, y: Tensor, t: Tensor) -> Tensor:
        p = np.maximum(np.minimum(y, 1 - EPSILON), EPSILON)
        return -sum_of_units(t * np.log(p) + (1 - t) * np.log(1 - p))

    def slope(self, y: Tensor, t: Tensor) -> Tensor:
        p = np.maximum(np.minimum(y, 1 - EPSILON), EPSILON)
        unclipped = 1 - np.sign(np.abs(y - p))
        return (p - t) / (p * (1 - p)) * unclipped


class Hinge(BaseLoss, frozen=True):
    """Nothing for an answer that is right by a margin, as in a support vector machine."""

    title = "Hinge"
    coding = (-1, 1)

    @property
    def formula(self) -> str:
        return "Σ max(0, 1 − target · output) for targets ±1"

    def value(self, y: Tensor, t: Tensor) -> Tensor:
        return sum_of_units(np.maximum(1 - t * y, 0))

    def slope(self, y: Tensor, t: Tensor) -> Tensor:
        return -np.sign(np.maximum(1 - t * y, 0)) * t


Loss: TypeAlias = SquaredError | AbsoluteError | Huber | CrossEntropy | Hinge
