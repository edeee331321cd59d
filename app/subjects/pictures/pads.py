"""The two views that take strokes of the mouse: drawing a digit, and erasing part of a picture."""

from typing import TypeVar

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QPainterPath,
    QPen,
    QShowEvent,
)

from ....engine.analysis.pictures import album, strokes
from ....engine.analysis.pictures.lens import Lens
from ....engine.basics import Array
from ....engine.layers.pictures import Erasing
from ...colours import faded
from ...controls.widgets import STRETCH, button, label
from ...document import Change
from ...jobs import Task
from ...plots.controls import LEFT, Label
from ..page import Desk
from .easel import CENTRE, LINE, fitted, over, photo, under
from .view import PictureView

T = TypeVar("T")
GAP, PREVIEW = 12, 112
READING = QSize(240, 215)  # What the preview and the bars need.
# As shares of the pad's longer side.
PEN, ERASER, SHORTEST_MOVE = 0.05, 0.2, 0.006


class Pad(PictureView[T]):
    """Strokes are kept as shares of the longer side of `box`, which `paint` sets."""

    share = 0.5

    def __init__(self, desk: Desk, name: str, help: str) -> None:
        super().__init__(desk, name)
        self.box, self._drawing = QRectF(), False
        self.strokes: list[Array] = []
        self.clearer = button("Clear", help, self.clear)
        self.clearer.setObjectName("link")
        self.undoer = self.tool("undo", "Take back", "Takes back the last stroke.", self.take_back)
        self.easel.usual_cursor = Qt.CursorShape.CrossCursor
        self.easel.pressed.connect(self._begin)
        self.easel.dragged.connect(self._go_on)

    def clear(self) -> None:
        self._set([])

    def take_back(self) -> None:
        self._set(self.strokes[:-1])

    def event(self, event: QEvent) -> bool:
        """After a stroke the pad has the focus, and Undo is its own while strokes are left."""
        undoing = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)
        if not (undoing and self.strokes):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self.take_back()
        event.accept()
        return True

    def paint_strokes(self, colour: QColor, width: float) -> None:
        path, side = QPainterPath(), max(self.box.width(), self.box.height())
        for stroke in self.strokes:
            points = [self.box.topLeft() + QPointF(x, y) for y, x in (stroke * side).tolist()]
            path.addPolygon([points[0] + QPointF(0.1, 0), *points])  # So that a click leaves a dot.
        pen = QPen(colour, width * side, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        self.easel.painter.setClipRect(self.box)
        self.easel.painter.strokePath(path, pen)
        self.easel.painter.setClipping(False)

    def _begin(self, point: QPointF) -> None:
        self._drawing = self.box.contains(point)
        if self._drawing:
            self.setFocus(Qt.FocusReason.MouseFocusReason)
            self._set([*self.strokes, self._shares(point)[None]])

    def _go_on(self, point: QPointF) -> None:
        if self._drawing and self.strokes:
            (*others, last), at = self.strokes, self._shares(point)
            if np.abs(at - last[-1]).max() >= SHORTEST_MOVE:
                self._set([*others, np.vstack([last, at])])

    def _shares(self, point: QPointF) -> Array:
        at, size = point - self.box.topLeft(), (self.box.height(), self.box.width())
        return np.asarray(np.clip([at.y(), at.x()], 0, size) / max(size))

    def _set(self, lines: list[Array]) -> None:
        self.strokes = lines
        self.redraw()
        self.easel.update()


class DrawView(Pad[tuple[Array, Array]]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Drawing pad", "Wipes the pad.")
        self.lay_out(
            [Label("title", "Draw a digit"), STRETCH, self.undoer, self.clearer], self.easel
        )

    def task(self) -> Task[tuple[Array, Array]] | None:
        model, drawn = self.document.model, self.strokes

        def read(_: object) -> tuple[Array, Array]:
            seen = strokes.digit(drawn)
            return seen, Lens(model).probabilities(seen)

        return read if drawn else None

    def present(self) -> None:
        """While the pad is in sight, the drawing also passes through the canvas."""
        self.document.show_drawing(self.found[0] if self.found and self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.present()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.present()

    def paint(self, room: QRectF) -> None:
        easel, classes = self.easel, self.document.model.classes
        side = min(room.width(), room.height() - READING.height())
        # In low, wide room, as on a projector, the pad is larger beside the reading than above it.
        if (beside := min(room.width() - READING.width(), room.height())) > side:
            self.box = QRectF(room.left(), room.top(), beside, beside)
            reading = room.adjusted(beside + GAP, LINE, 0, 0)
        else:
            self.box = fitted(QRectF(room.left(), room.top(), room.width(), side), 1, 1)
            reading = room.adjusted(0, side + LINE + 8, 0, 0)
        self._paint_pad()
        place = QRectF(reading.left(), reading.top(), PREVIEW, PREVIEW)
        blank = np.zeros((1, strokes.SIDE, strokes.SIDE), np.uint8), np.zeros(len(classes))
        seen, shares = self.found or blank
        easel.picture(place, photo(seen), "The network sees")
        easel.spot(
            place, "Fitted to 20 × 20 pixels and centred by its mass, as MNIST's digits are."
        )
        bars = reading.adjusted(place.width() + GAP, 0, 0, 0)
        if self.message:
            easel.message(bars, self.message)
            return
        easel.text(over(bars), "Probability", LEFT)
        easel.probabilities(bars, classes, shares)
        if self.found:
            answer = QRectF(place.left(), place.bottom() + 4, place.width(), 52)
            easel.strong(answer, classes[shares.argmax()], size=44)
            easel.text(under(answer), "output" if self.document.run.trained else "not trained yet")

    def _paint_pad(self) -> None:
        painter, box = self.easel.painter, self.box
        painter.setPen(QColor(self.theme.border))
        painter.setBrush(Qt.GlobalColor.black)
        painter.drawRoundedRect(box, 8, 8)
        if not self.strokes:
            self.easel.text(box, self.easel.hint("Draw here, at any size"), CENTRE, "lightgray")
        self.paint_strokes(QColor("white"), PEN)


class EraseView(Pad[tuple[Array, Array]]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Erasing pad", "Brings back what was erased.")
        self.advice = label(
            "This network has no Erasing layer, so it never learns to fill gaps. Put one behind "
            "the inputs, and train.",
            "quiet",
            wrap=True,
        )
        header = [
            Label("title", "Erase a part"),
            STRETCH,
            self.undoer,
            self.clearer,
            self.browser(),
        ]
        self.lay_out(header, self.easel, self.advice)

    def prepare(self, change: Change) -> None:
        if change & (Change.ROW | Change.OPENED):
            self.strokes = []
        layers = self.document.project.network.layers
        self.advice.setVisible(not any(isinstance(layer, Erasing) for layer in layers))

    def task(self) -> Task[tuple[Array, Array]]:
        model, whole, drawn = self.document.model, album.picture(self.data, self.row), self.strokes

        def restore(_: object) -> tuple[Array, Array]:
            damaged = strokes.erased(whole, drawn, ERASER)
            return damaged, Lens(model).restored(damaged[None])[0]

        return restore

    def paint(self, room: QRectF) -> None:
        easel, (place, left, right) = self.easel, _erasing_places(room)
        whole = album.picture(self.data, self.row)
        damaged, restored = self.found or (whole, None)
        self.box = easel.picture(
            place, photo(damaged), "Input" + easel.hint(": drag across it to erase")
        )
        self.paint_strokes(faded(self.theme.accent, 0.3), ERASER)
        easel.picture(left, photo(whole), "Target: the original")
        if restored is None:
            easel.message(right, self.message)
        else:
            easel.picture(right, photo(restored), "Output: filled in")


def _erasing_places(room: QRectF) -> tuple[QRectF, QRectF, QRectF]:
    """Of the pad, the target and the output. These two are below it or, in wide room, beside it."""
    top, middle = room.top() + LINE, room.center().x()
    if room.width() > room.height():
        side = min(room.height() - LINE, (room.width() - GAP) * 2 / 3)
        half = (side - LINE - GAP) / 2
        pad = QRectF(middle - (1.5 * side + GAP) / 2, top, side, side)
        target = QRectF(pad.right() + GAP, top, side / 2, half)
        return pad, target, target.translated(0, side - half)
    half = min((room.width() - GAP) / 2, room.height() / 3)
    side = min(room.width(), room.height() - half - 2 * LINE - GAP)
    pad = QRectF(room.left(), top, room.width(), side)
    target = QRectF(middle - GAP / 2 - half, pad.bottom() + LINE + GAP, half, half)
    return pad, target, target.translated(half + GAP, 0)
