"""From a column of text to floats: regular cells in bulk, and only the rest one by one."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from ...basics import Array
from .cells import ROWS_A_STEP, Arrow, steps

# Gives NaN for each cell that it cannot read.
Converter: TypeAlias = Callable[[Arrow], Array]


def convert(column: Arrow, first: Converter, *others: Converter) -> Array:
    """Each converter gets the cells that those before it left over, so the quickest goes first."""
    values, left = np.empty(len(column)), np.empty(len(column), bool)
    for step, pieces in enumerate(steps(column)):
        cells = pa.concat_arrays(pieces.chunks)
        rows = slice(step * ROWS_A_STEP, (step + 1) * ROWS_A_STEP)
        values[rows] = first(cells)
        offsets, _ = contents(cells)
        left[rows] = ~np.isfinite(values[rows]) & (offsets[1:] > offsets[:-1])
    if others and left.any():
        values[left] = convert(column.filter(left), *others)
    return values


def one_by_one(read: Callable[[str], float]) -> Converter:
    """Python is slow, so it sees each distinct text once."""
    read = lru_cache(100_000)(read)

    def converter(cells: Arrow) -> Array:
        texts = cells.dictionary_encode()
        values = np.array([read(text) for text in texts.dictionary.to_pylist()])
        return np.asarray(values.take(texts.indices.to_numpy()))

    return converter


def cast(cells: Arrow, wanted: Arrow) -> Arrow:
    """Null for cells that do not end in a digit, as most odd ones do not: empty, NA, 3 kg.

    If Arrow objects to any of the others, all are null.
    """
    offsets, text = contents(cells)
    if not len(text):
        return pa.nulls(len(cells), wanted)
    last = text.take(offsets[1:] - 1)
    likely = (last >= ord("0")) & (last <= ord("9")) & (offsets[1:] > offsets[:-1])
    cells = from_contents(offsets, text, likely)
    try:
        cells[:16].cast(wanted)  # To fail early: Arrow goes on, slowly, after an objection.
        return cells.cast(wanted)
    except pa.ArrowInvalid:
        return pa.nulls(len(cells), wanted)


def contents(cells: Arrow) -> tuple[Array, Array]:
    """Views of where each cell starts and the last one ends, and of the bytes of them all."""
    _, offsets, text = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32)[cells.offset :][: len(cells) + 1]
    return bounds, np.frombuffer(text or b"", np.uint8)


def from_contents(offsets: Array, text: Array, valid: Array | None = None) -> Arrow:
    bits = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.StringArray.from_buffers(
        len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text), bits
    )
