import numpy as np
import pytest
from support.clinic import after, fresh, shapes

from neuroloom.engine import load
from neuroloom.engine.data.splits import Part
from neuroloom.engine.doctor.pruning import Forecast, regrown
from neuroloom.engine.network import neurons, pruning
from neuroloom.engine.network.links import Neuron, Place
from neuroloom.engine.project.edits import run_after, with_network, with_settings
from neuroloom.engine.project.model import Model
from neuroloom.engine.training.optimisers import Adam
from neuroloom.engine.training.penalties import L1

WEIGHTS = {"link-0-2": np.array([[0.5, -0.1], [0.0, -2.0]]), "link-2-1": np.array([[0.2], [-0.3]])}


def cut(model, share):
    before = model.project
    ranking = pruning.Ranking(before.network, model.run.weights)
    cuts = ranking.weakest(ranking.count(share))
    project = with_network(before, pruning.pruned(before.network, cuts))
    return Model(project, run_after(model.run, before, project)), cuts


@pytest.fixture(scope="module")
def model():
    return after(shapes(sizes=[8, 6], optimiser=Adam(), learning_rate=0.01), 20)


def test_the_weakest_go_first_and_each_link_keeps_its_strongest():
    ranking = pruning.Ranking(shapes(sizes=[2]).network, WEIGHTS)
    assert ranking.sizes.tolist() == [0, 0.1, 0.2, 0.5]
    assert [ranking.count(share) for share in (0, 0.5, 1)] == [1, 3, 4]
    cuts = ranking.weakest(3)
    assert cuts["link-0-2"].tolist() == [[False, True], [True, False]]
    assert cuts["link-2-1"].tolist() == [[True], [False]]


def test_frozen_wires_are_spared_and_typed_ones_forgotten():
    frozen, typed = Place(Neuron(2, "2"), Neuron(0, "x1")), Place(Neuron(2, "1"), Neuron(0, "x2"))
    network = neurons.typed(neurons.freeze(shapes(sizes=[2]).network, frozen, True), {typed: 0})
    thinned = pruning.pruned(network, pruning.Ranking(network, WEIGHTS).weakest(6))
    assert thinned.has(frozen) and not thinned.has(typed) and not thinned.typed()


def test_the_forecast_is_what_pruning_gives(model):
    thinned, cuts = cut(model, 0.7)
    forecast = Forecast(model)
    scores = forecast.scores(cuts)
    assert scores != forecast.before
    for part in (Part.TRAIN, Part.VALIDATION):
        assert scores[part] == thinned.scores()[part.name.lower()]["accuracy"]


def test_pruned_wires_stay_gone_through_training_and_saving_until_restored(model, tmp_path):
    thinned, cuts = cut(model, 0.5)
    Model(with_settings(thinned.project, epochs=3), thinned.run).trained().save(
        tmp_path / "a.nloom"
    )
    loaded = load(tmp_path / "a.nloom")
    assert pruning.missing(loaded.project.network) == 35
    assert not any(loaded.run.weights[name][going].any() for name, going in cuts.items())
    whole, rows = regrown(loaded), loaded.project.data.table
    assert whole.project.network == model.project.network
    assert np.allclose(whole.outputs(rows), loaded.outputs(rows), atol=0.01)
    assert all(whole.run.weights[name].all() for name in cuts)


def test_wires_that_l1_holds_at_zero_are_counted_and_go_at_no_cost():
    sparse = after(shapes(sizes=[8], penalty=L1(0.01), learning_rate=0.1), 60)
    zeros = pruning.at_zero(sparse.project.network, sparse.run.weights)
    assert zeros == sum((sparse.run.weights[n] == 0).sum() for n in WEIGHTS) > 0
    thinned, _ = cut(sparse, 0)
    assert pruning.missing(thinned.project.network) == zeros
    assert thinned.scores() == sparse.scores()
    assert pruning.at_zero(sparse.project.network, fresh(sparse.project).run.weights) == 0
