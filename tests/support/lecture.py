"""The networks of two lectures, as their slides give them."""

from dataclasses import replace

from msgspec import structs

from neuroloom.engine.network.edits import configure
from neuroloom.engine.network.links import Place
from neuroloom.engine.network.neurons import typed
from neuroloom.engine.ops.activations import Sigmoid, Step
from neuroloom.engine.project.by_hand import PERCEPTRON
from neuroloom.engine.project.examples.slides import chain_by_hand
from neuroloom.engine.project.model import Model
from neuroloom.engine.training.optimisers import Sgd

from .training import dataset, table


def fresh(project):
    return Model(project, project.fresh_run())


def as_typed(**columns):
    return dataset(table(**columns), task="classification", scaling="none", validation=0)


def one_mistake(notation="thresholds"):
    data = as_typed(x1=[1, 0], x2=[1, 1], x3=[0, 1], x4=[1, 0], y=[1, 0])
    settings = structs.replace(PERCEPTRON, learning_rate=0.1)
    project = chain_by_hand(data, [[(1, -1, 1, 0.5, 1)]], Step(), settings)
    return fresh(replace(project, network=structs.replace(project.network, notation=notation)))


def one_step_of_backpropagation():
    data = as_typed(x1=[1, 0], x2=[0, 1], y=[1, 0])
    settings = structs.replace(PERCEPTRON, learning_rate=0.1, optimiser=Sgd())
    layers = [(0.1, 0.2, 0), (0.3, 0.4, 0)], [(0.5, -0.5, 0)]
    project = chain_by_hand(data, layers, Sigmoid(), settings)
    network = structs.replace(project.network, notation="biases")
    network = typed(network, {Place(place.target): None for place in network.typed()})
    for layer in (*network.hidden, network.output):
        network = configure(network, layer.id, biased=False)
    return fresh(replace(project, network=network))
