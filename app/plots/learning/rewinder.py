"""Dragging along a chart of epochs to rewind, and the controls that go with it."""

import sys
from functools import partial

from PySide6.QtCore import QObject, QPointF, Qt, QTimer
from PySide6.QtWidgets import QMenu

from ....engine.basics import counted
from ....engine.project.rewind.differences import distinction
from ...document import Change, Document
from ...rewinding import asked_epoch, position, visit
from ...text import caption
from ..chart import Chart
from ..controls import Label, tool
from ..posing import hinting
from .past import Handle

HINT = "Drag the curve to rewind"


class Rewinder(QObject):
    def __init__(self, document: Document, chart: Chart) -> None:
        super().__init__(chart)
        self._document, self._chart = document, chart
        self._dragged: int | None = None
        self._sent: int | None = None
        self.note = hinting(Label("note"), HINT)
        self.latest = tool("Latest", "Back to the latest state of training (Alt+End).")
        self.latest.clicked.connect(lambda: document.rewind(None))
        self.runs = tool("Runs…", "Return to one of the faded, earlier runs, or clear them.")
        self.menu = QMenu(self.runs)
        self.runs.clicked.connect(self._offer_runs)
        chart.pressed.connect(self._press)
        chart.moved.connect(self._move)
        chart.released.connect(self._release)
        document.changed.connect(self._follow)
        self._dress()

    @property
    def applies(self) -> bool:
        return self._document.track.run.epoch > 0

    def handle(self, end: float) -> Handle:
        """The curve may `end` within an epoch."""
        document = self._document
        epoch = asked_epoch(document) if self._dragged is None else self._dragged
        held = document.rewound or document.sought is not None
        return Handle(min(epoch, end) if held else end, held, document.theme)

    def refresh(self) -> None:
        document = self._document
        place = position(document)
        self.note.setText(place or HINT * self.applies)
        self.latest.setVisible(bool(place))
        self.runs.setVisible(bool(document.earlier))
        shape = Qt.CursorShape.SizeHorCursor if self.applies else Qt.CursorShape.ArrowCursor
        if self._chart.viewport().cursor().shape() != shape:
            self._chart.viewport().setCursor(shape)

    def _press(self, point: QPointF, button: Qt.MouseButton) -> None:
        if button == Qt.MouseButton.LeftButton and self.applies:
            self._dragged, self._sent = 0, None
            self._move(point)

    def _move(self, point: QPointF) -> None:
        if self._dragged is None:
            return
        epoch = round(self._chart.page.values(point)[0])
        # The curve's end stands for the latest state, which may lie within the next epoch.
        self._dragged = max(epoch, 0) if epoch < self._document.track.run.epoch else sys.maxsize
        # Asking for more while the last is still being drawn would leave the maps behind.
        if self._document.maps is not None or self._sent is None:
            self._send()

    def _release(self) -> None:
        epoch, self._dragged = self._dragged, None
        if epoch is not None:
            visit(self._document, epoch)

    def _dress(self) -> None:
        theme = self._document.theme
        self.latest.setStyleSheet(
            f"QToolButton {{ color: {theme.surface}; background: {theme.accent}; }}"
        )

    def _follow(self, change: Change) -> None:
        if Change.THEME in change:
            self._dress()
        if Change.MAPS in change and self._dragged is not None:
            QTimer.singleShot(0, self, self._send)

    def _send(self) -> None:
        if self._dragged is not None and self._dragged != self._sent:
            self._sent = self._dragged
            self._document.rewind(self._dragged)

    def _offer_runs(self) -> None:
        document = self._document
        self.menu.clear()
        for track in reversed(document.earlier):
            words = f"{distinction(track, document.track)}, {counted(track.run.epoch, 'epoch')}"
            self.menu.addAction(caption(f"Return to: {words}"), partial(document.return_to, track))
        self.menu.addSeparator()
        self.menu.addAction("Clear the earlier runs", document.clear_earlier)
        self.menu.popup(self.runs.mapToGlobal(self.runs.rect().bottomLeft()))
