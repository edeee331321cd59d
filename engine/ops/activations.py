"""Activation functions. Throughout, x is a unit's weighted sum and y its output."""

import math
from typing import Annotated, Literal, TypeAlias

import numpy as np

from ..kinds import Kind, setting
from .expression import Tensor, largest_unit, sum_of_units

# A sum this near to its threshold is a tie, so that rounding cannot keep 0.7 + 0.9 from 1.6.
TIE = 1e-6


class Function(Kind, frozen=True):
    @property
    def formula(self) -> str:
        raise NotImplementedError

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The range of its outputs, if that is closed on both sides."""
        return None

    def value(self, x: Tensor) -> Tensor:
        raise NotImplementedError

    def slope(self, x: Tensor, y: Tensor) -> Tensor:
        """dy/dx, from whichever of x and y is cheaper."""
        raise NotImplementedError

    def backward(self, x: Tensor, y: Tensor, delta: Tensor) -> Tensor:
        """The chain rule: from the loss's gradient at y to its gradient at x."""
        return self.slope(x, y) * delta


class Linear(Function, frozen=True):
    """Passes the sum on unchanged. The usual output for predicting a number."""

    title = "Linear"
    formula = "x"

    def value(self, x: Tensor) -> Tensor:
        return x

    def slope(self, x: Tensor, y: Tensor) -> Tensor:
        return 1.0


class Step(Function, frozen=True):
    """A threshold unit: it fires when its sum reaches the threshold. It has no slope."""

    title = "Step"
    tie: Annotated[
        Literal[">=", ">"],
        setting("Fires at", "Whether a sum that just meets the threshold makes the unit fire."),
    ] = ">="
    outputs: Annotated[
        Literal["0/1", "-1/+1"], setting("Outputs", "What it gives at rest, and when it fires.")
    ] = "0/1"

    @property
    def formula(self) -> str:
        return f"1 if x {'≥' if self.tie == '>=' else '>'} 0, else {'−1' if self.bounds[0] else 0}"

    @property
    def bounds(self) -> tuple[float, float]:
        return (0, 1) if self.outputs == "0/1" else (-1, 1)

    def value(self, x: Tensor) -> Tensor:
        fires = np.heaviside(x + TIE, 1) if self.tie == ">=" else np.heaviside(x - TIE, 0)
        return fires * 2 - 1 if self.bounds[0] else fires

    def slope(self, x: Tensor, y: Tensor) -> Tensor:
        return 0.0


class Sigmoid(Function, frozen=True):
    """Squeezes the sum to between 0 and 1. The usual output for two classes."""

    title = "Sigmoid"
    bounds = (0, 1)
    steepness: Annotated[
        float,
        setting("Steepness", "The steeper, the more like a step.", ladder=True, gt=0, le=1000),
    ] = 1.0

    @property
    def formula(self) -> str:
        return f"1 / (1 + exp(−{'' if self.steepness == 1 else f'{self.steepness:g} · '}x))"

    def steepened(self, x: Tensor) -> Tensor:
        return x if self.steepness == 1 else x * self.steepness

    def value(self, x: Tensor) -> Tensor:
        return 1 / (1 + np.exp(-self.steepened(x)))

    def slope(self, x: Tensor, y: Tensor) -> Tensor:
        return self.steepened((1 - y) * y)


class Tanh(Function, frozen=True):
    """Squeezes the sum to between −1 and 1, and draws smooth boundaries."""

    title = "Tanh"
    formula = "tanh(x)"
    bounds = (-1, 1)

    def value(self, x: Tensor) -> Tensor:
        return np.tanh(x)

    def slope(self, x: Tensor, y: Tensor) -> Tensor:
        return 1 - y * y


def _is_positive(x: Tensor) -> Tensor:
    """1 where x > 0, else at most 0. `x > 0` is slow to make a number of."""
    # `sign` is one call, but is not vectorised.
    return np.sign(x) if math.prod(getattr(x, "shape", ())) < 500 else np.ceil(np.minimum(x, 1))


