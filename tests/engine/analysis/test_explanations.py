import math
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.inspection import partial_dependence, permutation_importance

from neuroloom.engine.analysis import explanations
from neuroloom.engine.analysis.explanations import (
    dependence,
    drivers,
    importance,
    prediction,
    row_of,
    stops,
    usual_row,
)
from neuroloom.engine.basics import Refusal
from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.features import UNKNOWN
from neuroloom.engine.data.recipe import Recipe
from neuroloom.engine.data.splits import Part
from neuroloom.engine.data.table import Column, Table
from neuroloom.engine.project.edits import with_settings
from neuroloom.engine.project.model import Model
from neuroloom.engine.project.proposal import propose

INPUTS, KINDS = ("a", "b", "kind"), ("p", "q", "r")


def trained(targets, task, validation=0.6):
    random = np.random.default_rng(0)
    a, b, kind = *random.normal(size=(2, 250)), random.integers(0, 3, 250).astype(float)
    y = 3 * a + a * b + kind
    columns = (
        *(Column(n, "number", v) for n, v in {"a": a, "b": b, "y": y, "z": 100 * b}.items()),
        Column("kind", "category", kind, KINDS),
        Column("size", "category", np.digitize(y, [0, 2]).astype(float), ("s", "m", "l")),
    )
    recipe = Recipe(INPUTS, targets, task, validation=validation)
    project = propose(Dataset.of(Origin("made"), Table(columns), recipe))
    project = with_settings(project, epochs=40, learning_rate=0.02)
    return Model(project, project.fresh_run()).trained()


@pytest.fixture(scope="module")
def numbers():
    return trained(("y", "z"), "regression")


@pytest.fixture(scope="module")
def classes():
    return trained(("size",), "classification")


def frame(cells):
    rows = pd.DataFrame(np.array(cells), columns=INPUTS)
    return rows.assign(kind=[KINDS[int(kind)] for kind in rows["kind"]])


def cells_of(model, part):
    data = model.project.data
    return np.column_stack([data.table[name].values[data.rows(part)] for name in INPUTS])


class Wrapped(RegressorMixin, BaseEstimator):
    def __init__(self, model):
        self.model, self.fitted_ = model, True

    def fit(self, cells, targets):
        return self

    def predict(self, cells):
        return self.model.predict(frame(cells))


def test_importance_matches_scikit_learn(classes, monkeypatch):
    monkeypatch.setattr(explanations, "SHUFFLES", 60)
    data = classes.project.data
    truth = classes.project.readout.truth(data.table)[0, data.rows(Part.VALIDATION)].astype(int)

    def score(_, cells, truth):
        return np.log(classes.predict_proba(frame(cells))[np.arange(len(truth)), truth]).mean()

    cells = cells_of(classes, Part.VALIDATION)
    theirs = permutation_importance(
        Wrapped(classes), cells, truth, scoring=score, n_repeats=40, random_state=0
    )
    ours = importance(classes)
    assert (ours.columns, ours.part) == (INPUTS, Part.VALIDATION)
    assert ours.rises == pytest.approx(theirs.importances_mean, rel=0.1, abs=0.02)


def test_importance_falls_back_on_the_training_rows():
    assert importance(trained(("y",), "regression", validation=0)).part == Part.TRAIN


@pytest.mark.parametrize("column", [0, 2])
@pytest.mark.parametrize("target", [0, 1])
def test_dependence_matches_scikit_learn(numbers, column, target):
    ours = dependence(numbers, INPUTS[column], target)
    theirs = partial_dependence(
        Wrapped(numbers),
        cells_of(numbers, Part.TRAIN),
        [column],
        custom_values={column: ours.values},
    )
    assert ours.means[0] == pytest.approx(theirs["average"][target])


def test_dependence_of_classes_is_their_mean_probability(classes):
    found, rows = dependence(classes, "a"), frame(cells_of(classes, Part.TRAIN))
    means = [classes.predict_proba(rows.assign(a=value)).mean(0) for value in found.values]
    assert found.means == pytest.approx(np.array(means).T)


def exact_shapley(value, starts, cells):
    shares = np.zeros(len(cells))
    for order in permutations(range(len(cells))):
        rows = starts.copy()
        for column in order:
            before = value(rows).mean()
            rows[:, column] = cells[column]
            shares[column] += value(rows).mean() - before
    return shares / math.factorial(len(cells))


@pytest.mark.parametrize("with_rows", [True, False])
def test_drivers_are_close_to_exact_shapley_values(numbers, with_rows):
    model, cells = numbers if with_rows else numbers.without_rows(), (1.5, -1.0, 2.0)
    starts = cells_of(model, Part.TRAIN) if with_rows else np.array([usual_row(model)])
    exact = exact_shapley(lambda rows: model.predict(frame(rows))[:, 0], starts, cells)
    assert drivers(model, cells).shares == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize("cells", [(1.0, 2.0, 0.0), (math.nan, 0.5, UNKNOWN), (0.0, 9.0, math.nan)])
def test_drivers_add_up_to_the_prediction(numbers, classes, cells, monkeypatch):
    monkeypatch.setattr(explanations, "CELLS_A_PIECE", 500)
    for model, target in ((numbers, 1), (classes, 0)):
        found = drivers(model, cells, target)
        assert found.usual + found.shares.sum() == pytest.approx(found.prediction.value)


def test_a_row_of_the_data_is_predicted_as_the_model_does(classes):
    found, table = prediction(classes, row_of(classes, 7)), classes.project.data.table
    assert found.classes[found.answer] == classes.predict(table)[7]
    assert found.responses == pytest.approx(classes.predict_proba(table)[7])


def test_a_row_that_overflows_is_refused(numbers):
    with pytest.raises(Refusal, match="overflow"):
        prediction(numbers, (1e308, 1e308, 0.0))


def test_stops_are_values_of_the_data_from_end_to_end(numbers):
    found, cells = stops(numbers)[0], numbers.project.data.table["a"].values
    assert np.isin(found, cells).all() and (np.diff(found) > 0).all()
    assert (len(found), found[0], found[-1]) == (101, cells.min(), cells.max())


def test_without_rows_there_is_no_importance_or_dependence(numbers):
    for work in (importance, lambda model: dependence(model, "a")):
        with pytest.raises(Refusal, match="saved without"):
            work(numbers.without_rows())
