import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support.graphs import mlp, random_weights, same_weights

from neuroloom.engine.network import edits
from neuroloom.engine.network.neurons import set_wire
from neuroloom.engine.network.weights import Glorot, He, Uniform, Zero, carried, initial_weights


@pytest.mark.parametrize(
    ("initialiser", "variance", "limit"),
    [
        (Glorot(), 2 / 500, (6 / 500) ** 0.5),
        (He(), 2 / 300, None),
        (Uniform(0.3), 0.03, 0.3),
        (Zero(), 0, 0),
    ],
)
def test_starting_weights_have_their_published_spread(initialiser, variance, limit):
    weights = initial_weights(mlp([300, 200]), initialiser, seed=0)
    matrix = weights["link-0-1"]
    assert matrix.var() == pytest.approx(variance, rel=0.02)
    assert abs(matrix.mean()) <= 0.02 * matrix.std()
    assert not weights["bias-1"].any()
    if limit is None:
        assert np.mean(np.abs(matrix) < matrix.std()) == pytest.approx(0.6827, abs=0.01)
    else:
        assert 0.999 * limit <= np.abs(matrix).max() <= limit


def test_all_links_into_a_layer_count_towards_its_fan_in():
    weights = initial_weights(edits.connect(mlp([100, 300, 200]), 0, 1), He(), seed=0)
    assert weights["link-0-1"].var() == pytest.approx(2 / 400, rel=0.03)


def test_each_link_draws_from_its_own_stream():
    network = mlp([3, 3, 3, 3])
    weights = initial_weights(network, Glorot(), 5)
    assert same_weights(weights, initial_weights(network, Glorot(), 5))
    assert not same_weights(weights, initial_weights(network, Glorot(), 6))
    assert not np.array_equal(weights["link-0-2"], weights["link-2-3"])
    wider = initial_weights(edits.resize(network, 3, 9), Glorot(), 5)
    assert_array_equal(wider["link-0-2"], weights["link-0-2"])


def carry(weights, before, after):
    """New weights are all 9."""
    nines = {name: np.full(block.shape, 9.0) for name, block in after.blocks().items()}
    return carried(weights, before, after, nines)


def test_weights_follow_their_units_not_their_positions():
    before = mlp([2, 12, 1])
    weights = random_weights(before, np.random.default_rng(0))
    kept = carry(weights, before, edits.set_units(before, 2, ["11", "new", "2"]))
    incoming, biases = weights["link-0-2"], weights["bias-2"]
    assert_array_equal(kept["link-0-2"].T, [incoming[:, 10], [9, 9], incoming[:, 1]])
    assert_array_equal(kept["bias-2"], [biases[10], 9, biases[1]])
    assert_array_equal(kept["link-2-1"][[0, 2]], weights["link-2-1"][[10, 1]])


def test_a_layer_with_none_of_its_old_units_starts_afresh():
    before = mlp([2, 1])
    weights = random_weights(before, np.random.default_rng(0))
    kept = carry(weights, before, edits.set_units(before, 0, ["a"]))
    assert kept["link-0-1"].tolist() == [[9]] and kept["bias-1"] == weights["bias-1"]


def test_a_cut_wire_weighs_nothing_and_comes_back_new():
    whole = mlp([2, 1])
    cut = set_wire(whole, (0, 1), ("2", "1"), False)
    assert initial_weights(cut, Glorot(), 0)["link-0-1"][1, 0] == 0
    weights = carry({"link-0-1": np.array([[3], [4]]), "bias-1": np.array([5])}, whole, cut)
    assert weights["link-0-1"].tolist() == [[3], [0]]
    assert carry(weights, cut, whole)["link-0-1"].tolist() == [[3], [9]]
