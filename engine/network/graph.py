"""The network as it is drawn: layers, and links between them."""

import math
from collections.abc import Iterable
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple, TypeAlias

import numpy as np
from msgspec.structs import replace

from ..basics import Array
from ..kinds import Value, setting
from ..layers.base import Tensor
from ..layers.catalogue import Layer
from ..layers.dense import Dense, Input, Noise, Output
from ..layers.pictures import Convolution
from ..layers.summing import Summing
from .links import Ends, Link, Neuron, Place

Notation: TypeAlias = Literal["biases", "thresholds", "constant input"]
Neighbours: TypeAlias = dict[int, list[int]]  # By the id of a layer.


class Block(NamedTuple):
    """One named array of weights: the unit keys along each axis, and the layer that it feeds."""

    axes: tuple[tuple[str, ...], ...]
    layer: int

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes))


class Network(Value, frozen=True, dict=True):
    """Views ask the same of it many times after an edit, so it keeps its small answers."""

    layers: tuple[Layer, ...]
    links: tuple[Link, ...] = ()
    notation: Annotated[
        Notation,
        setting("Draw with", "A threshold T, a bias of −T and a wire from a 1 are the same model."),
    ] = "biases"
    numbered: Annotated[bool, setting("Numbers", "Writes each weight on its wire.")] = False
    fitted: bool = False  # Whether typed values were taken from the data, and not from a slide.

    def layer(self, id: int) -> Layer:
        return self._by_id[id]

    @cached_property
    def _by_id(self) -> dict[int, Layer]:
        return {layer.id: layer for layer in self.layers}

    def with_layer(self, layer: Layer) -> "Network":
        """It takes the place of the layer with its id. Nothing is checked."""
        return replace(self, layers=tuple(layer if x.id == layer.id else x for x in self.layers))

    def link(self, ends: Ends) -> Link | None:
        return self._by_ends.get(ends)

    @cached_property
    def _by_ends(self) -> dict[Ends, Link]:
        return {link.ends: link for link in self.links}

    @cached_property
    def input(self) -> Input:
        return next(layer for layer in self.layers if isinstance(layer, Input))

    @cached_property
    def output(self) -> Output:
        return next(layer for layer in self.layers if isinstance(layer, Output))

    @property
    def hidden(self) -> tuple[Layer, ...]:
        return tuple(layer for layer in self.in_order() if not layer.follows_data)

    @property
    def wired(self) -> list[Link]:
        """The links that have weights."""
        weighted = {layer.id for layer in self.layers if layer.weighted}
        return [link for link in self.links if link.target in weighted]

    @cached_property
    def delays(self) -> tuple[Link, ...]:
        """The links that have delayed wires."""
        return tuple(link for link in self.links if link.delays)

    @cached_property
    def simple(self) -> bool:
        """Whether it is nothing but units and wires, between one row's inputs and its outputs."""
        plain = all(type(x) in (Input, Dense, Output) and not x.extent for x in self.layers)
        return plain and not self.delays

    @cached_property
    def generator(self) -> "Network | None":
        """In an adversarial pair, the network that starts from noise. This one judges."""
        if not any(isinstance(layer, Noise) for layer in self.layers):
            return None
        judging = self.joined(self.input.id) | self.joined(self.output.id)
        layers = tuple(layer for layer in self.layers if layer.id not in judging)
        links = tuple(link for link in self.links if judging.isdisjoint(link.ends))
        return replace(self, layers=layers, links=links)

    def tensors(self) -> dict[str, Tensor]:
        return {name: each for layer in self.layers for name, each in layer.tensors.items()}

    def matrices(self) -> dict[str, str]:
        """The arrays of weights that are no biases, with a title for each."""
        own = {
            name: f"{layer.name}, {each.title}"
            for layer in self.layers
            for name, each in layer.tensors.items()
            if each.title
        }
        return {link.matrix: self.title(link) for link in self.wired} | own

    def title(self, link: Link) -> str:
        return f"{self.layer(link.source).name} → {self.layer(link.target).name}"

    def position_of(self, neuron: Neuron) -> int:
        """Among the units of its layer."""
        return self.layer(neuron.layer).units.index(neuron.key)

    def name_of(self, neuron: Neuron) -> str:
        layer = self.layer(neuron.layer)
        return layer.unit_name(layer.units.index(neuron.key))

    def arriving(self, id: int) -> list[Link]:
        return [link for link in self.links if link.target == id]

    def leaving(self, id: int) -> list[Link]:
        return [link for link in self.links if link.source == id]

    def in_order(self) -> list[Layer]:
        """Each layer after those that feed it. Of a ring, the delay or newest link is ignored."""
        return list(self._order)

    @cached_property
    def _order(self) -> list[Layer]:
        links = [link.ends for link in sorted(self.links, key=lambda link: not link.immediate)]
        by_id = self._by_id
        while True:
            sorter: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(by_id, ()))
            for source, target in links:
                sorter.add(target, source)
            try:
                return [by_id[id] for id in sorter.static_order()]
            except CycleError as ring:
                links.remove(max(pairwise(ring.args[1]), key=links.index))

    def entangled(self) -> set[int]:
        """The layers that lead back to themselves, though no unit does so without a delay."""
        return set(self._entangled)

    @cached_property
    def _entangled(self) -> set[int]:
        rank = {layer.id: i for i, layer in enumerate(self.in_order())}
        back = (link for link in self.links if rank[link.source] >= rank[link.target])
        return set().union(*(self.downstream(k.target) & self.upstream(k.source) for k in back))

    def downstream(self, id: int) -> set[int]:
        """This layer and all that it feeds, however indirectly."""
        return _reached(id, self._targets)

    def upstream(self, id: int) -> set[int]:
        return _reached(id, self._sources)

    def joined(self, id: int) -> set[int]:
        """This layer and all that links tie to it, whichever way they point."""
        return _reached(id, self._targets, self._sources)

    @cached_property
    def _targets(self) -> Neighbours:
        return _neighbours(link.ends for link in self.links)

    @cached_property
    def _sources(self) -> Neighbours:
        return _neighbours((link.target, link.source) for link in self.links)

    def working(self) -> set[int]:
        """The layers on some path from the inputs to the output."""
        return set(self._working)

    @cached_property
    def _working(self) -> set[int]:
        return self.downstream(self.input.id) & self.upstream(self.output.id)

    def present(self, link: Link) -> Array:
        """Which wires exist: booleans of the shape of the link's matrix."""
        return link.present.array(self.layer(link.source).units, self.layer(link.target).units)

    def delayed(self, link: Link) -> Array:
        """Likewise, which wires exist and are delayed."""
        units = (self.layer(id).units for id in link.ends)
        return self.present(link) & link.delayed.array(*units)

    def existing(self) -> dict[str, Array]:
        """For each array of weights, which of its entries exist. The others are always 0."""
        masks = {link.matrix: self.present(link) for link in self.wired}
        masks |= {name: np.ones([*map(len, x.axes)], bool) for name, x in self.tensors().items()}
        masks |= {name: np.ones(x.size, bool) for x in self.layers for name in x.vectors}
        summing = (layer for layer in self.layers if isinstance(layer, Dense | Convolution))
        return masks | {layer.bias: layer.has_bias() for layer in summing}

    def movable(self) -> dict[str, Array]:
        """Likewise, which entries training may change. A unit that is off keeps all it has."""
        masks = self.existing()
        on = {x.id: _all_but(x, {u.key for u in x.special if u.off}) for x in self.layers}
        for name, tensor in self.tensors().items():
            masks[name] &= tensor.frozen is None or ~tensor.frozen
        for layer in (layer for layer in self.layers if isinstance(layer, Summing)):
            learning = on[layer.id] & (not layer.frozen)
            masks[layer.bias] &= _all_but(layer, {u.key for u in layer.special if u.frozen})
            for name, vector in layer.vectors.items():
                masks[name] &= learning & vector.learned
            for link in self.arriving(layer.id) if layer.weighted else ():
                held = link.frozen.array(self.layer(link.source).units, layer.units)
                masks[link.matrix] &= ~held & on[link.source][:, None] & learning
        return masks

    def index(self, place: Place) -> tuple[int, ...]:
        """Where a place lies in its array."""
        neurons = (neuron for neuron in (place.source, place.target) if neuron)
        return tuple(self.position_of(neuron) for neuron in neurons)

    def has(self, place: Place) -> bool:
        if not all(self.holds(neuron) for neuron in place if neuron):
            return False
        if place.source:
            link = self.link(place.ends)
            return (
                link is not None and self.layer(link.target).weighted and place.wire in link.present
            )
        layer = self.layer(place.target.layer)
        return isinstance(layer, Dense) and bool(layer.has_bias()[self.index(place)])

    def holds(self, neuron: Neuron) -> bool:
        return neuron.layer in self._by_id and neuron.key in self.layer(neuron.layer).units

    def typed(self) -> dict[Place, float]:
        """The weights and biases that were typed."""
        wires = {
            Place(Neuron(link.target, target), Neuron(link.source, source)): value
            for link in self.links
            for (source, target), value in link.typed
        }
        units = ((layer.id, unit) for layer in self.layers for unit in layer.special)
        return wires | {Place(Neuron(id, u.key)): u.bias for id, u in units if u.bias is not None}

    def blocks(self) -> dict[str, Block]:
        """Every array of weights that this network has, by name."""
        units = {layer.id: layer.units for layer in self.layers}
        matrices = {
            link.matrix: Block((units[link.source], units[link.target]), link.target)
            for link in self.wired
        }
        tensors = {name: Block(t.axes, x.id) for x in self.layers for name, t in x.tensors.items()}
        vectors = {name: Block((x.units,), x.id) for x in self.layers for name in x.vectors}
        return matrices | tensors | vectors

    def capacity(self) -> int:
        """How many numbers its arrays hold. Cut wires take their room too."""
        return sum(math.prod(block.shape) for block in self.blocks().values())

    def wire_count(self) -> int:
        return sum(int(self.present(link).sum()) for link in self.wired)

    def parameter_count(self) -> int:
        return self._parameter_count

    @cached_property
    def _parameter_count(self) -> int:
        statistics = {n for x in self.layers for n, each in x.vectors.items() if not each.learned}
        masks = (mask for name, mask in self.existing().items() if name not in statistics)
        return int(sum(map(np.count_nonzero, masks)))


def _all_but(layer: Layer, keys: set[str]) -> Array:
    return np.array([key not in keys for key in layer.units], bool)


def _neighbours(steps: Iterable[Ends]) -> Neighbours:
    found: Neighbours = {}
    for here, there in steps:
        found.setdefault(here, []).append(there)
    return found


def _reached(start: int, *ways: Neighbours) -> set[int]:
    reached, waiting = set(), [start]
    while waiting:
        if (here := waiting.pop()) not in reached:
            reached.add(here)
            for way in ways:
                waiting += way.get(here, ())
    return reached
