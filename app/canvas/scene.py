"""The items that show the document, and what lies under the pointer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from PySide6.QtCore import QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QGraphicsScene

from ...engine.analysis.flow import flow
from ...engine.doctor.findings import Finding
from ...engine.layers.catalogue import Layer
from ...engine.network.links import Ends, Neuron, Place
from ..colours import faded
from ..document import Change, Document
from ..runner import Runner
from .diagnoses import Diagnoses
from .faces import picture
from .glancing import Glancing
from .layer_item import LayerItem, Light
from .marks import Beam, Mark, ring
from .paint import pen
from .shape import Part
from .sides import Sides
from .tags import Tags
from .wiring import Wiring

EXTENT = 1e6  # As far as a project file lets a layer stand from the origin.
SELECTED_GLOW, DROP_GLOW = 0.13, 0.3
# Seen from further away than this, names and badges grow instead of shrinking with the rest.
LEGIBLE_ZOOM, MOST_ENLARGED = 0.85, 1.6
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


@dataclass(frozen=True)
class OnNumber:
    place: Place


Spot: TypeAlias = OnLayer | OnLink | OnNumber | None


class Scene(QGraphicsScene):
    def __init__(self, document: Document, runner: Runner | None, parent: QObject) -> None:
        super().__init__(QRectF(-EXTENT, -EXTENT, 2 * EXTENT, 2 * EXTENT), parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.document = document
        self.layers: dict[int, LayerItem] = {}
        self.wiring = Wiring(self, document, self.layers)
        self.tags = Tags(self, document, self.layers, self.wiring)
        self.glancing, self.sides = Glancing(self, document, runner, self.layers), Sides()
        self.addItem(self.sides)
        self.beam, self.diagnoses = Beam(self), Diagnoses(self, document, self.layers)
        self._pointed, self._selected, self._legal = Mark(self), Mark(self), Mark(self)
        self.legal: list[Neuron] = []  # Those that can take the wire that is being drawn.
        self._zoom = 1.0

    def follow(self, change: Change) -> None:
        if Change.SPOTLIGHT in change and bool(self._example) != bool(self.wiring.flow):
            change |= Change.EXAMPLE
        if change & FLOW_CHANGES:
            self._send_example()
        if Change.THEME in change:  # Also for bolder lines in the same colours.
            for item in self.items():
                item.update()
        if change & (Change.PROJECT | Change.THEME):
            self._show_layers()
            self.wiring.show_network()
            self.tags.labels.show_network()
            self._arrange()
        elif change & (Change.SELECTION | Change.SPOTLIGHT):
            self._show_marks()
            self.tags.show()
        if Change.EXAMPLE in change:
            self.wiring.show_at_once()
        elif Change.RUN in change and Change.PROJECT not in change:
            self.wiring.show_in_turns()
            self.tags.read_soon()
        if change & FLOW_CHANGES and self.document.project.simple:
            self._show_outputs()
        if change & (Change.PROJECT | Change.THEME | Change.RUN):
            self._show_biases()
        if change & (Change.MAPS | Change.THEME):
            self._show_pictures()
        if Change.LESSON in change:
            self._show_diagnoses()
        self.glancing.follow(change)

    def show_findings(self, findings: Sequence[Finding]) -> None:
        if findings or self.diagnoses.findings:
            self.diagnoses.findings = findings
            self._show_diagnoses()

    def _show_diagnoses(self) -> None:
        for id, item in self.layers.items():
            item.show_problems(self.diagnoses.problems(id))
        self.diagnoses.show_rings()

    def bounds(self) -> QRectF:
        """Whatever the zoom, which is fitted to them."""
        bounds = QRectF()
        for card in self.layers.values():
            bounds |= card.extent.translated(card.pos())
        for item in (*self.wiring.items, *self.tags.labels.tags, self.sides):
            bounds |= item.sceneBoundingRect()
        return bounds

    def keep_legible(self, zoom: float) -> None:
        """All names keep one size: that for which the longest has room."""
        self._zoom, cards = zoom, self.layers.values()
        factor = min(LEGIBLE_ZOOM / zoom, MOST_ENLARGED, *(card.room_to_grow for card in cards))
        for card in cards:
            card.enlarge_words(max(1.0, round(factor, 1)))

    def spot_at(self, point: QPointF, reach: float) -> Spot:
        if (wire := self.document.selection.wire) and self.on_link_tag(point):
            return OnLink(wire.ends, None)
        if place := self.tags.number_at(point):
            return OnNumber(place)
        if label := self.tags.labels.at(point):
            return OnLink(*label)
        return self.layer_at(point) or self._constant_at(point, reach) or self.link_at(point, reach)

    def on_link_tag(self, point: QPointF) -> bool:
        return self.tags.whole.isVisible() and self.tags.whole.sceneBoundingRect().contains(point)

    def _constant_at(self, point: QPointF, reach: float) -> OnNumber | None:
        for item in self.wiring.constants.values():
            distance, wire = item.nearest(point)
            if distance <= reach / 2 and wire is not None:
                return OnNumber(item.places[wire])
        return None

    def neuron_at(self, spot: Spot) -> Neuron | None:
        if isinstance(spot, OnLayer) and spot.part in (Part.UNIT, Part.BIAS, Part.UNIT_PORT):
            return Neuron(spot.id, self.layers[spot.id].layer.units[spot.unit])
        return None

    def neuron_near(self, point: QPointF) -> Neuron | None:
        """Anywhere on a card counts as its nearest unit."""
        spot = self.layer_at(point)
        if spot and spot.part is not Part.UNIT:
            item = self.layers[spot.id]
            if item.outline.card.translated(item.pos()).contains(point):
                gaps = [
                    (self.neuron_area(x).center() - point).manhattanLength() for x in item.neurons
                ]
                return item.neurons[gaps.index(min(gaps))]
        return self.neuron_at(spot)

    def place_at(self, spot: Spot) -> Place | None:
        """The weight or bias that a spot stands for."""
        if isinstance(spot, OnLink) and spot.wire is not None:
            return self.wiring.links[spot.ends].places[spot.wire]
        if isinstance(spot, OnLayer) and spot.part is Part.BIAS:
            return Place(self.layers[spot.id].neurons[spot.unit])
        return spot.place if isinstance(spot, OnNumber) else None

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
            if distance <= reach or (item.banded and item.route.band.contains(point - item.pos())):
                return OnLink(item.link.ends, wire if distance <= reach else None)
        return None

    def place(self, positions: Mapping[int, QPointF]) -> None:
        """Shows layers somewhere else, without an edit."""
        for id, position in positions.items():
            self.layers[id].setPos(position)
        self.wiring.hurry(self.wiring.reroute())
        self._arrange()

    def _arrange(self) -> None:
        self.sides.show_network(self.document.project.network, self.layers, self.document.theme)
        self._show_marks()
        self.tags.arrange()

    def preview(self, layer: Layer) -> None:
        """Likewise, for a layer whose units stand somewhere else."""
        self._show_layer(layer)
        self._show_biases()
        self._show_outputs()
        self.wiring.forget_routes()
        self.place({})

    def end_preview(self) -> None:
        """Shows the document again, which may have changed meanwhile."""
        self.follow(Change.PROJECT)

    def light_neurons(self, neurons: Iterable[Neuron]) -> None:
        self.legal, path, accent = list(neurons), QPainterPath(), self.document.theme.accent
        for neuron in self.legal:
            path.addPath(ring(self.neuron_area(neuron), 3))
        self._legal.draw(path, pen(accent, 1.6, Qt.PenStyle.DashLine), 2, faded(accent, 0.12))

    def light_layers(self, lights: Mapping[int, Light]) -> None:
        for id, item in self.layers.items():
            item.set_light(lights.get(id, Light.NONE))

    def light_link(self, lit: Ends | None) -> None:
        selection = self.document.selection
        selected = frozenset() if selection.wire else selection.links
        for ends, item in self.wiring.links.items():
            item.set_glow(DROP_GLOW if ends == lit else SELECTED_GLOW * (ends in selected))

    def mark(self, spot: Spot) -> None:
        """Shows what the pointer is on."""
        for id, item in self.layers.items():
            item.set_pointed(spot.part if isinstance(spot, OnLayer) and spot.id == id else None)
        theme, neuron, place = self.document.theme, self.neuron_at(spot), self.place_at(spot)
        if neuron and isinstance(spot, OnLayer) and spot.part is Part.UNIT_PORT:
            path = QPainterPath()
            path.addEllipse(self.unit_port(neuron), 5, 5)
            self._pointed.draw(path, pen(theme.accent), 2, faded(theme.accent, 1))
        elif neuron:
            self._pointed.draw(ring(self.neuron_area(neuron)), pen(theme.text, 1.6), 2)
        elif isinstance(spot, OnLink) and not (link := self.wiring.links[spot.ends]).places:
            path = link.route.paths[0].translated(link.pos())
            self._pointed.draw(path, pen(faded(theme.accent, 0.18), 13), -1.5)
        else:
            self._pointed.draw(self._wire_path(place), pen(theme.text, 1.6), -0.5)

    def _wire_path(self, place: Place | None) -> QPainterPath:
        if place is None or place not in self.wiring.drawn:
            return QPainterPath()
        item, wire = self.wiring.drawn[place]
        return item.route.paths[wire].translated(item.pos())

    def pictured_unit(self, spot: Spot) -> tuple[int, int] | None:
        if isinstance(spot, OnLayer) and spot.part is Part.UNIT:
            return None if self.layers[spot.id].outline.is_block else (spot.id, spot.unit)
        return None

    def row_of(self, neuron: Neuron) -> tuple[LayerItem, int]:
        item = self.layers[neuron.layer]
        return item, item.outline.row_of(item.layer.units.index(neuron.key))

    def neuron_area(self, neuron: Neuron) -> QRectF:
        item, row = self.row_of(neuron)
        return item.outline.units[row].translated(item.pos())

    def unit_port(self, neuron: Neuron) -> QPointF:
        item, row = self.row_of(neuron)
        return item.pos() + item.outline.unit_port(row)

    def _show_layers(self) -> None:
        project = self.document.project
        for id in self.layers.keys() - {layer.id for layer in project.network.layers}:
            self.removeItem(self.layers.pop(id))
        for layer in project.network.layers:
            if layer.id not in self.layers:
                self.layers[layer.id] = LayerItem()
                self.addItem(self.layers[layer.id])
            self._show_layer(layer)
        self.keep_legible(self._zoom)

    def _show_layer(self, layer: Layer) -> None:
        project, theme = self.document.project, self.document.theme
        problems = self.diagnoses.problems(layer.id)
        self.layers[layer.id].show_layer(layer, problems, project.network, theme)

    @property
    def _example(self) -> tuple[float, ...] | None:
        """The stepper writes the values of its own row, each when its turn comes."""
        simple = self.document.project.simple
        return self.document.example if simple and not self.document.stepping else None

    def _send_example(self) -> None:
        document, cells = self.document, self._example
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
            mapped = document.maps and item.layer.id in document.maps.units
            if not item.outline.is_block and (mapped or document.project.simple):
                shown = picture(item.layer, document.maps, document.project, document.theme)
                item.faces.show_picture(shown)

    def _show_marks(self) -> None:
        document, selection, accent = (
            self.document,
            self.document.selection,
            self.document.theme.accent,
        )
        neuron = selection.neuron
        if neuron and self.layers[neuron.layer].outline.is_lone:
            neuron = None  # It is all of its layer.
        for id, item in self.layers.items():
            item.set_selected(id in selection.layers and not neuron)
        self.light_link(None)
        if neuron:
            self._selected.draw(ring(self.neuron_area(neuron), 2), pen(accent, 2.4), 2)
        else:
            self._selected.draw(self._wire_path(selection.wire), pen(faded(accent, 0.3), 11), -1.5)
        self.diagnoses.show_rings()
        self.beam.show_spotlight(document.spotlight, self.layers, self.wiring, document.theme)
