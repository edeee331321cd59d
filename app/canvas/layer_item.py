"""A layer's card: all of it that stands still during training, painted once and cached."""

from enum import Enum, auto

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from ...engine.basics import counted
from ...engine.layers.dense import Dense, Layer
from ...engine.project.problems import Problem
from ..theme import Theme
from .faces import Faces
from .outputs import Outputs
from .paint import faded, font, mixed, pen
from .shape import PORT_RADIUS, Part, Shape

WIDEST_NAME = 130.0
CORNER = 10.0
Align = Qt.AlignmentFlag


class Light(Enum):
    """How a layer stands to the link that is being drawn."""

    NONE = auto()
    LEGAL = auto()
    CHOSEN = auto()
    REFUSED = auto()


def summary(layer: Layer) -> str:
    if isinstance(layer, Dense):
        return f"{counted(layer.size, 'unit')} · {layer.activation.title}"
    return counted(layer.size, "value")


class LayerItem(QGraphicsRectItem):
    def __init__(self) -> None:
        super().__init__()
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.faces, self.outputs = Faces(self), Outputs(self)
        self._selected, self.light = False, Light.NONE
        self._pointed: Part | None = None

    def show_layer(self, layer: Layer, problems: list[Problem], theme: Theme) -> None:
        self.layer, self.problems, self._theme = layer, problems, theme
        self.outline = shape = Shape(layer)
        self._names = self._names_area()
        self._badge = self._badge_area()
        title = max(_width(layer.name, font(13, True)), _width(summary(layer), font(11))) + 4
        margin = max(0.0, shape.header.width() - title) / 2
        self._header = shape.header.adjusted(margin, 0, -margin, 0)
        body = shape.card.adjusted(-6, -6, PORT_RADIUS + 6, shape.foot - shape.card.bottom() + 6)
        self.setRect(body | self._header | self._names | self._badge)
        self.setPos(*layer.position)
        self.faces.arrange(shape, theme)
        self.update()

    def set_selected(self, selected: bool) -> None:
        if selected != self._selected:
            self._selected = selected
            self.setZValue(selected)
            self.update()

    def set_light(self, light: Light) -> None:
        if light != self.light:
            self.light = light
            self.update()

    def set_pointed(self, part: Part | None) -> None:
        if part != self._pointed:
            self._pointed = part
            self.update()

    def part_at(self, point: QPointF) -> tuple[Part, int] | None:
        """The part at a point of the scene, and for a unit its position in the layer."""
        shape, point = self.outline, point - self.pos()
        if self.layer.gives_links and QLineF(point, shape.port).length() <= PORT_RADIUS + 3:
            return Part.PORT, 0
        if self._badge.contains(point):
            return Part.PROBLEM, 0
        for part, area in self._buttons():
            if area.contains(point):
                return part, 0
        on_card = shape.card.contains(point)
        if (on_card or self._names.contains(point)) and (
            row := shape.row_at(point.y())
        ) is not None:
            return Part.UNIT, int(shape.shown[row])
        return (Part.BODY, 0) if on_card or self._header.contains(point) else None

    def _buttons(self) -> list[tuple[Part, QRectF]]:
        buttons = [(Part.MINUS, self.outline.minus), (Part.PLUS, self.outline.plus)]
        return [] if self.layer.follows_data else buttons

    def _name_lines(self, position: int) -> list[str]:
        """“colour = red” takes two lines where there is room, as “red” is what matters."""
        name = " ".join(self.layer.units[position].split())
        column, equals, label = name.partition(" = ")
        split = equals and not self.outline.is_block and _width(name, font(12)) > WIDEST_NAME / 2
        return [f"{column} =", label] if split else [name]

    def _name_font(self) -> QFont:
        return font(11 if self.outline.is_block else 12)

    def _names_area(self) -> QRectF:
        if not self.layer.follows_data:
            return QRectF()
        lines = (line for unit in self.outline.shown for line in self._name_lines(unit))
        width = min(max(_width(line, self._name_font()) for line in lines) + 2, WIDEST_NAME)
        card = self.outline.card
        left = card.right() + 8 if self.layer.takes_links else card.left() - 8 - width
        return QRectF(left, card.top(), width, card.height())

    def _badge_area(self) -> QRectF:
        if not self.problems:
            return QRectF()
        width = _width(self.problems[0].brief, font(11)) + 16
        return QRectF(-width / 2, self.outline.foot + 7, width, 19)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        self._paint_card(painter)
        self._paint_header(painter)
        if self.outline.is_block:
            self._paint_size(painter)
        if self.layer.follows_data:
            self._paint_names(painter)
        for part, area in self._buttons():
            self._paint_button(painter, part, area)
        if self.layer.gives_links:
            self._paint_port(painter)
        if self.problems:
            self._paint_badge(painter)

    def _paint_card(self, painter: QPainter) -> None:
        theme, shape = self._theme, self.outline
        colour = theme.warning if self.light is Light.REFUSED else theme.accent
        strong = self._selected or self.light in (Light.CHOSEN, Light.REFUSED)
        if strong or self.light is Light.LEGAL:
            painter.setPen(pen(faded(colour, 0.22), 9))
            painter.drawRoundedRect(shape.card, CORNER, CORNER)
        card = QPainterPath()
        card.addRoundedRect(shape.card, CORNER, CORNER)
        tint = 0.22 if self.light is Light.CHOSEN else 0.07 if strong else 0
        self._paint_mask(painter, QPainterPath(card), mixed(theme.window, colour, tint))
        if self.light is Light.LEGAL:
            painter.strokePath(card, pen(colour, 1.5, Qt.PenStyle.DashLine))
        else:
            edge = mixed(theme.border, theme.muted, 0.6 if self._pointed else 0.15)
            painter.strokePath(card, pen(colour, 1.8) if strong else pen(edge))

    def _paint_mask(self, painter: QPainter, mask: QPainterPath, fill: QColor) -> None:
        """Fills the card, but for a hole at each unit and each bias."""
        shape, rims = self.outline, QPainterPath()
        for unit in shape.units:
            radius = min(6.0, unit.height() / 2)
            rims.addRoundedRect(unit, radius, radius)
        mask.addPath(rims)
        for track in [] if shape.is_block else shape.biases:
            mask.addRoundedRect(track, 2, 2)
        painter.fillPath(mask, fill)
        for track in shape.biases:  # A tick marks zero.
            rims.moveTo(0, track.top())
            rims.lineTo(0, track.bottom())
        painter.strokePath(rims, pen(faded(self._theme.text, 0.24), 0.8))

    def _paint_header(self, painter: QPainter) -> None:
        theme, area = self._theme, self._header
        colour = theme.accent if self._selected else theme.text
        _write(painter, area.adjusted(0, 0, 0, -16), self.layer.name, font(13, True), colour)
        _write(painter, area.adjusted(0, 17, 0, 0), summary(self.layer), font(11), theme.muted)

    def _paint_size(self, painter: QPainter) -> None:
        theme, size = self._theme, f"{self.layer.size:,}"
        lettering = font(20 if len(size) < 4 else 14, True)
        _write(painter, QRectF(-28, -14, 56, 28), size, lettering, theme.text)
        painter.setPen(pen(theme.muted, 2.2))
        painter.drawPoints([QPointF(x, y) for x in (-6, 0, 6) for y in (-21, 21)])

    def _paint_names(self, painter: QPainter) -> None:
        theme, area = self._theme, self._names
        side = Align.AlignLeft if self.layer.takes_links else Align.AlignRight
        for unit, middle in zip(self.outline.shown, self.outline.heights, strict=True):
            lines = self._name_lines(unit)
            for number, line in enumerate(lines):
                top = middle + 16 * (number - len(lines) / 2)
                colour = theme.text if number == len(lines) - 1 else theme.muted
                row = QRectF(area.left(), top, area.width(), 16)
                _write(painter, row, line, self._name_font(), colour, side)

    def _paint_button(self, painter: QPainter, part: Part, area: QRectF) -> None:
        theme, centre, pointed = self._theme, area.center(), self._pointed is part
        painter.setPen(pen(theme.accent if pointed else theme.border))
        painter.setBrush(QColor(theme.accent if pointed else theme.surface))
        painter.drawEllipse(centre, 10, 10)
        painter.setPen(pen(theme.surface if pointed else theme.muted, 1.5))
        for arm in [QPointF(4, 0), QPointF(0, 4)][: 2 if part is Part.PLUS else 1]:
            painter.drawLine(centre - arm, centre + arm)

    def _paint_port(self, painter: QPainter) -> None:
        theme, centre, pointed = self._theme, self.outline.port, self._pointed is Part.PORT
        radius = PORT_RADIUS + (1.5 if pointed else -0.5)
        painter.setPen(pen(theme.accent, 1.3))
        painter.setBrush(QColor(theme.accent if pointed else theme.surface))
        painter.drawEllipse(centre, radius, radius)
        painter.setPen(pen(theme.surface if pointed else theme.accent, 1.4))
        painter.drawPolyline([centre + QPointF(x, y) for x, y in ((-1, -3), (2, 0), (-1, 3))])

    def _paint_badge(self, painter: QPainter) -> None:
        theme, problem = self._theme, self.problems[0]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(mixed(theme.surface, theme.warning, 1 if problem.blocks else 0.14))
        painter.drawRoundedRect(self._badge, 9.5, 9.5)
        colour = theme.surface if problem.blocks else theme.warning
        _write(painter, self._badge, problem.brief, font(11), colour)


def _width(text: str, lettering: QFont) -> float:
    return QFontMetricsF(lettering).horizontalAdvance(text)


def _write(
    painter: QPainter,
    area: QRectF,
    text: str,
    lettering: QFont,
    colour: str,
    side: Qt.AlignmentFlag = Align.AlignHCenter,
) -> None:
    # Columns often differ only at their ends, so the middle gives way.
    short = QFontMetricsF(lettering).elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
    painter.setFont(lettering)
    painter.setPen(QColor(colour))
    painter.drawText(area, side | Align.AlignVCenter | Qt.TextFlag.TextDontClip, short)
