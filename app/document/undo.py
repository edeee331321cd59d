"""The undo stack and its steps. For each step, undo and redo are the same act: a swap."""

from collections.abc import Mapping
from typing import Protocol

from PySide6.QtCore import QObject
from PySide6.QtGui import QUndoCommand, QUndoStack
from shiboken6 import isValid

from ...engine.network.links import Place
from ...engine.network.weights import value_at
from ...engine.project import edits
from ...engine.project.project import Project
from ...engine.project.rewind.timeline import Checkpoint
from ...engine.project.rewind.tracks import Track
from ...engine.training.run import Run

# A step may hold a whole run or table. The latest few stay, however large they are.
FEWEST_STEPS, MOST_STEPS, MOST_BYTES = 5, 500, 512 * 2**20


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
    _gesture: object = None

    def __init__(self, document: Subject, label: str, gesture: object = None) -> None:
        super().__init__(label)
        self._document, self._gesture = document, gesture
        # Bytes by the identity of what has them, since steps share much.
        self.held: dict[int, int] = {}

    def release(self) -> None:
        """For one that will never be undone. Qt cannot take it off the stack."""
        vars(self).clear()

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
        self.held = _sizes(here, there, run, following)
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
        left = self._other[0]
        self.held = _sizes(left.project, track.project, left.run)
        self.held[id(left.timeline)] = left.timeline.size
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


class UndoStack(QUndoStack):
    """Forgets its oldest steps when they take too much memory. Qt's own limit only counts them."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.floor = 0  # The index that undo does not go below.
        self._kept: list[tuple[int, Step]] = []  # Each with its index, which a macro's steps share.

    def take(self, step: Step) -> None:
        index = self.index()
        self.push(step)
        if not isValid(step):  # It has merged, and PySide never frees it.
            step.release()
        # Qt has deleted those that were undone, and this one if it merged with the last.
        self._kept = [each for each in [*self._kept, (index, step)] if isValid(each[1])]
        self.floor = self._lowest_affordable()
        while self._kept and self._kept[0][0] < self.floor:
            self._kept.pop(0)[1].release()

    def canUndo(self) -> bool:
        return super().canUndo() and self.index() > self.floor

    def undoText(self) -> str:
        return super().undoText() if self.canUndo() else ""

    def undo(self) -> None:
        if self.canUndo():
            super().undo()

    def clear(self) -> None:
        self.floor, self._kept = 0, []
        super().clear()

    def _lowest_affordable(self) -> int:
        seen: set[int] = set()
        total = 0
        for count, (index, step) in enumerate(reversed(self._kept), 1):
            total += sum(size for key, size in step.held.items() if key not in seen)
            seen.update(step.held)
            if count > MOST_STEPS or (count > FEWEST_STEPS and total > MOST_BYTES):
                return index + 1
        return self.floor


def _sizes(left: Project, taken: Project, *runs: Run) -> dict[int, int]:
    """Of the runs, and of the data that one project has and the other has not."""
    sizes = {id(run): Checkpoint(left, run).size for run in runs}
    sizes |= {id(run.history): run.history.rows.nbytes for run in runs}
    if left.data is not taken.data:
        shared = {id(column.values) for column in taken.data.table}
        arrays = left.data.parts, *(column.values for column in left.data.table)
        sizes |= {id(each): each.nbytes for each in arrays if id(each) not in shared}
    return sizes
