import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.graphs import mlp, plain_outputs, random_graph, random_weights, with_ones

from neuroloom.engine.basics import Refusal
from neuroloom.engine.network.edits import disconnect
from neuroloom.engine.network.lowering import lower, lower_unfinished
from neuroloom.engine.ops import program as programs
from neuroloom.engine.ops.activations import Sigmoid
from neuroloom.engine.ops.parameters import Parameters


def slots(program, weights, x, *names):
    parameters = Parameters.of(program.shapes, weights, np.float64)
    values = programs.Forward(program, parameters, with_ones(np.array(x, float))).values(names)
    return [values[name] for name in names]


@pytest.mark.parametrize("rows", [0, 1, 37])
def test_lowered_graphs_give_what_their_layers_give_in_pieces_of_any_size(rows, monkeypatch):
    monkeypatch.setattr(programs, "VALUES_A_PIECE", 100)
    for seed in range(30):
        random = np.random.default_rng(seed)
        network = random_graph(random)
        weights, x = random_weights(network, random), random.normal(size=(rows, 3))
        program = lower(network)
        (outputs,) = slots(program, weights, x, program.output)
        assert_allclose(outputs, plain_outputs(network, weights, x), atol=1e-12)


def test_house_prices_from_one_linear_neuron():
    weights = {"link-0-1": [[276.08], [0.129], [-1.399]], "bias-1": [136.79]}
    (price,) = slots(lower(mlp([3, 1])), weights, [[0.5, 2000, 20]], "sum-1")
    assert price.item() == pytest.approx(504.85)


def test_unscaled_inputs_saturate_the_survival_network():
    program = lower(mlp([3, 2, 1], Sigmoid(), Sigmoid()))
    weights = {"link-0-2": [[0.6, 0.2], [0.1, 0.3], [0.7, 0.2]], "link-2-1": [[0.5], [0.8]]}
    weights |= {"bias-1": 0, "bias-2": 0}
    sums, hidden, output = slots(program, weights, [[34, 2, 4]], "sum-2", "out-2", program.output)
    assert_allclose(sums[:, 0], [23.4, 8.2])
    assert hidden.min() > 0.999
    assert output.item() == pytest.approx(0.7858, abs=5e-5)


def test_an_unfinished_network_cannot_train_but_shows_what_the_inputs_reach():
    network = disconnect(mlp([2, 3, 1]), [(2, 1)])
    with pytest.raises(Refusal, match="Nothing leads from “Inputs” to “Output”"):
        lower(network)
    program = lower_unfinished(network)
    weights = random_weights(network, np.random.default_rng(0))
    (hidden,) = slots(program, weights, [[1, 0]], program.slots[2])
    assert_allclose(hidden[:, 0], np.tanh(weights["link-0-2"][0] + weights["bias-2"]))
    assert 1 not in program.slots
