"""Inputs are changed in the file, and LibreOffice works out the rest."""

import subprocess
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pytest
from python_calamine import CalamineWorkbook
from support.calculators import ODD, SPELT, cases, check_answers, coded, mixed

from neuroloom.engine.export import export
from neuroloom.engine.export.pipeline import Pipeline

SHEET = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>"""
# By name, the model, whether its rows go along, and what is typed where.
TRIALS = {
    "untouched": ("mixed", True, {}),
    "word": ("mixed", False, {"B7": "about 40"}),
    "word-with-rows": ("mixed", True, {"B7": "1,5"}),
    "no-date": ("mixed", False, {"B11": "soon"}),
    "spaces": ("mixed", True, {"B7": "  "}),
    "empty": ("mixed", True, {"B7": None, "B10": "large"}),
    "loose": ("mixed", False, {"B7": None, "B10": " LARGE "}),
    "overflow": ("linear", False, dict.fromkeys(["B7", "B8", "B9"], 1.7e308)),
    **{f"row-{row}": ("mixed", True, {"B4": row, "B7": "x"}) for row in (1, 5, 80)},
    **{f"no-row-{row}": ("mixed", True, {"B4": row}) for row in (0, 81, 1.5, "one")},
}


def typed_into(source, path, cells):
    with ZipFile(source) as old, ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "xl/worksheets/sheet1.xml":
                root = ElementTree.fromstring(content)
                for address, value in cells.items():
                    type_into(root.find(f".//{SHEET}c[@r='{address}']"), value)
                content = ElementTree.tostring(root)
            new.writestr(name, content)


def type_into(cell, value):
    del cell[:]
    cell.set("t", "inlineStr" if isinstance(value, str) else "n")
    if isinstance(value, str):
        ElementTree.SubElement(ElementTree.SubElement(cell, f"{SHEET}is"), f"{SHEET}t").text = value
    elif value is not None:
        ElementTree.SubElement(cell, f"{SHEET}v").text = repr(value)


def as_typed(model, row):
    def cell(column):
        if np.isnan(value := float(column.values[0])):
            return None
        return column.text(value) if column.labels else value + 25_569 * (column.type == "date")

    return {f"B{n}": cell(row[each.name]) for n, each in enumerate(Pipeline(model).columns, 7)}


def sheet(path, name="Predict"):
    return (
        CalamineWorkbook.from_path(path)
        .get_sheet_by_name(name, load_merged_cells=False)
        .to_python(skip_empty_area=False)
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbooks")
    (typed := folder / "typed").mkdir()
    for name, (model, rows) in cases().items():
        export(model, folder / f"{name}.xlsx")
        for row in range(rows.rows):
            cells = as_typed(model, rows.take([row]))
            typed_into(folder / f"{name}.xlsx", typed / f"{name}-{row}.xlsx", cells)
    export(mixed(), folder / "rows.xlsx", with_rows=True)
    for name, (model, with_rows, cells) in TRIALS.items():
        typed_into(folder / f"{'rows' if with_rows else model}.xlsx", typed / f"{name}.xlsx", cells)
    for literal in (False, True):
        export(coded(literal), book := folder / f"coded-{literal}.xlsx")
        for place, cells in enumerate(SPELT):
            cells = {f"B{row}": cell for row, cell in enumerate(cells, 7)}
            typed_into(book, typed / f"coded-{literal}-{place}.xlsx", cells)
    (settings := folder / "profile" / "user").mkdir(parents=True)
    (settings / "registrymodifications.xcu").write_text(ALWAYS_RECALCULATE)
    command = ["soffice", f"-env:UserInstallation={settings.parent.as_uri()}", "--headless"]
    command += ["--convert-to", "xlsx", "--outdir", folder / "done", *typed.iterdir()]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return folder


def prediction(path):
    """The status, the numbers and the labels."""
    rows = sheet(path)
    column = next(n for n, head in enumerate(rows[5]) if head in ("Target", "Action"))
    cells = [row[column + 1] for row in rows[6:] if row[column + 1] != ""]
    labels = [cell for cell in cells if isinstance(cell, str)]
    return rows[3][column], [cell for cell in cells if cell not in labels], labels


@pytest.mark.parametrize("name", cases())
def test_it_gives_the_models_answers(folder, name):
    model, rows = cases()[name]
    for row in range(rows.rows):
        status, values, labels = prediction(path := folder / "done" / f"{name}-{row}.xlsx")
        assert status == ""
        check_answers(model, rows.take([row]), values, labels)
        with ZipFile(path) as book:
            assert b't="e"' not in book.read("xl/worksheets/sheet2.xml")


@pytest.mark.parametrize("name", ["Predict", "Network"])
def test_a_preview_shows_what_calculating_gives(folder, name):
    cached, found = sheet(folder / "rows.xlsx", name), sheet(folder / "done/untouched.xlsx", name)
    for before, after in zip(cached, found, strict=True):
        for old, new in zip(before, after, strict=True):
            assert old == (pytest.approx(new, abs=1e-9) if isinstance(new, float) else new)


@pytest.mark.parametrize(
    ("name", "note"),
    [("word", "Not a number!"), ("word-with-rows", "Not a number!"), ("no-date", "Not a date!")]
    + [(name, "No such row!") for name in TRIALS if name.startswith("no-row")],
)
def test_what_cannot_be_read_gives_a_message_and_no_prediction(folder, name, note):
    path = folder / "done" / f"{name}.xlsx"
    assert prediction(path) == ("No prediction: correct the cell that is marked in red.", [], [])
    assert any(note in row for row in sheet(path))


def test_an_overflow_gives_a_message(folder):
    message = "No prediction: these values are too large."
    assert prediction(folder / "done/overflow.xlsx") == (message, [], [])


def test_case_and_spaces_do_not_matter(folder):
    assert prediction(folder / "done/loose.xlsx") == prediction(folder / "done/empty.xlsx")
    assert sheet(folder / "done/coded-False-0.xlsx")[9][2] == "Missing"
    assert sheet(folder / "done/spaces.xlsx")[6][3] == "Missing"


@pytest.mark.parametrize("literal", [False, True])
def test_every_spelling_is_read_as_predict_reads_it(folder, literal):
    model = coded(literal)
    for place, cells in enumerate(SPELT):
        right = model.predict(dict(zip(model.columns, map(str, cells), strict=True)))
        status, values, _ = prediction(folder / f"done/coded-{literal}-{place}.xlsx")
        assert (status, values) == ("", pytest.approx(right)), cells


def test_a_new_category_is_pointed_out(folder):
    notes = [row[2] for row in sheet(folder / "done/new-labels-0.xlsx")[6:10]]
    assert notes == ["Missing", *["Rare or new category"] * 3]


@pytest.mark.parametrize("number", [1, 5, 80])
def test_a_row_can_be_picked(folder, number):
    path, row = folder / f"done/row-{number}.xlsx", mixed().project.data.table.take([number - 1])
    check_answers(mixed(), row, *prediction(path)[1:])
    assert sheet(path)[6][6] == row[ODD[3]].text(row[ODD[3]].values[0])


def test_odd_names_stay_text(folder):
    path = folder / "done/untouched.xlsx"
    assert [row[0] for row in sheet(path)[6:9]] == ODD[:3]
    for name in ("Network", "Weights", "Lists", "Rows"):
        assert set(ODD) <= {cell for row in sheet(path, name) for cell in row}
