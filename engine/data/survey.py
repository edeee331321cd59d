"""First guesses about a table: what to predict, and which columns are fit to be inputs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ..basics import Array
from .leaks import FEWEST_ROWS, giveaway
from .splits import some
from .table import Column, ColumnType, Table, known
from .unfit import could_stand_alone, varies, whole, why_unfit, words

Role: TypeAlias = Literal["input", "target", "ignored"]
SAMPLE_ROWS = 5_000
MOST_CLASSES = 100
# A value is wild if the gap to its neighbour is this many times as wide as the others lie apart.
WILD_GAP = 10

_TARGET_NAMES = ["target", "label", "outcome", "diagnosis", "survived", "churn", "species"]
_POSSIBLE_NAMES = ["output", "response", "result", "sale price", "price", "status"]
# Words that confirm the last column as the target.
_HINT = re.compile(
    r"\b(target|label|class|y|output|result|status|price|sales|sold|revenue|profit|quality|risk"
    r"|default|fraud|spam|passed|approved|bought|purchased)\b"
)
_CLASS_NAME = re.compile(r"\b(class|label|digit|category|type|group|cluster|species)\b")
_AMOUNT_NAME = re.compile(r"\b(price|cost|amount|count|age|number|total|sales|weight|height)\b")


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
    varying = [column for column in table if varies(column)] or list(table)
    fit = [c for c in varying if not why_unfit(c, sample[c.name])]
    candidates = fit if len(fit) > 1 else [c for c in varying if could_stand_alone(c)] or varying
    last = ([c for c in candidates if c.type != "date"] or candidates)[-1]
    names = {words(column.name): column.name for column in varying}
    ranking = [*_TARGET_NAMES]
    if _HINT.search(words(last.name)):
        ranking.append(words(last.name))
    # A "class" in the midst of a table may be a passenger's; beside an x, y is a coordinate.
    ranking += ["class"] * (words(candidates[0].name) == "class") + ["y"] * ("x" not in names)
    ranking += _POSSIBLE_NAMES
    return next((names[name] for name in ranking if name in names), last.name)


def propose_task(column: Column) -> Literal["classification", "regression"]:
    if column.type != "number":
        return "regression" if column.type == "date" else "classification"
    values, name = known(column), words(column.name)
    distinct = np.unique(values)
    if not len(values) or not whole(distinct):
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
    reasons = {column.name: why_unfit(column, sample[column.name]) for column in others}
    if all(reasons.values()):
        reasons |= {column.name: "" for column in others if could_stand_alone(column)}
    # The only input is meant to tell the target, so only one of several can give it away.
    several = sum(not reason for reason in reasons.values()) > 1

    def finding(column: Column) -> Finding:
        facts = column.name, column.type
        if column.name in targets:
            warning = _wild_warning(column, sample[column.name]) or _target_warning(column)
            return Finding(*facts, "target", column.missing, warning=warning)
        if reason := reasons[column.name]:
            return Finding(*facts, "ignored", column.missing, reason)
        leaks = (giveaway(sample[column.name], goal) for goal in goals if several)
        warning = next(filter(None, leaks), "") or _wild_warning(column, sample[column.name])
        return Finding(*facts, "input", column.missing, warning=warning or _input_warning(column))

    return tuple(map(finding, table))


def histogram(column: Column, bins: int = 16) -> Array:
    """Counts from low to high; or of each label, and of the commonest if there are too many."""
    values = known(column)
    if column.type in ("category", "text"):
        counts = np.bincount(values.astype(np.intp), minlength=len(column.labels))
        return counts if len(counts) <= bins else np.sort(counts)[::-1][:bins]
    if not len(values):
        return np.zeros(bins, np.intp)
    # Halved, so that even the span of the largest floats is finite.
    above = values / 2 - values.min() / 2
    span = above.max()
    if span < bins / 2 and whole(values):
        return np.bincount((2 * above).astype(np.intp))
    places = (above / (span or 1) * bins).astype(np.intp)
    return np.bincount(np.minimum(places, bins - 1), minlength=bins)


def _sample(table: Table) -> Table:
    return table.take(some(np.arange(table.rows), SAMPLE_ROWS))


def _as_learned(target: Column) -> Column:
    return target.as_category() if propose_task(target) == "classification" else target


def _wild_warning(column: Column, sample: Column) -> str:
    """Names a highest or lowest value that stands alone, as the end of a long tail does not."""
    if column.type != "number" or len(values := np.sort(known(sample))) < FEWEST_ROWS:
        return ""
    low, high = float(values[len(values) // 4]), float(values[-len(values) // 4])
    for end, near, far in ((np.fmax, high, low), (np.fmin, low, high)):
        wild = float(end.reduce(column.values))
        if abs(wild - near) <= WILD_GAP * (high - low):  # This spares most columns another pass.
            continue
        neighbour = float(end.reduce(column.values[column.values != wild]))
        if 0 < WILD_GAP * abs(neighbour - far) < abs(wild - neighbour):
            return (
                f"The value {column.text(wild)} lies far from all others; the next is "
                f"{column.text(neighbour)}. If it is a slip or stands for “missing”, empty its "
                "cells, or it will drown out the rest."
            )
    return ""


def _input_warning(column: Column) -> str:
    share = column.missing / max(1, len(column.values))
    return f"{share:.0%} of its cells are missing." if share > 0.5 else ""


def _target_warning(column: Column) -> str:
    values = known(column)
    if not len(values):
        return "It is empty, so there is nothing to learn."
    if values.min() == values.max():
        return "It has the same value in every row, so there is nothing to learn."
    if column.type == "text":
        return "Few of its values occur twice, so they make poor classes."
    return "Rows in which it is missing cannot be learned from." if column.missing else ""
