"""Writes a table as an Excel workbook, in which text stays text and numbers are numbers."""

import math
from collections.abc import Mapping
from io import BytesIO
from typing import BinaryIO

import numpy as np
import pyarrow.compute as pc
from xlsxwriter import Workbook

from ..basics import Array, Progress, Refusal
from ..data.readers.cells import Arrow, as_text

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_575, 16_384, 32_767
ROWS_A_STEP = 1000
# As numbers, 007 and a long account number would lose digits, 3 kg its unit and 3:25 its form.
_MORE_THAN_A_NUMBER = r"^\s*(0\d|\d{16,}\s*$)|[\pL°]\s*$|:"


def write_workbook(
    table: Arrow, numbers: Mapping[str, Array], file: BinaryIO, progress: Progress
) -> None:
    """`numbers` has the values of the columns that hold numbers, with NaN for other cells."""
    _check_size(table)
    values = {name: _bare_numbers(table[name], column) for name, column in numbers.items()}
    # Packed in memory, so that a full disk is met here and not within the library.
    packed = BytesIO()
    with Workbook(packed, {"constant_memory": True, "use_zip64": True}) as book:
        sheet, bold = book.add_worksheet("Predictions"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for place, name in enumerate(table.column_names):
            sheet.set_column(place, place, min(max(len(name) + 2, 10), 40))
            sheet.write_string(0, place, name, bold)
        for start in range(0, len(table), ROWS_A_STEP):
            progress(start / len(table))
            rows = slice(start, start + ROWS_A_STEP)
            columns = (_cells(table[name], values.get(name), rows) for name in table.column_names)
            for row, cells in enumerate(zip(*columns, strict=True), start + 1):
                for place, cell in enumerate(cells):
                    if isinstance(cell, float):
                        sheet.write_number(row, place, cell)
                    elif cell:
                        sheet.write_string(row, place, cell)
    file.write(packed.getbuffer())


def _check_size(table: Arrow) -> None:
    longest = max(pc.max(pc.utf8_length(as_text(column))).as_py() for column in table.columns)
    if len(table) > MOST_ROWS or table.num_columns > MOST_COLUMNS or longest > LONGEST_TEXT:
        raise Refusal(
            f"A sheet holds at most {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and "
            f"{LONGEST_TEXT:,} characters in a cell, so save these predictions as CSV."
        )


def _bare_numbers(column: Arrow, values: Array) -> Array:
    more = np.array(pc.match_substring_regex(as_text(column), _MORE_THAN_A_NUMBER))
    return np.where(more, np.nan, values)


def _cells(column: Arrow, numbers: Array | None, rows: slice) -> list[str | float]:
    texts = as_text(column[rows])
    if numbers is None:
        return list(texts.to_pylist())
    pairs = zip(texts.to_pylist(), numbers[rows].tolist(), strict=True)
    return [number if math.isfinite(number) else text for text, number in pairs]
