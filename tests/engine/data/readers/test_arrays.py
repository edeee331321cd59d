import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from neuroloom.engine.basics import Refusal
from neuroloom.engine.data.readers import ReadOptions, read_frame
from neuroloom.engine.data.survey import propose_target, survey

FRAME = pd.DataFrame(
    {
        "x": [1.234, np.inf, np.nan],
        "n": pd.array([1, None, 3], "Int64"),
        "kind": pd.Categorical(["b", "a", None]),
        "ok": [True, False, True],
        "day": pd.to_datetime(["2024-02-01 08:00", None, "2024-02-03 00:00"]).tz_localize("CET"),
        "price": [Decimal("1.250"), None, Decimal("2.000")],
        "typed": ["1,5", "n/a", None],
    }
)
EXPECTED = {
    "x": [1.234, None, None],
    "n": [1, None, 3],
    "kind": ["b", "a", None],
    "ok": ["true", "false", "true"],
    "day": ["2024-02-01 08:00:00", None, "2024-02-03"],
    "price": [1.25, None, 2],
    "typed": [1.5, None, None],
}


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def test_frames_and_parquet_agree(read, shown):
    for reading in read_frame(FRAME), read(FRAME.to_parquet(), "table.parquet"):
        assert shown(reading) == EXPECTED
        assert "“inf” (row 2)" in reading.notes[0]


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_durations_are_seconds_whatever_their_own_unit(read, shown, unit):
    frame = pd.DataFrame({"wait": pd.to_timedelta(["2:07:44", None, "1 day"]).as_unit(unit)})
    frame["y"] = 1, 2, 3
    files = read(frame.to_parquet(), "table.parquet"), read(frame.to_csv(index=False).encode())
    for reading in read_frame(frame), *files:
        assert shown(reading)["wait"] == [7664, None, 86_400]
        assert "counted in seconds" in reading.notes[0]


def test_a_frame_with_odd_names_and_mixed_cells(shown):
    frame = pd.DataFrame([[1, 2, 7], ["2.5", 4, 8]], columns=["a", "a", 0])
    reading = read_frame(frame, ReadOptions(types={"0": "category"}))
    assert shown(reading) == {"a": [1, 2.5], "a (2)": [2, 4], "0": ["7", "8"]}


@pytest.mark.parametrize("frame", [pd.DataFrame(), pd.DataFrame({"a": []})])
def test_an_empty_frame(frame):
    with pytest.raises(Refusal, match="no rows"):
        read_frame(frame)


def test_nested_columns_are_left_out_with_a_note(read):
    reading = read(pd.DataFrame({"a": [1], "tags": [[1, 2]]}).to_parquet(), "nested.parquet")
    assert reading.table.names == ("a",)
    assert "“tags”" in reading.notes[0]


def test_npz(read, shown):
    labelled = read(npz(X=[[1, 2], [3, 4]], y=["cat", "dog"]), "a.npz")
    assert shown(labelled) == {"x1": [1, 3], "x2": [2, 4], "y": ["cat", "dog"]}
    images = read(npz(X=np.zeros((2, 1, 2), np.float16), y=np.eye(2)), "b.npz")
    assert images.table.names == ("x1", "x2", "y1", "y2")
    assert shown(read(npz(X=[5, 6]), "c.npz")) == {"x1": [5, 6]}


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"data": [1]}, "needs the arrays “X” and “y”. This one has “data”"),
        ({"X": [1, 2], "y": [1]}, "“X” has 2 rows but “y” has 1 row"),
        ({"X": np.array([{}], object)}, "Python objects"),
        ({"X": [1j]}, "not a table"),
    ],
)
def test_npz_faults_are_named(read, arrays, cause):
    with pytest.raises(Refusal, match=cause):
        read(npz(**arrays), "faulty.npz")


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [">f4", "u1", "<i8"])
def test_a_large_npz_keeps_each_cell_in_its_place(read, order, dtype):
    x = np.asarray(np.random.default_rng(0).integers(0, 200, (700, 20, 15)), dtype, order)
    table = read(npz(X=x), "a.npz").table
    assert np.array_equal([column.values for column in table], x.reshape(700, -1).T)


def test_the_row_labels_that_pandas_saves_are_neither_target_nor_input(read):
    frame = pd.DataFrame(np.random.default_rng(0).random((900, 3)), columns=[*"abc"])
    table = read(frame.sample(50, random_state=0).to_parquet(), "a.parquet").table
    assert propose_target(table) == "c"
    assert survey(table, ["c"])[-1].role == "ignored"
