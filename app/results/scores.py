"""The honest score, always beside a linear model and the trivial baseline."""

from PySide6.QtWidgets import QGridLayout, QWidget

from ...engine.analysis.evaluation import Assessment
from ...engine.basics import Array, counted
from ...engine.data.table import Table
from ..dialogs.numbers import show_table
from ..panels.fields import Choice
from ..plots.controls import RIGHT
from ..tables import Cells
from ..text import metric, metric_title
from ..theme import Theme
from ..widgets import clear, column, explain, holding, label, row
from .amounts import AmountViews
from .classes import ClassViews


class Scores(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline, self._source = label(look="large"), label(look="quiet", wrap=True)
        self.target = Choice([], lambda position: self._draw())
        self.target.setMaximumWidth(140)
        explain(self.target, "Target", "The target that the figures below are about.")
        self.figures = QGridLayout()
        self.figures.setVerticalSpacing(1)
        self._meaning = label(look="quiet", wrap=True)
        self.classes, self.amounts = ClassViews(self._draw, self._list_rows), AmountViews()
        top = column(
            row(self.headline, None, self.target),
            self._source,
            self.figures,
            self._meaning,
            spacing=4,
        )
        top.setContentsMargins(12, 6, 12, 8)
        layout = column(holding(top, "card"), self.classes, self.amounts, spacing=6)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def present(self, assessment: Assessment, table: Table, theme: Theme) -> None:
        """`table` is the one that the assessment's rows are positions in."""
        self._assessment, self._table, self._theme = assessment, table, theme
        targets, chosen = assessment.readout.targets, self.target.currentIndex()
        name = assessment.readout.score_name
        self.headline.setText(f"{metric_title(name)} {metric(name, assessment.overall()[name])}")
        self._source.setText(" ".join([assessment.source, *assessment.notes]))
        self.target.offer([(each.column, position, "") for position, each in enumerate(targets)])
        self.target.show_value(chosen if 0 <= chosen < len(targets) else 0)
        self.target.setVisible(len(targets) > 1)
        self.classes.setVisible(assessment.readout.classifies)
        self.amounts.setVisible(not assessment.readout.classifies)
        self._draw()

    def _draw(self) -> None:
        assessment, target = self._assessment, self.target.currentIndex()
        classes = assessment.classes(target)
        (self.classes if classes else self.amounts).present(assessment, target, self._theme)
        self._meaning.setText(_meaning(assessment, target))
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

    def _list_rows(self, title: str, rows: Array) -> None:
        about = f"{counted(len(rows), 'row')}, numbered as in the data."
        show_table(self, title, about, Cells.of(self._table.take(rows), (rows + 1).tolist()))


def _meaning(assessment: Assessment, target: int) -> str:
    if not (classes := assessment.classes(target)):
        return f"RMSE and MAE are in the units of “{assessment.readout.targets[target].column}”."
    whose = f"those of “{classes[1]}”" if len(classes) == 2 else "means over the classes"
    return f"Precision, recall and F1 are {whose}."
