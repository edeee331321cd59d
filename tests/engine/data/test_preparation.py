from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    StandardScaler,
)
from support.training import dataset, table

from neuroloom.engine.basics import Refusal
from neuroloom.engine.data import preparation as preparations
from neuroloom.engine.data.formula import Formula
from neuroloom.engine.data.recipe import Order
from neuroloom.engine.data.splits import Part
from neuroloom.engine.data.table import Column, Table

SCALERS = {
    "standard": StandardScaler(),
    "0 to 1": MinMaxScaler(),
    "-1 to 1": MinMaxScaler((-1, 1)),
    "none": FunctionTransformer(),
}


def fitted(cells, **choices):
    """The preparation of one column, x, with every row in training."""
    rows = table(x=cells)
    rows = rows.with_columns(*table(y=range(rows.rows)))
    return dataset(rows, validation=0, **choices).preparation


def coded(preparation, cells):
    return preparation.inputs(table(x=cells))[:, :-1]


@pytest.mark.parametrize("scaling", SCALERS)
def test_numbers_are_filled_and_scaled_as_scikit_learn_does(scaling, monkeypatch):
    monkeypatch.setattr(preparations, "VALUES_A_PIECE", 50)
    random = np.random.default_rng(0)
    x = random.lognormal(size=(60, 3)) * [1, 1e6, -1e-6]
    x[random.random(x.shape) < 0.2] = np.nan
    data = dataset(table(a=x[:, 0], b=x[:, 1], c=x[:, 2], y=range(60)), scaling=scaling)
    peer = make_pipeline(SimpleImputer(strategy="median"), SCALERS[scaling])
    expected = peer.fit(x[data.rows(Part.TRAIN)]).transform(x)
    inputs = data.preparation.inputs(data.table)
    assert_allclose(inputs[:, :-1], expected, atol=1e-13)
    assert (inputs[:, -1] == 1).all()


def test_categories_are_coded_as_scikit_learn_does():
    cells, later = ["oil", "gas", "oil", "wood"], ["wood", "solar", "gas"]
    peer = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(np.c_[cells])
    assert fitted(cells).input_names == ("x = gas", "x = oil", "x = wood")
    assert_array_equal(coded(fitted(cells), later), peer.transform(np.c_[later]))


def test_rare_categories_share_an_input_with_new_ones():
    cells = [*"abc" * 5, *"ddddefghijk"]
    peer = OneHotEncoder(min_frequency=5, handle_unknown="infrequent_if_exist", sparse_output=False)
    preparation, later = fitted(cells), list("adzc")
    assert preparation.input_names == ("x = a", "x = b", "x = c", "x is rare")
    assert_array_equal(coded(preparation, later), peer.fit(np.c_[cells]).transform(np.c_[later]))
    assert preparation.surprises(table(x=["a", "z"])) == {1: ["x: “z” is rare or new"]}


def test_a_new_category_is_flagged_and_leaves_other_rows_alone():
    preparation = fitted(["gas", "oil"])
    assert_array_equal(coded(preparation, ["oil", "solar"])[0], coded(preparation, ["oil"])[0])
    surprises = preparation.surprises(table(x=["oil", "solar", None]))
    assert surprises == {1: ["x: “solar” is new to the model"]}


def test_a_missing_category_is_its_own_input_or_else_the_commonest():
    assert coded(fitted(["a", "b", "b", None]), ["a", None]).tolist() == [[1, 0, 0], [0, 0, 1]]
    assert coded(fitted(["a", "b", "b"]), ["a", None]).tolist() == [[1, 0], [0, 1]]


def test_labels_match_whatever_their_case_spacing_or_type():
    preparation = fitted(["2", "Oil", "United States of America"])
    assert_array_equal(coded(preparation, ["2.0", " OIL", "united  states of America "]), np.eye(3))
    assert coded(preparation, [2]).tolist() == [[1, 0, 0]]


def test_long_codes_that_round_to_one_number_stay_apart():
    assert coded(fitted(["12345678901234567890"]), ["12345678901234567891"]).tolist() == [[0]]


def test_ordered_categories_are_one_rising_input():
    levels, cells = ("low", "mid", "high"), ["high", "low", "mid", "high"]
    preparation = fitted(cells, orders=(Order("x", levels),), scaling="0 to 1")
    expected = OrdinalEncoder(categories=[list(levels)]).fit_transform(np.c_[cells]) / 2
    assert_array_equal(coded(preparation, cells), expected)
    assert coded(preparation, ["unheard of", None]).tolist() == [[1], [1]]


def test_dates_give_a_trend_and_the_cycles_that_they_cover():
    days = Column("x", "date", 19_000 + np.arange(800.0))
    preparation = fitted(days, scaling="none")
    waves = ("x: year sin", "x: year cos", "x: week sin", "x: week cos")
    assert preparation.input_names == ("x", *waves)
    inputs = coded(preparation, days)
    assert_allclose([inputs[:, 0].mean(), inputs[:, 0].std()], [0, 1], atol=1e-12)
    assert_allclose(inputs[7:, 3:], inputs[:-7, 3:], atol=1e-9)
    assert_allclose(np.hypot(inputs[:, 1], inputs[:, 2]), 1)
    assert fitted(days.take(slice(None, None, 30))).input_names == ("x", *waves[:2])
    assert np.isfinite(coded(preparation, [None])).all()


