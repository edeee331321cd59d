"""The page for k-fold cross-validation."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QProgressBar

from ...engine.analysis.scales import around
from ...engine.analysis.scoring.assessment import Assessment
from ...engine.analysis.scoring.evaluation import FOLDS
from ...engine.analysis.scoring.rivals import Contender
from ...engine.basics import Progress, counted
from ...engine.data.splits import Part
from ...engine.project.edits import trains_alike
from ...engine.project.project import Project
from ...engine.search.validation import MOST_FOLDS, cross_validate
from ..colours import faded
from ..controls.form import captioned
from ..controls.tables import Cells, TableView
from ..controls.widgets import STRETCH, column, holding, label, row
from ..document import Document
from ..plots.axis import Scale, brief
from ..plots.chart import Chart
from ..plots.legend import Entry, Key, Legend
from ..plots.marks import Dots, Line, Mark
from ..results.cards import nothing_yet, titled
from ..results.scores import spread
from ..runner import Runner
from ..text import metric, metric_title
from .page import USUAL_EPOCHS, Amount, Page, main_button, score_scale

ABOUT = (
    "The rows are dealt into folds. For each, a fresh copy of the open network is prepared and "
    "trained on the other rows, and scored on that fold. The canvas keeps its weights."
)
NOTHING_YET = "The score of each fold will be listed here, beside that of a linear model."
EPOCHS_HELP = "How long each copy trains, unless early stopping ends it sooner."


@dataclass(eq=False)
class _Asked:
    project: Project
    count: int
    epochs: int
    found: Assessment | None = None  # From the folds that are done.
    complete: bool = False

    def work(self, progress: Progress) -> None:
        for found in cross_validate(self.project, self.count, self.epochs, progress):
            self.found = found
        self.complete = True


class FoldsPage(Page):
    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__(document, runner, 50)
        self._asked: _Asked | None = None
        self._shown: tuple[object, ...] = ()
        self.count = Amount(self, "Folds", "Into how many parts the rows are dealt.", 2, MOST_FOLDS)
        self.count.suggest(FOLDS)
        self.epochs = Amount(self, "Epochs", EPOCHS_HELP, 1, 10**9, 50)
        self.start = main_button(
            "Cross-validate", "Trains and scores a copy for each fold.", self.toggle
        )
        self.start.setFixedWidth(120)
        self.bar = QProgressBar()
        self.headline, self.source = label(look="large"), label(look="quiet", wrap=True)
        self.table, self.chart = TableView("Scores by fold"), Chart("Scores by fold", 34)
        self.table.setObjectName("plain")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.legend = Legend("Legend", 110)
        about = label(ABOUT, "quiet", wrap=True)
        controls = row(
            captioned("Folds", self.count),
            captioned("Epochs", self.epochs),
            captioned("", self.start),
            about,
            spacing=12,
        )
        controls.setStretch(3, 1)
        lines = row(self.headline, STRETCH), self.other_data, self.source, self.bar
        top = holding(column(*lines, margin=10), "card")
        body = row(titled("Folds", self.table), titled("Spread", row(self.chart, self.legend)))
        body.setStretch(0, 4)
        body.setStretch(1, 3)
        self._body, self._nothing = holding(body), nothing_yet(NOTHING_YET)
        layout = column(controls, top)
        for each in (self._body, self._nothing):
            layout.addWidget(each, 1)
        self.setLayout(layout)

    @property
    def found(self) -> Assessment | None:
        return self._asked.found if self._asked else None

    @property
    def subject(self) -> Project | None:
        return self._asked.project if self._asked and self.found else None

    def toggle(self) -> None:
        if self.work.running:
            self.stop()
            return
        self.said.emit("")
        self._asked = _Asked(self.blueprint, self.count.amount, self.epochs.amount)
        self.work.start(self._asked.work)
        self.present()

    def clear(self) -> None:
        self._asked = None

    def project_changed(self) -> None:
        document = self.document
        self.epochs.suggest(document.project.settings.epochs or document.run.epoch or USUAL_EPOCHS)
        self.present()

    def present(self) -> None:
        found, running = self.found, self.work.running
        self.bar.setValue(self.work.percent)
        state = found, running, self.document.theme, self.document.project
        if state == self._shown:
            return
        self._shown = state
        self.bar.setVisible(running)
        self.other_data.setVisible(self.outdated)
        self.start.setText("Cancel" if running else "Cross-validate")
        self._body.setVisible(bool(found))
        self._nothing.setVisible(not found)
        if not found:
            self.headline.setText(
                "Training fold 1…" if running else "How well does it do on new rows?"
            )
            self.source.setText("" if running else "Press Cross-validate. It need not be trained.")
            self.table.show_cells(Cells((), (), lambda *_: ""))
            return
        self.headline.setText(f"{metric_title(found.readout.score_name)} {spread(found)}")
        self.source.setText(" ".join(self._sentences(found)))
        self.table.show_cells(_cells(found))
        self._draw(found)

    def _sentences(self, found: Assessment) -> list[str]:
        asked = self._asked
        assert asked
        words = ["The mean and the standard deviation of the folds' scores."]
        if asked.complete:
            words.append(found.source)
        else:
            doing = "So far" if self.work.running else "Cancelled after"
            words.append(f"{doing} {len(found.folds)} of {asked.count} folds.")
        if tested := asked.project.data.count(Part.TEST):
            words.append(f"Left out: {counted(tested, 'test row')}.")
        if not (self.outdated or trains_alike(asked.project, self.blueprint)):
            words.insert(0, "The network or its settings have changed since.")
        return [*words, *found.notes]

    def _draw(self, found: Assessment) -> None:
        assert self._asked
        theme, count = self.document.theme, len(found.folds)
        colours: dict[Contender, QColor]
        colours = {"linear": QColor(theme.muted), "network": QColor(theme.accent)}
        scores = np.array([[fold.score(who) for fold in found.folds] for who in colours])
        across, (mean, deviation) = (0.5, self._asked.count + 0.5), found.spread()
        faint = faded(theme.accent, 0.2)
        marks: list[Mark] = [
            Line(np.array(across), np.full(2, mean + side * deviation), faint, 1)
            for side in (-1, 1)
        ]
        marks.append(Line(np.array(across), np.full(2, mean), colours["network"]))
        rims = QColor(theme.surface), QColor(theme.surface)
        for values, colour, shift in zip(scores, colours.values(), (0.06, 0), strict=True):
            points = np.array([np.arange(1, count + 1) + shift, values])
            marks.append(Dots(points, [colour] * count, np.zeros(count, bool), rims))
        span = around(np.append(scores, [mean - deviation, mean + deviation]))
        up = score_scale(found.readout.score_name, span)
        self.chart.frame(Scale("fold", across, brief, least_step=1), up, theme)
        self.chart.draw(marks)
        entries = [
            Entry("network", colours["network"], "disc"),
            Entry("mean", colours["network"]),
            Entry("± spread", faint),
            Entry("linear model", colours["linear"], "disc"),
        ]
        self.legend.present(Key(entries), theme)


def _cells(found: Assessment) -> Cells:
    name, rivals = found.readout.score_name, found.contenders
    lines = [
        [f"{len(fold.rows):,}", *(metric(name, fold.score(who)) for who in rivals), fold.source]
        for fold in found.folds
    ]
    lines += [["", *(metric(name, found.spread(who)[i]) for who in rivals), ""] for i in (0, 1)]
    across = "Rows", *map(found.title, rivals), "Training"
    down = *(f"Fold {number + 1}" for number in range(len(found.folds))), "Mean", "Spread"
    return Cells(across, down, lambda line, place: lines[line][place])
