"""A grid world to paint, with what the agent has learned about each cell."""

import numpy as np
from PySide6.QtCore import QLineF, QTimer
from PySide6.QtGui import QColor, QHideEvent, QShowEvent

from ....engine.analysis.agents import Plan, fault_of, policy_of
from ....engine.analysis.scales import about_zero
from ....engine.data.worlds.grid import FREE, WALL, Grid
from ....engine.project.project import Project
from ....engine.training.agent.policy import Policy
from ....engine.training.agent.trainer import whereabouts
from ...controls.widgets import STRETCH
from ...document import Change
from ...plots.controls import Label, Tabs
from ...plots.legend import Entry, Key, Legend
from ...plots.posing import hinting
from ...plots.ramp import Ramp
from ...plots.steady import Steady
from ...plots.view import View
from ..page import Desk
from .board import Board, mark_colours
from .edits import BRUSHES, change_world

MILLISECONDS_A_TICK, CELLS_A_TICK, CELLS_OF_REST = 33, 0.17, 3
LEGEND_HELP = (
    "A cell's colour is the highest value that the network gives to an action there, and its arrow "
    "is that action. Point at a cell for all four. The path follows the arrows from the start, S."
)
HINT = " Press Play."


class GridView(View):
    rest = 80

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.document, "Grid world")
        self._runner, self._stroke, self._walked = desk.runner, object(), 0.0
        self._project: Project | None = None
        self._policy: Policy | None = None
        self._exploring: int | None = None
        self._fault = ""
        self.brushes = Tabs({name: help for name, (_, help) in BRUSHES.items()})
        self.board, self.legend, self.verdict = Board(), Legend("Legend"), Label("note")
        hinting(self.verdict, HINT)
        header = Label("title", "Grid world"), STRETCH, self.brushes
        self.arrange(header, [self.board], self.legend, Steady(self.verdict))
        self.side.setFixedWidth(96)
        self.side.setContentsMargins(6, 0, 0, 0)
        self.board.began.connect(self._begin_stroke)
        self.board.stroked.connect(self._paint)
        self._timer = QTimer(self, interval=MILLISECONDS_A_TICK)
        self._timer.timeout.connect(self._walk)
        desk.runner.changed.connect(self.redraw)

    def refresh(self, change: Change) -> None:
        project, run, theme = self.document.project, self.document.run, self.document.theme
        if not isinstance(grid := project.data.origin.world, Grid):
            return
        # The runner may speak of a new project before this view has heard of it.
        if project is not self._project:
            self._project = project
            self._policy, self._fault = policy_of(project, len(grid.cells)), fault_of(grid)
        if change & (Change.PROJECT | Change.THEME):
            self.verdict.setStyleSheet(f"color: {theme.warning if self._fault else theme.text}")
        if self._policy:
            self._policy.weights.load(run.weights)
        plan = Plan.of(grid, self._policy)
        best = np.array([values.max() for values in plan.values.values()])
        # A slight overshoot of the goal's reward should not make the scale jump.
        ramp = Ramp.signed(about_zero(best / 1.25, least=1), theme)
        self.board.present(
            grid, plan, dict(zip(plan.values, ramp.colours(best), strict=True)), theme
        )
        idle = self._policy and not (self._runner.playing or plan.is_shortest(grid))
        self.verdict.setText(self._fault or plan.verdict(grid) + (HINT if idle else ""))
        # At a pace that the eye can follow, the agent is shown where it trains.
        place = whereabouts(run, grid) if self._runner.pace.by_batch else None
        self._exploring = None if place is None else int(place[0])
        accent = QColor(theme.accent)
        below = [
            Entry("agent" if place is None else "exploring", accent, "disc"),
            Entry("greedy path", accent),
            Entry("wall", mark_colours(theme)[WALL], "square"),
        ]
        self.legend.present(Key([Entry("value")], ramp, below), theme, LEGEND_HELP)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._timer.stop()

    def _walk(self) -> None:
        board = self.board
        path = board.plan.path if self._exploring is None else [self._exploring]
        if not path:
            board.move_agent(None)
            return
        last = len(path) - 1
        self._walked = self._walked + CELLS_A_TICK if self._walked < last + CELLS_OF_REST else 0
        done, share = divmod(self._walked, 1)
        here, there = (board.box(path[min(int(done) + i, last)]).center() for i in (0, 1))
        board.move_agent(QLineF(here, there).pointAt(share))

    def _begin_stroke(self) -> None:
        self._stroke = object()

    def _paint(self, cells: list[int], erasing: bool) -> None:
        name, (mark, _) = list(BRUSHES.items())[self.brushes.index]
        mark = FREE if erasing else mark
        label = "Erase" if mark == FREE else f"Paint {name.lower()}"
        change_world(self.document, label, self.board.grid.painted(cells, mark), self._stroke)
