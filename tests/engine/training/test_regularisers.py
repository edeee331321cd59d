"""Dropout, batch norm, L1 and clipping, in training, in prediction and after saving."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso
from support.graphs import LINEAR, mlp, same_weights
from support.training import bare_trainer, clouds, project, trained

from neuroloom.engine import Model, Refusal, load
from neuroloom.engine.network.edits import configure
from neuroloom.engine.network.weights import Glorot, initial_weights
from neuroloom.engine.project.edits import with_network
from neuroloom.engine.training.learner import Backpropagation, Learner
from neuroloom.engine.training.losses import SquaredError
from neuroloom.engine.training.optimisers import Adam, Momentum, Sgd
from neuroloom.engine.training.penalties import L1
from neuroloom.engine.training.settings import Settings


def regularised(rows=41, **settings):
    base = project(clouds(rows, validation=0), **settings)
    return with_network(base, configure(base.network, 2, normalised=True, dropout=0.3))


def test_dropout_drops_its_share_and_keeps_the_mean_in_training_alone():
    learner = Learner(configure(mlp([1, 50, 1], LINEAR), 2, dropout=0.3), Settings())
    learner.weights["bias-2"][...] = 1
    found = []
    for noise in (learner.noise, None):
        space = learner.program.bind(learner.weights, 400, noise)
        space.run()
        found.append(space.value("out-2"))
    assert_allclose(np.unique(found[0]), [0, 1 / 0.7], rtol=1e-6)
    assert (found[0] == 0).mean() == pytest.approx(0.3, abs=0.01)
    assert (found[1] == 1).all()


def test_batch_norm_by_hand():
    network = configure(mlp([1, 1, 1], LINEAR), 2, normalised=True)
    learner = Learner(network, Settings(precision="float64"))
    start = {"link-0-2": np.array([[2.0]]), "scale-2": np.array([3.0]), "bias-2": np.array([1.0])}
    learner.weights.load(initial_weights(network, Glorot(), 0) | start)
    step = Backpropagation(learner, 2)
    step.inputs[:, 0] = [1, 3]  # The sums 2 and 6 have a mean of 4 and a deviation of 2.
    step.script.run()
    assert_allclose(step.script.value("out-2"), [[-2, 4]], rtol=1e-5)
    assert_allclose([learner.weights["mean-2"], learner.weights["variance-2"]], [[0.4], [1.7]])
    assert network.parameter_count() == 5


def test_a_last_batch_of_one_row_joins_the_one_before():
    drawn = regularised()
    assert drawn.trainer(drawn.fresh_run()).batches_an_epoch == 4
    assert [(run.epoch, run.row) for run in (trained(drawn, n) for n in (3, 4))] == [
        (0, 30),
        (1, 0),
    ]
    assert regularised(42).trainer(drawn.fresh_run()).batches_an_epoch == 5


def test_batch_size_one_is_refused():
    with pytest.raises(Refusal, match=r"Batch norm in “Hidden 1” needs .* at least 2 rows"):
        trained(regularised(batch_size=1), 1)


def test_saving_in_mid_epoch_changes_neither_predictions_nor_further_training(tmp_path):
    drawn = regularised(penalty=L1(0.01))
    model = Model(drawn, trained(drawn, 10))
    model.save(tmp_path / "p.nloom")
    opened, rows = load(tmp_path / "p.nloom"), drawn.data.table
    assert_array_equal(opened.outputs(rows), model.outputs(rows))
    assert_allclose(model.outputs(rows.take(slice(1))), model.outputs(rows)[:, :1])
    assert same_weights(trained(opened.project, 15, opened.run).weights, trained(drawn, 25).weights)


@pytest.mark.parametrize("batch", [0, 20])
@pytest.mark.parametrize(
    ("optimiser", "rate"), [(Sgd(), 0.02), (Momentum(), 0.003), (Adam(), 0.005)]
)
def test_l1_finds_the_lassos_zeros(optimiser, rate, batch):
    random = np.random.default_rng(0)
    x, network = random.normal(size=(200, 12)), mlp([12, 1])
    t = x[:, :3] @ [1.5, -1, 0.5] + random.normal(0, 0.3, 200)
    settings = {"optimiser": optimiser, "learning_rate": rate, "batch_size": batch}
    settings |= {"loss": SquaredError("half"), "penalty": L1(0.08), "shuffle": True}
    trainer = bare_trainer(
        network, initial_weights(network, Glorot(), 0), x, t[:, None], **settings
    )
    trainer.advance(1500)
    found, lasso = trainer.snapshot().weights["link-0-1"][:, 0], Lasso(0.08).fit(x, t).coef_
    assert_array_equal(found == 0, lasso == 0)
    assert_allclose(found, lasso, atol=0.03)


@pytest.mark.parametrize(("clip", "moved"), [(0, [3, 4]), (10, [3, 4]), (1, [0.6, 0.8])])
def test_clipping_shortens_the_whole_gradient(clip, moved):
    weights = {"link-0-1": np.zeros((2, 1)), "bias-1": np.zeros(1)}
    settings = {"optimiser": Sgd(), "learning_rate": 1, "loss": SquaredError("half"), "clip": clip}
    network = configure(mlp([2, 1]), 1, biased=False)
    trainer = bare_trainer(network, weights, np.array([[3.0, 4]]), np.ones((1, 1)), **settings)
    trainer.advance(1)
    assert_allclose(trainer.snapshot().weights["link-0-1"][:, 0], moved)
