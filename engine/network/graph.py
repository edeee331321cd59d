"""The network as it is drawn: layers, and links between them."""

import math
from collections import defaultdict
from collections.abc import Iterable
from graphlib import TopologicalSorter
from typing import NamedTuple, TypeAlias

import numpy as np

from ..basics import Array
from ..kinds import Value
from ..layers.dense import Input, Layer, Output

# A single wire, as the keys of the units at its two ends.
Wire: TypeAlias = tuple[str, str]
# A link, as the ids of the layers at its two ends.
Ends: TypeAlias = tuple[int, int]


class Mask(Value, frozen=True):
    """Yes or no for each wire of a link. Wires to new units take the `usual` answer."""

    usual: bool
    exceptions: frozenset[Wire] = frozenset()

    def __contains__(self, wire: Wire) -> bool:
        return self.usual != (wire in self.exceptions)

    def with_wire(self, wire: Wire, answer: bool) -> "Mask":
        others = self.exceptions - {wire}
        return Mask(self.usual, others if answer == self.usual else others | {wire})

    def array(self, sources: tuple[str, ...], targets: tuple[str, ...]) -> Array:
        mask = np.full((len(sources), len(targets)), self.usual)
        row, column = ({key: i for i, key in enumerate(keys)} for keys in (sources, targets))
        for source, target in self.exceptions:
            mask[row[source], column[target]] = not self.usual
        return mask


class Link(Value, frozen=True):
    """Wires from the units of one layer to those of another. It owns one weight matrix."""

    source: int
    target: int
    present: Mask = Mask(True)
    frozen: Mask = Mask(False)

    @property
    def ends(self) -> Ends:
        return self.source, self.target

    @property
    def matrix(self) -> str:
        """The name of this link's weights, of shape (source units, target units)."""
        return f"link-{self.source}-{self.target}"


class Block(NamedTuple):
    """One named array of weights: the unit keys along each axis, and the layer that it feeds."""

    axes: tuple[tuple[str, ...], ...]
    layer: int

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes))


class Network(Value, frozen=True):
    layers: tuple[Layer, ...]
    links: tuple[Link, ...] = ()

    def layer(self, id: int) -> Layer:
        return {layer.id: layer for layer in self.layers}[id]

    def link(self, ends: Ends) -> Link | None:
        return next((link for link in self.links if link.ends == ends), None)

    @property
    def input(self) -> Input:
        return next(layer for layer in self.layers if isinstance(layer, Input))

    @property
    def output(self) -> Output:
        return next(layer for layer in self.layers if isinstance(layer, Output))

    @property
    def hidden(self) -> tuple[Layer, ...]:
        return tuple(layer for layer in self.in_order() if not layer.follows_data)

    def title(self, link: Link) -> str:
        return f"{self.layer(link.source).name} → {self.layer(link.target).name}"

    def arriving(self, id: int) -> list[Link]:
        return [link for link in self.links if link.target == id]

    def leaving(self, id: int) -> list[Link]:
        return [link for link in self.links if link.source == id]

    def in_order(self) -> list[Layer]:
        """Every layer after all those that feed it."""
        sorter: TopologicalSorter[int] = TopologicalSorter({layer.id: () for layer in self.layers})
        for link in self.links:
            sorter.add(link.target, link.source)
        by_id = {layer.id: layer for layer in self.layers}
        return [by_id[id] for id in sorter.static_order()]

    def downstream(self, id: int) -> set[int]:
        """This layer and all that it feeds, however indirectly."""
        return _reached(id, (link.ends for link in self.links))

    def upstream(self, id: int) -> set[int]:
        return _reached(id, (link.ends[::-1] for link in self.links))

    def working(self) -> set[int]:
        """The layers on some path from the inputs to the output."""
        return self.downstream(self.input.id) & self.upstream(self.output.id)

    def present(self, link: Link) -> Array:
        """Which wires exist: booleans of the shape of the link's matrix."""
        return link.present.array(self.layer(link.source).units, self.layer(link.target).units)

    def trainable(self, link: Link) -> Array:
        frozen = link.frozen.array(self.layer(link.source).units, self.layer(link.target).units)
        return np.asarray(self.present(link) & ~frozen)

    def blocks(self) -> dict[str, Block]:
        """Every array of weights that this network has, by name."""
        units = {layer.id: layer.units for layer in self.layers}
        matrices = {
            link.matrix: Block((units[link.source], units[link.target]), link.target)
            for link in self.links
        }
        biases = {each.bias: Block((each.units,), each.id) for each in self.layers if each.bias}
        return matrices | biases

    def parameter_count(self) -> int:
        """Biases, and the wires that are present."""
        count = sum(math.prod(block.shape) for block in self.blocks().values())
        return count - sum(int((~self.present(link)).sum()) for link in self.links)


def _reached(start: int, steps: Iterable[tuple[int, ...]]) -> set[int]:
    following = defaultdict(list)
    for here, there in steps:
        following[here].append(there)
    reached, waiting = set(), [start]
    while waiting:
        if (here := waiting.pop()) not in reached:
            reached.add(here)
            waiting += following[here]
    return reached
