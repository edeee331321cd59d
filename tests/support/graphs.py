"""Networks for the engine's tests, and the plain NumPy that they are held against."""

import numpy as np
from msgspec.structs import replace

from neuroloom.engine.kinds import kinds
from neuroloom.engine.layers.dense import Dense
from neuroloom.engine.network import edits
from neuroloom.engine.network.graph import Mask
from neuroloom.engine.ops.activations import Activation, Linear, Tanh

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
        return Mask(usual, frozenset(wire for wire in wires if random.random() < 0.25))

    links = [replace(k, present=mask(k, True), frozen=mask(k, False)) for k in network.links]
    return replace(network, links=tuple(links[i] for i in random.permutation(len(links))))


def random_weights(network, random, size=0.7):
    weights = {name: random.normal(0, size, b.shape) for name, b in network.blocks().items()}
    return weights | {k.matrix: weights[k.matrix] * network.present(k) for k in network.links}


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
