"""The trials, best first. A line is worked out only when it comes into view."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, Signal

from ...engine.basics import counted
from ...engine.search.search import Search, Trial
from ...engine.search.space import VARIABLES, present
from ..controls.tables import ROOT, Cells, TableView
from ..text import metric, metric_title, tip

HELP = (
    "Click a trial to load it. Error is the Brier score, or 1 − R²: lower is better, and it tells "
    "apart trials with the same accuracy."
)
ERROR, GAP = 2, 12  # The errors' column, and the pixels that set it off from the settings.


class _Lines(Cells):
    def __init__(self, search: Search) -> None:
        self._search, self._names = search, search.plan.space.names
        self._score = search.project.readout.score_name
        self.trials: Sequence[Trial] = ()
        self._best: Trial | None = None
        settings = (VARIABLES[name].title for name in self._names)
        across = "Trial", metric_title(self._score), "Error", *settings, "Trained for", "Remark"
        super().__init__(across, (), self._text)

    def catch_up(self) -> None:
        """Without a reset, so that the list stays where the user has scrolled it."""
        old, trials = len(self.trials), self._search.ranked
        if len(trials) > old:
            self.beginInsertRows(ROOT, old, len(trials) - 1)
            self.trials, self._down = trials, range(1, len(trials) + 1)
            self.endInsertRows()
        self._best = self._search.best
        if old:
            self.dataChanged.emit(self.index(0, 0), self.index(old - 1, self.columnCount() - 1))

    def _text(self, line: int, place: int) -> str:
        trial = self.trials[line]
        figures = "–" if trial.score is None else metric(self._score, trial.score), trial.error_text
        name = f"{trial.number:,}{' ★' * (trial is self._best)}"
        remark = trial.remark or ("" if trial.choice else "The design as it was.")
        values = (self._value(trial, name) for name in self._names)
        return (name, *figures, *values, counted(trial.epochs, "epoch"), remark)[place]

    def _value(self, trial: Trial, name: str) -> str:
        value = trial.choice[name] if trial.choice else present(self._search.project, name)
        return "" if value is None else VARIABLES[name].shown(value)


class Leaderboard(TableView):
    picked = Signal(Trial)

    def __init__(self) -> None:
        super().__init__("Leaderboard")
        self.setObjectName("plain")
        self.setShowGrid(False)
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setToolTip(tip(HELP))
        self.lines: _Lines | None = None
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)

    def begin(self, search: Search | None) -> None:
        self.lines = _Lines(search) if search else None
        self.show_cells(self.lines or Cells((), (), lambda *_: ""))

    def catch_up(self) -> None:
        if not (lines := self.lines):
            return
        few, chosen = (
            len(lines.trials) < 20,
            [lines.trials[x.row()] for x in self.selectedIndexes()],
        )
        lines.catch_up()
        if few:
            self.resizeColumnsToContents()
            self.setColumnWidth(ERROR, self.columnWidth(ERROR) + GAP)
        if chosen:  # The selection goes with its trial, and the list does not go with it.
            self.setAutoScroll(False)
            self.selectRow(lines.trials.index(chosen[0]))
            self.setAutoScroll(True)

    def _pick(self, index: QModelIndex) -> None:
        if self.lines:
            self.picked.emit(self.lines.trials[index.row()])
