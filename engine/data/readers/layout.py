"""Finds the table on a page of cells, and says which rows and columns it left out."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from ...basics import Array, Progress, Refusal, counted, listed, unwatched
from .cells import Arrow, Cells, distinct_names
from .margins import Pattern, Row
from .options import Ambiguous, ReadOptions
from .subtotals import find_subtotals, label_column

TOP_ROWS = 160
BOTTOM_ROWS = 20


def find_table(
    page: Sequence[Arrow], options: ReadOptions, progress: Progress = unwatched
) -> Cells:
    """`page` is columns of text, from the first row of a file or sheet to its last."""
    height = len(page[0]) if page else 0
    empty = _rows_like(page, [""] * len(page), np.arange(height))
    places = np.delete(np.arange(height), empty)
    if not len(places):
        raise Refusal("There is no table: every cell is empty.")
    header, places, notes = _body(page, places, options, progress)
    if len(inside := empty[(empty > places[0]) & (empty < places[-1])]):
        notes.append(f"Skipped {_rows(inside, 'empty row')}.")
    kept = _kept_columns(page, header, places, progress)
    names, name_notes = distinct_names([header.cells[place] if header else "" for place in kept])
    notes += name_notes
    # Margins to the left and right are not worth a note.
    if gaps := max(kept) - min(kept) + 1 - len(kept):
        notes.append(f"Skipped {counted(gaps, 'empty column')} without a name.")
    return Cells(
        dict(zip(names, kept.values(), strict=True)),
        places + 1,
        replace(options, header=header is not None),
        tuple(notes),
        generated_names=header is None,
        places=tuple(map(dict(zip(kept, names, strict=True)).get, range(len(page)))),
        gaps=_gaps(places, empty, header) + 1,
    )


def _gaps(places: Array, empty: Array, header: Row | None) -> Array:
    """The places that were skipped between the names and the last row of data."""
    leading = empty[(empty >= header.number) & (empty < places[0])] if header else empty[:0]
    if places[-1] - places[0] < len(places):
        return leading
    span = np.arange(places[0], places[-1])
    return np.append(leading, np.setdiff1d(span, places, assume_unique=True))


def _body(
    page: Sequence[Arrow], places: Array, options: ReadOptions, progress: Progress
) -> tuple[Row | None, Array, list[str]]:
    """The row of names, the places of the data rows, and notes on the rest."""
    top = _rows_at(page, places[:TOP_ROWS])
    progress(0)
    pattern = Pattern(top)
    start = pattern.title_rows(top)
    notes = _skipped(top[:start], "above the table")
    header = None
    if pattern.is_header(top[start], options.types) if options.header is None else options.header:
        header, start = top[start], start + 1
        if start + 1 < len(top) and pattern.is_units(top[start]):
            notes += _skipped([top[start]], "of units or second names")
            start += 1
    else:
        notes.append("The table has no row of names, so its columns are numbered.")
    places = places[start:]
    if header and len(again := _rows_like(page, header.cells, places)) and len(page) > 1:
        notes.append(f"Skipped {_rows(again, 'repeated header')}.")
        places = np.setdiff1d(places, again, assume_unique=True)
    if not len(places):
        raise _no_data(top[start - 1], options)
    bottom = _rows_at(page, places[-BOTTOM_ROWS:])
    footer = pattern.footer_rows(bottom)
    notes += _skipped(bottom[len(bottom) - footer :], "below the table")
    places = places[: len(places) - footer]
    if (labels := label_column([*top[start:], *bottom], pattern)) is not None:
        places, more = _without_subtotals(page, places, labels, pattern)
        notes += more
    return header, places, notes


def _without_subtotals(
    page: Sequence[Arrow], places: Array, labels: int, pattern: Pattern
) -> tuple[Array, list[str]]:
    totals, doubtful = find_subtotals([_take(column, places) for column in page], labels, pattern)
    if len(totals) == len(places):  # Then the totals are the data.
        return places, []
    notes = [f"Skipped {_rows(places[totals], 'subtotal')}."] if len(totals) else []
    if len(doubtful):
        notes.append(
            f"Kept {_rows(places[doubtful], 'row')} labelled like a total, as the rows above do "
            "not add up to it. Delete any that is no data."
        )
    return np.delete(places, totals), notes


def _kept_columns(
    page: Sequence[Arrow], header: Row | None, places: Array, progress: Progress
) -> dict[int, Arrow]:
    """By their places on the page, those that have a name or a cell."""
    kept = {}
    for place, column in enumerate(page):
        progress(place / len(page))
        cells = _take(column, places)
        if (header and header.cells[place].strip()) or not _is_empty(cells):
            kept[place] = cells
    return kept


def _take(column: Arrow, places: Array) -> Arrow:
    # Arrow joins all of a column's pieces in order to take from it, so cut it down first.
    span = column[places[0] : places[-1] + 1]
    return span if len(span) == len(places) else span.take(places - places[0])


def _is_empty(cells: Arrow) -> bool:
    parts = (cells[:TOP_ROWS], cells)
    return all(pc.all(pc.equal(pc.utf8_trim_whitespace(part), "")).as_py() for part in parts)


def _rows_at(page: Sequence[Arrow], places: Array) -> list[Row]:
    rows = zip(*(_take(column, places).to_pylist() for column in page), strict=True)
    return [Row(place + 1, cells) for place, cells in zip(places.tolist(), rows, strict=True)]


def _rows_like(page: Sequence[Arrow], cells: Sequence[str], places: Array) -> Array:
    """Those of the places at which the page has just these cells."""
    for column, cell in zip(page, cells, strict=True):
        if len(places):
            same = pc.equal(pc.utf8_trim_whitespace(_take(column, places)), cell.strip())
            places = places[np.array(same)]
    return places


def _rows(places: Array, noun: str) -> str:
    first = "first at " if len(places) > 1 else ""
    return f"{counted(len(places), noun)} ({first}row {places[0] + 1})"


def _skipped(rows: Sequence[Row], where: str) -> list[str]:
    texts = [" ".join(row.filled)[:60] for row in rows]
    return [f"Skipped {counted(len(rows), 'row')} {where}: {listed(texts)}."] if rows else []


def _no_data(header: Row, options: ReadOptions) -> Refusal:
    cause = f"There are column names ({listed(header.filled)}) but no rows of data."
    if options.header:
        return Refusal(cause)
    return Ambiguous(f"{cause} If that row is data, say that there is no header.", "header")
