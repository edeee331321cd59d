"""The ops that every network is lowered to.

An op does not compute: it tells a `Workspace` what to compute, once, for all later batches.
`delta` is the gradient of the loss at a slot.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import NamedTuple, TypeAlias

from ..basics import Array
from .activations import Activation
from .expression import lazy
from .parameters import Parameters
from .workspace import Workspace


class Term(NamedTuple):
    source: str
    matrix: str  # The name of weights of shape (source units, units).


@dataclass(frozen=True)
class WeightedSum:
    """out = Σ matrixᵀ · source + bias"""

    out: str
    terms: tuple[Term, ...]
    bias: str

    def forward(self, space: Workspace) -> None:
        products = (lazy(w.mT) @ x for x, w in self._pairs(space, space.weights))
        space.assign(space.value(self.out), reduce(add, products))

    def backward(self, space: Workspace, gradients: Parameters) -> None:
        delta = space.delta(self.out)
        for x, gradient in self._pairs(space, gradients):
            space.assign(gradient, lazy(x) @ delta.mT)
        for source, matrix in self.terms:
            space.send_back(source, lazy(space.weights[matrix]) @ delta)

    def _pairs(self, space: Workspace, matrices: Parameters) -> Iterator[tuple[Array, Array]]:
        """Each source with its matrix. The bias rides on the last, as the weight of a 1."""
        *others, last = self.terms
        for source, matrix in others:
            yield space.value(source), matrices[matrix]
        yield space.with_one(last.source), matrices.with_bias(last.matrix, self.bias)


@dataclass(frozen=True)
class Activate:
    """out = function(source)"""

    out: str
    source: str
    function: Activation

    def forward(self, space: Workspace) -> None:
        space.assign(space.value(self.out), self.function.value(lazy(space.value(self.source))))

    def backward(self, space: Workspace, gradients: Parameters) -> None:
        x, y = lazy(space.value(self.source)), lazy(space.value(self.out))
        space.send_back(self.source, self.function.backward(x, y, lazy(space.delta(self.out))))


Op: TypeAlias = WeightedSum | Activate
