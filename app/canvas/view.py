"""The canvas: it turns the mouse into gestures, and follows the document."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QMenu

from ...engine.doctor.findings import Finding
from ...engine.network.links import Neuron
from ...engine.network.pruning import Cuts
from ..document import Change, Document, Selection
from ..runner import Runner
from ..text import tip
from . import by_hand, commands, hints, keys
from .camera import Camera
from .corners import Corners
from .editor import Editor
from .gestures import WIRE_REACH, Carry, Gesture, Move, Pan, Select
from .hand_gestures import CarryUnit, MoveApart, Scrub
from .joining import Connect, DrawWire
from .menu import menu_for, selection_at
from .overlays import Hint
from .palette import CarryEvent, Preset, Stage
from .scene import OnLayer, OnNumber, Spot
from .shape import Part

ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
STEPS = {Part.PLUS: 1, Part.MINUS: -1}
ARROWS = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}
UPRIGHT = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}
NUMBER_STARTS = set("0123456789-")
CURSORS = {
    Part.PORT: Qt.CursorShape.CrossCursor,
    Part.UNIT_PORT: Qt.CursorShape.CrossCursor,
    Part.BIAS: Qt.CursorShape.SizeHorCursor,
    Part.PLUS: Qt.CursorShape.PointingHandCursor,
    Part.REMEDY: Qt.CursorShape.PointingHandCursor,
    Part.MINUS: Qt.CursorShape.PointingHandCursor,
}


class Canvas(Camera):
    finding_clicked = Signal()

    def __init__(self, document: Document, runner: Runner | None = None) -> None:
        super().__init__(document, runner)
        self.fill_menu: Callable[[QMenu], None] = lambda menu: None
        self._runner = runner
        self._gesture: Gesture | None = None
        self._held = Qt.MouseButton.NoButton  # The one that began the gesture.
        self._spot: Spot = None
        self._pointer = QPoint()
        self.corners = Corners(self)
        self._hint = Hint(document, self)
        self._editor = Editor(self, self._hint)
        self.setAccessibleName("Network canvas")
        self.setWhatsThis(keys.HELP)
        self.setMinimumSize(360, 220)
        self.setAcceptDrops(False)  # Files that are dropped here go on to the window.
        self.viewport().setAcceptDrops(False)
        self.viewport().setMouseTracking(True)
        document.changed.connect(self._follow)
        self._follow(~Change.OPENED)

    def rename_selected(self) -> None:
        selection = self.document.selection
        if selection.neuron:
            self._editor.rename_neuron(selection.neuron)
        elif len(selection.layers) == 1:
            self._editor.rename_layer(min(selection.layers))
        else:
            self.document.refuse("Select one layer or neuron to rename it.")

    def type_selected(self) -> None:
        if place := by_hand.selected_number(self.document):
            self._editor.type_number(place)

    def show_findings(self, findings: Sequence[Finding]) -> None:
        bounds = self.drawing.bounds()
        self.drawing.show_findings(findings)
        if not (self._gesture or bounds.contains(self.drawing.bounds())):
            self.keep_fitted()  # Or a new badge could lie under the tools.

    def show_cuts(self, cuts: Cuts) -> None:
        """A preview of pruning, which lasts until the next or until an edit."""
        for item in self.drawing.wiring.links.values():
            item.show_cuts(cuts.get(item.array))

    def make_room(self, height: int) -> None:
        """For a notice. When that goes, nothing moves under the user's hand."""
        busy = self._gesture or self._editor.isVisible() or self.viewport().underMouse()
        self.cover(height, may_grow=not busy)
        self._editor.place()

    def _button(self, id: int, by: int) -> QPointF:
        item = self.drawing.layers[id]
        return item.pos() + (item.outline.plus if by > 0 else item.outline.minus).center()

    def _follow(self, change: Change) -> None:
        rebuilt = change & (Change.PROJECT | Change.THEME)
        scrubbing = self._gesture and self._gesture.editing
        if rebuilt and not scrubbing:
            self._cancel_gesture()
            self._editor.cancel()
            self._show_spot(None)
        self.drawing.follow(change)
        self.corners.follow(change)
        if Change.THEME in change:
            self.resetCachedContent()
        if Change.PROJECT in change:
            self.setAccessibleDescription(hints.description(self.document.project.network))
        if Change.OPENED in change:
            self.fit()
        elif Change.PROJECT in change and not scrubbing:
            self.keep_fitted()
        if change & (Change.RUN | Change.EXAMPLE) and self._spot and self._editor.isHidden():
            self._hint.say(hints.reading(self.drawing, self._spot), self._pointer)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.corners.place()

    def _spot_at(self, at: QPoint | None) -> Spot:
        if at is None:
            return None
        return self.drawing.spot_at(self.mapToScene(at), WIRE_REACH / self.zoom)

    def _point_at(self, at: QPoint | None) -> None:
        """Follows the pointer while no button is down. None is outside the canvas."""
        if self.holding and not _step_of(self._spot_at(at)):
            self.let_go(refit=True)
        spot = self._spot_at(at)
        self._pointer = at or self._pointer
        self._show_spot(spot)
        self.document.hover(self.drawing.pictured_unit(spot))

    def _show_spot(self, spot: Spot) -> None:
        self._spot = spot
        self.drawing.mark(spot)
        reading = hints.reading(self.drawing, spot)
        advice = "" if reading else hints.advice(self.drawing, spot)
        if self._editor.isHidden():
            self._hint.say(reading, self._pointer)
        self.viewport().setToolTip(advice and tip(advice))
        part = spot.part if isinstance(spot, OnLayer) else Part.BODY
        part = Part.BIAS if isinstance(spot, OnNumber) else part
        self.viewport().setCursor(CURSORS.get(part, Qt.CursorShape.ArrowCursor))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.button() != self._held:
            return
        self._cancel_gesture()  # One is left if a dialog took its release.
        self._editor.commit()
        at = event.position().toPoint()
        spot = self._spot_at(at)
        left = event.button() == Qt.MouseButton.LeftButton
        badged = spot.id if isinstance(spot, OnLayer) and spot.part is Part.PROBLEM else None
        if left and badged is not None and self.drawing.diagnoses.on(badged):
            self.finding_clicked.emit()
        if left and isinstance(spot, OnLayer) and spot.part is Part.REMEDY:
            commands.mend(self.document, self.drawing.layers[spot.id].remedy)
        elif left and isinstance(spot, OnLayer) and (by := _step_of(spot)):
            self._step(spot.id, by)
            self._point_at(at)
        else:
            self._show_spot(None)
            self._gesture, self._held = self._gesture_for(event, spot), event.button()

    def _gesture_for(self, event: QMouseEvent, spot: Spot) -> Gesture:
        start = self, self._hint, event.position().toPoint()
        adding = bool(event.modifiers() & ADDING)
        if event.button() != Qt.MouseButton.LeftButton:
            right = event.button() == Qt.MouseButton.RightButton
            return Pan(*start, self._open_menu if right else None)
        if isinstance(spot, OnLayer | OnNumber) and (place := self.drawing.place_at(spot)):
            return Scrub(*start, place)
        if not isinstance(spot, OnLayer):
            return Select(*start, adding)
        if spot.part is Part.PORT:
            return Connect(*start, spot.id)
        neuron = self.drawing.neuron_at(spot)
        if neuron and spot.part is Part.UNIT_PORT:
            return DrawWire(*start, neuron)
        if neuron and not adding and self._moves_alone(neuron):
            return MoveApart(*start, neuron)
        return Move(*start, spot, adding)

    def _moves_alone(self, neuron: Neuron) -> bool:
        """An input or an output does, unless its whole layer is selected."""
        item, selection = self.drawing.layers[neuron.layer], self.document.selection
        whole = neuron.layer in selection.layers and not selection.neuron
        several = item.layer.size > 1 and not item.outline.is_block
        return item.layer.follows_data and not item.layer.sized and several and not whole

    def _step(self, id: int, by: int) -> None:
        """The button stays under the pointer, so that it can be clicked again and again."""
        place = self.mapFromScene(self._button(id, by))
        self.hold()
        self.document.select(Selection(frozenset({id})))
        commands.resize(self.document, [id], by)
        self.keep_under(place, self._button(id, by))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            self._cancel_gesture()  # One is left if a dialog took its release.
        if self._gesture:
            if self._runner and self.drawing.wiring.crowded:
                self._runner.give_way()
            self._gesture.move(event.position().toPoint())
        else:
            self._point_at(event.position().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.button() == self._held:
            self._finish_gesture(event.position().toPoint())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        spot = self._spot_at(event.position().toPoint())
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers() & ADDING
        named = isinstance(spot, OnLayer) and spot.part in (Part.BODY, Part.UNIT)
        if plain and (place := self.drawing.place_at(spot)):
            self._cancel_gesture()
            self._editor.type_number(place)
        elif plain and named and (chosen := selection_at(self.drawing, spot)):
            self._cancel_gesture()
            self._show_spot(None)
            self.document.select(chosen)
            self.rename_selected()
        else:
            self.mousePressEvent(event)

    def _finish_gesture(self, at: QPoint) -> None:
        gesture, self._gesture = self._gesture, None
        self._show_spot(None)
        if gesture:
            gesture.release(at)
        self.viewport().unsetCursor()

    def _cancel_gesture(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.clear()
            self.viewport().unsetCursor()

    def _receive(self, event: CarryEvent) -> None:
        start, load = (self, self._hint, event.at), event.load
        self._gesture = self._gesture or (
            Carry(*start, load.layer) if isinstance(load, Preset) else CarryUnit(*start, load.add)
        )
        if event.stage is Stage.OVER:
            self._gesture.move(event.at)
        elif event.stage is Stage.DROPPED:
            self._finish_gesture(event.at)
            self.setFocus()
        else:
            self._cancel_gesture()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, CarryEvent):
            self._receive(event)
            return True
        if event.type() == QEvent.Type.ToolTip:
            return False  # The viewport shows its own; the scene would look for an item's.
        # The wire that a menu offers to cut stays marked.
        if event.type() == QEvent.Type.Leave and not QApplication.activePopupWidget():
            self._point_at(None)
        return super().viewportEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._editor.commit()
        super().wheelEvent(event)
        self._point_at(None)

    def event(self, event: QEvent) -> bool:
        # With a wire or neuron selected, a minus begins its number, and removes no unit.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if plain and event.text() == "-" and by_hand.selected_number(self.document):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        network, selection = self.document.project.network, self.document.selection
        if event.key() == Qt.Key.Key_Escape and (gesture := self._gesture):
            self._cancel_gesture()
            gesture.escape()
        elif event.key() == Qt.Key.Key_Escape:
            self.document.select(Selection())
        elif event.key() in ARROWS and event.modifiers() & ADDING:
            commands.select_further(self.document, ARROWS[event.key()])
        elif event.key() in ARROWS:
            keys.go(self, keys.along(network, selection, ARROWS[event.key()]))
        elif event.key() in UPRIGHT:
            keys.go(self, keys.within(self.drawing, selection, UPRIGHT[event.key()]))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.type_selected()
        elif event.text() in NUMBER_STARTS and by_hand.selected_number(self.document):
            self.type_selected()
            self._editor.insert(event.text())
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        # The right button also pans, so its menu waits for a release without a drag.
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            menu_for(self.drawing, None, self.fill_menu, self).popup(event.globalPos())

    def _open_menu(self, at: QPoint) -> None:
        if not (spot := self._spot_at(at)):
            self.document.select(Selection())
        menu_for(self.drawing, spot, self.fill_menu, self).popup(self.viewport().mapToGlobal(at))
        self.drawing.mark(spot)


def _step_of(spot: Spot) -> int:
    """By how many units a click here changes a layer."""
    return STEPS.get(spot.part, 0) if isinstance(spot, OnLayer) else 0
