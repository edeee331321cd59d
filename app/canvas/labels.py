"""What is written on links: the shape that each carries, and the delay of feedback."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QGraphicsScene

from ...engine.basics import Array
from ...engine.network.links import Ends
from ...engine.network.shapes import shapes_of
from ..document import Document
from .layer_item import LayerItem
from .link_item import LinkItem
from .paint import as_point
from .placing import Room
from .ribbon import MOST_LOOPS, RibbonItem
from .tag import Look, Tag
from .wiring import Wiring

DELAY = "t − 1"
SHARES = np.array([0.5, 0.45, 0.55, 0.38, 0.62, 0.3, 0.7, 0.2, 0.8])  # Of a wire, the best first.


class Labels:
    def __init__(
        self,
        scene: QGraphicsScene,
        document: Document,
        layers: dict[int, LayerItem],
        wiring: Wiring,
    ) -> None:
        self._scene, self._document, self._layers, self._wiring = scene, document, layers, wiring
        self.tags: dict[Tag, tuple[Ends, int | None]] = {}  # Each with its link, and its wire.
        self.shapes: dict[int, str] = {}  # By the id of the layer that gives it.

    def show_network(self) -> None:
        """Behind a mismatch no shape is known."""
        network = self._document.project.network
        known = {} if network.simple else shapes_of(network).sound
        self.shapes = {id: layer.shape for id, layer in known.items()}

    def at(self, point: QPointF) -> tuple[Ends, int | None] | None:
        under = (of for tag, of in self.tags.items() if tag.sceneBoundingRect().contains(point))
        return next(under, None)

    def areas(self) -> list[QRectF]:
        return [tag.sceneBoundingRect() for tag in self.tags]

    def arrange(self) -> None:
        """After anything has moved."""
        while self.tags:
            self._scene.removeItem(self.tags.popitem()[0])
        if self._document.project.network.simple:
            return
        room = Room((a for item in self._layers.values() for a in item.inked()), np.empty((0, 0)))
        theme, links = self._document.theme, self._wiring.links.values()
        # Short links have the least choice.
        for item in sorted(links, key=lambda item: item.route.bounds.width()):
            shape, delayed = self.shapes.get(item.link.source), np.flatnonzero(item.delayed)
            whole = isinstance(item, RibbonItem)
            if shape and item.link.immediate and (item.bundled or whole):
                shape += " values" * ("×" not in shape)
                rim = theme.surface if whole and not item.route.lane else theme.border
                self._write(room, Look(shape, theme.muted, theme.surface, rim, pixels=10), item)
            for wire in delayed[: 1 if len(delayed) > MOST_LOOPS else None].tolist():
                look = Look(DELAY, theme.accent, theme.wash, theme.accent, pixels=10)
                self._write(room, look, item, wire)

    def _write(self, room: Room, look: Look, item: LinkItem, wire: int | None = None) -> None:
        """A label that finds no room is left out. The link's hint says the same."""
        spots = _spots(item, wire)
        if (free := room.covered(spots, look.size + (6 if item.places else -3)) == 0).any():
            tag, spot = Tag(), complex(spots[free.argmax()])
            tag.show_look(look)
            tag.setPos(as_point(spot))
            room.take(spot, look.size + 5 + 2j)
            self.tags[tag] = item.link.ends, wire if item.places else None
            self._scene.addItem(tag)


def _along_lane(item: LinkItem, lane: QRectF) -> Array:
    lane = lane.translated(item.pos())
    return np.asarray(lane.left() + lane.width() * SHARES + 1j * lane.center().y())


def _spots(item: LinkItem, wire: int | None) -> Array:
    if wire is not None:
        along = item.along(wire, SHARES)
        return np.concatenate([along, along + 16, along + 16j])
    wires = np.flatnonzero(item.present) if item.present.any() else [0]
    top, bottom = (item.along(int(wires[end]), SHARES) for end in (0, -1))
    if not item.places and item.route.lane:
        return np.concatenate([_along_lane(item, item.route.lane), top])
    return np.concatenate([top - 16j, bottom + 16j, (top + bottom) / 2, top - 32j, bottom + 32j])
