import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from support.training import dataset, project, table, trained

from neuroloom.engine import load
from neuroloom.engine.analysis.equation import LeastSquares, equation, is_one_neuron
from neuroloom.engine.data.splits import Part
from neuroloom.engine.network.edits import configure
from neuroloom.engine.network.neurons import set_wire
from neuroloom.engine.ops.activations import Sigmoid
from neuroloom.engine.project.edits import with_network
from neuroloom.engine.project.model import Model
from neuroloom.engine.project.proposal import propose
from neuroloom.engine.training.optimisers import Sgd


def test_a_trained_linear_neuron_finds_the_house_prices_in_their_own_units():
    lot, size, age = np.random.default_rng(0).uniform((0, 900, 0), (2, 4000, 80), (40, 3)).T
    price = 136.79 + 276.08 * lot + 0.129 * size - 1.399 * age
    data = dataset(table(lot=lot, size=size, age=age, y=price))
    houses = project(data, [], optimiser=Sgd(), learning_rate=0.2, batch_size=0)
    weights = trained(houses, 200).weights
    for found in (equation(houses, weights), LeastSquares(houses).nearest(weights)):
        assert (found.title, found.inputs) == ("Linear regression", ("lot", "size", "age"))
        assert found.coefficients == pytest.approx([276.08, 0.129, -1.399], 1e-4)
        assert found.intercept + found.coefficients @ [0.5, 2000, 20] == pytest.approx(504.85, 1e-5)


@pytest.mark.parametrize("cut", [False, True])
def test_least_squares_on_the_cpu_table_is_that_of_scikit_learn(cut, monkeypatch):
    monkeypatch.setattr("neuroloom.engine.analysis.equation.ROWS_A_PIECE", 50)
    cpu = propose(load("example:cpu").project.data, [])
    if cut:
        cpu = with_network(cpu, set_wire(cpu.network, (0, 1), ("CACH", "class"), False))
    fit = LeastSquares(cpu)
    found, rows = (
        fit.nearest(cpu.fresh_run().weights),
        cpu.data.table.take(cpu.data.rows(Part.TRAIN)),
    )
    x = np.column_stack([rows[name].values for name in found.inputs])
    reference = LinearRegression().fit(x, rows["class"].values)
    assert fit.unique and len(found.inputs) == 6 - cut
    assert found.coefficients == pytest.approx(reference.coef_)
    assert found.intercept == pytest.approx(reference.intercept_)


def test_among_equally_good_fits_the_neuron_is_set_beside_the_one_that_it_reaches():
    data = dataset(table(c=list("abcabc"), u=[1, 5, 2, 7, 3, 3], y=[1, 4, 9, 2, 6, 7]))
    start = project(data, [], optimiser=Sgd(), learning_rate=0.2, batch_size=0)
    weights, fit = trained(start, 500).weights, LeastSquares(start)
    assert not fit.unique
    own = equation(start, weights).coefficients
    assert fit.nearest(weights).coefficients == pytest.approx(own, abs=1e-3)


def test_the_logistic_equation_gives_the_models_probabilities():
    u, blue = np.array([100.0, 250, 300, 420]), np.array([1, 0, 0, 1])
    rows = table(u=u, c=["blue" if each else "red" for each in blue], y=list("abab"))
    start = project(dataset(rows), [])
    steep = with_network(start, configure(start.network, 1, activation=Sigmoid(3)))
    run = trained(steep, 20)
    found = equation(steep, run.weights)
    cells = {"u": u, "c = blue": blue, "c = red": 1 - blue}
    sums = found.intercept + found.coefficients @ [cells[name] for name in found.inputs]
    assert found.title == "Logistic regression"
    assert 1 / (1 + np.exp(-sums)) == pytest.approx(Model(steep, run).predict_proba(rows)[:, 1])


def test_a_hidden_layer_makes_more_than_one_neuron():
    assert not is_one_neuron(load("example:xor-by-hand").project.network)
