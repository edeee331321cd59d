"""What units and biases are called on the screen. Files and exports go by their keys."""

from itertools import count
from typing import NamedTuple

from ..layers.catalogue import Layer
from ..layers.dense import Output
from ..network.graph import Network, Notation
from ..network.links import Neuron

MOST_NAMED = 6


def short_names(network: Network) -> dict[Neuron, str]:
    """For the few hidden units of a small network: their own names, or else h1, h2 and so on."""
    own = {
        Neuron(layer.id, key): layer.unit(key).name or (layer.name if layer.size == 1 else "")
        for layer in network.hidden
        for key in layer.units
    }
    taken, names = {*own.values(), *network.input.units}, {}
    for first, (neuron, name) in enumerate(own.items(), 1):
        names[neuron] = name or next(f"h{n}" for n in count(first) if f"h{n}" not in taken)
        taken.add(names[neuron])
    return names


def slide_names(network: Network) -> dict[Neuron, str]:
    """The short names, if the network is drawn as on a slide: small, and with its numbers."""
    if not network.numbered:
        return {}
    few = sum(layer.size for layer in network.layers if not layer.follows_data) <= MOST_NAMED
    return short_names(network) if few else {}


def end_name(layer: Layer, position: int) -> str:
    """Of an input or output. The one output for 0 or 1 is “y”, since “y = 1” reads as its value."""
    key = layer.units[position]
    column = key.removesuffix(" = 1")
    if column == key or not isinstance(layer, Output):
        return key
    return column if sum(each.startswith(f"{column} = ") for each in layer.units) == 1 else key


def unit_name(network: Network, layer: Layer, position: int) -> str:
    if layer.follows_data:
        return end_name(layer, position)
    neuron = Neuron(layer.id, layer.units[position])
    return slide_names(network).get(neuron) or layer.unit_name(position)


def shown_name(network: Network, neuron: Neuron) -> str:
    layer = network.layer(neuron.layer)
    return unit_name(network, layer, layer.units.index(neuron.key))


class BiasTerm(NamedTuple):
    """What a notation calls a bias, and the sign that it writes it with."""

    name: str
    brief: str
    sign: int

    def written(self, value: float) -> float:
        """Also the way back. It never gives −0."""
        return self.sign * value + 0.0


BIAS_TERMS: dict[Notation, BiasTerm] = {
    "biases": BiasTerm("bias", "bias", 1),
    "thresholds": BiasTerm("threshold", "T", -1),
    "constant input": BiasTerm("weight from 1", "1", 1),
}
