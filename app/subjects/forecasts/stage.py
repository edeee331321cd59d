"""The forecast against the target over time, and its error beside the rivals'."""

from functools import partial

from ....engine.analysis.sequences.forecast import LAST, LINEAR, MOST_STEPS, NETWORK, forecast
from ....engine.analysis.sequences.outlook import Outlook
from ....engine.basics import Refusal, counted
from ....engine.data.table import Table
from ...controls.fields import NumberField, by_one
from ...controls.widgets import STRETCH, column, explain, holding, row
from ...dialogs.messages import file_to_write, refusals_told
from ...dialogs.waiting import wait_for
from ...document import Change, Notice
from ...jobs import Task
from ...plots.asking import AskingView
from ...plots.controls import Label, Tabs, switch
from ...plots.legend import LINE_HEIGHT, Entry, Key, Legend
from ...plots.posing import hinting, screen_only
from ...plots.shapes import show_nothing
from ...plots.steady import Steady
from ...plots.view import HEADER_HEIGHT
from ...text import number, tip
from ..page import Desk
from . import applies
from .chart import SeriesChart, colours_of

ZOOMS = {
    "All": "The whole series.",
    "Held out": "The rows that training has not seen, and what comes after them.",
    "Close": "The forecast of several steps, and what comes just before it.",
}
HINT = "Click the chart to forecast from there."
MOST_ROWS_SHOWN_WHOLE = 500
# For each entry of the legend: its share of the width, and its help.
LINES = (
    (5, "The values in the table."),
    (9, "The network's output for each row, from the true values before it."),
    (10, "The network's forecast, each step from its own outputs before."),
    (6, "Linear autoregression's forecast of the same steps."),
)
BRIEFLY = {NETWORK: "network", LINEAR: "linear", LAST: "last value"}
ERRORS = (
    "The root mean squared error one step ahead. Linear autoregression is fitted on the training "
    "rows, and sees the same windows as the network."
)


class ForecastStage(AskingView[Outlook]):
    share, pause = 0.2, 60

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.document, desk.runner, "Forecast")
        self._desk = desk
        self._table: Table | None = None
        self.start: int | None = None  # A step, or None for the end of the data.
        self.count = 24
        self.chart, self.zoom = SeriesChart(), Tabs(ZOOMS)
        self.chart.chosen.connect(self._start_after)
        self.zoom.chosen.connect(self.present)
        self.steps = NumberField(self._set_count, by_one, True)
        self.steps.show_value(self.count)
        self.steps.setFixedWidth(60)
        self.steps.setStyleSheet(
            "font-size: 11px; min-height: 0; padding-top: 0; padding-bottom: 0"
        )
        explain(self.steps, "Steps ahead", "How many steps to forecast, each from those before it.")
        self.future = switch("Future", "Forecasts from the end of the data.")
        self.future.clicked.connect(self.start_at_end)
        self.saving = switch("Save…", "Saves the forecast of several steps as CSV.")
        self.saving.setCheckable(False)
        self.saving.clicked.connect(self.save)
        self.errors, self.note = Label("note"), hinting(Label("note"), HINT)
        self._legends = [Legend("Legend of the forecast") for _ in LINES]
        self._lay_out()

    def _lay_out(self) -> None:
        """The legend lies below, as time needs all of the width."""
        tools = (
            screen_only(Label("note", "Steps ")),
            screen_only(self.steps),
            self.future,
            self.saving,
        )
        header = holding(row(self.zoom, STRETCH, *tools, spacing=2))
        header.setFixedHeight(HEADER_HEIGHT)
        legends = row(spacing=0)
        for legend, (share, _) in zip(self._legends, LINES, strict=True):
            legend.setFixedHeight(LINE_HEIGHT + 2)
            legends.addWidget(legend, share)
        note, errors = Steady(self.note), Steady(self.errors)
        whole = column(header, note, self.chart, legends, errors, spacing=0)
        whole.setStretchFactor(self.chart, 1)
        whole.setContentsMargins(6, 2, 4, 0)
        self.setLayout(whole)

    def applies(self) -> bool:
        return applies(self.document.project)

    def prepare(self, change: Change) -> None:
        if (table := self.data.table) is not self._table:
            self._table, self.start = table, None
            self.zoom.buttons[table.rows > MOST_ROWS_SHOWN_WHOLE].setChecked(True)
        self.future.setChecked(self.start is None)
        self.saving.setEnabled(self.document.project.measurable)

    def task(self) -> Task[Outlook]:
        return partial(Outlook.of, self.document.model, self.count, self.start)

    def start_at_end(self) -> None:
        self.start = None
        self.redraw()

    def save(self) -> None:
        from ....engine.export.tables.forecast import write_forecast

        desk, model = self._desk, self.document.model
        with refusals_told(desk.window):
            work = partial(forecast, model, self.count, self.start, None)
            ahead = wait_for(desk.window, desk.runner, "Forecasting…", work)
            suggested = desk.files.folder / f"{self.document.title} forecast"
            path = file_to_write(desk.window, "Save the forecast", suggested, {"CSV": ".csv"})
            write_forecast(ahead, path)
            told = f"Saved the forecast to {path.name}. {ahead.caveat}"
            self.document.noticed.emit(Notice(told.strip()))

    def _set_count(self, count: float | Refusal) -> None:
        if isinstance(count, Refusal):
            self.document.refuse(count)
        else:
            self.count = min(max(int(count), 1), MOST_STEPS)
        self.steps.show_value(self.count)
        self.redraw()

    def _start_after(self, time: float) -> None:
        if self.found:
            self.start, steps = self.found.start_after(time), self.found.series.clock.steps
            if self.start is not None:  # The canvas then shows the window that it starts from.
                self.document.choose_row(int(steps.searchsorted(self.start)))
            self.redraw()

    def _show_nothing(self) -> None:
        show_nothing(self.chart, self.message, self.theme)
        self.errors.clear()
        self.note.clear()
        for legend in self._legends:
            legend.present(Key(), self.theme)

    def present(self) -> None:
        if not (outlook := self.found):
            self._show_nothing()
            return
        theme, part = self.theme, outlook.judged
        self.chart.present(outlook, outlook.spans()[self.zoom.index], theme)
        names = "target", "1 step ahead", f"{counted(self.count, 'step')} ahead", "linear"
        for legend, name, colour, (_, help) in zip(
            self._legends, names, colours_of(theme), LINES, strict=True
        ):
            legend.present(Key([Entry(name, colour)]), theme, help)
        lines = {
            each: f"{each.name.capitalize()} RMSE:  "
            + "  ·  ".join(f"{BRIEFLY[who]} {number(error)}" for who, error in errors.items())
            for each, errors in outlook.errors.items()
        }
        self.errors.setText(lines[part])
        self.errors.setToolTip(tip("\n".join([ERRORS, *lines.values()])))
        notes = (
            f"Worse than repeating the last value, on the {part.name.lower()} rows."
            * outlook.loses,
            outlook.ahead.caveat if outlook.ahead else outlook.model.project.obstacle,
        )
        self.note.setText(text := " ".join(notes).strip() or HINT)
        self.note.setToolTip(tip(text))
        for label, look in (
            (self.note, f"color: {theme.warning}" * outlook.loses),
            (self.errors, f"color: {theme.text}"),
        ):
            if look != label.styleSheet():
                label.setStyleSheet(look)
