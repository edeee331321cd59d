"""Which columns tell the time, and whether a table's rows follow one of them."""

import math
import re
from collections.abc import Sequence

import numpy as np

from .table import Column, Table, known
from .unfit import words

# Fewer moments cannot fill the folds of a cross-validation in time order.
FEWEST_MOMENTS = 6
# Whole names only: "year built" and "reaction time" describe a row, and do not date it.
_ONGOING = re.compile(
    r"((fiscal|calendar) )?(year|yr)|jahr|année|año|date|datum|time ?(stamp|step)?|zeit|period"
)
_RECURRING = re.compile(r"quarter|month|week|day|hour")


def can_order(column: Column) -> bool:
    return column.type in ("date", "number")


def time_columns(table: Table, targets: Sequence[str]) -> list[Column]:
    """Dates, and numbers that are named like a time."""
    others = (column for column in table if can_order(column) and column.name not in targets)
    return [column for column in others if _goes_on(column) or _recurs(column)]


def followed_time(table: Table, targets: Sequence[str]) -> str:
    """The finest time column that the rows stand in the order of; empty if there is none."""
    followed = (column for column in time_columns(table, targets) if _is_followed(column))
    moments = {column.name: len(np.unique(known(column))) for column in followed}
    enough = (name for name, count in moments.items() if count >= FEWEST_MOMENTS)
    return max(enough, key=moments.__getitem__, default="")


def _goes_on(column: Column) -> bool:
    return column.type == "date" or bool(_ONGOING.fullmatch(words(column.name)))


def _recurs(column: Column) -> bool:
    return bool(_RECURRING.fullmatch(words(column.name)))


def _is_followed(column: Column) -> bool:
    """Sorted either way, or in several series one below the other."""
    steps = np.diff(known(column))
    against, along = sorted((int((steps < 0).sum()), int((steps > 0).sum())))
    if not against:
        return True
    # Shuffled rows step back as often as forth. A month that starts again is just another year.
    return _goes_on(column) and along - against > max(along / 3, 3 * math.sqrt(along))
