"""Decides which views are shown: those that the lecturer chose, and those that the step needs."""

import re

from PySide6.QtCore import QObject, QTimer

from ...engine.lessons.lesson import Step
from ...engine.lessons.moves.neurons import TypeWeights
from ..document import Change
from ..guide import pointing
from ..memory import recall, remember
from ..shell import Shell
from .space import CELL, VIEWS, fitting
from .stage import Stage

# Without a lesson and with one. The first are the last to give way.
USUAL = {
    "projector-views": ["network", "map", "settings", "panes"],
    "projector-lesson-views": ["lesson", "network", "map", "settings"],
}
# Above the arithmetic, any of these leaves the network too small to follow it on.
BESIDE_ARITHMETIC = {"settings", "map", "panes", "tabs"}


def _speaks_of_the_map(step: Step) -> bool:
    """Or trains, which is best watched there."""
    return any(move.trains for move in step.solution) or bool(re.search(r"\bmap\b", step.text))


class Chooser(QObject):
    def __init__(self, window: Shell, stage: Stage) -> None:
        super().__init__(stage)
        self._window, self._document, self._stage = window, window.document, stage
        self._chosen = {key: recall(key, list[str], usual) for key, usual in USUAL.items()}
        self._needed: list[str] = []  # Until the next step.
        self._sought: list[str] = []  # The step's names that have yet to be found.
        self._at: object = None
        self.shown: set[str] = set()
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self.arrange)
        self._stepping = window.parts.stepper.walk.active
        window.document.changed.connect(self._follow)
        window.parts.stepper.walk.changed.connect(self._follow_stepper)
        window.parts.views.currentChanged.connect(self._follow_tab)
        window.parts.views.panes.currentChanged.connect(self._follow_pane)
        window.parts.views.panes.table.verdict.changed.connect(self.arrange_soon)
        window.parts.views.panes.health.checkups.changed.connect(self.arrange_soon)  # Its badge.
        stage.offer_changed.connect(self.arrange_soon)
        self._follow(Change.LESSON)
        if stage.tall_pane and "panes" in self._chosen[self._key]:
            self._bring_up("panes")
        self._follow_tab(window.parts.views.currentIndex())

    @property
    def _key(self) -> str:
        return list(USUAL)[self._document.sitting is not None]

    def stop(self) -> None:
        parts = self._window.parts
        self._soon.stop()
        self._document.changed.disconnect(self._follow)
        parts.stepper.walk.changed.disconnect(self._follow_stepper)
        parts.views.currentChanged.disconnect(self._follow_tab)
        parts.views.panes.currentChanged.disconnect(self._follow_pane)
        parts.views.panes.table.verdict.changed.disconnect(self.arrange_soon)
        parts.views.panes.health.checkups.changed.disconnect(self.arrange_soon)
        self._stage.offer_changed.disconnect(self.arrange_soon)

    def choose(self, view: str, wanted: bool) -> None:
        parts = self._window.parts
        if view == "arithmetic":
            if parts.stepper.walk.active != wanted:
                parts.stepper.toggle()
        else:
            new = [view, *["panes"] * (view == "weights")] if wanted else []
            rest = [each for each in self._chosen[self._key] if each not in (view, *new)]
            self._chosen[self._key] = new + rest
            remember(self._key, new + rest)
            self._needed = new + [each for each in self._needed if each != view]
        if view in ("map", "panes", "weights") if wanted else view == "tabs":
            parts.views.setCurrentIndex(0)
        self.arrange()

    def arrange_soon(self) -> None:
        self._soon.start(0)

    def arrange(self) -> None:
        window, views = self._window, self._window.parts.views
        if self._sought:
            self._seek()
        chosen, stepping = self._chosen[self._key], window.parts.stepper.walk.active
        chosen = [view for view in chosen if view not in self._in_the_way()]
        first = ["lesson"] * ("lesson" in chosen) + ["arithmetic", "network"] * (
            stepping and self._stage.offers("arithmetic")
        )
        wanted = [view for view in (*first, *self._needed, *chosen) if view in VIEWS]
        wanted = [view for view in wanted if self._stage.offers(view)]
        if not {"network", "map", "panes", "tabs", "arithmetic"} & {*wanted}:
            wanted.append("network")
        wanted = [view for view in wanted if view != "arithmetic" or stepping]
        self.shown = fitting(window.size(), wanted, self._stage.tall_pane)
        if "tabs" in self.shown and not self.shown & {"map", "panes"} and not views.currentIndex():
            views.setCurrentIndex(next(i for i in range(1, views.count()) if views.isTabVisible(i)))
        self._stage.present(self.shown)
        self._soon.stop()  # For what all this has itself set off.

    def _in_the_way(self) -> set[str]:
        """They would fit, but leave too little to what the class is to read. A tick overrules."""
        if self._window.parts.stepper.walk.active:
            return BESIDE_ARITHMETIC
        cramped = self._window.width() < self._stage.page_width + CELL.width()
        return {"network", "settings"} if self._stage.page_width and cramped else set()

    def _seek(self) -> None:
        """A name is found only among the views in sight, so for this moment all are."""
        window, names, self._sought = self._window, self._sought, []
        step = self._document.sitting.step if self._document.sitting else None
        self._stage.uncover_all()
        needed: list[str] = []
        pointed: list[str] = []
        for name in names:
            if step and name in step.show:
                pointing.show(window, name)
            target = pointing.resolve(window, name)
            found = self._stage.holding(target.widget) if target else []
            if not target and step and name in step.show:
                found = ["panes"]  # It will come with its first results.
            needed = found + needed
            if step and name == step.point:
                pointed = found
            if target and "network" in found and step and name in step.show:
                needed.insert(1, "inspector")  # It was selected for its numbers.
        if step and any(isinstance(move, TypeWeights) for move in step.solution):
            needed.insert(len(pointed), "network")  # They are typed there.
        if step and "map" in self._chosen[self._key] and _speaks_of_the_map(step):
            needed.append("map")
        if step and pointing.ARITHMETIC in step.show:
            needed = [view for view in needed if view in pointed or view not in BESIDE_ARITHMETIC]
        self._needed = needed + ["tabs"] * bool(window.parts.views.currentIndex())

    def _bring_up(self, view: str) -> None:
        self._needed = [view, *self._needed]
        self.arrange_soon()

    def _follow(self, change: Change) -> None:
        sitting = self._document.sitting
        at = sitting and (sitting.handout, sitting.index)
        if Change.OPENED in change or (Change.LESSON in change and at != self._at):
            self._at, self._needed = at, []
            self._sought = (
                [*filter(None, (*sitting.step.show, sitting.step.point))] if sitting else []
            )
        if change & (Change.LESSON | Change.PROJECT):
            self.arrange_soon()

    def _follow_stepper(self) -> None:
        if (active := self._window.parts.stepper.walk.active) != self._stepping:
            self._stepping = active
            if active:
                self._window.parts.views.setCurrentIndex(0)
                self._needed = [view for view in self._needed if view != "tabs"]
            self.arrange_soon()

    def _follow_tab(self, index: int) -> None:
        if index:
            self._bring_up("tabs")
        self.arrange_soon()

    def _follow_pane(self) -> None:
        """A tall pane was asked for, unless it is the Neuron following a selection unseen."""
        unseen = self._window.parts.views.panes.current == "Neuron" and "panes" not in self.shown
        if self._stage.tall_pane and not unseen:
            self._bring_up("panes")
        self.arrange_soon()
