"""What a design has learned from some rows must not be scored on them."""

import numpy as np
from support.training import clouds, dataset, project, table

from neuroloom.engine import Model, load
from neuroloom.engine.analysis.scoring.evaluation import assess
from neuroloom.engine.analysis.separability import separated, verdict
from neuroloom.engine.network import pruning
from neuroloom.engine.network.edits import configure
from neuroloom.engine.network.neurons import set_wire
from neuroloom.engine.project.edits import (
    repeatable,
    run_after,
    with_data,
    with_network,
    with_settings,
)
from neuroloom.engine.search.choices import applied


def noise(rows, inputs, **choices):
    random = np.random.default_rng(0)
    columns = {f"x{i}": values for i, values in enumerate(random.normal(size=(inputs, rows)))}
    return dataset(table(**columns, y=random.choice(["a", "b"], rows).tolist()), **choices)


def test_a_pruning_mask_gives_nothing_away(tmp_path):
    whole = project(noise(200, 150, validation=0), [30], epochs=20, batch_size=32)
    whole = with_network(whole, set_wire(whole.network, (0, 2), ("x0", "1"), False))
    run = Model(whole, whole.fresh_run()).trained().run
    ranking = pruning.Ranking(whole.network, run.weights)
    thin = with_network(whole, pruning.pruned(whole.network, ranking.weakest(ranking.count(0.95))))
    Model(thin, run_after(run, whole, thin)).save(tmp_path / "thin.nloom")
    opened = load(tmp_path / "thin.nloom")
    assert assess(opened).overall()["accuracy"] < 0.6
    assert with_data(opened.project, noise(200, 150, test=0.3)).network == whole.network
    assert applied(opened.project, {"seed": 1}).network == whole.network


def test_separating_weights_give_nothing_away():
    start = project(noise(40, 30, validation=0), [], epochs=1)
    model = separated(start, verdict(start.data))
    assert model.scores()["train"]["accuracy"] == 1
    still = with_settings(model.project, learning_rate=1e-9)
    assert assess(Model(still, model.run).trained()).overall()["accuracy"] < 0.75
    assert not with_data(model.project, noise(40, 30, test=0.3)).network.typed()


def test_a_model_that_pruning_has_broken_is_scored_as_broken():
    whole = project(clouds(100, "abc"), [8], epochs=30)
    run = Model(whole, whole.fresh_run()).trained().run
    cuts = pruning.Ranking(whole.network, run.weights).weakest(34)
    thin = with_network(whole, pruning.pruned(whole.network, cuts))
    broken = Model(thin, run_after(run, whole, thin))
    assert assess(broken).score() < assess(broken.trained()).score() - 0.05


def test_freezing_what_was_learned_does_not_change_the_score():
    whole = project(clouds(100), epochs=10)
    model = Model(whole, whole.fresh_run()).trained()
    frozen = with_network(whole, configure(whole.network, 2, frozen=True))
    assert repeatable(frozen, model.run).network == whole.network
    assert repeatable(frozen, frozen.fresh_run()) is frozen
    assert assess(Model(frozen, model.run)).overall() == assess(model).overall()
