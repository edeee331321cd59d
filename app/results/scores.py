"""The honest score, beside the trivial baseline and, for a table, a linear model."""

from PySide6.QtWidgets import QGridLayout, QWidget

from ...engine.analysis.scoring.assessment import Assessment
from ...engine.analysis.scoring.rivals import Contender
from ...engine.basics import Array, counted
from ...engine.data.pictures import holds_pictures
from ...engine.data.table import Table
from ..controls.tables import Cells
from ..controls.widgets import clear, column, holding, label, row
from ..dialogs.messages import show_window
from ..dialogs.numbers import show_table
from ..plots.controls import RIGHT
from ..text import metric, metric_title, tip
from ..theme import Theme
from .album import Album
from .amounts import AmountViews
from .cards import Scrolled
from .choosers import TARGET_HELP, chooser
from .classes import ClassViews


class Scores(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline, self._source = label(look="large"), label(look="quiet", wrap=True)
        self.spread, self.caveat = label(look="quiet"), label(look="warning", wrap=True)
        self.target = chooser("Target", TARGET_HELP, lambda position: self._draw())
        self.figures = QGridLayout()
        self.figures.setVerticalSpacing(1)
        self._meaning = label(look="quiet", wrap=True)
        self.classes = ClassViews(self._draw, self._choose_positive, self._list_rows)
        self.amounts = AmountViews()
        # By target's name. The choice outlasts further training, which brings a new assessment.
        self._positives: dict[str, str] = {}
        top = column(
            row(self.headline, self.spread, None, self.target),
            self.caveat,
            self._source,
            self.figures,
            self._meaning,
            spacing=4,
        )
        top.setContentsMargins(12, 6, 12, 8)
        layout = column(holding(top, "card"), self.classes, self.amounts, spacing=6)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(column(Scrolled(holding(layout), tallest=0)))  # Rather than cut a plot.

    def present(self, assessment: Assessment, table: Table, theme: Theme) -> None:
        """`table` is the one that the assessment's rows are positions in."""
        for position, target in enumerate(assessment.readout.targets):
            if (wanted := self._positives.get(target.column, "")) in assessment.classes(position):
                positive = assessment.classes(position).index(wanted)
                assessment = assessment.with_positive(position, positive)
        self._assessment, self._table, self._theme = assessment, table, theme
        targets, chosen = assessment.readout.targets, self.target.currentText()
        self.headline.setText(_headline(assessment))
        self.spread.setText(f"folds: {spread(assessment)}" if assessment.folds else "")
        self.spread.setToolTip(tip(_each_fold(assessment)) if assessment.folds else "")
        self._source.setText(
            " ".join([assessment.source, *assessment.notes[assessment.flatters :]])
        )
        self.caveat.setText(assessment.notes[0] if assessment.flatters else "")
        self.caveat.setVisible(assessment.flatters)
        names = [each.column for each in targets]
        self.target.offer(names, names.index(chosen) if chosen in names else 0)
        self.target.setVisible(len(targets) > 1)
        self.classes.setVisible(assessment.readout.classifies)
        self.amounts.setVisible(not assessment.readout.classifies)
        self._draw()

    def _draw(self) -> None:
        assessment, target = self._assessment, self.target.currentIndex()
        classes = assessment.classes(target)
        (self.classes if classes else self.amounts).present(assessment, target, self._theme)
        self._meaning.setText(_meaning(assessment, target))
        self._show_figures(assessment, target)

    def _show_figures(self, assessment: Assessment, target: int) -> None:
        clear(self.figures)
        for line, who in enumerate(assessment.contenders, 1):
            found = assessment.metrics(who, target, self.classes.threshold)
            found.pop("auc", None)  # It stands beside its curve.
            look = "strong" if who == "network" else ""
            self.figures.addWidget(label(assessment.title(who), look), line, 0)
            for place, (name, value) in enumerate(found.items(), 1):
                self.figures.addWidget(label(metric(name, value), look), line, place, RIGHT)
                if line == 1:
                    self.figures.addWidget(label(metric_title(name), "quiet"), 0, place, RIGHT)

    def _choose_positive(self, positive: int) -> None:
        target = self.target.currentIndex()
        name = self._assessment.readout.targets[target].column
        self._positives[name] = self._assessment.classes(target)[positive]
        self.present(self._assessment, self._table, self._theme)

    def _list_rows(self, title: str, held: Array, output: int) -> None:
        assessment, target = self._assessment, self.target.currentIndex()
        classes, rows = assessment.classes(target), assessment.rows[held]
        # Among two, it is the probability that the threshold applies to.
        shown = assessment.positive(target) if len(classes) == 2 else output
        chances = assessment.contenders["network"].probabilities[target][shown, held]
        listed = self._table.take(rows)
        plain = Table(tuple(each for each in listed if not each.extent))
        own = Cells.of(plain)

        def cell(line: int, place: int) -> str:
            return own.cell(line, place - 1) if place else f"{chances[line]:.1%}"

        across = f"Probability of “{classes[shown]}”", *plain.names
        about = f"{counted(len(rows), 'row')}, numbered as in the data."
        if holds_pictures(listed):
            captions = [f"{chance:.0%}" for chance in chances]
            about = f"{counted(len(rows), 'picture')}, with the probability of “{classes[shown]}”."
            show_window(self, title, 520, 380, label(about), Album(listed, rows, captions))
        else:
            show_table(self, title, about, Cells(across, (rows + 1).tolist(), cell))


def _headline(assessment: Assessment) -> str:
    name = assessment.readout.score_name
    title = metric_title(name) + (", all targets:" if len(assessment.truth) > 1 else "")
    return f"{title} {metric(name, assessment.overall()[name])}"


def spread(assessment: Assessment, who: Contender = "network") -> str:
    """'95.3% ± 2.1%': the mean and the standard deviation of the folds' scores."""
    name = assessment.readout.score_name
    return " ± ".join(metric(name, each) for each in assessment.spread(who))


def _each_fold(assessment: Assessment) -> str:
    name = assessment.readout.score_name
    scores = ", ".join(metric(name, fold.score()) for fold in assessment.folds)
    return f"The mean and the standard deviation of the folds' scores: {scores}."


def _meaning(assessment: Assessment, target: int) -> str:
    if not (classes := assessment.classes(target)):
        return f"RMSE and MAE are in the units of “{assessment.readout.targets[target].column}”."
    positive = classes[assessment.positive(target)]
    whose = f"those of “{positive}”" if len(classes) == 2 else "means over the classes"
    return f"Precision, recall and F1 are {whose}."
