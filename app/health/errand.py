"""Work that is done again and again beside the window, at a small share of the time."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ...engine.basics import Progress
from ..jobs import Job
from ..runner import Runner

Work = Callable[[Progress], Any]


class Errand(QObject):
    """One job at a time. However often it is asked meanwhile, one more follows.

    While training goes on, it rests for at least `rest` milliseconds after a job, and for long
    enough that its jobs take only `share` of the time.
    """

    done = Signal(object)

    def __init__(
        self,
        parent: QObject,
        runner: Runner,
        prepare: Callable[[], Work],
        rest: int = 0,
        share: float = 1.0,
    ) -> None:
        """`prepare` is called in the window's thread, just before each job."""
        super().__init__(parent)
        self._runner, self._prepare, self._rest, self._share = runner, prepare, rest, share
        self._job: Job[tuple[Any, float]] | None = None
        self._wanted, self._seconds = False, 0.0
        self._watch, self._resting = QTimer(self, interval=15), QTimer(self, singleShot=True)
        self._watch.timeout.connect(self._collect)
        self._resting.timeout.connect(self._start)
        runner.changed.connect(self._wake)

    @property
    def idle(self) -> bool:
        return not (self._job or self._wanted)

    def ask(self) -> None:
        self._wanted = True
        if not self._resting.isActive():
            self._resting.start(0)

    def drop(self) -> None:
        """What is under way no longer counts."""
        self._wanted = False
        self._resting.stop()
        if self._job:
            self._job.cancelled = True

    def _wake(self) -> None:
        if not self._runner.playing:
            self._resting.start(0)

    def _start(self) -> None:
        if self._job or not self._wanted:
            return
        work, self._wanted = self._prepare(), False

        def timed(progress: Progress) -> tuple[Any, float]:
            began = time.thread_time()
            return work(progress), time.thread_time() - began

        try:
            self._job = self._runner.start(timed)
        except RuntimeError:  # The runner has closed, and the window is about to.
            return
        self._watch.start()

    def _collect(self) -> None:
        if not (job := self._job) or not job.future.done():
            return
        self._job = None
        self._watch.stop()
        if job.cancelled:
            self._resting.start(0)
        elif error := job.future.exception():
            self._runner.failed.emit(error)
        else:
            answer, seconds = job.future.result()
            # One long job, such as a trial whose outcome is kept, earns no long rest.
            usual, self._seconds = min(seconds, self._seconds), seconds
            rest = max(self._rest, round(1000 * usual / self._share))
            self._resting.start(rest if self._runner.playing else 0)
            self.done.emit(answer)
