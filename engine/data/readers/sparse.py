"""Rows that leave out their usual cells. Only the cells that a file gives are kept and read."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ...basics import Array, Progress
from .cells import ROWS_A_STEP, Arrow, Cells
from .limits import check_room


class SparseRows:
    """Collects the rows of a table from its first sparse one on."""

    def __init__(self) -> None:
        self._sizes, self._places = array("i"), array("i")
        self._texts: list[str] = []
        self._pieces: list[Arrow] = []

    def __len__(self) -> int:
        return len(self._sizes)

    def add(self, row: Mapping[int, str]) -> None:
        self._sizes.append(len(row))
        self._places.extend(row)
        self._texts.extend(row.values())
        if len(self._texts) > ROWS_A_STEP:
            self._pack()

    def _pack(self) -> None:
        self._pieces.append(pa.array(self._texts, pa.large_string()))
        self._texts.clear()

    def below(self, dense: Sequence[Arrow], usual: Sequence[str]) -> Iterator[tuple[Arrow, Array]]:
        """Each column with its rows, as in `Cells.given`. `dense` has the rows before these."""
        self._pack()
        before, order = np.arange(len(dense[0])), np.argsort(self._places, kind="stable")
        rows = np.repeat(len(before) + np.arange(len(self)), self._sizes)[order]
        texts = pa.concat_arrays(self._pieces).take(order)
        counts = np.bincount(self._places, minlength=len(dense)).tolist()
        others, start = pa.array(usual, pa.string()), 0
        for place, (column, count) in enumerate(zip(dense, counts, strict=True)):
            # Joined into an array of its own, as a slice of over 2 GB of text cannot be cast.
            own = pa.concat_arrays([texts.slice(start, count)]).cast(pa.string())
            stand_in = others.slice(place, count < len(self))
            pieces = filter(len, (*column.chunks, own, stand_in))
            yield pa.chunked_array(pieces), np.append(before, rows[start : start + count])
            start += count


def spread(values: Array, given: Array, rows: int) -> Array:
    """A value for every row. Zeros are not written, so they take neither time nor memory."""
    whole = np.full(rows, values[-1]) if values[-1] else np.zeros(rows, values.dtype)
    whole[given] = values[: len(given)]
    return whole


def written_out(cells: Cells, progress: Progress) -> Cells:
    """With a cell in every row of every column."""
    rows, columns = len(cells.row_numbers), dict(cells.columns)
    check_room(rows * sum(4 + len(columns[name][-1].as_py()) for name in cells.given))
    for done, (name, given) in enumerate(cells.given.items()):
        progress(done / len(cells.given))
        columns[name] = columns[name].take(spread(np.arange(len(columns[name])), given, rows))
    return replace(cells, columns=columns, given={})
