"""What the commands do for forecasts. Every value and error is in the column's own units."""

import sys
from argparse import Namespace
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec import structs

from ....engine.analysis.scoring.assessment import Assessment
from ....engine.analysis.scoring.series import assess_forecast, assess_series, part_errors
from ....engine.analysis.sequences.forecast import NETWORK, beyond_training, forecast, series_of
from ....engine.basics import Array, Refusal, counted
from ....engine.data.dataset import Dataset
from ....engine.data.table import Table
from ....engine.data.windows import Framing, Series, own_columns
from ....engine.export.destination import check_destination, refuse_source
from ....engine.export.tables.delimited import write_table
from ....engine.files import replacing
from ....engine.kinds import changed
from ....engine.project.edits import with_data
from ....engine.project.model import Model
from ....engine.project.new_data.rows import NewRows
from ....engine.project.new_data.series import one_step_on, read_series, timed_by
from ....engine.project.project import Project
from ....engine.project.subjects.forecasts import forecast_data, forecast_project, proposed_framing
from ..options import columns_named, reading_options
from ..output import note, progress_bar
from ..train_options import with_chosen_recipe
from . import tables

scores, assessment = part_errors, assess_forecast


def project_for(before: Project | None, arguments: Namespace) -> Project:
    own = before if before and before.data.subject == "forecast" else None
    if arguments.data:
        keeps = own and not arguments.forecast
        reading = _read(own.data, arguments).reading if own and keeps else tables.read(arguments)
        origin, table = tables.origin_of(reading, arguments), reading.table
        note(*(() if keeps else reading.notes))
    elif before and (own or before.tabular):
        origin, table = before.data.origin, own_columns(before.data)
    else:
        raise Refusal("--forecast needs a table, with --data.")
    old = Framing.of(own.data) if own else None
    framing = _framing(table, old, arguments)
    if own and framing == old and not arguments.data:
        data = own.data
    else:
        data = forecast_data(origin, table, framing, own.data.recipe if own else None)
    framed: dict[str, Any] = {"include": [], "ignore": [], "time_column": None, "split": None}
    data = with_chosen_recipe(data, Namespace(**vars(arguments) | framed))
    if not own:
        return forecast_project(data)
    return own if data is own.data else with_data(own, data)


def _framing(table: Table, old: Framing | None, arguments: Namespace) -> Framing:
    if arguments.split == "random":
        raise Refusal(
            "A forecast is split in time order, as a random split would show it the future."
        )
    time = "" if arguments.split == "row-order" else None
    if arguments.time_column:
        (time,) = columns_named(table, [arguments.time_column])
    named = columns_named(table, [arguments.forecast])[0] if arguments.forecast else ""
    if old and named in ("", old.column):
        framing = structs.replace(old, time=old.time if old.time in table else "")
    else:
        framing = proposed_framing(table, named, time)
    others = dict.fromkeys((*framing.others, *columns_named(table, arguments.include)))
    ignored = columns_named(table, arguments.ignore)
    given = {"time": time, "window": arguments.window, "form": arguments.learn_from}
    changes = {name: value for name, value in given.items() if value is not None}
    return changed(framing, others=tuple(x for x in others if x not in ignored), **changes)


def notes(data: Dataset) -> list[str]:
    framing = Framing.of(data)
    order = f"“{framing.time}”" if framing.time else "the order of the rows"
    told = (
        f"Forecasting “{framing.column}” from its {framing.form} in the "
        f"{counted(framing.window, 'step')} before, by {order}."
    )
    return [told, *series_of(data).notes(), *beyond_training(data)]


def _read(data: Dataset, arguments: Namespace) -> NewRows:
    with progress_bar("Reading") as progress:
        new = read_series(data, arguments.data, reading_options(arguments), progress)
    note(*new.reading.notes)
    if (time := data.recipe.time_column) and time not in new.reading.table:
        note(f"The data has no “{time}”, so its rows are taken in their order, from early to late.")
    return new


def _given(model: Model, arguments: Namespace) -> tuple[Model, NewRows]:
    new = _read(model.project.data, arguments)
    model = timed_by(model, new.reading.table)
    note(*Series.of(new.reading.table, Framing.of(model.project.data)).notes())
    return model, new


def evaluate(model: Model, arguments: Namespace) -> Assessment:
    model, new = _given(model, arguments)
    with progress_bar("Scoring") as progress:
        return assess_series(model, new.reading.table, arguments.steps, progress)


def predict(model: Model, arguments: Namespace) -> None:
    if out := arguments.out:
        check_destination(out, [arguments.data] if arguments.data else [])
        refuse_source(out, model.project.data)
        if out.resolve().suffix.lower() != ".csv":
            raise Refusal("A forecast is saved in a file that ends in .csv.")
    model, new = _given(model, arguments) if arguments.data else (model, None)
    if arguments.steps is not None:
        found = forecast(model, arguments.steps, table=new.reading.table if new else None)
        clock, values = found.series.clock, found.values[NETWORK]
        own = {clock.column.name: pa.array(map(clock.text, found.times))}
        note(*filter(None, [found.caveat]))
    elif new:
        own, values = dict(new.written.columns), one_step_on(model, new.reading.table)[0]
        note("Each row is forecast from the rows before it. For the future, give --steps N.")
    else:
        raise Refusal("Give --steps N for the future, or a series to forecast row by row.")
    sheet = _sheet(own, values)
    if not out:
        write_table(sheet, sys.stdout.buffer)
        return
    with replacing(out) as file:
        write_table(sheet, file)
    print(f"Wrote {counted(len(values), 'prediction')} to “{out}”.")


def _sheet(own: dict[str, Any], values: Array) -> Any:
    names = [f"{name} (input)" if name == "prediction" else name for name in own]
    cells = pa.array([f"{x:.12g}" if np.isfinite(x) else "" for x in values])
    return pa.table([*own.values(), cells], names=[*names, "prediction"])
