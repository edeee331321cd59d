"""The steps on the undo stack. For each, undo and redo are the same act: a swap."""

from collections.abc import Mapping
from typing import Protocol

from PySide6.QtGui import QUndoCommand

from ..engine.network.graph import Place
from ..engine.network.weights import value_at
from ..engine.project import edits
from ..engine.project.project import Project
from ..engine.project.tracks import Track
from ..engine.training.run import Run


class Subject(Protocol):
    """What steps need of the document. They work on its latest state, whichever is shown."""

    track: Track
    shelf: tuple[Track, ...]

    @property
    def rewound(self) -> bool: ...
    def offer_redo(self, text: str) -> None: ...
    def become(self, project: Project, run: Run) -> None: ...
    def take_up(self, track: Track) -> None: ...
    def shelve(self, shelf: tuple[Track, ...]) -> None: ...


class Step(QUndoCommand):
    def __init__(self, document: Subject, label: str, gesture: object = None) -> None:
        super().__init__(label)
        self._document, self._gesture = document, gesture

    def undo(self) -> None:
        self.redo()

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, later: QUndoCommand) -> bool:
        return isinstance(later, Step) and later._gesture is self._gesture


class Edit(Step):
    """Swaps the project, while the run goes on."""

    def __init__(self, document: Subject, label: str, gesture: object, other: Project) -> None:
        super().__init__(document, label, gesture)
        self._other = other
        self._other_run: Run | None = None
        self._left: Run | None = None  # The run as this edit last left it.

    def redo(self) -> None:
        here, run, there = self._document.track.project, self._document.track.run, self._other
        following = self._following(run, here, there)
        self._other, self._other_run, self._left = here, run, following
        self._document.become(there, following)

    def mergeWith(self, later: QUndoCommand) -> bool:
        return isinstance(later, Edit) and super().mergeWith(later)

    def _following(self, run: Run, here: Project, there: Project) -> Run:
        if run is self._left and self._other_run:
            return self._other_run
        # Training that came later is not undone: only weights that the edit took come back.
        return edits.run_after(run, here, there, self._other_run)


class Typing(Edit):
    """Swaps a few weights too."""

    def __init__(
        self,
        document: Subject,
        label: str,
        gesture: object,
        other: Project,
        values: Mapping[Place, float],
    ) -> None:
        super().__init__(document, label, gesture, other)
        self._values = values

    def _following(self, run: Run, here: Project, there: Project) -> Run:
        values = self._values
        self._values = {place: value_at(run.weights, here.network, place) for place in values}
        if run is self._left and self._other_run:
            return self._other_run
        return edits.run_with(edits.run_after(run, here, there), there.network, values)


class Switch(Step):
    """Swaps the whole run for another, and the earlier runs with it."""

    def __init__(
        self, document: Subject, label: str, gesture: object, track: Track, shelf: tuple[Track, ...]
    ) -> None:
        super().__init__(document, label, gesture)
        self._other = track, shelf

    def redo(self) -> None:
        document, (track, shelf) = self._document, self._other
        self._other = document.track.shelved(), document.shelf
        document.shelf = shelf
        document.take_up(track)

    def undo(self) -> None:
        unseen = self._document.rewound
        self.redo()
        if unseen:
            self._document.offer_redo(
                "That undid the run you had rewound. Redo brings it all back."
            )


class Clearing(Step):
    """Swaps only the earlier runs."""

    _other: tuple[Track, ...] = ()

    def redo(self) -> None:
        shelf, self._other = self._other, self._document.shelf
        self._document.shelve(shelf)
