"""What all plots share: a header line, a side column, and following the document cheaply."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from ..controls.widgets import Piece, column, holding, row
from ..document import Change, Document
from .controls import style_sheet

HEADER_HEIGHT = 22
SIDE_WIDTHS, SIDE_HEIGHT = (128, 190), 108
NARROW = 330  # An upright view that is narrower has its side column below the plots.


class View(QWidget):
    """Calls `refresh` for the changes in `follows`, but only while it can be seen."""

    follows = Change.PROJECT | Change.RUN
    # While training goes on, it rests so many milliseconds between refreshes.
    rest = 0

    def __init__(self, document: Document, name: str) -> None:
        super().__init__()
        self.document, self._missed = document, ~Change(0)
        self.setAccessibleName(name)
        self._body: QBoxLayout | None = None
        self._resting = QTimer(self, singleShot=True, interval=self.rest)
        self._resting.setTimerType(Qt.TimerType.PreciseTimer)
        self._resting.timeout.connect(self._catch_up)
        document.changed.connect(self._follow)

    def refresh(self, change: Change) -> None:
        raise NotImplementedError

    def arrange(
        self, header: Iterable[Piece], plots: Iterable[QWidget], side: Piece, *notes: QWidget
    ) -> None:
        """A header line, any notes, and below them the plots with a column at their side."""
        line = holding(row(*header, spacing=2))
        line.setFixedHeight(HEADER_HEIGHT)
        self.side = holding(column(side))
        self.side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.side.setMinimumWidth(SIDE_WIDTHS[0])
        self.side.setMaximumWidth(SIDE_WIDTHS[1])
        self._body = body = row(spacing=2)
        for plot in plots:
            body.addWidget(plot, 4)
        body.addWidget(self.side, 1)
        whole = column(line, *notes, body, spacing=1)
        whole.setContentsMargins(6, 2, 4, 0)
        self.setLayout(whole)

    def redraw(self) -> None:
        """For a change of the view's own controls."""
        self._missed |= Change.RUN
        self._catch_up()

    def sizeHint(self) -> QSize:
        return QSize(380, 160)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_side()

    def hideEvent(self, event: QHideEvent) -> None:
        self._place_side()  # Left upright, it would claim more height when it comes back.

    def showEvent(self, event: QShowEvent) -> None:
        self._place_side()
        if self._missed:  # It may be shown by a change that it has yet to hear of.
            self._missed |= self.follows & Change.PROJECT
        self._catch_up()

    def _place_side(self) -> None:
        if self._body:
            way = QBoxLayout.Direction
            upright = self.isVisible() and self.width() < min(NARROW, self.height())
            self._body.setDirection(way.TopToBottom if upright else way.LeftToRight)
            self.side.setMinimumHeight(SIDE_HEIGHT * upright)

    def _follow(self, change: Change) -> None:
        if change := change & (self.follows | Change.OPENED | Change.THEME):
            self._missed |= change
            if change & ~(Change.RUN | Change.MEASURES) or not self._resting.isActive():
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
