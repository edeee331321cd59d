"""Edits of the graph. Each gives a new network, or refuses with the reason."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count, pairwise
from typing import Any

from msgspec.structs import replace

from ..basics import Refusal
from ..kinds import changed
from ..layers.base import MOST_UNITS
from ..layers.dense import Dense, Input, Layer, Output
from ..ops.activations import Activation
from .graph import Ends, Link, Mask, Network, Wire
from .layout import make_room, tidy

MOST_LAYERS = 200
MOST_LINKS = 1000
MOST_WEIGHTS = 50_000_000
# Well within what a file allows, since layers are also pushed aside to make room.
FARTHEST = 500_000.0
Point = tuple[float, float]


def numbered(size: int) -> tuple[str, ...]:
    """Keys for the units of a new layer."""
    _check_size(size)
    return tuple(str(number + 1) for number in range(size))


def chain(
    inputs: Sequence[str], hidden: Iterable[Dense], outputs: Sequence[str], last: Activation
) -> Network:
    """Layers in a row, each linked to the next."""
    first = Input(id=0, name="Inputs", units=tuple(inputs))
    network = Network((first, Output(id=1, name="Output", units=tuple(outputs), activation=last)))
    for layer in hidden:
        network = add_layer(network, layer)
    ids = [0, *(layer.id for layer in network.layers[2:]), 1]
    return tidy(checked(replace(network, links=tuple(Link(*ends) for ends in pairwise(ids)))))


def add_layer(network: Network, layer: Layer) -> Network:
    """Adds a layer, with a free id and name, as the last of `layers`."""
    if layer.follows_data:
        raise Refusal(f"A network has one {layer.title.lower()}.")
    names = {other.name for other in network.layers}
    stem = layer.name.rstrip("0123456789 ") or "Hidden"
    free = (name for number in count(1) if (name := f"{stem} {number}") not in names)
    name = layer.name if layer.name and layer.name not in names else next(free)
    id = max(other.id for other in network.layers) + 1
    added = replace(layer, id=id, name=name, position=_on_canvas(layer.position))
    return checked(replace(network, layers=(*network.layers, added)))


def insert_layer(network: Network, layer: Layer, ends: Ends) -> Network:
    """Adds a layer in place of a link."""
    grown = add_layer(disconnect(network, [ends]), layer)
    id = grown.layers[-1].id
    return make_room(connect(connect(grown, ends[0], id), id, ends[1]), id)


def connect(network: Network, source: int, target: int) -> Network:
    giver, taker = network.layer(source), network.layer(target)
    if source == target:
        raise Refusal("A layer cannot feed itself. Drag to another layer.")
    if not taker.takes_links:
        raise Refusal(f"“{taker.name}” takes its values from the data, so no link can enter it.")
    if not giver.gives_links:
        raise Refusal(f"“{giver.name}” is the end of the network, so no link can leave it.")
    if network.link((source, target)):
        raise Refusal(f"“{giver.name}” already feeds “{taker.name}”.")
    if source in network.downstream(target):
        raise Refusal(f"That would make a loop: “{taker.name}” already leads to “{giver.name}”.")
    return checked(replace(network, links=(*network.links, Link(source, target))))


def disconnect(network: Network, links: Collection[Ends]) -> Network:
    return replace(network, links=tuple(k for k in network.links if k.ends not in links))


def remove_layers(network: Network, ids: Iterable[int]) -> Network:
    """Where a layer is taken out of a plain chain, its neighbours are joined."""
    for id in ids:
        if (layer := network.layer(id)).follows_data:
            raise Refusal(f"“{layer.name}” follows the data and cannot be deleted.")
        before, after = network.arriving(id), network.leaving(id)
        network = disconnect(network, [link.ends for link in before + after])
        network = replace(network, layers=tuple(x for x in network.layers if x.id != id))
        if len(before) == len(after) == 1 and not network.arriving(after[0].target):
            with suppress(Refusal):  # They may be too large to be joined.
                network = connect(network, before[0].source, after[0].target)
    return network


def move(network: Network, positions: Mapping[int, Point]) -> Network:
    layers = (
        replace(x, position=_on_canvas(positions[x.id])) if x.id in positions else x
        for x in network.layers
    )
    return replace(network, layers=tuple(layers))


def _on_canvas(point: Point) -> Point:
    x, y = (max(-FARTHEST, min(FARTHEST, float(each))) for each in point)
    return x, y


def rename(network: Network, id: int, name: str) -> Network:
    name = " ".join(name.split())
    if not name:
        raise Refusal("A layer needs a name.")
    if any(layer.name == name and layer.id != id for layer in network.layers):
        raise Refusal(f"Another layer is already called “{name}”.")
    return configure(network, id, name=name)


def configure(network: Network, id: int, **changes: Any) -> Network:
    layers = (changed(layer, **changes) if layer.id == id else layer for layer in network.layers)
    return replace(network, layers=tuple(layers))


def resize(network: Network, id: int, size: int) -> Network:
    """Adds units at the end of a layer, or takes them from there."""
    layer = network.layer(id)
    if layer.follows_data:
        raise Refusal(f"The units of “{layer.name}” follow the data. Change them under Data.")
    taken = set(layer.units)
    fresh = [key for key in numbered(size) if key not in taken]
    return set_units(network, id, (*layer.units, *fresh)[:size])


def set_units(network: Network, id: int, units: Sequence[str]) -> Network:
    _check_size(len(units))
    network = configure(network, id, units=tuple(units))
    keys = {layer.id: set(layer.units) for layer in network.layers}

    def pruned(mask: Mask, link: Link) -> Mask:
        left = (
            w for w in mask.exceptions if w[0] in keys[link.source] and w[1] in keys[link.target]
        )
        return Mask(mask.usual, frozenset(left))

    links = (
        replace(link, present=pruned(link.present, link), frozen=pruned(link.frozen, link))
        for link in network.links
    )
    return checked(replace(network, links=tuple(links)))


def set_wire(network: Network, ends: Ends, wire: Wire, present: bool) -> Network:
    """Cuts one wire of a link, or puts it back."""
    link = network.link(ends)
    assert link
    return with_link(network, replace(link, present=link.present.with_wire(wire, present)))


def with_link(network: Network, link: Link) -> Network:
    """Replaces the link that has the same ends."""
    return replace(network, links=tuple(link if k.ends == link.ends else k for k in network.links))


def copy(network: Network, ids: Collection[int]) -> Network:
    """These layers and the links between them, for the clipboard."""
    layers = tuple(x for x in network.layers if x.id in ids and not x.follows_data)
    if not layers:
        raise Refusal("Select a hidden layer to copy.")
    kept = {layer.id for layer in layers}
    return Network(layers, tuple(link for link in network.links if set(link.ends) <= kept))


def paste(network: Network, piece: Network, offset: Point) -> Network:
    """Adds what `copy` gave. The new layers are the last of `layers`."""
    ids = {}
    for layer in piece.layers:
        x, y = layer.position
        network = add_layer(network, replace(layer, position=(x + offset[0], y + offset[1])))
        ids[layer.id] = network.layers[-1].id
    for link in piece.links:
        source, target = ids[link.source], ids[link.target]
        network = connect(network, source, target)
        network = with_link(network, replace(link, source=source, target=target))
    return network


def checked(network: Network) -> Network:
    """Refuses a network past the limits, before any of its weights are allocated."""
    if len(network.layers) > MOST_LAYERS:
        raise Refusal(f"A network can have at most {MOST_LAYERS} layers.")
    if len(network.links) > MOST_LINKS:
        raise Refusal(f"A network can have at most {MOST_LINKS:,} links.")
    for layer in network.layers:
        _check_size(layer.size)
        if len(set(layer.units)) < layer.size:
            ((twin, _),) = Counter(layer.units).most_common(1)
            raise Refusal(f"“{layer.name}” cannot have two units called “{twin}”.")
    weights = sum(math.prod(block.shape) for block in network.blocks().values())
    if weights > MOST_WEIGHTS:
        raise Refusal(f"That would take {weights:,} weights; the limit is {MOST_WEIGHTS:,}.")
    return network


def _check_size(size: int) -> None:
    if not 1 <= size <= MOST_UNITS:
        raise Refusal(f"A layer has from 1 to {MOST_UNITS:,} units, not {size:,}.")
