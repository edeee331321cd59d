"""What the views of pictures share: an easel, and the choice of a picture."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QToolButton, QWidget

from ....engine.analysis.pictures import album
from ....engine.data.splits import Part
from ...controls.widgets import Piece, column, explain, holding, row
from ...document import Change, Document
from ...plots.asking import AskingView
from ...plots.controls import switch
from ...plots.map.icons import named
from ...plots.view import HEADER_HEIGHT
from ...text import number
from ..page import Desk
from .easel import Easel

T = TypeVar("T")
NO_ROWS = "This model was saved without its pictures."
PARTS = {
    Part.TRAIN: "training",
    Part.VALIDATION: "validation",
    Part.TEST: "test",
    Part.UNUSED: "unused",
}


def turn(document: Document, steps: int | None) -> None:
    """Chooses the picture so many further on or, with None, any other."""
    data = document.project.data
    if (at := album.chosen_row(data, document.row)) is not None:
        document.choose_row(album.neighbour(data, at, steps))


class PictureView(AskingView[T]):
    follows = Change.PROJECT | Change.RUN | Change.ROW
    rest = 100

    def __init__(self, desk: Desk, name: str) -> None:
        super().__init__(desk.document, desk.runner, name)
        self.easel = Easel(desk.document, name, self._paint)
        self._icons: dict[QToolButton, str] = {}
        self._browsers: list[QToolButton] = []

    @property
    def row(self) -> int | None:
        return album.chosen_row(self.data, self.document.row)

    def paint(self, room: QRectF) -> None:
        raise NotImplementedError

    def applies(self) -> bool:
        return len(self.data.preparation.extent) == 2

    def refresh(self, change: Change) -> None:
        if Change.THEME in change:
            for button, icon in self._icons.items():
                button.setIcon(named(icon, self.theme))
        super().refresh(change)
        if change != Change.RUN:
            for button in self._browsers:
                button.setVisible(self.row is not None)
            self.easel.update()

    def lay_out(self, header: Sequence[Piece], body: QWidget, *below: Piece) -> None:
        line = holding(row(*header, spacing=4))
        line.setFixedHeight(HEADER_HEIGHT)
        whole = column(line, body, *below, spacing=4)
        whole.setStretchFactor(body, 1)
        whole.setContentsMargins(6, 2, 4, 2)
        self.setLayout(whole)

    def scrolling(self) -> QScrollArea:
        """The easel, which sets its own least height."""
        area = QScrollArea(widgetResizable=True)
        area.setObjectName("side")
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        area.setWidget(self.easel)
        self.easel.setAutoFillBackground(False)
        return area

    def tool(self, icon: str, name: str, help: str, clicked: Callable[[], object]) -> QToolButton:
        button = switch("", help)
        explain(button, name, help)
        button.setCheckable(False)
        button.setIconSize(QSize(16, 16))
        button.clicked.connect(lambda: clicked())
        self._icons[button] = icon
        return button

    def browser(self) -> Piece:
        def tool(icon: str, name: str, steps: int | None) -> QToolButton:
            help = f"Shows {name.lower()}. All views follow it."
            return self.tool(icon, name, help, lambda: turn(self.document, steps))

        self._browsers = [
            tool("chevron-left", "The previous picture", -1),
            tool("chevron-right", "The next picture", 1),
            tool("dice-5-outline", "A random picture", None),
        ]
        return row(*self._browsers, spacing=0)

    def answer_in_words(self, answer: float) -> str:
        classes = self.document.model.classes
        if not classes or not 0 <= answer < len(classes):
            return number(answer, 4)
        return classes[int(answer)]

    def _take(self, found: T | None, message: str = "") -> None:
        super()._take(found, message)
        self.easel.update()

    def _paint(self, room: QRectF) -> None:
        # A repaint can come between a change of the data and the page's leaving.
        if self.data is self._data and self.applies():
            self.paint(room)
