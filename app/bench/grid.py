"""The mouse and the keys on the Table pane's cells."""

from functools import partial

from PySide6.QtCore import QEvent, QItemSelection, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QInputDialog, QMenu

from ...engine.analysis.rows import Answers, Listing
from ..controls.tables import TableView
from ..text import caption
from ..theme import Theme
from .edits import TableEdits
from .sheet import DECIMALS, NEXT, PROOF, Field, Sheet

ROW_HEIGHT, PADDING, TITLE_PADDING, NARROWEST, WIDEST = 21, 8, 4, 20, 110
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
        self.setAccessibleDescription(
            "Select a row to send it through the network; Escape ends that."
        )
        self.sheet: Sheet | None = None
        self._needs: list[int] = []
        self.setFrameShape(self.Shape.NoFrame)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setEditTriggers(self.EditTrigger.EditKeyPressed | self.EditTrigger.AnyKeyPressed)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setCornerButtonEnabled(False)
        self.setStyleSheet("QHeaderView::section { padding: 2px 1px; } QLineEdit { padding: 0; }")
        across, down = self.horizontalHeader(), self.verticalHeader()
        down.setMinimumSectionSize(ROW_HEIGHT)
        down.setDefaultSectionSize(ROW_HEIGHT)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        across.setMinimumSectionSize(NARROWEST)
        across.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        across.setTextElideMode(Qt.TextElideMode.ElideRight)
        across.sectionClicked.connect(self._offer_column)
        self.clicked.connect(self._flip)
        self.doubleClicked.connect(self._open)

    @property
    def positions(self) -> list[int]:
        """Of the listed rows that are selected."""
        return sorted({index.row() for index in self.selectedIndexes()})

    @property
    def rows(self) -> list[int]:
        """The same, as rows of the table."""
        return list(self.sheet.listing.rows[self.positions].tolist()) if self.sheet else []

    def show_rows(self, listing: Listing, answers: Answers, theme: Theme, anew: bool) -> Sheet:
        if self.sheet:
            self.sheet.take(listing, answers, anew)
        else:
            self.sheet = self.cells = Sheet(listing, answers, self._edits, theme)
            self.sheet.setParent(self)
            self.setModel(self.sheet)
        rows = listing.project.data.table.rows
        widest = f"{NEXT}{PROOF * (rows > 1)} {rows}"  # A proof takes two rows at least.
        self.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance(widest) + 6)
        self.fit_columns()
        return self.sheet

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self.chosen.emit()

    def fit_columns(self, anew: bool = True) -> None:
        """Each gets what it needs, and what is left goes to the narrowest.

        Unless `anew`, a column only ever grows, so that changing numbers do not shake the table.
        """
        if not (sheet := self.sheet):
            return
        room, anew = self.viewport().width(), anew or len(self._needs) != len(sheet.fields)
        project = sheet.listing.project
        shortens = project.data.origin.handmade and project.readout.classifies
        for decimals in DECIMALS if shortens else DECIMALS[:1]:
            if anew or decimals <= sheet.decimals:
                anew, sheet.decimals = anew or decimals < sheet.decimals, decimals
                self._measure(sheet, anew)
                if sum(self._needs) <= room:
                    break
        widths = list(self._needs)
        for _ in range(room - sum(widths)):
            widths[widths.index(min(widths))] += 1
        for column, each in enumerate(widths):
            self.setColumnWidth(column, each)

    def _measure(self, sheet: Sheet, anew: bool) -> None:
        width, top = self.fontMetrics().horizontalAdvance, 0 if anew else max(self.rowAt(0), 0)
        rows = range(top, min(sheet.rowCount(), top + (64 if anew else 16)))

        def need(field: Field) -> int:
            cells = max(map(width, map(field.text, rows)), default=0)
            bold = 1 if field.target is None else 1.12
            needed = max(width(field.title) + TITLE_PADDING, round(cells * bold) + PADDING)
            return min(max(needed, NARROWEST), WIDEST)

        if anew:
            self._needs = list(map(need, sheet.fields))
        else:
            pairs = zip(self._needs, sheet.fields, strict=True)
            self._needs = [old if f.column else max(old, need(f)) for old, f in pairs]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns(anew=event.size().width() != event.oldSize().width())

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
