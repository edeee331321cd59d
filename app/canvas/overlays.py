"""The small widgets that float over the canvas."""

from collections.abc import Callable

import qtawesome
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QLineEdit, QToolButton, QWidget

from ...engine.network import edits
from ..document import Document
from ..text import tip
from ..theme import Theme

WIDEST_HINT = 300
LEGEND = (
    "Parameters are the weights and biases that training sets.\n"
    "A wire is a weight: its colour is the sign, and its width the size.\n"
    "A picture is a neuron's response across the inputs, and the bar below it is its bias."
)
FLOW_LEGEND = (
    "The row of the What if tab is flowing through the network.\n"
    "A neuron shows its output. Inputs are scaled; a predicted number is in its own units.\n"
    "A wire shows its signal, value × weight: its colour is the sign, and its width the size."
)


class Hint(QLabel):
    """A few words beside the pointer. Unlike a tooltip it comes at once, even during a drag."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("hint")
        self._document = document
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def say(self, text: str, near: QPoint, problem: bool = False) -> None:
        if text:
            self._dress(problem)
            if text != self.text():
                self._write(text)
            self._place(near)
        self.setVisible(bool(text))

    def _dress(self, problem: bool) -> None:
        theme = self._document.theme
        ground = theme.warning if problem else theme.text
        sheet = f"background: {ground}; color: {theme.surface}; border-radius: 6px; padding: 5px;"
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)

    def _write(self, text: str) -> None:
        self.setText(text)
        self.setWordWrap(False)
        size = self.sizeHint()
        if size.width() > WIDEST_HINT:
            self.setWordWrap(True)
            size = QSize(WIDEST_HINT, self.heightForWidth(WIDEST_HINT))
        self.resize(size)

    def _place(self, near: QPoint) -> None:
        parent = self.parentWidget()
        assert parent
        below = near.y() + 20
        top = below if below + self.height() < parent.height() else near.y() - 12 - self.height()
        self.move(max(4, min(near.x() + 14, parent.width() - self.width() - 4)), top)
        self.raise_()


class Tally(QLabel):
    """The number of parameters or word of the row that flows, and the key to the colours."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.RichText)
        self.setObjectName("parameters")

    def show_count(self, count: int, theme: Theme) -> None:
        self._write(f"{count:,}", "parameter" if count == 1 else "parameters", LEGEND, theme)

    def show_flow(self, theme: Theme) -> None:
        self._write("What-if row:", "outputs, and value × weight on wires", FLOW_LEGEND, theme)

    def _write(self, lead: str, rest: str, help: str, theme: Theme) -> None:
        key = "".join(
            f"&nbsp;&nbsp;&nbsp; <span style='color: {colour}'>●</span> {sign}"
            for colour, sign in ((theme.negative, "negative"), (theme.positive, "positive"))
        )
        self.setText(f"<b style='color: {theme.text}'>{lead}</b> {rest}{key}")
        self.setAccessibleName(f"{lead} {rest}")
        self.setToolTip(tip(help))
        self.setStyleSheet(
            f"#parameters {{ color: {theme.muted}; background: {theme.surface};"
            " border-radius: 6px; padding: 4px; }"
        )
        self.adjustSize()


class Tools(QFrame):
    """A row of buttons, each given as its title, its icon's name and what it does."""

    def __init__(self, tools: list[tuple[str, str, Callable[[], None]]], parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("tools")
        self._icons: dict[QToolButton, str] = {}
        row = QHBoxLayout(self)
        row.setContentsMargins(2, 2, 2, 2)
        row.setSpacing(0)
        for title, icon, act in tools:
            button = QToolButton()
            button.setToolTip(title)
            button.setAccessibleName(title)
            button.setFixedSize(26, 24)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(act)
            row.addWidget(button)
            self._icons[button] = icon

    def dress(self, theme: Theme) -> None:
        self.setStyleSheet(
            f"#tools {{ background: {theme.surface}; border: 1px solid {theme.border};"
            " border-radius: 8px; }"
            "QToolButton { background: none; border: none; border-radius: 6px; padding: 0; }"
            f"QToolButton:hover, QToolButton:focus {{ background: {theme.border}; }}"
        )
        for button, icon in self._icons.items():
            button.setIcon(qtawesome.icon(icon, color=theme.muted))
        self.adjustSize()


class NameEditor(QLineEdit):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName("Layer name")
        self._document = document
        self._id: int | None = None
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.editingFinished.connect(self.commit)
        self.hide()

    def open(self, id: int, centre: QPoint) -> None:
        self._id = id
        area = QRect(0, 0, 120, self.sizeHint().height())
        area.moveCenter(centre)
        area.moveLeft(max(area.left(), 2))
        self.setGeometry(area)
        self.setText(self._document.project.network.layer(id).name)
        self.selectAll()
        self.show()
        self.setFocus()

    def commit(self) -> None:
        id, name = self._id, self.text()
        self.cancel()
        if id is not None:
            self._document.edit_network("Rename layer", lambda n: edits.rename(n, id, name))

    def cancel(self) -> None:
        self._id = None
        if self.hasFocus() and (parent := self.parentWidget()):
            parent.setFocus()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancel()
        else:
            super().keyPressEvent(event)
        event.accept()
