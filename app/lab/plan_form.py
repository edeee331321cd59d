"""The form in which a search is planned."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QScrollArea, QWidget

from ...engine.basics import Refusal, counted
from ...engine.search.plan import USUAL_TRIALS, Plan
from ...engine.search.space import VARIABLES, Axis, Listed, Space, parse
from ..controls.fields import Choice, Switch
from ..controls.form import captioned
from ..controls.widgets import column, explain, label, row
from ..text import caption
from .page import VALUES_HELP, Amount, Page

METHODS = [
    ("Automatic", "auto", "Learns from the trials so far, and stops poor ones early."),
    ("Random", "random", "Draws combinations at random, and trains each in full."),
    ("Grid", "grid", "Goes through the combinations in order, and trains each in full."),
]
UNITS = [("trials", "trials", ""), ("minutes", "minutes", "")]
JUDGES = [
    ("what suits the data", 0, "The validation rows; folds if there are too few for the method."),
    ("validation rows", 1, "Quick, but on few rows luck plays a large part."),
    *((f"{count} folds", count, "Each trial is cross-validated.") for count in (3, 5, 10)),
]
SCHEDULER_HELP = "The address of a dask.distributed scheduler. It is never saved."
LEAVES = "Your rows will leave this machine for that cluster."
FIRST = ("hidden", "learning-rate", "activation", "l2", "dropout", "batch-norm", "optimizer")
TICKED = FIRST[:2]
MOST_TRIALS = 10**9


class PlanForm(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self.ticks: dict[str, Switch] = {}
        self.values: dict[str, QLineEdit] = {}
        self.extent = label(look="quiet", wrap=True)
        self.method = Choice(METHODS, lambda _: self._count())
        explain(self.method, "Method", "How the next trial is chosen.")
        self.budget = Amount(page, "Budget", "When the search ends.", 0.01, MOST_TRIALS)
        self.unit = Choice(UNITS, self._choose_unit)
        explain(self.unit, "Unit of the budget", "Whether the budget counts trials or minutes.")
        self.judge = Choice(JUDGES, lambda _: None)
        explain(self.judge, "Judge by", "The rows that score the trials. Test rows never do.")
        self.scheduler = QLineEdit(placeholderText="this machine")
        explain(self.scheduler, "Scheduler", SCHEDULER_HELP)
        self.leaves = label(LEAVES, "warning", wrap=True)
        self.leaves.hide()
        self.scheduler.textChanged.connect(lambda text: self.leaves.setVisible(bool(text.strip())))
        budget = row(
            captioned("Method", self.method),
            captioned("Budget", self.budget),
            captioned("", self.unit),
            spacing=5,
        )
        budget.setStretch(0, 1)
        where = row(
            captioned("Judge by", self.judge), captioned("Scheduler", self.scheduler), spacing=5
        )
        layout = column(self._list(), self.extent, budget, where, self.leaves, spacing=5)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._count()

    def plan(self) -> Plan:
        budget, by_trials = self.budget.amount, self.unit.currentIndex() == 0
        if by_trials and budget % 1:
            raise Refusal("A budget in trials is a whole number.")
        return Plan(
            self._space(),
            self._method,
            trials=int(budget) if by_trials else 0,
            minutes=0 if by_trials else budget,
            folds=JUDGES[self.judge.currentIndex()][1],
            scheduler=self.scheduler.text().strip(),
        )

    def fill(self, plan: Plan) -> None:
        """From one with a budget in minutes."""
        for name, tick in self.ticks.items():
            tick.setChecked(name in plan.space.names)
        for axis in plan.space.axes:
            self.values[axis.variable.name].setText(_typed(axis))
        self.method.show_value(plan.method)
        self.judge.show_value(plan.folds)
        self.unit.show_value("minutes")
        self.budget.suggest(plan.minutes, anew=True)
        self._count()

    @property
    def _method(self) -> Any:
        return METHODS[self.method.currentIndex()][1]

    def _list(self) -> QScrollArea:
        grid = QGridLayout(content := QWidget())
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(1, 1)
        for line, name in enumerate(
            dict.fromkeys([FIRST[0], "depth", "width", *FIRST, *VARIABLES])
        ):
            variable = VARIABLES[name]
            tick = self.ticks[name] = Switch(lambda _: self._count(), caption(variable.title))
            tick.setChecked(name in TICKED)
            explain(tick, f"Vary {variable.title}", variable.help)
            values = self.values[name] = QLineEdit(variable.usual, placeholderText=variable.usual)
            values.setCursorPosition(0)
            options = ", ".join(map(variable.text, variable.options))
            explain(
                values,
                f"{variable.title}: values",
                f"Any of {options}, as a/b/c." if options else VALUES_HELP,
            )
            values.textEdited.connect(lambda _, tick=tick: tick.setChecked(True))
            values.textEdited.connect(self._count)
            grid.addWidget(tick, line, 0)
            grid.addWidget(values, line, 1)
        area = QScrollArea(widgetResizable=True)
        area.setObjectName("side")
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setWidget(content)
        return area

    def _space(self) -> Space:
        ticked = (name for name, tick in self.ticks.items() if tick.isChecked())
        return Space(tuple(parse(name, self.values[name].text()) for name in ticked))

    def _choose_unit(self, unit: str) -> None:
        self.budget.suggest(1, anew=True)
        self._count()

    def _count(self) -> None:
        look, count = "quiet", USUAL_TRIALS
        for name, tick in self.ticks.items():
            self.values[name].setStyleSheet(
                "" if tick.isChecked() else "color: palette(placeholder-text)"
            )
        try:
            space = self._space()
        except Refusal as refusal:
            look, text = "warning", str(refusal)
        else:
            grid = self._method == "grid"
            count = min(space.count, MOST_TRIALS) if grid else count
            text = f"{counted(space.count, 'combination')}."
            if space.continuous and not grid:
                text = f"Endless combinations; {space.count:,} as a grid."
            text = text if space.axes else "Tick the settings to vary."
        if self.unit.currentIndex() == 0:
            self.budget.suggest(count)
        self.extent.setText(text)
        self.extent.setObjectName(look)
        self.style().polish(self.extent)


def _typed(axis: Axis) -> str:
    text = axis.variable.text
    if isinstance(axis, Listed):
        return "/".join(map(text, axis.values))
    return f"{text(axis.low)}..{text(axis.high)}" + (f":{axis.steps}" if axis.steps else "")
