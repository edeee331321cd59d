"""Two small dialogs of the preview: a computed column, and the order of categories."""

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QListWidget, QWidget

from ...engine.basics import Refusal
from ...engine.data.formula import FUNCTIONS
from ...engine.project.draft import Draft
from ..controls.widgets import button, column, confirm_buttons, label, row


class FormulaDialog(QDialog):
    """Once accepted, `draft` has the new column."""

    def __init__(self, parent: QWidget, draft: Draft) -> None:
        super().__init__(parent)
        self.setWindowTitle("Computed column")
        self.draft = draft
        self.formula = QLineEdit(placeholderText="debt / income")
        self.formula.setMinimumWidth(360)
        self.name = QLineEdit(placeholderText="Optional")
        form = QFormLayout()
        form.addRow("Formula", self.formula)
        form.addRow("Name", self.name)
        usable = QListWidget()
        usable.setAccessibleName("Columns")
        usable.setMaximumHeight(140)
        usable.addItems(
            [
                c.name
                for c in draft.table
                if c.type in ("number", "date") and draft.role(c.name) != "target"
            ]
        )
        usable.itemClicked.connect(lambda item: self._insert(item.text()))
        help = f"Click a column to insert it. Use + − * / ^ and {', '.join(FUNCTIONS)}."
        self.message = label(look="warning", wrap=True)
        parts = form, usable, label(help, "quiet", wrap=True), self.message
        self.setLayout(column(*parts, confirm_buttons(self, "Add"), margin=14))

    def _insert(self, name: str) -> None:
        self.formula.insert(name if name.isidentifier() else f"`{name}`")
        self.formula.setFocus()

    def accept(self) -> None:
        try:
            self.draft = self.draft.with_formula(self.formula.text(), self.name.text())
        except Refusal as refusal:
            self.message.setText(str(refusal))
        else:
            super().accept()


class OrderDialog(QDialog):
    def __init__(self, parent: QWidget, name: str, labels: tuple[str, ...]) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Order of {name}")
        self.list = QListWidget()
        self.list.setAccessibleName("Categories")
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.addItems(labels)
        self.list.setCurrentRow(0)
        up = button("Up", "Moves the selected category up.", lambda: self._move(-1))
        down = button("Down", "Moves the selected category down.", lambda: self._move(1))
        about = label("Drag the categories into order, the lowest first.")
        self.setLayout(
            column(
                about,
                row(self.list, column(up, down, None)),
                confirm_buttons(self, "Use this order"),
                margin=14,
            )
        )

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.list.item(row).text() for row in range(self.list.count()))

    def _move(self, by: int) -> None:
        if 0 <= (place := self.list.currentRow() + by) < self.list.count():
            self.list.insertItem(place, self.list.takeItem(place - by))
            self.list.setCurrentRow(place)
