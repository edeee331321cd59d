"""Moving through the lesson that is open."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ...engine.lessons import course, file
from ...engine.lessons.sitting import Sitting
from ..dialogs.messages import file_to_open, refusals_told, saved_or_discarded
from ..dialogs.waiting import wait_for
from ..document import Document, Notice
from ..runner import Runner
from .files import FileCommands

LESSONS = {"Lessons": f"*{file.SUFFIX} *{file.TEXT_SUFFIX}"}


class LessonCommands(QObject):
    hint_wanted = Signal()
    gallery_wanted = Signal()

    def __init__(
        self, window: QWidget, document: Document, runner: Runner, files: FileCommands
    ) -> None:
        super().__init__(window)
        self._window, self._document, self._runner, self._files = window, document, runner, files
        files.bookmarks.resumed.connect(self._offer_afresh)

    def _offer_afresh(self) -> None:
        remedy = "Begin afresh", self.begin_afresh
        self._document.noticed.emit(Notice("This lesson is as you left it.", remedy=remedy))

    def begin_afresh(self) -> None:
        """From the first step, with no ticks, and no file to write over."""
        document = self._document
        if not (sitting := document.sitting):
            return
        with refusals_told(self._window):
            work = partial(sitting.handout.opening, 0)
            model = wait_for(self._window, self._runner, "Setting up…", work)
            if not self._files.may_close():
                return
            earlier = not document.path and self._files.bookmarks.set_aside(sitting.handout)
            text = "Your earlier work is set aside."
            offer = self._files.offer_return(text, document.latest, document.sitting or sitting)
            document.open(model, None, Sitting(sitting.handout))
            if earlier:
                document.noticed.emit(offer)

    def go(self, index: int) -> None:
        sitting = self._document.sitting
        if not sitting or index == sitting.index or index not in range(len(sitting.lesson.steps)):
            return
        self._runner.pause()
        with refusals_told(self._window):
            work = partial(sitting.at, index, self._document.latest)
            self._document.turn(*wait_for(self._window, self._runner, "Setting up…", work))

    def move(self, by: int) -> None:
        if sitting := self._document.sitting:
            self.go(sitting.index + by)

    def has_step(self, by: int) -> bool:
        sitting = self._document.sitting
        return sitting is not None and 0 <= sitting.index + by < len(sitting.lesson.steps)

    def go_on(self) -> None:
        """To the next step or, from the last, to the next lesson."""
        if self.has_step(1):
            self.move(1)
        elif following := self.following():
            self.open(following.name)
        else:
            self.gallery_wanted.emit()

    def choose_file(self) -> None:
        with refusals_told(self._window):
            path = file_to_open(self._window, "Open a lesson", self._files.folder, LESSONS)
            self._files.open(str(path))

    def following(self) -> course.Entry | None:
        sitting = self._document.sitting
        return course.following(sitting.lesson) if sitting else None

    def show_solution(self) -> None:
        document = self._document
        if not (document.sitting and document.sitting.step.solution):
            return
        self._runner.pause()
        with refusals_told(self._window):
            work = partial(document.sitting.solved, document.latest)
            solved, model = wait_for(self._window, self._runner, "Solving the step…", work)
            if document.permits(model.project):
                # The student's own proof may have come in meanwhile.
                document.note(replace(document.sitting, shown=solved.shown))
                document.adopt("Show me", model)

    def start_again(self) -> None:
        if sitting := self._document.sitting:
            self._runner.pause()
            with refusals_told(self._window):
                work = partial(sitting.handout.opening, sitting.index)
                model = wait_for(self._window, self._runner, "Setting up…", work)
                self._document.start_step_again(model)

    def open(self, name: str) -> None:
        self._files.open(course.PREFIX + name)

    def leave(self) -> None:
        """The step's project stays open."""
        document = self._document
        if not (sitting := document.sitting):
            return
        kept = self._files.bookmarks.keep()
        if not kept and document.modified and sitting.is_begun:
            self._runner.pause()
            question = (
                "Save your work on this lesson first? "
                "This network stays open, but the ticks and the other steps' networks do not."
            )
            if not saved_or_discarded(self._window, question, self._files.save):
                return
        document.note(None)
