"""Waits for a long job with the window alive, a progress bar and a way out."""

from collections.abc import Callable
from concurrent.futures import wait
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from ...engine.basics import Progress
from ..controls.widgets import button, column, label, row
from ..runner import Cancelled, Job, Runner

T = TypeVar("T")
# Quicker work shows no dialog, which would only flash.
MILLISECONDS_UNSEEN = 350


def wait_for(parent: QWidget, runner: Runner, title: str, work: Callable[[Progress], T]) -> T:
    """The work's result. Raises what the work raised, or `Cancelled`."""
    job = runner.start(work)
    if not wait([job.future], timeout=0.03).done:
        _wait_visibly(parent, title, job)
    if job.cancelled:
        raise Cancelled
    return job.future.result()


def _wait_visibly(parent: QWidget, title: str, job: Job[T]) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Neuroloom")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    bar = QProgressBar()
    bar.setMinimumWidth(320)
    cancel = button("Cancel", "Stops this work and changes nothing.", dialog.reject)
    dialog.setLayout(column(label(title), bar, row(None, cancel), spacing=12, margin=16))
    unseen = QEventLoop()

    def look() -> None:
        bar.setRange(0, 1000 if job.share else 0)
        bar.setValue(round(job.share * 1000))
        if job.future.done():
            unseen.quit()
            dialog.accept()

    timer = QTimer(dialog, interval=15)
    timer.timeout.connect(look)
    timer.start()
    QTimer.singleShot(MILLISECONDS_UNSEEN, unseen, unseen.quit)
    # Clicks wait meanwhile, so that nothing can change under the job.
    unseen.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if not job.future.done():
        job.cancelled = not dialog.exec()
    timer.stop()
    dialog.deleteLater()
