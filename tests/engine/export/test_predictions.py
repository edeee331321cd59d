import csv
import io
import zipfile
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from neuroloom.engine import Refusal
from neuroloom.engine.export.tables import delimited, workbook
from neuroloom.engine.export.tables.predictions import predict_file


@pytest.fixture
def model(loans, model_of):
    return model_of(loans, ["debt", "fuel"], ["paid"])


@pytest.fixture
def source(tmp_path):
    def write(text):
        (path := tmp_path / "new.csv").write_text(text, "utf-8")
        return path

    return write


def predicted(model, path):
    predict_file(model, path, stream := io.BytesIO())
    return list(csv.DictReader(io.StringIO(stream.getvalue().decode(), newline="")))


def test_own_cells_come_back_as_written(model, source):
    rows = predicted(model, source('ID;Fuel;debt\n007;" GAS ";-1,50\n"a ""b"",\nc";oil;2\n'))
    assert [list(row.values())[:3] for row in rows] == [
        ["007", " GAS ", "-1,50"],
        ['a "b",\nc', "oil", "2"],
    ]
    assert list(rows[0]) == [
        "ID",
        "Fuel",
        "debt",
        "prediction",
        "probability_no",
        "probability_yes",
    ]
    same = {"debt": [-1.5, 2], "fuel": ["gas", "oil"]}
    assert [row["prediction"] for row in rows] == list(model.predict(same))
    shares = [float(row["probability_yes"]) for row in rows]
    assert shares == pytest.approx(model.predict_proba(same)[:, 1], rel=1e-10)


def test_only_odd_rows_are_flagged_and_the_others_are_unmoved(model, source):
    (alone,) = predicted(model, source("debt,fuel\n5,oil\n"))
    rows = predicted(
        model, source("debt,fuel\n5,oil\n5,solar\nabout 40,gas\n#DIV/0!,gas\nNA,gas\n")
    )
    assert rows[0] == alone | {"note": ""}
    assert [row["note"] for row in rows[1:]] == [
        "fuel: “solar” is new to the model",
        "debt: “about 40” is not a number",
        "debt: “#DIV/0!” is not a number",
        "",
    ]


def test_columns_of_the_input_give_way(model, source):
    text = "debt,fuel,prediction,prediction (input),note\n1,solar,a,b,c\n2,gas,a,b,c\n"
    row = predicted(model, source(text))[0]
    own = ["prediction (input 2)", "prediction (input)", "note (input)"]
    assert [row[name] for name in own] == ["a", "b", "c"]
    assert row["prediction"] in ("no", "yes") and "solar" in row["note"]


def test_several_targets_are_named(loans, model_of, source):
    model = model_of(loans, ["debt"], ["loss", "fee"])
    (row,) = predicted(model, source("debt\n12\n"))
    found = [float(row[name]) for name in ("prediction_loss", "prediction_fee")]
    assert found == pytest.approx(model.predict([12])[0], rel=1e-10)


def test_a_row_that_overflows_has_no_answer(loans, model_of, source):
    rows = predicted(model_of(loans, ["fee"], ["loss"]), source("fee\n1\n1.7e308\n"))
    assert rows[0]["prediction"] and not rows[1]["prediction"] and "too large" in rows[1]["note"]


@pytest.mark.parametrize("cell", ["=1+1", " =A1", "+A1", "-1-1", "-2+cmd|x", "@SUM(1)", "'=1"])
def test_formulas_are_disarmed(cell):
    delimited.write_rows(["a"], [[cell]], file := io.BytesIO())
    assert file.getvalue().decode() == f"a\n'{cell}\n"


@pytest.mark.parametrize("cell", ["-1", "-1.5e-07", "+3", "-12%", "-$5", "+", "-", "a=b", "'t"])
def test_numbers_and_signs_are_left_alone(cell):
    delimited.write_rows(["a"], [[cell]], file := io.BytesIO())
    assert file.getvalue().decode() == f"a\n{cell}\n"


def test_a_workbook_keeps_text_and_numbers_apart(loans, model_of, source, tmp_path):
    model, out = model_of(loans, ["debt", "fuel"], ["grade"]), tmp_path / "out.xlsx"
    predict_file(model, source("=id;debt;fuel\n007;-1,5;=1+1\n008;lots;oil\n"), out)
    with CalamineWorkbook.from_path(out) as book:
        names, first, second = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert names[:4] == ["=id", "debt", "fuel", "prediction"]
    assert first[:4] == ["007", -1.5, "=1+1", model.predict({"debt": -1.5, "fuel": "=1+1"})[0]]
    assert sum(first[4:7]) == pytest.approx(1) and second[1] == "lots"
    with zipfile.ZipFile(out) as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


