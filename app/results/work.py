"""One job at a time beside the window, watched by a timer."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ...engine.basics import Progress, Refusal
from ..runner import Job, Runner


class Work(QObject):
    """Nothing more is heard of a job once it is stopped."""

    ticked = Signal()  # While it runs, and once more at its end.
    finished = Signal(object)
    refused = Signal(str)
    failed = Signal()  # The window is told of the error.

    def __init__(self, parent: QObject, runner: Runner, milliseconds: int) -> None:
        super().__init__(parent)
        self._runner = runner
        self._job: Job[Any] | None = None
        self._timer = QTimer(self, interval=milliseconds)
        self._timer.timeout.connect(self._look)

    @property
    def running(self) -> bool:
        return self._job is not None

    @property
    def percent(self) -> int:
        return round(self._job.share * 100) if self._job else 0

    def start(self, work: Callable[[Progress], object]) -> None:
        self.stop()
        self._job = self._runner.start(work)
        self._timer.start()

    def stop(self) -> None:
        if self._job:
            self._job.cancelled = True
        self._job = None
        self._timer.stop()

    def _look(self) -> None:
        assert self._job
        future, wanted = self._job.future, not self._job.cancelled
        if done := future.done():
            self.stop()
        self.ticked.emit()
        if not (done and wanted):  # The runner cancels all jobs as it closes.
            return
        if isinstance(error := future.exception(), Refusal):
            self.refused.emit(str(error))
        elif error:
            self.failed.emit()
            self._runner.failed.emit(error)
        else:
            self.finished.emit(future.result())
