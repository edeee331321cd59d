"""A grid to type a table into."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QComboBox, QDialog, QTableWidget, QTableWidgetItem, QWidget

from ...engine.data.recipe import TaskName
from ..controls.widgets import STRETCH, column, confirm_buttons, explain, label, row
from .messages import Button, tell

SPARE_ROWS, SPARE_COLUMNS = 14, 3
ABOUT = (
    "The first row names the columns, and the last column is the target. Words are categories. "
    "Tab moves right, and Enter starts the next row."
)
TASKS = {None: "whatever fits", "classification": "a class", "regression": "a number"}
NETWORKS = {"lone": "One neuron", "proposed": "With a hidden layer", "kept": "Keep mine"}


class Grid(QTableWidget):
    """It grows as it is filled, so that there are always empty cells to go on with."""

    def __init__(self, cells: Sequence[Sequence[str]]) -> None:
        super().__init__()
        self.setAccessibleName("Cells")
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalHeader().hide()
        self.cellChanged.connect(self._make_room)
        self.put(cells, 0, 0)
        self.setCurrentCell(1, 0)

    def put(self, cells: Sequence[Sequence[str]], top: int, left: int) -> None:
        self._make_room(top + len(cells), left + max(map(len, cells), default=0) - 1)
        for down, line in enumerate(cells, top):
            for across, text in enumerate(line, left):
                self.setItem(down, across, QTableWidgetItem(text))

    def texts(self) -> list[list[str]]:
        """The cells up to the last row and column that hold anything."""
        places = ((r, c) for r in range(self.rowCount()) for c in range(self.columnCount()))
        filled = {
            place: text for place in places if (item := self.item(*place)) and (text := item.text())
        }
        rows, columns = (1 + max((place[axis] for place in filled), default=-1) for axis in (0, 1))
        return [[filled.get((r, c), "") for c in range(columns)] for r in range(rows)]

    def _make_room(self, down: int, across: int) -> None:
        self.setColumnCount(max(self.columnCount(), across + 1 + SPARE_COLUMNS))
        if down + SPARE_ROWS > self.rowCount():
            self.setRowCount(down + SPARE_ROWS)
            self.setVerticalHeaderLabels(["Names", *map(str, range(1, self.rowCount()))])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            lines = QGuiApplication.clipboard().text().splitlines()
            self.put([line.split("\t") for line in lines], self.currentRow(), self.currentColumn())
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            for item in self.selectedItems():
                item.setText("")
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # Later, once the cell's editor has handed in its text.
            QTimer.singleShot(0, self, lambda: self.setCurrentCell(self.currentRow() + 1, 0))
        else:
            super().keyPressEvent(event)


class TypedTable(QDialog):
    def __init__(
        self, parent: QWidget, cells: Sequence[Sequence[str]], task: TaskName | None = None
    ) -> None:
        """With a `task`, the cells are those of the table that is open, and its network stays."""
        super().__init__(parent)
        self.setWindowTitle("Type a table")
        self.grid = Grid(cells)
        self._untouched = self.grid.texts()
        self.task = _chooser("Target", "What the last column holds.", TASKS, task)
        self.design = _chooser(
            "Network", "The network for this table.", NETWORKS, "kept" if task else "lone"
        )
        choices = label("The last column is"), self.task, label("Network"), self.design
        last = row(*choices, STRETCH, confirm_buttons(self, "Use table"))
        self.setLayout(column(label(ABOUT, wrap=True), self.grid, last, margin=14))
        self.resize(700, 480)

    def reject(self) -> None:
        question, answers = "Discard what you have typed?", Button.Discard | Button.Cancel
        if self.grid.texts() == self._untouched or tell(self, question, answers) == Button.Discard:
            super().reject()


def _chooser(name: str, help: str, titles: Mapping[Any, str], chosen: str | None) -> QComboBox:
    box = QComboBox()
    explain(box, name, help)
    for key, title in titles.items():
        box.addItem(title, key)
    box.setCurrentIndex(list(titles).index(chosen))
    return box
