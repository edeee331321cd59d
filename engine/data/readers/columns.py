"""Gives each column of cells its type and its values, and says what that took."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from ...basics import Array, Progress, Refusal, counted, listed, unwatched
from ..table import Column, ColumnType, Table, spell
from . import dates, numbers
from .cells import Arrow, Cells, as_text, sample_of
from .labels import read_declared, read_labels
from .options import DecimalMark, Reading, ReadOptions
from .words import MISSING, NO_VALUE, label_key

T = TypeVar("T")
# A number column with no more distinct values than this may be used as classes.
FEW_NUMBERS = 100


def interpret(cells: Cells, asked: ReadOptions, progress: Progress = unwatched) -> Reading:
    if not cells.columns or not len(cells.row_numbers):
        raise Refusal("The table has no rows of data.")
    reader = _ColumnReader(cells, lambda share: progress(0.2 * share))
    columns = []
    for done, name in enumerate(cells.columns):
        within = _part_of(progress, 0.2 + 0.8 * done / len(cells.columns), 0.8 / len(cells.columns))
        within(0)
        columns.append(reader.read(name, within))
    progress(1)
    notes = (*cells.notes, *reader.notes)
    options = replace(cells.options, decimal=reader.decimal, day_first=reader.day_first)
    # What a file declares about its own columns is no choice to carry over to the next file.
    options = replace(options, types=asked.types, literal=asked.literal)
    return Reading(Table(tuple(columns)), notes, cells.sheets, options, cells.generated_names)


def _part_of(progress: Progress, start: float, size: float) -> Progress:
    return lambda share: progress(start + size * share)


class _ColumnReader:
    """Looks at a sample of every column first, as one column can show how to read another."""

    def __init__(self, cells: Cells, progress: Progress) -> None:
        self.cells, self.options = cells, cells.options
        self.notes: list[str] = []
        self.samples: dict[str, Counter[str]] = {}
        self.types: dict[str, ColumnType | None] = {}
        self.marks: dict[str, DecimalMark | None] = {}
        self.orders: dict[str, bool | None] = {}
        for done, name in enumerate(cells.columns):
            progress(done / len(cells.columns))
            if not self._holds_numbers(name):
                self._look_at(name)
        self.decimal = self.options.decimal or _commonest(self.marks.values())
        self.day_first = _commonest([self.options.day_first, *self.orders.values()])

    def read(self, name: str, progress: Progress) -> Column:
        if self._holds_numbers(name):
            return self._stored_numbers(name)
        cells, kind = as_text(self.cells.columns[name]), self.types[name]
        if kind == "number":
            column = self._numbers(name, cells, progress)
        elif kind == "date":
            column = Column(name, "date", dates.read_dates(cells, self._order(name), progress))
        elif kind == "category" and name in self.cells.declared:
            column = read_declared(name, cells, self.cells.declared[name])
        else:
            missing = {""} if name in self.options.literal else MISSING
            column, notes = read_labels(name, cells, kind, missing, progress)
            self.notes += notes
        self._note_unread(column, cells)
        return column

    def _holds_numbers(self, name: str) -> bool:
        stored = self.cells.columns[name].type
        numeric = pa.types.is_integer(stored) or pa.types.is_floating(stored)
        return numeric and self.options.types.get(name, "number") == "number"

    def _look_at(self, name: str) -> None:
        cells = as_text(self.cells.columns[name])
        blanks = {""} if name in self.options.literal else NO_VALUE
        sample = self.samples[name] = _sample_without(cells, blanks)
        kind = self.types[name] = self.options.types.get(name) or self._guess_type(name, sample)
        if kind == "number" and not self.options.decimal:
            self.marks[name] = numbers.evident_mark(sample)
        if kind == "date" and self.options.day_first is None:
            self.orders[name] = dates.evident_order(sample)

    def _guess_type(self, name: str, sample: Counter[str]) -> ColumnType | None:
        """None leaves the choice between category and text, which takes the whole column."""
        if not sample or _mostly(sample, numbers.is_number):
            if len(units := numbers.units_in(sample)) < 2:
                return "number"
            self.notes.append(f"“{name}” is not read as numbers: it mixes {listed(units)}.")
        return "date" if _mostly(sample, dates.is_date) else None

    def _stored_numbers(self, name: str) -> Column:
        values = np.array(self.cells.columns[name].cast(pa.float64(), safe=False))
        if (infinite := np.isinf(values)).any():
            self._note_odd(name, "number", [*map(spell, np.unique(values[infinite]))], infinite)
            values[infinite] = np.nan
        return Column(name, "number", values)

    def _numbers(self, name: str, cells: Arrow, progress: Progress) -> Column:
        sample, mark = self.samples[name], self._mark(name)
        if units := numbers.units_in(sample):
            how = "as fractions: 50% is 0.5" if units == ["%"] else f"without {listed(units)}"
            self.notes.append(f"The numbers of “{name}” are read {how}.")
        values = numbers.read_numbers(cells, mark, progress)
        spellings = _spellings(cells, mark) if len(sample) <= FEW_NUMBERS else ()
        return Column(name, "number", values, spellings=spellings)

    def _mark(self, name: str) -> DecimalMark:
        if evident := self.marks.get(name):
            return evident
        mark = self.decimal
        if doubtful := numbers.doubtful_numbers(self.samples[name]):
            separator, example = self.options.separator, doubtful[0]
            mark = mark or numbers.customary_mark(doubtful, separator, f"in column “{name}”")
            if mark not in example:
                number = spell(numbers.read_number(example, mark))
                self.notes.append(f"In “{name}”, “{example}” is read as {number}.")
            self.decimal = mark
        return mark or "."

    def _order(self, name: str) -> bool:
        if (evident := self.orders.get(name)) is not None:
            return evident
        if self.day_first is None:
            self.day_first = dates.customary_order(self.samples[name], f"in column “{name}”")
        return bool(self.day_first)

    def _note_unread(self, column: Column, cells: Arrow) -> None:
        """Accounts for every cell that holds something and yet has no value."""
        unread = np.isnan(column.values)
        if not unread.any():
            return
        texts = pc.utf8_trim_whitespace(cells.filter(unread))
        counts = _counts(texts)
        del counts[""]
        # A declared column has no words for "missing": there an unknown word is a mistake.
        known = () if column.name in self.cells.declared else NO_VALUE
        words = {text: count for text, count in counts.items() if label_key(text) in known}
        if words:
            self.notes.append(
                f"In “{column.name}”, {counted(sum(words.values()), 'cell')} with "
                f"{listed(list(words))} {_counts_as(sum(words.values()))} missing."
            )
        if odd := [text for text in counts if text not in words]:
            unread[unread] = np.array(pc.is_in(texts, pa.array(odd)))
            self._note_odd(column.name, column.type, odd, unread)

    def _note_odd(self, name: str, kind: ColumnType, texts: list[str], rows: Array) -> None:
        count, first = int(rows.sum()), self.cells.row_numbers[rows.argmax()]
        expected = "declared category" if kind == "category" else kind
        self.notes.append(
            f"In “{name}”, {counted(count, 'cell')} without a {expected} {_counts_as(count)} "
            f"missing: {listed([text[:40] for text in texts[:1000]])} "
            f"({'first in ' if count > 1 else ''}row {first})."
        )


def _counts_as(count: int) -> str:
    return "counts as" if count == 1 else "count as"


def _commonest(votes: Iterable[T | None]) -> T | None:
    counts = Counter(vote for vote in votes if vote is not None)
    return counts.most_common(1)[0][0] if counts else None


def _counts(cells: Arrow) -> Counter[str]:
    texts, counts = pc.value_counts(cells).flatten()
    return Counter(dict(zip(texts.to_pylist(), counts.to_pylist(), strict=True)))


def _sample_without(cells: Arrow, blanks: Collection[str]) -> Counter[str]:
    sample = Counter(sample_of(cells))
    found = [text for text in sample if label_key(text) in blanks]
    if sum(sample[text] for text in found) > sample.total() / 2:
        # A column that is mostly blank is judged by the cells that it does have.
        sample = Counter(sample_of(cells.filter(pc.invert(pc.is_in(cells, pa.array(found))))))
        found = [text for text in sample if label_key(text) in blanks]
    return Counter({text: count for text, count in sample.items() if text not in found})


def _mostly(sample: Counter[str], fits: Callable[[str], bool]) -> bool:
    """Whether the cells that do not fit are slips, rather than what the column is about."""
    odd = [count for text, count in sample.items() if not fits(text)]
    share = sum(odd) / sample.total()
    if len(sample) <= 12 and max(odd, default=0) > 1:  # a scale such as 1, 2, 3, "more"
        return share <= 0.02
    return share <= 0.2 or (share < 0.5 and len(odd) <= 3)


def _spellings(cells: Arrow, mark: DecimalMark) -> tuple[tuple[float, str], ...]:
    usual: dict[float, str] = {}
    for text, _ in _counts(cells).most_common(2 * FEW_NUMBERS):
        if not np.isnan(number := numbers.read_number(text, mark)):
            usual.setdefault(number, text.strip())
    return tuple(sorted((number, text) for number, text in usual.items() if text != spell(number)))
