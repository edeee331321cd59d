"""Projects in which a generator learns against a discriminator to imitate the data."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from msgspec import structs

from ...basics import Refusal
from ...data.dataset import Dataset
from ...data.splits import Part
from ...data.synthetic.adversaries import cloud_data, imitation
from ...layers.base import MOST_UNITS
from ...layers.catalogue import Layer
from ...layers.dense import Dense, Generated, Noise
from ...layers.shaping import Flatten
from ...network import edits as graph
from ...network.layout import tidy
from ...network.links import Link
from ...ops.activations import Activation, LeakyRelu, Linear, Sigmoid
from ...training.contest.rules import Rivalry
from ...training.optimisers import Adam
from ...training.schedules import Cosine
from ...training.settings import Settings
from ..edits import with_network
from ..project import Group, Project
from ..proposal import assemble, hidden_layers
from .pictures import mnist

LEAKY = LeakyRelu(0.2)
# A long memory of the gradient's direction makes each side overshoot the other.
ADAM = Adam(beta1=0.5)
BATCH, FEWEST_EPOCHS = 128, 5


def pair(
    data: Dataset,
    noise: int,
    generator: Sequence[Layer],
    discriminator: Sequence[Layer],
    settings: Settings,
) -> Project:
    """Two plain chains: from so many units of noise to a row, and from a row to a verdict."""
    project = assemble(data, discriminator, settings)
    network, preparation = project.network, data.preparation
    first = len(network.layers)
    last: Activation = Sigmoid() if preparation.extent else Linear()
    ends = (
        Noise(id=first, name="Noise", units=graph.numbered(noise)),
        Generated(id=first + 1, name="Generated", units=preparation.input_names, activation=last),
    )
    network = structs.replace(network, layers=(*network.layers, *ends))
    network = graph.set_answers(network, first + 1, preparation.input_names, preparation.extent)
    for layer in generator:
        network = graph.add_layer(network, layer)
    ids = [first, *range(first + 2, len(network.layers)), first + 1]
    links = (*network.links, *(Link(*ends) for ends in pairwise(ids)))
    network = graph.checked(structs.replace(network, links=links))
    return with_network(project, tidy(network))


def _named(stem: str, sizes: Sequence[int], **fields: Any) -> list[Dense]:
    layers = enumerate(hidden_layers(sizes, LEAKY), 1)
    return [structs.replace(layer, name=f"{stem} {number}", **fields) for number, layer in layers]


def _settings(data: Dataset, rate: float, steps: int, blur: float = 0.0) -> Settings:
    """The two circle each other for as long as the rate lets them, so it falls to nothing."""
    epochs = max(FEWEST_EPOCHS, math.ceil(steps / math.ceil(data.count(Part.TRAIN) / BATCH)))
    rivalry = Rivalry(blur=blur)
    return Settings(rate, ADAM, BATCH, epochs=epochs, schedule=Cosine(epochs), rivalry=rivalry)


def propose_pair(data: Dataset) -> Project:
    if data.preparation.extent:
        if (values := data.preparation.values) > MOST_UNITS:
            raise Refusal(
                f"These pictures have {values:,} values each, and the proposed generator gives at "
                f"most {MOST_UNITS:,}. Use smaller pictures."
            )
        forger = _named("Forger", [128, 256], normalised=True)
        judge: list[Layer] = [Flatten(), *_named("Judge", [256, 128], dropout=0.3)]
        return pair(data, 16, forger, judge, _settings(data, 0.002, 8000))
    columns = data.preparation.values
    sizes = [32 if columns <= 4 else 128] * 2
    settings = _settings(data, 0.005 if columns <= 4 else 0.002, 8000, blur=0.3)
    noise = min(2 * columns, 32)
    return pair(data, noise, _named("Forger", sizes), _named("Judge", sizes), settings)


EXAMPLES: Group = {
    "gan-ring": ("A generator finds eight clusters", lambda: propose_pair(cloud_data("ring"))),
    "gan-digits": ("A generator forges digits", lambda: propose_pair(imitation(mnist()))),
}
