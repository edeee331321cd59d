"""Tables of any size: a cell is worked out only when it comes into view."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTableView

from ...engine.data.table import Table
from ..text import tip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class Cells(QAbstractTableModel):
    def __init__(
        self, across: Sequence[str], down: Sequence[object], cell: Callable[[int, int], str]
    ) -> None:
        super().__init__()
        self._across, self._down, self.cell = across, down, cell

    @classmethod
    def of(cls, table: Table, numbers: Sequence[object] | None = None) -> "Cells":
        def cell(row: int, column: int) -> str:
            return table.columns[column].text(table.columns[column].values[row])

        return cls(table.names, range(1, table.rows + 1) if numbers is None else numbers, cell)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._down)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._across)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.cell(index.row(), index.column())
        if role == Qt.ItemDataRole.ToolTipRole and (text := self.cell(index.row(), index.column())):
            return tip(text)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        titles = self._across if orientation == Qt.Orientation.Horizontal else self._down
        # As models are swapped, Qt asks for the old one's sections. An error here crashes PySide.
        known = role == Qt.ItemDataRole.DisplayRole and 0 <= section < len(titles)
        return str(titles[section]) if known else None


class EditableCells(Cells):
    """Calls `enter(row, column, text)` for what is typed into a cell that is `editable`."""

    def __init__(
        self,
        across: Sequence[str],
        down: Sequence[object],
        cell: Callable[[int, int], str],
        editable: Callable[[int, int], bool],
        enter: Callable[[int, int, str], object],
    ) -> None:
        super().__init__(across, down, cell)
        self._editable, self._enter = editable, enter
        self._offered = ""

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.isValid() and self._editable(index.row(), index.column())
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag(0))

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.EditRole:
            return super().data(index, role)
        self._offered = self.cell(index.row(), index.column())
        return self._offered

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        # A cell that was only opened keeps the digits that it does not show.
        if value != self._offered:
            self._enter(index.row(), index.column(), str(value))
        return True


class TableView(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setResizeContentsPrecision(20)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setHighlightSections(False)

    def show_cells(self, cells: Cells) -> None:
        self.cells = cells
        self.setModel(cells)
        if cells.columnCount() <= 60:
            self.resizeColumnsToContents()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        rows: dict[int, list[str]] = {}
        for index in sorted(self.selectedIndexes(), key=lambda index: index.column()):
            rows.setdefault(index.row(), []).append(self.cells.cell(index.row(), index.column()))
        QGuiApplication.clipboard().setText("\n".join("\t".join(rows[key]) for key in sorted(rows)))
