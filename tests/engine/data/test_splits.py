import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support.training import dataset, table

from neuroloom.engine.basics import Refusal
from neuroloom.engine.data.splits import Part, folds
from neuroloom.engine.data.table import Column

SORTED = table(x=range(30), y=list("a" * 10 + "b" * 10 + "c" * 10))


def test_each_class_gives_its_share_and_the_seed_says_which_rows():
    held_out = [dataset(SORTED, split_seed=seed).rows(Part.VALIDATION) for seed in range(10)]
    for rows in held_out:
        assert np.bincount(rows // 10).tolist() == [2, 2, 2]
    assert_array_equal(dataset(SORTED, split_seed=3).rows(Part.VALIDATION), held_out[3])
    assert len({tuple(rows) for rows in held_out}) == 10


@pytest.mark.parametrize("seed", range(5))
def test_uneven_classes_keep_their_shares_in_all_three_parts(seed):
    labels = np.random.default_rng(seed).choice(list("abcd"), 503, p=[0.6, 0.3, 0.07, 0.03])
    data = dataset(table(x=range(503), y=labels.tolist()), validation=0.2, test=0.1)
    classes = data.table["y"].values.astype(int)
    for part, share in ((Part.VALIDATION, 0.2), (Part.TEST, 0.1)):
        assert data.count(part) == round(503 * share)
        counts = np.bincount(classes[data.rows(part)], minlength=4)
        assert np.abs(counts - np.bincount(classes) * share).max() < 1.5


def test_number_targets_are_held_out_from_low_to_high():
    rows = dataset(table(x=range(100), y=range(100))).rows(Part.VALIDATION)
    assert np.bincount(rows // 10).tolist() == [2] * 10


def test_a_class_of_one_row_is_always_trained_on():
    rows = table(x=range(12), y=list("aaaaabcccccc"))
    for share in (0.1, 0.3, 0.5, 0.9):
        assert dataset(rows, validation=share).parts[5] == Part.TRAIN


def test_a_time_series_holds_out_its_latest_rows():
    days = np.random.default_rng(0).permutation(20).astype(float)
    shares = {"split": "time order", "validation": 0.2, "test": 0.1}
    expected = [Part.TRAIN] * 14 + [Part.VALIDATION] * 4 + [Part.TEST] * 2
    dated = dataset(
        table(when=Column("when", "date", days), y=range(20)), time_column="when", **shares
    )
    assert dated.parts[days.argsort()].tolist() == expected
    assert dataset(table(x=days, y=range(20)), **shares).parts.tolist() == expected


def test_rows_without_a_target_are_left_out_and_counted():
    data = dataset(table(x=range(12), y=[None, *range(10), None]))
    assert data.rows(Part.UNUSED).tolist() == [0, 11]
    assert data.notes() == ["Not used for want of a target: 2 rows."]
    with pytest.raises(Refusal, match="No row has a value for “y”"):
        dataset(table(x=[1], y=[None]))


def test_a_test_share_that_cannot_be_held_out_is_noted():
    data = dataset(table(x=range(5), y=range(5)), validation=0, test=0.2)
    assert data.notes() == ["Too few rows to hold any out for a test."]


def test_some_rows_must_be_left_to_train_on():
    assert dataset(table(x=range(10), y=range(10)), validation=0.45, test=0.45).count(Part.TRAIN)
    with pytest.raises(Refusal, match="at most 90%"):
        dataset(SORTED, validation=0.5, test=0.5)


def test_rows_of_one_date_stay_on_one_side():
    days = np.tile(np.arange(11.0), 7)
    rows = table(when=Column("when", "date", days), y=range(77))
    data = dataset(rows, split="time order", time_column="when", test=0.15)
    assert data.parts.tolist() == ([Part.TRAIN] * 7 + [Part.VALIDATION] * 2 + [Part.TEST] * 2) * 7
    turns = folds(rows, data.recipe, None, np.arange(77), 5)
    assert len(turns) == 5 and all(days[known].max() < days[new].min() for known, new in turns)
    with pytest.raises(Refusal, match="same time by “when”"):
        folds(rows, data.recipe, None, np.flatnonzero(days == 0), 5)
