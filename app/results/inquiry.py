"""A question about the trained model that takes time, and is answered beside the window."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from ...engine.basics import Progress, Refusal
from ...engine.project.model import Model
from ..document import Change, Document
from ..runner import Job, Runner
from ..widgets import button, column, holding, label, row


class Inquiry(QStackedWidget):
    """Shows `content` once `work` has answered for the weights at hand, and till then, why not.

    It works only while it is seen or `ask`ed, and never while the weights keep changing.
    """

    answered = Signal(object)

    def __init__(
        self,
        document: Document,
        runner: Runner,
        doing: str,
        work: Callable[[Model, Progress], Any],
        content: QWidget,
    ) -> None:
        super().__init__()
        self._document, self._runner, self._doing, self._work = document, runner, doing, work
        self.answer: Any = None
        self._job: Job[Any] | None = None
        self._asked: object = None

        self.message, self._bar = label(look="quiet", wrap=True), QProgressBar()
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.cancel = button("Cancel", "Stops this work.", self._cancel)
        self.again = button("Start again", "Takes this work up again.", self.ask_again)
        buttons = row(None, self.cancel, self.again, None)
        self.addWidget(holding(column(None, self.message, self._bar, buttons, None, margin=24)))
        self.addWidget(content)
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._look)
        document.changed.connect(self._follow)
        runner.changed.connect(self._update)

    def ask(self) -> None:
        document = self._document
        if self._runner.playing:
            self._drop("This is worked out when training ends or is paused.")
        elif not document.run.trained:
            self._drop("Press Play to train the network first.")
        elif self._asked != self._question():
            self._drop(self._doing)
            self._asked, model = self._question(), document.model
            self._job = self._runner.start(lambda progress: self._work(model, progress))
            self._timer.start()
            self._say(self._doing)

    def ask_again(self) -> None:
        self._asked = None
        self.ask()

    def showEvent(self, event: QShowEvent) -> None:
        self.ask()

    def _question(self) -> object:
        return self._document.generation, self._document.run

    def _follow(self, change: Change) -> None:
        if change & (Change.RUN | Change.PROJECT):
            self._update()

    def _update(self) -> None:
        if self.isVisible():
            self.ask()
        elif self._asked and self._asked != self._question():
            self._drop("")

    def _drop(self, message: str) -> None:
        if self._job:
            self._job.cancelled = True
        self._job = self.answer = self._asked = None
        self._timer.stop()
        self._say(message)

    def _cancel(self) -> None:
        self._drop("Cancelled.")
        self._asked = self._question()
        self.again.show()

    def _say(self, message: str) -> None:
        self.message.setText(message)
        self._bar.setValue(0)
        self._bar.setVisible(self._job is not None)
        self.cancel.setVisible(self._job is not None)
        self.again.hide()
        self.setCurrentIndex(0)

    def _look(self) -> None:
        assert self._job
        self._bar.setValue(round(self._job.share * 100))
        if not (future := self._job.future).done():
            return
        self._job = None
        self._timer.stop()
        try:
            self.answer = future.result()
        except Refusal as refusal:
            self._say(str(refusal))
        else:
            self.setCurrentIndex(1)
            self.answered.emit(self.answer)
