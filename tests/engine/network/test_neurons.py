"""Single neurons and wires: their edits, and that lowering computes what was drawn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.graphs import hand_wired, mlp, neuron_by_neuron, random_weights, with_ones

from neuroloom.engine.basics import Refusal
from neuroloom.engine.network import edits, neurons
from neuroloom.engine.network.layout import tidy
from neuroloom.engine.network.links import Neuron, Place
from neuroloom.engine.network.lowering import lower
from neuroloom.engine.network.weights import Glorot, initial_weights, value_at
from neuroloom.engine.ops.activations import Linear, Relu, Softmax
from neuroloom.engine.ops.parameters import Parameters
from neuroloom.engine.ops.program import Forward

NETWORK = mlp([2, 3, 2])
X1, X2 = Neuron(0, "1"), Neuron(0, "2")
Y1, Y2 = Neuron(1, "1"), Neuron(1, "2")
A, B, C = (Neuron(2, key) for key in "123")


def forward(network, weights, x):
    program = lower(network)
    return Forward(program, Parameters.of(program.shapes, weights, np.float64), with_ones(x))


@pytest.mark.parametrize("seed", range(80))
def test_any_wiring_gives_what_each_neuron_works_out_for_itself(seed):
    random = np.random.default_rng(seed)
    network = tidy(hand_wired(random))
    weights, x = random_weights(network, random), random.normal(size=(6, 3))
    found = forward(network, weights, x).value(network.output.slot)
    assert_allclose(found, neuron_by_neuron(network, weights, x), atol=1e-12)


def test_an_overflow_does_not_linger_in_a_layer_that_feeds_itself():
    network = neurons.draw_wire(mlp([2, 3, 2], Linear()), C, A)
    program, weights = lower(network), random_weights(network, np.random.default_rng(0))
    space = program.bind(Parameters.of(program.shapes, weights, np.float64), 1)
    for value in (np.nan, 1):
        space.batch[:, :2] = value
        space.run()
    assert_allclose(
        space.value(program.output), neuron_by_neuron(network, weights, np.ones((1, 2)))
    )


def test_loops_are_judged_between_neurons():
    network = neurons.draw_wire(neurons.draw_wire(NETWORK, A, B), B, C)
    assert network.parameter_count() == NETWORK.parameter_count() + 2
    assert not network.delays
    for source, target in ((C, A), (Y1, A)):
        assert neurons.draw_wire(network, source, target).delays
    apart = neurons.set_wire(NETWORK, (2, 1), ("3", "1"), False)
    back = neurons.draw_wire(apart, Y1, C)
    assert not back.delays
    assert [k.ends for k in neurons.set_wire(back, (2, 1), ("3", "1"), True).delays] == [(2, 1)]


@pytest.mark.parametrize(
    ("source", "target", "words"), [(A, X1, "from the data"), (X1, A, "already")]
)
def test_wires_that_cannot_be_are_refused(source, target, words):
    with pytest.raises(Refusal, match=words):
        neurons.draw_wire(NETWORK, source, target)


def test_a_drawn_wire_leaves_nothing_behind():
    drawn = neurons.typed(neurons.draw_wire(NETWORK, X1, Y2), {Place(Y2, X1): 2})
    assert neurons.set_wire(drawn, (0, 1), ("1", "2"), False) == NETWORK
    inner = neurons.typed(neurons.draw_wire(NETWORK, C, A), {Place(C): 1, Place(C, X1): 1})
    assert neurons.remove_unit(inner, C) == edits.resize(NETWORK, 2, 2)


def test_runs_start_from_what_was_typed_and_only_frozen_values_survive_a_new_start():
    values = {Place(A, X2): 0.7, Place(A): -1.6, Place(Y1, B): 3}
    network = neurons.freeze(neurons.typed(NETWORK, values), Place(A), True)
    weights = initial_weights(network, Glorot(), 5)
    assert {place: value_at(weights, network, place) for place in values} == values
    assert neurons.untyped(network).typed() == {Place(A): -1.6}


def test_what_may_move():
    network = neurons.configure_unit(NETWORK, A, off=True)
    network = neurons.freeze(neurons.configure_unit(network, B, biased=False), Place(C, X2), True)
    movable = network.movable()
    assert movable["bias-2"].tolist() == [False, False, True]
    assert movable["link-0-2"].tolist() == [[False, True, True], [False, True, False]]
    assert movable["link-2-1"].tolist() == [[False, False], [True, True], [True, True]]
    frozen = edits.configure(network, 1, frozen=True).movable()
    assert not frozen["link-2-1"].any() and not frozen["bias-1"].any()


def test_softmax_stays_whole():
    own = neurons.configure_unit(NETWORK, A, activation=Relu())
    for edit in (
        lambda: edits.configure(own, 2, activation=Softmax()),
        lambda: neurons.configure_unit(NETWORK, A, activation=Softmax()),
        lambda: edits.configure(neurons.draw_wire(NETWORK, A, B), 2, activation=Softmax()),
    ):
        with pytest.raises(Refusal):
            edit()


def test_a_lone_neuron_is_its_layer():
    lone = neurons.configure_unit(mlp([2, 1, 1]), A, name="h", activation=Relu()).layer(2)
    assert (lone.name, lone.activation, lone.special) == ("h", Relu(), ())
    assert neurons.configure_unit(NETWORK, B, name=" big  one ").name_of(B) == "big one"
