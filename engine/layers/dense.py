"""Layers of plain units, and the two ends of a network."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Annotated, TypeAlias

import numpy as np
from msgspec import Meta

from ..basics import Array
from ..kinds import setting
from ..ops.activations import Activation, Function, Silent, Softmax, Tanh
from ..ops.primitives import Activate, Op, Term, WeightedSum
from ..ops.regularisers import Drop, Normalise
from ..ops.workspace import ALL, DATA
from .base import BaseLayer, Unit, Vector


class Input(BaseLayer, frozen=True, kw_only=True):
    """Holds one row of the data, scaled and coded as numbers."""

    title = "Input layer"
    takes_links = False
    follows_data = True

    @property
    def slot(self) -> str:
        return DATA

    def lower(self, arriving: Sequence[Term], positions: Sequence[int]) -> list[Op]:
        return []


class Dense(BaseLayer, frozen=True, kw_only=True):
    """Each unit sums what arrives, adds its bias and applies the activation."""

    title = "Hidden layer"
    activation: Annotated[
        Activation, setting("Activation", "What each unit does to its weighted sum.")
    ] = Tanh()
    biased: Annotated[bool, setting("Biases", "Whether each unit adds a bias to its sum.")] = True
    frozen: Annotated[
        bool, setting("Frozen", "Training leaves its biases and the wires into it alone.")
    ] = False
    dropout: Annotated[
        float,
        setting(
            "Dropout",
            "The share of units that each training row finds switched off.",
            ge=0,
            le=0.95,
        ),
    ] = 0.0
    normalised: Annotated[
        bool,
        setting(
            "Batch norm",
            "Brings each unit's sums to a mean of 0 and a deviation of 1 over the batch, before a "
            "learned scale and the bias.",
        ),
    ] = False

    @property
    def bias(self) -> str:
        return f"bias-{self.id}"

    @property
    def sums(self) -> str:
        """Where a workspace keeps this layer's weighted sums, with the biases added."""
        return f"sum-{self.id}"

    @property
    def vectors(self) -> dict[str, Vector]:
        vectors = {self.bias: Vector()}
        if self.normalised:
            vectors[f"scale-{self.id}"] = Vector(1)
            vectors[f"mean-{self.id}"] = Vector(0, learned=False)
            vectors[f"variance-{self.id}"] = Vector(1, learned=False)
        return vectors

    @property
    def indivisible(self) -> bool:
        return isinstance(self.activation, Softmax)

    def function(self, unit: Unit) -> Function:
        return Silent() if unit.off else unit.activation or self.activation

    @property
    def functions(self) -> set[Function]:
        """Those that at least one of its units applies."""
        usual: set[Function] = {self.activation} if len(self.special) < self.size else set()
        return usual | {self.function(unit) for unit in self.special}

    def has_bias(self) -> Array:
        """For each unit."""
        found = np.full(self.size, self.biased)
        for unit in self.special:
            if unit.biased is not None:
                found[self.units.index(unit.key)] = unit.biased
        return found

    def lower(self, arriving: Sequence[Term], positions: Sequence[int]) -> list[Op]:
        ops: list[Op] = []
        for units, function in self._stretches(positions):
            if self.normalised:
                raw, (bias, scale, mean, variance) = f"raw-{self.id}", self.vectors
                ops.append(WeightedSum(raw, tuple(arriving), None, units))
                ops.append(
                    Normalise(self.sums, raw, bias, scale, mean, variance, self.frozen, units)
                )
            else:
                ops.append(WeightedSum(self.sums, tuple(arriving), self.bias, units))
            ops.append(Activate(self.slot, self.sums, function, units))
            if self.dropout:
                ops.append(Drop(self.slot, self.dropout, units))
        return ops

    def _stretches(self, positions: Sequence[int]) -> Iterator[tuple[slice, Function]]:
        """Neighbours with one function are computed together: as a rule, the whole layer."""
        if len(positions) == self.size and len(functions := self.functions) == 1:
            yield ALL, functions.pop()
            return
        own = {self.units.index(unit.key): self.function(unit) for unit in self.special}
        marks = ((at - i, own.get(at, self.activation)) for i, at in enumerate(positions))
        done = 0
        for (skipped, function), stretch in groupby(marks):
            yield slice(done + skipped, (done := done + len(list(stretch))) + skipped), function


class Output(Dense, frozen=True, kw_only=True):
    """Gives the network's answer, which the loss compares with the target."""

    title = "Output layer"
    gives_links = False
    follows_data = True
    # Declared anew, so that no form offers them.
    dropout: Annotated[float, Meta(ge=0, le=0)] = 0.0
    normalised: bool = False


Layer: TypeAlias = Input | Dense | Output
