"""Gestures on single neurons, wires and numbers."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication

from ...engine.network import layout
from ...engine.network.figures import Point
from ...engine.network.graph import Network
from ...engine.network.links import Neuron, Place
from ..document import Document, Selection
from . import values
from .camera import Camera
from .gestures import Gesture
from .overlays import Hint
from .paint import as_pair

PIXELS_A_STEP = 7


class MoveApart(Gesture):
    """Takes an input or an output out of its card, or puts it back."""

    cursor = Qt.CursorShape.ClosedHandCursor

    def __init__(self, view: Camera, hint: Hint, start: QPoint, neuron: Neuron) -> None:
        super().__init__(view, hint, start)
        item, row = self.scene.row_of(neuron)
        self._neuron = neuron
        self._grip = self.scene.neuron_area(neuron).center() - self.origin
        self._card = item.outline.card.translated(item.pos())
        self._last_in_card = item.outline.framed.count(0) == 1 and not item.outline.framed[row]
        self.document.select(Selection.of_neuron(neuron))

    def _moved(self, at: QPoint) -> Network:
        point = self.view.mapToScene(at)
        home = self._card.contains(point) and not self._last_in_card
        place = None if home else as_pair(point + self._grip)
        return layout.place_unit(self.network, self._neuron, place)

    def drag(self, at: QPoint) -> None:
        self.scene.preview(self._moved(at).layer(self._neuron.layer))

    def drop(self, at: QPoint) -> None:
        with self.view.still():
            self.document.edit_network("Move", lambda _: self._moved(at))

    def clear(self) -> None:
        super().clear()
        if self.dragging:
            self.scene.end_preview()


class Scrub(Gesture):
    """Drags a number: right or up for more. Unlike the others, it edits as it goes."""

    cursor = Qt.CursorShape.SizeHorCursor

    def __init__(self, view: Camera, hint: Hint, start: QPoint, place: Place) -> None:
        super().__init__(view, hint, start)
        self._place, self._edited = place, False
        self._first = self._value = values.shown(self.document, place)
        self.document.select(values.selection_of(place))

    def drag(self, at: QPoint) -> None:
        fine = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        decimals = 1 - math.floor(math.log10(max(abs(self._first), 1))) + bool(fine)
        moved = at - self.start
        steps = round((moved.x() - moved.y()) / PIXELS_A_STEP)
        value = round(round(self._first, decimals) + steps / 10**decimals, decimals) + 0.0
        if value != self._value and (steps or self._edited):
            self._value, self.editing = value, True
            try:
                self._edited |= values.enter(self.document, self._place, value, gesture=self)
            finally:
                self.editing = False

    def escape(self) -> None:
        if self._edited:
            self.document.undo_stack.undo()


class CarryUnit(Gesture):
    """A neuron or an input on its way from the palette. It stands where it is dropped."""

    def __init__(
        self, view: Camera, hint: Hint, start: QPoint, add: Callable[[Document, Point | None], None]
    ) -> None:
        super().__init__(view, hint, start)
        self.dragging, self._add = True, add

    def drop(self, at: QPoint) -> None:
        point: QPointF = self.view.mapToScene(at)
        with self.view.still():
            self._add(self.document, None if self.scene.layer_at(point) else as_pair(point))
