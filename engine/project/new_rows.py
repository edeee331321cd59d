"""Rows to predict are read as the rows that were trained on."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from ..basics import Refusal, counted, listed
from ..data.dataset import Dataset
from ..data.preparation import ClassTarget
from ..data.readers import read_frame
from ..data.readers.options import ReadOptions
from ..data.table import Column, ColumnType, Table


def reading_options(data: Dataset) -> ReadOptions:
    """Each column's type is the model's, so that a cell's value never depends on other rows."""
    types: dict[str, ColumnType] = {source.name: source.type for source in data.preparation.sources}
    for target in data.preparation.targets:
        labelled = isinstance(target, ClassTarget) and not target.numbers
        types[target.column] = "category" if labelled else "number"
    return replace(ReadOptions(), types=types, literal=data.origin.options.literal)


def as_table(rows: Any, data: Dataset) -> Table:
    """From a table, a DataFrame, or an array of the model's columns."""
    if isinstance(rows, Table):
        return rows
    if hasattr(rows, "columns"):
        return read_frame(rows, reading_options(data)).table
    sources, array = data.preparation.sources, np.asarray(rows)
    names = [source.name for source in sources]
    if array.ndim == 1:
        array = array[:, None] if len(names) == 1 else array[None]
    if array.ndim != 2 or array.shape[1] != len(names):
        raise Refusal(
            f"The model takes {counted(len(names), 'column')} ({listed(names)}), "
            f"but the array has the shape {array.shape}."
        )
    if array.dtype.kind in "fiub":
        cells = np.where(np.isfinite(array), array, np.nan).astype(np.float64).T
        return Table(
            tuple(Column(n, "number", values) for n, values in zip(names, cells, strict=True))
        )
    import pandas as pd

    return as_table(pd.DataFrame(array, columns=names), data)
