"""Making a forecast of a table, and going back. Each is one step to undo."""

from functools import partial

from ....engine.data.dataset import Origin
from ....engine.data.readers import read_table
from ....engine.data.recipe import Recipe
from ....engine.data.table import Table
from ....engine.data.windows import Framing, own_columns
from ....engine.project.edits import with_data
from ....engine.project.subjects import forecasts
from ...commands.kinds import TABLES
from ...dialogs.messages import file_to_open, refusals_told
from ...dialogs.waiting import wait_for
from ...jobs import Cancelled
from ..page import Desk
from .dialog import FramingDialog


def open_series(desk: Desk) -> None:
    """Not by way of a table, which a file with a single column could not be."""
    with refusals_told(desk.window):
        path = file_to_open(desk.window, "Open a series", desk.files.folder, TABLES)
        desk.files.folder = path.parent
        if not desk.data.may_bring_data():
            return
        read = partial(read_table, path)
        reading, options = desk.data.read_settled(f"Reading {path.name}…", read)
        origin = Origin(path.name, options=options, generated_names=reading.generated_names)
        framing = forecasts.framing_like(desk.document.project.data, reading.table)
        _frame(desk, origin, reading.table, framing)


def frame_table(desk: Desk) -> None:
    data = desk.document.project.data
    with refusals_told(desk.window):
        if data.subject == "forecast":
            _frame(desk, data.origin, own_columns(data), Framing.of(data), data.recipe)
        else:
            numbers = (name for name in data.recipe.targets if data.table[name].type == "number")
            framing = forecasts.proposed_framing(data.table, next(numbers, ""))
            _frame(desk, data.origin, data.table, framing)


def back_to_table(desk: Desk) -> None:
    data = desk.document.project.data
    with refusals_told(desk.window):
        project = wait_for(
            desk.window, desk.runner, "Preparing…", lambda _: forecasts.table_project(data)
        )
        desk.data.designs.replace("Go back to a table", project)


def _frame(
    desk: Desk, origin: Origin, given: Table, proposed: Framing, like: Recipe | None = None
) -> None:
    """With the recipe of the forecast that is open, its network stays."""
    dialog = FramingDialog(desk, given, proposed)
    accepted, table, framing = dialog.exec(), dialog.table, dialog.framing
    dialog.deleteLater()
    if not accepted or (like and table is given and framing == proposed):
        raise Cancelled
    prepare = partial(forecasts.forecast_data, origin, table, framing, like)
    data = wait_for(desk.window, desk.runner, "Making windows…", lambda _: prepare())
    if like:
        desk.runner.pause()
        desk.document.edit("Make windows", partial(with_data, data=data), restart=True)
    else:
        desk.data.use_series(data)