def test_a_workbook_holds_any_text_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "CELLS_A_STEP", 1)
    monkeypatch.setattr(workbook, "FEWEST_ROWS_A_STEP", 3)
    texts = ["a & <b>", "<r><t>x</t></r>", " two\nlines ", "", "bell\a\r", "_x0041_", "&amp;", "é"]
    numbers = np.array([1e-300, 1e22, -0.1, np.nan, 1 / 3, 0, 2**53, 5])
    table = pa.table({texts[1]: texts, "n": pa.array(numbers, from_pandas=True)})
    with (out := tmp_path / "out.xlsx").open("wb") as file:
        workbook.write_workbook(table, {"n": numbers}, file, lambda share: None)
    with CalamineWorkbook.from_path(out) as book:
        names, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert names == table.column_names
    assert rows == [[t, "" if np.isnan(n) else n] for t, n in zip(texts, numbers, strict=True)]
    with zipfile.ZipFile(out) as archive:
        assert (
            ElementTree.fromstring(archive.read("xl/worksheets/sheet1.xml"))[0].get("ref")
            == "A1:B9"
        )


def test_too_many_rows_for_a_sheet(model, source, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 1)
    with pytest.raises(Refusal, match="as CSV"):
        predict_file(model, source("debt,fuel\n1,gas\n2,oil\n"), tmp_path / "out.xlsx")
    assert [path.name for path in tmp_path.iterdir()] == ["new.csv"]


def test_rows_keep_their_order_across_steps(model, source, monkeypatch):
    path = source("debt,fuel\n" + "".join(f"{-n},gas\n" for n in range(10)))
    whole = predicted(model, path)
    monkeypatch.setattr(delimited, "ROWS_A_STEP", 3)
    assert predicted(model, path) == whole and len(whole) == 10


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_cancelling_leaves_the_old_file(name, model, source, tmp_path):
    def cancel(share):
        if share >= 0.5:
            raise KeyboardInterrupt

    (out := tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        predict_file(model, source("debt,fuel\n1,gas\n"), out, progress=cancel)
    assert out.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


def test_a_spelling_is_known_whatever_the_other_rows_say(model, source):
    rows = predicted(model, source("debt,fuel\n1,gas\n1,GAS.\n1,GAS.\n"))
    assert "note" not in rows[0]
    alone = predicted(model, source("debt,fuel\n1,gas\n"))[0]
    assert [row | {"fuel": "gas"} for row in rows] == [alone] * 3


@pytest.mark.parametrize(
    ("text", "debts"),
    [
        ("debt,fuel\n1,gas\n,\n2,oil\n,\n", ["1", "", "2"]),
        ("debt,fuel\n,\n1,gas\n2,oil\n", ["", "1", "2"]),
        ("debt,fuel\n1,gas\ndebt,fuel\n2,oil\n", ["1", "", "2"]),
        ("debt,fuel\n\n1,gas\n\n2,oil\n\n3,gas\n", ["1", "2", "3"]),
    ],
)
def test_the_output_lines_up_with_the_input(model, source, tmp_path, text, debts):
    rows = predicted(model, source(text))
    assert [row["debt"] for row in rows] == debts
    assert [bool(row["prediction"]) for row in rows] == list(map(bool, debts))
    predict_file(model, source(text), out := tmp_path / "out.xlsx")
    with CalamineWorkbook.from_path(out) as book:
        cells = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[0] for row in cells[1:]] == [debt and float(debt) for debt in debts]


@pytest.mark.parametrize(
    ("text", "name", "start", "separator", "mark"),
    [
        ("debt;fuel\n1,5;gas\n", "out.csv", "\ufeffdebt", ";", ","),
        ("debt;fuel\n1.5;gas\n", "out.csv", "\ufeffdebt", ";", "."),
        ("debt;fuel\n1,5;gas\n", "out.tsv", "\ufeffdebt", "\t", ","),
        ("debt\tfuel\n1,5\tgas\n", "out.csv", "\ufeffdebt", ";", ","),
        ('debt,fuel\n"1,5",gas\n', "out.csv", "\ufeffdebt", ",", ","),
        ("debt|fuel\n1.5|gas\n", "out.txt", "debt", "|", "."),
        ("debt,fuel\n1.5,gas\n", "out.csv", "debt", ",", "."),
    ],
)
def test_a_file_follows_its_source(model, source, tmp_path, text, name, start, separator, mark):
    (printed,) = predicted(model, source(text))
    predict_file(model, source(text), out := tmp_path / name)
    (row,) = csv.DictReader(out.read_text("utf-8").splitlines(), delimiter=separator)
    assert row[start] == printed["debt"] == f"1{mark}5"
    assert "." in printed["probability_no"]
    assert row["probability_no"] == printed["probability_no"].replace(".", mark)
