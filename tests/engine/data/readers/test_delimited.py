import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuroloom.engine.basics import Refusal
from neuroloom.engine.data.readers import (
    Ambiguous,
    ReadOptions,
    blocks,
    read_cells,
    read_pasted,
)

CLEAN = {"town": ["Ely", "St Ives", "Rye"], "mm": [1.5, 2, 3.25], "wet": ["no", "yes", "no"]}


@pytest.mark.parametrize(
    "text",
    [
        "town,mm,wet / Ely,1.5,no / St Ives,2,yes / Rye,3.25,no",
        "town;mm;wet / Ely;1,5;no / St Ives;2;yes / Rye;3,25;no",
        "town\tmm\twet / Ely\t1.5\tno / St Ives\t2\tyes / Rye\t3.25\tno",
        "town|mm|wet / Ely|1.5|no / St Ives|2|yes / Rye|3.25|no",
        "| town | mm | wet | / |---|--:|---| / | Ely | 1.5 |no| / |St Ives|2|yes| / |Rye|3.25|no|",
        'town   mm  wet /  Ely  1.5  no / "St Ives" \t 2 yes  / Rye 3.25 no',
        'town, mm, wet / "Ely", 1.5, "no" / "St Ives", 2, "yes" / "Rye", 3.25, "no"',
        'town,mm,wet / Ely,"1,5",no / St Ives,2,yes / Rye,"3,25",no',
        "town,mm,wet / Ely,1.5,no / 'St Ives',2,yes / Rye,'3,25',no",
        "town,mm,wet\r\nEly,1.5,no\r\nSt Ives,2,yes\r\nRye,3.25,no\r\n\r\n",
        "town,mm,wet\rEly,1.5,no\rSt Ives,2,yes\rRye,3.25,no\r",
        "\ufeffsep=; / town;mm;wet / Ely;1.5;no / St Ives;2;yes / Rye;3.25;no",
        "town,mm,wet / Ely,1.5,no, / St Ives,2,yes, / Rye,3.25,no,",
        "town,mm,wet, / Ely,1.5,no / St Ives,2,yes / Rye,3.25,no",
        "```csv / town,mm,wet / Ely,1.5,no / St Ives,2,yes / Rye,3.25,no / ```",
    ],
)
def test_dialects_give_the_clean_table(read, shown, text):
    assert shown(read(text)) == CLEAN
    assert shown(read_pasted(text.replace(" / ", "\n"))) == CLEAN


def test_semicolons_with_decimal_commas(read, shown):
    reading = read("size;price / 1,5;10,25 / 2;20,5 / 3,75;30")
    assert shown(reading) == {"size": [1.5, 2, 3.75], "price": [10.25, 20.5, 30]}
    assert reading.options == ReadOptions(header=True, separator=";", decimal=",")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_encodings_give_the_same_table(read, shown, encoding):
    reading = read("by,højde\nKøge,1\nKåge,2".encode(encoding))
    assert shown(reading) == {"by": ["Køge", "Kåge"], "højde": [1, 2]}
    assert any("Windows-1252" in note for note in reading.notes) == (encoding == "cp1252")


@pytest.mark.parametrize("word", ["é", "€", "°C", "µ²", "Ærø", "Москва", "東京", "✅", "ñ¿¡"])
def test_utf8_is_never_taken_for_another_encoding(read, shown, word):
    assert shown(read(f"a,b / {word},1"))["a"] == [word]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("price / 1,5 / 2,25 / 3", {"price": [1.5, 2.25, 3]}),
        ("house price / 1 / 2", {"house price": [1, 2]}),
        ("city / New York / Los Angeles", {"city": ["New York", "Los Angeles"]}),
        ("when / 2024-01-02 10:30", {"when": ["2024-01-02 10:30:00"]}),
        ("a,b / 1,x", {"a": [1], "b": ["x"]}),
        ("a / 7", {"a": [7]}),
        ("7", {"column 1": [7]}),
        ("1.5,2,cat", {"column 1": [1.5], "column 2": [2], "column 3": ["cat"]}),
        ("a,b / x,?", {"a": ["x"], "b": [None]}),
    ],
)
def test_a_single_row_or_column(read, shown, text, expected):
    assert shown(read(text)) == expected


def test_short_rows_are_filled_up_in_place(read, shown):
    reading = read("a,b,c / 1,2 / 3,4,5 / 6 / 7,8")
    assert shown(reading) == {"a": [1, 3, 6, 7], "b": [2, 4, None, 8], "c": [None, 5, None, None]}


