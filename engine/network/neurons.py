"""Edits of single neurons and single wires. Each gives a new network, or refuses."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from ..basics import Refusal
from ..layers.base import LARGEST_TYPED, Unit
from ..layers.dense import Dense
from . import edits
from .graph import Network
from .links import Ends, Link, Mask, Neuron, Place
from .wires import Wire, Wires


def draw_wire(network: Network, source: Neuron, target: Neuron) -> Network:
    """From any unit to any other or to itself. The wire that closes a loop is delayed."""
    ends, wire = (source.layer, target.layer), (source.key, target.key)
    giver, taker = network.name_of(source), network.name_of(target)
    if not network.layer(target.layer).takes_links:
        raise Refusal(f"“{taker}” takes its value from the data, so no wire can enter it.")
    if not (layer := network.layer(target.layer)).weighted:
        raise Refusal(f"“{layer.name}” takes a whole layer, and no single wire.")
    edits.check_sides(network, *ends)
    if (link := network.link(ends)) is None:
        network = replace(network, links=(*network.links, Link(*ends, present=Mask(False))))
    elif wire in link.present:
        raise Refusal(f"“{giver}” already feeds “{taker}”.")
    return set_wire(network, ends, wire, True)


def set_wire(network: Network, ends: Ends, wire: Wire, present: bool) -> Network:
    """Cuts one wire of a link, or puts it back. A link of drawn wires goes with its last one."""
    link = network.link(ends)
    assert link
    pruned = link.pruned - Wires.of([wire])
    link = replace(link, present=link.present.with_wire(wire, present), pruned=pruned)
    if link.present == Mask(False):
        return edits.disconnect(network, [ends])
    if present:
        return edits.with_link_or_delay(network, link, link.delayed.with_wire(wire, True))
    link = replace(
        link.typing({wire: None}),
        frozen=link.frozen.with_wire(wire, False),
        delayed=link.delayed.with_wire(wire, link.delayed.usual),
    )
    return edits.checked(edits.with_link(network, link))


def delay(network: Network, place: Place, delayed: bool) -> Network:
    """Makes one wire carry the step before, or the same step."""
    link = _link(network, place)
    link = replace(link, delayed=link.delayed.with_wire(place.wire, delayed))
    return edits.checked(edits.with_link(network, link))


def without_delays(network: Network) -> Network:
    """Cuts every delayed wire."""
    for link in network.delays:
        odd = link.present.exceptions | link.delayed.exceptions
        usual = link.present.usual and not link.delayed.usual
        kept = (~link.delayed).among(link.present.among(odd))
        present = Mask(usual, odd - kept if usual else kept)
        typed = tuple((wire, value) for wire, value in link.typed if wire in present)
        pruned = (~link.delayed).among(link.pruned)
        cut = replace(link, present=present, typed=typed, pruned=pruned, delayed=Mask(False))
        network = edits.with_link(network, cut)
    return edits.disconnect(network, [k.ends for k in network.links if k.present == Mask(False)])


def freeze(network: Network, place: Place, frozen: bool) -> Network:
    """Training leaves a frozen weight or bias alone."""
    layer = network.layer(place.target.layer)
    if isinstance(layer, Dense) and layer.frozen and not frozen:
        raise Refusal(f"All of “{layer.name}” is frozen. Thaw that layer first.")
    if place.source is None:
        return configure_unit(network, place.target, frozen=frozen)
    link = _link(network, place)
    return edits.with_link(network, replace(link, frozen=link.frozen.with_wire(place.wire, frozen)))


def thawed(network: Network, ids: Collection[int]) -> Network:
    """Nothing that enters these layers is frozen any more."""
    for layer in (x for x in network.layers if x.id in ids):
        if getattr(layer, "frozen", False):
            network = edits.configure(network, layer.id, frozen=False)
        for unit in layer.special:
            network = _with_unit(network, Neuron(layer.id, unit.key), frozen=False)
        for link in network.arriving(layer.id):
            network = edits.with_link(network, replace(link, frozen=Mask(False)))
    return network


def typed(network: Network, values: Mapping[Place, float | None]) -> Network:
    """Notes the values that runs start from. None leaves one to chance again."""
    for place, value in values.items():
        if value is not None and not abs(value) <= LARGEST_TYPED:
            raise Refusal(f"A weight lies between −{LARGEST_TYPED:,.0f} and {LARGEST_TYPED:,.0f}.")
        if value is not None and not network.has(place):
            missing = "no such wire" if place.source else "no bias"
            raise Refusal(f"“{network.name_of(place.target)}” has {missing}.")
        value = None if value is None else float(value)
        if place.source:
            network = edits.with_link(network, _link(network, place).typing({place.wire: value}))
        else:
            network = _with_unit(network, place.target, bias=value)
    return network


def untyped(network: Network) -> Network:
    """Forgets the typed values, but for those that training could not find again."""
    movable = network.movable()
    free = (p for p in network.typed() if movable[p.array][network.index(p)] or not network.has(p))
    return typed(network, dict.fromkeys(free))


def configure_unit(network: Network, neuron: Neuron, **changes: Any) -> Network:
    """Changes fields of a `Unit`. For a lone neuron, what a layer has too is set on the layer."""
    layer = network.layer(neuron.layer)
    if "name" in changes:
        changes["name"] = _free_name(network, neuron, changes["name"])
    if changes.get("off") and layer.follows_data:
        raise Refusal("Only a hidden neuron can be switched off.")
    for field in ("name", "activation", "biased"):
        if field in changes and layer.size == 1 and changes[field] not in (None, ""):
            network = edits.configure(network, layer.id, **{field: changes[field]})
            changes[field] = getattr(Unit(neuron.key), field)
        elif field in changes and field != "name" and changes[field] == getattr(layer, field):
            changes[field] = None
    return edits.checked(_with_unit(network, neuron, **changes))


def _free_name(network: Network, neuron: Neuron, name: str) -> str:
    name = " ".join(name.split())
    if network.layer(neuron.layer).follows_data:
        raise Refusal("Inputs and outputs have the names of the data's columns.")
    layers = network.layers
    taken = {layer.name for layer in layers} | {u.name for layer in layers for u in layer.special}
    if name and name != network.name_of(neuron) and name in {*taken, *network.input.units}:
        raise Refusal(f"Something else is already called “{name}”.")
    return name


def _with_unit(network: Network, neuron: Neuron, **changes: Any) -> Network:
    layer = network.layer(neuron.layer)
    units = {unit.key: unit for unit in layer.special}
    units[neuron.key] = replace(layer.unit(neuron.key), **changes)
    special = tuple(unit for key, unit in sorted(units.items()) if unit != Unit(key))
    return network.with_layer(replace(layer, special=special))


def remove_unit(network: Network, neuron: Neuron) -> Network:
    """With its wires. A layer goes with its last unit, and nothing is joined in its place."""
    layer = network.layer(neuron.layer)
    if layer.follows_data:
        raise Refusal(f"The units of “{layer.name}” follow the data. Change them under Data.")
    if layer.size > 1:
        return edits.set_units(network, layer.id, [k for k in layer.units if k != neuron.key])
    attached = [link.ends for link in network.links if layer.id in link.ends]
    return edits.remove_layers(edits.disconnect(network, attached), [layer.id])


def _link(network: Network, place: Place) -> Link:
    link = network.link(place.ends)
    assert link
    return link
