"""Tiles of ready-made layers, a neuron and an input, to drag onto the canvas."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QGridLayout,
    QLabel,
    QSizePolicy,
    QWidget,
)

from ...engine.layers.dense import Dense
from ...engine.network.edits import Point, numbered
from ...engine.ops.activations import Linear, Relu, Sigmoid, Step, Tanh
from ..colours import mixed
from ..document import Change, Document
from ..text import tip
from . import by_hand, commands
from .paint import font, pen, write


class Preset(NamedTuple):
    title: str
    layer: Dense


PRESETS = tuple(
    Preset(activation.title, Dense(units=numbered(4), activation=activation))
    for activation in (Tanh(), Relu(), Sigmoid(), Linear(), Step())
)


class Single(NamedTuple):
    title: str
    help: str
    add: Callable[[Document, Point | None], None]


NEURON = Single("Neuron", "One neuron, like those of the network.", by_hand.add_neuron)
INPUT = Single("Input", "One more input, and a column for it in the table.", by_hand.add_input)
COLUMNS = 4


class Stage(Enum):
    OVER = auto()
    GONE = auto()
    DROPPED = auto()


class CarryEvent(QEvent):
    """Tells the widget under the pointer about a carried layer.

    It stands in for QDrag, whose nested event loop does not run on every platform.
    """

    TYPE = QEvent.Type(QEvent.registerEventType())

    def __init__(self, load: Preset | Single, stage: Stage, at: QPoint) -> None:
        super().__init__(self.TYPE)
        self.load, self.stage, self.at = load, stage, at


class Palette(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Layer palette")
        loads: list[Preset | Single] = [*PRESETS, NEURON, INPUT]
        self._tiles = [Tile(document, load) for load in loads]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(5)
        for index, tile in enumerate(self._tiles):
            grid.addWidget(tile, *divmod(index, COLUMNS))
        document.changed.connect(self._follow)

    def tile(self, index: int) -> QWidget:
        return self._tiles[index]

    def _follow(self, change: Change) -> None:
        if Change.THEME in change:
            self.update()


class Tile(QAbstractButton):
    def __init__(self, document: Document, load: Preset | Single) -> None:
        super().__init__()
        self._document, self._load = document, load
        self._pressed: QPoint | None = None
        self._ghost: QLabel | None = None
        self._under: QWidget | None = None
        self.setText(load.title)
        if isinstance(load, Preset):
            self.setAccessibleName(f"Add a {load.title} layer")
            help, where = (
                f"{load.title} layer. {load.layer.activation.help()}",
                "a link or the canvas",
            )
        else:
            self.setAccessibleName(f"Add one {load.title.lower()}")
            help, where = load.help, "the canvas"
        self.setToolTip(tip(f"{help}\nDrag it onto {where}, or click to add it."))
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.clicked.connect(self._add)

    def sizeHint(self) -> QSize:
        return QSize(48, 46)

    def _add(self) -> None:
        if isinstance(self._load, Preset):
            commands.add_layer(self._document, self._load.layer)
        else:
            self._load.add(self._document, None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        elif event.key() == Qt.Key.Key_Escape and self._ghost:
            self._put_down(Stage.GONE, QPoint())
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._pressed is None:
            return
        if (
            self._ghost
            or (at - self._pressed).manhattanLength() >= QApplication.startDragDistance()
        ):
            self._carry(at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self._pressed is None:
            return
        self.mouseMoveEvent(event)
        at, carried = event.position().toPoint(), self._ghost is not None
        self._put_down(Stage.DROPPED, at)
        if not carried:
            self.click()

    def _carry(self, at: QPoint) -> None:
        window = self.window()
        if self._ghost is None:
            self._ghost = self._make_ghost()
            self.grabKeyboard()  # For Escape.
        # Above the pointer, where it hides neither the link nor the hint.
        corner = QPoint(self.width() // 2, self.height() + 4)
        self._ghost.move(self.mapTo(window, at) - corner)
        if (under := window.childAt(self.mapTo(window, at))) is not self._under:
            self._tell(Stage.GONE, at)
            self._under = under
        self._tell(Stage.OVER, at)

    def _make_ghost(self) -> QLabel:
        ratio = self.devicePixelRatioF()
        picture = QPixmap(self.size() * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setOpacity(0.9)
            self._paint(painter, lit=True)
        ghost = QLabel(self.window(), pixmap=picture)
        ghost.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        ghost.resize(self.size())
        ghost.show()
        return ghost

    def _put_down(self, stage: Stage, at: QPoint) -> None:
        if self._ghost:
            self.releaseKeyboard()
            self._ghost.hide()
            self._ghost.deleteLater()
        self._tell(stage, at)
        self._pressed = self._ghost = self._under = None

    def _tell(self, stage: Stage, at: QPoint) -> None:
        if self._under:
            there = self._under.mapFromGlobal(self.mapToGlobal(at))
            QApplication.sendEvent(self._under, CarryEvent(self._load, stage, there))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint(painter, lit=self.underMouse() or self.hasFocus())

    def _paint(self, painter: QPainter, lit: bool) -> None:
        theme, area = self._document.theme, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(theme.accent if lit else theme.border))
        painter.setBrush(mixed(theme.surface, theme.accent, 0.08 * lit))
        painter.drawRoundedRect(area, 8, 8)
        centre = QPointF(area.center().x(), 17)
        if isinstance(self._load, Preset):
            self._paint_curve(painter, centre, self._load.layer)
        else:
            self._paint_single(painter, centre)
        painter.setFont(font(11))
        painter.setPen(QColor(theme.text))
        painter.drawText(area.adjusted(0, 28, 0, -2), Qt.AlignmentFlag.AlignCenter, self.text())

    def _paint_single(self, painter: QPainter, centre: QPointF) -> None:
        theme, wired = self._document.theme, self._load is NEURON
        painter.setPen(pen(theme.muted, 1.2))
        for x, y in [(16, 0), (-16, -8), (-16, 8)][: 3 if wired else 1]:
            painter.drawLine(centre, centre + QPointF(x, y))
        painter.setPen(pen(theme.accent, 1.8))
        painter.setBrush(QColor(theme.wash))
        body = QRectF(-8, -8, 16, 16).translated(centre)
        painter.drawRoundedRect(body, 5, 5)
        write(painter, body, "Σ" if wired else "x", font(10, True), theme.accent)

    def _paint_curve(self, painter: QPainter, centre: QPointF, layer: Dense) -> None:
        theme, activation = self._document.theme, layer.activation
        painter.setPen(pen(theme.border))
        for arm in (QPointF(16, 0), QPointF(0, 11)):
            painter.drawLine(centre - arm, centre + arm)
        xs = np.linspace(-1, 1, 97)
        ys = np.asarray(activation.value(xs * 4))
        points = zip(xs * 15, ys / np.abs(ys).max() * -9, strict=True)
        painter.setPen(pen(theme.accent, 2))
        painter.drawPolyline([centre + QPointF(x, y) for x, y in points])
