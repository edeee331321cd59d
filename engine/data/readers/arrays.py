"""Sources that bring their own names and types: data frames, Parquet and NumPy's npz."""

import math
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from ...basics import Progress, Refusal, counted, listed, part_of
from . import packed
from .cells import Arrow, Cells, distinct_names, holds_numbers
from .limits import BYTES_A_CELL, check_room, check_shape, check_size
from .options import ReadOptions

if TYPE_CHECKING:
    import pandas as pd

CELLS_A_BAND = 65_536


def frame_cells(frame: "pd.DataFrame", options: ReadOptions) -> Cells:
    check_shape(*frame.shape)
    columns = [_from_pandas(series) for _, series in frame.items()]
    return _cells([str(name) for name in frame.columns], columns, options)


def _from_pandas(series: "pd.Series[Any]") -> Arrow:
    try:
        return pa.chunked_array(pa.array(series))
    except (pa.ArrowException, OverflowError):  # cells of mixed types
        return pa.chunked_array(pa.array(series.astype("str")))


def parquet_cells(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    with pyarrow.parquet.ParquetFile(path) as file:
        facts, batches, done = file.metadata, [], 0
        check_shape(facts.num_rows, facts.num_columns)
        check_size(sum(facts.row_group(n).total_byte_size for n in range(facts.num_row_groups)))
        check_room(BYTES_A_CELL * facts.num_rows * facts.num_columns)
        for batch in file.iter_batches():
            batches.append(batch)
            done += len(batch)
            progress(done / facts.num_rows)
        table = pa.Table.from_batches(batches, file.schema_arrow)
    return _cells(table.column_names, table.columns, options)


def npz_cells(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    with zipfile.ZipFile(path) as archive:
        written = [name.removesuffix(".npy") for name in archive.namelist()]
        stored = {name.lower(): name for name in written}
        if "x" not in stored:
            found = listed(written) or "none"
            raise Refusal(f"An npz file needs the arrays “X” and “y”. This one has {found}.")
        members = {key: stored[key] for key in "xy" if key in stored}
        _check_claims(archive, list(members.values()))
        names, columns = [], []
        for key, name in members.items():
            own = _columns(archive, name, progress if key == "x" else part_of(progress, 1, 1))
            numbered = [f"{key}{place + 1}" for place in range(len(own))]
            names += ["y"] if numbered == ["y1"] else numbered
            columns += own
    return _cells(names, columns, options)


def _check_claims(archive: zipfile.ZipFile, names: list[str]) -> None:
    """By the arrays' headers alone, as a few kilobytes can unpack to gigabytes."""
    heights, width, row_bytes = [], 0, 0
    for name in names:
        with _refusing_damage(name):
            shape, dtype = packed.header(archive, f"{name}.npy")
        rows, own_width = _as_matrix(shape)
        check_shape(rows, width := width + own_width)
        heights.append(rows)
        row_bytes += own_width * dtype.itemsize
    if heights[0] != heights[-1]:
        x, y = (counted(rows, "row") for rows in heights)
        raise Refusal(f"“X” has {x} but “y” has {y}.")
    check_size(heights[0] * row_bytes)
    check_room(heights[0] * (row_bytes + width * BYTES_A_CELL))


def _as_matrix(shape: tuple[int, ...]) -> tuple[int, int]:
    """One row for each entry of the first axis."""
    return math.prod(shape[:1]), math.prod(shape[1:])


def _columns(archive: zipfile.ZipFile, name: str, progress: Progress) -> list[Arrow]:
    with _refusing_damage(name):
        array = packed.array(archive, f"{name}.npy", part_of(progress, 0, 0.6))
        rows = array.reshape(_as_matrix(array.shape))
    columns = np.empty(rows.shape[::-1], rows.dtype.newbyteorder("="))
    # A band of rows stays in the processor's cache while it is turned; a whole column would not.
    step = max(256, CELLS_A_BAND // max(1, len(columns)))
    for start in range(0, len(rows), step):
        progress(0.6 + 0.4 * start / len(rows))
        columns[:, start : start + step] = rows[start : start + step].T
    return [pa.chunked_array([column]) for column in columns]


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except packed.DAMAGE as error:
        raise Refusal(
            f"The array “{name}” is damaged or holds Python objects, which are not safe to load. "
            "Save it as numbers or strings."
        ) from error


def _cells(written: Sequence[str], columns: Sequence[Arrow], options: ReadOptions) -> Cells:
    names, notes = distinct_names(written)
    kept = {name: _simple(column) for name, column in zip(names, columns, strict=True)}
    if unusable := [name for name, column in kept.items() if column is None]:
        notes.append(f"Left out {listed(unusable)}, whose cells are not single values.")
    if timed := [n for n, c in zip(names, columns, strict=True) if pa.types.is_duration(c.type)]:
        notes.append(f"The times of {listed(timed)} are counted in seconds.")
    usable = {name: column for name, column in kept.items() if column is not None}
    rows = len(columns[0]) if columns else 0
    return Cells(usable, np.arange(1, rows + 1), options, tuple(notes))


def _simple(column: Arrow) -> Arrow | None:
    """Numbers, truth values or text, if the column can be one of them."""
    if holds_numbers(column) or pa.types.is_boolean(column.type):
        return column
    if pa.types.is_decimal(column.type):
        return column.cast(pa.string()).cast(pa.float64())
    if pa.types.is_duration(column.type):  # Its own unit differs from one file to the next.
        return pa.chunked_array([column.to_numpy() / np.timedelta64(1, "s")])
    try:
        return column.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
