"""Which columns the network relies on, and how its output moves with each."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from ...engine.analysis.explanations import Dependence, Importance, dependence
from ...engine.analysis.scales import around
from ...engine.basics import Progress
from ...engine.project.model import Model
from ..document import Document
from ..panels.fields import Choice
from ..plots.axis import Scale, brief, percent
from ..plots.chart import Chart
from ..plots.legend import Entry, Key, Legend
from ..plots.marks import Line
from ..runner import Runner
from ..widgets import column, explain, holding, label, row
from .cards import titled
from .inquiry import Inquiry
from .ranking import Ranking


class Explanation(QWidget):
    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__()
        self._document = document
        self.ranking, self._measured = Ranking("Importance"), label(look="quiet", wrap=True)
        self.ranking.picked.connect(self._choose)
        self.column = Choice([], self._choose)
        self.column.setMaximumWidth(190)
        explain(self.column, "Column", "The column whose effect is shown.")
        self.chart, self._legend = Chart("Partial dependence"), Legend("Classes", 90)
        self.bars = Ranking("Partial dependence")
        self._about = label(look="quiet", wrap=True)
        self._curves = holding(row(self.chart, self._legend))
        self._wanted = ""
        self.effect = Inquiry(
            document,
            runner,
            "Trying values…",
            self._try_values,
            holding(column(self._curves, self.bars, self._about, spacing=3)),
        )
        self.effect.answered.connect(self._show_effect)
        layout = column(
            titled("Importance", self.ranking, self._measured),
            titled("Effect of", self.effect, beside=self.column),
            spacing=6,
        )
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def present(self, importance: Importance) -> None:
        theme, names = self._document.theme, importance.columns
        self.ranking.present(
            names, importance.rises, theme, (QColor(theme.muted), QColor(theme.accent))
        )
        self._measured.setText(
            f"How much the loss on the {importance.part.name.lower()} rows rises when a column is "
            "shuffled. Columns that say the same share their importance."
        )
        self.column.offer([(name, position, "") for position, name in enumerate(names)])
        self._choose(
            names.index(self._wanted) if self._wanted in names else self.ranking.lines[0][0]
        )

    def _try_values(self, model: Model, progress: Progress) -> Dependence:
        column = self._wanted if self._wanted in model.columns else model.columns[0]
        return dependence(model, column, self._document.viewpoint.target_of(model.project.data))

    def _choose(self, position: int) -> None:
        self.column.show_value(position)
        self._wanted, self.ranking.marked = self.column.currentText(), position
        self.ranking.update()
        self.effect.ask_again()

    def _show_effect(self, found: Dependence) -> None:
        theme, source = self._document.theme, found.source
        colours = [theme.class_colour(i) for i in range(len(found.classes))] or [
            QColor(theme.accent)
        ]
        self._curves.setVisible(source.numeric)
        self.bars.setVisible(not source.numeric)
        what = "probability" if found.classes else found.target
        if source.numeric:
            spell = (
                (lambda days: source.column(found.values).text(days)[:7])
                if source.type == "date"
                else brief
            )
            upright = (
                Scale(what, (-0.02, 1.02), percent)
                if found.classes
                else Scale(what, around(found.means))
            )
            self.chart.frame(Scale(source.name, around(found.values, 0.01), spell), upright, theme)
            self.chart.draw(
                [
                    Line(found.values, means, colour, 2)
                    for means, colour in zip(found.means, colours, strict=True)
                ]
            )
            self._legend.present(
                Key([Entry(*each) for each in zip(found.classes, colours, strict=False)]), theme
            )
            self._legend.setVisible(bool(found.classes))
        else:
            shown = found.liveliest
            what = f"probability of “{found.classes[shown]}”" if found.classes else what
            self.bars.present(
                source.labels, found.means[shown], theme, (colours[shown], colours[shown])
            )
        self._about.setText(f"The mean {what} if every row had this value.")
