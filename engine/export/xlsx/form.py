"""The left of the first sheet, where the inputs are typed, with the sheet Lists."""

import math
from collections.abc import Sequence

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from ...data.features import UNKNOWN
from ...data.preparation import Source
from ...data.readers.words import NO_VALUE
from ..calculator import Calculator
from .network import OUTPUT, Arithmetic, Block
from .rows import SERIAL_OF_1970, Rows
from .sheet import BORDER, WARNING, Sheet, width_for
from .spelling import among, matched_as, typed_key
from .terms import MISSING, Term

HEAD_ROW, TYPED, PICKED = 5, 1, 2
PICKER = xl_rowcol_to_cell(HEAD_ROW - 2, TYPED)
# Only these notes end in an exclamation mark, by which `Form.faults` counts them.
NO_NUMBER = {"number": "Not a number!", "date": "Not a date!"}
NO_ROW = "No such row!"
NO_NUMBERS = sorted({*NO_VALUE, "n.a.", "n.d."})


class Form:
    def __init__(self, calculator: Calculator, book: Workbook, sheet: Sheet) -> None:
        self._calculator, self._sheet = calculator, sheet
        self._sources, self._rows = calculator.pipeline.columns, calculator.rows
        self.notes = PICKED + bool(self._rows.rows)  # The last column that the form takes.
        if not all(source.numeric for source in self._sources):
            self._lists = Sheet(book, "Lists")
        styles = {source.name: self._style(source) for source in self._sources}
        self.rows = Rows(book, self._rows, styles) if self._rows.rows else None
        if self.rows:
            self._write_picker(self.rows)
        labels = [label for source in self._sources for label in source.labels]
        values = [width_for(labels, 18)] * (self.notes - 1)
        sheet.widths(width_for(source.name for source in self._sources), *values, 22)
        sheet.heads(HEAD_ROW, ("Input", "Value", "In that row")[: self.notes])
        self.end = HEAD_ROW + 1 + len(self._sources)  # The first row below it.
        sheet.raw.set_selection(HEAD_ROW + 1, TYPED, HEAD_ROW + 1, TYPED)
        first = xl_rowcol_to_cell(HEAD_ROW - 2, self.notes)
        self._colour(HEAD_ROW - 2, self.notes, f'RIGHT({first},1)="!"', WARNING)
        if self._rows.rows:
            self._colour(HEAD_ROW + 1, TYPED, f'$B${HEAD_ROW - 1}<>""', BORDER)

    @property
    def faults(self) -> str:
        """A formula that counts the cells that cannot be read."""
        notes = self._sheet.cells(HEAD_ROW - 2, self.notes, len(self._sources) + 3)
        return f'SUMPRODUCT(--(RIGHT({notes},1)="!"))'

    def fields(self, arithmetic: Arithmetic) -> dict[str, Term]:
        """Writes them, and gives the cells of the sheet Network that hold them as numbers."""
        blocks, cells = arithmetic.columns([source.name for source in self._sources]), {}
        for row, (source, block) in enumerate(
            zip(self._sources, blocks, strict=True), HEAD_ROW + 1
        ):
            cells[source.name] = cell = block.store(self._field(row, source, block), OUTPUT)
            self._remark(row, source, f"{block.sheet.name}!{cell.texts[0]}", cell.values[0])
        return cells

    def _remark(self, row: int, source: Source, number: str, value: float) -> None:
        """Beside a field, what was made of it."""
        if source.numeric:
            # An error such as #N/A is missing, as it is in a file.
            blank = f"IFERROR({among(f'LOWER(TRIM({self._used(row)}))', NO_NUMBERS)},TRUE)"
            text = f'IF(ISNUMBER({number}),"",IF({blank},"Missing","{NO_NUMBER[source.type]}"))'
        else:
            text = (
                f'IF(ISNUMBER({number}),IF({number}={UNKNOWN},"Rare or new category",""),"Missing")'
            )
        self._sheet.formula(row, self.notes, text, "Missing" * math.isnan(value), "quiet indented")

    def picked(self, name: str) -> str:
        """A formula of this column's cell in the chosen row, or of nothing."""
        assert self.rows
        cell = f"INDEX({self.rows.cells(name)},MATCH({PICKER},{self.rows.numbers},0))"
        return f'IF(ISNUMBER({PICKER}),IFERROR(IF(ISBLANK({cell}),"",{cell}),""),"")'

    def _field(self, row: int, source: Source, block: Block) -> Term:
        sheet, usual = self._sheet, self._calculator.usual(source)
        style, used = self._style(source), self._used(row)
        sheet.write(row, 0, source.name)
        shown = source.labels[int(usual)] if source.labels else ""
        start = usual + SERIAL_OF_1970 * (source.type == "date") if source.numeric else shown
        sheet.write(row, TYPED, start, f"field {style}")
        if self._rows.rows:
            style = style if source.numeric else ""  # Excel would take the formula for text.
            sheet.formula(row, PICKED, self.picked(source.name), "", f"right {style}")
        if source.numeric:
            number = f"{used}-{SERIAL_OF_1970}" if source.type == "date" else used
            text = f'IF(ISNUMBER({used}),{number},"{MISSING}")'
        else:
            text = self._position(row, source, used, typed_key(used, shown, source.labels, block))
        return Term([text], np.array([usual], np.float64), gaps=True)

    def _position(self, row: int, source: Source, typed: str, key: str) -> str:
        """The sheet Lists has each column's labels, and further right what they are matched by."""
        categories = [each for each in self._sources if not each.numeric]
        column, count = categories.index(source), len(source.labels)
        keys = [*map(matched_as, source.labels), *self._calculator.pipeline.blanks(source)]
        matching = self._list(column + len(categories) + 1, f"{source.name}, as matched", keys)
        place = f"IF(ISNUMBER({key}),IFERROR(MATCH({key},{matching},0),0),{_place(key, matching)})"
        text = f'IF({place}>{count},"{MISSING}",{place}-1)'
        if not count:
            return text
        exact = _place(typed, self._list(column, source.name, source.labels))
        # Without an error message, since a model can answer for a category that is new.
        fixed = ":".join(xl_rowcol_to_cell(r, column, True, True) for r in (1, count))
        choice = {"validate": "list", "source": f"={self._lists.name}!{fixed}", "show_error": False}
        self._sheet.raw.data_validation(row, TYPED, row, TYPED, choice)
        return f"IF({exact}>0,{exact}-1,{text})"

    def _list(self, column: int, title: str, entries: Sequence[str | float]) -> str:
        self._lists.raw.set_column(column, column, width_for(map(str, (title, *entries))))
        self._lists.write(0, column, title, "head")
        for row, entry in enumerate(entries, 1):
            self._lists.write(row, column, entry, "category" if isinstance(entry, str) else "")
        return self._lists.cells(1, column, len(entries))

    def _used(self, row: int) -> str:
        typed, picked = (self._sheet.cell(row, column) for column in (TYPED, PICKED))
        if not self._rows.rows:
            return typed
        # With &, an empty cell stays empty, where IF would make it 0.
        own = f'IF(ISNUMBER({typed}),{typed},{typed}&"")'
        return f"IF(ISNUMBER({self._sheet.name}!{PICKER}),{picked},{own})"

    def _style(self, source: Source) -> str:
        return "time" if source.type == "date" and self._calculator.timed(source) else source.type

    def _write_picker(self, rows: Rows) -> None:
        sheet, row, hint = self._sheet, HEAD_ROW - 2, f"1 to {self._rows.rows:,}, or blank"
        sheet.write(row, 0, "Try row")
        sheet.write(row, TYPED, "", "field")
        sheet.write(row, PICKED, hint, "quiet indented")
        found = f"ISNUMBER(MATCH({PICKER},{rows.numbers},0))"
        text = f'IF(OR({_blank(PICKER)},AND(ISNUMBER({PICKER}),{found})),"","{NO_ROW}")'
        sheet.formula(row, self.notes, text, "", "quiet indented")

    def _colour(self, row: int, column: int, condition: str, colour: str) -> None:
        look = self._sheet.book.add_format({"font_color": colour})
        rule = {"type": "formula", "criteria": f"={condition}", "format": look}
        self._sheet.raw.conditional_format(row, column, self.end - 1, column, rule)


def _place(text: str, cells: str) -> str:
    """From 1, or 0 if it is not there. MATCH and COUNTIF would take a* or >5 for a pattern."""
    return f"SUMPRODUCT(MAX(EXACT({cells},{text})*(ROW({cells})-1)))"


def _blank(cell: str) -> str:
    return f'IFERROR(TRIM({cell})="",FALSE)'
