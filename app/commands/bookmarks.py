"""Keeps the work on a lesson of the course, but never the user's own rows."""

import zlib
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from weakref import WeakKeyDictionary, WeakSet

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ...engine.basics import Progress, Refusal
from ...engine.lessons import course, file, saving
from ...engine.lessons.handout import Handout
from ...engine.lessons.opening import opened
from ...engine.lessons.sitting import Sitting
from ...engine.project.model import Model
from ...engine.project.storage.file import SUFFIX
from ..dialogs.waiting import wait_for
from ..document import Document
from ..jobs import Cancelled
from ..memory import Stamp, home, stamp
from ..runner import Runner

PRIVATE = 0o700


def path_for(handout: Handout) -> Path | None:
    """Only for a lesson just as it ships. Another wording has another file."""
    entry = course.entry_of(handout.lesson)
    if not entry or entry.lesson != handout.lesson or handout.projects:
        return None
    return home() / "lessons" / f"{entry.name}-{zlib.crc32(file.as_text(entry.lesson)):08x}{SUFFIX}"


class Bookmarks(QObject):
    resumed = Signal()

    def __init__(self, window: QWidget, document: Document, runner: Runner) -> None:
        super().__init__(window)
        self._window, self._document, self._runner = window, document, runner
        # When the file that a sitting goes on from was written. No other may be written over.
        self._stamps: WeakKeyDictionary[Handout, Stamp] = WeakKeyDictionary()
        self._kept: WeakSet[Sitting] = WeakSet()  # Those that were read or written.

    def opened(self, source: str, progress: Progress) -> tuple[Model, Sitting | None]:
        """Like `opened`, but a lesson of the course is as it was left."""
        if source.startswith(course.PREFIX) and (path := path_for(course.load(source))):
            with suppress(Refusal):  # There is none, or it is damaged.
                written, (model, sitting) = stamp(path), saving.read(path)
                if sitting and path_for(sitting.handout) == path:
                    self._stamps[sitting.handout] = written
                    self._kept.add(sitting)
                    return model, sitting
        return opened(source, progress)

    def later_than(self, time: float, handout: Handout) -> tuple[Model, Sitting] | None:
        """The work that is kept for this lesson, if it was written after that time."""
        with suppress(Refusal, OSError, Cancelled):
            if (path := path_for(handout)) and path.stat().st_mtime > time:
                model, sitting = wait_for(
                    self._window, self._runner, "Opening…", lambda _: saving.read(path)
                )
                return (model, sitting) if sitting else None
        return None

    def announce(self) -> None:
        if self._document.sitting in self._kept:
            self.resumed.emit()

    def keep(self) -> bool:
        """Whether the open lesson can now be closed with no loss."""
        document, sitting = self._document, self._document.sitting
        if not sitting or document.path or not (path := path_for(sitting.handout)):
            return False
        if not document.modified and (sitting in self._kept or not sitting.is_begun):
            return True
        self._runner.pause()
        if not self._keep(path, model := document.latest, sitting):
            return False
        self._kept.add(sitting)
        document.mark_saved(model, None)
        return True

    def follow_file(self, model: Model, first: bool) -> None:
        """Saving keeps the place too. Not so for an opened file: it may be someone else's."""
        sitting = self._document.sitting
        ours = sitting and (first or sitting.handout in self._stamps)
        if sitting and ours and (path := path_for(sitting.handout)):
            self._keep(path, model, sitting)

    def _keep(self, path: Path, model: Model, sitting: Sitting) -> bool:
        if any(map(_has_own_rows, (model, *sitting.left.values(), *sitting.proofs.values()))):
            return False
        try:
            work = partial(self._write, path, model, sitting)
            wait_for(self._window, self._runner, "Saving…", work, saves=True)
        except (Refusal, OSError, Cancelled):
            return False
        return True

    def set_aside(self, handout: Handout) -> Path | None:
        """The work is no longer resumed. Gives the file in which it stays."""
        self._stamps.pop(handout, None)
        with suppress(OSError):  # It is then set aside when the new work is kept.
            return (path := path_for(handout)) and _set_aside(path)
        return None

    def _write(self, path: Path, model: Model, sitting: Sitting, progress: Progress) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.parent.chmod(PRIVATE)
        if stamp(path) != self._stamps.get(sitting.handout):  # Another window's, or damaged.
            _set_aside(path)
        saving.save(path, model, sitting, progress)
        self._stamps[sitting.handout] = stamp(path)


def _has_own_rows(model: Model) -> bool:
    origin = model.project.data.origin
    return not any(
        (origin.generation, origin.credit, origin.handmade, origin.shipped, origin.world)
    )


def _set_aside(path: Path) -> Path | None:
    if not path.exists():
        return None
    names = (path.with_stem(f"{path.stem} earlier {number}") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))
