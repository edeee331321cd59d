"""Small pieces from which panels and dialogs are put together."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QTextDocumentFragment
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from ..text import caption, tip

# In a row or column, this takes up the room that is left.
STRETCH = None
Piece = QWidget | QLayout | None


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    """Never reads its text as markup. `look` is a name in the style sheet."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setObjectName(look)
    return made


def explain(widget: QWidget, name: str, help: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(tip(help))


def key_name(key: str | QKeySequence.StandardKey) -> str:
    """As this system writes it."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


def help_of(widget: QWidget) -> str:
    """What its tooltips say, as plain text: for a drop-down, also of the choice that it shows."""

    def plain(markup: str | None) -> str:
        return QTextDocumentFragment.fromHtml(markup or "").toPlainText()

    lines = [widget.whatsThis() or plain(widget.toolTip())]
    if isinstance(widget, QComboBox) and (more := widget.currentData(Qt.ItemDataRole.ToolTipRole)):
        lines.append(f"{widget.currentText()}: {plain(more)}")
    elif isinstance(widget, QTabBar):
        lines.append(plain(widget.tabToolTip(widget.currentIndex())))
    return "\n".join(filter(None, lines))


def button(text: str, help: str, clicked: Callable[[], object] | None = None) -> QPushButton:
    made = QPushButton(caption(text), autoDefault=False)
    # A click leaves the focus where it was, so that Space goes on meaning Play.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    explain(made, text, help)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


class ShareBar(QProgressBar):
    """It only shows that work goes on, until a share of it is known to be done."""

    def __init__(self, name: str, width: int) -> None:
        super().__init__(maximum=0)
        self.setAccessibleName(name)
        self.setMinimumWidth(width)

    def show_share(self, share: float) -> None:
        self.setMaximum(1000 if share else 0)
        self.setValue(round(share * 1000))


def row(*pieces: Piece, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), pieces, spacing, margin)


def column(*pieces: Piece, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), pieces, spacing, margin)


def _filled(box: QBoxLayout, pieces: tuple[Piece, ...], spacing: int, margin: int) -> QBoxLayout:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for piece in pieces:
        if piece is STRETCH:
            box.addStretch(1)
        elif isinstance(piece, QLayout):
            box.addLayout(piece)
        else:
            box.addWidget(piece)
    return box


def holding(layout: QLayout, look: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(look)
    frame.setLayout(layout)
    return frame


def card(widget: QWidget) -> QFrame:
    return holding(column(widget, margin=4), "card")


def confirm_buttons(dialog: QDialog, verb: str) -> QDialogButtonBox:
    """Cancel, and a default button that says what it does."""
    box = QDialogButtonBox(
        QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
    )
    box.button(QDialogButtonBox.StandardButton.Ok).setText(verb)
    box.button(QDialogButtonBox.StandardButton.Ok).setDefault(True)
    box.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box


def bring_forward(window: QWidget) -> None:
    """Whether it is hidden, minimised or behind another."""
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
