"""Work that only reads the project, such as an export, and so leaves the window free."""

import sys
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import wait
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from ...engine.basics import Progress, Refusal
from ..jobs import Cancelled, Job, Task
from ..runner import Runner
from .messages import files_to_come, tell
from .signs import Signs
from .waiting import wait_for

T = TypeVar("T")
Outcome: TypeAlias = Callable[[], T]  # Gives a task's result, or raises what the task raised.
SECONDS_UNSEEN = 0.15
# The window waits so long for the interpreter after each call into Qt. Python's usual is 5 ms.
SECONDS_A_TURN, USUAL_TURN = 0.001, sys.getswitchinterval()


class _Chore(NamedTuple):
    title: str
    task: Task[Any]
    then: Callable[[Outcome[Any]], object]
    writes: Path | None


class Chores(QObject):
    """One at a time, so that files are written in the order in which they were asked for."""

    def __init__(self, window: QWidget, runner: Runner) -> None:
        super().__init__(window)
        self._window, self._runner = window, runner
        self._queue: deque[_Chore] = deque()  # The first is under way.
        self._job: Job[Any] | None = None
        self._signs: Signs | None = None
        self._began = 0.0
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._look)

    @property
    def running(self) -> bool:
        return bool(self._queue)

    @property
    def signs(self) -> Signs:
        self._signs = self._signs or Signs(self._window, self.cancel)
        return self._signs

    def start(
        self,
        title: str,
        task: Task[T],
        then: Callable[[Outcome[T]], object],
        writes: Path | None = None,
    ) -> None:
        """`then` may find another project in the window."""
        self._queue.append(chore := _Chore(title, task, then, writes and writes.resolve()))
        files_to_come.append(chore.writes)
        if not self._job:
            self._start_next()

    def finish(self) -> None:
        """Raises `Cancelled` if the user stops waiting. The chores then go on."""

        def follow(progress: Progress) -> None:
            while job and not wait([job.future], 0.01).done:
                progress(job.share)

        while job := self._job:
            self._timer.stop()
            self.signs.end_work()
            title = f"Waiting for earlier work to end. {self._queue[0].title}"
            try:
                wait_for(self._window, self._runner, title, follow, saves=True)
            finally:
                self._timer.start()
            # The window may be about to close, and a sign would go with it.
            self._conclude(job, lambda failure: tell(self._window, failure))

    def cancel(self) -> None:
        """It is heard of all the same if it was too late, as its file is then there."""
        if self._job:
            self._job.cancelled = True

    def _start_next(self) -> None:
        self._job = self._runner.start(self._queue[0].task) if self._queue else None
        self._began = time.perf_counter()
        sys.setswitchinterval(SECONDS_A_TURN if self._job else USUAL_TURN)
        if self._job:
            self._timer.start()
        else:
            self._timer.stop()

    def _look(self) -> None:
        assert self._job
        if not self._job.future.done():
            if time.perf_counter() > self._began + SECONDS_UNSEEN:
                self.signs.show_work(self._queue[0].title, self._job, len(self._queue) - 1)
        elif not QApplication.mouseButtons():  # An outcome may ask something, and so end a drag.
            self._conclude(self._job, self.signs.show_failure)

    def _conclude(self, job: Job[Any], report: Callable[[str], object]) -> None:
        title, _, then, written = self._queue.popleft()
        files_to_come.remove(written)
        self.signs.end_work(job.cancelled)
        self._start_next()
        try:
            then(job.future.result)
        except Refusal as refusal:
            report(f"{title.rstrip('…')} failed. {refusal}")
        except Cancelled:
            pass
