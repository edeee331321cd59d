"""Keeps a window's recovery copies in step with its unsaved work."""

from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer

from ...engine.basics import Progress, Refusal, unwatched
from ..document import Drafted, Notice
from ..errand import Errand
from ..jobs import Cancelled
from ..parts import Parts
from .copies import Copy, Unsaved

if TYPE_CHECKING:
    from .drafts import DraftWriter

# A third of the 30 that may be lost. The rest is for a large table on a slow disk.
SECONDS = 10.0


class Keeper(QObject):
    """Looks after one copy. Its subclasses say what is unsaved, and how that is written."""

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts.window)
        self._parts, self._document = parts, parts.document
        self.copy = Copy()
        self._kept: object = None  # What the copy holds, once the errand is done.
        self._in_use = False
        self._warning: Notice | None = None
        self._errand = Errand(self, parts.runner, share=1)
        self._errand.finished.connect(self._withdraw_warning)
        self._errand.refused.connect(self._warn)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._keep)

    def start(self) -> None:
        self._timer.start(round(1000 * SECONDS))

    def keep_now(self) -> bool:
        """Holds up the window, for when it may not live on. Whether the work is in the copy."""
        if not (work := self._unsaved()):
            return False
        if work != self._kept or self._errand.busy:
            self._errand.cancel()
            self._in_use, self._kept = True, None
            with suppress(Refusal):
                self._try_writing(self.copy, work)
                self._kept = work
                self._withdraw_warning()
        return work == self._kept

    def take_over(self, copy: Copy) -> None:
        """Goes on in the copy that the work came from, so that it is never without one."""
        self.give_up()
        self.copy, self._in_use = copy, True

    def give_up(self) -> None:
        self._errand.cancel()
        self.copy.remove()
        self._in_use, self._kept = False, None

    def _unsaved(self) -> object:
        raise NotImplementedError

    def _write(self, copy: Copy, work: Any, progress: Progress) -> None:
        raise NotImplementedError

    def _warning_of(self, reason: str) -> Notice:
        raise NotImplementedError

    def _keep(self) -> None:
        if (work := self._unsaved()) and work != self._kept:
            self._in_use, self._kept = True, work
            self._errand.ask(partial(self._try_writing, self.copy, work))

    def _follow(self, *_: object) -> None:
        if self._in_use and not self._unsaved():
            self._in_use, self._kept = False, None
            self._errand.cancel()
            self._errand.ask(self.copy.remove)

    def _warn(self, reason: str) -> None:
        """It stands until a copy has been written again, or the work is saved."""
        self._kept = None
        if not self._warning:
            self._warning = self._warning_of(reason)
            self._document.noticed.emit(self._warning)

    def _withdraw_warning(self, *_: object) -> None:
        if self._warning:
            self._document.withdrawn.emit(self._warning)
            self._warning = None

    def _try_writing(self, copy: Copy, work: object, progress: Progress = unwatched) -> None:
        try:
            self._write(copy, work, progress)
        except Cancelled:
            raise
        except Exception as error:  # Reported as unexpected, it would only ask for another copy.
            cause, folder = error.__cause__ or error, copy.folder.parent
            if isinstance(cause, OSError) and cause.strerror:
                raise Refusal(f"Cannot write in “{folder}”: {cause.strerror}.") from error
            raise Refusal(str(error) or type(error).__name__) from error


class Autosave(Keeper):
    """Of the project, with the lesson that it is part of."""

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        parts.document.changed.connect(self._follow)

    def _unsaved(self) -> Unsaved | None:
        document, track = self._document, self._document.track
        if not document.worth_recovering:
            return None
        work = track.project, track.run, document.sitting
        return Unsaved(document.title, document.path, *work, document.stamp)

    def _write(self, copy: Copy, work: Unsaved, progress: Progress) -> None:
        copy.write(work, progress)

    def _warning_of(self, reason: str) -> Notice:
        text = f"No recovery copy can be kept, so save your work often. {reason}"
        return Notice(text, True, ("Save", self._parts.files.save), standing=True)


class DraftAutosave(Keeper):
    """Of what the lesson editor holds."""

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        parts.document.drafted.connect(self._follow)

    @cached_property
    def _writer(self) -> "DraftWriter":
        from .drafts import DraftWriter

        return DraftWriter()

    def _unsaved(self) -> Drafted | None:
        return self._document.draft

    def _write(self, copy: Copy, work: Drafted, progress: Progress) -> None:
        self._writer.write(copy, work, progress)

    def _warning_of(self, reason: str) -> Notice:
        text = f"No recovery copy of your lesson can be kept, so save it often. {reason}"
        return Notice(text, True, standing=True, of_draft=True)
