"""Writes a table as an Excel workbook, in which text stays text and numbers are numbers.

XlsxWriter makes the book around the cells. Arrow spells those, as Python is too slow for millions.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO
from typing import BinaryIO
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from ...basics import Array, Progress, Refusal
from ...data.readers.cells import Arrow, as_text
from ..xlsx.sheet import write_text

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_575, 16_384, 32_767
CELLS_A_STEP, FEWEST_ROWS_A_STEP = 100_000, 100
# As numbers, 007 and a long account number would lose digits, 3 kg its unit and 3:25 its form.
_MORE_THAN_A_NUMBER = r"^\s*(0\d|\d{16,}\s*$)|[\pL°]\s*$|:"
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# What XML cannot hold is spelled like _x0007_, and so is the start of text that looks like that.
_UNWRITABLE = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"
_SPELLED = "x[0-9a-fA-F]{4}"


def write_workbook(
    table: Arrow, numbers: Mapping[str, Array], file: BinaryIO, progress: Progress
) -> None:
    """`numbers` has the values of the columns that hold numbers, with NaN for other cells."""
    _check_size(table)
    with Workbook(packed := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Predictions")
        bold, plain = book.add_format({"bold": True}), book.add_format()
        sheet.freeze_panes(1, 0)
        for place, name in enumerate(table.column_names):
            sheet.set_column(place, place, min(max(len(name) + 2, 10), 40))
            write_text(sheet, 0, place, name, bold)
            sheet.write_blank(1, place, None, plain)
    values = [numbers.get(name) for name in table.column_names]
    fill_sheet(packed, 1, table.columns, values, file, progress)


def fill_sheet(
    packed: BytesIO,
    number: int,
    columns: Sequence[Arrow],
    numbers: Sequence[Array | None],
    file: BinaryIO,
    progress: Progress,
) -> None:
    """Copies a book whose sheet of this number has heads, and below them blanks with styles."""
    count, sheet = len(columns[0]), f"xl/worksheets/sheet{number}.xml"
    # Some programs cannot open the zip format for huge files, so it is not used without need.
    huge = sum(100 * count + 7 * column.nbytes for column in columns) > ZIP64_LIMIT
    extent = f'<dimension ref="A1:{xl_col_to_name(len(columns) - 1)}{count + 1}"/>'
    with ZipFile(packed) as empty, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name in empty.namelist():
            with book.open(name, "w", force_zip64=huge and name == sheet) as part:
                if name != sheet:
                    part.write(empty.read(name))
                    continue
                before, blanks, after = re.split('(<row r="2".*</row>)', empty.read(name).decode())
                styles = re.findall(r'<c r="\w+"(.*?)/>', blanks)
                part.write(re.sub("<dimension .*?>", extent, before).encode())
                part.writelines(_rows(columns, numbers, styles, progress))
                part.write(after.encode())


def _check_size(table: Arrow) -> None:
    longest = max(pc.max(pc.utf8_length(as_text(column))).as_py() for column in table.columns)
    if len(table) > MOST_ROWS or table.num_columns > MOST_COLUMNS or longest > LONGEST_TEXT:
        raise Refusal(
            f"A sheet holds at most {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and "
            f"{LONGEST_TEXT:,} characters in a cell, so save these predictions as CSV."
        )


def _rows(
    columns: Sequence[Arrow],
    numbers: Sequence[Array | None],
    styles: Sequence[str],
    progress: Progress,
) -> Iterator[bytes]:
    count, step = len(columns[0]), max(CELLS_A_STEP // len(columns), FEWEST_ROWS_A_STEP)
    for start in range(0, count, step):
        progress(start / count)
        some = slice(start, min(start + step, count))
        rows, cells = as_text(pa.array(np.arange(some.start, some.stop) + 2)), []
        for place, (column, values, style) in enumerate(zip(columns, numbers, styles, strict=True)):
            contents = _contents(column[some], None if values is None else values[some])
            address = f'<c{style} r="{xl_col_to_name(place)}'
            cells.append(_joined(address, rows, contents).fill_null(""))
        yield b"".join(_joined('<row r="', rows, '">', *cells, "</row>").cast("binary").to_pylist())


def _contents(column: Arrow, numbers: Array | None) -> Arrow:
    """What follows each cell's address; null for an empty cell."""
    if numbers is None:
        return _as_strings(as_text(column))
    wordy = ~np.isfinite(numbers)
    spelt = pa.array(numbers, mask=wordy).cast("string")
    if not pa.types.is_floating(column.type):
        # Most are written as Arrow spells them, which is quicker to see than any pattern.
        odd = np.array(pc.not_equal(texts := as_text(column), spelt).fill_null(False))
        wordy[odd] = np.array(pc.match_substring_regex(texts.filter(odd), _MORE_THAN_A_NUMBER))
    cells = _joined('"><v>', spelt, "</v></c>")
    if not wordy.any():
        return cells
    words = pa.chunked_array(_as_strings(as_text(column.filter(wordy)))).combine_chunks()
    return pc.replace_with_mask(cells, wordy, words)


def _as_strings(texts: Arrow) -> Arrow:
    for sign, entity in _ENTITIES.items():
        texts = pc.replace_substring(texts, sign, entity)
    if pc.any(pc.match_substring_regex(texts, f"{_UNWRITABLE}|_{_SPELLED}")).as_py():
        texts = pa.array([text and _escaped(text) for text in texts.to_pylist()])
    texts = pc.if_else(pc.equal(texts, ""), None, texts)
    return _joined('" t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is></c>")


def _escaped(text: str) -> str:
    return re.sub(f"{_UNWRITABLE}|_(?={_SPELLED})", lambda odd: f"_x{ord(odd[0]):04X}_", text)


def _joined(*parts: Arrow) -> Arrow:
    return pc.binary_join_element_wise(*parts, "")
