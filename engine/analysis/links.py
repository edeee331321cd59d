"""The weights of each link, as the plots show them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..basics import Array
from ..layers.dense import Layer
from ..network.graph import Network
from ..ops.parameters import Weights
from .scales import Span, about_zero, shares


@dataclass(frozen=True, eq=False)
class Wiring:
    """What stands still about a link while it learns."""

    title: str
    matrix: str
    layers: tuple[Layer, Layer]  # Where it comes from, and what it feeds.
    present: Array

    @property
    def bias(self) -> str | None:
        return self.layers[1].bias

    def wires(self, weights: Weights) -> Array:
        """The weights of the wires that exist."""
        matrix = weights[self.matrix]
        return matrix.ravel() if self.present.all() else matrix[self.present]

    def biases(self, weights: Weights) -> Array:
        return weights[self.bias] if self.bias else np.zeros(0)


def wirings(network: Network) -> list[Wiring]:
    """Every link, from the inputs towards the output."""
    return [
        Wiring(
            network.title(link),
            link.matrix,
            (network.layer(link.source), layer),
            network.present(link),
        )
        for layer in network.in_order()
        for link in network.arriving(layer.id)
    ]


def common_span(arrays: Sequence[Array]) -> Span:
    """Round limits about zero that hold all these weights."""
    return about_zero(np.array([np.abs(each).max(initial=0) for each in arrays]))


def histogram(values: Array, span: Span, bins: int) -> Array:
    """Counts in equal bins. It is several times quicker than NumPy's, which minds the edges."""
    places = np.minimum(shares(values, span) * bins, bins - 1)
    return np.bincount(places.astype(np.intp), minlength=bins)
