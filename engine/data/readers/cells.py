"""A table whose columns have names but no types yet: what every format is reduced to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from ...basics import Array, listed
from .limits import check_shape
from .options import ReadOptions
from .words import tidy

# Arrow ships no types. Its arrays hold text compactly and work on it without the GIL.
Arrow: TypeAlias = Any
ROWS_A_STEP = 65_536
SAMPLE_ROWS = 240
SAMPLE_RUN = 8


@dataclass(frozen=True)
class Cells:
    """A column is text, unless its format stores numbers or truth values as such."""

    columns: dict[str, Arrow]
    # Where each row stands in the file, so that a note can point at it.
    row_numbers: Array
    options: ReadOptions
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    generated_names: bool = False
    # The labels of the columns for which the file lists them.
    declared: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # The names from left to right, with None for each empty column that was skipped. Only a
    # table that was found on a page has them.
    places: tuple[str | None, ...] = ()
    # The numbers of the rows that were skipped within the table.
    gaps: Array = field(default_factory=lambda: np.zeros(0, np.intp))
    # For each sparse column, the positions of the rows that give it a cell. It holds only those
    # cells and then, if there are other rows, one that stands for them all.
    given: dict[str, Array] = field(default_factory=dict)


def columns_of(rows: Iterable[Sequence[str]], width: int) -> list[Arrow]:
    """Short rows are filled up with empty cells."""
    check_shape(0, width)
    pieces: list[list[Arrow]] = [[] for _ in range(width)]
    rows, height = iter(rows), 0
    while width and (batch := list(islice(rows, max(100, ROWS_A_STEP // width)))):
        height += len(batch)
        check_shape(height - 1, width)
        padded = ([*row, *[""] * (width - len(row))] for row in batch)
        for column, cells in zip(pieces, zip(*padded, strict=True), strict=True):
            column.append(pa.array(cells, pa.string()))
    return [pa.chunked_array(column, pa.string()) for column in pieces]


def holds_numbers(column: Arrow) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_floating(column.type))


def as_text(column: Arrow) -> Arrow:
    text = column.cast(pa.string())
    return text.fill_null("") if text.null_count else text


def sample_of(column: Arrow) -> list[str]:
    """Short runs of cells from all over a column. Single cells could fall into a pattern."""
    if len(column) <= SAMPLE_ROWS:
        return list(column.to_pylist())
    starts = np.linspace(0, len(column) - SAMPLE_RUN, SAMPLE_ROWS // SAMPLE_RUN, dtype=int)
    return [
        cell for start in starts.tolist() for cell in column.slice(start, SAMPLE_RUN).to_pylist()
    ]


def steps(column: Arrow) -> Iterator[Arrow]:
    """Parts so short that Python can work through one without holding up the window."""
    return (column.slice(start, ROWS_A_STEP) for start in range(0, len(column), ROWS_A_STEP))


def distinct_names(written: Sequence[str]) -> tuple[list[str], list[str]]:
    """A name of its own for each column, and a note if any had to be changed."""
    wanted = [tidy(name) or f"column {place}" for place, name in enumerate(written, 1)]
    taken, seen = set(wanted), Counter[str]()
    names, changed = [], []
    for name in wanted:
        seen[name] += 1
        if seen[name] > 1:
            numbered = (f"{name} ({number})" for number in count(seen[name]))
            name = next(other for other in numbered if other not in taken)
            taken.add(name)
            changed.append(name)
        names.append(name)
    return names, [f"Repeated column names were numbered: {listed(changed)}."] if changed else []
