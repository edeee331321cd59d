"""Excel and OpenDocument workbooks."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ...basics import Progress, Refusal, listed
from ..table import spell
from . import numbers
from .cells import SAMPLE_ROWS, Cells, columns_of
from .layout import find_table
from .limits import check_shape
from .options import Ambiguous, DecimalMark, ReadOptions


def workbook_cells(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    # Given the open file, calamine goes by its contents rather than by its suffix.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if options.sheet is not None and options.sheet not in sheets:
            message = f"There is no sheet “{options.sheet}”. The sheets are {listed(sheets, 12)}."
            raise Ambiguous(message, "sheet")
        name = options.sheet or _data_sheet(book, sheets, progress)
        sheet = book.get_sheet_by_name(name)
        check_shape(sheet.total_height, sheet.total_width)
        rows: Sequence[Sequence[object]] = sheet.to_python(
            skip_empty_area=False, preserve_errors=True
        )
    mark = options.decimal or _mark_in_text(rows)
    texts = []
    for done, row in enumerate(rows):
        if done % 1000 == 0:
            progress(done / len(rows))
        texts.append([_text(cell, mark or ".") for cell in row])
    cells = find_table(columns_of(texts), replace(options, sheet=name, decimal=mark))
    notes = cells.notes
    if options.sheet is None and len(sheets) > 1:
        others = [other for other in sheets if other != name]
        notes = (f"Read the sheet “{name}”. The workbook also has {listed(others)}.", *notes)
    return dataclasses.replace(cells, notes=notes, sheets=tuple(sheets))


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
        progress(0)
        sheet = book.get_sheet_by_name(name)
        sizes[name] = sheet.height * (sheet.width - 0.9)  # one column alone is likely to be prose
    return next(name for name, size in sizes.items() if size >= max(sizes.values()) / 4)


def _mark_in_text(rows: Sequence[Sequence[object]]) -> DecimalMark | None:
    """The decimal mark of numbers that were stored as text."""
    sample = rows[:: 1 + len(rows) // SAMPLE_ROWS]
    texts = [cell for row in sample for cell in row if isinstance(cell, str)]
    return numbers.evident_mark(texts) or numbers.customary_mark(texts, None, "in the sheet")


def _text(cell: object, mark: DecimalMark) -> str:
    """A stored number is written with the sheet's own mark, so that it reads back as it was."""
    if isinstance(cell, float):
        return spell(cell).replace(".", mark)
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.value if isinstance(cell, CellError) else str(cell)
