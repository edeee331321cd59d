"""Lessons name layers, units and settings as the window shows them. This finds what they mean."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec

from ..basics import Refusal, listed
from ..kinds import Kind, Value, changed, settings_of
from ..layers.base import MOST_UNITS
from ..layers.catalogue import Layer
from ..network.graph import Network
from ..network.links import Neuron, Place
from ..training.settings import ZERO_WORDS

V = TypeVar("V", bound=Value)
Position = Annotated[int, msgspec.Meta(ge=1, le=MOST_UNITS)]  # Of a unit in its layer, from 1.


def layer_named(network: Network, name: str) -> Layer:
    if found := next((layer for layer in network.layers if layer.name == name), None):
        return found
    names = [layer.name for layer in network.in_order()]
    raise Refusal(f"There is no layer “{name}”. The layers are {listed(names)}.")


def unit_at(network: Network, name: str, position: int) -> Neuron:
    layer = layer_named(network, name)
    if position > layer.size:
        raise Refusal(f"“{name}” has no unit {position:,}.")
    return Neuron(layer.id, layer.units[position - 1])


def wires_into(network: Network, target: Neuron) -> list[Place]:
    """Link by link, and in each from the first unit to the last."""
    sources = (network.layer(link.source) for link in network.arriving(target.layer))
    places = (Place(target, Neuron(layer.id, key)) for layer in sources for key in layer.units)
    return [place for place in places if network.has(place)]


def as_settings(value: Value, written: Mapping[str, Any]) -> dict[str, Any]:
    """Checked against their declarations. A kind may be written as its bare name."""
    declared = [each.name for each in settings_of(type(value))]
    if unknown := [name for name in written if name not in declared]:
        raise Refusal(f"{listed(unknown)} is not among the settings {listed(declared, 20)}.")
    plain = {
        name: {"kind": new} if isinstance(getattr(value, name), Kind) and type(new) is str else new
        for name, new in written.items()
    }
    result = changed(value, **plain)
    return {name: getattr(result, name) for name in written}


def unlike(value: Value, written: Mapping[str, Any]) -> list[str]:
    """The settings that are not as written. A kind's bare name allows any settings of its own."""

    def agrees(name: str, wanted: Any) -> bool:
        own = getattr(value, name)
        return (
            type(own) is type(wanted)
            if type(written[name]) is str and isinstance(own, Kind)
            else own == wanted
        )

    return [
        name for name, wanted in as_settings(value, written).items() if not agrees(name, wanted)
    ]


def in_words(value: Value, names: list[str]) -> str:
    """'rate 0.03, optimiser Adam'."""

    def spelled(name: str) -> str:
        if (own := getattr(value, name)) == 0 and name in ZERO_WORDS:
            return ZERO_WORDS[name]
        if isinstance(own, bool):
            return "on" if own else "off"
        return (
            own.title if isinstance(own, Kind) else f"{own:g}" if type(own) is float else str(own)
        )

    titles = {each.name: each.title.lower() for each in settings_of(type(value))}
    return ", ".join(f"{titles[name]} {spelled(name)}" for name in names)
