"""The mouse and the keys on the Table pane's cells."""

from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QInputDialog, QMenu

from ..controls.tables import TableView
from ..text import caption
from .edits import TableEdits
from .sheet import NEXT, PROOF, Sheet

ROW_HEIGHT, PADDING, WIDEST = 21, 13, 110
OWN_KEYS = (
    Qt.Key.Key_Delete,
    Qt.Key.Key_Return,
    Qt.Key.Key_Enter,
    Qt.Key.Key_F2,
    Qt.Key.Key_Escape,
)


class Grid(TableView):
    chosen = Signal()  # The user has pointed at another row, or at none.

    def __init__(self, edits: TableEdits) -> None:
        super().__init__("Rows of the table")
        self._edits = edits
        self.sheet: Sheet | None = None
        self.setFrameShape(self.Shape.NoFrame)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setEditTriggers(self.EditTrigger.EditKeyPressed | self.EditTrigger.AnyKeyPressed)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setCornerButtonEnabled(False)
        self.setStyleSheet("QHeaderView::section { padding: 2px 3px; } QLineEdit { padding: 0; }")
        across, down = self.horizontalHeader(), self.verticalHeader()
        down.setMinimumSectionSize(ROW_HEIGHT)
        down.setDefaultSectionSize(ROW_HEIGHT)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        across.setMinimumSectionSize(20)
        across.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        across.setTextElideMode(Qt.TextElideMode.ElideRight)
        across.sectionClicked.connect(self._offer_column)
        self.clicked.connect(self._flip)
        self.doubleClicked.connect(self._open)

    @property
    def rows(self) -> list[int]:
        """The table's rows that are selected."""
        chosen = self.selectionModel().selectedRows() if self.sheet else []
        return [int(self.sheet.listing.rows[index.row()]) for index in chosen if self.sheet]

    def show_sheet(self, sheet: Sheet) -> None:
        old = self.selectionModel()
        self.setModel(sheet)
        self.sheet = self.cells = sheet
        if old:
            old.deleteLater()
        self.selectionModel().selectionChanged.connect(self.chosen)
        widest = f"{NEXT}{PROOF} {sheet.listing.project.data.table.rows}"
        self.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance(widest) + 8)
        self.fit_columns()

    def fit_columns(self) -> None:
        """Each gets what it needs, and what is left goes to the narrowest."""
        if not (sheet := self.sheet):
            return
        width, rows = self.fontMetrics().horizontalAdvance, range(min(sheet.rowCount(), 64))
        needs = [
            min(max(map(width, (f.title, *map(f.text, rows)))) + PADDING, WIDEST)
            for f in sheet.fields
        ]
        wants = [
            max(n, width(f.widest) + PADDING) for n, f in zip(needs, sheet.fields, strict=True)
        ]
        room = self.viewport().width()
        widths = wants if sum(wants) <= room or sum(needs) > room else needs
        for _ in range(room - sum(widths)):
            widths[widths.index(min(widths))] += 1
        for column, each in enumerate(widths):
            self.setColumnWidth(column, each)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def event(self, event: QEvent) -> bool:
        # Here these keys are about cells, and not about the network.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            typing = event.text().strip() and event.text().isprintable()
            if event.key() in OWN_KEYS or typing or event.matches(QKeySequence.StandardKey.Copy):
                event.accept()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        handmade = self.sheet and self.sheet.listing.project.data.origin.handmade
        if event.key() == Qt.Key.Key_Escape:
            self.clearSelection()
        elif event.key() == Qt.Key.Key_Delete and handmade:
            self._edits.remove_rows(self.rows)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.state() != self.State.EditingState and self.currentIndex().isValid():
                self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _flip(self, index: QModelIndex) -> bool:
        if not (self.sheet and self.sheet.flips(field := self.sheet.fields[index.column()])):
            return False
        self._edits.flip(int(self.sheet.listing.rows[index.row()]), field.column)
        return True

    def _open(self, index: QModelIndex) -> None:
        if not self._flip(index) and index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.edit(index)

    def offer_current_column(self) -> None:
        self._offer_column(max(self.currentIndex().column(), 0))

    def _offer_column(self, section: int) -> None:
        if not (self.sheet and self.sheet.editable(field := self.sheet.fields[section])):
            return
        data, name, edits = self.sheet.listing.project.data, field.column, self._edits
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(caption(f"Rename “{name}”…"), partial(self._rename, name))
        if field.target is None:
            if data.table[name].labels:
                ordered = any(order.column == name for order in data.recipe.orders)
                title = "One input for each category" if ordered else "One ordered input"
                menu.addAction(title, partial(edits.order, name, not ordered))
            else:
                menu.addAction("Categories, not numbers", partial(edits.make_categories, name))
            menu.addAction("Remove this input", partial(edits.remove_input, name))
        menu.addAction("Add an input", edits.add_input)
        header = self.horizontalHeader()
        menu.popup(
            header.mapToGlobal(QPoint(header.sectionViewportPosition(section), header.height()))
        )

    def _rename(self, old: str) -> None:
        name, confirmed = QInputDialog.getText(self, "Rename a column", "Name", text=old)
        if confirmed:
            self._edits.rename(old, name)
