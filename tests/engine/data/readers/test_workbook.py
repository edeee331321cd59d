import io
import zipfile
from datetime import datetime

import pytest
import xlsxwriter

from neuroloom.engine.basics import Refusal
from neuroloom.engine.data.readers import Ambiguous


def xlsx(corner=(0, 0), **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yy", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(corner[0] + place, corner[1], row)
    return file.getvalue()


def test_title_and_source_are_skipped_and_reported(read, shown):
    table = [["station", "mm", "flood"], ["A", 12, "no"], ["B", 80, "yes"]]
    rows = [["Rainfall survey"], [], *table, ["Source: county office"]]
    reading = read(xlsx(Rain=rows), "rain.xlsx")
    assert shown(reading) == {"station": ["A", "B"], "mm": [12, 80], "flood": ["no", "yes"]}
    assert "Rainfall survey" in reading.notes[0]
    assert "county office" in reading.notes[1]


def test_kinds_of_cell_in_a_table_away_from_the_corner(read, shown):
    rows = [
        ["day", "ok", "x"],
        [datetime(2024, 2, 1), True, 0.1 + 0.7],
        [datetime(2024, 2, 2, 8, 30), False, "2"],
        [None, True, "lots"],
    ]
    reading = read(xlsx((2, 3), Data=rows), "cells.xlsx")
    assert shown(reading) == {
        "day": ["2024-02-01", "2024-02-02 08:30:00", None],
        "ok": ["TRUE", "FALSE", "TRUE"],
        "x": [0.1 + 0.7, 2, None],
    }
    assert "“lots” (row 6)" in reading.notes[0]


@pytest.mark.parametrize("decimal", [None, ","])
def test_stored_numbers_are_safe_from_the_decimal_mark(read, shown, decimal):
    book = xlsx(Data=[["x"], [1.234], ["2,5"], ["1.234"]])
    assert shown(read(book, "mixed.xlsx", decimal=decimal)) == {"x": [1.234, 2.5, 1234]}


def test_choice_of_sheet(read):
    rows = [[n, n * n] for n in range(20)]
    book = xlsx(Cover=[["Read me"]], Old=[["a", "b"], *rows[:9]], New=[["c", "d"], *rows], Spare=[])
    reading = read(book, "book.xlsx")
    assert (reading.options.sheet, reading.sheets) == ("Old", ("Cover", "Old", "New", "Spare"))
    assert "also has “Cover”, “New”" in reading.notes[0]
    assert read(book, "book.xlsx", sheet="New").table.names == ("c", "d")
    for sheet, cause in ("Gone", "no sheet “Gone”"), ("Spare", "“Spare” is empty"):
        with pytest.raises(Ambiguous, match=cause) as caught:
            read(book, "book.xlsx", sheet=sheet)
        assert caught.value.option == "sheet"


def test_open_document(read, shown):
    name = '<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="1.5"/>'
    rows = "".join(f"<table:table-row>{cell}</table:table-row>" for cell in (name, number))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    assert shown(read(file.getvalue(), "book.ods")) == {"x": [1.5]}


def test_a_cut_off_workbook(read):
    with pytest.raises(Refusal, match="is damaged"):
        read(xlsx(Data=[["a"], [1]])[:900], "cut.xlsx")
