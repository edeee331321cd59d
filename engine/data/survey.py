"""First guesses about a table: what to predict, and which columns are fit to be inputs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ..basics import Array
from .leaks import giveaway
from .table import Column, ColumnType, Table

Role: TypeAlias = Literal["input", "target", "ignored"]
SAMPLE_ROWS = 20_000
MOST_CLASSES = 100

# In order of how surely they name a target.
_TARGET_NAMES = (
    "target|class|label",
    "y|outcome|output|response|diagnosis|survived|churn|churned|species|result",
    "price|saleprice|sale price|status",
)
_CLASS_NAME = re.compile(r"\b(class|label|digit|category|type|group|cluster|species)\b")
_AMOUNT_NAME = re.compile(r"\b(price|cost|amount|count|age|number|total|sales|weight|height)\b")
_ID_NAME = re.compile(r"\b(id|uuid|guid|identifier)$|^id\b|\b(code|serial|account) (number|no)$")
_ROW_NAME = re.compile(r"no|nr|num|number|index|idx|row ?(names?|number|no)?|unnamed 0|obs|case|")


@dataclass(frozen=True)
class Finding:
    name: str
    type: ColumnType
    role: Role
    missing: int
    reason: str = ""  # why it is ignored
    warning: str = ""


def propose_target(table: Table) -> str:
    """A column that is named like a target, or else the last one that could be one."""
    sample = _sample(table)
    usable = [column for column in table if not _unfit(column, sample[column.name], table)]
    candidates = [c for c in usable if c.type != "date"] or usable or list(table)
    # Beside x, y is the target only if nothing follows it: x, y, colour are points with a class.
    coordinates = {"x", "y"} <= {_words(name) for name in table.names}
    for names in _TARGET_NAMES:
        for column in reversed(candidates):
            name = _words(column.name)
            named = re.fullmatch(names, name) and not (name == "y" and coordinates)
            # Beside "survived", a "class" in the midst of the table is the passenger's.
            if named and (name != "class" or column in (candidates[0], candidates[-1])):
                return column.name
    return candidates[-1].name


def propose_task(column: Column) -> Literal["classification", "regression"]:
    if column.type != "number":
        return "regression" if column.type == "date" else "classification"
    values, name = _known(column), _words(column.name)
    distinct = np.unique(values)
    if not len(values) or not _whole(distinct):
        return "regression"
    if len(distinct) <= 2:
        binary = set(distinct) <= {-1, 0, 1}
        return "classification" if binary or len(values) > 2 else "regression"
    # Codes for classes are neighbours and recur; amounts lie scattered.
    compact = distinct[-1] - distinct[0] < 2 * len(distinct)
    if _CLASS_NAME.search(name):
        classes = len(distinct) <= (MOST_CLASSES if compact else min(10, len(values) / 3))
    else:
        few = len(distinct) <= min(10, len(values) / 3)
        classes = few and compact and not _AMOUNT_NAME.search(name)
    return "classification" if classes else "regression"


def survey(table: Table, targets: Sequence[str]) -> tuple[Finding, ...]:
    sample = _sample(table)
    goals = [_as_learned(sample[name]) for name in targets]
    others = [column for column in table if column.name not in targets]
    reasons = {column.name: _unfit(column, sample[column.name], table) for column in others}
    if all(reasons.values()):
        # With nothing else to learn from, a counter is the x of a curve.
        reasons |= {column.name: "" for column in others if _could_stand_alone(column)}

    def finding(column: Column) -> Finding:
        facts = column.name, column.type
        if column.name in targets:
            return Finding(*facts, "target", column.missing, warning=_target_warning(column))
        if reason := reasons[column.name]:
            return Finding(*facts, "ignored", column.missing, reason)
        # The only input is meant to tell the target.
        rivals = sum(not reason for reason in reasons.values()) > 1
        leaks = (giveaway(sample[column.name], goal) for goal in goals if rivals)
        warning = next(filter(None, leaks), "") or _input_warning(column)
        return Finding(*facts, "input", column.missing, warning=warning)

    return tuple(map(finding, table))


def histogram(column: Column, bins: int = 16) -> Array:
    """Counts from low to high; or of each label, and of the commonest if there are too many."""
    values = _known(column)
    if column.type in ("category", "text"):
        counts = np.bincount(values.astype(np.intp), minlength=len(column.labels))
        return counts if len(counts) <= bins else np.sort(counts)[::-1][:bins]
    if not len(values):
        return np.zeros(bins, np.intp)
    # Halved, so that even the span of the largest floats is finite.
    above = values / 2 - values.min() / 2
    span = above.max()
    if span < bins / 2 and _whole(values):
        return np.bincount((2 * above).astype(np.intp))
    places = (above / (span or 1) * bins).astype(np.intp)
    return np.bincount(np.minimum(places, bins - 1), minlength=bins)


def _sample(table: Table) -> Table:
    if table.rows <= SAMPLE_ROWS:
        return table
    return table.take(np.sort(np.random.default_rng(0).choice(table.rows, SAMPLE_ROWS, False)))


def _known(column: Column) -> Array:
    known: Array = column.values[~np.isnan(column.values)]
    return known


def _whole(values: Array) -> bool:
    return bool((values == np.round(values)).all())


def _words(name: str) -> str:
    """'PassengerId' and 'passenger_id' are both 'passenger id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _as_learned(target: Column) -> Column:
    return target.as_category() if propose_task(target) == "classification" else target


