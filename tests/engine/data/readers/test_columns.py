import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from neuroloom.engine.data.readers import Ambiguous, ReadOptions, label_key, read_cells
from neuroloom.engine.data.readers.dates import read_date
from neuroloom.engine.data.readers.numbers import read_number


def column_of(*cells, **options):
    rows = [["n", "v"], *([str(n), cell] for n, cell in enumerate(cells))]
    reading = read_cells(rows, ReadOptions(header=True, **options))
    return reading.table["v"], " ".join(reading.notes)


def texts(column):
    return [column.text(value) for value in column.values]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12,345,678", "1,000"], [1234.5, 12345678, 1000]),
        (["1.234,5", "1.000", "0,125"], [1234.5, 1000, 0.125]),
        (["1\u00a0234,5", "2 000", "1'000"], [1234.5, 2000, 1000]),
        (["12,34,567", "1.5"], [1234567, 1.5]),
        (["$1,200.50", "-$3", "$-4", "($40)"], [1200.5, -3, -4, -40]),
        (["0.5-", "1,200.25-", "3"], [-0.5, -1200.25, 3]),
        (["1,5 €", "20 €"], [1.5, 20]),
        (["12.3%", "7 %"], [0.123, 0.07]),
        (["3 kg", "4.5kg"], [3, 4.5]),
        (["−2", "+3", "１２", " 1e3 ", ".5", "5."], [-2, 3, 12, 1000, 0.5, 5]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    column, _ = column_of(*cells)
    assert (column.type, column.values.tolist()) == ("number", values)


def test_signs_that_were_passed_over_are_reported():
    assert "without “$”" in column_of("$1", "$2")[1]
    assert "50% is 0.5" in column_of("1%", "2%")[1]
    assert "“1,000” is read as 1000" in column_of("1,000", "2.5")[1]


@pytest.mark.parametrize(
    "cells",
    [
        ["1st", "2nd", "3rd"],
        ["3 kg", "500 g"],
        ["1-", "2-"],
        ["2", "4", "more"] * 5,
        ["1.2.3", "1.2.4"],
    ],
)
def test_labels_that_resemble_numbers(cells):
    assert column_of(*cells)[0].type == "category"


def test_a_doubtful_mark_is_asked_about(read, shown):
    text = "a;b / 1.234;1 / 2.500;2"
    with pytest.raises(Ambiguous, match=r"“1\.234” in column “a”") as caught:
        read(text)
    assert caught.value.option == "decimal"
    assert shown(read(text, decimal=","))["a"] == [1234, 2500]
    assert shown(read(text, decimal="."))["a"] == [1.234, 2.5]


def test_the_mark_follows_from_other_columns_or_the_separator(read, shown):
    assert shown(read("a;b / 1.234;0,5"))["a"] == [1234]
    assert shown(read('a,b / "1,234",1.234')) == {"a": [1234], "b": [1.234]}


@pytest.mark.parametrize("odd", ["n/a", "#DIV/0!", "about 40", "inf", "-Infinity", "1e999", "-"])
@pytest.mark.parametrize("count", [4, 500])
def test_one_odd_cell_leaves_a_number_column(odd, count):
    column, notes = column_of("0.5", odd, *map(str, range(count)))
    assert (column.type, column.missing) == ("number", 1)
    assert f"“{odd}”" in notes


def test_odd_cells_are_named_with_their_row():
    _, notes = column_of("1", "2", "about 40", "3", "NA", "?")
    assert notes == (
        "In “v”, 2 cells with “NA”, “?” count as missing. "
        "In “v”, 1 cell without a number counts as missing: “about 40” (row 4)."
    )


@pytest.mark.parametrize("copies", [1, 300])
def test_na_is_missing_unless_the_user_keeps_it(read, copies):
    text = "region,sales" + " / EU,5 / NA,7 / AS,4 / NA,9" * copies
    reading = read(text)
    assert reading.table["region"].labels == ("AS", "EU")
    assert reading.notes == (f"In “region”, {2 * copies} cells with “NA” count as missing.",)
    kept = read(text, literal=("region",))
    assert (kept.table["region"].labels, kept.notes) == (("AS", "EU", "NA"), ())


def test_none_is_an_answer_among_labels_but_not_among_numbers():
    assert column_of("None", "mild", "-")[0].labels == ("-", "mild", "None")
    assert column_of("None", "1", "2")[0].missing == 1


def test_spellings_of_a_label_are_one_category():
    column, notes = column_of("Yes", "yes", " yes ", "no", "Café", "Cafe\u0301")
    assert texts(column) == ["yes", "yes", "yes", "no", "Café", "Café"]
    assert "“Yes = yes”" in notes
    assert label_key(" Yes. ") == label_key("ｙｅｓ") != label_key("no")


def test_labels_are_in_natural_order():
    assert column_of("w10", "W9", "a", "w1")[0].labels == ("a", "w1", "W9", "w10")
    labels = column_of("10", "-1", "2", "-1.5", types={"v": "category"})[0].labels
    assert labels == ("-1.5", "-1", "2", "10")


def test_text_is_kept_as_written():
    cells = [f"Remark {n}" for n in range(30)] + ["remark 1", "", "NA"]
    column, _ = column_of(*cells)
    assert (column.type, texts(column)) == ("text", [*cells[:-1], ""])


def test_numbers_used_as_classes_keep_their_spelling():
    column, _ = column_of("01", "2.0", "01", "1", "3")
    assert column.as_category().labels == ("01", "2.0", "3")
    assert column_of("0", "10", "07")[0].as_category().labels == ("0", "07", "10")


def test_a_sparse_column_is_typed_by_the_cells_that_it_has():
    column, _ = column_of(*[""] * 1501, "rare", *[""] * 1500)
    assert (column.labels, column.missing) == (("rare",), 3001)


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024-03-01", "2024-03-01"),
        ("2024-03", "2024-03-01"),
        ("1749/1/31", "1749-01-31"),
        ("2024-03-01T14:30:05+02:00", "2024-03-01 14:30:05"),
        ("31/1/24 2:30 PM", "2024-01-31 14:30:00"),
        ("1/31/1999 12:05 am", "1999-01-31 00:05:00"),
        ("01.03.2024", "2024-03-01"),
        ("1-Mar-24", "2024-03-01"),
        ("March 1st, 2024", "2024-03-01"),
        ("Sept 2024", "2024-09-01"),
    ],
)
def test_dates_as_people_write_them(cell, moment):
    column, _ = column_of(cell, "")
    assert (column.type, texts(column)) == ("date", [moment, ""])


