"""Starting weights, and weights that outlive an edit of the graph."""

import math
from collections.abc import Mapping
from typing import Annotated, TypeAlias

import numpy as np

from ..basics import Array
from ..kinds import Kind, setting
from ..ops.parameters import Weights
from .graph import Block, Network
from .links import Place


class Glorot(Kind, frozen=True):
    """Uniform, scaled by the number of wires in and out. Suits tanh and sigmoid."""

    title = "Glorot"

    def draw(self, random: np.random.Generator, shape: tuple[int, ...], fan_in: int) -> Array:
        limit = math.sqrt(6 / (fan_in + shape[-1]))
        return random.uniform(-limit, limit, shape)


class He(Kind, frozen=True):
    """Normal, scaled by the number of wires in. Suits deep ReLU networks."""

    title = "He"

    def draw(self, random: np.random.Generator, shape: tuple[int, ...], fan_in: int) -> Array:
        return random.normal(0, math.sqrt(2 / fan_in), shape)


class Uniform(Kind, frozen=True):
    """Uniform within fixed limits, whatever the size of the layer."""

    title = "Uniform"
    limit: Annotated[
        float, setting("Limit", "Weights start between minus and plus this.", gt=0, le=100)
    ] = 0.5

    def draw(self, random: np.random.Generator, shape: tuple[int, ...], fan_in: int) -> Array:
        return random.uniform(-self.limit, self.limit, shape)


class Zero(Kind, frozen=True):
    """All weights 0. Hidden units then stay alike, which shows why starts are random."""

    title = "Zero"

    def draw(self, random: np.random.Generator, shape: tuple[int, ...], fan_in: int) -> Array:
        return np.zeros(shape)


Initialiser: TypeAlias = Glorot | He | Uniform | Zero


def initial_weights(network: Network, initialiser: Initialiser, seed: int) -> dict[str, Array]:
    """What was typed, and else 0 for a bias and a random number for a wire.

    Each link draws from a stream of its own, so that others do not shift it.
    """
    blocks = network.blocks()
    weights = {
        name: np.full(layer.size, float(vector.start))
        for layer in network.layers
        for name, vector in layer.vectors.items()
    }
    for layer in network.layers:
        for i, (name, tensor) in enumerate(layer.tensors.items()):
            random, shape = np.random.default_rng([seed, layer.id, i, 1]), blocks[name].shape
            drawn = initialiser.draw(random, shape, tensor.fan_in) if tensor.title else 0
            start = np.broadcast_to(np.nan if tensor.start is None else tensor.start, shape)
            weights[name] = np.where(np.isnan(start), drawn, start)
    for link in network.wired:
        fan_in = sum(network.layer(other.source).size for other in network.arriving(link.target))
        random = np.random.default_rng([seed, *link.ends])
        weights[link.matrix] = initialiser.draw(random, blocks[link.matrix].shape, fan_in)
    weights = written(weights, network, network.typed())
    return {name: weights[name] * exists for name, exists in network.existing().items()}


def value_at(weights: Weights, network: Network, place: Place) -> float:
    return float(weights[place.array][network.index(place)])


def written(weights: Weights, network: Network, values: Mapping[Place, float]) -> dict[str, Array]:
    """A copy with some numbers changed."""
    changed = {name: weights[name].astype(np.float64) for name in {p.array for p in values}}
    for place, value in values.items():
        changed[place.array][network.index(place)] = value
    return {**weights, **changed}


def carried(weights: Weights, before: Network, after: Network, others: Weights) -> Weights:
    """Weights for `after`: those that `before` had too are kept, the rest come from `others`."""
    old_blocks = before.blocks()
    had, has = before.existing(), after.existing()
    was_typed, typed = _starts(before), _starts(after)
    result = {}
    for name, block in after.blocks().items():
        values = np.array(others[name], np.float64)
        if name in old_blocks and len(old_blocks[name].axes) == len(block.axes):
            old, new = _shared(old_blocks[name], block)
            kept = had[name][old]
            if name in typed and name in was_typed:  # A kernel that is typed takes effect at once.
                kept = kept & (was_typed[name][old] == typed[name][new])
            values[new] = np.where(kept, weights[name][old], values[new])
        result[name] = values * has[name]
    return result


def _starts(network: Network) -> dict[str, Array]:
    """With infinity for what is left to chance, since NaN would not equal itself."""
    return {
        name: np.broadcast_to(np.nan_to_num(each.start, nan=np.inf), [*map(len, each.axes)])
        for name, each in network.tensors().items()
        if each.start is not None
    }


def _shared(old: Block, new: Block) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
    """Indices into each of two blocks that select the units that both have."""
    if old.axes == new.axes:
        return (), ()
    pairs = [
        np.intersect1d(before, after, return_indices=True)[1:]
        for before, after in zip(old.axes, new.axes, strict=True)
    ]
    return np.ix_(*(pair[0] for pair in pairs)), np.ix_(*(pair[1] for pair in pairs))
