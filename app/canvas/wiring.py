"""All links of the scene, and the thrift that keeps them from stalling a frame."""

import time
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, QTimer
from PySide6.QtWidgets import QGraphicsScene

from ...engine.analysis.flow import Flow
from ...engine.network.links import Ends, Place
from ..document import Document
from .layer_item import LayerItem
from .link_item import ConstantItem, LinkItem, WiresItem
from .ribbon import RibbonItem, is_ribbon
from .route import (
    BELOW_PORT,
    CURVED,
    LEAST_HANDLE,
    TAUT,
    Route,
    leads_right,
    route_back,
    route_between,
    route_to_itself,
)

# While weights change, wires may take this share of the time.
SHARE = 0.05
MOST_SAVED_SECONDS = 0.002
# More wires than this in motion at once are drawn as drafts until they rest.
MOST_MOVING = 260
# With more wires than this, a drag and training cannot both be smooth.
CROWD = 600
# Up to so many wires between two frames each find their own way round an obstacle.
MOST_ALONE = 4


class _Around(NamedTuple):
    """All that a drag can change about a link's route, measured from its source."""

    offset: QPointF  # Of the target.
    obstacles: list[QRectF]
    lanes: list[QRectF]


class Wiring(QObject):
    def __init__(
        self, scene: QGraphicsScene, document: Document, layers: dict[int, LayerItem]
    ) -> None:
        super().__init__(scene)
        self.links: dict[Ends, LinkItem] = {}
        self.constants: dict[int, ConstantItem] = {}
        self.drawn: dict[Place, tuple[WiresItem, int]] = {}  # Each wire's item, and its number.
        self.flow: Flow | None = None  # With one, wires show its signals in place of weights.
        self._scene, self._document, self._layers = scene, document, layers
        self._waiting: list[WiresItem] = []
        # What each link found around it when it was last routed, and the lanes that it took.
        self._routed: dict[LinkItem, tuple[_Around, list[QRectF]]] = {}
        self._credit, self._clock = 0.0, time.perf_counter()
        self._later = QTimer(self, singleShot=True, interval=60)
        self._later.timeout.connect(self._refresh_waiting)
        self._rest = QTimer(self, singleShot=True, interval=180)
        self._rest.timeout.connect(self._end_drafts)

    @property
    def items(self) -> list[WiresItem]:
        return [*self.links.values(), *self.constants.values()]

    @property
    def crowded(self) -> bool:
        return len(self.drawn) > CROWD

    def show_network(self) -> None:
        document, network = self._document, self._document.project.network
        kinds = {k.ends: RibbonItem if is_ribbon(k, network) else LinkItem for k in network.links}
        for ends in [
            ends for ends, item in self.links.items() if type(item) is not kinds.get(ends)
        ]:
            self._routed.pop(self.links[ends], None)
            self._scene.removeItem(self.links.pop(ends))
        for link in network.links:
            if link.ends not in self.links:
                self.links[link.ends] = kinds[link.ends]()
                self._scene.addItem(self.links[link.ends])
            item, (source, target) = self.links[link.ends], (self._layers[i] for i in link.ends)
            # A card has a new outline whenever it looks any different.
            if (basis := (link, source.outline, target.outline)) != item.basis:
                item.basis = basis
                item.show_link(link, network, source, target, document.theme)
                self._routed.pop(item, None)
            elif item.doomed.any():
                item.show_cuts(None)
            item.sparse = document.project.settings.penalty.strengths[0] > 0
        self._show_constants(network.notation == "constant input")
        self.drawn = {
            item.places[wire]: (item, wire)
            for item in self.items
            for wire in np.flatnonzero(item.present).tolist()
            if item.places
        }
        self.show_at_once()
        self.reroute()

    def forget_routes(self) -> None:
        """For when layers have changed their shape, and not just their place."""
        self._routed = {}

    def _show_constants(self, wanted: bool) -> None:
        biased = {id for id, item in self._layers.items() if wanted and item.outline.biases}
        for id in self.constants.keys() - biased:
            self._scene.removeItem(self.constants.pop(id))
        for id in biased:
            if id not in self.constants:
                self.constants[id] = ConstantItem()
                self._scene.addItem(self.constants[id])
            self.constants[id].show_biases(self._layers[id], self._document.theme)

    def reroute(self) -> list[LinkItem]:
        """Gives the links that moved. Short ones go first, so that longer arcs pass outside."""
        # A loose layer is no obstacle, or links would dodge it as it is dropped on them.
        linked = {id for ends in self.links for id in ends}
        solid = (x for id, x in self._layers.items() if id in linked or x.outline.is_lone)
        areas = [area for item in solid for area in item.areas()]
        bend = TAUT if self._document.project.network.numbered else CURVED
        lanes: list[QRectF] = []
        moved = []
        for item in sorted(self.links.values(), key=lambda k: abs(k.target.x() - k.source.x())):
            item.setPos(origin := item.source.pos())
            around = _Around(item.target.pos() - origin, _near(item, areas), _near(item, lanes))
            if item not in self._routed or self._routed[item][0] != around:
                route, taken = _route(item, around, bend)
                self._routed[item] = around, taken
                moved += [item] if item.follow(route) else []
            lanes += [lane.translated(origin) for lane in self._routed[item][1]]
        for constant in self.constants.values():
            constant.reroute()
        return moved

    def hurry(self, moving: list[LinkItem]) -> None:
        if sum(item.present.size for item in moving) > MOST_MOVING:
            for item in moving:
                item.set_draft(True)
            self._rest.start()

    def show_at_once(self) -> None:
        self._waiting = []
        for item in self.items:
            self._refresh(item)

    def show_in_turns(self) -> None:
        """Links take turns, so that a dense network refreshes less often but never stalls."""
        self._waiting += [item for item in self.items if item not in self._waiting]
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

    def _refresh(self, item: WiresItem) -> bool:
        if not item.places:
            return False
        if self.flow and isinstance(item, LinkItem):
            return item.show_signals(self.flow.signals(item.link))
        return item.show_weights(self._document.run.weights[item.array])

    def _end_drafts(self) -> None:
        for item in self.links.values():
            item.set_draft(False)


