"""The cart-pole, played in real time by the present weights."""

import math
import time

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QShowEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from ....engine.analysis.agents import Ride, policy_of
from ....engine.data.worlds.cartpole import SECONDS_A_STEP, TILT, TRACK, CartPole
from ...colours import faded
from ...controls.widgets import STRETCH, column, explain, label, row
from ...document import Change
from ...plots.chart import draw_message
from ...plots.controls import LEFT, RIGHT, Label, small_font
from ...plots.posing import hinting, screen_only
from ...plots.steady import Steady
from ...plots.view import View
from ...text import number, true_minus
from ...theme import LIGHT
from ..page import Desk

MILLISECONDS_A_TICK, MOST_STEPS_A_TICK = 33, 10
CART = QRectF(-19, 0, 38, 16)  # In pixels, from the pole's hinge.
WHEEL, BELOW_TRACK, ABOVE_POLE = 4, 20, 24
WIDTH_FOR_ONE_LINE = 350
HINT = "Click beside the cart to shove it"
KEYS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class CartView(View):
    rest = 100

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.document, "Cart-pole")
        self.scene, self.status = Scene(), Label("note")
        hint = screen_only(hinting(Label("note", HINT), HINT))
        header = row(label("Cart-pole, live", "title"), STRETCH, hint)
        whole = column(header, Steady(self.status), spacing=4, margin=6)
        whole.addWidget(self.scene, 1)
        self.setLayout(whole)
        self._timer, self._clock = QTimer(self, interval=MILLISECONDS_A_TICK), 0.0
        self._timer.timeout.connect(self._tick)

    def refresh(self, change: Change) -> None:
        project, scene = self.document.project, self.scene
        if not isinstance(world := project.data.origin.world, CartPole):
            return
        if Change.OPENED in change:
            scene.ride = Ride(world, None)
        if Change.PROJECT in change:
            scene.ride.world, scene.ride.policy = world, policy_of(project, 1)
        if scene.ride.policy:
            scene.ride.policy.weights.load(self.document.run.weights)
        scene.theme = self.document.theme

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._clock = time.perf_counter()
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _tick(self) -> None:
        ride, due = self.scene.ride, int((time.perf_counter() - self._clock) / SECONDS_A_STEP)
        self._clock += due * SECONDS_A_STEP
        for _ in range(min(due, MOST_STEPS_A_TICK)):
            ride.step()
        self.status.setText(f"Last time it {ride.last}." if ride.last else "")
        self.scene.update()


class Scene(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.ride, self.theme = Ride(CartPole(), None), LIGHT
        explain(
            self,
            "Cart and pole",
            "The network takes the action of higher value, 50 times a second. Click on either side "
            "of the cart to shove it that way; after that, the arrow keys shove too. Training does "
            "not see this.",
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(140, 90)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.ride.shove(1 if event.position().x() > self._across(self.ride.state[0]) else -1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in KEYS:
            self.ride.shove(KEYS[event.key()])
        else:
            super().keyPressEvent(event)

    @property
    def _metre(self) -> float:
        tall = self.height() - BELOW_TRACK - ABOVE_POLE - CART.height() - WHEEL
        return min((self.width() - CART.width() - 6) / (2 * TRACK), tall / self.ride.world.length)

    def _across(self, position: float) -> float:
        return self.width() / 2 + position * self._metre

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(small_font())
            ground = self.height() - BELOW_TRACK
            self._draw_track(painter, ground)
            if not self.ride.policy:
                text = "The network gives no values yet. The canvas says why."
                draw_message(painter, QRectF(self.rect()), text, self.theme)
                return
            self._draw_values(painter)
            painter.translate(self._across(self.ride.state[0]), ground - WHEEL - CART.height() - 2)
            self._draw_cart(painter)

    def _draw_track(self, painter: QPainter, ground: float) -> None:
        left, right = self._across(-TRACK), self._across(TRACK)
        painter.setPen(QPen(QColor(self.theme.muted), 1))
        painter.drawLine(QLineF(left, ground, right, ground))
        for metres in range(-2, 3):
            x = self._across(metres)
            painter.drawLine(QLineF(x, ground, x, ground + 3))
            box = QRectF(x - 20, ground + 3, 40, 14)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, true_minus(f"{metres} m"))
        for x in (left, right):
            painter.fillRect(QRectF(x - 1, ground - 8, 2, 12), QColor(self.theme.warning))

    def _draw_values(self, painter: QPainter) -> None:
        ride, theme, box = self.ride, self.theme, QRectF(2, 2, self.width() - 4, 16)
        painter.setPen(QColor(theme.muted))
        roomy = self.width() >= WIDTH_FOR_ONE_LINE
        middle = box if roomy else box.translated(0, box.height())
        painter.drawText(middle, Qt.AlignmentFlag.AlignCenter, f"step {ride.steps}")
        for action, (name, side) in enumerate(zip(ride.world.actions, (LEFT, RIGHT), strict=True)):
            value = number(ride.values[action], 4)
            painter.setPen(QColor(theme.accent if action == ride.values.argmax() else theme.muted))
            painter.drawText(box, side, f"{name}: value {value}" if roomy else f"{name}: {value}")

    def _draw_cart(self, painter: QPainter) -> None:
        ride, theme, length = self.ride, self.theme, self.ride.world.length * self._metre
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(theme.accent, 0.12))  # The angles within which the pole is up.
        sixteenths = round(16 * math.degrees(TILT))
        fan = QRectF(-length, -length, 2 * length, 2 * length)
        painter.drawPie(fan, 16 * 90 - sixteenths, 2 * sixteenths)
        painter.setBrush(QColor(theme.muted))
        painter.drawRoundedRect(CART, 4, 4)
        painter.setBrush(QColor(theme.text))
        for x in (-11, 11):
            painter.drawEllipse(QPointF(x, CART.height() + 2), WHEEL, WHEEL)
        if not ride.resting:
            _draw_push(painter, 2 * int(ride.values.argmax()) - 1, 22, 5, theme.accent)
        if ride.shoved:
            _draw_push(painter, ride.shoved, 36, 10, theme.warning)
        colour = theme.accent if ride.world.allows(ride.state) else theme.warning
        painter.setPen(QPen(QColor(colour), 5, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        angle = ride.state[2]
        painter.drawLine(QPointF(), QPointF(math.sin(angle), -math.cos(angle)) * length)


def _draw_push(painter: QPainter, direction: int, gap: int, size: int, colour: str) -> None:
    near, far, y = direction * gap, direction * (gap + 1.6 * size), CART.center().y()
    painter.setBrush(QColor(colour))
    painter.drawConvexPolygon([QPointF(far, y), QPointF(near, y - size), QPointF(near, y + size)])
