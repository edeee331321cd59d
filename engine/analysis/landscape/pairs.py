"""Which two weights a surface can span, and how to hold the others still."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from msgspec import structs
from msgspec.structs import replace

from ...layers.dense import Dense
from ...network import neurons
from ...network.graph import Network
from ...network.links import Mask, Neuron, Place
from ...network.lowering import lower
from ...network.weights import value_at
from ...ops.parameters import Weights
from ...project.project import Project
from ...training.learner import learned

Pair: TypeAlias = tuple[Place, Place]
MOST_PINNED = 500


def sources(network: Network, target: Neuron) -> list[Place]:
    """The weights of a unit that count for the loss, and its bias."""
    working = network.working()
    wires = [
        Place(target, Neuron(link.source, key))
        for link in network.arriving(target.layer)
        if link.source in working
        for key in network.layer(link.source).units
        if (key, target.key) in link.present
    ]
    return wires + [Place(target)] * network.has(Place(target))


def targets(network: Network) -> list[Neuron]:
    """The units that have such weights, from the output backwards."""
    working, existing, found = network.working(), network.existing(), []
    for layer in reversed(network.in_order()):
        if layer.id in working and isinstance(layer, Dense):
            links = (link for link in network.arriving(layer.id) if link.source in working)
            masks = np.vstack([existing[layer.bias], *(existing[link.matrix] for link in links)])
            found += [Neuron(layer.id, layer.units[at]) for at in np.flatnonzero(masks.any(0))]
    return found


def counts(network: Network, place: Place) -> bool:
    return network.has(place) and {unit.layer for unit in place if unit} <= network.working()


def usual_pair(project: Project) -> Pair | None:
    """Two that learn if there are two, near the output."""
    network = project.network
    moving, blocks = learned(network, project.settings), network.blocks()
    units = targets(network)

    def learns(unit: Neuron) -> bool:
        position = network.position_of(unit)
        names = (name for name, block in blocks.items() if block.layer == unit.layer)
        return any(moving[name][..., position].any() for name in names)

    found: list[Place] = []
    for only_moving in (True, False):
        for unit in filter(learns, units) if only_moving else units:
            for place in sources(network, unit):
                if place not in found and (
                    moving[place.array][network.index(place)] >= only_moving
                ):
                    found.append(place)
                if len(found) == 2:
                    return found[0], found[1]
    return None


def others_moving(project: Project, pair: Pair) -> int:
    """How many other weights training changes. With any, a surface is only a slice."""
    network = project.network
    moving = learned(network, project.settings)
    own = sum(bool(moving[place.array][network.index(place)]) for place in pair)
    return sum(int(moving[name].sum()) for name in lower(network).shapes) - own


def frozen_but(network: Network, weights: Weights, free: Sequence[Place]) -> Network:
    """The others are also noted as typed, if few enough, so that Reset finds the same surface."""
    feeding = {place.target.layer for place in free}
    layers = (
        replace(layer, frozen=layer.id not in feeding) if isinstance(layer, Dense) else layer
        for layer in network.layers
    )
    links = (replace(k, frozen=Mask(True)) if k.target in feeding else k for k in network.links)
    network = replace(network, layers=tuple(layers), links=tuple(links))
    for id in feeding:
        for bias in filter(
            network.has, (Place(Neuron(id, key)) for key in network.layer(id).units)
        ):
            network = neurons.freeze(network, bias, True)
    for place in free:
        network = neurons.freeze(network, place, False)
    if network.parameter_count() > MOST_PINNED:
        return network
    others = (p for unit in targets(network) for p in sources(network, unit) if p not in free)
    pinned = neurons.typed(network, {place: value_at(weights, network, place) for place in others})
    return pinned if pinned == network else structs.replace(pinned, fitted=True)
