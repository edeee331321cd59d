"""A table of pictures, and how it is split."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import zip_longest

import numpy as np

from ..basics import Array
from ..kinds import changed
from .recipe import Recipe
from .remembering import remembered
from .splits import Part, split
from .table import Column, Table

# The columns besides the classes. `part` says what the source itself keeps a picture for.
PICTURE, FILE, PART = "picture", "file", "part"
PARTS = ("train", "validation", "test")


def holds_pictures(table: Table) -> bool:
    return PICTURE in table and table[PICTURE].type == "picture"


def picture_table(
    pictures: Array,
    classes: Column | None = None,
    parts: Array | None = None,
    files: Sequence[str] = (),
) -> Table:
    """`pictures` is (rows, channels, height, width) of uint8."""
    columns = [Column(PICTURE, "picture", pictures), *([classes] if classes else [])]
    if parts is not None and parts.any():
        columns.append(Column(PART, "category", parts.astype(float), PARTS))
    if files:
        columns.append(Column(FILE, "text", np.arange(len(files), dtype=float), tuple(files)))
    return Table(tuple(columns))


def class_column(table: Table) -> str | None:
    return next((name for name in table.names if name not in (PICTURE, FILE, PART)), None)


def class_counts(table: Table) -> dict[str, int]:
    if not (name := class_column(table)):
        return {}
    counts = np.bincount(table[name].values.astype(np.intp), minlength=len(table[name].labels))
    return dict(zip(table[name].labels, counts.tolist(), strict=True))


def samples(table: Table, rows: Array, count: int) -> list[int]:
    """Some of the rows, taken from the classes in turn."""
    name = class_column(table)
    classes = table[name].values[rows] if name else np.zeros(len(rows))
    each = [rows[classes == one][:count].tolist() for one in np.unique(classes)[:count]]
    return [row for turn in zip_longest(*each) for row in turn if row is not None][:count]


def set_aside(table: Table, part: Part) -> int:
    """How many pictures the source itself gives to a part."""
    return int(np.count_nonzero(table[PART].values == part)) if PART in table else 0


def split_pictures(table: Table, recipe: Recipe) -> Array:
    """A `Part` for each picture. What the source sets aside stays there, whatever the shares.

    Identical pictures share a part. A copy of one that is set aside is not used.
    """
    given = table[PART].values.astype(np.int8) if PART in table else np.zeros(table.rows, np.int8)
    if not recipe.validation:
        given[given == Part.VALIDATION] = Part.TRAIN
    originals, furthest = _originals(table[PICTURE]), np.zeros_like(given)
    np.maximum.at(furthest, originals, given)
    furthest = furthest[originals]
    # By class also for restoring, so that both tasks hold out the same pictures.
    if classes := class_column(table):
        recipe = changed(recipe, targets=(classes,), task="classification")
    shares = {PARTS[part]: 0.0 for part in np.unique(given) if part != Part.TRAIN}
    free = np.flatnonzero(furthest == Part.TRAIN)
    parts = split(table, changed(recipe, **shares), originals, free)
    return np.where((given == furthest) & (given != Part.TRAIN), given, parts)


def copies(table: Table) -> int:
    return int(np.count_nonzero(_originals(table[PICTURE]) != np.arange(table.rows)))


def originals_within(table: Table, parts: Array) -> Array | None:
    """For each picture, the first of its part with the same pixels; None if there are no copies.

    The very first may be unused, and could not stand for those that are used.
    """
    if not copies(table):
        return None
    keys = _originals(table[PICTURE]) * len(Part) + parts
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return np.asarray(first[group])


@remembered
def _originals(pictures: Column) -> Array:
    """For each picture, the first with the same pixels."""
    first: dict[bytes, int] = {}
    keys = map(_key, pictures.values)
    return np.array([first.setdefault(key, row) for row, key in enumerate(keys)], np.intp)


def share_among(sought: Array, pictures: Array) -> float:
    """The share of the `sought` pictures that are among the others."""
    known = set(map(_key, pictures))
    return sum(_key(picture) in known for picture in sought) / len(sought)


def _key(picture: Array) -> bytes:
    return blake2b(picture.tobytes(), digest_size=16).digest()
