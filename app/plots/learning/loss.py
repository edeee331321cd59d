"""Loss and score by epoch, for the training and the validation rows."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor

from ....engine.analysis import scales
from ....engine.basics import Array
from ....engine.data.splits import Part
from ....engine.training.objective import loss_in_words
from ... import text
from ...controls.widgets import STRETCH, explain, row
from ...document import Change, Document
from ..axis import Scale, brief, percent, power_of_ten
from ..chart import Chart
from ..controls import Label, Tabs, switch
from ..epochs import Curves, epoch_scale, line, waiting_for
from ..legend import Entry, Key, Legend
from ..marks import Flag, Mark
from ..view import View
from .earlier import EarlierRuns
from .past import Captions
from .rewinder import Rewinder

# No class has this violet, and it stands apart from the text's colour in both themes.
VALIDATION = "#8f5ff5"
# The lower curve is the wider, so that both show where they agree.
WIDTHS = {"train": 2.3, "validation": 1.4}
DRAG_HELP = "Drag along the curve to see the network as it was at any epoch."
SCORE_TITLES = {"accuracy": "accuracy", "r2": "R²"}
SCORE_HELPS = {
    "accuracy": "The share of rows whose class is right.",
    "r2": "The share of the target's variance that the output explains; 1 is perfect.",
}


class LossView(View):
    follows = View.follows | Change.MEASURES | Change.REWIND
    rest = 80

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Loss")
        self.chart = Chart("Learning curves")
        self.legend = Legend("Losses and scores")
        self.tabs = Tabs({"Loss": "", "Score": ""})
        self.log_switch = switch("Log", "A logarithmic axis, on which small losses stay apart.")
        self._curves, self._help, self._validates = Curves(), "", True
        self._earlier, self._title = EarlierRuns(), Label("title", "Learning")
        self.rewinder = rewinder = Rewinder(document, self.chart)
        past = row(self._title, rewinder.note, rewinder.latest, spacing=6)
        header = past, STRETCH, rewinder.runs, self.tabs, self.log_switch
        self.arrange(header, [self.chart], self.legend)
        self.tabs.chosen.connect(self.redraw)
        self.log_switch.toggled.connect(self.redraw)

    @property
    def logarithmic(self) -> bool:
        return self.log_switch.isChecked()

    def set_logarithmic(self, logarithmic: bool) -> None:
        self.log_switch.setChecked(logarithmic)

    def refresh(self, change: Change) -> None:
        if Change.PROJECT in change:
            self._follow_project()
        self.log_switch.setEnabled(self.tabs.index == 0)
        self.rewinder.refresh()
        # There is room for two of the title, the note and the buttons.
        rewound = not self.rewinder.latest.isHidden()
        self._title.setVisible(not rewound)
        self.rewinder.note.setVisible(rewound or not self.document.earlier)
        self._draw_curves()
        self._show_readouts()

    @property
    def _score(self) -> str:
        return self.document.project.readout.score_name

    @property
    def _colours(self) -> dict[str, QColor]:
        return {"train": QColor(self.document.theme.text), "validation": QColor(VALIDATION)}

    def _follow_project(self) -> None:
        project, title = self.document.project, SCORE_TITLES[self._score]
        loss, (loss_tab, score_tab) = project.settings.loss, self.tabs.buttons
        formula = f"{loss.title}: {loss_in_words(project.network.output.activation, loss)}"
        self._help = f"{formula}\nThe training curve is the mean over an epoch's batches."
        self._validates = project.data.count(Part.VALIDATION) > 0
        score_tab.setText(title.capitalize())
        explain(score_tab, score_tab.text(), SCORE_HELPS[self._score])
        explain(loss_tab, "Loss", formula)
        self.chart.setToolTip(text.tip(f"{self._help}\n{DRAG_HELP}"))

    def _draw_curves(self) -> None:
        """The whole run, also while an earlier epoch is shown."""
        run, theme, earlier = self.document.track.run, self.document.theme, self.document.earlier
        measure, pixels = "score" if self.tabs.index else "loss", self.chart.width()
        curves = {
            part: self._curves.of(run.history, f"{part}_{measure}", pixels) for part in WIDTHS
        }
        values = np.concatenate([values for _, values in curves.values()])
        self._earlier.follow(earlier, measure, pixels)
        scale = self._scale(np.concatenate([values, self._earlier.in_view(values)]))
        marks: list[Mark] = []
        if run.best:
            words, colour = f"best: {run.best.epoch:,}", QColor(theme.muted)
            marks.append(Flag(run.best.epoch, words, colour, low=measure == "score"))
        lines = [line(curves[part], scale, self._colours[part], WIDTHS[part]) for part in WIDTHS]
        behind, above = self._earlier.marks(self.document, scale, self._colours)
        above = [replace(x, beside=lines) if isinstance(x, Captions) else x for x in above]
        handle = [self.rewinder.handle()] if self.rewinder.applies else []
        longest = max((track.run.epoch for track in earlier), default=0)
        self.chart.frame(epoch_scale(run.history, longest), scale, theme)
        marks = [*behind, *marks, *lines, *handle, *above]
        self.chart.draw(marks, "" if earlier else waiting_for(run))

    def _scale(self, values: Array) -> Scale:
        if self.tabs.index:
            spell = percent if self._score == "accuracy" else brief
            return Scale(SCORE_TITLES[self._score], scales.up_to_one(values), spell)
        if self.logarithmic:
            return Scale("loss", scales.decades(values), power_of_ten, least_step=1)
        return Scale("loss", scales.from_zero(values))

    def _show_readouts(self) -> None:
        entries = []
        for part, colour in self._colours.items():
            loss = self._reading(f"{part}_loss")
            score = text.score(self._score, self._reading(f"{part}_score"))
            if part == "train" or self._validates or not math.isnan(loss):
                entries += [
                    Entry(part, colour),
                    Entry("loss", value=text.number(loss), indented=True),
                    Entry(SCORE_TITLES[self._score], value=score, indented=True),
                ]
        self.legend.present(Key(entries), self.document.theme, self._help)

    def _reading(self, column: str) -> float:
        measures, history = self.document.measures, self.document.run.history
        if measures is not None:
            return measures.get(column, math.nan)
        return float(history[column][-1]) if len(history) else math.nan
