"""Work that goes on beside the window, and the watching of it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from ..engine.basics import Progress, Refusal
from .overrides import guard_overrides

T = TypeVar("T")
Task: TypeAlias = Callable[[Progress], T]


class Cancelled(Exception):
    """Raised inside a job, by its progress callback, once it is no longer wanted."""


@dataclass(eq=False)
class Job(Generic[T]):
    future: "Future[T]"
    share: float = 0.0
    cancelled: bool = False

    def report(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share


def _free_if_cancelled(future: "Future[Any]") -> None:
    """Its traceback leads back to the job, so all its arrays would wait for a full collection."""
    if isinstance(error := future.exception(), Cancelled):
        error.__traceback__ = None


class Pool(QObject):
    """A thread for each job."""

    failed = Signal(BaseException)

    def __init__(self) -> None:
        super().__init__()
        guard_overrides()  # Or some errors would end the process before they reached `failed`.
        self._threads = ThreadPoolExecutor(thread_name_prefix="job")
        self._jobs: list[Job[Any]] = []
        self._closed = False

    def start(self, task: Task[T]) -> Job[T]:
        """Timers may still fire while the window closes. Their jobs are cancelled at once."""
        job: Job[T] = Job(Future(), cancelled=self._closed)
        if self._closed:
            job.future.set_exception(Cancelled())
        else:
            job.future = self._threads.submit(task, job.report)
            job.future.add_done_callback(_free_if_cancelled)
        self._jobs = [*(other for other in self._jobs if not other.future.done()), job]
        return job

    def close(self) -> None:
        self._closed = True
        for job in self._jobs:
            job.cancelled = True
        self._threads.shutdown()


class Work(QObject):
    """One job at a time, watched by a timer. A cancelled job's outcome is never heard of."""

    ticked = Signal()  # While it runs, and once more at its end, before the outcome.
    ended = Signal()  # In whatever way, also by `stop`.
    finished = Signal(object)
    refused = Signal(str)
    failed = Signal()  # The window is told of the error too, unless the work is `quiet`.

    def __init__(
        self, parent: QObject, pool: Pool, milliseconds: int = 15, quiet: bool = False
    ) -> None:
        super().__init__(parent)
        self._pool, self._quiet = pool, quiet
        self._job: Job[Any] | None = None
        self._timer = QTimer(self, interval=milliseconds)
        self._timer.timeout.connect(self._look)

    @property
    def running(self) -> bool:
        return self._job is not None

    @property
    def share(self) -> float:
        return self._job.share if self._job else 0.0

    @property
    def percent(self) -> int:
        return round(self.share * 100)

    def start(self, task: Task[T]) -> Job[T]:
        self.stop()
        self._job = job = self._pool.start(task)
        self._timer.start()
        return job

    def ends_within(self, seconds: float) -> bool:
        """Holds up the window so long at most, for an outcome that can then be shown at once."""
        if self._job and wait([self._job.future], seconds).done:
            self._look()
            return True
        return False

    def cancel(self) -> None:
        """It is still `running` until its thread has let go."""
        if self._job:
            self._job.cancelled = True

    def stop(self) -> None:
        """Cancels the job, and watches it no longer."""
        self.cancel()
        self._let_go()

    def _let_go(self) -> None:
        job, self._job = self._job, None
        self._timer.stop()
        if job:
            self.ended.emit()

    def _look(self) -> None:
        assert self._job
        future, wanted = self._job.future, not self._job.cancelled
        if done := future.done():
            self._let_go()
        self.ticked.emit()
        if not (done and wanted):
            return
        if isinstance(error := future.exception(), Refusal):
            self.refused.emit(str(error))
        elif error:
            self.failed.emit()
            if not self._quiet:
                self._pool.failed.emit(error)
        else:
            self.finished.emit(future.result())
