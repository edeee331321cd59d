from importlib.resources import files

import numpy as np
import pytest

from neuroloom.engine.data.readers import read_pasted, read_table
from neuroloom.engine.data.survey import histogram, propose_target, propose_task, survey
from neuroloom.engine.data.table import Column, Table

ROWS = 60
NOISE = np.random.default_rng(0).normal(size=(3, ROWS))
CLASSES = np.repeat(["a", "b", "c"], ROWS // 3)


def column(name, cells):
    if not isinstance(cells[0], str):
        return Column(name, "number", np.array(cells, float))
    labels, positions = np.unique(cells, return_inverse=True)
    return Column(name, "category", positions.astype(float), tuple(labels))


def table(columns):
    return Table(tuple(column(name, cells) for name, cells in columns.items()))


def finding(name, cells, target=CLASSES):
    return survey(table({name: cells, "noise": NOISE[0], "goal": target}), ["goal"])[0]


@pytest.mark.parametrize(
    ("name", "target", "task"),
    [
        ("iris.arff", "class", "classification"),
        ("cpu.arff", "class", "regression"),
        ("breast-cancer.csv", "diagnosis", "classification"),
    ],
)
def test_bundled_tables(name, target, task):
    data = read_table(files("neuroloom.resources") / "data" / name).table
    assert (propose_target(data), propose_task(data[target])) == (target, task)
    assert not any(found.reason or found.warning for found in survey(data, [target]))


@pytest.mark.parametrize(
    ("names", "target"),
    [
        ("a b c", "c"),
        ("Label a b", "Label"),
        ("survived age class", "survived"),
        ("class a b", "class"),
        ("a class b", "b"),
        ("y a b", "y"),
        ("x y colour", "colour"),
        ("SalePrice area rooms", "SalePrice"),
        ("price adverts units_sold", "units_sold"),
    ],
)
def test_target_by_name(names, target):
    assert propose_target(table(dict(zip(names.split(), NOISE, strict=True)))) == target


def test_the_target_is_no_id_constant_or_margin():
    columns = {"a": NOISE[0], "b": NOISE[1], "id": range(ROWS), "same": np.ones(ROWS)}
    assert propose_target(table(columns)) == "b"
    assert propose_target(table({"a": NOISE[0], "b": range(ROWS)})) == "b"
    assert propose_target(read_pasted("a,b,label,,\n1,2,x,,\n3,4,y,,\n,,,,").table) == "label"


@pytest.mark.parametrize(
    ("name", "cells", "task"),
    [
        ("y", [0, 1], "classification"),
        ("y", [2, 4, 4, 2], "classification"),
        ("y", [*range(10)] * 5, "classification"),
        ("digit", range(10), "classification"),
        ("label", [*range(26)] * 3, "classification"),
        ("y", ["a", "b"], "classification"),
        ("y", range(3, 63, 3), "regression"),
        ("y", [1, 2, 3, 4, 5], "regression"),
        ("y", [0.5, 1.5] * 9, "regression"),
        ("price", [100, 250, 900] * 9, "regression"),
        ("y", [np.nan], "regression"),
    ],
)
def test_task(name, cells, task):
    assert propose_task(column(name, cells)) == task


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("column 1", range(ROWS), "numbers the rows"),
        ("flower", range(1, ROWS + 1), "numbers the rows"),
        ("No.", NOISE[1].argsort(), "numbers the rows"),
        ("rownames", range(5, 5 + 7 * ROWS, 7), "numbers the rows"),
        ("PassengerId", range(892, 892 + ROWS), "an ID"),
        ("column 1", 1_000_003 + 7919 * (np.arange(ROWS) % 55), "an ID"),
        ("name", [f"person {n}" for n in range(ROWS)], "a name"),
        ("same", [4] * ROWS, "same value"),
        ("blank", [np.nan] * ROWS, "empty"),
    ],
)
def test_ignored_with_the_reason(name, cells, reason):
    found = finding(name, cells)
    assert found.role == "ignored"
    assert reason in found.reason


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("year", range(1950, 1950 + ROWS)),
        ("x1", range(ROWS)),
        ("store_id", np.arange(ROWS) % 4),
        ("paid", 1_000_003 + 7919 * NOISE[1].argsort()),
        ("column 1", 150_000 + 500 * NOISE[1].argsort()),
    ],
)
def test_measurements_that_resemble_ids_stay(name, cells):
    assert finding(name, cells).role == "input"


