"""The open project, with the file that it is saved in and the lesson that it is part of."""

from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from ...engine.basics import Refusal, listed
from ...engine.lessons.locks import WAY_OUT, broken
from ...engine.lessons.sitting import Sitting
from ...engine.project.model import Model
from ...engine.project.project import Project
from ...engine.project.rewind.tracks import Track
from ..memory import Stamp, stamp
from .attention import Change
from .editing import Editing

if TYPE_CHECKING:
    from ...engine.lessons.authoring.drafting import Draft

_own_work = attrgetter("proofs", "answers", "shown", "revealed")  # Of a sitting.


@dataclass(frozen=True)
class Drafted:
    """A lesson that is being written, and the step that the editor shows."""

    draft: "Draft"
    index: int


class Document(Editing):
    leaving_wanted = Signal()  # Of the lesson. When it returns, the user has left it or not.
    drafted = Signal()
    draft_recovered = Signal(Drafted)

    _path: Path | None
    saved: Model
    stamp: Stamp  # Of the file, as this window read or wrote it.

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.draft: Drafted | None = None  # What the lesson editor holds, if that is unsaved.
        self.open(model)

    def open(self, model: Model, path: Path | None = None, sitting: Sitting | None = None) -> None:
        self.sitting = sitting  # The lesson that is being followed.
        self._unsaved_steps, self._turned, self.stamp = False, False, stamp(path)
        self._start(model, path)

    @property
    def path(self) -> Path | None:
        """With another table it is another project, which Save must not write over the file."""
        same = self.sitting or _subject(self.track.project) == _subject(self.saved.project)
        return self._path if same else None

    @property
    def title(self) -> str:
        if self.sitting and not self.path:
            return self.sitting.lesson.title
        return (self.path or PurePath(self.project.data.origin.title)).stem

    @property
    def modified(self) -> bool:
        latest, saved = self.track, self.saved
        if latest.project is not saved.project or self._unsaved_steps:
            return True
        return latest.run is not saved.run and (latest.run.trained or saved.run.trained)

    @property
    def worth_recovering(self) -> bool:
        """Turning a lesson's pages is worth no question, but a crash must not lose the place."""
        return self.modified or bool(self.sitting and self._turned)

    def note_draft(self, draft: Drafted | None) -> None:
        self.draft = draft
        self.drafted.emit()

    def mark_saved(self, model: Model, path: Path | None) -> None:
        self._path, self.saved, self._unsaved_steps = path, model, False
        self._turned, self.stamp = False, stamp(path)
        self.changed.emit(Change.SAVED)

    def turn(self, sitting: Sitting, model: Model) -> None:
        """Goes to another step of the lesson. Undo does not reach back, past its locks."""
        assert self.sitting
        goes_on = not sitting.step.start and sitting.index == self.sitting.index + 1
        self._unsaved_steps, self.sitting = self.modified, None
        if goes_on and (model.project, model.run) != (self.track.project, self.track.run):
            self.adopt("Next step", model)  # Which keeps the earlier curves to compare with.
        self.sitting, self._turned = sitting, True
        if goes_on:
            self.saved = self.latest
            self.undo_stack.clear()
            self.changed.emit(Change.LESSON | Change.SAVED)
        else:
            self._start(model, self._path)

    def note(self, sitting: Sitting | None) -> None:
        """Takes an answer or a goal that was met or, with None, leaves the lesson."""
        if not sitting:  # Save must not write over the work of the other steps.
            self._path, self._unsaved_steps = None, False
        elif self.sitting and _own_work(sitting) != _own_work(self.sitting):
            self._unsaved_steps = True
        self.sitting = sitting
        self.changed.emit(Change.LESSON | Change.SAVED)

    def start_step_again(self, model: Model) -> None:
        assert self.sitting
        before, self.sitting = self.sitting, self.sitting.afresh()
        self._unsaved_steps |= _own_work(before) != _own_work(self.sitting)
        # Neither Undo nor an earlier run may bring the solution back as one's own.
        if before.index in before.shown:
            self._start(model, self._path)
        else:
            self._switch("Start the step again", Track.starting(model.project, model.run))
            self.changed.emit(Change.LESSON)

    def _start(self, model: Model, path: Path | None) -> None:
        self._path, self.saved = path, model
        self._begin(model)

    def _allowed(self, after: Project) -> Project:
        # Against the latest: a rewound project may be from before the step, and its locks.
        if self.sitting and (locks := broken(self.sitting.locked, self.track.project, after)):
            raise Refusal(f"The lesson locks {listed(locks)} in this step. {WAY_OUT}")
        return after


def _subject(project: Project) -> object:
    data = project.data
    if data.origin.handmade:  # Its title and its columns' names are edited like its cells.
        return data.lineage
    return not data.origin.generation and (data.origin.title, data.table.names, not data.table.rows)
