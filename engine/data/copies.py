"""Rows that are copies of one another. Held out, a copy of a training row tests only memory."""

import numpy as np

from ..basics import Array
from .recipe import Recipe
from .remembering import remembered
from .table import Table

# A table with fewer different rows lists its cases, as a truth table does.
FEWEST_PATTERNS = 30
SAMPLE_ROWS = 20_000


def originals(table: Table, recipe: Recipe) -> Array | None:
    """For each row, the first with the same inputs and targets; None if no row is a copy.

    Rows that are alike by chance are no copies: new rows will repeat them just as often.
    """
    formulas = {formula.name: formula.columns for formula in recipe.formulas}
    inputs = {column for name in recipe.inputs for column in formulas.get(name, (name,))}
    return _originals(table, tuple(sorted(inputs)), recipe.targets)


def share_found(sought: Table, table: Table) -> float:
    """The share of one table's rows that another, with the same columns, has too."""
    return float(np.isin(_keys(sought, sought.names), _keys(table, sought.names)).mean())


# The split, its note and the folds all ask, and must not search a million rows again.
@remembered
def _originals(table: Table, inputs: tuple[str, ...], targets: tuple[str, ...]) -> Array | None:
    # The values of a lone input recur by nature, and give a network little to know a row by.
    if len(inputs) < 2:
        return None
    keys = _keys(table, (*inputs, *targets))
    if not _equal_pairs(keys):
        return None
    _, first, pattern, counts = np.unique(keys, True, True, True)
    if len(first) < FEWEST_PATTERNS:
        return None
    # The margin allows for luck, and for columns that go together.
    if np.count_nonzero(counts > 1) <= 2 + 5 * _chance_repeats(table, inputs, first):
        return None
    return np.asarray(first[pattern])


def _chance_repeats(table: Table, inputs: tuple[str, ...], distinct: Array) -> float:
    """Pairs of rows that agree in all inputs but one, times the chance of agreeing in that too."""
    sample = table.take(np.random.default_rng(0).permutation(distinct)[:SAMPLE_ROWS])
    keys, pairs = _keys(sample, inputs), sample.rows * (sample.rows - 1) / 2
    cells = (_scrambled(sample[name].values, place) for place, name in enumerate(inputs))
    share = max(_equal_pairs(keys - cell) * _equal_pairs(cell) for cell in cells) / pairs**2
    return share * len(distinct) * (len(distinct) - 1) / 2


def _keys(table: Table, names: tuple[str, ...]) -> Array:
    """A hash of each row. It is a sum, so that a column can be taken out of it again."""
    keys = np.zeros(table.rows, np.uint64)
    for place, name in enumerate(names):
        keys += _scrambled(table[name].values, place)
    return keys


def _scrambled(values: Array, place: int) -> Array:
    bits: Array = np.add(values, 0.0, dtype=np.float64).view(np.uint64)  # −0 becomes 0.
    bits ^= bits >> 32
    bits *= np.random.default_rng(place).integers(2**64, dtype=np.uint64) | 1
    bits ^= bits >> 32
    return bits


def _equal_pairs(keys: Array) -> int:
    counts = np.unique(keys, return_counts=True)[1]
    return int((counts * (counts - 1)).sum()) // 2
