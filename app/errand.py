"""Work that is asked for again and again, and takes only a share of the time from training."""

import time
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ..engine.basics import Progress
from .jobs import Task, Work
from .runner import Runner


class Errand(QObject):
    """Its jobs never overlap. Of the tasks that come meanwhile, the last is taken up next.

    While training goes on, it rests for at least `rest` milliseconds after a job, and for long
    enough that its jobs take only about `share` of the time.
    """

    finished = Signal(object)
    refused = Signal(str)

    def __init__(self, parent: QObject, runner: Runner, rest: int = 0, share: float = 0.25) -> None:
        super().__init__(parent)
        self._runner, self._rest, self._share = runner, rest, share
        self._next: Task[Any] | None = None
        self._seconds, self._beside_training = 0.0, False
        self._work, self._resting = Work(self, runner), QTimer(self, singleShot=True)
        self._work.ticked.connect(self._go_on)
        self._work.finished.connect(self._take)
        self._work.refused.connect(self.refused)
        self._resting.timeout.connect(self._start)
        runner.changed.connect(self._wake)

    @property
    def busy(self) -> bool:
        return self._work.running or self._next is not None

    def ask(self, task: Task[Any]) -> None:
        self._next = task
        self._go_on()

    def cancel(self) -> None:
        self._next = None
        self._resting.stop()
        self._work.cancel()

    def _go_on(self) -> None:
        if not (self._work.running or self._resting.isActive()):
            self._resting.start(0)

    def _wake(self) -> None:
        if not self._runner.playing:
            self._resting.start(0)

    def _start(self) -> None:
        if self._next and not self._work.running:
            task, self._next, self._beside_training = self._next, None, self._runner.playing
            self._work.start(partial(_timed, task))

    def _take(self, outcome: tuple[Any, float]) -> None:
        answer, seconds = outcome
        # One long job, such as a trial whose outcome is kept, earns no long rest.
        usual, self._seconds = min(seconds, self._seconds) * self._beside_training, seconds
        rest = max(self._rest, round(1000 * usual / self._share))
        self._resting.start(rest if self._runner.playing else 0)
        self.finished.emit(answer)


def _timed(task: Task[Any], progress: Progress) -> tuple[Any, float]:
    # The thread's own time: waiting for its turn is not the task's cost.
    began = time.thread_time()
    return task(progress), time.thread_time() - began
