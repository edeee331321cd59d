"""Finds the rows within a table that only sum up the rows above them."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from ...basics import Array
from . import numbers
from .cells import Arrow, sample_of
from .margins import TOTAL, Pattern, Row

_LABEL = rf"(?i)^\s*((.+ )?({TOTAL})|(sub-?)?total .+):?\s*$"
# "Total" can also be a company, or an answer. These words can be nothing else.
_CERTAIN = r"(?i)sub-?total|grand total|zwischensumme"


def label_column(ends: Sequence[Row], pattern: Pattern) -> int | None:
    """Where totals are named, if the table's first or last rows have any.

    Subtotals run to a table's end, so other tables are spared a pass over their rows.
    """
    for place in [*pattern.worded, *list(pattern.typed)[:1]]:
        if _matching([row.cells[place] for row in ends], _LABEL).any():
            return place
    return None


def find_subtotals(body: Sequence[Arrow], place: int, pattern: Pattern) -> tuple[Array, Array]:
    """The rows of `body` that are totals, and those that are merely labelled so."""
    rows = np.flatnonzero(_matching(body[place], _LABEL))
    amounts = [body[other] for other, kind in pattern.typed.items() if kind == "number"]
    if not len(rows) or not amounts:
        return rows[:0], rows[:0]
    certain = _matching(body[place].take(rows), _CERTAIN)
    if not certain.all():
        certain |= np.any([_add_up(column, rows) for column in amounts], axis=0)
    return rows[certain], rows[~certain]


def _add_up(column: Arrow, rows: Array) -> Array:
    """Whether each row holds the sum of those since the one before, or of all others above."""
    values, _ = numbers.read_numbers(column, numbers.evident_mark(sample_of(column)) or ".")
    parts = np.nan_to_num(values)
    parts[rows] = 0
    with np.errstate(all="ignore"):
        running = np.cumsum(parts)[rows]
        sums = np.isclose(values[rows], [np.diff(running, prepend=0), running], rtol=1e-4, atol=0)
    found: Array = sums.any(axis=0) & (values[rows] != 0)
    # Among many rows, a few fit by chance.
    return found if found.mean() > 0.5 else np.zeros_like(found)


def _matching(cells: Arrow, pattern: str) -> Array:
    return np.array(pc.match_substring_regex(cells, pattern), bool)
