import math
from itertools import combinations

import msgspec
import numpy as np
import pytest
from support.graphs import dense, mlp

from neuroloom.engine.basics import Refusal
from neuroloom.engine.layers.dense import Input
from neuroloom.engine.network import edits
from neuroloom.engine.network.graph import Network
from neuroloom.engine.network.links import Link
from neuroloom.engine.network.neurons import set_wire
from neuroloom.engine.ops.activations import LeakyRelu, Relu

NETWORK = mlp([2, 3, 4, 1])  # 0 → 2 → 3 → 1


def ends(network):
    return {link.ends for link in network.links}


@pytest.mark.parametrize(("sizes", "count"), [([784, 5, 10], 3985), ([784, 5, 5, 10], 4015)])
def test_parameter_counts_for_mnist(sizes, count):
    network = mlp(sizes)
    assert network.parameter_count() == count
    assert set_wire(network, (0, 2), ("7", "1"), False).parameter_count() == count - 1


@pytest.mark.parametrize(
    ("edit", "arguments", "reason"),
    [
        (edits.connect, (2, 0), "no link can enter"),
        (edits.connect, (2, 3), "“Hidden 1” already feeds “Hidden 2”"),
        (edits.add_layer, (Input(units=("a",)),), "one input layer"),
        (edits.remove_layers, ([2, 1],), "cannot be deleted"),
        (edits.resize, (0, 3), "follow the data"),
        (edits.resize, (2, 0), "from 1 to 20,000 units"),
        (edits.resize, (2, 10**12), "from 1 to 20,000 units"),
        (edits.set_units, (2, ["a", "a"]), "two units called “a”"),
        (edits.rename, (2, " \n"), "needs a name"),
        (edits.rename, (2, " Hidden  2"), "already called “Hidden 2”"),
        (edits.copy, ([0, 1],), "Select a hidden layer"),
    ],
)
def test_illegal_edits_are_refused_with_the_reason(edit, arguments, reason):
    with pytest.raises(Refusal, match=reason):
        edit(NETWORK, *arguments)


def test_limits_on_weights_layers_and_links():
    with pytest.raises(Refusal, match="the limit is 50,000,000"):
        edits.resize(edits.resize(NETWORK, 2, 10_000), 3, 10_000)
    layers = (*mlp([1, 1]).layers, *(dense(1, id=id) for id in range(2, 200)))
    with pytest.raises(Refusal, match="at most 200 layers"):
        edits.add_layer(Network(layers), dense(1))
    links = tuple(Link(*pair) for pair in combinations(range(2, 200), 2))
    with pytest.raises(Refusal, match="at most 1,000 links"):
        edits.connect(Network(layers, links[:1000]), 0, 1)


def test_inserting_a_layer_and_removing_it_restores_the_chain():
    longer = edits.insert_layer(NETWORK, dense(5), (2, 3))
    assert ends(longer) == {(0, 2), (2, 4), (4, 3), (3, 1)}
    assert [layer.name for layer in longer.hidden] == ["Hidden 1", "Hidden 3", "Hidden 2"]
    assert ends(edits.remove_layers(longer, [4])) == ends(NETWORK)
    assert ends(edits.remove_layers(longer, [3, 2, 4])) == {(0, 1)}


def test_removing_a_branch_makes_no_new_link():
    assert ends(edits.remove_layers(edits.connect(NETWORK, 0, 1), [3])) == {(0, 2), (0, 1)}


def test_a_layer_can_be_removed_though_its_neighbours_are_too_large_to_join():
    assert ends(edits.remove_layers(mlp([10_000, 2, 10_000]), [2])) == set()


def test_resizing_keeps_units_and_forgets_the_wires_of_those_that_go():
    cut = set_wire(NETWORK, (0, 2), ("1", "3"), False)
    assert edits.resize(cut, 2, 4).present(cut.link((0, 2))).tolist() == [[1, 1, 0, 1], [1] * 4]
    assert edits.resize(edits.resize(cut, 2, 2), 2, 3) == NETWORK
    assert set_wire(cut, (0, 2), ("1", "3"), True) == NETWORK
    odd = edits.set_units(NETWORK, 2, ["3", "x"])
    assert edits.resize(odd, 2, 4).layer(2).units == ("3", "x", "1", "2")


def test_pasted_layers_keep_their_links_and_wires_under_new_names():
    network = set_wire(NETWORK, (2, 3), ("1", "2"), False)
    network = edits.paste(network, edits.copy(network, [0, 2, 3]), (10, 20))
    assert ends(network) == ends(NETWORK) | {(4, 5)}
    assert [layer.name for layer in network.layers[-2:]] == ["Hidden 3", "Hidden 4"]
    assert np.subtract(network.layer(4).position, network.layer(2).position).tolist() == [10, 20]
    assert ("1", "2") not in network.link((4, 5)).present
    assert network.working() == {0, 1, 2, 3}


def test_a_layer_is_configured_within_its_ranges():
    assert edits.configure(NETWORK, 2, activation=Relu()).layer(2).activation == Relu()
    with pytest.raises(Refusal, match="Leak must be at least 0 and at most 1"):
        edits.configure(NETWORK, 2, activation=LeakyRelu(2))


@pytest.mark.parametrize("place", [(5e6, -math.inf), (np.float64(3), np.float32(4))])
def test_wherever_a_layer_is_put_the_network_can_be_saved_and_read(place):
    moved = edits.move(NETWORK, {2: place})
    pasted = edits.paste(NETWORK, edits.copy(NETWORK, [2]), place)
    for network in (moved, pasted, edits.insert_layer(moved, dense(1, position=place), (0, 2))):
        assert msgspec.json.decode(msgspec.json.encode(network), type=Network) == network
