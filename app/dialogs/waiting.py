"""Waits for a long job with the window alive, a progress bar and a way out."""

from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from ..controls.widgets import button, column, label, row
from ..jobs import Cancelled, Pool, Task, Work

T = TypeVar("T")
# Quicker work shows no dialog, which would only flash.
MILLISECONDS_UNSEEN = 350


def wait_for(parent: QWidget, pool: Pool, title: str, task: Task[T]) -> T:
    """The task's result. Raises what the task raised, or `Cancelled`."""
    work = Work(parent, pool, quiet=True)
    job = work.start(task)
    if not work.ends_within(0.03):
        _wait_visibly(parent, title, work)
    work.deleteLater()
    if job.cancelled:
        raise Cancelled
    return job.future.result()


def _wait_visibly(parent: QWidget, title: str, work: Work) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Neuroloom")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    bar = QProgressBar()
    bar.setMinimumWidth(320)
    cancel = button("Cancel", "Stops this work and changes nothing.", dialog.reject)
    dialog.setLayout(column(label(title), bar, row(None, cancel), spacing=12, margin=16))
    unseen = QEventLoop()

    def look() -> None:
        bar.setRange(0, 1000 if work.share else 0)
        bar.setValue(round(work.share * 1000))
        if not work.running:
            unseen.quit()
            dialog.accept()

    work.ticked.connect(look)
    QTimer.singleShot(MILLISECONDS_UNSEEN, unseen, unseen.quit)
    # Clicks wait meanwhile, so that nothing can change under the job.
    unseen.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if work.running:
        dialog.exec()
    work.stop()
    dialog.deleteLater()
