"""Tables from files, the clipboard and Python.

Each format's reader yields named `Cells`, by way of `layout` if it has to find the table on a
page; `columns` then gives them types. The readers import Arrow, so they load on first use.
"""

from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from ...basics import Progress, part_of, unwatched
from .options import AUTOMATIC, Ambiguous, Reading, ReadOptions
from .words import label_key

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "SUFFIXES",
    "Ambiguous",
    "ReadOptions",
    "Reading",
    "label_key",
    "read_cells",
    "read_frame",
    "read_pasted",
    "read_table",
]

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data")
SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, ".arff", ".parquet", ".npz")


def read_table(
    path: Path, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched
) -> Reading:
    progress(0)
    from .columns import interpret
    from .files import file_cells

    cells = file_cells(path, options, part_of(progress, 0, 0.5), sparse=True)
    cells = replace(cells, notes=cells.notes + options.notes_on_absent(cells.columns))
    return interpret(cells, options, part_of(progress, 0.5, 1))


def read_pasted(text: str, options: ReadOptions = AUTOMATIC) -> Reading:
    """Cells copied from a spreadsheet, or the text of a CSV file."""
    from .columns import interpret
    from .delimited import delimited_cells

    utf8 = text.encode(errors="replace")
    return interpret(delimited_cells(BytesIO(utf8), len(utf8), options, unwatched), options)


def read_cells(rows: Sequence[Sequence[str]], options: ReadOptions = AUTOMATIC) -> Reading:
    """A grid typed in by hand."""
    from .cells import columns_of
    from .columns import interpret
    from .layout import find_table

    page = columns_of(rows, max(map(len, rows), default=0))
    return interpret(find_table(page, options), options)


def read_frame(frame: "pd.DataFrame", options: ReadOptions = AUTOMATIC) -> Reading:
    from .arrays import frame_cells
    from .columns import interpret

    return interpret(frame_cells(frame, options), options)