def _unfit(column: Column, sample: Column, table: Table) -> str:
    """Why a column says nothing about new rows, if so."""
    low, high = (
        np.fmin.reduce(column.values, initial=np.inf),
        np.fmax.reduce(column.values, initial=-np.inf),
    )
    if low > high:
        return "It is empty."
    # A mark that is either there or left blank is a yes or a no.
    if low == high and table.rows > 1 and (column.type == "number" or not column.missing):
        return "It has the same value in every row."
    if column.type == "number":
        if _numbers_the_rows(column, sample, first=column is table.columns[0]):
            return "It numbers the rows: it would give away their order, not say what they are."
        if _is_numeric_id(sample, first=column is table.columns[0]):
            return "It looks like an ID, which says nothing about new rows."
    elif column.type == "text":
        return "It is free text, a name or an ID: few of its values occur twice."
    elif column.type == "category" and len(column.labels) == table.rows - column.missing >= 8:
        return "It looks like a name or an ID: no value occurs twice."
    return ""


def _numbers_the_rows(column: Column, sample: Column, first: bool) -> bool:
    values, name = _known(sample), _words(column.name)
    if len(values) < 3 or not _whole(values):
        return False
    unnamed = first and name == "column 1"
    named = bool(_ROW_NAME.fullmatch(name) or _ID_NAME.search(name))
    distinct = len(np.unique(values)) == len(values)
    # Rows may have been shuffled or filtered since they were numbered.
    if distinct and (named or (unnamed and len(values) >= 20)):
        return named or bool(np.ptp(values) < 2 * len(column.values))
    counts_up = values[0] <= len(column.values) and bool((np.diff(column.values) == 1).all())
    if unnamed:
        return counts_up and values[0] in (0, 1) and len(values) >= 5
    measured = re.fullmatch(r"[xt]\d?|time|day|week|month|hour|year|age", name)
    return counts_up and column.values[0] in (0, 1) and len(values) >= 8 and not measured


def _is_numeric_id(sample: Column, first: bool) -> bool:
    values, name = _known(sample), _words(sample.name)
    distinct = len(np.unique(values))
    if not distinct or not _whole(values):
        return False
    if _ID_NAME.search(name):
        return distinct > min(MOST_CLASSES, len(values) / 2)
    # Without a name to go by: long numbers that hardly repeat and, unlike prices, are not round.
    long = values.min() > 0 and np.median(values) >= 100_000 and np.mean(values % 10 == 0) < 0.3
    return bool(first and name == "column 1" and long and distinct >= max(20, 0.8 * len(values)))


def _could_stand_alone(column: Column) -> bool:
    values = _known(column)
    varies = len(values) > 0 and values.min() < values.max()
    return bool(varies) and column.type != "text" and not _ID_NAME.search(_words(column.name))


def _input_warning(column: Column) -> str:
    share = column.missing / max(1, len(column.values))
    return f"{share:.0%} of its cells are missing." if share > 0.5 else ""


def _target_warning(column: Column) -> str:
    values = _known(column)
    if not len(values):
        return "It is empty, so there is nothing to learn."
    if values.min() == values.max():
        return "It has the same value in every row, so there is nothing to learn."
    if column.type == "text":
        return "Few of its values occur twice, so they make poor classes."
    return "Rows in which it is missing cannot be learned from." if column.missing else ""
