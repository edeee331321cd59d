"""Work beside the window of which only the latest request matters."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ...engine.basics import Progress, Refusal
from ..runner import Job, Runner

# While training goes on, it works for at most this share of the time.
SHARE = 0.2


class Latest(QObject):
    """One job at a time. Of the requests that come meanwhile, the last is taken up next."""

    answered = Signal(object)
    refused = Signal(str)

    def __init__(self, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self._runner = runner
        self._job: Job[Any] | None = None
        self._waiting: Callable[[Progress], Any] | None = None
        self._rested = 0.0
        self._watch = QTimer(self, interval=10)
        self._watch.timeout.connect(self._look)

    @property
    def busy(self) -> bool:
        return bool(self._job or self._waiting)

    def ask(self, work: Callable[[Progress], Any]) -> None:
        self._waiting = work
        self._watch.start()

    def cancel(self) -> None:
        self._waiting = None
        if self._job:
            self._job.cancelled = True

    def _look(self) -> None:
        now = time.perf_counter()
        if (job := self._job) and job.future.done():
            self._job = None
            if not job.cancelled:
                self._deliver(job)
        if self._waiting and not self._job and not (self._runner.playing and now < self._rested):
            work, self._waiting = partial(self._timed, self._waiting, self._runner.playing), None
            try:
                self._job = self._runner.start(work)
            except RuntimeError:  # The runner has closed with the window.
                self._job = None
        if not self.busy:
            self._watch.stop()

    def _timed(self, work: Callable[[Progress], Any], shared: bool, progress: Progress) -> Any:
        # The thread's own time: waiting for its turn is not the work's cost.
        began, spent = time.perf_counter(), time.thread_time()
        answer = work(progress)
        self._rested = began + (time.thread_time() - spent) / SHARE * shared
        return answer

    def _deliver(self, job: Job[Any]) -> None:
        if isinstance(error := job.future.exception(), Refusal):
            self.refused.emit(str(error))
        elif error:
            self._runner.failed.emit(error)
        else:
            self.answered.emit(job.future.result())
