"""Small networks on pictures and sequences, which between them use every kind of layer."""

from contextlib import suppress
from functools import cache

import numpy as np
from support.graphs import all_neurons, dense, hand_wired

from neuroloom.engine.basics import Refusal
from neuroloom.engine.layers.pictures import (
    AveragePooling,
    Convolution,
    Erasing,
    GlobalPooling,
    MaxPooling,
    Upsampling,
)
from neuroloom.engine.layers.sequences import Embedding, Gru, Lstm, SimpleRecurrent
from neuroloom.engine.layers.shaping import Add, Concatenate, Flatten, Picture, Reshape, Steps
from neuroloom.engine.network import edits, neurons
from neuroloom.engine.network.edits import numbered
from neuroloom.engine.network.links import Neuron, Place
from neuroloom.engine.network.lowering import lower
from neuroloom.engine.ops.activations import Linear, Relu, Softmax, Tanh
from neuroloom.engine.ops.parameters import Parameters
from neuroloom.engine.ops.program import Forward

PICTURE, SEQUENCE, EVERY = (7, 6), (5,), "every step"
TANH = Tanh()


def conv(filters, activation=TANH, **fields):
    return Convolution(units=numbered(filters), activation=activation, **fields)


def cell(kind, units, **fields):
    return kind(units=numbered(units), **fields)


def net(extent, *layers, wanted=(), links=()):
    """A chain from 2 inputs to 3 outputs. Its layers have the ids 2, 3..."""
    network = edits.chain(numbered(2), layers, numbered(3), Linear(), extent, wanted)
    for ends in links:
        network = edits.connect(network, *ends)
    return network


def drawn(network, *wires):
    """Each wire is (layer, unit, layer, unit)."""
    for a, source, b, target in wires:
        network = neurons.draw_wire(network, Neuron(a, str(source)), Neuron(b, str(target)))
    return network


def fed_back(random):
    """Hand-wired, from 3 inputs at every step to 2 outputs at every step, with loops."""
    network = hand_wired(random)
    network = edits.set_inputs(network, network.input.units, SEQUENCE)
    network = edits.set_answers(network, 1, network.output.units, SEQUENCE)
    units = all_neurons(network)
    for _ in range(6):
        source, target = (units[random.integers(first, len(units))] for first in (0, 3))
        with suppress(Refusal):
            network = neurons.draw_wire(network, source, target)
            if random.random() < 0.3:
                network = neurons.delay(network, Place(target, source), True)
    return network


def step_by_step(network, weights, x):
    """Each unit asks those that feed it: from (rows, inputs, steps) to (outputs, steps, rows)."""
    fed = [n for n in all_neurons(network) if n.layer in network.working()]

    @cache
    def value(neuron, t):
        layer, total = network.layer(neuron.layer), np.zeros(len(x))
        if t < 0:
            return total
        if not layer.takes_links:
            return x[:, layer.units.index(neuron.key), t]
        for place in filter(network.has, (Place(neuron, source) for source in (None, *fed))):
            waits = place.source and place.wire in network.link(place.ends).delayed
            signal = value(place.source, t - 1 if waits else t) if place.source else 1
            total = total + weights[place.array][network.index(place)] * signal
        return layer.function(layer.unit(neuron.key)).value(total[None])[0]

    ends = [Neuron(network.output.id, key) for key in network.output.units]
    return np.array([[value(neuron, t) for t in range(x.shape[-1])] for neuron in ends])


