"""A new file's own columns, followed by what the model makes of each row.

This module imports Arrow, so the window imports it where it is first needed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from ...analysis.scoring.restoring import restoring_errors
from ...basics import Array, Progress, Refusal, counted, listed, part_of, unwatched
from ...data.pictures import FILE, PICTURE
from ...data.preparation import ClassTarget, Target
from ...data.readers import SUFFIXES, TEXT_SUFFIXES
from ...data.readers.cells import Arrow, Cells
from ...data.readers.options import AUTOMATIC, DecimalMark, ReadOptions
from ...files import replacing
from ...project.model import Model, Predictions
from ...project.new_data.pictures import pictures_for, takes_pictures
from ...project.new_data.rows import NewRows, read_new_rows
from .. import FORMATS
from ..destination import check_destination, refuse_project, refuse_source
from .delimited import write_table

# Beyond these, the order in which a processor adds up could make a row depend on its neighbours.
DIGITS = 12
_OTHER_FORMATS = {*SUFFIXES, *(each.suffix for each in FORMATS)} - {*TEXT_SUFFIXES, ".xlsx"}


@dataclass(frozen=True)
class Predicted:
    rows: int
    notes: tuple[str, ...]  # On how the file was read, and on rows that need a second look.


def predict_file(
    model: Model,
    source: Path,
    destination: Path | BinaryIO,
    options: ReadOptions = AUTOMATIC,
    progress: Progress = unwatched,
) -> Predicted:
    """Writes a workbook to a name that ends in .xlsx, tabs to .tsv, and otherwise CSV.

    A file is written in the source's dialect; a stream is for scripts, and always has commas.
    """
    if isinstance(destination, Path):
        _check(destination, source, model)
    if takes_pictures(model.project.data):
        return _predict_pictures(model, source, destination, progress)
    new = read_new_rows(model.project.data, source, options, part_of(progress, 0, 0.4))
    found = model.predictions(new.reading.table, part_of(progress, 0.4, 0.5))
    remarks = _remarks(model, new, found)
    table, numbers = _sheet(model, new, found, remarks)
    table, numbers = _lined_up(table, numbers, new.written)
    _write(table, numbers, new.reading.options, destination, part_of(progress, 0.5, 1))
    notes = list(new.reading.notes)
    if gaps := [name for name in model.columns if new.reading.table[name].missing]:
        notes.append(f"Missing cells of {listed(gaps)} were filled in as they were in training.")
    if len(table) > new.reading.table.rows:
        notes.append("Rows skipped within the table are left empty, so that the others line up.")
    if remarks:
        first = min(remarks)
        notes.append(
            f"See the column “{table.column_names[-1]}” for {counted(len(remarks), 'row')}, such "
            f"as row {new.written.row_numbers[first]} ({'; '.join(remarks[first])})."
        )
    return Predicted(new.reading.table.rows, tuple(notes))


def _predict_pictures(
    model: Model, source: Path, destination: Path | BinaryIO, progress: Progress
) -> Predicted:
    """Each picture goes by its file's name or, within one file, by its place."""
    data = model.project.data
    reading = pictures_for(data, source, part_of(progress, 0, 0.5), every_file=True)
    table, step = reading.table, part_of(progress, 0.5, 0.95)
    places = np.arange(1.0, table.rows + 1)
    first = (FILE, pa.array(table[FILE].labels), None) if FILE in table else None
    added: list[tuple[str, Arrow, Array | None]] = [first or (PICTURE, pa.array(places), places)]
    if data.subject == "restoring":
        errors = _rounded(restoring_errors(model, table, step))
        added.append(("error", pa.array(errors, from_pandas=True), errors))
    else:
        added += _answer_columns(model, model.predictions(table, step))
    sheet = pa.table({name: cells for name, cells, _ in added})
    numbers = {name: values for name, _, values in added if values is not None}
    _write(sheet, numbers, AUTOMATIC, destination, part_of(progress, 0.95, 1))
    return Predicted(table.rows, reading.notes)


def _check(destination: Path, source: Path, model: Model) -> None:
    check_destination(destination, [source])
    refuse_project(destination)
    refuse_source(destination, model.project.data)
    if destination.suffix.lower() in _OTHER_FORMATS:
        raise Refusal(f"Predictions are saved as .csv, .tsv or .xlsx, not as {destination.suffix}.")


