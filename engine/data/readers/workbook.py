"""Excel and OpenDocument workbooks."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec.structs import replace
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...basics import Progress, Refusal, listed
from ..table import spell
from . import numbers
from .cells import SAMPLE_ROWS, Cells, columns_of
from .layout import find_table
from .options import Ambiguous, DecimalMark, ReadOptions
from .parallel import in_parallel


def workbook_cells(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    # Given the open file, calamine goes by its contents rather than by its suffix.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if options.sheet is not None and options.sheet not in sheets:
            message = f"There is no sheet “{options.sheet}”. The sheets are {listed(sheets, 12)}."
            raise Ambiguous(message, "sheet")
        name = options.sheet or _data_sheet(book, sheets, progress)
        sheet = _load(book, name, progress)
    if not sheet.height:
        raise Ambiguous(f"The sheet “{name}” is empty.", "sheet")
    mark = options.decimal or _mark_in_text(sheet)
    page = columns_of(_rows(sheet, mark or ".", progress), sheet.width)
    cells = find_table(page, replace(options, sheet=name, decimal=mark))
    notes = cells.notes
    if options.sheet is None and len(sheets) > 1:
        others = [other for other in sheets if other != name]
        notes = (f"Read the sheet “{name}”. The workbook also has {listed(others)}.", *notes)
    # Calamine starts at the first column that has a cell.
    _, margin = sheet.start or (0, 0)
    places = (None,) * margin + cells.places
    return dataclasses.replace(cells, notes=notes, sheets=tuple(sheets), places=places)


def _load(book: CalamineWorkbook, name: str, progress: Progress) -> CalamineSheet:
    """In a thread, since calamine gives no sign of life while it works."""
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    return in_parallel(load, [name], 1, progress)[0]


def _data_sheet(book: CalamineWorkbook, sheets: list[str], progress: Progress) -> str:
    """The first visible sheet that is not tiny beside another, as covers and notes are."""
    hidden = {s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible}
    shown = [name for name in sheets if name not in hidden] or sheets
    if not shown:
        raise Refusal("The workbook has no sheet with cells.")
    if len(shown) == 1:
        return shown[0]
    sizes = {}
    for name in shown:
        sheet = _load(book, name, progress)
        sizes[name] = sheet.height * (sheet.width - 0.9)  # one column alone is likely to be prose
    return next(name for name, size in sizes.items() if size >= max(sizes.values()) / 4)


def _rows(sheet: CalamineSheet, mark: DecimalMark, progress: Progress) -> Iterator[list[str]]:
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for done, row in enumerate(rows):
        if done % 200 == 0:
            progress(done / (sheet.total_height + 1))
        yield [_text(cell, mark) for cell in row]


def _mark_in_text(sheet: CalamineSheet) -> DecimalMark | None:
    """The decimal mark of numbers that were stored as text."""
    rows: Sequence[Sequence[object]] = sheet.to_python(nrows=SAMPLE_ROWS)
    texts = [cell for cell in chain.from_iterable(rows) if isinstance(cell, str)]
    return numbers.evident_mark(texts) or numbers.customary_mark(texts, None, "in the sheet")


def _text(cell: object, mark: DecimalMark) -> str:
    """A stored number is written with the sheet's own mark, so that it reads back as it was."""
    if isinstance(cell, float):
        return spell(cell).replace(".", mark)
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.value if isinstance(cell, CellError) else str(cell)
