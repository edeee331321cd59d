"""What a window's corner tells of work beside it. It never takes the keyboard."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from ..controls.widgets import ShareBar, button, column, holding, label, row
from ..jobs import Job

MARGIN, TEXT_WIDTH = 5, 380


class Signs(QFrame):
    """It floats, so that nothing moves to make room for it. A failure stays until it is closed."""

    def __init__(self, window: QWidget, cancel: Callable[[], object]) -> None:
        super().__init__(window)
        self.setObjectName("notice")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.failure, self._title = label(wrap=True), label()
        self.failure.setFixedWidth(TEXT_WIDTH)
        self._bar = ShareBar("Work beside the window", 110)
        self.cancel = button("Cancel", "Stops this work and changes nothing.", cancel)
        self.dismiss = button("Close", "Hides this message.", lambda: self._soon(self._forget))
        self._failed = holding(row(self.failure, self.dismiss, spacing=10))
        self._work = holding(row(self._title, None, self._bar, self.cancel, spacing=10))
        self.setLayout(column(self._failed, self._work, spacing=8, margin=8))
        self._working = False
        self._arrange()
        window.installEventFilter(self)

    def show_work(self, title: str, job: Job[Any], waiting: int) -> None:
        self._working = True
        self._title.setText(f"{title} ({waiting} more to come)" if waiting else title)
        self._bar.show_share(job.share)
        self.cancel.setDisabled(job.cancelled)
        self._arrange()

    def end_work(self, cancelled: bool = False) -> None:
        self._working = False
        self.cancel.setDisabled(True)
        if cancelled:
            self._soon(self._arrange)
        else:
            self._arrange()

    def show_failure(self, text: str) -> None:
        self.failure.setText(f"{self.failure.text()}\n\n{text}".strip())
        self.setProperty("problem", True)
        self.style().polish(self)
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and not self.isHidden():
            self._arrange()
        return False

    def _soon(self, act: Callable[[], object]) -> None:
        """Or the second half of a double click would fall on what lies beneath."""
        QTimer.singleShot(QApplication.doubleClickInterval(), self, act)

    def _forget(self) -> None:
        self.failure.clear()
        self.setProperty("problem", False)
        self.style().polish(self)
        self._arrange()

    def _arrange(self) -> None:
        failed = bool(self.failure.text())
        self._failed.setVisible(failed)
        self._work.setVisible(self._working)
        self.setVisible(failed or self._working)
        for each in (self._failed, self._work, self):  # Outwards, or a longer text is cut off.
            each.adjustSize()
        corner = self.window().rect().bottomRight() - self.rect().bottomRight()
        self.move(corner.x() - MARGIN, corner.y() - MARGIN)
        self.raise_()
