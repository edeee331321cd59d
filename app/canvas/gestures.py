"""What the mouse does from press to release. A drag is one step to undo."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtWidgets import QApplication

from ...engine.basics import Refusal
from ...engine.layers.catalogue import Layer
from ...engine.network import edits, layout
from ...engine.network.figures import is_lone
from ...engine.network.graph import Network
from ...engine.network.links import Ends
from ..colours import faded
from ..document import Selection
from . import commands, hints
from .camera import Camera
from .layer_item import Light
from .menu import selection_at
from .overlays import Hint
from .paint import as_pair, pen
from .scene import OnLayer, OnLink

# In pixels: how near the pointer must come to a wire, and a carried layer to a link.
WIRE_REACH, DROP_REACH = 5, 14
SNAP = 6


class Trial(NamedTuple):
    """What would come of a link or a wire."""

    objection: str = ""
    remark: str = ""


class Gesture:
    """Points are in the viewport. `clear` comes first at the end, however a gesture ends."""

    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, view: Camera, hint: Hint, start: QPoint) -> None:
        self.view, self.hint, self.start = view, hint, start
        self.scene, self.document = view.drawing, view.document
        self.origin = view.mapToScene(start)
        self.dragging = False
        self.editing = False  # While it is set, a change of the project is this gesture's own.

    @property
    def network(self) -> Network:
        return self.document.project.network

    def move(self, at: QPoint) -> None:
        self.dragging |= (at - self.start).manhattanLength() >= QApplication.startDragDistance() / 2
        if self.dragging:
            self.view.viewport().setCursor(self.cursor)
            self.drag(at)

    def release(self, at: QPoint) -> None:
        self.move(at)
        self.clear()
        if self.dragging:
            self.drop(at)
        else:
            self.click()

    def drag(self, at: QPoint) -> None:
        """Shows what a drop here would do."""

    def drop(self, at: QPoint) -> None:
        """Ends a drag."""

    def click(self) -> None:
        """Ends a press that never became a drag."""

    def escape(self) -> None:
        """Takes back what a cancelled drag has done."""

    def clear(self) -> None:
        self.scene.light_layers({})
        self.scene.light_link(None)
        self.hint.hide()

    def offer_link(self, link: OnLink | None, at: QPoint) -> Ends | None:
        """Lights the link that a layer would be inserted into."""
        ends = link.ends if link else None
        self.scene.light_link(ends)
        names = [self.network.layer(id).name for id in ends or ()]
        self.hint.say(f"Insert between {names[0]} and {names[1]}" if names else "", at)
        return ends

    def link_near(self, at: QPoint) -> OnLink | None:
        return self.scene.link_at(self.view.mapToScene(at), DROP_REACH / self.view.zoom)

    def trial(self, edit: Callable[..., Network], *ends: object) -> Trial:
        try:
            return Trial("", hints.feedback(self.network, edit(self.network, *ends)))
        except Refusal as refusal:
            return Trial(str(refusal), "")


class Pan(Gesture):
    cursor = Qt.CursorShape.ClosedHandCursor

    def __init__(
        self, view: Camera, hint: Hint, start: QPoint, on_click: Callable[[QPoint], None] | None
    ) -> None:
        super().__init__(view, hint, start)
        self._last, self._on_click = start, on_click

    def drag(self, at: QPoint) -> None:
        self.view.pan(at - self._last)
        self._last = at

    def click(self) -> None:
        if self._on_click:
            self._on_click(self.start)


class Select(Gesture):
    """A click takes a wire, or between wires their link; a drag, the layers that it touches."""

    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, view: Camera, hint: Hint, start: QPoint, adding: bool) -> None:
        super().__init__(view, hint, start)
        self._adding = adding
        self._kept = self.document.selection if adding else Selection()
        accent = self.document.theme.accent
        self._box = self.scene.addRect(QRectF(), pen(accent, 1 / view.zoom), faded(accent, 0.08))
        self._box.setZValue(3)

    def drag(self, at: QPoint) -> None:
        box = QRectF(self.origin, self.view.mapToScene(at)).normalized()
        self._box.setRect(box)
        touched = {
            id
            for id, item in self.scene.layers.items()
            if any(box.intersects(frame.translated(item.pos())) for frame in item.outline.frames)
        }
        self.document.select(Selection(self._kept.layers | touched, self._kept.links))

    def click(self) -> None:
        spot = self.scene.spot_at(self.origin, WIRE_REACH / self.view.zoom)
        chosen = selection_at(self.scene, spot) or Selection()
        added = Selection(self._kept.layers, self._kept.links ^ chosen.links)
        self.document.select(added if self._adding else chosen)

    def clear(self) -> None:
        super().clear()
        self.scene.removeItem(self._box)


class Move(Gesture):
    """Moves the selected layers. One alone may be dropped on a layer, or if loose on a link."""

    cursor = Qt.CursorShape.ClosedHandCursor

    def __init__(
        self, view: Camera, hint: Hint, start: QPoint, spot: OnLayer, adding: bool
    ) -> None:
        super().__init__(view, hint, start)
        before, id = self.document.selection, spot.id
        alone = selection_at(self.scene, spot) or Selection()
        self._id = id
        self._clicked = Selection(before.layers ^ {id}, before.links) if adding else alone
        if id not in before.layers:
            self.document.select(self._clicked)
        self._homes = {i: self.scene.layers[i].pos() for i in self.document.selection.layers}
        self._places = self._homes
        self._linking = cache(partial(self.trial, edits.connect, id))
        self._target: int | None = None
        self._link: Ends | None = None

    def drag(self, at: QPoint) -> None:
        point = self.view.mapToScene(at)
        shift = self._snapped(point - self.origin)
        self._places = {id: home + shift for id, home in self._homes.items()}
        self.scene.place(self._places)
        if len(self._homes) == 1:
            self._offer(point, at)

    def _snapped(self, shift: QPointF) -> QPointF:
        """Lines the held layer up with any other that is nearly level, or nearly above it."""
        home = self._homes[self._id]
        place = np.array([(home + shift).x(), (home + shift).y()])
        others = [x.position for x in self.network.layers if x.id not in self._homes]
        gaps = np.array([*others, (np.inf, np.inf)]) - place
        nearest = gaps[np.abs(gaps).argmin(axis=0), [0, 1]]
        return shift + QPointF(*np.where(np.abs(nearest) < SNAP / self.view.zoom, nearest, 0))

    def _offer(self, point: QPointF, at: QPoint) -> None:
        under = self.scene.layer_at(point, but=self._id)
        loose = not self.network.arriving(self._id) and not self.network.leaving(self._id)
        layer = self.network.layer(self._id)
        insertable = loose and not (under or layer.follows_data or is_lone(layer))
        self._link = self.offer_link(self.link_near(at) if insertable else None, at)
        trial = self._linking(under.id) if under else Trial()
        # Feedback is drawn on purpose, from a port, and never by brushing past an earlier layer.
        self._target = under.id if under and trial == Trial() else None
        self.scene.light_layers({} if self._target is None else {self._target: Light.CHOSEN})
        if self._target is not None:
            self.hint.say(f"Link to {self.network.layer(self._target).name}", at)

    def drop(self, at: QPoint) -> None:
        if self._target is not None:
            commands.connect(self.document, self._id, self._target)
        elif self._link:
            commands.splice(self.document, self._id, self._link)
        else:
            places = {id: as_pair(place) for id, place in self._places.items()}
            self.view.hold()  # A layer stays where it is put.
            self.document.edit_network(
                "Move", lambda n: layout.units_following(n, edits.move(n, places))
            )
            self.view.let_go(refit=False)

    def click(self) -> None:
        self.document.select(self._clicked)

    def clear(self) -> None:
        super().clear()
        if self.dragging:
            self.scene.end_preview()


class Carry(Gesture):
    """A new layer on its way from the palette."""

    def __init__(self, view: Camera, hint: Hint, start: QPoint, layer: Layer) -> None:
        super().__init__(view, hint, start)
        self.dragging, self._layer = True, layer
        self._link: Ends | None = None

    def drag(self, at: QPoint) -> None:
        self._link = self.offer_link(self.link_near(at), at)

    def drop(self, at: QPoint) -> None:
        if self._link:
            commands.insert_layer(self.document, self._layer, self._link)
        else:
            place = as_pair(self.view.mapToScene(at))
            commands.place_layer(self.document, self._layer, place)
