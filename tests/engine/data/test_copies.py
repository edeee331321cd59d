import weakref
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support.training import dataset, table

from neuroloom.engine import load
from neuroloom.engine.data.copies import originals
from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.recipe import Recipe
from neuroloom.engine.data.splits import Part, folds, split
from neuroloom.engine.data.synthetic.generated import Generation
from neuroloom.engine.data.table import Column, Table
from neuroloom.engine.kinds import changed

RANDOM = np.random.default_rng(0)
SOURCE = RANDOM.permutation(np.tile(range(100), 4))
A, B = RANDOM.normal(size=(2, 100)).round(3)
COPIED = {"a": A[SOURCE], "b": B[SOURCE], "y": RANDOM.choice(["p", "q"], 100)[SOURCE].tolist()}


def together(parts):
    return len(set(zip(SOURCE, parts, strict=True))) == 100


@pytest.mark.parametrize("how", ["random", "time order"])
def test_copies_share_a_part_and_a_fold(how):
    data = dataset(table(**COPIED), test=0.1, split=how)
    assert together(data.parts) and np.bincount(data.parts).tolist() == [280, 80, 40]
    assert data.notes() == ["Copies of other rows, kept in the same part as those: 300 rows."]
    for known, held_out in folds(data.table, data.recipe, data.originals, np.arange(400), 5):
        assert len(held_out) > 60 and not set(SOURCE[known]) & set(SOURCE[held_out])
        assert together(split(data.table, data.recipe, data.originals, known))


def test_copies_come_together_once_a_serial_number_is_ignored():
    data = dataset(table(serial=range(400), **COPIED))
    assert not together(data.parts)
    without = data.with_recipe(changed(data.recipe, inputs=("a", "b")))
    assert together(without.parts) and without.lineage is not data.lineage


def test_rows_that_repeat_by_nature_are_split_as_usual():
    bits = np.tile(list(product((0, 1), repeat=7)), (4, 1))
    grades = np.random.default_rng(0).geometric(0.5, (700, 6))
    for values in (bits, grades):
        columns = {f"x{i}": column for i, column in enumerate(values.T)}
        data = dataset(table(**columns, y=values.sum(1) % 2))
        assert data.originals is None and not data.notes()
        assert data.count(Part.VALIDATION) == round(0.2 * len(values))
    assert load("example:iris").project.data.originals is None


def test_generated_points_are_never_taken_for_copies():
    data = dataset(table(**COPIED))
    drawn = Dataset.of(Origin("", generation=Generation("xor")), data.table, data.recipe)
    assert_array_equal(drawn.parts, split(data.table, data.recipe))


def test_the_search_for_copies_keeps_no_closed_table_in_memory():
    rows = Table(tuple(Column(name, "number", np.arange(200.0) // 2) for name in "aby"))
    recipe = Recipe(("a", "b"), ("y",), "regression")
    assert originals(rows, recipe) is originals(rows, recipe) is not None
    closed = weakref.ref(rows)
    del rows
    assert closed() is None
