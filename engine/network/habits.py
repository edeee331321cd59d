"""What a neuron is like when it joins a network."""

from collections import Counter

from ..layers.dense import Dense
from ..ops.activations import Activation, Linear, Softmax, Tanh
from .edits import numbered
from .graph import Network


def usual_neuron(network: Network) -> Dense:
    """A layer of one, like most hidden units or, if there are none, like the output."""
    layers = [x for x in network.hidden if isinstance(x, Dense)] or [network.output]
    activations: Counter[Activation] = Counter()
    for layer in layers:
        own = [unit.activation for unit in layer.special if unit.activation]
        activations += Counter({layer.activation: layer.size - len(own)}) + Counter(own)
    ((activation, _),) = activations.most_common(1)
    # Softmax over one unit gives 1, and an output is linear only so as to reach any number.
    if isinstance(activation, Softmax) or (isinstance(activation, Linear) and not network.hidden):
        activation = Tanh()
    biases = sum(int(layer.has_bias().sum()) for layer in layers)
    biased = 2 * biases >= sum(layer.size for layer in layers)
    return Dense(name="Neuron 1", units=numbered(1), activation=activation, biased=biased)
