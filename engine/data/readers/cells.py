"""A table whose columns have names but no types yet: what every format is reduced to."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, zip_longest
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...basics import Array, Progress, listed
from .limits import check_shape
from .options import ReadOptions
from .words import tidy

if TYPE_CHECKING:
    import pandas as pd

# Arrow ships no types. Its arrays hold text compactly and work on it without the GIL.
Arrow: TypeAlias = Any
ROWS_A_STEP = 32_768
SAMPLE_ROWS = 1_000


@dataclass(frozen=True)
class Cells:
    """A column is text, unless its format stores numbers or dates as such."""

    columns: dict[str, Arrow]
    # Where each row stands in the file, so that a note can point at it.
    row_numbers: Array
    options: ReadOptions
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    generated_names: bool = False
    # The labels of the columns for which the file lists them.
    declared: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def to_frame(self) -> "pd.DataFrame":
        texts = {name: as_text(column) for name, column in self.columns.items()}
        frame: pd.DataFrame = pa.table(texts).to_pandas()
        return frame


def columns_of(rows: Sequence[Sequence[str]]) -> list[Arrow]:
    """Short rows are filled up with empty cells."""
    check_shape(len(rows), max(map(len, rows), default=0))
    return [pa.chunked_array([cells], pa.string()) for cells in zip_longest(*rows, fillvalue="")]


def as_text(column: Arrow) -> Arrow:
    return column.cast(pa.string()).fill_null("")


def sample_of(column: Arrow) -> list[str]:
    """Cells from all over a column. Random places, as a fixed stride could hit a pattern."""
    if len(column) > SAMPLE_ROWS:
        column = column.take(np.random.default_rng(0).choice(len(column), SAMPLE_ROWS, False))
    return list(column.to_pylist())


def steps(column: Arrow, progress: Progress) -> Iterator[Arrow]:
    for start in range(0, len(column), ROWS_A_STEP):
        progress(start / len(column))
        yield column.slice(start, ROWS_A_STEP)


def convert(
    column: Arrow,
    cast: Callable[[Arrow], Array],
    repair: Callable[[str], float],
    progress: Progress,
) -> Array:
    """`cast` reads regular cells in bulk; `repair` gets each distinct text that it left over."""
    parts = []
    for cells in steps(column, progress):
        values = np.array(cast(cells), np.float64)
        left = ~np.isfinite(values)
        if left.any():
            texts = cells.filter(left).combine_chunks().dictionary_encode()
            repaired = np.array([repair(text) for text in texts.dictionary.to_pylist()])
            values[left] = repaired[texts.indices.to_numpy()]
        parts.append(values)
    return np.concatenate(parts)


def only(cells: Arrow, pattern: str) -> Arrow:
    """The cells that match, and null in place of the others."""
    return pc.if_else(pc.match_substring_regex(cells, f"^(?:{pattern})$"), cells, None)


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
