"""A grid to type a table into."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QTableWidget, QTableWidgetItem, QWidget

from ..controls.widgets import column, confirm_buttons, label
from .messages import Button, tell

SPARE_ROWS, SPARE_COLUMNS = 14, 3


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

    def _make_room(self, row: int, column: int) -> None:
        self.setColumnCount(max(self.columnCount(), column + 1 + SPARE_COLUMNS))
        if row + SPARE_ROWS > self.rowCount():
            self.setRowCount(row + SPARE_ROWS)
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
    def __init__(self, parent: QWidget, cells: Sequence[Sequence[str]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Type a table")
        self.grid = Grid(cells)
        self._untouched = self.grid.texts()
        about = "The first row names the columns. Tab moves right, and Enter starts the next row."
        self.setLayout(column(label(about), self.grid, confirm_buttons(self, "Next"), margin=14))
        self.resize(700, 480)

    def reject(self) -> None:
        question, answers = "Discard what you have typed?", Button.Discard | Button.Cancel
        if self.grid.texts() == self._untouched or tell(self, question, answers) == Button.Discard:
            super().reject()
