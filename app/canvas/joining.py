"""The gestures that draw a link from a layer's port, or one wire from a neuron's."""

import time
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QPainterPath

from ...engine.network import edits, neurons
from ...engine.network.graph import Network
from ...engine.network.links import Neuron, Place
from ..document import Selection
from . import by_hand, commands, values
from .camera import Camera
from .gestures import Gesture, Trial
from .layer_item import Light
from .overlays import Hint
from .paint import pen
from .route import Route

End = TypeVar("End", int, Neuron)
MOST_TRIED = 80  # Of the nearest neurons, so many are lit if they can take the wire.
SECONDS_A_TURN = 0.02


class Joining(Gesture, Generic[End]):
    """Each trial checks the whole network, so in a large one the targets light up in turns."""

    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, view: Camera, hint: Hint, start: QPoint, source: End, port: QPointF) -> None:
        super().__init__(view, hint, start)
        self.source: End = source
        self.port = port
        self.target: End | None = None
        self.legal: list[End] = []
        self._line = self.scene.addPath(QPainterPath())
        self._line.setZValue(3)

    def try_out(self, edit: Callable[..., Network], targets: Iterable[End]) -> None:
        self.outcome: Callable[[End], Trial] = cache(partial(self.trial, edit, self.source))
        self._untried: list[End] = list(targets)
        self._take_turn()

    def _take_turn(self) -> None:
        if not self._untried:  # The gesture has ended.
            return
        until = time.thread_time() + SECONDS_A_TURN
        while self._untried and time.thread_time() < until:
            if not self.outcome(target := self._untried.pop(0)).objection:
                self.legal.append(target)
        self.light()
        QTimer.singleShot(1, self.view, self._take_turn)

    def light(self) -> None:
        raise NotImplementedError

    @property
    def verdict(self) -> Trial:
        return Trial() if self.target is None else self.outcome(self.target)

    def show_line(self, path: QPainterPath) -> None:
        theme = self.document.theme
        style = Qt.PenStyle.DashLine if self.target is None else Qt.PenStyle.SolidLine
        self._line.setPath(path)
        self._line.setPen(
            pen(theme.warning if self.verdict.objection else theme.accent, 2.5, style)
        )

    def clear(self) -> None:
        super().clear()
        self._untried = []
        self.scene.light_neurons([])
        self.scene.removeItem(self._line)


class Connect(Joining[int]):
    def __init__(self, view: Camera, hint: Hint, start: QPoint, source: int) -> None:
        item = view.drawing.layers[source]
        super().__init__(view, hint, start, source, item.pos() + item.outline.port)
        self.try_out(edits.connect, self.scene.layers)

    def light(self) -> None:
        lights = dict.fromkeys(self.legal, Light.LEGAL)
        if self.target is not None:
            lights[self.target] = Light.REFUSED if self.verdict.objection else Light.CHOSEN
        self.scene.light_layers(lights)

    def drag(self, at: QPoint) -> None:
        end = self.view.mapToScene(at)
        leaving = (end - self.port).manhattanLength() < 20
        under = self.scene.layer_at(end, but=self.source if leaving else None)
        self.target = under.id if under else None
        self.light()
        objection, remark = self.verdict
        self.hint.say(objection or remark, at, problem=bool(objection))
        heights = np.array([[self.port.y(), end.y()]])
        path = Route.level((self.port.x(), end.x()), heights).paths[0]
        path.addEllipse(end, 2, 2)
        self.show_line(path)

    def drop(self, at: QPoint) -> None:
        if self.target is not None:
            commands.connect(self.document, self.source, self.target)


class DrawWire(Joining[Neuron]):
    def __init__(self, view: Camera, hint: Hint, start: QPoint, source: Neuron) -> None:
        super().__init__(view, hint, start, source, view.drawing.unit_port(source))
        items = (item for item in self.scene.layers.values() if item.outline.has_rows)
        drawn = [neuron for item in items for neuron in item.neurons]
        drawn.sort(key=lambda each: (self.scene.unit_port(each) - self.port).manhattanLength())
        self.try_out(neurons.draw_wire, drawn[:MOST_TRIED])

    def light(self) -> None:
        self.scene.light_neurons(self.legal)

    def drag(self, at: QPoint) -> None:
        end = self.view.mapToScene(at)
        target = self.scene.neuron_near(end)
        leaving = target == self.source and (end - self.port).manhattanLength() < 14
        self.target = target = None if leaving else target
        objection, remark = self.verdict
        wire = values.subject(self.network, Place(target, self.source)) if target else ""
        self.hint.say(objection or f"{wire}\n{remark}".strip(), at, problem=bool(objection))
        path = QPainterPath(self.port)
        path.lineTo(end)
        path.addEllipse(end, 2, 2)
        if target:
            path.addRoundedRect(self.scene.neuron_area(target).adjusted(-3, -3, 3, 3), 9, 9)
        self.show_line(path)

    def drop(self, at: QPoint) -> None:
        if self.target:
            with self.view.still():
                by_hand.draw_wire(self.document, self.source, self.target)

    def click(self) -> None:
        self.document.select(Selection.of_neuron(self.source))
