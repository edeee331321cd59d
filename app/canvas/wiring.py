"""All links of the scene, and the thrift that keeps them from stalling a frame."""

import time

from PySide6.QtCore import QObject, QRectF, QTimer
from PySide6.QtWidgets import QGraphicsScene

from ...engine.analysis.flow import Flow
from ...engine.network.graph import Ends
from ..document import Document
from .layer_item import LayerItem
from .link_item import LinkItem
from .route import Route, route_between

# While weights change, wires may take this share of the time.
SHARE = 0.05
MOST_SAVED_SECONDS = 0.002
# More wires than this in motion at once are drawn as drafts until they rest.
MOST_MOVING = 260


class Wiring(QObject):
    def __init__(
        self, scene: QGraphicsScene, document: Document, layers: dict[int, LayerItem]
    ) -> None:
        super().__init__(scene)
        self.links: dict[Ends, LinkItem] = {}
        self.flow: Flow | None = None  # With one, wires show its signals in place of weights.
        self._scene, self._document, self._layers = scene, document, layers
        self._waiting: list[LinkItem] = []
        self._credit, self._clock = 0.0, time.perf_counter()
        self._later = QTimer(self, singleShot=True, interval=60)
        self._later.timeout.connect(self._refresh_waiting)
        self._rest = QTimer(self, singleShot=True, interval=180)
        self._rest.timeout.connect(self._end_drafts)

    def show_network(self) -> None:
        document, network = self._document, self._document.project.network
        for ends in self.links.keys() - {link.ends for link in network.links}:
            self._scene.removeItem(self.links.pop(ends))
        for link in network.links:
            if link.ends not in self.links:
                self.links[link.ends] = LinkItem()
                self._scene.addItem(self.links[link.ends])
            item, (source, target) = self.links[link.ends], (self._layers[i] for i in link.ends)
            item.show_link(link, network, source, target, document.theme)
        self.show_at_once()
        self.reroute()

    def reroute(self) -> list[LinkItem]:
        """Gives the links that moved. Short ones go first, so that longer arcs pass outside."""
        # A loose layer is no obstacle, or links would dodge it as it is dropped on them.
        linked = [self._layers[id] for id in {id for ends in self.links for id in ends}]
        areas = [(item.x(), item.sceneBoundingRect()) for item in linked]
        lanes: list[QRectF] = []
        moved = []
        for item in sorted(self.links.values(), key=lambda k: abs(k.target.x() - k.source.x())):
            origin = item.source.pos()
            left, right = origin.x(), item.target.x()
            between = [area.translated(-origin) for x, area in areas if left < x < right]
            route = _route(item, between, [lane.translated(-origin) for lane in lanes])
            item.setPos(origin)
            lanes += [route.lane.translated(origin)] if route.lane else []
            moved += [item] if item.follow(route) else []
        return moved

    def hurry(self, moving: list[LinkItem]) -> None:
        if sum(item.present.size for item in moving) > MOST_MOVING:
            for item in moving:
                item.set_draft(True)
            self._rest.start()

    def show_at_once(self) -> None:
        self._waiting = []
        for item in self.links.values():
            self._refresh(item)

    def show_in_turns(self) -> None:
        """Links take turns, so that a dense network refreshes less often but never stalls."""
        self._waiting += [item for item in self.links.values() if item not in self._waiting]
        self._refresh_waiting()

    def _refresh_waiting(self) -> None:
        now = time.perf_counter()
        self._credit = min(self._credit + (now - self._clock) * SHARE, MOST_SAVED_SECONDS)
        self._clock = now
        while self._waiting and self._credit > 0:
            item = self._waiting.pop(0)
            if self._refresh(item):
                self._credit -= item.seconds
        if self._waiting:
            self._later.start()

    def _refresh(self, item: LinkItem) -> bool:
        if self.flow:
            return item.show_signals(self.flow.signals(item.link))
        return item.show_weights(self._document.run.weights[item.link.matrix])

    def _end_drafts(self) -> None:
        for item in self.links.values():
            item.set_draft(False)


def _route(item: LinkItem, obstacles: list[QRectF], lanes: list[QRectF]) -> Route:
    source, target = item.source.outline, item.target.outline
    offset = item.target.pos() - item.source.pos()
    right, ends = offset.x() + target.card.left(), offset.y() + target.heights
    return route_between(source.card.right(), source.heights, right, ends, obstacles, lanes)
