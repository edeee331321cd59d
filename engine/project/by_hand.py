"""Networks as they stand on a lecture's slides, with every weight typed."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..data.dataset import Dataset
from ..data.handmade import truth_table
from ..network.edits import configure
from ..network.graph import Neuron, Notation, Place
from ..network.weights import Zero
from ..ops.activations import Activation, Step
from ..training.losses import SquaredError
from ..training.rules import Perceptron
from ..training.settings import Settings
from .edits import with_network, with_typed
from .project import Project
from .proposal import assemble, hidden_layers

PERCEPTRON = Settings(
    1.0, Perceptron(), batch_size=1, loss=SquaredError("half"), initialiser=Zero(), shuffle=False
)
# A unit's weights, and then its threshold.
Numbers = Sequence[float]


def unwritten(
    data: Dataset, hidden: Sequence[int], unit: Activation, settings: Settings = PERCEPTRON
) -> Project:
    """A chain of one kind of unit, drawn as on a slide, with no weight typed yet."""
    project = assemble(data, hidden_layers(hidden, unit), settings)
    network = configure(project.network, project.network.output.id, activation=unit)
    notation: Notation = "thresholds" if isinstance(unit, Step) else "biases"
    return with_network(project, replace(network, notation=notation, numbered=True))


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
