"""Tells a table's rows from what stands around them: titles, names, units, totals, footnotes."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from .dates import is_date
from .numbers import is_number
from .words import NO_VALUE, label_key

Kind: TypeAlias = Literal["blank", "number", "date", "word"]
MOST_TITLE_ROWS = 60
TOTAL = r"(grand |sub-?)?totals?|sum|(zwischen)?summe|gesamt|totale|totaal|i alt|итого|合计|合計"
_TOTAL = re.compile(rf"({TOTAL}):?")
# These can also be the labels of true rows, as in a short table of low, average and high.
_AVERAGE = re.compile(r"(average|mean):?")
_REMARK = re.compile(r"^([*#©(\[]|```|(source|note|data)s?\b)|:( |$)|(\S+ ){4}", re.IGNORECASE)


class Row(NamedTuple):
    number: int
    cells: Sequence[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


@lru_cache(4096)
def kind_of(cell: str) -> Kind:
    if is_number(cell):
        return "number"
    return "blank" if label_key(cell) in NO_VALUE else "date" if is_date(cell) else "word"


class Pattern:
    """What a table's rows look like, going by some of them."""

    def __init__(self, rows: Sequence[Row]) -> None:
        # The lower half is the part least likely to hold titles.
        lower = rows[len(rows) // 2 :]
        kinds = [_usual_kind(cells) for cells in zip(*(row.cells for row in lower), strict=True)]
        self.typed = {place: kind for place, kind in enumerate(kinds) if kind in ("number", "date")}
        self.worded = [place for place, kind in enumerate(kinds) if kind == "word"]
        self.width = max(len(row.filled) for row in lower)
        self._rows = rows

    def title_rows(self, rows: Sequence[Row]) -> int:
        """How many rows stand above the table's first, be that its names or data."""
        lone = next((place for place, row in enumerate(rows) if not self._is_caption(row)), 0)
        start, widest, narrow = lone, 0, max(2, self.width / 2)
        for place, row in enumerate(rows[:-1][:MOST_TITLE_ROWS]):
            size = len(set(row.filled))
            after_gap = place > 0 and row.number > rows[place - 1].number + 1
            set_apart = after_gap and bool(self.typed) and size >= self.width - 1
            if place >= lone and self._is_all_words(row):
                start = place if set_apart or (widest < size and widest <= narrow) else start
            widest = max(widest, size) if place >= lone else 0
            if size > narrow and (self._values_in(row) or not self.typed):
                break
        return start

    def is_header(self, row: Row, expected: Collection[str]) -> bool:
        if any(cell in expected and not is_number(cell) for cell in row.filled):
            return True
        words = self._words_in(row)
        recurring = sum(self._recurs(row, place) for place in self.worded)
        if not self.typed:
            return 2 * recurring < max(1, len(self.worded))
        if words and words >= self._values_in(row):
            return words > self._values_in(row) or not recurring
        return not recurring and (self._has_numbers_for_names(row) or bool(words and self.worded))

    def is_units(self, row: Row) -> bool:
        """A second row of names, such as "cm", "kg", where the numbers should have begun."""
        if self._values_in(row) or any(self._recurs(row, place) for place in self.worded):
            return False
        bracketed = all(re.fullmatch(r"[(\[].*[)\]]", cell) for cell in row.filled)
        ruled = all(re.fullmatch(r"[-=:_ ]+", cell) for cell in row.filled)
        digits = any(re.search(r"\b\d", row.cells[place]) for place in self.typed)
        alone = not any(row.cells[place].strip() for place in self.worded)
        return bracketed or ruled or (not digits and self._words_in(row) >= (1 if alone else 2))

    def footer_rows(self, rows: Sequence[Row]) -> int:
        """How many of the last rows are totals or remarks."""
        count = 0
        for above, row in reversed(list(pairwise(rows))):
            if not (self._is_total(row) or self._is_remark(row, row.number > above.number + 1)):
                break
            count += 1
        return count

    def _is_caption(self, row: Row) -> bool:
        if row.filled[0].startswith("```"):
            return True
        # The names of two columns look like a caption if the first, an index, has none.
        lone = len(row.filled) == 1 and not (self.width == 2 and row.cells[-1].strip())
        comment = row.filled[0].startswith("#") and len(row.filled) < self.width
        return comment or (lone and self.width > 1 and not self._holds_data(row))

    def _is_total(self, row: Row) -> bool:
        label = row.filled[0]
        place = [cell.strip() for cell in row.cells].index(label)
        key = label_key(label)
        named = _TOTAL.fullmatch(key) or (_AVERAGE.fullmatch(key) and len(self._rows) > 10)
        others = [row.cells[other] for other in self.worded if other != place]
        unique = not "".join(others).strip() and not self._recurs(row, place)
        return bool(named) and unique and self._values_in(row) > 0

    def _is_remark(self, row: Row, after_gap: bool) -> bool:
        first = row.filled[0]
        if first.startswith("```"):
            return True
        if len(row.filled) > max(1, min(2, self.width - 2)) or self._holds_data(row):
            return False
        if not after_gap and not row.cells[min([*self.typed, *self.worded], default=0)].strip():
            return False
        if self.width == 1:
            return bool(self.typed and _REMARK.search(first))
        misplaced = len(row.filled) == 1 and self._words_in(row) > 0
        return after_gap or misplaced or bool(_REMARK.search(first))

    def _holds_data(self, row: Row) -> bool:
        return self._values_in(row) > 0 or any(self._recurs(row, place) for place in self.worded)

    def _is_all_words(self, row: Row) -> bool:
        return not self._values_in(row) and (not self.typed or self._words_in(row) > 0)

    def _values_in(self, row: Row) -> int:
        return sum(kind_of(row.cells[place]) == kind for place, kind in self.typed.items())

    def _words_in(self, row: Row) -> int:
        """Counts only those that stand where a number or a date belongs."""
        kinds = ((kind_of(row.cells[place]), kind) for place, kind in self.typed.items())
        return sum(found not in ("blank", kind) for found, kind in kinds)

    def _recurs(self, row: Row, place: int) -> bool:
        cell = row.cells[place].strip()
        others = (other for other in self._rows if other.cells != row.cells)
        return bool(cell) and any(other.cells[place].strip() == cell for other in others)

    def _has_numbers_for_names(self, row: Row) -> bool:
        """Such as years, wavelengths, or 0, 1, 2 as pandas writes them."""
        places = [place for place in self.typed if row.cells[place].strip().isdecimal()]
        run = [float(row.cells[place].strip()) for place in places]
        steps = {after - before for before, after in pairwise(run)}
        if len(steps) != 1 or min(steps) <= 0:
            return False
        below = [other.cells[place] for other in self._rows if other != row for place in places]
        if run[0] >= 1900 and run[-1] <= 2100:
            # Some amounts look like years by chance; in a column of years all do.
            years = sum(bool(re.fullmatch(r"(19|20)\d\d", cell.strip())) for cell in below)
            return 2 * years < max(1, len(below))
        from_zero = run[0] == 0 and steps == {1}
        beside_a_name = self._words_in(row) > 0 or not row.cells[0].strip()
        fractions = sum("." in cell or "," in cell for cell in below) > 0.9 * len(below)
        stands_out = fractions and (len(below) >= 10 if from_zero else len(run) >= 3)
        return (from_zero and beside_a_name) or (stands_out and (from_zero or bool(self.worded)))


def _usual_kind(cells: Sequence[str]) -> Kind:
    kinds = Counter(kind_of(cell) for cell in cells[:24] if cell.strip())
    values: list[Kind] = ["number", "date", "word"]
    usual = max(values, key=kinds.__getitem__)
    return usual if kinds[usual] else "blank"
