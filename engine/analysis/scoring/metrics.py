"""How good answers are. Classes are positions; a true class of −1 is one that no answer meets."""

import math
from typing import NamedTuple

import numpy as np

from ...basics import Array
from ...data.readout import r2


class PerClass(NamedTuple):
    """One entry for each class. A share of no rows at all counts as 0."""

    precision: Array
    recall: Array
    f1: Array
    rows: Array


class Roc(NamedTuple):
    """The rates of "yes" among the rows whose score reaches each threshold, highest first."""

    false_positive_rate: Array
    true_positive_rate: Array
    thresholds: Array

    @property
    def auc(self) -> float:
        """NaN unless there are rows of both kinds."""
        return float(np.trapezoid(self.true_positive_rate, self.false_positive_rate))


def confusion(truth: Array, answers: Array, classes: int) -> Array:
    """Counts of rows: (true class, answered class)."""
    cells = (truth * classes + answers)[truth >= 0].astype(np.intp)
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def per_class(truth: Array, answers: Array, classes: int) -> PerClass:
    right, wanted, given = (
        np.bincount(positions.astype(np.intp), minlength=classes)
        for positions in (truth[truth == answers], truth[truth >= 0], answers)
    )
    f1 = 2 * right / np.maximum(wanted + given, 1)
    return PerClass(right / np.maximum(given, 1), right / np.maximum(wanted, 1), f1, wanted)


def roc(positive: Array, scores: Array) -> Roc:
    order = np.argsort(-scores)
    ranked = scores[order]
    # Rows with equal scores pass a threshold together.
    ends = np.append(np.flatnonzero(np.diff(ranked)), len(ranked) - 1)
    hits = np.append(0, np.cumsum(positive[order])[ends])
    alarms = np.append(0, ends + 1) - hits
    with np.errstate(invalid="ignore"):
        return Roc(alarms / alarms[-1], hits / hits[-1], np.append(np.inf, ranked[ends]))


def class_metrics(
    truth: Array, answers: Array, probabilities: Array, positive: int = 1
) -> dict[str, float]:
    """For two classes, those of the `positive` one; for more, the mean over those that occur.

    `probabilities` is (classes, rows).
    """
    classes = len(probabilities)
    each = per_class(truth, answers, classes)
    counted = (
        [positive] if classes == 2 else np.union1d(truth[truth >= 0], answers).astype(int).tolist()
    )
    areas = [roc(truth == one, probabilities[one]).auc for one in counted]
    areas = [area for area in areas if not math.isnan(area)]
    return {
        "accuracy": float((truth == answers).mean()),
        "precision": float(each.precision[counted].mean()),
        "recall": float(each.recall[counted].mean()),
        "f1": float(each.f1[counted].mean()),
        "auc": sum(areas) / len(areas) if areas else math.nan,
    }


def number_metrics(truth: Array, answers: Array, periods: Array | None = None) -> dict[str, float]:
    """With `periods`, which gives one for each row, R² is the mean of theirs.

    Taken over all periods at once, it would count a trend between them as explained.
    """
    spans = [slice(None)] if periods is None else [periods == each for each in np.unique(periods)]
    with np.errstate(all="ignore"):
        errors = answers - truth
        return {
            "r2": sum(r2(answers[None, rows], truth[None, rows]) for rows in spans) / len(spans),
            "rmse": float(np.sqrt(np.square(errors).mean())),
            "mae": float(np.abs(errors).mean()),
        }
