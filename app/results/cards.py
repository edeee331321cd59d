"""The frames that the parts of the results stand in."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QSizePolicy, QWidget

from ..controls.widgets import column, holding, label, row

NARROWEST_CARD = 285


def titled(title: str, *body: QWidget | QLayout, beside: QWidget | None = None) -> QFrame:
    """The first part of the body takes the room that is left."""
    layout = column(row(label(title, "title"), None, *filter(None, [beside])), *body, spacing=3)
    layout.setContentsMargins(12, 7, 10, 7)
    layout.setStretch(1, 1)
    return holding(layout, "card")


def nothing_yet(text: str) -> QFrame:
    """Stands in for cards that would be empty."""
    words = label(text, "quiet", wrap=True)
    words.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return holding(column(words, margin=9), "card")


class CardPair(QWidget):
    """One card above the other or, on a page that is wide and low, beside it."""

    def hold(self, first: QWidget, second: QWidget) -> None:
        self._cards = column(first, second, spacing=6)
        self._shares, self._narrowest = (0, 0), NARROWEST_CARD
        self.setLayout(self._cards)

    def share_height(self, first: int, second: int) -> None:
        self._shares = first, second
        self._arrange()

    def need_width(self, of_a_card: int) -> None:
        self._narrowest = max(of_a_card, NARROWEST_CARD)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        abreast = self.width() >= max(2 * self._narrowest, self.height())
        way = QBoxLayout.Direction
        self._cards.setDirection(way.LeftToRight if abreast else way.TopToBottom)
        for index, share in enumerate(self._shares):
            self._cards.setStretch(index, 1 if abreast else share)


class Scrolled(QScrollArea):
    """Asks for the height that its content would like, up to `tallest`, and scrolls the rest."""

    def __init__(self, content: QWidget, tallest: int) -> None:
        super().__init__(widgetResizable=True)
        self._tallest = tallest
        self.setObjectName("side")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setWidget(content)

    def sizeHint(self) -> QSize:
        content = self.widget()
        return QSize(0, min(content.sizeHint().height() if content else 0, self._tallest))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), 40))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)
