"""The workbook and the page as files. In tests/consumers, they are put to work."""

import re
from dataclasses import asdict
from itertools import accumulate
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook
from support.calculators import cases, chain, mixed, numbers
from support.graphs import dense
from support.teaching import marks
from support.training import dataset, table

from neuroloom import resources
from neuroloom.app.theme import DARK, LIGHT
from neuroloom.engine import Refusal, load
from neuroloom.engine.export import export

both = pytest.mark.parametrize("suffix", [".xlsx", ".html"])
# All of these were in Excel 2003.
FUNCTIONS = "ABS AND COS COUNT EXACT EXP IF INDEX INT ISBLANK ISNUMBER LN LOG10 LOWER MATCH MAX MIN"
FUNCTIONS += " MOD NA NOT OR PI POWER RIGHT ROW SIN SQRT SUM SUMPRODUCT TANH TRIM"
FUNCTIONS += " CHAR FIND ISERROR LEFT LEN MID SUBSTITUTE"


def content(path):
    if path.suffix == ".html":
        return path.read_text("utf-8")
    with ZipFile(path) as book:
        return "".join(book.read(name).decode() for name in book.namelist() if "core" not in name)


@both
@pytest.mark.parametrize(
    ("example", "reason"),
    [("mnist-tiny", "not on pictures"), ("sunspots", "series"), ("feedback", "series")],
)
def test_other_networks_are_refused(example, reason, suffix, tmp_path):
    with pytest.raises(Refusal, match=reason):
        export(load(f"example:{example}"), tmp_path / f"model{suffix}")


@both
def test_too_many_weights_are_refused(suffix, tmp_path):
    with pytest.raises(Refusal, match="weights, and this network has 645,602"):
        export(chain(numbers(), [dense(800)] * 2), tmp_path / f"model{suffix}")


def test_a_layer_wider_than_a_sheet_is_refused(tmp_path):
    with pytest.raises(Refusal, match="up to 16,383 units"):
        export(chain(numbers(), [dense(16_384)]), tmp_path / "model.xlsx")


@both
def test_rows_go_along_only_when_asked_for(suffix, tmp_path):
    rows = table(x=[1, 2, 3, 4, 987654], name=list("abcde"), y=[1, 2, 3, 4, 5])
    model, path = chain(dataset(rows, inputs=("x",)), []), tmp_path / f"model{suffix}"
    export(model, path, with_rows=True)
    assert "987654" in content(path)
    export(model, path)
    assert "987654" not in (plain := content(path))
    export(model.without_rows(), path, with_rows=True)
    assert content(path) == plain


@pytest.mark.parametrize("name", ["computed", "mixed", "classes-by-relu", "hand_wired-0"])
def test_formulas_keep_to_what_an_old_excel_has(name, tmp_path):
    export(cases()[name][0], path := tmp_path / "model.xlsx", with_rows=True)
    for formula in re.findall("<f>(.*?)</f>", content(path)):
        assert set(re.findall(r"([\w.]+)\(", formula)) <= {
            *FUNCTIONS.split(),
            "IFERROR",
            "_xlfn.NUMBERVALUE",
        }
        assert len(formula) < 8192
        assert max(accumulate((sign == "(") - (sign == ")") for sign in formula)) <= 64


def test_a_preview_shows_the_prediction_and_the_weights(tmp_path):
    export(cases()["tie-fires"][0], path := tmp_path / "model.xlsx")
    book = CalamineWorkbook.from_path(path)
    front, weights = (
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in ("Predict", "Weights")
    )
    assert front[6:8] == [["a", 0.5, "", "y", "no"], ["b", 1, "", "no", 1]]
    assert weights[6:] == [["a", 0.7], ["b", 0.9], ["Bias", -1.6]]


def test_each_category_has_a_list(tmp_path):
    export(mixed(), path := tmp_path / "model.xlsx")
    lists = re.findall(r'sqref="(\w+)"><formula1>Lists!(.*?)<', content(path))
    assert lists == [("B8", "$A$2:$A$5"), ("B9", "$B$2:$B$9"), ("B10", "$C$2:$C$4")]


def test_the_page_forbids_requests_and_names_no_address(tmp_path):
    export(mixed(), path := tmp_path / "model.html")
    assert "default-src 'none'" in content(path)
    assert not re.search("https?:|unsafe-", content(path))


def test_the_page_has_the_colours_of_the_window():
    style = (resources.FOLDER / "web" / "page.css").read_text("utf-8")
    own = [pair for theme in (LIGHT, DARK) for pair in asdict(theme).items() if pair[0] != "name"]
    assert re.findall(r"--(\w+): (#\w+);", style) == own


@both
def test_the_score_on_held_out_rows_is_told(suffix, tmp_path):
    model, path = marks("score", "regression"), tmp_path / f"model{suffix}"
    part = "test" if model.project.data.recipe.test else "validation"
    rows = model.project.data.table.take(model.scored_rows()[part])
    error = abs(model.predict(rows) - rows["score"].values).mean()
    export(model, path)
    r2 = f"{model.scores()[part]['r2']:.2f}".replace("-", "−")
    assert f"On {rows.rows} {part} rows: R² {r2}, mean absolute error {error:.3g}." in content(path)
    export(model.without_rows(), path)
    assert "R²" not in content(path)


def test_the_sheet_of_rows_has_numbers_dates_words_and_gaps(tmp_path):
    export(mixed(), path := tmp_path / "model.xlsx", with_rows=True)
    sheet = CalamineWorkbook.from_path(path).get_sheet_by_name("Rows", load_merged_cells=False)
    _, *rows = sheet.to_python()
    assert len(rows) == 80 and rows[0][:4] == [1, "", "=1+1", "ab"]
    assert rows[4][:4] == [5, 14, "", "a?"] and str(rows[4][6]) == "2019-04-14 12:00:00"


def test_labels_with_many_accents_keep_within_excels_limits(tmp_path):
    words = ["".join(map(chr, range(start, start + 60))) for start in (0x100, 0x1E00)]
    export(chain(dataset(table(x=words * 3, y=range(6))), []), path := tmp_path / "model.xlsx")
    assert content(path).count("SUBSTITUTE") == 50
