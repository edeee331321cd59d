"""The open project, its undo stack, and the one signal that all views follow."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from ..engine.analysis.maps import Maps
from ..engine.analysis.plane import Viewpoint
from ..engine.basics import Refusal
from ..engine.network.graph import Ends, Network, Neuron, Place
from ..engine.network.weights import value_at
from ..engine.project import edits
from ..engine.project.model import Model
from ..engine.project.project import Project
from ..engine.training.run import Run
from .theme import LIGHT, Theme


class Change(Flag):
    OPENED = auto()  # Another project altogether; comes with PROJECT and RUN.
    PROJECT = auto()
    RUN = auto()  # Weights or history, up to 30 times a second.
    MAPS = auto()
    MEASURES = auto()
    SELECTION = auto()
    HOVER = auto()
    VIEWPOINT = auto()
    EXAMPLE = auto()
    SPOTLIGHT = auto()
    THEME = auto()
    SAVED = auto()


@dataclass(frozen=True)
class Selection:
    layers: frozenset[int] = frozenset()
    links: frozenset[Ends] = frozenset()
    # One of the only layer's units, or one of the only link's wires, may be singled out.
    neuron: Neuron | None = None
    wire: Place | None = None

    @classmethod
    def of_neuron(cls, neuron: Neuron) -> "Selection":
        return cls(layers=frozenset({neuron.layer}), neuron=neuron)

    @classmethod
    def of_wire(cls, wire: Place) -> "Selection":
        return cls(links=frozenset({wire.ends}), wire=wire)

    def within(self, network: Network) -> "Selection":
        return Selection(
            self.layers & {layer.id for layer in network.layers},
            self.links & {link.ends for link in network.links},
            self.neuron if self.neuron and network.holds(self.neuron) else None,
            self.wire if self.wire and network.has(self.wire) else None,
        )


@dataclass(frozen=True)
class Spotlight:
    """What a view points at on the canvas. The rest of the network steps back meanwhile."""

    neurons: frozenset[Neuron] = frozenset()
    places: frozenset[Place] = frozenset()  # Wires and biases.
    backward: bool = False  # Whether it is about the way from the loss to the inputs.
    # Short texts to stand beside neurons, wires and biases, lit or not.
    notes: Mapping[Neuron | Place, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Notice:
    """A sentence for the user, with a remedy if there is one."""

    text: str
    problem: bool = False
    remedy: tuple[str, Callable[[], object]] | None = None


class Document(QObject):
    """`run` always fits `project`.

    `maps` is None from an edit until the training thread has drawn new ones, which `Change.MAPS`
    announces. Until then a view may keep its last picture, so as not to flicker.
    """

    changed = Signal(Change)
    noticed = Signal(Notice)

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.undo_stack = QUndoStack(self)
        self.theme: Theme = LIGHT
        # Counts the changes that training must start again from. Older results are dropped.
        self.generation = 0
        self.open(model)

    def open(self, model: Model, path: Path | None = None) -> None:
        self.project: Project = model.project
        self.run: Run = model.run
        self.maps: Maps | None = None
        # Losses and scores of the present weights. While None, the history's last are as good.
        self.measures: Mapping[str, float] | None = None
        self.selection = Selection()
        self.hovered: tuple[int, int] | None = None  # A layer's id, and a unit's position in it.
        self.viewpoint = Viewpoint()
        self.example: tuple[float, ...] | None = None  # A row whose values the canvas shows.
        self.spotlight: Spotlight | None = None
        self._path, self.saved = path, model
        self.generation += 1
        self.undo_stack.clear()
        self.changed.emit(~(Change.THEME | Change.MAPS))

    @property
    def model(self) -> Model:
        return Model(self.project, self.run)

    @property
    def path(self) -> Path | None:
        """With another table it is another project, which Save must not write over the file."""
        return self._path if _subject(self.project) == _subject(self.saved.project) else None

    @property
    def title(self) -> str:
        return (self.path or PurePath(self.project.data.origin.title)).stem

    @property
    def modified(self) -> bool:
        if self.project is not self.saved.project:
            return True
        return self.run is not self.saved.run and (self.run.trained or self.saved.run.trained)

    def mark_saved(self, model: Model, path: Path) -> None:
        self._path, self.saved = path, model
        self.changed.emit(Change.SAVED)

    def edit(
        self,
        label: str,
        change: Callable[[Project], Project],
        *,
        gesture: object = None,
        restart: bool = False,
    ) -> bool:
        """Makes an undoable edit, or says why it is refused and gives False.

        Edits in a row with the same `gesture`, such as the moves of one drag, undo as one.
        """
        try:
            before, after = self.project, change(self.project)
        except Refusal as refusal:
            self.refuse(refusal)
            return False
        same = (before.network, before.settings, before.data) == (
            after.network,
            after.settings,
            after.data,
        )
        if restart or not same:
            self.undo_stack.push(_Edit(self, label, after, gesture, restart))
        return True

    def edit_network(
        self, label: str, change: Callable[[Network], Network], *, gesture: object = None
    ) -> bool:
        return self.edit(label, lambda p: edits.with_network(p, change(p.network)), gesture=gesture)

    def edit_settings(self, label: str, **changes: Any) -> bool:
        return self.edit(label, lambda project: edits.with_settings(project, **changes))

    def set_weights(
        self, label: str, values: Mapping[Place, float], *, gesture: object = None
    ) -> bool:
        """Sets weights and biases by hand, in the run under way and as the start of later ones."""
        try:
            after = edits.with_typed(self.project, values)
        except Refusal as refusal:
            self.refuse(refusal)
            return False
        self.undo_stack.push(_Typing(self, label, after, gesture, values))
        return True

    def adopt(self, label: str, model: Model) -> None:
        """Puts another project and run in the place of these, as one step to undo."""
        self.undo_stack.push(_Edit(self, label, model.project, None, True, model.run))

    def refuse(self, reason: Refusal | str) -> None:
        self.noticed.emit(Notice(str(reason), problem=True))

    def refuse_training(self) -> None:
        """Says what keeps the project from training, with the remedy if there is one."""
        if not (problem := self.project.blocker):
            return
        remedy = None
        if problem.remedy:
            title, network = problem.remedy
            remedy = title, partial(self.edit_network, title, lambda _: network)
        self.noticed.emit(Notice(problem.text, True, remedy))

    def offer_undo(self, text: str) -> None:
        """For an edit that took more than the user may have expected."""
        self.noticed.emit(Notice(text, remedy=("Undo", self.undo_stack.undo)))

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.changed.emit(Change.SELECTION)

    def hover(self, unit: tuple[int, int] | None) -> None:
        if unit != self.hovered:
            self.hovered = unit
            self.changed.emit(Change.HOVER)

    def look(self, viewpoint: Viewpoint) -> None:
        self.viewpoint = viewpoint
        self.changed.emit(Change.VIEWPOINT)

    def show_example(self, cells: tuple[float, ...] | None) -> None:
        self.example = cells
        self.changed.emit(Change.EXAMPLE)

    def point_at(self, spotlight: Spotlight | None) -> None:
        if spotlight != self.spotlight:
            self.spotlight = spotlight
            self.changed.emit(Change.SPOTLIGHT)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.changed.emit(Change.THEME)

    def show_training(
        self,
        run: Run,
        maps: Maps | None,
        new_maps: bool,
        measures: Mapping[str, float] | None = None,
    ) -> None:
        """Takes what the training thread has made of the present generation."""
        change = Change.RUN if run is not self.run else Change(0)
        change |= Change.MEASURES if measures is not self.measures else Change(0)
        self.run, self.measures = run, measures
        if new_maps:
            self.maps, change = maps, change | Change.MAPS
        if change:
            self.changed.emit(change)

    def become(self, project: Project, run: Run) -> None:
        """For edits and their undoing; views use `edit`."""
        change = Change.PROJECT
        if run is not self.run or not edits.trains_alike(self.project, project):
            self.generation += 1
            self.maps, self.hovered = None, None
            change |= Change.RUN | Change.HOVER
        if project.data is not self.project.data:
            self.example = None
        self.project, self.run = project, run
        self.selection = self.selection.within(project.network)
        self.changed.emit(change | Change.SELECTION)


def _subject(project: Project) -> object:
    data = project.data
    return not data.origin.generation and (data.origin.title, data.table.names, not data.table.rows)


class _Edit(QUndoCommand):
    """Undo and redo are the same act: swap the document's project with the other one."""

    def __init__(
        self,
        document: Document,
        label: str,
        other: Project,
        gesture: object,
        restart: bool,
        other_run: Run | None = None,
    ) -> None:
        super().__init__(label)
        self._document, self._gesture, self._restart = document, gesture, restart
        self._other, self._other_run = other, other_run
        self._left: Run | None = None  # The run as this edit last left it.

    def redo(self) -> None:
        here, run, there = self._document.project, self._document.run, self._other
        following = self._following(run, here, there)
        self._other_run, self._left = run, following
        self._other = here
        self._document.become(there, following)

    def _following(self, run: Run, here: Project, there: Project) -> Run:
        if self._restart or run is self._left:
            return self._other_run or there.fresh_run()
        # Training that came later is not undone: only weights that the edit took come back.
        return edits.run_after(run, here, there, self._other_run)

    def undo(self) -> None:
        self.redo()

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, later: QUndoCommand) -> bool:
        return isinstance(later, _Edit) and later._gesture is self._gesture


class _Typing(_Edit):
    """Swaps a few weights too."""

    def __init__(
        self,
        document: Document,
        label: str,
        other: Project,
        gesture: object,
        values: Mapping[Place, float],
    ) -> None:
        super().__init__(document, label, other, gesture, False)
        self._values = values

    def _following(self, run: Run, here: Project, there: Project) -> Run:
        values = self._values
        self._values = {place: value_at(run.weights, here.network, place) for place in values}
        if run is self._left and self._other_run:
            return self._other_run
        return edits.run_with(edits.run_after(run, here, there), there.network, values)