def test_an_impossible_date_is_named():
    column, notes = column_of("1970-01-02", "1970-02-30", "1970-01-03")
    assert column.values[[0, 2]].tolist() == [1, 2]
    assert "without a date counts as missing: “1970-02-30”" in notes


def test_the_order_of_day_and_month():
    with pytest.raises(Ambiguous, match="“01/02/2024” in column “v”") as caught:
        column_of("01/02/2024")
    assert caught.value.option == "day_first"
    assert texts(column_of("01/02/2024", day_first=True)[0]) == ["2024-02-01"]
    assert texts(column_of("01/02/2024", day_first=False)[0]) == ["2024-01-02"]
    cells = ["01/02/2024"] * 1001
    assert texts(column_of(*cells, "13/02/2024", *cells)[0])[0] == "2024-02-01"
    with pytest.raises(Ambiguous, match="has the day first"):
        column_of("13/02/2024", "02/13/2024")


def test_forced_types():
    assert column_of("1", "2", types={"v": "category", "absent": "date"})[0].labels == ("1", "2")
    assert texts(column_of("a", "b", "3", types={"v": "number"})[0]) == ["", "", "3"]
    column, _ = column_of("45352", "20240302", "2024", types={"v": "date"})
    assert texts(column) == ["2024-03-01", "2024-03-02", "2024-01-01"]


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("number", ["1.234", "1,234", "2.5", "2,5", "1,234.5", "7%", "3 kg", "x", "1e3"]),
        ("date", ["01/02/2024", "13/02/2024", "02/13/2024", "2024-02-01", "2024", "2024-02-01 10"]),
    ],
)
@pytest.mark.parametrize(("decimal", "day_first"), [(".", False), (",", True)])
def test_with_options_given_a_cell_does_not_depend_on_others(kind, cells, decimal, day_first):
    def values(*cells):
        column, _ = column_of(*cells, types={"v": kind}, decimal=decimal, day_first=day_first)
        return [str(value) for value in column.values]

    assert values(*cells) == [values(cell)[0] for cell in cells]


NUMBER_PARTS = [*"-+$€%., ", "0", "7", "12", "345", ",678", ".901", "e3", "NA"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.lists(st.lists(st.sampled_from(NUMBER_PARTS), max_size=5).map("".join), max_size=20),
    st.sampled_from(".,"),
)
@example(["0,", "7,e3"], ",")
def test_numbers_read_in_bulk_are_those_read_one_by_one(cells, decimal):
    cells = ["1", *cells, "1"]
    column, _ = column_of(*cells, types={"v": "number"}, decimal=decimal)
    np.testing.assert_array_equal(column.values, [read_number(cell, decimal) for cell in cells])


def test_moments_read_in_two_parts_are_those_read_whole():
    days = ["31/1/24", "1 Mar 1924,", "March 1, 2024", "30/2/24", "1/3/24 5", "2024-03-01", "x"]
    clocks = ["0:00", "23:59:59", "12:05 am", "2:30PM", "25:00", "7:61", "1:02:03.5", ""]
    cells = [f"{day} {clock}" for day in days for clock in clocks]
    column, _ = column_of(*cells, types={"v": "date"}, day_first=True)
    np.testing.assert_array_equal(column.values, [read_date(cell) for cell in cells])


def test_accounting_formats():
    column, notes = column_of(" $-    ", " $3,706.87 ", " $  (12.50)", "$ -", "-")
    np.testing.assert_array_equal(column.values, [0, 3706.87, -12.5, 0, np.nan])
    assert "“$-” is read as 0" in notes
    assert read_number(" -   € ") == 0


def test_codes_with_leading_zeros_are_no_amounts():
    cells = ["01067", "80331", "01067", "10115"]
    column, notes = column_of(*cells)
    assert (column.type, texts(column)) == ("category", cells) and "“01067”" in notes
    assert column_of(*cells, types={"v": "number"})[0].values[0] == 1067
    for amounts in (["01", "12", "07"], ["0.5", "100"], ["0", "250"], ["007.5", "012"]):
        assert column_of(*amounts)[0].type == "number"


def test_durations_are_counted_in_seconds():
    column, notes = column_of("3:25:00", "0:00:01.5", "59:30", "1 day, 2:00:00")
    assert column.values.tolist() == [12_300, 1.5, 3570, 93_600]
    assert "counted in seconds" in notes
    assert column_of("2:1", "0:3")[0].type == "category"


def test_the_last_moment_that_a_database_knows_is_a_date(read):
    until = read("a,until / 1,2020-01-01 / 2,9999-12-31 23:59:59.9999999").table["until"]
    assert until.values.tolist() == [18_262, 2_932_897]
