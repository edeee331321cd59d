"""Decides from samples how each column is to be read. One column can show how to read another."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import TypeVar

import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from ...basics import Progress, listed
from ..table import ColumnType
from . import dates, numbers
from .cells import Arrow, Cells, as_text, holds_numbers, sample_of
from .options import DecimalMark, ReadOptions
from .words import NO_VALUE, label_key

Vote = TypeVar("Vote")


@dataclass
class Guess:
    # None leaves the choice between category and text, which takes the whole column.
    type: ColumnType | None
    sample: Counter[str]
    decimal: DecimalMark | None = None
    day_first: bool | None = None
    notes: tuple[str, ...] = ()


def guess_columns(cells: Cells, progress: Progress) -> tuple[dict[str, Guess], ReadOptions]:
    """A guess for each column, and the options with the decimal mark and date order filled in."""
    options = cells.options
    guesses: dict[str, Guess] = {}
    for name, column in cells.columns.items():
        progress(len(guesses) / len(cells.columns))
        guesses[name] = _guess(name, column, options)
    decimal = options.decimal or _commonest(guess.decimal for guess in guesses.values())
    day_first = _commonest([options.day_first, *(guess.day_first for guess in guesses.values())])
    for name, guess in guesses.items():
        where = f"in column “{name}”"
        if guess.type == "number" and guess.decimal is None:
            decimal = decimal or numbers.customary_mark(guess.sample, options.separator, where)
            guess.decimal = decimal
        if guess.type == "date" and guess.day_first is None:
            if day_first is None:
                day_first = _order_of_all(cells.columns[name], guess, where)
            guess.day_first = day_first
    return guesses, replace(options, decimal=decimal, day_first=day_first)


def _guess(name: str, column: Arrow, options: ReadOptions) -> Guess:
    forced = options.types.get(name)
    if holds_numbers(column) and forced in (None, "number"):
        return Guess("number", Counter())
    sample = _sample_without(as_text(column), {""} if name in options.literal else NO_VALUE)
    guess = Guess(forced, sample) if forced else _guess_type(name, sample)
    if guess.type == "number":
        guess.decimal = options.decimal or numbers.evident_mark(sample)
    if guess.type == "date" and options.day_first is None:
        guess.day_first = dates.evident_order(sample)
    return guess


def _guess_type(name: str, sample: Counter[str]) -> Guess:
    if sample and not _mostly(sample, numbers.is_number):
        return Guess("date" if _mostly(sample, dates.is_date) else None, sample)
    if len(units := numbers.units_in(sample)) > 1:
        note = f"“{name}” is not read as numbers, because it mixes {listed(units)}."
        return Guess(None, sample, notes=(note,))
    if code := _padded_code(sample):
        note = (
            f"“{name}” is read as codes, not amounts, because of the leading zero in “{code}”. "
            "If they are amounts, set its type to number."
        )
        return Guess(None, sample, notes=(note,))
    return Guess("number", sample)


def _padded_code(sample: Counter[str]) -> str | None:
    """Such as the postcode 01067. Two digits, as in 01, are more often a month or an hour."""
    texts = [text.strip() for text in sample]
    code = next((text for text in texts if re.fullmatch(r"0\d\d+", text)), None)
    return code if code and all(map(str.isdecimal, filter(numbers.is_number, texts))) else None


def _order_of_all(column: Arrow, guess: Guess, where: str) -> bool | None:
    """Before the user is asked, every date gets the chance to show the order."""
    if not dates.doubtful_dates(guess.sample):
        return None
    texts = as_text(column).unique()[:100_000].to_pylist()
    evident = dates.evident_order(texts)
    return dates.customary_order(texts, where) if evident is None else evident


def _commonest(votes: Iterable[Vote | None]) -> Vote | None:
    counts = Counter(vote for vote in votes if vote is not None)
    return counts.most_common(1)[0][0] if counts else None


def _sample_without(cells: Arrow, blanks: Collection[str]) -> Counter[str]:
    sample = Counter(sample_of(cells))
    found = [text for text in sample if not text[-1:].isdigit() and label_key(text) in blanks]
    if 2 * sum(sample[text] for text in found) > sample.total():
        # A column that is mostly blank is judged by the cells that it does have.
        return _sample_without(cells.filter(pc.invert(pc.is_in(cells, pa.array(found)))), blanks)
    for text in found:
        del sample[text]
    return sample


def _mostly(sample: Counter[str], fits: Callable[[str], bool]) -> bool:
    """Whether the cells that do not fit are slips, rather than what the column is about."""
    odd = [count for text, count in sample.items() if not fits(text)]
    share = sum(odd) / sample.total()
    if len(sample) <= 12 and max(odd, default=0) > 1:  # a scale such as 1, 2, 3, "more"
        return share <= 0.02
    return share <= 0.2 or (share < 0.5 and len(odd) <= 3)
