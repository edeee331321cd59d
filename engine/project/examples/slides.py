"""Examples as they stand on a lecture's slides, with every weight typed."""

from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from ...data.dataset import Dataset
from ...data.handmade import handmade, truth_table, typed_table
from ...data.synthetic import made_up
from ...network.edits import configure
from ...network.links import Neuron, Place
from ...network.neurons import typed
from ...ops.activations import Activation, Linear, Sigmoid, Step
from ...training.losses import SquaredError
from ...training.optimisers import Sgd
from ...training.settings import Settings
from ..by_hand import PERCEPTRON, unwritten
from ..edits import with_network, with_typed
from ..project import Project

DESCENT = Settings(0.1, Sgd(), batch_size=1, loss=SquaredError("half"), shuffle=False)
# A unit's weights, and then its threshold.
Numbers = Sequence[float]


def chain_by_hand(
    data: Dataset, layers: Sequence[Sequence[Numbers]], unit: Activation, settings: Settings
) -> Project:
    project = unwritten(data, [len(each) for each in layers[:-1]], unit, settings)
    order = project.network.in_order()
    values: dict[Place, float] = {}
    for source, layer, units in zip(order, order[1:], layers, strict=False):
        for key, (*weights, threshold) in zip(layer.units, units, strict=True):
            target, sources = Neuron(layer.id, key), (Neuron(source.id, k) for k in source.units)
            values |= {Place(target, s): w for s, w in zip(sources, weights, strict=True)}
            values[Place(target)] = 0 - threshold
    return with_typed(project, values)


def gate(title: str, answers: Sequence[int], *layers: Sequence[Numbers]) -> Project:
    return chain_by_hand(truth_table(title, answers), layers, Step(), PERCEPTRON)


def four_inputs() -> Project:
    names = "x1", "x2", "x3", "x4", "y"
    data = typed_table("One mistake", names, [(1, 1, 0, 1, 1)], "classification")
    settings = replace(PERCEPTRON, learning_rate=0.1)
    return chain_by_hand(data, [[(1, -1, 1, 0.5, 1)]], Step(), settings)


def categories() -> Project:
    """Positive means blue, or a yellow triangle."""
    things = product(("blue", "yellow", "red"), ("triangle", "square", "circle"))
    rows = [
        (*thing, int(thing[0] == "blue" or thing == ("yellow", "triangle"))) for thing in things
    ]
    data = typed_table("Shapes", ("colour", "shape", "positive"), rows, "classification")
    return chain_by_hand(data, [[(2, 1, 0, 1, 0, 0, 2)]], Step(), PERCEPTRON)


def house() -> Project:
    *weights, base = made_up.HOUSE_PRICE
    houses = made_up.houses()
    data = handmade(houses.origin, houses.table, houses.recipe)
    # Sizes in the thousands, unscaled, make any usual rate overshoot.
    settings = replace(DESCENT, learning_rate=1e-8, batch_size=0, loss=SquaredError())
    return chain_by_hand(data, [[(*weights, -base)]], Linear(), settings)


def survival() -> Project:
    names = "age", "sex", "stage", "survived"
    data = typed_table("Survival", names, [(34, 2, 4, 1)], "classification")
    return _without_biases(data, [(0.6, 0.1, 0.7), (0.2, 0.3, 0.2)], [(0.5, 0.8)])


def backpropagation() -> Project:
    data = typed_table("Backpropagation", ("x1", "x2", "y"), [(1, 0, 1)], "classification")
    return _without_biases(data, [(0.1, 0.2), (0.3, 0.4)], [(0.5, -0.5)])


def _without_biases(data: Dataset, *layers: Sequence[Numbers]) -> Project:
    units = [[(*weights, 0) for weights in layer] for layer in layers]
    project = chain_by_hand(data, units, Sigmoid(), DESCENT)
    network = project.network
    network = typed(network, {place: None for place in network.typed() if not place.source})
    for layer in (*network.hidden, network.output):
        network = configure(network, layer.id, biased=False)
    return with_network(project, network)
