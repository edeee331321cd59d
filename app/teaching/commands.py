"""Saving the lesson that is being written, and trying it."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ...engine.basics import Progress, Refusal
from ...engine.lessons import file
from ...engine.lessons.authoring.disclosure import without_solutions
from ...engine.lessons.authoring.drafting import Draft
from ...engine.lessons.handout import Handout
from ...engine.lessons.sitting import Sitting
from ..dialogs.messages import file_to_write, refusals_told, saved_or_discarded
from ..dialogs.waiting import wait_for
from ..parts import Parts
from .handing import Handing
from .page import Writing


class DraftCommands:
    def __init__(self, editor: QWidget, parts: Parts, writing: Writing) -> None:
        self._editor, self._parts, self._writing = editor, parts, writing
        self.saved: Draft | None = writing.draft  # None for one that was recovered.
        self.path: Path | None = None
        self.tried: Handout | None = None

    @property
    def modified(self) -> bool:
        return self._writing.draft != self.saved

    def saved_or_given_up(self) -> bool:
        question = f"Save the changes to “{self._writing.draft.handout().lesson.title}”?"
        # A handout without the solutions leaves the lesson unsaved.
        return saved_or_discarded(
            self._editor, question, lambda: bool(self.save()) and not self.modified
        )

    def save(self) -> Path | None:
        draft = self._writing.draft
        with refusals_told(self._editor):
            dialog = Handing(self._editor, draft.checked())
            accepted, handout, whole = dialog.exec(), dialog.chosen, dialog.solutions.isChecked()
            dialog.deleteLater()
            if not accepted:
                return None
            name = re.sub(r'[\\/:*?"<>|]', "", handout.lesson.title) + " handout" * (not whole)
            suggested = self._parts.files.folder / name
            if self.path and whole:
                suggested = self.path.with_suffix("")
            path = file_to_write(
                self._editor, "Save the lesson", suggested, {"Neuroloom lesson": file.SUFFIX}
            )
            work = partial(_write, path, handout, whole)
            wait_for(self._editor, self._parts.runner, "Saving…", work, saves=True)
            self._parts.files.folder = path.parent
            if whole:  # Otherwise the solutions are still in no file.
                self.saved, self.path = draft, path
            return path
        return None

    def play(self) -> bool:
        parts, index = self._parts, self._writing.index
        with refusals_told(self._editor):
            handout = self._writing.draft.checked()
            work = partial(handout.opening, index)
            model = wait_for(self._editor, parts.runner, "Setting up…", work)
            if parts.files.may_close():
                self.tried = handout
                parts.document.open(model, None, Sitting(handout, index))
                return True
        return False


def _write(path: Path, handout: Handout, whole: bool, progress: Progress) -> None:
    for index, step in enumerate(handout.lesson.steps):
        try:
            handout.blueprint(index)
        except Refusal as refusal:
            raise Refusal(f"“{step.title}” cannot be set up. {refusal}") from refusal
    file.write(path, handout if whole else without_solutions(handout, progress))
