"""Learning rules older than backpropagation. They teach the output units alone.

Each moves a weight by rate · signal · input. x is a unit's sum, y its output and t its target.
Over a batch the moves are added up, not averaged.
"""

from typing import ClassVar

from ..ops.activations import Function, Step
from ..ops.expression import Tensor
from .optimisers import Sgd


class Rule(Sgd, frozen=True):
    formula: ClassVar[str]

    def signal(self, function: Function, x: Tensor, y: Tensor, t: Tensor) -> Tensor:
        raise NotImplementedError


class Perceptron(Rule, frozen=True):
    """Learns from its mistakes alone, and finds a separating line if there is one."""

    title = "Perceptron rule"
    formula = "Δw = rate · (target − output) · input"

    def signal(self, function: Function, x: Tensor, y: Tensor, t: Tensor) -> Tensor:
        return t - y


class Delta(Rule, frozen=True):
    """Descends half the squared error. A threshold unit's sum is drawn to −1 or +1, as in
    Adaline."""

    title = "Delta rule"
    formula = "Δw = rate · (target − output) · slope · input"

    def signal(self, function: Function, x: Tensor, y: Tensor, t: Tensor) -> Tensor:
        if isinstance(function, Step):
            return (t if function.bounds[0] else t * 2 - 1) - x
        return function.backward(x, y, t - y)


class Hebb(Rule, frozen=True):
    """A wire grows when its input and the target are active together. One pass is enough."""

    title = "Hebb's rule"
    formula = "Δw = rate · target · input"

    def signal(self, function: Function, x: Tensor, y: Tensor, t: Tensor) -> Tensor:
        return t
