"""A question about the trained model that takes time, and is answered beside the window."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from ...engine.training.run import Run
from ..controls.widgets import button, column, holding, label, row
from ..document import Change, Document
from ..jobs import Work
from ..runner import Runner

# While only the details change, the last answer stays so long, so that quick ones do not flicker.
GRACE_MILLISECONDS = 300
ASKED_ANEW = Change.RUN | Change.PROJECT | Change.VIEWPOINT | Change.EXAMPLE


class _Question(NamedTuple):
    weights: tuple[int, Run]  # With the document's generation, which stands for the project.
    details: tuple[Any, ...]


class Inquiry(QStackedWidget):
    """Shows `content` once there is an answer for the weights at hand, and till then, why not.

    The answer is `work(model, *details(), progress)`, and `present` puts it into the content.
    It works only while it is seen or `ask`ed, and never while the weights keep changing.
    """

    answered = Signal(object)

    def __init__(
        self,
        document: Document,
        runner: Runner,
        doing: str,
        work: Callable[..., Any],
        content: QWidget,
        present: Callable[[Any], object],
        details: Callable[[], tuple[Any, ...]] = tuple,
    ) -> None:
        super().__init__()
        self._document, self._runner, self._doing = document, runner, doing
        self._work, self._present, self._details = work, present, details
        self.answer: Any = None
        self._asked: _Question | None = None
        self.addWidget(self._waiting_page())
        self.addWidget(content)
        self._job = Work(self, runner)
        self._job.ticked.connect(lambda: self._bar.setValue(self._job.percent))
        self._job.finished.connect(self._take)
        self._job.refused.connect(self._end)
        self._job.failed.connect(lambda: self._give_up("This could not be worked out."))
        self._grace = QTimer(self, singleShot=True, interval=GRACE_MILLISECONDS)
        self._grace.timeout.connect(self._say_doing)
        self._data = document.project.data
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._meet_data)
        document.changed.connect(self._follow)
        runner.changed.connect(self.refresh)

    def _waiting_page(self) -> QWidget:
        self.message, self._bar = label(wrap=True), QProgressBar()
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.cancel = button("Cancel", "Stops this work.", lambda: self._give_up("Cancelled."))
        self.again = button("Start again", "Takes this work up again.", self._start)
        buttons = row(None, self.cancel, self.again, None)
        return holding(column(None, self.message, self._bar, buttons, None, margin=16))

    def ask(self) -> None:
        if self._runner.playing:
            self._forget("This is worked out when training ends or is paused.")
        elif self._document.model.untrained:
            self._forget("Press Play to train the network first.")
        elif self._data is not self._document.project.data and self.isVisible():
            # This view may not apply to other data, and hears of it before its tab is taken away.
            self._forget(self._doing)
            self._soon.start()
        elif self._asked != self._question():
            self._start()

    def refresh(self) -> None:
        if self.isVisible():
            self.ask()
        elif self._asked and self._asked != self._question():
            self._forget("")

    def showEvent(self, event: QShowEvent) -> None:
        self.ask()

    def _meet_data(self) -> None:
        self._data = self._document.project.data
        self.refresh()

    def _question(self) -> _Question:
        return _Question((self._document.generation, self._document.run), self._details())

    def _follow(self, change: Change) -> None:
        if change & ASKED_ANEW:
            self.refresh()
        if Change.THEME in change and self.answer:
            self._present(self.answer)

    def _start(self) -> None:
        question, model, work = self._question(), self._document.model, self._work
        same_weights = self._asked and self._asked.weights == question.weights
        self._asked, self._data = question, model.project.data
        self._job.start(lambda progress: work(model, *question.details, progress))
        if same_weights and self.answer:
            self._grace.start()
        else:
            self._say_doing()

    def _end(self, message: str) -> None:
        self._job.stop()
        self._grace.stop()
        self._say(message)

    def _forget(self, message: str) -> None:
        self._asked = None
        self._end(message)

    def _give_up(self, message: str) -> None:
        """The question stays asked, so that only the user takes it up again."""
        self._end(message)
        self.again.show()

    def _say_doing(self) -> None:
        self._say(self._doing)

    def _say(self, message: str) -> None:
        self.answer = None
        self.message.setText(message)
        self._bar.setValue(0)
        self._bar.setVisible(self._job.running)
        self.cancel.setVisible(self._job.running)
        self.again.hide()
        self.setCurrentIndex(0)

    def _take(self, answer: Any) -> None:
        self._grace.stop()
        self.answer = answer
        self._present(answer)
        self.setCurrentIndex(1)
        self.answered.emit(answer)
