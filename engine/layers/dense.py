"""Layers of plain units, and the two ends of a network."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from ..kinds import setting
from ..ops.activations import Activation, Linear, Tanh
from ..ops.primitives import Activate, Op, Term, WeightedSum
from .base import BaseLayer


class Input(BaseLayer, frozen=True, kw_only=True):
    """Holds one row of the data, scaled and coded as numbers."""

    title = "Input layer"
    takes_links = False
    follows_data = True

    def lower(self, arriving: Sequence[Term]) -> list[Op]:
        return []


class Dense(BaseLayer, frozen=True, kw_only=True):
    """Each unit sums what arrives, adds its bias and applies the activation."""

    title = "Hidden layer"
    activation: Annotated[
        Activation, setting("Activation", "What each unit does to its weighted sum.")
    ] = Tanh()

    @property
    def bias(self) -> str:
        return f"bias-{self.id}"

    def lower(self, arriving: Sequence[Term]) -> list[Op]:
        total = WeightedSum(f"sum-{self.id}", tuple(arriving), self.bias)
        if isinstance(self.activation, Linear):
            return [total]
        return [total, Activate(f"out-{self.id}", total.out, self.activation)]


class Output(Dense, frozen=True, kw_only=True):
    """Gives the network's answer, which the loss compares with the target."""

    title = "Output layer"
    gives_links = False
    follows_data = True


Layer: TypeAlias = Input | Dense | Output
