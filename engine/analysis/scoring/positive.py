"""Which of two classes an analyst is looking for, and so wants precision and recall of."""

import math
from collections.abc import Sequence

import numpy as np

from ...basics import Array
from ...data.readers.words import label_key

YES = frozenset(
    ("yes", "y", "true", "t", "1", "+", "positive", "pos", "ja", "j", "wahr", "oui", "sí", "si")
)


def usual_positive(classes: Sequence[str], truth: Array) -> int:
    """The clearly rarer class, else the one that says yes, else the second."""
    counts = [np.count_nonzero(truth == position) for position in (0, 1)]
    few, many = sorted(counts)
    # In a handful of rows, either class can be the rarer by chance.
    if many >= 2 * few and many - few > 2 * math.sqrt(many + few):
        return counts.index(few)
    first, second = (label_key(label) in YES for label in classes)
    return 0 if first and not second else 1
