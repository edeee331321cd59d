"""The controls above a handmade table."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ...engine.basics import counted
from ...engine.data import logic
from ...engine.project.project import Project
from ...engine.project.tables import has_truth_table
from ..controls.widgets import button, row
from ..plots.controls import Chooser
from ..text import tip
from .edits import TableEdits
from .grid import Grid

OWN = "Your own"
COUNTS = [counted(count + 1, "input") for count in range(logic.MOST_INPUTS)]


class Tools(QWidget):
    def __init__(self, edits: TableEdits, grid: Grid) -> None:
        super().__init__()
        self._edits, self._grid = edits, grid
        self.gate = Chooser("Function", "Fills in the targets. The weights stay as they are.")
        self.inputs = Chooser("Inputs", "How many inputs the truth table has.")
        self.cells = Chooser("False and true", "How the table and threshold units write them.")
        self._gates = list(logic.GATES)
        self.gate.offer(self._gates, -1)
        self.gate.setPlaceholderText(OWN)
        self.gate.setMaxVisibleItems(len(self._gates))
        for index, gate in enumerate(logic.GATES.values()):
            self.gate.setItemData(index, tip(gate.help), Qt.ItemDataRole.ToolTipRole)
        for chooser, width in ((self.gate, 94), (self.inputs, 76), (self.cells, 66)):
            chooser.setFixedWidth(width)
        self.gate.activated.connect(lambda index: edits.choose_gate(self._gates[index]))
        self.inputs.activated.connect(lambda index: edits.count_inputs(index + 1))
        self.cells.activated.connect(lambda index: edits.sign_cells(bool(index)))
        self.buttons = (
            button("+ Row", "Adds a copy of the last row, to type over.", self.add_row),
            button("− Row", "Removes the selected rows (Delete).", self.remove_rows),
            button("+ Input", "Adds a column of zeros. Click its name for more.", edits.add_input),
        )
        for each in self.buttons:
            each.setStyleSheet("font-size: 11px; padding: 1px 7px; min-height: 16px;")
        self.setLayout(row(self.gate, self.inputs, self.cells, *self.buttons, spacing=3))

    def add_row(self) -> None:
        if self._edits.add_row() and (sheet := self._grid.sheet):
            self._grid.setCurrentIndex(sheet.index(sheet.rowCount() - 1, 0))
            self._grid.setFocus()

    def remove_rows(self) -> None:
        self._edits.remove_rows(self._grid.rows)

    def refresh(self, project: Project) -> None:
        truth, data = has_truth_table(project), project.data
        self.setVisible(data.origin.handmade)
        for widget in (self.gate, self.inputs, self.cells, *self.buttons):
            widget.setVisible(isinstance(widget, Chooser) == truth)
        if truth:
            gate = logic.gate_of(data.table, data.recipe)
            self.gate.setCurrentIndex(self._gates.index(gate) if gate else -1)
            self.inputs.offer(COUNTS, len(data.recipe.inputs) - 1)
            self.cells.offer(
                ("0, 1", "−1, +1"), int(logic.false_value(data.table, data.recipe) < 0)
            )