class Relu(Function, frozen=True):
    """Keeps a positive sum and turns a negative one to 0. Quick, and good in deep networks."""

    title = "ReLU"
    formula = "max(x, 0)"

    def value(self, x: Tensor) -> Tensor:
        return np.maximum(x, 0)

    def slope(self, x: Tensor, y: Tensor) -> Tensor:
        return _is_positive(y)


class LeakyRelu(Function, frozen=True):
    """Like ReLU, but a negative sum leaks through, so that a unit cannot die."""

    title = "Leaky ReLU"
    formula = "max(x, leak · x)"
    leak: Annotated[float, setting("Leak", "The slope for negative sums.", ge=0, le=1)] = 0.01

    def value(self, x: Tensor) -> Tensor:
        return np.maximum(x * self.leak, x)

    def slope(self, x: Tensor, y: Tensor) -> Tensor:
        return np.maximum(_is_positive(x), self.leak)


class Elu(Function, frozen=True):
    """Like ReLU for positive sums; negative ones curve smoothly down to −1."""

    title = "ELU"
    formula = "x if x > 0, else exp(x) − 1"

    def value(self, x: Tensor) -> Tensor:
        return np.maximum(np.exp(np.minimum(x, 0)) - 1, x)

    def slope(self, x: Tensor, y: Tensor) -> Tensor:
        return np.minimum(y, 0) + 1


_GELU_SCALE, _GELU_BEND = math.sqrt(2 / math.pi), 0.044715


class Gelu(Function, frozen=True):
    """A smooth ReLU with a small dip below zero, in its usual tanh form."""

    title = "GELU"
    formula = "x/2 · (1 + tanh(√(2/π) · (x + 0.044715 x³)))"

    def _gate(self, x: Tensor) -> Tensor:
        return np.tanh((x * x * _GELU_BEND + 1) * x * _GELU_SCALE)

    def value(self, x: Tensor) -> Tensor:
        return (self._gate(x) + 1) * x * 0.5

    def slope(self, x: Tensor, y: Tensor) -> Tensor:
        gate = self._gate(x)
        gate_slope = (1 - gate * gate) * (x * x * (3 * _GELU_BEND) + 1) * _GELU_SCALE
        return (gate_slope * x + gate + 1) * 0.5


class Softplus(Function, frozen=True):
    """A smooth ReLU that is always above 0."""

    title = "Softplus"
    formula = "ln(1 + exp(x))"

    def value(self, x: Tensor) -> Tensor:
        # The same function, arranged so that a large x cannot overflow.
        return np.log1p(np.exp(-np.abs(x))) + np.maximum(x, 0)

    def slope(self, x: Tensor, y: Tensor) -> Tensor:
        return Sigmoid().value(x)


class Sine(Function, frozen=True):
    """A wave between −1 and 1, for patterns that repeat."""

    title = "Sine"
    formula = "sin(x)"
    bounds = (-1, 1)

    def value(self, x: Tensor) -> Tensor:
        return np.sin(x)

    def slope(self, x: Tensor, y: Tensor) -> Tensor:
        return np.cos(x)


class Softmax(Function, frozen=True):
    """Turns a layer's sums into shares that add up to 1. The usual output for many classes."""

    title = "Softmax"
    formula = "exp(x) / Σ exp(x)"
    bounds = (0, 1)

    def value(self, x: Tensor) -> Tensor:
        # Shifting by the largest sum changes nothing, and prevents overflow.
        powers = np.exp(x - largest_unit(x))
        return powers / sum_of_units(powers)

    def backward(self, x: Tensor, y: Tensor, delta: Tensor) -> Tensor:
        # Every output depends on every sum, so there is no single slope.
        return (delta - sum_of_units(delta * y)) * y


class Silent(Function, frozen=True):
    """What a unit does while it is switched off."""

    title = "Off"
    formula = "0"

    def value(self, x: Tensor) -> Tensor:
        return x * 0

    def slope(self, x: Tensor, y: Tensor) -> Tensor:
        return 0.0


Activation: TypeAlias = (
    Linear | Step | Sigmoid | Tanh | Relu | LeakyRelu | Elu | Gelu | Softplus | Sine | Softmax
)
