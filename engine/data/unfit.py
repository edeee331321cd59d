"""Finds columns that say nothing about new rows: row numbers, IDs, free text and constants."""

import re

import numpy as np

from ..basics import Array
from .table import Column, known

_ID_NAME = re.compile(
    r"\b(user|cust|customer|patient|order|item|row|uu|gu)?id$|^id\b|\bidentifier$"
    r"|\b(code|serial|account|customer|order|invoice|phone) (number|no)$"
    r"|^index level \d$"  # As pandas saves the labels of its rows in Parquet.
)
_ROW_NAME = re.compile(
    r"(s[lr]? )?(no|nr|num|number)|index|idx|row ?(names?|number|no)?|unnamed 0|obs|case|record|"
)
# Quantities that may well run 1, 2, 3 down a table.
_STEP_NAME = re.compile(r"[xt]\d?|(time|day|week|month|hour|year|age|dose)s?")
_NO_NAME = "column 1"


def words(name: str) -> str:
    """'PassengerId' and 'passenger_id' are both 'passenger id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def whole(values: Array) -> bool:
    return bool((values == np.round(values)).all())


def varies(column: Column) -> bool:
    # Nearly every column shows it in its first rows, which spares a pass over all.
    parts = column.values[:1000], column.values
    return any(len(part) and np.fmin.reduce(part) < np.fmax.reduce(part) for part in parts)


def could_stand_alone(column: Column) -> bool:
    """With nothing else to learn from, a counter is the x of a curve."""
    return varies(column) and column.type != "text" and not _ID_NAME.search(words(column.name))


def why_unfit(column: Column, sample: Column) -> str:
    """The reason to leave a column out, or ''. `sample` is some of its rows, in order."""
    rows = len(column.values)
    if not varies(column):
        if column.missing == rows:
            return "It is empty."
        # A mark that is either there or left blank is a yes or a no.
        if rows > 1 and not (column.type == "category" and column.missing):
            return "It has the same value in every row."
    if column.type == "text":
        return "It is free text, a name or an ID: its values seldom repeat."
    if column.type == "category" and len(column.labels) == rows - column.missing >= 8:
        return "It looks like a name or an ID: no value occurs twice."
    if column.type != "number" or len(values := known(sample)) < 3 or not whole(values):
        return ""
    if _numbers_the_rows(column, values):
        return "It only numbers the rows, and in a sorted file that would give the answer away."
    if _is_id(words(column.name), values):
        return "It looks like an ID, which says nothing about new rows."
    return ""


def _numbers_the_rows(column: Column, values: Array) -> bool:
    name, rows = words(column.name), len(column.values)
    if len(np.unique(values)) < len(values) or values.min() < 0:
        return False
    # Rows may have been shuffled or filtered since they were numbered.
    dense = bool(values.max() <= 2 * rows)
    if _ROW_NAME.fullmatch(name):
        return dense or bool((np.diff(values) > 0).all())
    counts_up = column.values[0] in (0, 1) and bool((np.diff(column.values) == 1).all())
    if name == _NO_NAME:
        return (counts_up and rows >= 4) or (dense and rows >= 20)
    return counts_up and (
        bool(_ID_NAME.search(name)) or (rows >= 6 and not _STEP_NAME.fullmatch(name))
    )


def _is_id(name: str, values: Array) -> bool:
    distinct = len(np.unique(values))
    if _ID_NAME.search(name):
        return distinct > min(100, len(values) / 2)
    # Without a name to go by: long numbers that hardly repeat and, unlike prices, are not round.
    long = values.min() > 0 and np.median(values) >= 100_000 and np.mean(values % 10 == 0) < 0.3
    return bool(name == _NO_NAME and long and distinct >= max(20, 0.8 * len(values)))
