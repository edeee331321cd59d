"""A forecast's scores in the column's own units, whatever its network learns from."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from msgspec import structs

from ...basics import Array, Progress, Refusal, counted, unwatched
from ...data.dataset import Dataset
from ...data.splits import Part
from ...data.table import Table
from ...data.windows import Framing, Series
from ...project.model import Model, Predictions
from ...project.new_data.series import one_step_on
from ..sequences.forecast import LAST, LINEAR, NETWORK, forecast, one_step, series_of
from .assessment import Assessment, Method
from .evaluation import WATCHED, owned_up
from .rivals import Contender

RIVALS: dict[Contender, str] = {"network": NETWORK, "linear": LINEAR, "baseline": LAST}


class SeriesAssessment(Assessment):
    def title(self, who: Contender) -> str:
        return RIVALS[who].capitalize()


def assess_forecast(model: Model, progress: Progress = unwatched) -> Assessment:
    """One step ahead on the test rows or, without any, on the validation rows."""
    data = model.project.data
    part = Part.TEST if data.count(Part.TEST) else Part.VALIDATION
    found = _on_part(model, part, one_step(model, progress))
    if part == Part.VALIDATION:
        found = replace(found, notes=(WATCHED, *found.notes))
    return owned_up(found, model.project)


def part_errors(model: Model) -> dict[str, dict[str, float]]:
    """As `Model.scores`, with the rivals' errors. Only the loss is about the network's output."""
    forecasts, scores = one_step(model), model.scores()
    for name, own in scores.items():
        found = _on_part(model, Part[name.upper()], forecasts).overall
        own |= {"r2": found()["r2"], "rmse": found()["rmse"]}
        own |= {
            "linear_rmse": found("linear")["rmse"],
            "last_value_rmse": found("baseline")["rmse"],
        }
    return scores


def assess_series(
    model: Model, table: Table, steps: int | None = None, progress: Progress = unwatched
) -> Assessment:
    """One step ahead on every row, or else on the last `steps`, forecast from before them."""
    data, framing = model.project.data, Framing.of(model.project.data)
    if steps is None:
        truth, how = table[framing.column].values, "each forecast one step ahead"
        forecasts = dict(zip((NETWORK, LAST), one_step_on(model, table, progress), strict=True))
    else:
        start = Series.of(table, framing).end - steps
        ahead = forecast(model, steps, start, table, progress)
        if ahead.steps[0] != start:
            raise Refusal(
                f"The series is too short to have a window before its last {steps:,} steps."
            )
        truth, forecasts, how = ahead.targets, ahead.values, "all forecast from before the first"
    found = _scored(model, truth, forecasts, "table", "row", f"of the given series, {how}")
    if data.table.rows and _holds_training_rows(data, truth):
        note = "The series seems to hold the rows that were trained on, so the score flatters."
        return replace(found, notes=(note, *found.notes))
    return found


def _holds_training_rows(data: Dataset, values: Array) -> bool:
    """By pairs of neighbours, in either order of time. Single values recur by nature."""
    trained = set(pairwise(series_of(data).values[data.rows(Part.TRAIN)].tolist()))
    given = {*pairwise(values.tolist()), *pairwise(values[::-1].tolist())}
    return len(trained & given) > 0.9 * len(trained)


def _on_part(model: Model, part: Part, forecasts: dict[str, Array]) -> Assessment:
    data = model.project.data
    truth = np.where(data.parts == part, series_of(data).values, np.nan)
    method: Method = "test" if part == Part.TEST else "table"
    how = "later than those trained on, each forecast one step ahead"
    return _scored(model, truth, forecasts, method, f"{part.name.lower()} row", how)


def _scored(
    model: Model, truth: Array, forecasts: dict[str, Array], method: Method, noun: str, how: str
) -> Assessment:
    if not len(rows := np.flatnonzero(~np.isnan(truth + forecasts[LAST]))):
        raise Refusal(f"No {noun} has both a value and a window before it, so there is no score.")
    readout, column = model.project.readout, Framing.of(model.project.data).column
    readout = replace(readout, targets=(structs.replace(readout.targets[0], column=column),))
    contenders = {
        who: Predictions(forecasts[name][None, rows])
        for who, name in RIVALS.items()
        if name in forecasts
    }
    source = f"On {counted(len(rows), noun)} {how}."
    found = SeriesAssessment(readout, rows, truth[None, rows], contenders, method, source)
    if found.overall()["rmse"] < found.overall("baseline")["rmse"]:
        return found
    return replace(found, notes=("The network does no better than repeating the last value.",))
