"""The Table pane: each row of a small table, right or wrong. A handmade one is edited here."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QShowEvent

from ...engine.analysis.rows import Listing, can_list, next_row
from ...engine.basics import counted
from ..controls.widgets import column, holding, row
from ..document import Change, Document
from ..plots.controls import Label
from ..plots.steady import Steady
from ..plots.view import HEADER_HEIGHT, View
from ..runner import Runner
from .edits import TableEdits
from .grid import ROW_HEIGHT, Grid
from .sheet import Sheet
from .tools import Tools
from .verdict import VerdictLine

MARGINS = 12


class TableView(View):
    follows, rest = View.follows | Change.SPOTLIGHT | Change.LESSON, 90

    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__(document, "Table")
        self.edits = TableEdits(document)
        self.tally, self.grid = Label("title"), Grid(self.edits)
        self.tools, self.verdict = Tools(self.edits, self.grid), VerdictLine(document, runner)
        self._sent: tuple[float, ...] | None = None  # The row that was sent through the canvas.
        self._worked: int | None = None  # The row that the stepper was last seen on.
        self._following = False  # Whether the selection is the stepper's, and not the user's.
        header = holding(row(Steady(self.tally), self.tools, spacing=2))
        header.setFixedHeight(HEADER_HEIGHT)
        self.setLayout(layout := column(header, self.grid, self.verdict, spacing=3))
        layout.setContentsMargins(4, 2, 2, 2)
        layout.setStretch(1, 1)
        self.grid.chosen.connect(self._choose_row)
        self.verdict.changed.connect(self._show_marks)
        self.verdict.proof_wanted.connect(self._go_to_proof)

    def applies(self) -> bool:
        return self.document.project.tabular and can_list(self.document.project)

    def full_height(self, width: int) -> int:
        """That in which every row is in sight."""
        rows = self.grid.horizontalHeader().sizeHint().height()
        rows += ROW_HEIGHT * self.document.project.data.table.rows
        verdict = 0 if self.verdict.isHidden() else self.verdict.heightForWidth(width)
        return HEADER_HEIGHT + rows + verdict + MARGINS

    def refresh(self, change: Change) -> None:
        if not self.applies():
            return
        document, project, sheet = self.document, self.document.project, self.grid.sheet
        if sheet and sheet.listing.project is project:
            sheet.answers = sheet.listing.answers(document.run.weights)
            self.grid.fit_columns(anew=False)
            if Change.LESSON in change:
                self._judge()
        else:
            sheet = self._list_anew(Change.OPENED in change)
        lesson = document.stepping
        sheet.theme, sheet.concealed = document.theme, bool(lesson and lesson.hides_answers)
        self._follow_stepper(sheet, lesson.row if lesson else None)
        self.tally.setText(_tally(sheet))
        self._show_marks()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._judge()
        self._send_row()

    def hideEvent(self, event: QHideEvent) -> None:
        self._withdraw_row()

    def _list_anew(self, opened: bool) -> Sheet:
        document, listing = self.document, Listing(self.document.project)
        answers = listing.answers(document.run.weights)
        sheet = self.grid.show_rows(listing, answers, document.theme, opened)
        self.tools.refresh(document.project)
        self._judge()
        self._send_row()
        return sheet

    def _judge(self) -> None:
        sitting = self.document.sitting
        hidden = sitting and "verdict" in sitting.hidden
        self.verdict.setVisible(shown := self.document.project.readout.classifies and not hidden)
        self.verdict.use.setEnabled(not (sitting and "weights" in sitting.locked))
        if shown and self.applies():
            self.verdict.ask()

    def _show_marks(self) -> None:
        if not (sheet := self.grid.sheet):
            return
        project, found = self.document.project, not self.verdict.isHidden() and self.verdict.verdict
        sheet.proof = found.proof if found and found.data is project.data else {}
        sheet.next = next_row(project, self.document.run)
        # No signal of changed data, which would put the old text back into a cell being typed in.
        self.grid.viewport().update()
        self.grid.verticalHeader().viewport().update()

    def _follow_stepper(self, sheet: Sheet, row: int | None) -> None:
        """One row is in play. Only rows that are being typed in or gathered keep the selection."""
        grid, moved, self._worked = self.grid, row != self._worked, row
        busy = grid.state() == grid.State.EditingState or len(grid.positions) > 1
        if busy or grid.rows == [row] or (grid.rows and not moved):
            return
        with QSignalBlocker(grid):
            if row is not None:
                grid.selectRow(int(sheet.listing.rows.searchsorted(row)))
            elif self._following:
                grid.clearSelection()
        self._following = row is not None
        if self._following:
            self._withdraw_row()

    def _choose_row(self) -> None:
        self._following = False
        self._send_row()

    def _send_row(self) -> None:
        sheet, rows = self.grid.sheet, [] if self._following else self.grid.positions
        if sheet and len(rows) == 1 and sheet.listing.project.data is self.document.project.data:
            self._sent = sheet.listing.cells(rows[0])
            self.document.show_example(self._sent)
        else:
            self._withdraw_row()

    def _withdraw_row(self) -> None:
        if self._sent is not None and self.document.example is self._sent:
            self.document.show_example(None)
        self._sent = None

    def _go_to_proof(self) -> None:
        if sheet := self.grid.sheet:
            places = sheet.listing.rows.searchsorted(list(sheet.proof)).tolist()
            later = [place for place in places if place > self.grid.currentIndex().row()]
            self.grid.setCurrentIndex(sheet.index((later or places)[0], 0))


def _tally(sheet: Sheet) -> str:
    right, judged = sheet.answers.right, sheet.listing.judged
    if sheet.answers.outputs is None:
        return "No output yet"
    if sheet.concealed:
        return "Answers hidden"
    if right is None:
        return counted(len(judged), "row")
    return f"{int(right[judged].sum()):,} of {int(judged.sum()):,} right"