def _lined_up(
    table: Arrow, numbers: dict[str, Array], source: Cells
) -> tuple[Arrow, dict[str, Array]]:
    """With an empty row for each skipped one, so that a column can be pasted beside the source."""
    before = np.searchsorted(source.row_numbers, source.gaps)
    double_spaced = len(table) > 2 and (np.diff(source.row_numbers) == 2).all()
    if not len(before) or double_spaced:
        return table, numbers
    rows = np.insert(np.arange(len(table)), before, -1)
    spaced = {name: np.insert(values, before, np.nan) for name, values in numbers.items()}
    return table.take(pa.array(rows, mask=rows < 0)), spaced


def _dialect(source: ReadOptions, suffix: str) -> tuple[str, DecimalMark]:
    """The source's separator and decimal mark, as far as the suffix allows."""
    decimal = source.decimal or ("," if source.separator == ";" else ".")
    if suffix in (".tsv", ".tab"):
        return "\t", decimal
    # Excel cuts a .csv file at commas or, where the comma is the decimal mark, at semicolons.
    if source.separator and source.separator in (",;" if suffix == ".csv" else ",;\t|"):
        return source.separator, decimal
    return ";" if decimal == "," else ",", decimal


def _write(
    table: Arrow,
    numbers: dict[str, Array],
    source: ReadOptions,
    destination: Path | BinaryIO,
    progress: Progress,
) -> None:
    if not isinstance(destination, Path):
        write_table(table, destination, progress=progress)
        return
    suffix = destination.suffix.lower()
    with replacing(destination) as file:
        if suffix == ".xlsx":
            from .workbook import write_workbook

            write_workbook(table, numbers, file, progress)
        else:
            write_table(table, file, *_dialect(source, suffix), progress)


def _remarks(model: Model, new: NewRows, found: Predictions) -> dict[int, list[str]]:
    preparation = model.project.data.preparation
    remarks = preparation.surprises(new.reading.table)
    for source in preparation.sources:
        for row, text in new.unreadable(source.name):
            remarks.setdefault(row, []).append(f"{source.name}: “{text}” is not a {source.type}")
    for row in np.flatnonzero(found.overflowed).tolist():
        remarks.setdefault(row, []).append("the numbers are too large for the network")
    return remarks


def _sheet(
    model: Model, new: NewRows, found: Predictions, remarks: dict[int, list[str]]
) -> tuple[Arrow, dict[str, Array]]:
    """The whole table, and by name the values of the columns that hold numbers."""
    added = list(_answer_columns(model, found))
    if remarks:
        notes = np.full(new.reading.table.rows, None, object)
        notes[list(remarks)] = ["; ".join(texts) for texts in remarks.values()]
        added.append(("note", pa.array(notes, pa.string()), None))
    # Scripts look for `prediction`, so it is a column of the input that gives way.
    own = {name: _free(name, {name for name, _, _ in added}, new) for name in new.written.columns}
    columns = {own[name]: cells for name, cells in new.written.columns.items()}
    numbers = {own[name]: values for name, values in new.numbers().items()}
    for name, cells, values in added:
        while name in columns:
            name += "_"
        columns[name] = cells
        numbers |= {} if values is None else {name: values}
    return pa.table(columns), numbers


def _free(name: str, taken: set[str], new: NewRows) -> str:
    if name not in taken:
        return name
    others = (f"{name} (input{f' {number}' * (number > 1)})" for number in count(1))
    return next(other for other in others if other not in (*taken, *new.written.columns))


def _answer_columns(model: Model, found: Predictions) -> Iterator[tuple[str, Arrow, Array | None]]:
    targets, lost = model.project.readout.targets, found.overflowed

    def named(stem: str, target: Target) -> str:
        return stem if len(targets) == 1 else f"{stem}_{target.column}"

    def rounded(name: str, values: Array) -> tuple[str, Arrow, Array]:
        values = np.where(lost, np.nan, _rounded(values))
        return name, pa.array(values, from_pandas=True), values

    for target, answers in zip(targets, found.answers, strict=True):
        if isinstance(target, ClassTarget):
            chosen = answers.astype(np.intp)
            numbers = np.where(lost, np.nan, np.take(target.numbers or np.nan, chosen, mode="clip"))
            labels = pa.array(target.classes).take(pa.array(chosen, mask=lost))
            yield named("prediction", target), labels, numbers
        else:
            yield rounded(named("prediction", target), answers)
    for target, probabilities in zip(targets, found.probabilities, strict=False):
        assert isinstance(target, ClassTarget)
        for label, shares in zip(target.classes, probabilities, strict=True):
            yield rounded(f"{named('probability', target)}_{label}", shares)


def _rounded(values: Array) -> Array:
    with np.errstate(all="ignore"):
        # Only up to 10²² is a power of ten exact.
        scale = 10 ** np.clip(DIGITS - np.ceil(np.log10(np.abs(values))), 0, 22)
        return np.asarray(np.round(values * scale) / scale)
