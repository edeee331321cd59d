"""Pruning by magnitude: the wires with the smallest weights go first."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from msgspec.structs import replace

from ..basics import Array
from ..ops.parameters import Weights
from .edits import checked
from .graph import Network
from .links import Link, Mask
from .wires import Wires

# For each link's matrix, which of its wires go.
Cuts: TypeAlias = Mapping[str, Array]


class Ranking:
    """The wires that may go, over all links, from the weakest on.

    Frozen wires are spared, and so is the strongest of each link, so that no layer is cut off.
    """

    def __init__(self, network: Network, weights: Weights) -> None:
        movable, working = network.movable(), network.working()
        links = [link for link in network.wired if set(link.ends) <= working]
        self.wires = sum(int(network.present(link).sum()) for link in links)
        self._free = {link.matrix: movable[link.matrix] for link in links}
        for link in links:
            sizes = np.where(network.present(link), np.abs(weights[link.matrix]), -1)
            self._free[link.matrix].flat[sizes.argmax()] = False
        sizes = np.abs(np.concatenate([[], *(weights[n][f] for n, f in self._free.items())]))
        self._order = sizes.argsort(kind="stable")
        self.sizes: Array = sizes[self._order]

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def zeros(self) -> int:
        return int(np.count_nonzero(self.sizes == 0))

    def count(self, share: float) -> int:
        """How many go for this share of all wires. Those at exactly 0 always do."""
        return min(max(round(share * self.wires), self.zeros), len(self))

    def largest(self, count: int) -> float:
        """The size of the largest weight among so many of the weakest."""
        return float(self.sizes[:count].max(initial=0))

    def weakest(self, count: int) -> Cuts:
        going = np.zeros(len(self), bool)
        going[self._order[:count]] = True
        cuts, done = {}, 0
        for name, free in self._free.items():
            cuts[name] = np.zeros_like(free)
            cuts[name][free] = going[done : (done := done + int(free.sum()))]
        return cuts


def zeroed(weights: Weights, cuts: Cuts) -> Weights:
    """Weights with which the whole network computes what the pruned one would."""
    return {**weights, **{name: weights[name] * ~going for name, going in cuts.items()}}


def pruned(network: Network, cuts: Cuts) -> Network:
    def thinned(link: Link) -> Link:
        if link.matrix not in cuts:
            return link
        going = Wires.marked(cuts[link.matrix], *(network.layer(id).units for id in link.ends))
        present = Mask(link.present.usual, link.present.exceptions ^ going)
        typed = tuple((wire, value) for wire, value in link.typed if wire not in going)
        return replace(link, present=present, typed=typed, pruned=link.pruned | going)

    return replace(network, links=tuple(map(thinned, network.links)))


def missing(network: Network) -> int:
    """How many wires were pruned."""
    return sum(len(link.pruned) for link in network.links)


def restored(network: Network) -> Network:
    def whole(link: Link) -> Link:
        present = Mask(link.present.usual, link.present.exceptions ^ link.pruned)
        return replace(link, present=present, pruned=Wires())

    return checked(replace(network, links=tuple(map(whole, network.links))))


def at_zero(network: Network, weights: Weights) -> int:
    """How many wires have a weight of exactly 0."""
    others = sum(int(np.count_nonzero(weights[link.matrix])) for link in network.wired)
    return network.wire_count() - others