@pytest.mark.parametrize(
    "columns",
    [
        {"x": range(1, 21), "y": range(3, 63, 3)},
        {"column 1": range(1, 21), "y": range(3, 63, 3)},
        {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]},
        {"year": range(1700, 1700 + ROWS), "y": NOISE[0]},
    ],
)
def test_small_lessons_keep_their_inputs(columns):
    *inputs, target = survey(table(columns), ["y"])
    assert {(found.role, found.warning) for found in inputs} == {("input", "")}
    assert target.role == "target"


@pytest.mark.parametrize(
    ("cells", "target"),
    [
        (np.repeat([7, 2, 5], ROWS // 3), CLASSES),
        (NOISE[1], NOISE[1] > 0),
        (np.exp(NOISE[1]), NOISE[1]),
        (CLASSES, np.repeat([1.5, 9.5, 4.5], ROWS // 3)),
        (np.where(NOISE[1] > 0, NOISE[2], np.nan), NOISE[1] > 0),
    ],
)
def test_a_column_that_gives_the_target_away(cells, target):
    found = finding("leak", cells, target)
    assert found.role == "input"
    assert "gives “goal” away" in found.warning


def test_a_file_sorted_by_class_makes_no_column_suspect():
    assert finding("coin", NOISE[1] > 0).warning == ""
    assert finding("good", NOISE[1] + NOISE[2] / 2, NOISE[1]).warning == ""


def test_gaps_are_counted():
    found = finding("sparse", np.where(np.arange(ROWS) % 4, np.nan, NOISE[1]))
    assert (found.missing, found.warning) == (45, "75% of its cells are missing.")


def test_a_long_table_is_judged_beyond_its_sample():
    rare, noise = np.zeros(100_000), np.random.default_rng(0).normal(size=100_000)
    rare[777] = 1
    data = table({"flower": np.arange(100_000), "rare": rare, "y": noise})
    assert [found.role for found in survey(data, ["y"])] == ["ignored", "input", "target"]


@pytest.mark.parametrize(
    ("cells", "counts"),
    [
        ([0, 0.1, 0.6, 1, np.nan], [2, 0, 1, 1]),
        ([2, 4, 4], [1, 0, 2]),
        ([0.5, 0.5], [2, 0, 0, 0]),
        ([-1e308, 1e308], [1, 0, 0, 1]),
        ([np.nan], [0, 0, 0, 0]),
        (list("abb"), [1, 2]),
        (list("abcddeee"), [3, 2, 1, 1]),
    ],
)
def test_histogram(cells, counts):
    assert histogram(column("c", cells), bins=4).tolist() == counts


def test_a_date_gives_the_target_away_by_its_gaps_alone():
    def warning(days):
        rows = table({"noise": NOISE[0], "goal": np.repeat(["no", "yes"], ROWS // 2)})
        return survey(rows.with_columns(Column("left", "date", days)), ["goal"])[-1].warning

    days = 19_000.0 + np.arange(ROWS)
    assert "gives “goal” away" in warning(np.where(np.arange(ROWS) < ROWS // 2, np.nan, days))
    assert not warning(days)


@pytest.mark.parametrize("wild", [[99999], [-999, -999, -999]])
def test_a_wild_value_is_named(wild):
    assert f"The value {wild[0]} " in finding("x", [*wild, *NOISE[1, len(wild) :]]).warning


def test_long_tails_and_rare_marks_are_not_wild():
    assert not finding("x", np.exp(2 * NOISE[1])).warning
    assert not finding("x", [500] + [0] * (ROWS - 1)).warning
