"""A surface on which a view paints pictures, words and bars, and what a click on each does."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QHelpEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QToolTip, QWidget

from ....engine.analysis.pictures.features import reach
from ....engine.basics import Array
from ...colours import faded
from ...document import Document
from ...plots.axis import brief
from ...plots.chart import draw_message
from ...plots.controls import LEFT, RIGHT, small_font
from ...plots.posing import draw_image, in_figure
from ...plots.ramp import Ramp
from ...text import tip
from ...theme import Theme, image

CENTRE = Qt.AlignmentFlag.AlignCenter
LINE = 16
TALLEST_BAR, LOWEST_BAR = 24, 14


class Spot(NamedTuple):
    box: QRectF
    help: str
    click: Callable[[], object] | None


def photo(picture: Array) -> QImage:
    """From (channels, height, width), grey or colour, of uint8."""
    channels, height, width = picture.shape
    pixels = picture.transpose(1, 2, 0).tobytes()
    kind = QImage.Format.Format_Grayscale8 if channels == 1 else QImage.Format.Format_RGB888
    borrowed = QImage(pixels, width, height, channels * width, kind)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)


def ramp_for(values: Array, theme: Theme) -> Ramp:
    limit = reach(values)
    return Ramp.signed((-limit if (values < 0).any() else 0, limit), theme)


def heat(values: Array, ramp: Ramp, theme: Theme) -> QImage:
    """NaN is left blank."""
    blank = np.uint32(QColor(theme.surface).rgb())
    return image(np.where(np.isnan(values), blank, ramp.pixels(np.nan_to_num(values))))


def fitted(room: QRectF, width: float, height: float) -> QRectF:
    """The largest box of this aspect, in the middle of the room."""
    box = QRectF(room.topLeft(), QSizeF(width, height))
    box.setSize(box.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    box.moveCenter(room.center())
    return QRectF(box.toRect())


def under(box: QRectF, line: int = 0) -> QRectF:
    return QRectF(box.left(), box.bottom() + 2 + line * LINE, box.width(), LINE)


def over(box: QRectF) -> QRectF:
    return QRectF(box.left(), box.top() - LINE - 1, box.width(), LINE)


class Easel(QWidget):
    """`paint` is called with the room that there is, and may use the methods below."""

    pressed = Signal(QPointF)
    dragged = Signal(QPointF)

    def __init__(self, document: Document, name: str, paint: Callable[[QRectF], None]) -> None:
        super().__init__()
        self._document, self._paint = document, paint
        self.spots: list[Spot] = []
        self.words: list[str] = []
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.usual_cursor = Qt.CursorShape.ArrowCursor

    @property
    def theme(self) -> Theme:
        return self._document.theme

    def widest(self, names: Sequence[str]) -> int:
        """Of a thousand classes, the first will do."""
        return max(map(QFontMetrics(small_font()).horizontalAdvance, names[:50]), default=0)

    def spot(self, box: QRectF, help: str, click: Callable[[], object] | None = None) -> None:
        self.spots.append(Spot(box, help, click))

    def text(
        self, box: QRectF, text: str, align: Qt.AlignmentFlag = CENTRE, colour: str = ""
    ) -> None:
        """One line, cut short if need be. Quiet, unless it has a colour."""
        self.words.append(text)
        metrics = self.painter.fontMetrics()
        self.painter.setPen(colour or self.theme.muted)
        cut = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) + 1)
        self.painter.drawText(box, align, cut)

    @property
    def sight(self) -> QRectF:
        """What lies outside it need not be painted."""
        return QRectF(
            self.rect() if in_figure(self.painter) else self.visibleRegion().boundingRect()
        )

    def hint(self, text: str) -> str:
        return "" if in_figure(self.painter) else text

    def strong(
        self, box: QRectF, text: str, align: Qt.AlignmentFlag = CENTRE, size: int = 12
    ) -> None:
        font = small_font()
        font.setBold(True)
        font.setPixelSize(size)
        self.painter.setFont(font)
        self.text(box, text, align, self.theme.text)
        self.painter.setFont(small_font())

    def badge(self, picture: QRectF, text: str) -> None:
        """A few letters in a picture's upper left corner."""
        width = min(self.painter.fontMetrics().horizontalAdvance(text) + 6, picture.width())
        box = QRectF(picture.left(), picture.top(), width, 13)
        self.painter.fillRect(box, faded(self.theme.surface, 0.9))
        self.text(box, text, CENTRE, self.theme.text)

    def message(self, box: QRectF, text: str) -> None:
        self.words.append(text)
        if text:
            draw_message(self.painter, box, text, self.theme)

    def picture(self, room: QRectF, picture: QImage, title: str = "") -> QRectF:
        """Gives the box that it fills. Enlarged pixels stay square, so that they can be counted."""
        box = fitted(room, picture.width(), picture.height())
        shrunk = box.width() * self.devicePixelRatioF() < picture.width()
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, shrunk)
        draw_image(self.painter, box, picture)
        self.frame(box, self.theme.border)
        if title:
            self.text(over(QRectF(room.left(), box.top(), room.width(), 0)), title)
        return box

    def frame(self, box: QRectF, colour: str, width: float = 1) -> None:
        self.painter.setPen(QPen(QColor(colour), width, j=Qt.PenJoinStyle.MiterJoin))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRect(box.adjusted(-width / 2, -width / 2, width / 2, width / 2))

    def scale(self, box: QRectF, ramp: Ramp, name: str = "") -> None:
        """A colour bar between its two limits."""
        low, high = map(brief, ramp.span)
        low = f"{name}  {low}".strip()
        left, right = (self.painter.fontMetrics().horizontalAdvance(x) + 4 for x in (low, high))
        bar = QRectF(box.left() + left, box.center().y() - 3, box.width() - left - right, 6)
        self.painter.drawImage(bar, image(ramp.pixels(np.linspace(*ramp.span, 64)[None])))
        self.text(box, low, LEFT)
        self.text(box, high, RIGHT)

    def probabilities(
        self,
        box: QRectF,
        names: Sequence[str],
        shares: Array,
        marked: int | None = None,
        click: Callable[[int], object] | None = None,
    ) -> None:
        """A bar for each class or, if they do not all fit, for the likeliest."""
        lines, theme = max(1, int(box.height() // LOWEST_BAR)), self.theme
        shown = list(range(len(names)))
        if len(names) > lines:
            shown = np.argsort(-shares, kind="stable")[:lines].tolist()
            if marked is not None and marked not in shown:
                shown[-1] = marked
        height = min(box.height() / len(shown), TALLEST_BAR)
        named = min(self.widest([names[i] for i in shown]) + 4, box.width() * 0.55)
        for line, i in enumerate(shown):
            whole = QRectF(box.left(), box.top() + line * height, box.width(), height)
            if i == marked:
                self.painter.fillRect(whole, QColor(theme.wash))
            ink = theme.text if shares[i] == shares.max() else theme.muted
            self.text(QRectF(whole.left(), whole.top(), named, height), names[i], RIGHT, ink)
            self.text(whole.adjusted(0, 0, -2, 0), f"{shares[i]:.0%}", RIGHT, ink)
            bar = whole.adjusted(named + 5, height * 0.22, -34, -height * 0.22)
            self.painter.fillRect(bar, faded(theme.border, 0.4))
            bar.setWidth(bar.width() * shares[i])
            self.painter.fillRect(bar, theme.class_colour(i))
            self.spot(whole, f"{names[i]}: {shares[i]:.2%}", click and partial(click, i))

    def paintEvent(self, event: QPaintEvent) -> None:
        self.spots, self.words = [], []
        with QPainter(self) as self.painter:
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.painter.setFont(small_font())
            self._paint(QRectF(self.rect()).adjusted(2, 2, -2, -2))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (spot := self._spot_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tip(spot.help), self, spot.box.toRect())
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if (spot := self._spot_at(event.position())) and spot.click:
            spot.click()
        self.pressed.emit(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged.emit(event.position())
        else:
            clicks = (spot := self._spot_at(event.position())) and spot.click
            self.setCursor(Qt.CursorShape.PointingHandCursor if clicks else self.usual_cursor)

    def _spot_at(self, point: QPointF) -> Spot | None:
        return next((spot for spot in reversed(self.spots) if spot.box.contains(point)), None)
