"""Optimisers, with the conventions of PyTorch."""

import math
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from ..basics import Array
from ..kinds import Kind, setting
from ..ops.expression import Tensor, lazy
from ..ops.script import Script

EPSILON = 1e-8


@dataclass(frozen=True)
class Descent:
    """What an optimiser works with. The arrays are flat, over all weights."""

    script: Script
    weights: Array
    gradient: Array
    wires: Array  # 1 for a wire's weight and 0 for a bias, which is never penalised.
    moments: Array  # What the optimiser remembers: (its number of moments, ..., weights).
    steps: list[int]  # How many updates were made, in a box that the optimiser counts up.
    rate: Array  # One rate, or one for each network of a stack. A schedule writes to it.


class BaseOptimiser(Kind, frozen=True):
    moments: ClassVar[int] = 0

    def change(self, descent: Descent) -> Tensor:
        """Writes the update of the moments, and gives what to subtract from the weights."""
        raise NotImplementedError


class Sgd(BaseOptimiser, frozen=True):
    """Plain gradient descent: a step against the gradient, in proportion to it."""

    title = "SGD"

    def change(self, descent: Descent) -> Tensor:
        return lazy(descent.gradient) * descent.rate


class Momentum(BaseOptimiser, frozen=True):
    """Steps build up speed while the gradient keeps its direction."""

    title = "Momentum"
    moments = 1
    momentum: Annotated[
        float, setting("Momentum", "The share of its speed that a weight keeps.", ge=0, lt=1)
    ] = 0.9

    def _velocity(self, descent: Descent) -> Tensor:
        velocity = descent.moments[0]
        descent.script.assign(velocity, lazy(velocity) * self.momentum + descent.gradient)
        return lazy(velocity)

    def change(self, descent: Descent) -> Tensor:
        return self._velocity(descent) * descent.rate


class Nesterov(Momentum, frozen=True):
    """Momentum that looks one step ahead, and so overshoots less."""

    title = "Nesterov"

    def change(self, descent: Descent) -> Tensor:
        return (self._velocity(descent) * self.momentum + descent.gradient) * descent.rate


class Rmsprop(BaseOptimiser, frozen=True):
    """Each weight's step is divided by the recent size of its gradient."""

    title = "RMSprop"
    moments = 1
    memory: Annotated[
        float, setting("Memory", "How slowly the gradient's size is forgotten.", ge=0, lt=1)
    ] = 0.99

    def change(self, descent: Descent) -> Tensor:
        gradient, square = lazy(descent.gradient), descent.moments[0]
        recent = lazy(square) * self.memory + gradient * gradient * (1 - self.memory)
        descent.script.assign(square, recent)
        return gradient / (np.sqrt(lazy(square)) + EPSILON) * descent.rate


class Adam(BaseOptimiser, frozen=True):
    """Momentum and RMSprop together. Works well with little tuning."""

    title = "Adam"
    moments = 2
    beta1: Annotated[
        float, setting("Beta 1", "How slowly the gradient's direction is forgotten.", ge=0, lt=1)
    ] = 0.9
    beta2: Annotated[
        float, setting("Beta 2", "How slowly the gradient's size is forgotten.", ge=0, lt=1)
    ] = 0.999

    def change(self, descent: Descent) -> Tensor:
        # The moments are kept as decaying sums, not means. The factors that would make them
        # means join the bias corrections in two scalars, which saves passes over the weights.
        script, steps, rate = descent.script, descent.steps, descent.rate
        beta1, beta2 = self.beta1, self.beta2
        gradient, (total, squares) = lazy(descent.gradient), descent.moments[:2]
        size, epsilon = np.zeros(np.shape(rate), script.dtype), np.zeros((), script.dtype)

        def correct_bias() -> None:
            steps[0] += 1
            mean = (1 - beta1) / (1 - beta1 ** steps[0])
            root = math.sqrt((1 - beta2) / (1 - beta2 ** steps[0]))
            np.multiply(rate, mean / root, size)
            epsilon[()] = EPSILON / root

        script.calls.append(correct_bias)
        script.assign(total, lazy(total) * beta1 + gradient)
        script.assign(squares, lazy(squares) * beta2 + np.square(gradient))
        return lazy(total) / (np.sqrt(lazy(squares)) + epsilon) * size


class AdamW(Adam, frozen=True, tag="adamw"):
    """Adam that also shrinks every weight a little at each step."""

    title = "AdamW"
    decay: Annotated[
        float,
        setting(
            "Weight decay", "Each step takes rate × this off a weight.", ladder=True, ge=0, le=100
        ),
    ] = 0.01

    def change(self, descent: Descent) -> Tensor:
        shrink = lazy(descent.weights) * (descent.wires * self.decay) * descent.rate
        return super().change(descent) + shrink
