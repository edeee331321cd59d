"""Wires that close a loop: which are delayed, what edits do to them, and what they compute."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.graphs import dense, random_weights
from support.shaped import EVERY, SEQUENCE, cell, drawn, fed_back, net, outputs, step_by_step

from neuroloom.engine.basics import Refusal
from neuroloom.engine.layers.sequences import Gru, SimpleRecurrent
from neuroloom.engine.network import edits, neurons, pruning
from neuroloom.engine.network.links import Neuron, Place
from neuroloom.engine.network.lowering import lower, lower_unfinished
from neuroloom.engine.network.shapes import shapes_of
from neuroloom.engine.ops.activations import Linear
from neuroloom.engine.ops.parameters import Parameters
from neuroloom.engine.ops.scan import Scan
from neuroloom.engine.project.edits import with_network
from neuroloom.engine.project.examples import example

CHAIN = net(SEQUENCE, dense(2), dense(2))
LOOPED = edits.connect(CHAIN, 3, 2)
A, B = Neuron(2, "1"), Neuron(2, "2")


def delayed(network):
    """By link, which wires wait."""
    return {link.ends: network.delayed(link).astype(int).tolist() for link in network.delays}


@pytest.mark.parametrize("seed", range(30))
def test_any_wiring_gives_what_each_neuron_works_out_step_by_step(seed):
    random = np.random.default_rng(seed)
    network = fed_back(random)
    weights, x = random_weights(network, random), random.normal(size=(4, 3, *SEQUENCE))
    found = outputs(network, weights, x.reshape(4, -1))
    assert_allclose(found, step_by_step(network, weights, x).reshape(-1, 4), atol=1e-12)


def test_a_neuron_that_hears_itself_at_one_half_forgets_by_halves():
    network = edits.chain(["x"], [], ["y"], Linear(), (4,), (4,))
    network = neurons.draw_wire(network, Neuron(1, "y"), Neuron(1, "y"))
    weights = {"link-0-1": np.ones((1, 1)), "link-1-1": np.full((1, 1), 0.5), "bias-1": np.zeros(1)}
    assert outputs(network, weights, [[8, 0, 0, 1]]).ravel().tolist() == [8, 4, 2, 2]


def test_a_layer_linked_to_itself_is_a_simple_recurrent_layer():
    random, looped = np.random.default_rng(0), net(SEQUENCE, dense(4), links=[(2, 2)])
    weights, x = random_weights(looped, random), random.normal(size=(3, 10))
    same = {
        "state-2": weights["link-2-2"][:, None],
        "input-2": weights["link-0-2"][:, None],
        "bias-2": weights["bias-2"][None],
    }
    recurrent = outputs(net(SEQUENCE, cell(SimpleRecurrent, 4)), weights | same, x)
    assert_allclose(outputs(looped, weights, x), recurrent)


def test_only_the_loop_is_computed_step_by_step():
    (scan,) = (op for op in lower(edits.connect(CHAIN, 3, 3)).ops if isinstance(op, Scan))
    assert scan.filled == ("sum-3", "out-3")


def test_an_overflow_does_not_linger_in_a_loop():
    network = drawn(net(SEQUENCE, dense(2, Linear())), (2, 2, 2, 1), (2, 1, 2, 2))
    program, weights = lower(network), random_weights(network, np.random.default_rng(0))
    space = program.bind(Parameters.of(program.shapes, weights, float), 1)
    for value in (np.nan, 1):
        space.batch[:, :-1] = value
        space.run()
    assert_allclose(space.value(program.output), outputs(network, weights, np.ones((1, 10))))


def test_only_the_wire_that_closes_the_loop_is_delayed():
    network = drawn(CHAIN, (2, 1, 2, 2), (2, 2, 2, 1))
    assert delayed(network) == {(2, 2): [[0, 0], [1, 0]]}
    assert delayed(edits.connect(network, 2, 2)) == {(2, 2): [[1, 0], [1, 1]]}
    assert delayed(drawn(CHAIN, (1, 3, 3, 2))) == {(1, 3): [[0, 0], [0, 0], [0, 1]]}
    assert not network.simple and not edits.connect(net((), dense(2)), 2, 2).simple


def test_a_wire_drawn_beside_delayed_ones_decides_for_itself():
    network = edits.set_delayed(drawn(CHAIN, (0, 1, 3, 1)), (0, 3), True)
    assert delayed(drawn(network, (0, 2, 3, 2))) == {(0, 3): [[1, 0], [0, 0]]}


def test_a_cut_wire_leaves_no_delay_behind():
    network = drawn(CHAIN, (2, 1, 2, 2))
    assert neurons.set_wire(drawn(network, (2, 1, 2, 1)), (2, 2), ("1", "1"), False) == network


def test_a_delay_outlasts_its_loop_until_it_is_taken_away():
    broken = edits.disconnect(LOOPED, [(2, 3)])
    assert delayed(edits.connect(broken, 2, 3)) == delayed(broken) == delayed(LOOPED)
    assert not edits.set_delayed(broken, (3, 2), False).delays
    with pytest.raises(Refusal, match="loop with no delay"):
        edits.set_delayed(LOOPED, (3, 2), False)


def test_delays_follow_their_layers():
    assert delayed(edits.resize(LOOPED, 3, 3)) == {(3, 2): [[1, 1]] * 3}
    assert delayed(edits.insert_layer(LOOPED, dense(1), (2, 3))) == delayed(LOOPED)
    assert delayed(edits.insert_layer(LOOPED, dense(1), (3, 2))) == {(4, 2): [[1, 1]]}
    assert [*delayed(edits.paste(LOOPED, edits.copy(LOOPED, [2, 3]), (0, 9)))] == [(3, 2), (5, 4)]
    assert {k.ends for k in edits.remove_layers(LOOPED, [3]).links} == {(0, 2), (2, 1)}
    lone = drawn(CHAIN, (2, 2, 2, 2))
    assert delayed(neurons.remove_unit(lone, A)) == {(2, 2): [[1]]}
    assert not neurons.remove_unit(lone, B).link((2, 2))


def test_a_pruned_wire_comes_back_delayed():
    network = drawn(CHAIN, (2, 1, 2, 1), (2, 1, 2, 2))
    thin = pruning.pruned(network, {"link-2-2": np.array([[True, False], [False, False]])})
    assert not thin.delays and pruning.restored(thin) == network


@pytest.mark.parametrize(
    ("network", "ends", "reason"),
    [
        (net(SEQUENCE, dense(2), cell(Gru, 2, gives=EVERY)), (1, 2), "through “GRU 1”"),
        (net(SEQUENCE, cell(Gru, 2, gives=EVERY)), (2, 2), "through “GRU 1”"),
        (net(SEQUENCE, dense(2, normalised=True)), (2, 2), "batch norm and feedback"),
        (net(SEQUENCE, dense(2, dropout=0.5), dense(2)), (3, 2), "dropout inside"),
        (edits.add_layer(CHAIN, dense(2)), (1, 4), "can only go back"),
    ],
)
def test_loops_that_cannot_be_are_refused(network, ends, reason):
    with pytest.raises(Refusal, match=reason):
        edits.connect(network, *ends)


def test_a_loop_whose_parts_differ_in_steps_is_a_mismatch():
    network = net(SEQUENCE, dense(2), dense(2))
    network = edits.connect(edits.add_layer(network, cell(Gru, 2)), 0, 4)
    network = edits.connect(edits.connect(network, 4, 3), 3, 2)
    assert shapes_of(network).mismatches and lower_unfinished(network)


def test_on_a_table_feedback_blocks_training_and_its_remedy_cuts_only_that():
    project = example("circle")
    forward = neurons.draw_wire(project.network, A, B)
    looped = neurons.typed(neurons.draw_wire(forward, B, A), {Place(A, B): 1})
    problem = with_network(project, looped).blocker
    assert (problem.layer, problem.brief) == (2, "Feedback needs steps")
    assert problem.remedy == ("Remove the feedback", forward)
    broken = neurons.set_wire(looped, (2, 2), ("1", "2"), False)
    title, mended = with_network(project, broken).blocker.remedy
    assert title == "Take the delay away" and mended.has(Place(A, B))
    assert not with_network(project, mended).problems


def test_no_wire_joins_a_generator_and_its_discriminator():
    network = example("gan-ring").network
    ends = (Neuron(x.id, x.units[0]) for x in (network.generator.hidden[0], network.output))
    with pytest.raises(Refusal, match="share no link"):
        neurons.draw_wire(network, *ends)
