"""Finds inputs that give the target away, such as a copy of it or something derived from it."""

from dataclasses import replace

import numpy as np

from ..basics import Array
from .table import Column

# In fewer rows a perfect match is too often chance, or the very rule that is being taught.
FEWEST_ROWS = 20
# The share of the errors of blind guessing that one column must remove to be suspect.
SUSPECT = 0.98


def giveaway(column: Column, target: Column) -> str:
    """A warning if this column alone all but tells the target, else ''."""
    gaps = replace(column, values=np.isnan(column.values).astype(float), labels=("no", "yes"))
    # Whether a cell is filled in can tell as much as its value: a lifeboat's number, say.
    # A date's value is no clue, since whatever grows over time follows it.
    clues = [gaps] if column.type == "date" else [column, gaps]
    if max(_told(clue, target) for clue in clues) < SUSPECT:
        return ""
    return (
        f"It gives “{target.name}” away: alone it predicts it almost perfectly. "
        "Leave it out unless it is known before the target is."
    )


def _told(column: Column, target: Column) -> float:
    both = ~np.isnan(column.values) & ~np.isnan(target.values)
    x, y = column.values[both], target.values[both]
    if len(y) < FEWEST_ROWS or y.min() == y.max() or x.min() == x.max():
        return 0
    if target.labels:
        return _classes_told(x, y)
    return _variance_told(x, y) if column.labels else _order_told(x, y)


def _classes_told(x: Array, y: Array) -> float:
    """How much better than by chance a row's class matches that of the row next to it in x."""
    # Ties are shuffled, or a file sorted by class would make every column look telling.
    order = np.lexsort((np.random.default_rng(0).random(len(x)), x))
    _, counts = np.unique(y, return_counts=True)
    by_chance = len(y) - (counts**2).sum() / len(y)
    unavoidable = len(counts) - 1
    changes = np.count_nonzero(np.diff(y[order]))
    if by_chance < unavoidable + FEWEST_ROWS / 4:
        return 0
    return float(1 - (changes - unavoidable) / (by_chance - unavoidable))


def _variance_told(x: Array, y: Array) -> float:
    """The share of the variance that the categories explain, allowing for their number."""
    _, groups, sizes = np.unique(x, return_inverse=True, return_counts=True)
    if len(sizes) > len(y) / 2:
        return 0
    y = y / np.abs(y).max()
    within = y - (np.bincount(groups, y) / sizes)[groups]
    return float(1 - (within @ within) / (len(y) - len(sizes)) / y.var(ddof=1))


def _order_told(x: Array, y: Array) -> float:
    """Squared rank correlation, which also finds the target in other units or as a logarithm."""
    ranks = [np.searchsorted(np.sort(values), values) for values in (x, y)]
    return float(np.corrcoef(ranks).min() ** 2)
