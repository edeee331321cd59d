"""Turns cells into typed columns, and accounts for each cell that is not taken at face value."""

from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from ...basics import Array, Progress, Refusal, counted, listed, part_of, unwatched
from ..table import Column, Table, spell
from . import dates, numbers
from .cells import Arrow, Cells, as_text, holds_numbers
from .conversion import contents
from .guesses import Guess, guess_columns
from .labels import read_declared, read_labels
from .limits import BYTES_A_CELL, check_room
from .options import DecimalMark, Reading, ReadOptions
from .parallel import in_parallel
from .sparse import spread
from .words import MISSING, NO_VALUE, label_key, tidy

# A number column with no more distinct values than this may be used as classes.
FEW_NUMBERS = 100


def interpret(cells: Cells, asked: ReadOptions, progress: Progress = unwatched) -> Reading:
    if not cells.columns or not len(cells.row_numbers):
        raise Refusal("The table has no rows of data.")
    check_room(BYTES_A_CELL * len(cells.row_numbers) * len(cells.columns))
    guesses, options = guess_columns(cells, part_of(progress, 0, 0.2))
    read = in_parallel(
        lambda name: _read(name, cells, guesses[name]),
        guesses,
        len(guesses),
        part_of(progress, 0.2, 1),
    )
    progress(1)
    table = Table(tuple(column for column, _ in read))
    notes = (*cells.notes, *(note for _, column_notes in read for note in column_notes))
    # What a file declares about its own columns is no choice to carry over to the next file.
    options = replace(options, types=asked.types, literal=asked.literal)
    return Reading(table, notes, cells.sheets, options, cells.generated_names)


def _read(name: str, cells: Cells, guess: Guess) -> tuple[Column, list[str]]:
    rows = cells.row_numbers
    if (given := cells.given.get(name)) is None:
        return _read_cells(name, cells, guess, rows)
    first_left_out = np.count_nonzero(given == np.arange(len(given)))
    places = np.append(given, first_left_out)[: len(cells.columns[name])]
    column, notes = _read_cells(name, cells, guess, rows[places])
    return column.with_values(spread(column.values, given, len(rows))), notes


def _read_cells(name: str, cells: Cells, guess: Guess, rows: Array) -> tuple[Column, list[str]]:
    source = cells.columns[name]
    blanks: Collection[str] = NO_VALUE
    notes: list[str] = []
    if guess.type == "number" and holds_numbers(source):
        return _stored_numbers(name, source, rows)
    source = as_text(source)
    if guess.type == "number":
        column, notes = _numbers(name, source, guess)
    elif guess.type == "date":
        column = Column(name, "date", dates.read_dates(source, bool(guess.day_first)))
    elif guess.type == "category" and name in cells.declared:
        column, blanks = read_declared(name, source, cells.declared[name]), ()
    else:
        missing = {""} if name in cells.options.literal else MISSING
        column, notes = read_labels(name, source, guess.type, missing)
    return column, [*guess.notes, *notes, *_unread(column, source, blanks, rows)]


def _stored_numbers(name: str, source: Arrow, rows: Array) -> tuple[Column, list[str]]:
    stored = source.to_numpy()
    column = Column(name, "number", stored.astype(np.float64))
    if not (infinite := np.isinf(stored)).any():
        return column, []
    column.values[infinite] = np.nan
    texts = as_text(source.filter(infinite))
    return column, list(_unread(column.take(infinite), texts, NO_VALUE, rows[infinite]))


def _numbers(name: str, cells: Arrow, guess: Guess) -> tuple[Column, list[str]]:
    mark, notes = guess.decimal or ".", []
    values, unusual = numbers.read_numbers(cells, mark)
    if units := numbers.units_in(unusual):
        how = "as fractions: 50% is 0.5" if units == ["%"] else f"without {listed(units)}"
        notes.append(f"The numbers of “{name}” are read {how}.")
    nils = [tidy(text) for text in unusual if numbers.is_nil(text)]
    for text in numbers.doubtful_numbers(unusual)[:1] + nils[:1]:
        notes.append(f"In “{name}”, “{text}” is read as {spell(numbers.read_number(text, mark))}.")
    if durations := [text.strip() for text in unusual if ":" in text]:
        text = max(durations, key=numbers.read_number)
        unit = "seconds" if text.count(":") == 2 else "their smaller unit"
        value = spell(numbers.read_number(text))
        notes.append(f"The times of “{name}” are counted in {unit}: “{text}” is {value}.")
    spellings = _spellings(cells, mark) if len(guess.sample) <= FEW_NUMBERS else ()
    return Column(name, "number", values, spellings=spellings), notes


def _spellings(cells: Arrow, mark: DecimalMark) -> tuple[tuple[float, str], ...]:
    if all(map(_are_plain_counts, cells.chunks)):
        return ()
    texts, counts = pc.value_counts(cells).flatten()
    if len(texts) > 2 * FEW_NUMBERS:
        return ()
    usual: dict[float, str] = {}
    for text in texts.take(np.argsort(-counts.to_numpy(), kind="stable")).to_pylist():
        if not np.isnan(number := numbers.read_number(text, mark)):
            usual.setdefault(number, text.strip())
    return tuple(sorted((number, text) for number, text in usual.items() if text != spell(number)))


def _are_plain_counts(cells: Arrow) -> bool:
    """Spelled as `spell` would. That is far quicker to see in the bytes than cell by cell."""
    offsets, text = contents(cells)
    written, lengths = text[offsets[0] : offsets[-1]], np.diff(offsets)
    digits = ((written >= ord("0")) & (written <= ord("9"))).all()
    padded = ord("0") in text.take(offsets[:-1].compress(lengths > 1))
    return bool(digits and not padded and lengths.max(initial=0) < 16)


def _unread(column: Column, source: Arrow, blanks: Collection[str], rows: Array) -> Iterator[str]:
    """Notes on the cells that hold something and yet have no value."""
    unread = np.isnan(column.values)
    if unread.any():
        unread &= np.asarray(pc.binary_length(source)) > 0
    if not unread.any():
        return
    cells = pc.utf8_trim_whitespace(source.filter(unread))
    examples = [text for text in cells.unique()[:1000].to_pylist() if text]
    words = [text for text in examples if label_key(text) in blanks]
    is_word = np.array(pc.is_in(cells, pa.array(words, pa.string())))
    if words:
        yield _missing_note(column, int(is_word.sum()), f"with {listed(words)}") + "."
    if len(odd := rows[unread][~is_word & np.array(pc.not_equal(cells, ""))]):
        expected = "declared category" if column.type == "category" else column.type
        shown = listed([text[:40] for text in examples if text not in words])
        where = f"{'first in ' if len(odd) > 1 else ''}row {odd[0]}"
        yield _missing_note(column, len(odd), f"without a {expected}") + f": {shown} ({where})."


def _missing_note(column: Column, count: int, which: str) -> str:
    verb = "counts" if count == 1 else "count"
    return f"In “{column.name}”, {counted(count, 'cell')} {which} {verb} as missing"
