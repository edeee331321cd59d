"""Work that only reads the project, such as an export, and so leaves the window free."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, TypeAlias, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from ...engine.basics import Progress
from ..controls.widgets import ShareBar, button, label, row
from ..jobs import Job, Task
from ..runner import Runner
from .messages import refusals_told
from .waiting import wait_for

T = TypeVar("T")
Outcome: TypeAlias = Callable[[], T]  # Gives a task's result, or raises what the task raised.
SECONDS_UNSEEN = 0.15
MARGIN = 5
# The window waits so long for the interpreter after each call into Qt. Python's usual is 5 ms.
SECONDS_A_TURN, USUAL_TURN = 0.001, sys.getswitchinterval()


class Chores(QObject):
    """One at a time, so that files are written in the order in which they were asked for."""

    def __init__(self, window: QWidget, runner: Runner) -> None:
        super().__init__(window)
        self._window, self._runner = window, runner
        self._job: Job[Any] | None = None
        self._sign: Sign | None = None
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._look)

    @property
    def running(self) -> bool:
        return self._job is not None

    def start(self, title: str, task: Task[T], then: Callable[[Outcome[T]], object]) -> None:
        """`then` may find another project in the window. Raises `Cancelled`, as `finish` does."""
        self.finish()
        self._title, self._then, self._began = title, then, time.perf_counter()
        sys.setswitchinterval(SECONDS_A_TURN)
        self._job = self._runner.start(task)
        self._timer.start()

    def finish(self) -> None:
        """Raises `Cancelled` if the user stops waiting. The chore then goes on."""

        def follow(progress: Progress) -> None:
            while job and not wait([job.future], 0.01).done:
                progress(job.share)

        while job := self._job:
            self._timer.stop()
            self._take_sign_down()
            title = f"Waiting for earlier work to end. {self._title}"
            try:
                wait_for(self._window, self._runner, title, follow, saves=True)
            finally:
                self._timer.start()
            self._look()

    def cancel(self) -> None:
        """It is heard of all the same if it was too late, as its file is then there."""
        if self._job:
            self._job.cancelled = True

    def _look(self) -> None:
        assert self._job
        if not self._job.future.done():
            if time.perf_counter() > self._began + SECONDS_UNSEEN:
                self._sign = self._sign or Sign(self._window, self._title, self.cancel)
                self._sign.show_job(self._job)
            return
        self._timer.stop()
        sys.setswitchinterval(USUAL_TURN)
        future, self._job = self._job.future, None
        self._take_sign_down()
        with refusals_told(self._window):
            self._then(future.result)

    def _take_sign_down(self) -> None:
        if self._sign:
            self._sign.hide()
            self._sign.deleteLater()
        self._sign = None


class Sign(QFrame):
    """It floats in a corner, so that nothing moves to make room for it."""

    def __init__(self, window: QWidget, title: str, cancel: Callable[[], object]) -> None:
        super().__init__(window)
        self.setObjectName("notice")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._bar = ShareBar(title, 110)
        self.cancel = button("Cancel", "Stops this work and changes nothing.", cancel)
        self.setLayout(row(label(title), self._bar, self.cancel, spacing=10, margin=8))
        self.show()
        self.adjustSize()

    def show_job(self, job: Job[Any]) -> None:
        self._bar.show_share(job.share)
        self.cancel.setDisabled(job.cancelled)
        corner = self.window().rect().bottomRight() - self.rect().bottomRight()
        self.move(corner.x() - MARGIN, corner.y() - MARGIN)
