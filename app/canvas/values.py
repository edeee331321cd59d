"""Weights and biases as the network's notation has them: a threshold is minus the bias."""

from ...engine.layers.dense import Dense
from ...engine.network.graph import Network, Place
from ...engine.network.weights import value_at
from ...engine.ops.activations import Step
from ..document import Document, Selection
from ..text import number


def is_threshold(network: Network, place: Place) -> bool:
    return place.source is None and network.notation == "thresholds"


def noun(network: Network, place: Place) -> str:
    return "weight" if place.source else "threshold" if is_threshold(network, place) else "bias"


def subject(network: Network, place: Place) -> str:
    source = f"{network.name_of(place.source)} → " if place.source else ""
    return source + network.name_of(place.target)


def selection_of(place: Place) -> Selection:
    return Selection.of_wire(place) if place.source else Selection.of_neuron(place.target)


def sign(network: Network, place: Place) -> str:
    """What stands before a number that is written on a unit."""
    layer = network.layer(place.target.layer)
    if not is_threshold(network, place):
        return "b ="
    assert isinstance(layer, Dense)
    activation = layer.unit(place.target.key).activation or layer.activation
    return activation.tie.replace(">=", "≥") if isinstance(activation, Step) else "T ="


def shown(document: Document, place: Place) -> float:
    network = document.project.network
    value = value_at(document.run.weights, network, place)
    return 0 - value if is_threshold(network, place) else value


def enter(document: Document, place: Place, value: float, gesture: object = None) -> bool:
    network = document.project.network
    value = 0 - value if is_threshold(network, place) else value
    return document.set_weights(f"Set {noun(network, place)}", {place: value}, gesture=gesture)


def short(value: float) -> str:
    """A number from a slide in full, and any other in about five characters."""
    size = abs(value)
    if size < 1000 and abs(round(value, 3) - value) <= 1e-7 * size:
        return number(value, 6)
    return f"{value:z.2f}".replace("-", "−") if size < 10 else number(value, 3)
