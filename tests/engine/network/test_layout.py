from itertools import groupby, pairwise

from support.shaped import conv, net

from neuroloom.engine import load
from neuroloom.engine.layers.dense import Dense
from neuroloom.engine.layers.pictures import MaxPooling
from neuroloom.engine.layers.shaping import Flatten
from neuroloom.engine.network import edits, layout
from neuroloom.engine.network.links import Neuron
from neuroloom.engine.ops.activations import Sigmoid


def dense(size, position=(0, 0)):
    return Dense(units=edits.numbered(size), position=position)


def chain(*sizes):
    return edits.chain(["a", "b"], map(dense, sizes), ["y"], Sigmoid())


def gaps(network):
    return [b.position[0] - a.position[0] for a, b in pairwise(network.in_order())]


def overlap(a, b):
    return (layout.height(a) + layout.height(b)) / 2 - abs(a.position[1] - b.position[1])


def test_tidy_spaces_columns_evenly_and_tall_ones_wider():
    assert gaps(chain(4, 3)) == [layout.COLUMN_PITCH] * 3
    assert gaps(chain(12)) == [layout.WIDEST_PITCH] * 2


def test_tidy_stacks_parallel_layers_and_then_changes_nothing():
    network = edits.add_layer(chain(4), dense(100))
    network = layout.tidy(edits.connect(edits.connect(network, 0, 3), 3, 1))
    assert network.layer(2).position[0] == network.layer(3).position[0]
    assert overlap(network.layer(2), network.layer(3)) <= 0
    assert layout.tidy(network) == network


def test_an_inserted_layer_pushes_the_later_ones_along():
    assert gaps(edits.insert_layer(chain(4, 3), dense(2), (2, 3))) == [layout.COLUMN_PITCH] * 4


def test_a_layer_steps_aside_by_the_least_that_frees_it():
    network = edits.add_layer(chain(4), dense(2, (layout.COLUMN_PITCH + 10, -5)))
    moved = layout.step_aside(network, [3])
    assert moved.layers[:3] == network.layers[:3]
    assert moved.layer(3).position[1] < 0
    assert overlap(moved.layer(2), moved.layer(3)) == 0
    assert layout.step_aside(moved, [3]) == moved


def test_an_input_stands_apart_follows_its_layer_and_is_gathered_by_tidy():
    network = layout.place_unit(chain(4), Neuron(0, "a"), (5, 90))
    assert layout.apart(network.input) == {"a": (5, 90)}
    moved = layout.units_following(network, edits.move(network, {0: (10, 10)}))
    assert layout.apart(moved.input) == {"a": (15, 100)}
    assert layout.tidy(moved) == layout.place_unit(network, Neuron(0, "a"), None) == chain(4)


def test_the_last_input_in_the_card_takes_the_card_along():
    network = layout.place_unit(chain(4), Neuron(0, "a"), (5, 90))
    inputs = layout.place_unit(network, Neuron(0, "b"), (7, -90)).input
    assert (inputs.position, layout.apart(inputs)) == ((7, -90), {"a": (5, 90)})


def deep(blocks):
    return net((28, 28), *[conv(8), MaxPooling()] * blocks, Flatten(), dense(64))


def lines(network):
    return [len(list(line)) for _, line in groupby(network.in_order(), lambda x: x.position[1])]


def test_a_long_chain_runs_over_two_lines_and_a_short_one_does_not():
    assert lines(deep(0)) == [4]
    assert len(lines(deep(3))) == 2
    assert layout.tidy(deep(3)) == deep(3)


def test_a_chain_in_lines_is_set_anew_for_another_layer_unless_it_was_arranged_by_hand():
    grown = edits.insert_layer(deep(3), conv(8), (0, 2))
    assert grown == layout.tidy(grown)
    arranged = edits.move(deep(3), {0: (0, -50)})
    grown = edits.insert_layer(arranged, conv(8), (0, 2))
    assert (grown.input, grown.output) == (arranged.input, arranged.output)


def test_the_generator_stands_left_of_the_discriminator():
    network = layout.tidy(load("example:gan-ring").project.network)
    ordered = layout.in_reading_order(network)
    assert ordered == sorted(network.layers, key=lambda layer: layer.position)
    assert ordered[: len(network.generator.layers)] == network.generator.in_order()
