"""What is drawn over the network to point at parts of it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import (
    QGraphicsPathItem,
    QGraphicsRectItem,
    QGraphicsScene,
    QStyleOptionGraphicsItem,
    QWidget,
)

from ...engine.network.links import Place
from ..colours import faded
from ..document import Spotlight
from ..theme import Theme
from .layer_item import LayerItem
from .link_item import ARROW_AT, FEW
from .paint import pen
from .wiring import Wiring

VEIL = 0.5
UNDER_VEIL = 1.4  # A height in the scene's stack: above the layers, yet dimmed with them.


class Mark(QGraphicsPathItem):
    def __init__(self, scene: QGraphicsScene) -> None:
        super().__init__()
        scene.addItem(self)

    def draw(self, path: QPainterPath, stroke: QPen, z: float, fill: QColor | None = None) -> None:
        self.setPath(path)
        self.setPen(stroke)
        self.setBrush(QBrush(fill) if fill else QBrush())
        self.setZValue(z)


def ring(area: QRectF, margin: float = 0) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(area.adjusted(-margin, -margin, margin, margin), 6 + margin, 6 + margin)
    return path


class Beam(QGraphicsRectItem):
    """A spotlight: a veil over the whole scene, with holes at what is lit, and lit wires on top."""

    def __init__(self, scene: QGraphicsScene) -> None:
        super().__init__(scene.sceneRect())
        self.setZValue(UNDER_VEIL + 0.1)
        self.hide()
        scene.addItem(self)
        self.rings: list[QRectF] = []
        self.wires: list[tuple[QPainterPath, QPolygonF]] = []

    def show_spotlight(
        self,
        spotlight: Spotlight | None,
        layers: dict[int, LayerItem],
        wiring: Wiring,
        theme: Theme,
    ) -> None:
        self.rings, self.wires, self._theme = [], [], theme
        self._holes: list[QRectF] = []
        self.setVisible(bool(spotlight and (spotlight.neurons or spotlight.places)))
        if not spotlight or not self.isVisible():
            return
        lit = [drawn for place, drawn in wiring.drawn.items() if place in spotlight.places]
        size = (7 if len(lit) <= FEW else 4) * (-1 if spotlight.backward else 1)
        for item, wire in lit:
            arrow = item.route.arrow(wire, ARROW_AT, size).translated(item.pos())
            self.wires.append((item.route.paths[wire].translated(item.pos()), arrow))
        for id, layer in layers.items():
            shape, origin = layer.outline, layer.pos()
            for row, neuron in enumerate(layer.neurons):
                if neuron in spotlight.neurons:
                    self.rings.append(shape.units[row].translated(origin))
                    areas = shape.cell(row), layer.name_area(row)
                    self._holes += [area.translated(origin) for area in areas]
                if Place(neuron) in spotlight.places and id in wiring.constants:
                    self._holes.append(wiring.constants[id].source.translated(origin))
                elif Place(neuron) in spotlight.places and row in shape.biases:
                    self.rings.append(shape.biases[row].translated(origin))
                    self._holes.append(self.rings[-1])
        self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        theme, seen = self._theme, painter.worldTransform().inverted()[0]
        veil, holes = QPainterPath(), QPainterPath()
        veil.addRect(seen.mapRect(QRectF(painter.viewport())).adjusted(-9, -9, 9, 9))
        holes.setFillRule(Qt.FillRule.WindingFill)
        for hole in self._holes:
            holes.addRect(hole)
        veil.addPath(holes.simplified())
        painter.fillPath(veil, faded(theme.surface, VEIL))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.accent))
        stroke = pen(theme.accent, 2.6 if len(self.wires) <= FEW else 1)
        for path, arrow in self.wires:
            painter.strokePath(path, stroke)
            painter.drawPolygon(arrow)
        for area in self.rings:
            painter.strokePath(ring(area, 2), pen(faded(theme.accent, 0.25), 7))
            painter.strokePath(ring(area, 1), pen(theme.accent, 2))