SHAPED = {
    "flatten": net(PICTURE, Flatten(), dense(4)),
    **{
        f"convolution {side} {stride} {padding}": net(
            PICTURE, conv(2), conv(3, side=side, stride=stride, padding=padding), Flatten()
        )
        for side, stride in ((1, 1), (1, 2), (2, 1), (3, 1), (3, 2), (4, 3), (5, 1))
        for padding in ("same", "none")
    },
    **{
        f"{kind.key()} {side} {stride}": net(
            PICTURE, conv(3), kind(side=side, stride=stride), Flatten()
        )
        for kind in (MaxPooling, AveragePooling)
        for side, stride in ((1, 1), (1, 2), (2, 2), (3, 3), (3, 2), (2, 3), (2, 1))
    },
    "lenet": net((12, 12), *[conv(3, Relu(), padding="none"), MaxPooling()] * 2, Flatten()),
    "global mean": net(PICTURE, conv(3), GlobalPooling()),
    "global maximum": net(PICTURE, conv(3), GlobalPooling(keeps="maximum")),
    "batch norm": net(PICTURE, conv(3, normalised=True), conv(2, biased=False), Flatten()),
    "dropout": net(PICTURE, conv(3, dropout=0.3), MaxPooling(dropout=0.3), Flatten(dropout=0.2)),
    "erasing": net(PICTURE, conv(2), Erasing(), Flatten()),
    "residual": net(PICTURE, conv(3), conv(3), Add(), Flatten(), links=[(2, 4)]),
    "concatenate": net(PICTURE, conv(3), conv(1), Concatenate(), Flatten(), links=[(0, 4), (2, 4)]),
    "dense decoder": net(PICTURE, Flatten(), dense(2), wanted=PICTURE),
    "convolutional decoder": net(
        (), dense(12), Reshape(into=Picture(2, 3)), Upsampling(factor=3), conv(2), wanted=(6, 9)
    ),
    "picture as a sequence": net(PICTURE, Reshape(into=Steps(6)), cell(Gru, 3)),
    **{kind.key(): net(SEQUENCE, cell(kind, 4)) for kind in (SimpleRecurrent, Gru, Lstm)},
    **{
        f"{kind.key()} stacked": net(
            SEQUENCE, cell(Embedding, 3), cell(kind, 4, gives=EVERY), cell(kind, 2), dense(2)
        )
        for kind in (SimpleRecurrent, Gru, Lstm)
    },
    "one step": net((1,), dense(2), cell(Lstm, 2, gives=EVERY), cell(Gru, 2)),
    "relu cell": net(SEQUENCE, cell(SimpleRecurrent, 4, activation=Relu(), dropout=0.2)),
    "every step": net(SEQUENCE, cell(Lstm, 4, gives=EVERY), dense(3), wanted=SEQUENCE),
    "last step": net(SEQUENCE, cell(Gru, 4, gives=EVERY), dense(3, normalised=True)),
    "pooled steps": net(SEQUENCE, cell(Gru, 4, gives=EVERY), GlobalPooling()),
    "flat steps": net(SEQUENCE, dense(3), Flatten()),
    "self-link": net(SEQUENCE, dense(3, dropout=0.3), links=[(2, 2)]),
    "output fed back": net(SEQUENCE, dense(3), dense(2), links=[(1, 2)], wanted=SEQUENCE),
    "mixed link": drawn(net(SEQUENCE, dense(3)), (2, 3, 2, 1), (2, 1, 2, 3), (2, 2, 2, 2)),
    "softmax in a loop": net(SEQUENCE, dense(3, Softmax()), links=[(2, 2), (1, 1)]),
    "loops among cells": net(
        SEQUENCE,
        *(cell(Gru, 2, gives=EVERY), dense(3), dense(2), dense(2, normalised=True), dense(2)),
        cell(Lstm, 2),
        links=[(4, 3), (6, 6), (0, 4), (3, 6)],
    ),
    "delay without a loop": edits.set_delayed(net(SEQUENCE, dense(3)), (2, 1), True),
    "loop of one step": net((1,), dense(2), links=[(2, 2)]),
    **{f"fed back {seed}": fed_back(np.random.default_rng(seed)) for seed in range(6)},
}


def outputs(network, weights, x):
    """From (rows, values) to (values, rows)."""
    program = lower(network)
    rows = np.column_stack([x, np.ones(len(x))])
    return Forward(program, Parameters.of(program.shapes, weights, float), rows).value(
        program.output
    )
