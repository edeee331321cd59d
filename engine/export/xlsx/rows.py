"""The sheet Rows. XlsxWriter writes only its heads, as cell by cell it takes ten times as long."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

import numpy as np
from xlsxwriter import Workbook

from ...basics import Array, Progress
from ...data.table import Column, Table
from .sheet import Sheet, width_for

SERIAL_OF_1970 = 25_569


class Rows:
    def __init__(self, book: Workbook, table: Table, styles: Mapping[str, str]) -> None:
        self._table, self._sheet = table, Sheet(book, "Rows")
        self.numbers = self._sheet.cells(1, 0, table.rows)
        self._sheet.heads(0, ("Row", *table.names))
        self._sheet.widths(8, *(width_for([name], 17) for name in table.names))
        self._sheet.raw.freeze_panes(1, 1)
        for place, name in enumerate(("", *table.names)):
            self._sheet.write(1, place, "", f"right {styles.get(name, '')}")

    def cells(self, name: str) -> str:
        return self._sheet.cells(1, 1 + self._table.names.index(name), self._table.rows)

    def filled(self, closed: BytesIO, progress: Progress) -> BytesIO:
        """The book again, with the rows."""
        from ..tables.workbook import fill_sheet

        counter = Column("", "number", np.arange(1.0, self._table.rows + 1))
        cells, numbers = zip(*map(_cells, (counter, *self._table)), strict=True)
        fill_sheet(closed, self._sheet.raw.index + 1, cells, numbers, file := BytesIO(), progress)
        return file


def _cells(column: Column) -> tuple[Any, Array | None]:
    import pyarrow as pa

    values = column.values + SERIAL_OF_1970 * (column.type == "date")
    cells = pa.array(values, from_pandas=True)
    if column.type in ("number", "date"):
        return cells, values
    return pa.array(column.labels, pa.string()).take(cells.cast(pa.int64())), None
