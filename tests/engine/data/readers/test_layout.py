import pytest

from neuroloom.engine.data.readers import Ambiguous

HEADER, BODY = "station,mm,days", "A,12,3 / B,80,9 / C,41,5"
RAIN = {"station": ["A", "B", "C"], "mm": [12, 80, 41], "days": [3, 9, 5]}


def test_title_and_source_are_skipped_and_reported(read, shown):
    reading = read(
        "Rainfall survey /  / station,mm,flood / A,12,no / B,80,yes / Source: county office"
    )
    assert shown(reading) == {"station": ["A", "B"], "mm": [12, 80], "flood": ["no", "yes"]}
    assert reading.notes == (
        "Skipped 1 row above the table: “Rainfall survey”.",
        "Skipped 1 row below the table: “Source: county office”.",
    )


@pytest.mark.parametrize(
    ("text", "reported"),
    [
        (f"Rain,, / ,, / {HEADER} / {BODY}", "Rain"),
        (f"Rain, by station, in 2024 /  / {HEADER} / {BODY}", "by station"),
        (f"Exported,2024-05-01 / Rows,3 / {HEADER} / {BODY}", "Rows 3"),
        (f"# made by hand, twice / {HEADER} / {BODY}", "made by hand"),
        (f"Where,Rain,Rain / {HEADER} / {BODY}", "Where Rain"),
        (f",Rain, / {HEADER} / {BODY}", "Rain"),
        (f"{HEADER} / ,mm,d / {BODY}", "units"),
        (f"{HEADER} / ,-,- / {BODY}", "units"),
        (f"{HEADER} / (name),(mm), / {BODY}", "units"),
        (f"{HEADER} / {BODY} / Total,133,17", "Total 133 17"),
        (f"{HEADER} / {BODY} / Total,133, /  / Checked by Jo", "2 rows below"),
        (f"{HEADER} / A,12,3 /  /    / B,80,9 / C,41,5", "2 empty rows (first at row 3)"),
        (f"{HEADER} / A,12,3 / {HEADER} / B,80,9 / C,41,5", "repeated header (row 3)"),
        ("station,,mm,days / A,,12,3 / B,,80,9 / C,,41,5", "1 empty column"),
    ],
)
def test_what_surrounds_a_table_is_skipped_with_a_note(read, shown, text, reported):
    reading = read(text)
    assert shown(reading) == RAIN
    assert reported in " ".join(reading.notes)


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER} / {BODY} / D,,",
        f"{HEADER} / {BODY} / New York,,",
        f"{HEADER} / D,about 40,2 / {BODY}",
        f"{HEADER} / D,?,? / {BODY}",
        f"{HEADER} / Total,1,1 / A,2,2 / B,3,3 / Total,4,4",
        "a,b / x,low / y,high / z,low / w,",
        "a,b,n / x,p,high / y,q,1 / z,r,2 / w,s,3",
        "size,n / Tiny,1 / Small,2 / Large,4 / Average,3",
        "n,text / 1,a / 2,b / 3,c / ,what a day it has been",
        "1,,, / 2,3,4,5 / 6,7,8,9 / 1,2,3,4",
    ],
)
def test_rows_with_little_in_them_are_kept(read, text):
    assert read(text).table.rows == 4


def test_empty_margins(read, shown):
    reading = read("a,b,label,, / 1,2,x,, / 3,4,y,, / ,,,,")
    assert shown(reading) == {"a": [1, 3], "b": [2, 4], "label": ["x", "y"]}


def test_a_table_without_names(read, shown):
    reading = read("1.5,2.5,cat / 3.5,0.5,dog / 1.0,2.0,cat")
    assert shown(reading) == {
        "column 1": [1.5, 3.5, 1],
        "column 2": [2.5, 0.5, 2],
        "column 3": ["cat", "dog", "cat"],
    }
    assert reading.generated_names
    assert reading.options.header is False


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("colour,size / red,big / blue,big", ("colour", "size")),
        ("red,big / blue,big / red,small", None),
        ("?,2,cat / 3,4,dog / 5,6,dog", None),
        ("0,1,1 / 1,0,1 / 1,1,0", None),
        ("1,2,3 / 4,5,6 / 7,8,9", None),
        ("0,1,a / 1,1,b / 1,0,b", None),
        ("Title / 1,2,3 / 4,5,6", None),
        ("land,2019,2020 / DK,5.8,5.9 / SE,10.2,10.3", ("land", "2019", "2020")),
        (",0,1 / 0,0.5,0.7 / 1,0.2,0.1", ("column 1", "0", "1")),
        ("400,410,420,kind / .5,.6,.7,a / .1,.2,.3,b", ("400", "410", "420", "kind")),
        (",value / 0,5 / 1,7", ("column 1", "value")),
        ("#,a / 1,5 / 2,7", ("#", "a")),
        ("# x y / 1.5 2 / 2.5 3", ("x", "y")),
        ('a, a ,a (2),"b\nc" / 1,2,3,4', ("a", "a (3)", "a (2)", "b c")),
        ("=1+1,<b>x</b> / 1,2", ("=1+1", "<b>x</b>")),
        ("NA,EU / 1,2 / 3,4", ("NA", "EU")),
    ],
)
def test_the_header_is_told_from_data(read, text, names):
    reading = read(text)
    assert (None if reading.generated_names else reading.table.names) == names
    assert not any("below" in note for note in reading.notes)


def test_the_header_can_be_given(read):
    assert read("1,2 / 3,4", header=True).table.names == ("1", "2")
    assert read("a,b / c,d", header=False).table.rows == 2


def test_names_alone(read):
    with pytest.raises(Ambiguous, match="no rows of data") as caught:
        read("a,b")
    assert caught.value.option == "header"


def test_years_are_names_even_above_amounts_that_look_like_years(read):
    body = "DK,1908,1354,2197 / SE,1834,2026,1550 / NO,2662,2932,1383"
    assert read(f"land,2019,2020,2021 / {body}").table.names == ("land", "2019", "2020", "2021")
    assert read("Ann,1990,1994 / Bo,1985,1999 / Cy,2001,2003").generated_names


@pytest.mark.parametrize(
    "body",
    [
        "A,12,3 / B,80,9 / Subtotal,, / C,41,5 / Subtotal,41,5",
        "A,12,3 / B,80,9 / North Total,92,12 / C,41,5 / South Total,41,5 / Grand Total,133,17",
        "A,12,3 / B,80,9 / Total,92,12 / C,41,5 / Total,41,5 / Total,133,17",
    ],
)
def test_subtotals_are_skipped_with_a_note(read, shown, body):
    reading = read(f"{HEADER} / {body}")
    assert shown(reading) == RAIN
    assert "subtotals (first at row 4)" in " ".join(reading.notes)


def test_subtotals_may_be_labelled_among_dates(read, shown):
    reading = read("day,n / 2024-01-01,1 / 2024-01-02,2 / Subtotal,3 / 2024-02-01,4 / 2024-02-02,5")
    assert shown(reading)["n"] == [1, 2, 4, 5]


def test_a_total_that_is_no_sum_is_kept_with_a_note(read):
    reading = read("firm,staff / Shell,90 / BP,70 / Total,100 / Eni,30")
    assert reading.table.rows == 4
    assert reading.notes[0].startswith("Kept 1 row (row 4) labelled like a total")
