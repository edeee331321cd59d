"""The perceptron, delta and Hebb rules, against a lecture's worked values and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model
from support.graphs import mlp
from support.training import bare_trainer

from neuroloom.engine.ops.activations import Linear, Step
from neuroloom.engine.training.losses import SquaredError
from neuroloom.engine.training.rules import Delta, Hebb, Perceptron
from neuroloom.engine.training.schedules import Decaying

ROWS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
AND, OR, XOR = [0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 1, 0]


def taught(x, t, unit=None, batches=10_000, start=None, **settings):
    """The run, and its weights followed by the threshold."""
    *wires, threshold = start or [0.0] * (x.shape[1] + 1)
    weights = {"link-0-1": np.array(wires)[:, None], "bias-1": np.array([-threshold])}
    usual = {"optimiser": Perceptron(), "learning_rate": 1, "batch_size": 1, "loss": SquaredError()}
    network = mlp([x.shape[1], 1], output=unit or Step())
    trainer = bare_trainer(network, weights, x, np.array(t)[:, None], **usual | settings)
    trainer.advance(batches)
    run = trainer.snapshot()
    return run, [*run.weights["link-0-1"][:, 0], -run.weights["bias-1"][0]]


@pytest.mark.parametrize("rate", [1, 0.1, 0.3, 0.001])
@pytest.mark.parametrize(
    ("answers", "epochs", "updates", "numbers"), [(AND, 6, 11, [2, 1, 3]), (OR, 4, 5, [1, 1, 1])]
)
def test_gates_converge_alike_at_any_rate(answers, epochs, updates, numbers, rate):
    run, found = taught(ROWS, answers, learning_rate=rate)
    assert (run.ending, run.epoch, run.updates) == ("converged", epochs, updates)
    assert_allclose(found, np.multiply(numbers, rate))
    assert f"{epochs} left the weights as they were, after {updates} updates." in run.outcome()


def test_xor_cycles():
    assert taught(ROWS, XOR, batches=8)[1] == [-1, 0, 0]
    run, found = taught(ROWS, XOR)
    assert (run.ending, run.epoch, found) == ("cycling", 3, [-1, 0, 0])


@pytest.mark.parametrize("settings", [{"batch_size": 0}, {"shuffle": True}])
def test_by_epoch_and_shuffled(settings):
    assert taught(ROWS, AND, **settings)[0].ending == "converged"
    assert taught(ROWS, XOR, **settings)[0].ending == "cycling"


def test_one_mistake_twice():
    row, start = np.array([[1.0, 1, 0, 1]]), [1, -1, 1, 0.5, 1]
    after = [taught(row, [1], None, n, start, learning_rate=0.1)[1] for n in (1, 2, 3)]
    assert_allclose(after, [[1.1, -0.9, 1, 0.6, 0.9], *[[1.2, -0.8, 1, 0.7, 0.8]] * 2])


def test_a_decaying_rate():
    found = taught(np.ones((1, 1)), [1], Linear(), 3, optimiser=Hebb(), schedule=Decaying(1))[1]
    assert_allclose(found[0], 1 + 1 / 2 + 1 / 3)


def test_the_perceptron_is_scikit_learns():
    random = np.random.default_rng(0)
    x = random.normal(size=(40, 3))
    t = (x @ [1, -2, 0.5] + random.normal(size=40) > 0).astype(int)
    t[0] = 0  # At the first sum of 0, theirs always counts a mistake.
    theirs = linear_model.Perceptron(max_iter=5, tol=None, shuffle=False).fit(x, t)
    assert_allclose(taught(x, t, batches=200)[1], [*theirs.coef_[0], -theirs.intercept_[0]])


def test_hebb_learns_and_from_bipolar_rows_in_one_pass():
    bipolar = Step(outputs="-1/+1")
    assert taught(2 * ROWS - 1, [-1, -1, -1, 1], bipolar, 4, optimiser=Hebb())[1] == [2, 2, 2]


@pytest.mark.parametrize(("unit", "aims"), [(Linear(), AND), (Step(), [-1, -1, -1, 1])])
def test_the_delta_rule_settles_on_least_squares(unit, aims):
    run, found = taught(ROWS, AND, unit, optimiser=Delta(), learning_rate=0.1, batch_size=0)
    best = np.linalg.lstsq(np.column_stack([ROWS, -np.ones(4)]), aims)[0]
    assert run.ending == "converged"
    assert_allclose(found, best, atol=1e-5)
