"""Edits of the graph. Each gives a new network, or refuses with the reason."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count, pairwise
from typing import Any

from msgspec.structs import replace

from ..basics import Extent, Refusal, bytes_in_words
from ..kinds import changed
from ..layers.base import MOST_UNITS
from ..layers.catalogue import Layer
from ..layers.dense import Generated, Input, Noise, Output
from ..ops.activations import Activation, Softmax
from .figures import Point, on_canvas
from .graph import Network
from .keys import with_keys
from .layout import make_room, tidy
from .links import Ends, Link, Mask
from .shapes import settled
from .stages import Circular, check_loops

MOST_LAYERS = 200
MOST_LINKS = 1000
MOST_WEIGHTS = 50_000_000
# With its gradient, its moments, its masks and the copies in a run.
BYTES_A_WEIGHT = 60
MOST_ROOM = 50_000_000  # Numbers for one row.


def numbered(size: int) -> tuple[str, ...]:
    """Keys for the units of a new layer."""
    _check_size(size)
    return tuple(str(number + 1) for number in range(size))


def chain(
    inputs: Sequence[str],
    hidden: Iterable[Layer],
    outputs: Sequence[str],
    last: Activation,
    extent: Extent = (),
    wanted: Extent = (),
) -> Network:
    """Layers in a row, each linked to the next. The inputs have `extent`, the target `wanted`."""
    first = Input(id=0, name="Inputs", units=tuple(inputs), extent=extent)
    network = Network((first, Output(id=1, name="Output", units=tuple(outputs), activation=last)))
    network = set_answers(network, 1, outputs, wanted)
    for layer in hidden:
        network = add_layer(network, layer)
    ids = [0, *(layer.id for layer in network.layers[2:]), 1]
    return tidy(checked(replace(network, links=tuple(Link(*ends) for ends in pairwise(ids)))))


def set_inputs(network: Network, units: Sequence[str], extent: Extent) -> Network:
    first = network.input
    if (first.units, first.extent) == (units, extent):
        return network
    return set_units(network.with_layer(replace(first, extent=extent)), first.id, units)


def set_answers(network: Network, id: int, units: Sequence[str], wanted: Extent) -> Network:
    """Says what an output layer is to give."""
    last = network.layer(id)
    assert isinstance(last, Output)
    if (last.answers, last.wanted) == (units, wanted):
        return network
    last = replace(last, wanted=wanted, channels=tuple(units) if len(wanted) == 2 else ())
    return set_units(network.with_layer(last), id, units)


def add_layer(network: Network, layer: Layer) -> Network:
    """Adds a layer, with a free id and name, as the last of `layers`."""
    if layer.follows_data:
        raise Refusal(f"A network has one {layer.title.lower()}.")
    names = {other.name for other in network.layers}
    stem = layer.name.rstrip("0123456789")  # “h1” is followed by “h2”, and “Top” by “Top 1”.
    stem = stem if stem and stem != layer.name else f"{stem or _usual_name(layer)} "
    taken = (
        names | {unit.name for x in network.layers for unit in x.special} | {*network.input.units}
    )
    free = (name for number in count(1) if (name := f"{stem}{number}") not in taken)
    name = layer.name if layer.name and layer.name not in names else next(free)
    id = max(other.id for other in network.layers) + 1
    added = replace(layer, id=id, name=name, position=on_canvas(layer.position))
    return checked(replace(network, layers=(*network.layers, added)))


def _usual_name(layer: Layer) -> str:
    return layer.title.removesuffix(" layer")


def insert_layer(network: Network, layer: Layer, ends: Ends) -> Network:
    """Adds a layer in place of a link. The link that leaves it takes over a delay."""
    old, grown = network.link(ends), add_layer(disconnect(network, [ends]), layer)
    id = grown.layers[-1].id
    if old and not old.immediate:
        links = Link(ends[0], id), Link(id, ends[1], delayed=Mask(True))
        return make_room(checked(replace(grown, links=(*grown.links, *links))), id)
    return make_room(connect(connect(grown, ends[0], id), id, ends[1]), id)


def connect(network: Network, source: int, target: int) -> Network:
    """Wires every unit to every unit. If that closes a loop, all the new wires are delayed."""
    giver, taker = network.layer(source), network.layer(target)
    if not taker.takes_links:
        raise Refusal(f"“{taker.name}” takes its values from the data, so no link can enter it.")
    if not giver.gives_links and target not in network.upstream(source):
        raise Refusal(f"“{giver.name}” is the end of the network: a link from it can only go back.")
    check_sides(network, source, target)
    link = network.link((source, target))
    if link and link.present.usual:
        raise Refusal(f"“{giver.name}” already feeds “{taker.name}”.")
    if link is None:
        link = Link(source, target, Mask(False))
        network = replace(network, links=(*network.links, link))
    # Single wires that were drawn keep their timing, and the rest now join them.
    immediate = (~link.delayed).among(link.present.exceptions)
    return with_link_or_delay(network, link.whole(), Mask(True, immediate))


def with_link_or_delay(network: Network, link: Link, delayed: Mask) -> Network:
    """Replaces a link. If a unit would then need its own output, these wires are `delayed`."""
    try:
        return checked(with_link(network, link))
    except Circular:
        return checked(with_link(network, replace(link, delayed=delayed)))


def set_delayed(network: Network, ends: Ends, delayed: bool) -> Network:
    """Delays all wires of a link, or none."""
    link = network.link(ends)
    assert link
    mask = Mask(delayed)
    if delayed and not link.present.usual:  # Wires that are drawn later decide for themselves.
        mask = Mask(False, link.present.exceptions | link.pruned)
    return checked(with_link(network, replace(link, delayed=mask)))


def check_sides(network: Network, source: int, target: int) -> None:
    ends = (layer.id for layer in network.layers if layer.follows_data)
    joined = network.joined(source) | network.joined(target)
    kinds = {isinstance(network.layer(id), Noise | Generated) for id in ends if id in joined}
    if len(kinds) > 1:
        raise Refusal(
            "The generator and the discriminator share no link. What is generated reaches the "
            "discriminator by itself, in turn with the real rows."
        )


def disconnect(network: Network, links: Collection[Ends]) -> Network:
    return settled(replace(network, links=tuple(k for k in network.links if k.ends not in links)))


def remove_layers(network: Network, ids: Iterable[int]) -> Network:
    """Where a layer is taken out of a plain chain, its neighbours are joined."""
    for id in ids:
        if (layer := network.layer(id)).follows_data:
            raise Refusal(f"“{layer.name}” follows the data and cannot be deleted.")
        before, after = _onward(network.arriving(id)), _onward(network.leaving(id))
        network = disconnect(network, [link.ends for link in network.links if id in link.ends])
        network = replace(network, layers=tuple(x for x in network.layers if x.id != id))
        plain = len(before) == len(after) == 1 and before[0].source != after[0].target
        if plain and after[0].present.usual and not _onward(network.arriving(after[0].target)):
            with suppress(Refusal):  # They may be too large to be joined.
                network = connect(network, before[0].source, after[0].target)
    return network


def _onward(links: Iterable[Link]) -> list[Link]:
    return [link for link in links if link.immediate and link.source != link.target]


def without_generator(network: Network) -> Network:
    if not (generator := network.generator):
        return network
    ids = {layer.id for layer in generator.layers}
    network = disconnect(network, [link.ends for link in network.links if ids & {*link.ends}])
    return replace(network, layers=tuple(x for x in network.layers if x.id not in ids))


def move(network: Network, positions: Mapping[int, Point]) -> Network:
    layers = (
        replace(x, position=on_canvas(positions[x.id])) if x.id in positions else x
        for x in network.layers
    )
    return replace(network, layers=tuple(layers))


def rename(network: Network, id: int, name: str) -> Network:
    name = " ".join(name.split())
    if not name:
        raise Refusal("A layer needs a name.")
    if any(layer.name == name and layer.id != id for layer in network.layers):
        raise Refusal(f"Another layer is already called “{name}”.")
    return configure(network, id, name=name)


def configure(network: Network, id: int, **changes: Any) -> Network:
    layers = (changed(layer, **changes) if layer.id == id else layer for layer in network.layers)
    return checked(replace(network, layers=tuple(layers)))


def resize(network: Network, id: int, size: int) -> Network:
    """Adds units at the end of a layer, or takes them from there."""
    layer = network.layer(id)
    if layer.follows_data and not layer.sized:
        raise Refusal(f"The units of “{layer.name}” follow the data. Change them under Data.")
    if not layer.sized:
        raise Refusal(f"The size of “{layer.name}” follows from what arrives at it.")
    taken = set(layer.units)
    fresh = [key for key in numbered(size) if key not in taken]
    return set_units(network, id, (*layer.units, *fresh)[:size])


def set_units(network: Network, id: int, units: Sequence[str]) -> Network:
    """What belonged to a unit that is no longer among them goes with it."""
    _check_size(len(units))
    return rekeyed(network, id, units, {key: key for key in units})


def rekeyed(network: Network, id: int, units: Sequence[str], heirs: Mapping[str, str]) -> Network:
    """Gives a layer other keys. `heirs` says which new unit takes over from which old one."""
    return checked(with_keys(network, id, units, heirs))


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
        added = replace(link, source=ids[link.source], target=ids[link.target])
        network = replace(network, links=(*network.links, added))
    return checked(network)


def checked(network: Network) -> Network:
    """Refuses a network that cannot be, before any of its weights are allocated.

    Gives it with the shapes that follow from its links.
    """
    if len(network.layers) > MOST_LAYERS:
        raise Refusal(f"A network can have at most {MOST_LAYERS} layers.")
    if len(network.links) > MOST_LINKS:
        raise Refusal(f"A network can have at most {MOST_LINKS:,} links.")
    for layer in network.layers:
        _check_size(layer.size)
        if len(set(layer.units)) < layer.size:
            ((twin, _),) = Counter(layer.units).most_common(1)
            raise Refusal(f"“{layer.name}” cannot have two units called “{twin}”.")
        _check_softmax(layer)
    network = settled(network)
    if (room := sum(layer.room for layer in network.layers)) > MOST_ROOM:
        size, limit = (bytes_in_words(4 * each) for each in (room, MOST_ROOM))
        raise Refusal(f"That would take {size} of memory for one row; the limit is {limit}.")
    weights = network.capacity()
    if weights > MOST_WEIGHTS:
        raise Refusal(
            f"That would take {weights:,} weights, and {bytes_in_words(BYTES_A_WEIGHT * weights)} "
            f"of memory to train; the limit is {MOST_WEIGHTS:,} weights."
        )
    check_loops(network)
    return network


def _check_softmax(layer: Layer) -> None:
    apart = [unit for unit in layer.special if unit.activation or unit.off]
    if any(layer.indivisible or isinstance(unit.activation, Softmax) for unit in apart):
        raise Refusal(
            f"Softmax works on a whole layer, so with it no unit of “{layer.name}” can be off or "
            "have an activation of its own."
        )


def _check_size(size: int) -> None:
    if not 1 <= size <= MOST_UNITS:
        raise Refusal(f"A layer has from 1 to {MOST_UNITS:,} units, not {size:,}.")
