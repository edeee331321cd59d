"""A layer's card: where each of its parts lies, and which is under the pointer."""

from collections.abc import Mapping
from functools import reduce

from msgspec.structs import replace
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QFont, QTransform
from PySide6.QtWidgets import QGraphicsRectItem

from ...engine.analysis.names import end_name, slide_names
from ...engine.layers.catalogue import Layer
from ...engine.layers.dense import Dense
from ...engine.network.figures import Form, is_compact
from ...engine.network.graph import Network
from ...engine.network.links import Neuron
from ...engine.project.problems import Problem
from ..theme import Theme
from .captions import activations
from .faces import Faces
from .outputs import Outputs
from .paint import font, text_width
from .panes import Panes
from .shape import PORT_RADIUS, UNIT_PORT_RADIUS, Part, Shape

WIDEST_NAME = 130.0
PORT_AREA = QRectF(-8, -8, 16, 16)


def _named(layer: Layer, names: Mapping[Neuron, str]) -> Layer:
    """Only to be drawn: with the names that the map and the table use."""
    if layer.follows_data or not names:
        return layer
    units = (replace(layer.unit(k), name=names.get(Neuron(layer.id, k), "")) for k in layer.units)
    return replace(layer, special=tuple(units))


def _growth(factor: float, level: float) -> QTransform:
    """About the point of the card's axis at this level."""
    return QTransform(factor, 0, 0, factor, 0, level * (1 - factor))


