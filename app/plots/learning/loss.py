"""Two measures by epoch: as a rule, loss and score for the training and the validation rows."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor

from ....engine.analysis import scales
from ....engine.analysis.curves import course
from ....engine.training.run import Run
from ... import text
from ...controls.widgets import STRETCH, explain, label, row
from ...document import Change, Document
from ..axis import Scale
from ..chart import Chart
from ..controls import Tabs, switch
from ..epochs import Curves, epoch_scale, line, waiting_for
from ..legend import Entry, Key, Legend
from ..marks import Flag, Mark
from ..posing import figure
from ..view import View
from .charting import charting
from .earlier import EarlierRuns
from .past import Captions
from .rewinder import Rewinder

DRAG_HELP = "Drag along the curve to see the network as it was at any {}."


class LossView(View):
    follows = View.follows | Change.MEASURES | Change.REWIND
    rest = 80

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Loss")
        figure(self, "Learning")  # While it is rewound, it shows no title.
        self.chart = Chart("Learning curves")
        self.legend = Legend("Losses and scores")
        self.tabs = Tabs({"Loss": "", "Score": ""})
        self.log_switch = switch("Log", "A logarithmic axis, on which small losses stay apart.")
        self._curves, self._charting = Curves(), charting(document.project)
        self._earlier, self._title = EarlierRuns(), label("Learning", "title")
        self.rewinder = rewinder = Rewinder(document, self.chart)
        past = row(self._title, rewinder.note, rewinder.latest, spacing=6)
        header = past, STRETCH, rewinder.runs, self.tabs, self.log_switch
        self.arrange(header, [self.chart], self.legend)
        self.tabs.chosen.connect(self.redraw)
        self.log_switch.toggled.connect(self.redraw)
        document.changed.connect(self._start_with_loss)

    def _start_with_loss(self, change: Change) -> None:
        if Change.OPENED in change and self.tabs.index:
            self.tabs.buttons[0].click()

    @property
    def logarithmic(self) -> bool:
        return self.log_switch.isChecked()

    def set_logarithmic(self, logarithmic: bool) -> None:
        self.log_switch.setChecked(logarithmic)

    def refresh(self, change: Change) -> None:
        if Change.PROJECT in change:
            self._follow_project()
        self.log_switch.setEnabled(self._charting.measures[self.tabs.index].name == "loss")
        self.rewinder.refresh()
        # There is room for two of the title, the note and the buttons.
        rewound = not self.rewinder.latest.isHidden()
        self._title.setVisible(not rewound)
        self.rewinder.note.setVisible(rewound or not self.document.earlier)
        self._draw_curves()
        self._show_readouts()

    def _follow_project(self) -> None:
        self._charting = shown = charting(self.document.project)
        for tab, measure in zip(self.tabs.buttons, shown.measures, strict=True):
            tab.setText(measure.title.capitalize())
            explain(tab, tab.text(), measure.help)
        self.chart.setToolTip(text.tip(f"{shown.help}\n{DRAG_HELP.format(shown.unit)}"))

    def _draw_curves(self) -> None:
        """The whole run, also while an earlier epoch is shown."""
        run, theme, earlier = self.document.track.run, self.document.theme, self.document.earlier
        shown, tab, pixels = self._charting, self.tabs.index, self.chart.width()
        measure = shown.measures[tab]
        curves = {each: each.curve(run, tab, self._curves, pixels) for each in shown.series}
        epochs, values = np.hstack([*curves.values()])
        self._earlier.follow(earlier, shown, tab, pixels)
        in_view = np.concatenate([values, self._earlier.in_view(values)])
        scale = measure.scale(in_view, self.logarithmic)
        marks: list[Mark] = []
        if run.best:
            word = "kept" if run.ending else "best"  # The legend then has that epoch's numbers.
            words, colour = f"{word}: {run.best.epoch:,}", QColor(theme.muted)
            marks.append(Flag(run.best.epoch, words, colour, low=measure.name != "loss"))
        lines = [line(curve, scale, x.colour(theme), x.width) for x, curve in curves.items()]
        behind, above = self._earlier.marks(self.document, scale)
        above = [replace(x, beside=lines) if isinstance(x, Captions) else x for x in above]
        end = float(epochs.max(initial=run.epoch))
        handle = [self.rewinder.handle(end)] if self.rewinder.applies else []
        self.chart.frame(self._across(run, end), scale, theme)
        waiting = "" if earlier or run.glimpses else waiting_for(run).replace("epoch", shown.unit)
        self.chart.draw([*behind, *marks, *lines, *handle, *above], waiting)

    def _across(self, run: Run, end: float) -> Scale:
        longest = max((track.run.epoch for track in self.document.earlier), default=0)
        if run.glimpses:  # One long epoch is worth the whole width.
            span = scales.from_zero(np.array([math.ceil(end), longest]))
            return Scale(self._charting.unit, span, least_step=span[1] > 2)
        return replace(epoch_scale(run.history, longest), title=self._charting.unit)

    def _show_readouts(self) -> None:
        entries, shown, theme = [], self._charting, self.document.theme
        for series in shown.series:
            columns = zip(shown.measures, series.columns, strict=True)
            readings = {measure: self._reading(column) for measure, column in columns if column}
            if series.expected or not all(map(math.isnan, readings.values())):
                entries.append(Entry(series.name, series.colour(theme)))
                entries += [
                    Entry(measure.title, value=measure.spell(value), indented=True)
                    for measure, value in readings.items()
                ]
        self.legend.present(Key(entries), theme, shown.help)

    def _reading(self, column: str) -> float:
        # An episode is over and done with, and cannot be measured again on the present weights.
        measures = self.document.measures if self._charting.unit == "epoch" else None
        if measures is not None:
            return measures.get(column, math.nan)
        run = self.document.run
        if run.glimpses and not run.epoch and column.startswith("validation"):
            return math.nan  # Beside the latest training figure, that of epoch 0 would mislead.
        values = course(run, column)[column]
        return float(values[-1]) if len(values) else math.nan
