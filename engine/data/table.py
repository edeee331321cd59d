"""A table of named, typed columns. It needs only NumPy, so that the window opens at once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from ..basics import Array, Extent, Refusal, listed

ColumnType: TypeAlias = Literal["number", "category", "date", "text", "picture"]
SECONDS_A_DAY = 86_400


def spell(number: float) -> str:
    """The shortest text that reads back as this number: 2, not 2.0."""
    return repr(float(number)).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Column:
    """`values` is float64 with NaN where a cell is missing, whatever the type.

    A date is days since 1970; a category or a text is a position in `labels`. A cell can also
    hold a sequence, (rows, steps), or a picture: (rows, channels, height, width) of uint8.
    """

    name: str
    type: ColumnType
    values: Array
    labels: tuple[str, ...] = ()
    # How the file wrote the numbers of a column with few of them, where that is not `spell`'s
    # way. Used as classes, "01" and "1.0" must come back as they were written. A handmade table
    # lists its classes here, so that they outlast the last row that has them.
    spellings: tuple[tuple[float, str], ...] = ()

    @property
    def extent(self) -> Extent:
        return self.values.shape[2 if self.type == "picture" else 1 :]

    @property
    def known(self) -> Array:
        """For each row, whether its cell has a value."""
        if self.type == "picture":
            return np.ones(len(self.values), bool)
        return ~np.isnan(self.values[:, -1] if self.extent else self.values)

    @property
    def missing(self) -> int:
        return int(np.count_nonzero(~self.known))

    def take(self, rows: Array | slice) -> "Column":
        return Column(self.name, self.type, self.values[rows], self.labels, self.spellings)

    def with_values(self, values: Array) -> "Column":
        return replace(self, values=np.asarray(values, np.float64))

    def text(self, value: float) -> str:
        """One of this column's values as a person would write it."""
        if np.isnan(value):
            return ""
        if self.type == "date":
            moment = np.datetime64(round(value * SECONDS_A_DAY), "s")
            return str(moment).removesuffix("T00:00:00").replace("T", " ")
        if self.type == "number":
            return dict(self.spellings).get(value) or spell(value)
        return self.labels[int(value)]

    def as_category(self) -> "Column":
        """Each distinct number or date as a category of its own, in rising order."""
        if self.type in ("category", "text"):
            return self
        known = ~np.isnan(self.values)
        distinct, positions = np.unique(self.values[known], return_inverse=True)
        values = np.full(known.shape, np.nan)
        values[known] = positions
        return Column(self.name, "category", values, tuple(map(self.text, distinct)))


def known(column: Column) -> Array:
    """The values that are not missing."""
    values: Array = column.values[~np.isnan(column.values)]
    return values


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length with distinct names."""

    columns: tuple[Column, ...]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._by_name)

    @property
    def rows(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __iter__(self) -> Iterator[Column]:
        return iter(self.columns)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            raise Refusal(f"There is no column “{name}”. The columns are {listed(self.names, 12)}.")
        return self._by_name[name]

    def take(self, rows: Array | slice) -> "Table":
        return Table(tuple(column.take(rows) for column in self))

    def with_columns(self, *columns: Column) -> "Table":
        """Adds columns, or replaces those of the same name."""
        return Table(tuple((self._by_name | {column.name: column for column in columns}).values()))
