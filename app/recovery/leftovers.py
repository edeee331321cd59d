"""Offers the work that dead windows left behind, and brings it back."""

from dataclasses import replace

from PySide6.QtCore import QDateTime, QLocale, Qt
from PySide6.QtWidgets import QDialog, QListWidget

from ...engine.basics import Refusal
from ...engine.data.readers.folders import printable
from ...engine.project.model import Model
from ..controls.widgets import STRETCH, button, column, explain, label, row
from ..dialogs.messages import Button, refusals_told, tell
from ..dialogs.waiting import wait_for
from ..document import Change, Notice
from ..parts import Parts
from ..shell import Shell
from . import drafts
from .autosave import Keeper
from .copies import Copy, Note, leftovers

OUTDATED = "Its file has changed or gone since, so Save will ask for a name."
OVERTAKEN = "You have worked on this lesson since. That later work is set aside."


def notice(found: list[tuple[Copy, Note]]) -> str:
    note, others = found[0][1], len(found) - 1
    more = f" and {others} more" if others else ""
    return f"Unsaved work was kept: “{note.title}” ({_when(note)}){more}."


class LeftoversDialog(QDialog):
    def __init__(self, parts: Parts, autosave: Keeper, of_drafts: Keeper) -> None:
        super().__init__(parts.window)
        self._parts, self._autosave, self._of_drafts = parts, autosave, of_drafts
        self.outcome: Notice | None = None  # Once something has been recovered.
        self.setWindowTitle("Recover unsaved work")
        self.message, self.list = label(wrap=True), QListWidget()
        self.list.setSpacing(3)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        explain(self.list, "Unsaved work", "Recovery copies, the latest first.")
        self.list.itemDoubleClicked.connect(self._recover)
        self.recoverer = button("Recover", "Opens this work. No file is changed.", self._recover)
        self.recoverer.setDefault(True)
        self.discarder = button("Discard…", "Deletes this recovery copy.", self._discard)
        self.closer = button("Not now", "Keeps it all. The File menu offers it again.", self.reject)
        buttons = row(self.discarder, STRETCH, self.closer, self.recoverer)
        self.setLayout(column(self.message, self.list, buttons, spacing=12, margin=16))
        self.resize(560, 320)
        self._fill()

    def _fill(self) -> None:
        self._found = found = leftovers()
        self.list.clear()
        self.list.addItems([_described(note) for _, note in found])
        self.list.setCurrentRow(0)
        self.message.setText(
            "This work was not saved when Neuroloom ended."
            if found
            else "There is no unsaved work to recover."
        )
        self.closer.setText("Not now" if found else "Close")
        for each in (self.list, self.recoverer, self.discarder):
            each.setEnabled(bool(found))

    def _recover(self) -> None:
        copy = self._found[self.list.currentRow()][0]
        with refusals_told(self):
            note = _claimed(copy)
            if (self._open_draft if note.draft else self._open)(copy, note):
                self.accept()
                return
        copy.release()
        self._fill()

    def _open(self, copy: Copy, note: Note) -> bool:
        parts, document = self._parts, self._parts.document
        # It is read first, so that nobody gives up their work for a copy that will not open.
        model, sitting, latest = wait_for(
            self, parts.runner, "Recovering…", lambda progress: copy.read(note)
        )
        if not parts.files.may_close():
            return False
        outdated = note.outdated
        later = sitting and parts.files.bookmarks.later_than(note.time, sitting.handout)
        document.open(model, note.original if latest and not outdated else None, sitting)
        # No file holds this project, so no Undo may lead to a state that counts as saved.
        document.saved = Model(replace(model.project), model.run)
        if latest:
            self._autosave.take_over(copy)
        else:  # It stays on offer, in case it was only memory that was lacking.
            copy.release()
        document.changed.emit(Change.SAVED)
        text = _recovered(note)
        if not latest:
            text = f"The latest copy of “{note.title}” cannot be read. This is an earlier one."
        self.outcome = Notice(text + f" {OUTDATED}" * outdated, problem=not latest)
        if later and not document.path:
            offer = parts.files.offer_return(f"{self.outcome.text} {OVERTAKEN}", *later)
            self.outcome = replace(offer, problem=True)
        return True

    def _open_draft(self, copy: Copy, note: Note) -> bool:
        window, document = self._parts.window, self._parts.document
        work = wait_for(
            self, self._parts.runner, "Recovering…", lambda progress: drafts.read(copy, note)
        )
        assert isinstance(window, Shell)
        self.hide()  # A desktop would keep the editor behind this dialog and its window.
        window.commands["make-lesson"].trigger()  # Which asks about a draft that is in the way.
        if document.draft:
            return False
        document.draft_recovered.emit(work)
        self._of_drafts.take_over(copy)
        self.outcome = Notice(_recovered(note))
        return True

    def _discard(self) -> None:
        copy, note = self._found[self.list.currentRow()]
        question = f"Discard the unsaved work on “{note.title}”? This cannot be undone."
        if tell(self, question, Button.Discard | Button.Cancel) == Button.Discard:
            with refusals_told(self):
                _claimed(copy)
                copy.remove()
            copy.release()
            self._fill()


def _claimed(copy: Copy) -> Note:
    if copy.claim() and (note := copy.note()):
        return note
    raise Refusal("Another window has recovered or discarded this work meanwhile.")


def _recovered(note: Note) -> str:
    return f"Recovered “{note.title}” ({_when(note)}). It is not saved yet."


def _when(note: Note, clock: str = "HH:mm") -> str:
    moment = QDateTime.fromSecsSinceEpoch(int(min(max(note.time, 0), 2**35)))
    return QLocale.c().toString(moment, f"d MMM yyyy, {clock}")


def _described(note: Note) -> str:
    when = _when(note, "HH:mm:ss")  # Two windows may have had the same project.
    where = "A draft in the lesson editor" if note.draft else note.original or "Not in any file"
    lines = [f"{note.title} – {when}", printable(str(where))]
    return "\n".join(lines + [OUTDATED] * note.outdated)