class Card(QGraphicsRectItem):
    def __init__(self) -> None:
        super().__init__()
        self.faces, self.panes, self.outputs = Faces(self), Panes(self), Outputs(self)
        self._selected = False
        self._pointed: Part | None = None
        self._enlarged = 1.0
        self._basis: object = None  # All that its look was worked out from.

    def show_layer(
        self, layer: Layer, problems: list[Problem], network: Network, theme: Theme
    ) -> None:
        """Most edits leave most cards as they are, and these keep their `outline` and paint."""
        self.layer, self.problems, self._theme = layer, problems, theme
        named, compact = _named(layer, slide_names(network)), is_compact(network)
        badges = [(each.brief, each.blocks, each.remedy and each.remedy[0]) for each in problems]
        style = compact, network.numbered, network.notation, theme
        scattered = any(unit.position for unit in layer.special)  # These stay as the card moves.
        basis = named if scattered else replace(named, position=(0, 0)), badges, style
        if basis != self._basis:
            self._basis, self.outline = basis, Shape(named, compact)
            self._lay_out(network)
        self.setPos(*layer.position)
        self.faces.arrange(self.outline, self._tracks, theme)
        self.panes.arrange(self.outline.panes, theme)

    def _lay_out(self, network: Network) -> None:
        layer, shape, self._by_hand = self.layer, self.outline, network.numbered
        self.neurons = [Neuron(layer.id, layer.units[position]) for position in shape.shown]
        units = [layer.unit(neuron.key) for neuron in self.neurons]
        self.off = [unit.off for unit in units]
        self.frozen = [unit.frozen or (isinstance(layer, Dense) and layer.frozen) for unit in units]
        self._tracks = shape.biases if network.notation == "biases" or shape.is_block else {}
        if shape.shows_values:
            self._tracks = dict(enumerate(shape.units))
        self._names = [self._name_area(row) for row in range(len(units))]
        margin = max(0.0, shape.header.width() - self._title_width() - 4) / 2
        self._header = shape.header.adjusted(margin, 0, -margin, 0)
        self._fit()

    def show_problems(self, problems: list[Problem]) -> None:
        """The card is painted again only for another badge."""
        same = [each.brief for each in problems] == [each.brief for each in self.problems]
        self.problems = problems
        if not same:
            self._basis = None
            self._fit()

    def _fit(self) -> None:
        shape, self._badge = self.outline, self._badge_area()
        self._remedy = self._remedy_area()
        foot = shape.card.adjusted(0, 0, 0, shape.foot - shape.card.bottom())
        body = reduce(QRectF.united, shape.frames, foot).adjusted(-6, -6, PORT_RADIUS + 6, 6)
        if self.remedy:  # Clear of the tools below.
            body.setBottom(self._remedy.bottom() + 8)
        self.extent = reduce(QRectF.united, self._names, body | self._written)
        self.setRect(self.extent | self._seen_header | self._seen_badge)
        self.update()

    @property
    def room_to_grow(self) -> float:
        return self.outline.header.width() / self._header.width()

    def enlarge_words(self, factor: float) -> None:
        if factor != self._enlarged:
            self._enlarged = factor
            self._fit()

    @property
    def _header_growth(self) -> QTransform:
        return _growth(self._enlarged, self._header.bottom())

    @property
    def _badge_growth(self) -> QTransform:
        """A remedy stands right below, and leaves it no room."""
        most = self.outline.header.width() / max(self._badge.width(), 1)
        grows = not (self.remedy or self.outline.is_lone)
        return _growth(max(1, min(self._enlarged, most)) if grows else 1, self._badge.top())

    @property
    def _seen_header(self) -> QRectF:
        return self._header_growth.mapRect(self._header)

    @property
    def _seen_badge(self) -> QRectF:
        return self._badge_growth.mapRect(self._badge)

    @property
    def _written(self) -> QRectF:
        return self._header | self._badge | self._remedy

    @property
    def remedy(self) -> tuple[str, Network] | None:
        """Of the problem that the badge names."""
        return self.problems[0].remedy if self.problems else None

    def areas(self) -> list[QRectF]:
        """What wires must go round, in the scene: each frame, with what is written about it."""
        shape = self.outline
        areas = [frame.adjusted(-6, -6, 6, 6) for frame in shape.frames]
        areas[0] |= self._written
        if not shape.is_lone:
            areas[0] = areas[0].adjusted(0, 0, 0, max(0, shape.foot + 6 - areas[0].bottom()))
        for frame, name in zip(shape.framed, self._names, strict=True):
            areas[frame] |= name
        return [area.translated(self.pos()) for area in areas]

    def inked(self) -> list[QRectF]:
        """What numbers and notes must not cover, in the scene."""
        buttons = [] if self.outline.is_lone else [area for _, area in self._buttons()]
        written = self._header, self._badge, self._remedy, *self._names
        rows = range(0 if self.outline.is_block else len(self.neurons))
        ports = [PORT_AREA.translated(self.outline.unit_port(row)) for row in rows]
        areas = *self.outline.frames, *written, *buttons, *ports
        return [area.translated(self.pos()) for area in areas if not area.isNull()]

    def name_area(self, row: int) -> QRectF:
        """Where a unit's name stands, or would stand."""
        shape = self.outline
        if shape.is_lone:
            return self._header
        if self._has_names:
            return self._names[row]
        width = shape.card.width() - 6
        return QRectF(-width / 2, shape.units[row].top() - 13, width, 12)

    def _title_width(self) -> float:
        if self.outline.is_lone:
            return text_width(self._lone_name(), font(12, True)) + self._kind_width() + 1
        name = text_width(self.layer.name, self._title_font())
        return max([name, *(text_width(line, font(11)) for line in self.outline.lines)])

    def _title_font(self) -> QFont:
        return font(11 if self.outline.form is Form.SLIM else 13, True)

    def _lone_name(self) -> str:
        return self.layer.unit_name(0)

    def _kind_width(self) -> float:
        return text_width(activations(self.layer), font(10)) + 5

    def set_selected(self, selected: bool) -> None:
        if selected != self._selected:
            self._selected = selected
            self.setZValue(selected)
            self.update()

    def set_pointed(self, part: Part | None) -> None:
        if part != self._pointed:
            self._pointed = part
            self.update()

    def part_at(self, point: QPointF) -> tuple[Part, int] | None:
        """The part at a point of the scene, and for a unit its position in the layer."""
        shape, point = self.outline, point - self.pos()
        if not self.rect().contains(point):
            return None
        if self._has_port and QLineF(point, shape.port).length() <= PORT_RADIUS + 3:
            return Part.PORT, 0
        if self._seen_badge.contains(point):
            return Part.PROBLEM, 0
        for part, area in (*self._buttons(), (Part.REMEDY, self._remedy)):
            if area.contains(point):
                return part, 0
        for row, position in enumerate(shape.shown.tolist() if shape.has_rows else []):
            if unit_part := self._unit_part_at(point, row):
                return unit_part, position
        on_body = shape.card.contains(point) or self._seen_header.contains(point)
        return (Part.BODY, 0) if on_body else None

    def _unit_part_at(self, point: QPointF, row: int) -> Part | None:
        shape, areas = self.outline, [self.outline.cell(row), self._names[row]]
        if not shape.is_block:
            if QLineF(point, shape.unit_port(row)).length() <= UNIT_PORT_RADIUS + 5:
                return Part.UNIT_PORT
            if row in self._tracks and self._tracks[row].adjusted(0, -2, 0, 3).contains(point):
                return Part.BIAS
        if shape.is_lone:
            areas += [shape.card, self._seen_header]
        elif shape.framed[row]:
            areas.append(shape.frame(row))
        return Part.UNIT if any(area.contains(point) for area in areas) else None

    @property
    def _has_port(self) -> bool:
        """With steps, an output can feed back."""
        gives = self.layer.gives_links or len(self.layer.extent) == 1
        return gives and not self.outline.is_lone

    @property
    def _has_names(self) -> bool:
        """Beside its units: those that the data gives them."""
        shape, named = self.outline, self.layer.follows_data and not self.layer.sized
        return named and shape.has_rows and not (shape.shows_values and shape.form is Form.BLOCK)

    def _buttons(self) -> list[tuple[Part, QRectF]]:
        buttons = [(Part.MINUS, self.outline.minus), (Part.PLUS, self.outline.plus)]
        if self.outline.is_lone:
            return buttons[1:] if self._selected or not self._by_hand else []
        return buttons if self.layer.sized else []

    def _name_lines(self, position: int) -> list[str]:
        """“colour = red” takes two lines where there is room, as does a name that is too long."""
        name = " ".join(end_name(self.layer, position).split())
        column, equals, label = name.partition(" = ")
        if self.outline.form is Form.BARS and label:
            return [label]
        split = (
            equals and not self.outline.is_block and text_width(name, font(12)) > WIDEST_NAME / 2
        )
        if split:
            return [f"{column} =", label]
        spaces = [at for at, letter in enumerate(name) if letter == " "]
        if spaces and not self.outline.is_block and text_width(name, font(12)) + 2 > WIDEST_NAME:
            at = min(spaces, key=lambda at: abs(2 * at - len(name)))
            return [name[:at], name[at + 1 :]]
        return [name]

    def _name_font(self) -> QFont:
        return font(11 if self.outline.is_block else 12)

    def _name_area(self, row: int) -> QRectF:
        if not self._has_names:
            return QRectF()
        shape, lines = self.outline, self._name_lines(self.outline.shown[row])
        width = min(max(text_width(line, self._name_font()) for line in lines) + 2, WIDEST_NAME)
        frame, height = shape.frame(row), 16 * len(lines)
        left = frame.right() + 8 if self.layer.takes_links else frame.left() - 8 - width
        return QRectF(left, shape.heights[row] - height / 2, width, height)

    def _badge_text(self) -> str:
        """A lone neuron is unwired for as long as it is being drawn, and keeps quiet about it."""
        problem = self.problems[0]
        return "!" if self.outline.is_lone and not problem.blocks else problem.brief

    def _badge_area(self) -> QRectF:
        if not self.problems:
            return QRectF()
        if self._badge_text() == "!":
            return QRectF(-7, -5, 15, 15).translated(self.outline.card.topLeft())
        width = text_width(self._badge_text(), font(11)) + 16
        return QRectF(-width / 2, self.outline.foot + 7, width, 19)

    def _remedy_area(self) -> QRectF:
        if not self.remedy:
            return QRectF()
        width = min(text_width(self.remedy[0], font(11, True)) + 18, WIDEST_NAME + 50)
        return QRectF(-width / 2, self.outline.foot + 29, width, 20)
