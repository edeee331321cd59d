"""Which columns the network relies on, and how its output moves with each."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from ...engine.analysis.explanations import Importance, dependence
from ...engine.data.splits import Part
from ..controls.widgets import holding, label, row
from ..document import Document
from ..plots.controls import Label
from ..plots.posing import hinting
from ..runner import Runner
from ..text import number
from .cards import CardPair, Scrolled, titled
from .choosers import TargetChooser, chooser
from .effect import Effect
from .inquiry import Inquiry
from .ranking import Ranking

TALLEST_RANKING = 240
HINT = "Click a column for its effect"
PART_NAMES = {Part.TRAIN: "training", Part.VALIDATION: "validation"}


class Explanation(CardPair):
    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__()
        self._document, self._chosen = document, ""
        self.ranking, self._measured = Ranking("Importance"), label(look="quiet", wrap=True)
        self.ranking.setCursor(Qt.CursorShape.PointingHandCursor)
        self.ranking.picked.connect(self._choose)
        self.column = chooser("Column", "The column whose effect is shown.", self._choose)
        self.target, self.effect = TargetChooser(document, "on"), Effect()
        self.inquiry = Inquiry(
            document,
            runner,
            "Trying values…",
            dependence,
            self.effect,
            lambda found: self.effect.present(found, document.theme),
            self._column_and_target,
        )
        bars, guide = Scrolled(self.ranking, TALLEST_RANKING), hinting(Label("quiet", HINT), HINT)
        choosers = holding(row(self.column, self.target, spacing=5))
        effect = titled("Effect of", self.inquiry, beside=choosers)
        effect.setProperty("figure", "Effect of a column")
        self.hold(titled("Importance", bars, self._measured, beside=guide), effect)
        self.share_height(0, 1)
        self.target.refresh()

    def present(self, importance: Importance) -> None:
        theme, names, rises = self._document.theme, importance.columns, importance.rises
        colours = [QColor(theme.accent if rise > 0 else theme.muted) for rise in rises]
        self.ranking.present(names, rises, colours, _rise, theme)
        loss = "loss" if self.target.isHidden() else "loss of all targets"
        self._measured.setText(
            f"How much the {loss} on the {PART_NAMES[importance.part]} rows rises when a column "
            "is shuffled. Columns that say the same share their importance."
        )
        first = self.ranking.bars[0].position
        self.column.offer(names, names.index(self._chosen) if self._chosen in names else first)
        self._show_column()

    def _choose(self, position: int) -> None:
        self.column.setCurrentIndex(position)
        self._chosen = self.column.currentText()
        self._show_column()

    def _show_column(self) -> None:
        self.ranking.mark(self.column.currentIndex())
        self.inquiry.refresh()

    def _column_and_target(self) -> tuple[str, int]:
        """Just after a change of data, the list still holds the old columns."""
        name, names = self.column.currentText(), self._document.model.columns
        return name if name in names else names[0], self.target.position


def _rise(rise: float) -> str:
    return number(round(rise, 4))