@pytest.mark.parametrize("scaling", ["standard", "0 to 1", "-1 to 1"])
@pytest.mark.parametrize("cells", [[0.1] * 3, [None] * 3, [0.3, 0.1 + 0.2, 0.3]], ids=str)
def test_constant_and_empty_columns_give_zeros(cells, scaling):
    preparation = fitted(cells, scaling=scaling)
    assert_allclose(coded(preparation, cells), 0, atol=1e-15)
    assert abs(coded(preparation, [1]).item()) <= 1


@pytest.mark.parametrize("scaling", ["standard", "0 to 1", "-1 to 1"])
@pytest.mark.parametrize(("size", "offset"), [(1e-200, 0), (1e149, 0), (1, 1e12)])
def test_the_size_of_numbers_makes_no_difference(size, offset, scaling):
    plain = np.array([-1.0, 0, 1, 4])
    cells = plain * size + offset
    expected = coded(fitted(plain, scaling=scaling), plain)
    assert_allclose(coded(fitted(cells, scaling=scaling), cells), expected, atol=1e-12)


@pytest.mark.parametrize("scaling", SCALERS)
def test_numbers_near_overflow_are_refused_by_name(scaling):
    huge = [1.7e308, -1.7e308, 1.7e308, 1.7e308] * 3
    with pytest.raises(Refusal, match="“x” holds numbers beyond 1e150"):
        fitted(huge, scaling=scaling)
    with pytest.raises(Refusal, match="“y” holds numbers beyond 1e150"):
        dataset(table(x=range(12), y=huge), scaling=scaling)


def test_nothing_fitted_depends_on_held_out_rows():
    random = np.random.default_rng(0)
    rows = table(
        n=random.normal(size=80),
        c=random.choice(list("aaaaabbbbcdefghijklmn"), 80).tolist(),
        level=random.choice(["low", "high"], 80).tolist(),
        d=Column("d", "date", np.arange(80.0)),
        y=random.normal(size=80),
    )
    data = dataset(
        rows,
        inputs=("n", "c", "level", "d", "n * n"),
        formulas=(Formula.read("n * n", rows),),
        orders=(Order("level", ("low", "high")),),
        test=0.2,
    )
    for cell in (1, np.nan):
        spoilt = (replace(c, values=np.where(data.parts, cell, c.values)) for c in rows)
        assert data.with_rows(Table(tuple(spoilt)), data.parts).preparation == data.preparation


def test_a_computed_input_is_computed_again_for_new_rows():
    rows = table(debt=[1, 4, 9, 1], income=[1, 2, 3, 0], y=range(4))
    formulas = (Formula.read("debt / income", rows, "ratio"),)
    preparation = dataset(rows, inputs=("ratio",), formulas=formulas, scaling="none").preparation
    later = table(income=[2, 0], other=[0, 0], debt=[10, 1])
    assert preparation.inputs(later)[:, 0].tolist() == [5, 2]
    with pytest.raises(Refusal, match="needs “income”"):
        preparation.inputs(table(debt=[1]))
    with pytest.raises(Refusal, match="needs numbers in “income”"):
        preparation.inputs(table(debt=[1], income=["high"]))


def test_inputs_never_share_a_name():
    rows = table(f=["g", "g"], **{"f = g": [1, 2], "f = g (2)": [1, 2]}, y=[1, 2])
    assert len(set(dataset(rows).preparation.input_names)) == 3


@pytest.mark.parametrize(
    ("choices", "reason"),
    [
        ({"inputs": ("x", "y")}, "cannot also go into an input"),
        ({"inputs": ("f",), "formulas": (Formula("f", "y", ("y",)),)}, "cannot also go into"),
        ({"formulas": (Formula("x", "x", ("x",)),)}, "a name that no other column has"),
        ({"inputs": ("z",)}, "no column “z”"),
        ({"targets": ("y", "y")}, "only once"),
        ({"targets": ("same",)}, "fewer than two different values"),
        ({"targets": ("same",), "task": "regression"}, "does not hold numbers"),
        ({"task": "classification"}, "the limit is 1,000 classes"),
    ],
)
def test_a_recipe_that_cannot_work_is_refused(choices, reason):
    with pytest.raises(Refusal, match=reason):
        dataset(table(x=range(1001), same=["a"] * 1001, y=range(1001)), **choices)


@pytest.mark.parametrize(("rows", "labels"), [(40, ("common",)), (14, ("common", "once"))])
def test_a_label_of_one_row_is_kept_only_in_a_tiny_table(rows, labels):
    data = dataset(table(x=["common"] * (rows - 1) + ["once"], y=range(rows)), validation=0)
    assert data.preparation.sources[0].labels == labels
    assert len(data.preparation.features) == 2


@pytest.mark.parametrize("scaling", ["standard", "0 to 1", "-1 to 1"])
def test_numbers_far_outside_the_training_range_are_surprises(scaling):
    ages = dataset(table(x=range(20, 80), y=range(60)), scaling=scaling).preparation
    assert ages.surprises(table(x=[30, 3000, 110, np.nan, -9999])) == {
        1: ["x: 3000 is far outside the training range"],
        4: ["x: -9999 is far outside the training range"],
    }


@pytest.mark.parametrize("scaling", SCALERS)
@pytest.mark.parametrize(
    "cells", [np.random.default_rng(0).lognormal(10, 1.5, 2000), [0] * 1995 + [1] * 5]
)
def test_skewed_columns_hold_no_surprises(cells, scaling):
    rows = table(x=cells, y=range(2000))
    assert not dataset(rows, scaling=scaling).preparation.surprises(rows)
