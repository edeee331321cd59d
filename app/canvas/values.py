"""Weights and biases as the network's notation has them: a threshold is minus the bias."""

from ...engine.analysis.names import BIAS_TERMS, BiasTerm, shown_name
from ...engine.layers.dense import Dense
from ...engine.network.graph import Network
from ...engine.network.links import Place
from ...engine.network.weights import value_at
from ...engine.ops.activations import Step
from ...engine.project.project import Project
from ...engine.training.rules import Hebb, Perceptron
from ..document import Document, Selection
from ..text import decimals, number

WEIGHT = BiasTerm("weight", "w", 1)
MOST_ON_A_SLIDE = 10  # Weights and biases.


def term(network: Network, place: Place) -> BiasTerm:
    return WEIGHT if place.source else BIAS_TERMS[network.notation]


def subject(network: Network, place: Place) -> str:
    source = f"{shown_name(network, place.source)} → " if place.source else ""
    return source + shown_name(network, place.target)


def selection_of(place: Place) -> Selection:
    return Selection.of_wire(place) if place.source else Selection.of_neuron(place.target)


def sign(network: Network, place: Place) -> str:
    """What stands before a number that is written on a unit."""
    layer = network.layer(place.target.layer)
    if (written := term(network, place)).sign > 0:
        return "b ="
    assert isinstance(layer, Dense)
    activation = layer.unit(place.target.key).activation or layer.activation
    return (
        activation.tie.replace(">=", "≥") if isinstance(activation, Step) else f"{written.brief} ="
    )


def shown(document: Document, place: Place) -> float:
    network = document.project.network
    return term(network, place).written(value_at(document.run.weights, network, place))


def enter(document: Document, place: Place, value: float, gesture: object = None) -> bool:
    own = term(document.project.network, place)
    return document.set_weights(f"Set {own.name}", {place: own.written(value)}, gesture=gesture)


def is_fine(project: Project) -> bool:
    """Whether the network is small enough to show the small steps of descent."""
    whole_steps = isinstance(project.settings.optimiser, Perceptron | Hebb)
    return not whole_steps and project.network.parameter_count() <= MOST_ON_A_SLIDE


def short(value: float, fine: bool = False) -> str:
    """A number from a slide in full, and any other in about five characters, or seven if fine."""
    size = abs(value)
    if size < 1000 and abs(round(value, 3) - value) <= 1e-7 * size:
        return number(value, 6)
    return decimals(value, 2 + 2 * fine) if size < 10 else number(value, 3 + 2 * fine)
