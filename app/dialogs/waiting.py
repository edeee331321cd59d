"""Waits for a job whose outcome the window needs, with a sign of work and a way out."""

from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from ..controls.widgets import ShareBar, button, column, label, row
from ..jobs import Cancelled, Task, Work
from ..runner import Runner
from .holding import holder

T = TypeVar("T")
SECONDS_UNNOTICED = 0.01
# Quicker work shows only a busy pointer, as a dialog would flash.
MILLISECONDS_UNSEEN = 350


def wait_for(parent: QWidget, runner: Runner, title: str, task: Task[T], saves: bool = False) -> T:
    """The task's result. Raises what the task raised, or `Cancelled`.

    If it `saves`, Escape cancels only once the dialog shows: before, it is meant for the window.
    """
    work = Work(parent, runner, milliseconds=10, quiet=True)
    job = work.start(task)
    with holder().holding(runner, None if saves else work.stop):
        if not work.ends_within(SECONDS_UNNOTICED):
            _wait_unseen(work)
        if work.running:
            _wait_visibly(parent, title, work)
        work.stop()
        work.deleteLater()
        if job.cancelled:
            raise Cancelled
        return job.future.result()


def _wait_unseen(work: Work) -> None:
    loop = QEventLoop()
    work.ended.connect(loop.quit)
    QTimer.singleShot(MILLISECONDS_UNSEEN, loop, loop.quit)
    QApplication.setOverrideCursor(Qt.CursorShape.BusyCursor)
    loop.exec()
    QApplication.restoreOverrideCursor()


def _wait_visibly(parent: QWidget, title: str, work: Work) -> None:
    dialog, bar = QDialog(parent), ShareBar(title, 320)
    dialog.setWindowTitle("Neuroloom")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    cancel = button("Cancel", "Stops this work and changes nothing (Esc).", dialog.reject)
    cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Or a Space for the window would press it.
    dialog.setLayout(column(label(title), bar, row(None, cancel), spacing=12, margin=16))
    work.ticked.connect(lambda: bar.show_share(work.share))
    work.ended.connect(dialog.accept)
    holder().pass_to(dialog)
    dialog.exec()
    dialog.deleteLater()
