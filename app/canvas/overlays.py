"""The small widgets that float over the canvas."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QMenu, QToolButton, QWidget

from ...engine.network.graph import Notation
from .. import icons
from ..document import Document
from ..text import tip
from ..theme import Theme
from . import by_hand

WIDEST_HINT = 300
NOTATIONS: dict[Notation, str] = {
    "biases": "Biases",
    "thresholds": "Thresholds",
    "constant input": "Constant input",
}
LEGEND = (
    "Parameters are the weights and biases that training sets.\n"
    "A wire is a weight: its colour is the sign, and its width the size.\n"
    "A picture is a neuron's response across the inputs, and the bar below it is its bias."
)
GLANCE_LEGEND = (
    "\nWithout such a map, a card shows its layer's values for the chosen row."
    "\nAn arrow is a link without weights. The numbers on a link are the shape that it carries."
)
ZEROS_LEGEND = "\nA dotted wire is one that the L1 penalty holds at exactly 0."
FLOW_LEGEND = (
    "One row, from the What if tab or clicked in the table, flows through the network.\n"
    "A neuron shows its output. Inputs are scaled; a predicted number is in its own units.\n"
    "A wire shows its signal, value × weight: its colour is the sign, and its width the size.\n"
    "A number on a wire is its weight."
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

    def show_count(self, count: int, zeros: int, simple: bool, theme: Theme) -> None:
        """`zeros` are the wires that L1 holds at 0."""
        noun = "parameter" if count == 1 else "parameters"
        self._write(
            f"{count:,}",
            noun,
            f", {zeros:,} at zero" * (zeros > 0),
            LEGEND + GLANCE_LEGEND * (not simple) + ZEROS_LEGEND * (zeros > 0),
            theme,
        )

    def show_flow(self, numbered: bool, theme: Theme) -> None:
        wires = "weights" if numbered else "value × weight"
        self._write("One row:", "outputs", f", and {wires} on wires", FLOW_LEGEND, theme)

    def _write(self, lead: str, noun: str, more: str, help: str, theme: Theme) -> None:
        key = "".join(
            f"&nbsp;&nbsp;&nbsp; <span style='color: {colour}'>●</span> {sign}"
            for colour, sign in ((theme.negative, "negative"), (theme.positive, "positive"))
        )
        least = f"<b style='color: {theme.text}'>{lead}</b> {noun}"
        self._texts = least + more + key, least + more, least
        self.setAccessibleName(f"{lead} {noun}{more}")
        self.setToolTip(tip(help))

    def dress(self, theme: Theme) -> None:
        self.setStyleSheet(
            f"#parameters {{ color: {theme.muted}; background: {theme.surface};"
            " border-radius: 6px; padding: 4px; }"
        )

    def fit_within(self, width: int) -> None:
        """Says as much as there is room for."""
        for text in self._texts:
            self.setText(text)
            self.adjustSize()
            if self.width() <= width:
                break
        self.setVisible(self.width() <= width)


class Tools(QFrame):
    """A row of buttons, each given as its title, its icon's name and what it does."""

    def __init__(self, tools: list[tuple[str, str, Callable[[], None]]], parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("tools")
        self._icons: dict[QToolButton, str] = {}
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(2, 2, 2, 2)
        self._row.setSpacing(0)
        for title, icon, act in tools:
            button = self.add_button(title)
            button.setFixedSize(26, 24)
            button.clicked.connect(act)
            self._icons[button] = icon

    def add_button(self, title: str) -> QToolButton:
        button = QToolButton()
        button.setToolTip(title)
        button.setAccessibleName(title)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._row.addWidget(button)
        return button

    def dress(self, theme: Theme) -> None:
        self.setStyleSheet(
            f"#tools {{ background: {theme.surface}; border: 1px solid {theme.border};"
            " border-radius: 8px; }"
            "QToolButton { background: none; border: none; border-radius: 6px; padding: 0; }"
            f"QToolButton:hover, QToolButton:focus {{ background: {theme.border}; }}"
            f"QToolButton:checked {{ background: {theme.wash}; color: {theme.accent}; }}"
        )
        for button, name in self._icons.items():
            button.setIcon(icons.icon(name, theme.muted))
        self.adjustSize()


class Switches(Tools):
    """Whether numbers are written, and in which notation."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__([], parent)
        self._document = document
        self.numbers = self._add("Numbers", "Writes the weights and biases, where there is room.")
        self.numbers.setText("Numbers")
        self.numbers.setCheckable(True)
        self.numbers.clicked.connect(lambda: by_hand.toggle_numbers(document))
        help = "A bias of −T, a threshold T and a wire from a constant 1 are the same model."
        self.notation = self._add("Draw with", help)
        self._menu = QMenu(self)
        for notation, title in NOTATIONS.items():
            choose = partial(by_hand.set_notation, document, notation)
            self._menu.addAction(title).triggered.connect(lambda _=False, act=choose: act())
        self.notation.setMenu(self._menu)
        self.notation.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _add(self, title: str, help: str) -> QToolButton:
        button = self.add_button(title)
        button.setToolTip(tip(help))
        button.setFixedHeight(24)
        button.setStyleSheet("QToolButton { padding: 0 6px; } ::menu-indicator { image: none; }")
        return button

    def show_network(self) -> None:
        network = self._document.project.network
        self.numbers.setChecked(network.numbered)
        self.notation.setText(f"{NOTATIONS[network.notation]} ▾")
        self._row.activate()
        self.adjustSize()
