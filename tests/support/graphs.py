"""Networks for the engine's tests, and the plain NumPy that they are held against."""

from contextlib import suppress
from functools import cache

import numpy as np
from msgspec.structs import replace

from neuroloom.engine.basics import Refusal
from neuroloom.engine.kinds import kinds
from neuroloom.engine.layers.dense import Dense
from neuroloom.engine.network import edits, neurons
from neuroloom.engine.network.links import Mask, Neuron, Place
from neuroloom.engine.network.wires import Wires
from neuroloom.engine.ops.activations import Activation, Linear, Sigmoid, Tanh

ACTIVATIONS = [kind() for kind in kinds(Activation)]
TANH, LINEAR = Tanh(), Linear()


def key(kind):
    return kind.key()


def dense(size, activation=TANH, **fields):
    return Dense(units=edits.numbered(size), activation=activation, **fields)


def mlp(sizes, hidden=TANH, output=LINEAR):
    """A chain. The input has the id 0, the output 1, and the hidden layers 2, 3..."""
    layers = [dense(size, hidden) for size in sizes[1:-1]]
    return edits.chain(edits.numbered(sizes[0]), layers, edits.numbered(sizes[-1]), output)


def random_graph(random, output=LINEAR):
    """Skips, dead ends, links in any order, and wires that are absent or frozen."""
    hidden = [
        dense(int(random.integers(1, 5)), ACTIVATIONS[random.integers(len(ACTIVATIONS))])
        for _ in range(random.integers(0, 5))
    ]
    network = edits.chain(edits.numbered(3), hidden, edits.numbered(2), output)
    order = [layer.id for layer in network.in_order()]
    for i, source in enumerate(order):
        for target in order[i + 2 :]:
            if random.random() < 0.5:
                network = edits.connect(network, source, target)
    if random.random() < 0.3:
        network = edits.add_layer(network, dense(2))
        loose = network.layers[-1].id
        network = edits.connect(network, *((0, loose), (loose, 1))[random.integers(2)])

    def mask(link, usual):
        sources, targets = (network.layer(id).units for id in link.ends)
        wires = [(source, target) for source in sources for target in targets]
        return Mask(usual, Wires.of([wire for wire in wires if random.random() < 0.25]))

    links = [replace(k, present=mask(k, True), frozen=mask(k, False)) for k in network.links]
    return replace(network, links=tuple(links[i] for i in random.permutation(len(links))))


def all_neurons(network):
    return [Neuron(layer.id, key) for layer in network.layers for key in layer.units]


def hand_wired(random):
    """Wires between any two units, backwards and inside layers too, and units that differ."""
    network = mlp([3, *random.integers(1, 5, random.integers(0, 3)), 2], Sigmoid(2.5), TANH)
    units = all_neurons(network)

    def pick(options):
        return options[random.integers(len(options))]

    def thinned(link):
        sources, targets = (network.layer(id).units for id in link.ends)
        return replace(link, present=Mask(False, Wires.of([(pick(sources), pick(targets))])))

    network = replace(network, links=tuple(map(thinned, network.links)))
    for _ in range(25):
        with suppress(Refusal):
            drawn = neurons.draw_wire(network, pick(units), pick(units[3:]))
            network = network if drawn.delays else drawn
    for _ in range(4):
        change = pick([{"activation": pick(ACTIVATIONS)}, {"biased": False}, {"off": True}])
        with suppress(Refusal):
            network = neurons.configure_unit(network, pick(units[3:]), **change)
    return neurons.freeze(network, Place(pick(units[3:])), True)


def neuron_by_neuron(network, weights, x):
    """Each unit asks those that feed it: from (rows, inputs) to (outputs, rows)."""
    fed = [n for n in all_neurons(network) if n.layer in network.working()]

    @cache
    def value(neuron):
        layer = network.layer(neuron.layer)
        if not layer.takes_links:
            return x[:, layer.units.index(neuron.key)]
        total = np.zeros(len(x))
        for place in filter(network.has, (Place(neuron, source) for source in (None, *fed))):
            signal = value(place.source) if place.source else 1
            total = total + weights[place.array][network.index(place)] * signal
        return layer.function(layer.unit(neuron.key)).value(total[None])[0]

    return np.array([value(Neuron(network.output.id, key)) for key in network.output.units])


def random_weights(network, random, size=0.7):
    weights = {name: random.normal(0, size, b.shape) for name, b in network.blocks().items()}
    weights |= {name: np.abs(w) + 0.1 for name, w in weights.items() if "variance" in name}
    return {name: weights[name] * exists for name, exists in network.existing().items()}


def plain_outputs(network, weights, x):
    """Layer by layer, without lowering: from (rows, inputs) to (outputs, rows)."""
    values = {network.input.id: x.T}
    for layer in network.in_order():
        links = [link for link in network.arriving(layer.id) if link.source in values]
        if links:
            sums = sum(weights[link.matrix].T @ values[link.source] for link in links)
            values[layer.id] = layer.activation.value(sums + weights[layer.bias][:, None])
    return values[network.output.id]


def with_ones(x):
    return np.concatenate([x, np.ones_like(x[..., :1])], axis=-1)


def same_weights(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[k], second[k]) for k in first)
