from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from neuroloom.engine import Model, Refusal, load
from neuroloom.engine.analysis.scoring.evaluation import assess
from neuroloom.engine.analysis.scoring.folds import turns, untrained_twin
from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.recipe import Recipe
from neuroloom.engine.data.splits import Part
from neuroloom.engine.data.table import Column, Table
from neuroloom.engine.project.edits import with_data, with_settings
from neuroloom.engine.project.proposal import propose
from neuroloom.engine.search.validation import cross_validate
from neuroloom.engine.training.optimisers import Sgd

X = np.random.default_rng(0).normal([0, 50, -3], [1, 20, 0.1], (90, 3))
Y = X @ [2, 0.1, 10] + np.random.default_rng(1).normal(0, 2, 90)


def linear(**shares):
    table = Table(tuple(map(Column, "abcy", ["number"] * 4, [*X.T, Y])))
    recipe = Recipe(tuple("abc"), ("y",), "regression", **shares)
    project = propose(Dataset.of(Origin("Test"), table, recipe), [])
    return with_settings(project, optimiser=Sgd(), learning_rate=0.3, batch_size=0, patience=0)


@pytest.mark.parametrize("count", [3, 7])
def test_scores_match_scikit_learn_on_the_same_folds(count):
    project = linear(validation=0, test=0.2)
    *earlier, found = cross_validate(project, count, 80)
    peer = make_pipeline(StandardScaler(), LinearRegression())
    wanted = cross_val_score(peer, X, Y, cv=turns(project.data, count))
    assert [fold.score() for fold in found.folds] == pytest.approx(wanted, abs=1e-4)
    assert found.spread() == pytest.approx((wanted.mean(), wanted.std(ddof=1)), abs=1e-4)
    assert [len(each.folds) for each in earlier] == list(range(1, count))
    assert list(found.rows) == list(project.data.rows(Part.TRAIN))


def test_held_out_rows_and_test_rows_reach_neither_preparation_nor_weights():
    project = with_settings(linear(validation=0.2, test=0.2), epochs=3)
    data = project.data
    known, held_out = turns(data, 4)[0]
    spoiled = data.table["a"].values.copy()
    spoiled[held_out], spoiled[data.rows(Part.TEST)] = 1e6, np.nan
    table = data.table.with_columns(replace(data.table["a"], values=spoiled))
    other = with_data(project, data.with_rows(table, data.parts))
    one, two = (untrained_twin(Model(p, p.fresh_run()), known).trained() for p in (project, other))
    assert other.data.preparation != data.preparation
    assert one.project.data.preparation == two.project.data.preparation
    assert all(np.array_equal(each, two.run.weights[n]) for n, each in one.run.weights.items())


def test_the_results_tab_gets_the_same_folds():
    project = with_settings(load("example:iris").project, epochs=4, patience=0)
    *_, before = cross_validate(project, 5, 4)
    assert assess(Model(project, project.fresh_run()).trained()).spread() == before.spread()


@pytest.mark.parametrize(
    ("count", "epochs", "words"), [(1, 5, "from 2"), (60, 5, "120 rows"), (3, 0, "one epoch")]
)
def test_what_cannot_be_done_is_refused(count, epochs, words):
    with pytest.raises(Refusal, match=words):
        next(cross_validate(linear(), count, epochs))
