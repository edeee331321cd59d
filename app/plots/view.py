"""What all plots share: a header line, a side column, and following the document cheaply."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from ..document import Change, Document
from .controls import style_sheet

HEADER_HEIGHT = 22


class View(QWidget):
    """Calls `refresh` for the changes in `follows`, but only while it can be seen."""

    follows = Change.PROJECT | Change.RUN
    # While training goes on, it rests so many milliseconds between refreshes.
    rest = 0

    def __init__(self, document: Document, name: str) -> None:
        super().__init__()
        self.document, self._missed = document, ~Change(0)
        self.setAccessibleName(name)
        self._resting = QTimer(self, singleShot=True, interval=self.rest)
        self._resting.setTimerType(Qt.TimerType.PreciseTimer)
        self._resting.timeout.connect(self._catch_up)
        document.changed.connect(self._follow)

    def refresh(self, change: Change) -> None:
        raise NotImplementedError

    def arrange(self, header: Iterable[QWidget | None], *below: QWidget | QHBoxLayout) -> None:
        """None in the header is the gap between its left and its right."""
        line = QWidget()
        line.setFixedHeight(HEADER_HEIGHT)
        line.setLayout(row(*header, spacing=2))
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 6, 8, 4)
        column.setSpacing(1)
        for part in (line, *below):
            if isinstance(part, QWidget):
                column.addWidget(part)
            else:
                column.addLayout(part, 1)

    def redraw(self) -> None:
        """For a change of the view's own controls."""
        self._missed |= Change.RUN
        self._catch_up()

    def sizeHint(self) -> QSize:
        return QSize(380, 160)

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _follow(self, change: Change) -> None:
        if change := change & (self.follows | Change.OPENED | Change.THEME):
            self._missed |= change
            if change != Change.RUN or not self._resting.isActive():
                self._catch_up()

    def _catch_up(self) -> None:
        if not (self._missed and self.isVisible()):
            return
        change, self._missed = self._missed, Change(0)
        if Change.THEME in change:
            self.setStyleSheet(style_sheet(self.document.theme))
        self.refresh(change)
        if self.rest:
            self._resting.start()


def row(*parts: QWidget | None, spacing: int = 6) -> QHBoxLayout:
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part:
            layout.addWidget(part)
        else:
            layout.addStretch()
    return layout
