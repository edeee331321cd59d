"""Which rows train, which watch the training, and which are kept for the final score."""

from enum import IntEnum

import numpy as np

from ..basics import Array, Refusal
from .recipe import Recipe
from .table import Table

# With fewer rows, a held-out score would mean nothing and the rows are needed for training.
FEWEST_ROWS_TO_SPLIT = 10
NUMBER_STRATA = 10


class Part(IntEnum):
    TRAIN = 0
    VALIDATION = 1
    TEST = 2
    UNUSED = 3  # The row has no target.


def has_target(table: Table, recipe: Recipe) -> Array:
    return np.asarray(np.all([~np.isnan(table[name].values) for name in recipe.targets], axis=0))


def split(table: Table, recipe: Recipe) -> Array:
    """A `Part` for each row."""
    if recipe.validation + recipe.test > 0.9 + 1e-9:
        raise Refusal("Validation and test together can take at most 90% of the rows.")
    parts = np.where(has_target(table, recipe), Part.TRAIN, Part.UNUSED).astype(np.int8)
    rows = lined_up(table, recipe, np.flatnonzero(parts == Part.TRAIN))
    total = len(rows)
    if total < FEWEST_ROWS_TO_SPLIT:
        return parts
    for part, share in ((Part.TEST, recipe.test), (Part.VALIDATION, recipe.validation)):
        count = min(round(share * total), len(rows) - 1)
        if recipe.split == "time order":
            picked = np.arange(len(rows) - count, len(rows))
        else:
            picked = ((np.arange(count) + 0.5) * len(rows) / max(count, 1)).astype(int)
        parts[rows[picked]] = part
        rows = np.delete(rows, picked)
    if recipe.task == "classification" and recipe.split == "random":
        _train_on_every_class(parts, table[recipe.targets[0]].values)
    return parts


def lined_up(table: Table, recipe: Recipe, rows: Array) -> Array:
    """Rows in time order; or grouped by target, so that evenly spaced ones are a fair sample."""
    if recipe.split == "time order":
        dates = next((column.values[rows] for column in table if column.type == "date"), rows)
        return np.asarray(rows[np.argsort(np.nan_to_num(dates, nan=-np.inf), kind="stable")])
    rows = np.random.default_rng(recipe.split_seed).permutation(rows)
    strata = table[recipe.targets[0]].values[rows]
    if recipe.task == "regression" and len(rows):
        edges = np.quantile(strata, np.linspace(0, 1, NUMBER_STRATA + 1)[1:-1], method="lower")
        strata = np.searchsorted(edges, strata).astype(np.int8)
    return np.asarray(rows[np.argsort(strata, kind="stable")])


def _train_on_every_class(parts: Array, classes: Array) -> None:
    for lost in np.setdiff1d(classes[parts != Part.UNUSED], classes[parts == Part.TRAIN]):
        parts[np.flatnonzero((classes == lost) & (parts != Part.UNUSED))[0]] = Part.TRAIN
