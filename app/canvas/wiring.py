"""All links of the scene, and the thrift that keeps them from stalling a frame."""

import time

from PySide6.QtCore import QObject, QRectF, QTimer
from PySide6.QtWidgets import QGraphicsScene

from ...engine.network.graph import Ends
from ..document import Document
from .layer_item import LayerItem
from .link_item import LinkItem
from .route import route_between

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
            item.show_weights(document.run.weights[link.matrix])
        self._waiting = []
        self.reroute()

    def reroute(self) -> list[LinkItem]:
        """Gives the links that moved. Short ones go first, so that longer arcs pass outside."""
        areas = {id: item.sceneBoundingRect() for id, item in self._layers.items()}
        lanes: list[QRectF] = []
        moved = []
        for item in sorted(self.links.values(), key=lambda k: abs(k.target.x() - k.source.x())):
            source, target = item.source, item.target
            route = route_between(
                source.x() + source.outline.card.right(),
                source.y() + source.outline.heights,
                target.x() + target.outline.card.left(),
                target.y() + target.outline.heights,
                [area for id, area in areas.items() if id not in item.link.ends],
                lanes,
            )
            lanes += [route.lane] if route.lane else []
            moved += [item] if item.follow(route) else []
        return moved

    def hurry(self, moving: list[LinkItem]) -> None:
        if sum(item.present.size for item in moving) > MOST_MOVING:
            for item in moving:
                item.set_draft(True)
            self._rest.start()

    def show_weights(self) -> None:
        """Links take turns, so that a dense network refreshes less often but never stalls."""
        self._waiting += [item for item in self.links.values() if item not in self._waiting]
        self._refresh_waiting()

    def _refresh_waiting(self) -> None:
        now = time.perf_counter()
        self._credit = min(self._credit + (now - self._clock) * SHARE, MOST_SAVED_SECONDS)
        self._clock = now
        while self._waiting and self._credit > 0:
            item = self._waiting.pop(0)
            if item.show_weights(self._document.run.weights[item.link.matrix]):
                self._credit -= item.seconds
        if self._waiting:
            self._later.start()

    def _end_drafts(self) -> None:
        for item in self.links.values():
            item.set_draft(False)
