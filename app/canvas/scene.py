"""The items that show the document, and what lies under the pointer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from PySide6.QtCore import QObject, QPointF, QRectF
from PySide6.QtGui import QImage, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsScene

from ...engine.analysis.flow import flow
from ...engine.network.graph import Ends
from ..document import Change, Document
from .faces import picture
from .layer_item import LayerItem, Light
from .paint import pen
from .shape import Part
from .wiring import Wiring

EXTENT = 1e6  # As far as a project file lets a layer stand from the origin.
SELECTED_GLOW, DROP_GLOW = 0.13, 0.3
FLOW_CHANGES = Change.PROJECT | Change.THEME | Change.RUN | Change.EXAMPLE


@dataclass(frozen=True)
class OnLayer:
    id: int
    part: Part
    unit: int


@dataclass(frozen=True)
class OnLink:
    ends: Ends
    wire: int | None  # Among the drawn wires; None between them.


Spot: TypeAlias = OnLayer | OnLink | None


class Scene(QGraphicsScene):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(QRectF(-EXTENT, -EXTENT, 2 * EXTENT, 2 * EXTENT), parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.document = document
        self.layers: dict[int, LayerItem] = {}
        self.wiring = Wiring(self, document, self.layers)
        self._marker = QGraphicsPathItem()
        self.addItem(self._marker)

    def follow(self, change: Change) -> None:
        if change & FLOW_CHANGES:
            self._send_example()
        if change & (Change.PROJECT | Change.THEME):
            self._show_layers()
            self.wiring.show_network()
            self.light_link(None)
        elif Change.EXAMPLE in change:
            self.wiring.show_at_once()
        elif Change.RUN in change:
            self.wiring.show_in_turns()
        if change & FLOW_CHANGES:
            self._show_outputs()
        if change & (Change.PROJECT | Change.THEME | Change.RUN):
            self._show_biases()
        if change & (Change.MAPS | Change.THEME):
            self._show_pictures()
        if Change.OPENED in change:
            for item in self.layers.values():
                item.faces.show_picture(QImage())
        if Change.SELECTION in change:
            self._show_selection()

    def bounds(self) -> QRectF:
        bounds = QRectF()
        for item in (*self.layers.values(), *self.wiring.links.values()):
            bounds |= item.sceneBoundingRect()
        return bounds

    def spot_at(self, point: QPointF, reach: float) -> Spot:
        return self.layer_at(point) or self.link_at(point, reach)

    def layer_at(self, point: QPointF, but: int | None = None) -> OnLayer | None:
        for item in sorted(self.layers.values(), key=LayerItem.zValue)[::-1]:
            if item.layer.id != but and (found := item.part_at(point)):
                return OnLayer(item.layer.id, *found)
        return None

    def link_at(self, point: QPointF, reach: float) -> OnLink | None:
        """The nearest wire within reach, or else the link among whose wires the point lies."""
        near = [
            item for item in self.wiring.links.values() if item.sceneBoundingRect().contains(point)
        ]
        found = sorted(((*item.nearest(point), item) for item in near), key=lambda each: each[0])
        for distance, wire, item in found:
            if distance <= reach or item.route.band.contains(point - item.pos()):
                return OnLink(item.link.ends, wire if distance <= reach else None)
        return None

    def place(self, positions: Mapping[int, QPointF]) -> None:
        """Shows layers somewhere else, without an edit."""
        for id, position in positions.items():
            self.layers[id].setPos(position)
        self.wiring.hurry(self.wiring.reroute())

    def light_layers(self, lights: Mapping[int, Light]) -> None:
        for id, item in self.layers.items():
            item.set_light(lights.get(id, Light.NONE))

    def light_link(self, lit: Ends | None) -> None:
        selected = self.document.selection.links
        for ends, item in self.wiring.links.items():
            item.set_glow(DROP_GLOW if ends == lit else SELECTED_GLOW * (ends in selected))

    def mark(self, spot: Spot) -> None:
        """Shows what the pointer is on."""
        for id, item in self.layers.items():
            item.set_pointed(spot.part if isinstance(spot, OnLayer) and spot.id == id else None)
        path = QPainterPath()
        if isinstance(spot, OnLink) and spot.wire is not None:
            link = self.wiring.links[spot.ends]
            path = link.route.paths[spot.wire].translated(link.pos())
        elif isinstance(spot, OnLayer) and spot.part is Part.UNIT:
            path.addRoundedRect(self.unit_area(spot.id, spot.unit), 6, 6)
        self._marker.setPath(path)
        self._marker.setPen(pen(self.document.theme.text, 1.6))
        self._marker.setZValue(2 if isinstance(spot, OnLayer) else -0.5)

    def pictured_unit(self, spot: Spot) -> tuple[int, int] | None:
        if isinstance(spot, OnLayer) and spot.part is Part.UNIT:
            return None if self.layers[spot.id].outline.is_block else (spot.id, spot.unit)
        return None

    def unit_area(self, id: int, position: int) -> QRectF:
        """In a block, that of the nearest unit that is drawn."""
        item = self.layers[id]
        row = abs(item.outline.shown - position).argmin()
        return item.outline.units[int(row)].translated(item.pos())

    def _show_layers(self) -> None:
        project = self.document.project
        for id in self.layers.keys() - {layer.id for layer in project.network.layers}:
            self.removeItem(self.layers.pop(id))
        for layer in project.network.layers:
            if layer.id not in self.layers:
                self.layers[layer.id] = LayerItem()
                self.addItem(self.layers[layer.id])
            problems = [problem for problem in project.problems if problem.layer == layer.id]
            self.layers[layer.id].show_layer(layer, problems, self.document.theme)

    def _send_example(self) -> None:
        document, cells = self.document, self.document.example
        self.wiring.flow = flow(document.project, document.run.weights, cells) if cells else None

    def _show_outputs(self) -> None:
        for item in self.layers.values():
            if self.wiring.flow or item.outputs.tiles:
                item.outputs.show_flow(
                    self.wiring.flow, item.layer, item.outline, self.document.theme
                )

    def _show_biases(self) -> None:
        for item in self.layers.values():
            if item.layer.bias:
                item.faces.show_biases(self.document.run.weights[item.layer.bias])

    def _show_pictures(self) -> None:
        document = self.document
        for item in self.layers.values():
            if not item.outline.is_block:
                shown = picture(item.layer, document.maps, document.project, document.theme)
                item.faces.show_picture(shown)

    def _show_selection(self) -> None:
        for id, item in self.layers.items():
            item.set_selected(id in self.document.selection.layers)
        self.light_link(None)