def test_a_row_with_too_many_cells_is_named(read):
    with pytest.raises(Ambiguous, match="Row 3 has more cells than the 2") as caught:
        read("name,pay / Ann,900 / Bo,1,200 / Cy,800")
    assert caught.value.option == "separator"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,pay / Smith, Ann,900 / Bo,1 / Cy,8", "Row 2 has more cells"),
        ("x,y / 1,5,2,5 / 2,5,3,5", "2 names for 4 columns"),
    ],
)
def test_cells_that_slipped_are_not_taken_for_columns(read, text, cause):
    with pytest.raises(Ambiguous, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (r'"say \"hi\", then"', 'say "hi", then'),
        (r'"C:\"', "C:\\"),
        (r"'it\'s, so'", "it's, so"),
        ("'tis", "'tis"),
    ],
)
def test_other_ways_to_quote(read, shown, cell, text):
    assert shown(read(f"a,b / {cell},1 / x,2")) == {"a": [text, "x"], "b": [1, 2]}


def test_row_labels_without_a_name_as_r_writes_them(read, shown):
    reading = read('"h" "w" / "1" 1.5 60 / "2" 1.7 72 / "3" 1.6 65')
    assert shown(reading) == {"column 1": [1, 2, 3], "h": [1.5, 1.7, 1.6], "w": [60, 72, 65]}


@pytest.mark.parametrize(
    "text", ['a,b / x,1 / "y,2 / z,3', 'a,b / x,1 / y,"2 / z,3', 'a,b / "x",1 / "y,2 / "z",3']
)
def test_an_open_quote_loses_no_rows(read, text):
    with pytest.raises(Refusal, match="Line 3 opens a quotation mark"):
        read(text)


def test_inches_are_no_quotes(read, shown):
    assert shown(read('pipe,n / 5" steel,1 / lead,2'))["pipe"] == ['5" steel', "lead"]


def test_running_text_is_not_a_table(read):
    lines = ["It rained, and then, at last, it stopped", "so we went out", "and home, too"]
    with pytest.raises(Refusal, match="running text"):
        read(" / ".join(["A tale", *lines * 10]))


def test_the_separator_can_be_given(read, shown):
    assert shown(read("a:b / 1:2", separator=":")) == {"a": [1], "b": [2]}
    with pytest.raises(Refusal, match="cannot be a separator"):
        read("a::b / 1::2", separator="::")


def test_blocks_end_between_rows(read, shown, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 50)
    rows = [f'{n},"first\nsecond, {n}"' if n % 3 else f"{n}" for n in range(60)]
    reading = read("\n".join(["n,remark", *rows]), types={"remark": "text"})
    remarks = [f"first\nsecond, {n}" if n % 3 else None for n in range(60)]
    assert shown(reading) == {"n": list(range(60)), "remark": remarks}


def test_a_typed_grid(shown):
    reading = read_cells([["x", "y", ""], ["0,5", "on"], ["1.5", "off", ""], [], ["", "", ""]])
    assert shown(reading) == {"x": [0.5, 1.5], "y": ["on", "off"]}


@pytest.mark.parametrize("rows", [[], [[]], [["", " "]]])
def test_an_empty_grid(rows):
    with pytest.raises(Refusal, match="every cell is empty"):
        read_cells(rows)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.floats(-1e300, 1e300), st.text('ab ,;"\n\té')), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_comes_back(rows, separator):
    rows = [(number, f"<{text}>") for number, text in rows]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("x", "t"), *rows])
    table = read_pasted(file.getvalue(), ReadOptions(decimal=".", types={"t": "text"})).table
    assert (
        list(zip(table["x"].values, map(table["t"].text, table["t"].values), strict=True)) == rows
    )


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*',,;\t "\n\n\n\r#-.', "1", "2.5", "a", "NA", "total", "1/2/24"])))
def test_any_text_gives_a_table_or_a_refusal(pieces):
    try:
        table = read_pasted("".join(pieces)).table
    except Refusal:
        return
    assert {len(column.values) for column in table} == {table.rows} != {0}


def test_a_cell_that_names_an_encoding_does_not_choose_it(read):
    table = read("a,b / 1,charset=cp1252 / 2,Müller").table
    assert table["b"].labels == ("charset=cp1252", "Müller")
