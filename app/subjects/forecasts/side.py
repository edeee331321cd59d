"""The controls of a series."""

from ....engine.analysis.sequences.forecast import beyond_training, series_of
from ....engine.basics import counted
from ....engine.data.dataset import Dataset
from ....engine.data.windows import Framing
from ...controls.form import Form
from ...controls.widgets import button
from ...text import tip
from ..page import Desk
from ..summary import Summary, counts
from .commands import frame_table


class ForecastSide(Summary):
    subjects = ("forecast",)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        help = "The column to forecast, the window and further inputs."
        self.windows = button("Windows…", help, lambda: frame_table(desk))
        self.form = Form(desk.data.change_recipe, desk.document.refuse, ("validation", "test"))
        self.arrange(self.title, self.summary, self.windows, self.form)

    def present(self, data: Dataset) -> None:
        self.form.show_value(data.recipe)
        for control in (self.windows, self.form):
            control.setEnabled(data.table.rows > 0)
        framing = Framing.of(data)
        learned = "" if framing.form == "values" else f"the {framing.form} of "
        task = f"Forecasts {learned}“{framing.column}” from {counted(framing.window, 'step')}."
        notes = [*beyond_training(data), *series_of(data).notes()] if data.table.rows else []
        # The panel has room for one note.
        shown = [*notes[:1], *["…"] * (len(notes) > 1)]
        self.summary.setText(" ".join([task, counts(data, "Rows"), *shown]))
        self.summary.setToolTip(tip("\n".join(notes)) if notes else "")
