"""Networks that train together, and the ways in which training ends."""

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose, assert_array_equal
from support.graphs import same_weights
from support.training import clouds, project, trained

from neuroloom.engine.network.edits import configure
from neuroloom.engine.ops.activations import Linear
from neuroloom.engine.project.edits import with_network, with_settings
from neuroloom.engine.training.cohort import Cohort, shared_settings
from neuroloom.engine.training.history import MEASURES, MOST_ROWS, History, Recorder
from neuroloom.engine.training.losses import SquaredError
from neuroloom.engine.training.optimisers import Adam, Sgd
from neuroloom.engine.training.penalties import L1, L2
from neuroloom.engine.training.schedules import Cosine, Decaying, Exponential

VARIANTS = [
    {"epochs": 3},
    {"seed": 5, "learning_rate": 0.1, "penalty": L1(0.02), "patience": 2},
    {"seed": 5, "penalty": L2(0.1), "schedule": Decaying()},
    {"seed": 9, "learning_rate": 0.3, "goal": 0.6},
]


@pytest.mark.parametrize("optimiser", [Sgd(), Adam()], ids=repr)
@pytest.mark.parametrize("layer", [{}, {"normalised": True, "dropout": 0.2}], ids=str)
def test_each_member_gets_what_it_would_alone(optimiser, layer):
    base = project(clouds(balance=True), optimiser=optimiser, precision="float64", epochs=12)
    base = with_network(base, configure(base.network, 2, **layer))
    members = [with_settings(base, **each) for each in VARIANTS]
    assert len({shared_settings(each.settings) for each in members}) == 1
    settings, runs = [m.settings for m in members], [m.fresh_run() for m in members]
    cohort = Cohort(base.network, settings, base.task(), runs)
    cohort.advance(10_000)
    for i, member in enumerate(members):
        together, alone = cohort.run(i), trained(member, 10_000)
        assert (together.ending, together.epoch) == (alone.ending, alone.epoch)
        assert_allclose(together.history.rows, alone.history.rows, atol=1e-9)
        for name, values in alone.weights.items():
            assert_allclose(together.weights[name], values, atol=1e-9)


def unbounded(**settings):
    base = project(clouds(), [], optimiser=Sgd(), loss=SquaredError(), **settings)
    return with_network(base, configure(base.network, 1, activation=Linear()))


def test_a_member_that_diverges_costs_the_others_nothing():
    base = unbounded(epochs=30)
    members = [replace(base.settings, learning_rate=1000), base.settings]
    cohort = Cohort(base.network, members, base.task(), [base.fresh_run()] * 2)
    cohort.advance(10_000)
    assert cohort.endings == ["diverged", "epochs"]
    assert_allclose(cohort.run(1).history.rows, trained(base, 10_000).history.rows, rtol=1e-4)


@pytest.mark.parametrize(
    ("ending", "settings"),
    [
        ("epochs", {"epochs": 30}),
        ("goal", {"goal": 10}),
        ("minutes", {"minutes": 1}),
        ("diverged", {"learning_rate": 2}),
    ],
)
def test_the_best_weights_are_kept_however_the_run_ends(ending, settings):
    drawn = unbounded(**{"patience": 1000, "learning_rate": 0.5} | settings)
    trainer = drawn.trainer(drawn.fresh_run())
    trainer.advance(52)
    if not trainer.ending:
        trainer.advance(10_000, waited=60)
    run = trainer.snapshot()
    assert run.ending == ending
    assert run.kept_epoch == run.history["validation_loss"].argmin()
    assert same_weights(run.weights, run.best.weights)
    assert trainer.measures()["validation_loss"] == pytest.approx(run.best.loss)


def test_schedules():
    assert [Decaying(0.5).factor(epoch) for epoch in (0, 2, 6)] == [1, 0.5, 0.25]
    assert [Exponential(0.1, 2).factor(epoch) for epoch in (0, 1, 2)] == [1, 1, 0.1]
    assert_allclose([Cosine(4).factor(epoch) for epoch in (0, 2, 4)], [1, 0.5, 1])


def test_the_history_of_a_long_run_stays_bounded_and_keeps_its_best_and_last_epoch():
    recorder = Recorder(History(), MEASURES)
    for epoch in range(150_001):
        recorder.append([epoch, 1, 1, abs(epoch - 4321), 1])
    epochs = recorder.history()["epoch"]
    assert MOST_ROWS / 4 < len(epochs) <= MOST_ROWS
    assert_array_equal(epochs[[0, -2, -1]], [0, 149_999, 150_000])
    assert 4321 in epochs and np.diff(epochs).min() > 0 and np.diff(epochs).max() <= 16
