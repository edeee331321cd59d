"""The network once for each step, side by side: inputs below, the output above."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from ....engine.analysis.sequences.unrolled import Unrolled
from ....engine.layers.catalogue import Layer
from ....engine.layers.sequences import Recurrent
from ....engine.network.links import Link
from ...colours import faded
from ...plots.chart import draw_message
from ...plots.controls import LEFT, small_font
from ...plots.posing import draw_image
from ...plots.ramp import Ramp
from ...text import decimals, number, tip
from ...theme import LIGHT, Theme, image
from .following import in_words, is_scaled, value_ramp

NAMES_WIDTH, LINE = 74, 16
NARROW_STEP, WIDE_STEP = 58, 100  # Circles side by side need more room for their wires.
MOST_CIRCLES = 3  # A larger layer is a box, with a stripe for each unit.
MOST_IN_A_TIP = 12
CENTRE = Qt.AlignmentFlag.AlignCenter


class Wire(NamedTuple):
    """Between units, or with None in their place between whole layers."""

    source: tuple[int, int | None]
    target: tuple[int, int | None]
    delayed: bool
    weight: float | None = None


class Diagram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.first = 0  # The step on the left.
        self.present(None, LIGHT)
        self.setAccessibleName("The network at each step")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMouseTracking(True)

    def present(self, seen: Unrolled | None, theme: Theme, reason: str = "") -> None:
        self.seen, self._theme, self._reason = seen, theme, reason
        self._layers = {layer.id: layer for layer in seen.layers} if seen else {}
        self._levels = {id: level for level, id in enumerate(self._layers)}
        self.update()

    @property
    def columns(self) -> int:
        wide = any(self._circles(id) > 1 for id in self._layers)
        fitting = max((self.width() - NAMES_WIDTH) // (WIDE_STEP if wide else NARROW_STEP), 2)
        return min(fitting, self.seen.steps if self.seen else 1)

    @property
    def _steps(self) -> range:
        return range(self.first, self.first + self.columns)

    @property
    def _pitch(self) -> float:
        return (self.width() - NAMES_WIDTH) / self.columns

    def box(self, id: int, unit: int | None, step: int) -> QRectF:
        """Of a layer, or of one of its circles."""
        storey = (self.height() - 3 * LINE) / len(self._layers)
        x = NAMES_WIDTH + (step - self.first + 0.5) * self._pitch
        y = self.height() - LINE - (self._levels[id] + 0.5) * storey
        count, height = self._circles(id), min(36, 0.6 * storey)
        width = height if count == 1 else min(0.64 * self._pitch, 72)
        if unit is not None and count > 1:
            x += (unit + 0.5 - count / 2) * width / count
            width = height = min(width / count - 4, height)
        return QRectF(x - width / 2, y - height / 2, width, height)

    def _circles(self, id: int) -> int:
        layer = self._layers[id]
        neurons = layer.weighted or layer.follows_data
        return layer.size if neurons and layer.size <= MOST_CIRCLES else 0

    def _exists(self, id: int, step: int) -> bool:
        assert self.seen
        return self.seen.steps - self.seen.values[id].shape[1] <= step < self.seen.steps

    def wires(self) -> Iterator[Wire]:
        assert self.seen
        for link in self.seen.project.network.links:
            if self._layers.keys() >= {*link.ends}:
                yield from self._wires_of(self.seen, link)
        for id, layer in self._layers.items():
            if isinstance(layer, Recurrent):
                yield Wire((id, None), (id, None), True)

    def _wires_of(self, seen: Unrolled, link: Link) -> Iterator[Wire]:
        network, (a, b) = seen.project.network, link.ends
        if self._circles(a) and self._circles(b):
            delayed, weights = network.delayed(link), seen.weights[link.matrix]
            for i, j in np.argwhere(network.present(link)).tolist():
                yield Wire((a, i), (b, j), bool(delayed[i, j]), float(weights[i, j]))
            return
        whole = partial(Wire, (a, None), (b, None))
        yield from [whole(False)] * (link.immediate and a != b) + [whole(True)] * link.delays

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(small_font())
            if not (seen := self.seen):
                draw_message(painter, QRectF(self.rect()), self._reason, self._theme)
                return
            self._draw_frame(painter, seen)
            painter.setClipRect(self.rect().adjusted(NAMES_WIDTH - 4, 0, 0, 0))
            for wire in self.wires():
                # One step more, for the wires that leave on the right.
                for step in range(self.first, self._steps.stop + wire.delayed):
                    self._draw_wire(painter, wire, step)
            ramp = value_ramp(seen, self._theme)
            for id, layer in self._layers.items():
                for step in filter(partial(self._exists, id), self._steps):
                    self._draw_layer(painter, seen, layer, step, ramp)

    def _draw_frame(self, painter: QPainter, seen: Unrolled) -> None:
        theme, foot = self._theme, self.height() - LINE
        names = {"target": LINE / 2, "output": 1.5 * LINE}
        titles = [*names.items()]
        titles += [(x.name, self.box(id, None, 0).center().y()) for id, x in self._layers.items()]
        if seen.outputs is not None and is_scaled(seen):
            last = self.box(seen.project.network.output.id, None, 0)
            titles.append(("(scaled)", last.center().y() + LINE - 3))
        painter.setPen(QColor(theme.muted))
        for title, y in titles:
            cut = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, NAMES_WIDTH)
            painter.drawText(QRectF(0, y - LINE / 2, NAMES_WIDTH, LINE), LEFT, cut)
        for step in self._steps:
            left = NAMES_WIDTH + (step - self.first) * self._pitch
            strip = partial(QRectF, left + 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.window))
            painter.drawRoundedRect(strip(0, self._pitch - 4, foot), 6, 6)
            painter.setPen(QColor(theme.muted))
            painter.drawText(strip(foot, self._pitch - 4, LINE), CENTRE, f"step {step + 1:,}")
            painter.setPen(QColor(theme.text))
            for line, answers in enumerate((seen.targets, seen.answers)):
                if answers is not None and seen.steps - step <= len(answers):
                    text = in_words(seen, answers[step - seen.steps])
                    painter.drawText(strip(line * LINE, self._pitch - 4, LINE), CENTRE, text)

    def _draw_wire(self, painter: QPainter, wire: Wire, step: int) -> None:
        before = step - wire.delayed
        if not (self._exists(wire.target[0], step) and self._exists(wire.source[0], before)):
            return
        start, end = self.box(*wire.source, before), self.box(*wire.target, step)
        rise = self._levels[wire.target[0]] - self._levels[wire.source[0]]
        middle = (start.center() + end.center()) / 2
        if not rise and wire.source[1] is not None and self._circles(wire.source[0]) > 1:
            middle -= QPointF(0, 0.55 * (end.x() - start.x()))  # Over the units between them.
        elif abs(rise) > 1 and not wire.delayed:
            middle += QPointF(0.7 * self._pitch, 0)  # Round the layers between them.
        tail, head = _rim(start, middle, wire.source[1]), _rim(end, middle, wire.target[1])
        colour, width = QColor(self._theme.muted), 1.4
        if wire.weight is not None:
            size = min(abs(wire.weight), 2)
            sign = self._theme.positive if wire.weight >= 0 else self._theme.negative
            colour, width = faded(sign, 0.55 + 0.225 * size), 1 + 0.6 * size
        path = QPainterPath(tail)
        path.quadTo(middle, head)
        pen = QPen(colour, width, c=Qt.PenCapStyle.FlatCap)
        pen.setDashPattern([4 / width, 2 / width] if wire.delayed else [])
        painter.strokePath(path, pen)
        _draw_arrowhead(painter, middle, head, colour)
        lone = self._circles(wire.source[0]) == self._circles(wire.target[0]) == 1
        if lone and wire.weight is not None and before >= self.first and step in self._steps:
            beside = QPointF(0, -12) if not rise else QPointF(17, 0)
            box = QRectF(0, 0, 60, LINE)
            box.moveCenter(path.pointAtPercent(0.5) + beside)
            painter.setPen(QColor(self._theme.muted))
            painter.drawText(box, CENTRE, number(wire.weight, 2))

    def _draw_layer(
        self, painter: QPainter, seen: Unrolled, layer: Layer, step: int, ramp: Ramp
    ) -> None:
        values, box = seen.values[layer.id][:, step - seen.steps], self.box(layer.id, None, step)
        painter.setPen(QPen(QColor(self._theme.muted), 1))
        if not (count := self._circles(layer.id)):
            symbol = _symbol(seen, step) if not layer.takes_links else ""
            if not symbol:
                draw_image(painter, box, image(ramp.pixels(values[None])))
            painter.setBrush(QColor(self._theme.surface) if symbol else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 2, 2)
            painter.setPen(QColor(self._theme.text))
            painter.drawText(box, CENTRE, symbol)
            return
        for unit, colour in enumerate(ramp.colours(values)):
            painter.setBrush(colour)
            painter.drawEllipse(self.box(layer.id, unit, step))
        if count == 1 and box.height() > 30:
            (value,) = values
            painter.setPen(QColor("white" if colour.lightnessF() < 0.5 else LIGHT.text))
            text = decimals(value, 2 if abs(value) < 10 else 0) if abs(value) < 1e3 else "…"
            painter.drawText(box.adjusted(-9, 0, 9, 0), CENTRE, text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        text = ""
        for id, step in ((id, step) for id in self._layers for step in self._steps):
            if self._exists(id, step) and self.box(id, None, step).contains(event.position()):
                assert self.seen
                values = self.seen.values[id][:, step - self.seen.steps]
                shown = [*map(number, values[:MOST_IN_A_TIP]), *"…" * (len(values) > MOST_IN_A_TIP)]
                text = tip(f"{self._layers[id].name} at step {step + 1:,}:\n{', '.join(shown)}")
        self.setToolTip(text)


def _symbol(seen: Unrolled, step: int) -> str:
    """The character or category that comes in, if that is all the input."""
    source, *others = seen.project.data.preparation.sources
    if others or source.numeric:
        return ""
    column = seen.cells[source.name]
    return column.text(column.values[0, step])


def _rim(box: QRectF, towards: QPointF, unit: int | None) -> QPointF:
    """Where the way from its centre leaves a unit's circle, or a layer's box."""
    way = towards - box.center()
    across, down = 2 * abs(way.x()) / box.width(), 2 * abs(way.y()) / box.height()
    reach = max(across, down) if unit is None else math.hypot(across, down)
    return box.center() + way / max(reach, 1)


def _draw_arrowhead(painter: QPainter, origin: QPointF, tip: QPointF, colour: QColor) -> None:
    way = tip - origin
    way *= 6 / (math.hypot(way.x(), way.y()) or 1)
    side = QPointF(-way.y(), way.x()) * 0.6
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawConvexPolygon([tip, tip - way + side, tip - way - side])