def _near(item: LinkItem, areas: list[QRectF]) -> list[QRectF]:
    """Those above, below or in the way of a link, measured from its source."""
    span, origin = item.source.sceneBoundingRect() | item.target.sceneBoundingRect(), item.pos()
    left, right = span.left() - LEAST_HANDLE, span.right() + LEAST_HANDLE
    return [x.translated(-origin) for x in areas if x.right() > left and x.left() < right]


def _route(item: LinkItem, around: _Around, bend: float) -> tuple[Route, list[QRectF]]:
    """The route and the lanes that it takes, about the link's source."""
    source, target = item.source.outline, item.target.outline
    offset, obstacles = around.offset, around.obstacles
    rows, columns = np.divmod(np.arange(len(item.present)), len(target.shown))
    ys = np.stack([source.heights[rows], target.heights[columns]], axis=1)
    if not item.places:  # A ribbon joins the middles, or for feedback the lower corners.
        ys = np.array([[source.card.bottom() - 12, target.card.bottom() - 12]]) * item.link.delays
    ys, parts, lanes = ys + np.array([0, offset.y()]), [], list[QRectF]()
    for wires in _bundles(item):
        first, taken = wires[0], around.lanes + lanes
        start, end = source.frame(rows[first]), target.frame(columns[first]).translated(offset)
        inside = item.places and source is target and not source.is_lone
        if inside and rows[first] == columns[first]:
            route = route_to_itself(start, ys[wires])
        elif item.delayed[first] and not inside:
            # It passes below an output's name, and below the wires that come in.
            below = (
                np.array([1.3 * item.source.layer.follows_data, 1]) * BELOW_PORT * bool(item.places)
            )
            route = route_back(start, end, ys[wires] + below, obstacles + taken)
        elif not (item.places or leads_right(start, end)):
            route = route_back(start, end, ys[wires], obstacles + taken)
        else:
            route = route_between(start, end, ys[wires], obstacles, taken, bend)
        lanes += [route.lane] if route.lane else []
        parts.append((wires, route))
    return Route.joined(len(ys), parts), lanes


def _bundles(item: LinkItem) -> list[list[int]]:
    """The wires that travel together, since they join the same two frames in the same way."""
    if not item.places:
        return [[0]]
    starts, ends = item.source.outline.framed, item.target.outline.framed
    if item.bundled and not item.bold:
        return [list(range(len(item.places)))]
    routed = item.present | item.bundled | (not item.present.any())
    bundles = defaultdict(list)
    for wire in np.flatnonzero(routed).tolist():
        place = item.places[wire]
        way = item.delayed[wire], place.source == place.target
        bundles[starts[wire // len(ends)], ends[wire % len(ends)], way].append(wire)
    return [
        part
        for wires in bundles.values()
        for part in (
            [[wire] for wire in wires] if item.bold and len(wires) <= MOST_ALONE else [wires]
        )
    ]
