"""The right column: how training goes and, for a table, how good the network is and why."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QSplitter, QTabWidget

from ...engine.analysis.explanations import importance
from ...engine.analysis.scoring.assessment import Assessment
from ...engine.data.splits import FEWEST_ROWS_TO_SPLIT
from ..controls.later import Later
from ..controls.widgets import button, card, column, holding, row
from ..document import Change, Notice
from ..lab.presets import FIND, FIND_HELP
from ..plots.learning.loss import LossView
from ..plots.map.boundary import BoundaryView
from ..plots.weights import WeightsView
from ..results.assessment import best_assessment
from ..results.inquiry import Inquiry
from ..subjects.page import Desk
from ..text import headline
from .pages import Spot, Tabs
from .panes import Panes

if TYPE_CHECKING:
    from ..results.explain import Explanation
    from ..results.scores import Scores
    from ..results.what_if import WhatIf

TABS = ("Training", "Results", "Explain", "What if")
# The subjects with one answer for each row, which the Results tab can score.
SCORED = ("table", "pictures", "sequences")


class Views(QTabWidget):
    find_wanted = Signal()  # "Find me a good network" was pressed.

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        document, runner, predict = desk.document, desk.runner, desk.files.predict
        self._document, self._runner = document, runner
        self.boundary = BoundaryView(document)
        self.loss = LossView(document)
        self.weights = WeightsView(document)
        self.panes = Panes(document, runner, self.loss, self.weights)
        live = QSplitter(Qt.Orientation.Vertical, handleWidth=4)
        stage = column(self.boundary)
        self.stage_card = card(holding(stage))
        live.addWidget(self.stage_card)
        self.stage = Spot(desk, "stage", stage, self.boundary)
        live.addWidget(self.panes)
        live.setSizes([2900, 3500])

        self._scores, self._explanation = Later(self._new_scores), Later(self._new_explanation)
        self.results = Inquiry(
            document, runner, "Scoring…", best_assessment, self._scores, self._show_scores
        )
        self.results.answered.connect(self._announce)
        self.explain = Inquiry(
            document,
            runner,
            "Shuffling each column…",
            importance,
            self._explanation,
            lambda found: self.explanation.present(found),
        )
        self.what_if_page = Later(self._new_what_if)
        self.find_good = button(FIND, FIND_HELP, self.find_wanted.emit)
        self.find_good.setObjectName("link")
        training = holding(column(live, row(self.find_good, None), spacing=2))
        pages = training, self.results, self.explain, self.what_if_page
        for title, page in zip(TABS, pages, strict=True):
            self.addTab(page, title)
        self.predict = button(
            "Predict…", "Predicts the rows of another file, and saves the result.", predict
        )
        self.predict.setObjectName("link")
        self.setCornerWidget(self.predict)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(360, 560)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.pages = Tabs(desk, self)
        document.changed.connect(self._follow)
        runner.ended.connect(self._score)
        self._follow(Change.PROJECT)

    @property
    def scores(self) -> "Scores":
        return self._scores.view()

    @property
    def explanation(self) -> "Explanation":
        return self._explanation.view()

    @property
    def what_if(self) -> "WhatIf":
        return self.what_if_page.view()

    def _new_scores(self) -> "Scores":
        from ..results.scores import Scores

        return Scores()

    def _new_explanation(self) -> "Explanation":
        from ..results.explain import Explanation

        return Explanation(self._document, self._runner)

    def _new_what_if(self) -> "WhatIf":
        from ..results.what_if import WhatIf

        return WhatIf(self._document, self._runner)

    @property
    def judges(self) -> bool:
        """Generated data is for watching, and keeps the first screen simple."""
        data, sitting = self._document.project.data, self._document.sitting
        if sitting and "results" in sitting.hidden:
            return False
        return data.origin.generation is None and data.subject in SCORED

    def show_pane(self, title: str) -> None:
        self.setCurrentIndex(0)
        self.panes.bring_up(title)

    def _follow(self, change: Change) -> None:
        if change & (Change.PROJECT | Change.LESSON):
            project = self._document.project
            table = self.judges and project.tabular
            if (
                Change.OPENED in change
                or not (True, self.judges, table, table, True)[min(self.currentIndex(), 4)]
            ):
                self.setCurrentIndex(0)
            for index, offered in enumerate((self.judges, table, table), 1):
                self.setTabVisible(index, offered)
            self.tabBar().setVisible(self.judges or bool(self.pages.views))
            self.predict.setVisible(table)  # Other subjects need the room for their tabs.
            own = table and project.simple and not project.data.origin.handmade
            own &= not self._document.sitting or "network" not in self._document.sitting.locked
            self.find_good.setVisible(own and project.data.table.rows >= FEWEST_ROWS_TO_SPLIT)

    def _score(self) -> None:
        if self.judges and self._document.run.ending != "diverged":
            self.results.ask()

    def _show_scores(self, assessment: Assessment) -> None:
        self.scores.present(assessment, self._document.project.data.table, self._document.theme)

    def _announce(self, assessment: Assessment) -> None:
        """A score on the rows that were trained on makes no headline."""
        if assessment.method != "table" and not self.results.isVisible():
            rows = "On the test rows" if assessment.method == "test" else "By cross-validation"
            text = f"{rows}: {headline(assessment)}. {self._document.run.outcome()}"
            text += f" {assessment.notes[0]}" if assessment.flatters else ""
            remedy = "See the results", lambda: self.setCurrentWidget(self.results)
            self._document.noticed.emit(Notice(text, remedy=remedy))
