"""The compact controls and the lettering of the plots."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QComboBox,
    QLabel,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from ..controls.widgets import explain, row
from ..theme import Theme

SMALL_PIXELS = 11
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def small_font() -> QFont:
    font = QApplication.font()
    font.setPixelSize(SMALL_PIXELS)
    return font


def style_sheet(theme: Theme) -> str:
    return f"""
        QLabel#title {{ color: {theme.text}; font-weight: 600; }}
        QLabel#note {{ color: {theme.muted}; font-size: {SMALL_PIXELS}px; }}
        QGraphicsView {{ border: none; border-radius: 0; padding: 0; }}
        QToolButton {{
            color: {theme.muted}; background: transparent; font-size: {SMALL_PIXELS}px;
            border: 1px solid transparent; border-radius: 5px; padding: 1px; min-height: 0;
        }}
        QToolButton:hover {{ color: {theme.text}; background: {theme.window}; }}
        QToolButton:checked {{
            color: {theme.accent}; background: {theme.window}; border-color: {theme.border};
        }}
        QToolButton#tool {{ padding: 0; }}
        QToolButton#tool:checked, QToolButton:focus {{ border-color: {theme.accent}; }}
        QToolButton:disabled {{
            color: {theme.border}; background: none; border-color: transparent;
        }}
        QComboBox {{ font-size: {SMALL_PIXELS}px; min-height: 0; padding: 1px 4px; }}
    """


def tool(text: str, help: str) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    explain(button, text, help)
    return button


def switch(text: str, help: str) -> QToolButton:
    button = tool(text, help)
    button.setCheckable(True)
    return button


class Label(QLabel):
    """Plain text that is cut short rather than widen the layout. `role` is title or note.

    The words that `hinting` has marked are shown whole or not at all.
    """

    def __init__(self, role: str, text: str = "") -> None:
        super().__init__(text)
        self.setObjectName(role)
        self.setTextFormat(Qt.TextFormat.PlainText)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text, metrics = self.text(), self.fontMetrics()
        if metrics.horizontalAdvance(text) > self.width():
            text = text.replace(self.property("hint") or "", "").strip()
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), LEFT, text)


class Tabs(QWidget):
    """A few switches of which one is on."""

    chosen = Signal()

    def __init__(self, helps: dict[str, str]) -> None:
        super().__init__()
        self.buttons = [switch(text, help) for text, help in helps.items()]
        self.setLayout(row(*self.buttons, spacing=0))
        self._group = QButtonGroup(self)
        for index, button in enumerate(self.buttons):
            self._group.addButton(button, index)
        self.buttons[0].setChecked(True)
        self._group.idClicked.connect(self.chosen)

    @property
    def index(self) -> int:
        return self._group.checkedId()


class Chooser(QComboBox):
    """A list of users' names, whose length does not widen the layout."""

    def __init__(self, name: str, help: str) -> None:
        super().__init__()
        explain(self, name, help)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setMaximumHeight(22)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._names: Sequence[str] = ()

    def offer(self, names: Sequence[str], current: int) -> None:
        if names != self._names:
            self._names = names
            self.clear()
            self.addItems(list(names))
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 400))
        self.setCurrentIndex(current)
