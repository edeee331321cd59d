"""What a chart can draw. Each mark takes few calls to paint, as training waits meanwhile."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap

from ...engine.analysis.scales import Span
from ...engine.basics import Array
from ..theme import Lines
from .controls import LEFT, RIGHT, small_font
from .drawing import clear_pixmap, smooth_painter
from .posing import draw_image, in_figure


@dataclass(frozen=True)
class Page:
    """The spans of a chart, and the pixels that they cover."""

    spans: tuple[Span, Span]
    width: float
    height: float
    ratio: float  # Device pixels to a pixel.

    def pixels(self, x: Array | float, y: Array | float) -> tuple[Array, Array]:
        """What lies far outside is brought near, as Qt cannot draw to any distance."""
        (left, right), (bottom, top) = self.spans
        with np.errstate(over="ignore"):
            across = np.clip(np.subtract(x, left) / (right - left), -9, 10)
            down = np.clip(np.subtract(top, y) / (top - bottom), -9, 10)
        return across * self.width, down * self.height

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(*map(float, self.pixels(x, y)))

    def values(self, point: QPointF) -> tuple[float, float]:
        (left, right), (bottom, top) = self.spans
        across, down = point.x() / self.width, point.y() / self.height
        return left + across * (right - left), top - down * (top - bottom)


class Mark(Protocol):
    def paint(self, painter: QPainter, page: Page) -> None: ...


@dataclass(frozen=True, eq=False)
class Line:
    """A curve with gaps at NaN, or separate segments if `connect` is "pairs"."""

    x: Array
    y: Array
    colour: QColor
    width: float = 1.7
    connect: str = "finite"

    def paint(self, painter: QPainter, page: Page) -> None:
        path = pg.arrayToQPath(*page.pixels(self.x, self.y), connect=self.connect)
        if in_figure(painter):
            pen = QPen(self.colour, self.width, j=Qt.PenJoinStyle.RoundJoin)
            painter.strokePath(path, pen)
            return
        painter.setPen(QPen(self.colour, 0))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        # Qt draws a few hairlines side by side many times faster than one wide line.
        for shift in _nib(self.width * Lines.weight, page.ratio):
            painter.drawPath(path.translated(shift))


@lru_cache
def _nib(width: float, ratio: float) -> list[QPointF]:
    """Shifts on a ring as wide as the line, and on an inner one if the first leaves a hollow."""
    radius = (width * ratio - 1) / 2
    outer = 3 if radius < 0.7 else 5 if radius < 1.4 else 9
    rings = [(radius, outer), *[(radius / 2.5, 3)] * (radius > 1)]
    shifts = [r * np.exp(2j * np.pi * i / count) for r, count in rings for i in range(count)]
    return [QPointF(shift.real, shift.imag) / ratio for shift in shifts]


@dataclass(frozen=True, eq=False)
class Bars:
    """Bars side by side between `edges`, from `base` up to `tops`."""

    edges: Array
    tops: Array
    base: float
    colour: QColor

    def paint(self, painter: QPainter, page: Page) -> None:
        edges, tops = (np.rint(each) for each in page.pixels(self.edges, self.tops))
        base = round(page.point(0, self.base).y())
        painter.fillRect(QRectF(0, base - 1, page.width, 1), self.colour)
        for i in np.flatnonzero(self.tops > self.base):
            width, height = max(edges[i + 1] - edges[i] - 1, 1), max(base - tops[i], 2)
            painter.fillRect(QRectF(edges[i], base - height, width, height), self.colour)


@dataclass(frozen=True, eq=False)
class Picture:
    """An image whose outermost pixels have their centres on the chart's edges."""

    image: QImage
    smooth: bool = True

    def paint(self, painter: QPainter, page: Page) -> None:
        inner = QRectF(self.image.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        draw_image(painter, QRectF(0, 0, page.width, page.height), self.image, inner)


@dataclass(frozen=True, eq=False)
class Grid:
    heights: Sequence[float]
    colour: QColor

    def paint(self, painter: QPainter, page: Page) -> None:
        for y in page.pixels(0, np.array(self.heights))[1].round().tolist():
            painter.fillRect(QRectF(0, y, page.width, 1), self.colour)


@dataclass(frozen=True, eq=False)
class Flag:
    """A dashed upright line with a few words beside it."""

    x: float
    text: str
    colour: QColor
    low: bool = False  # Whether the words stand at its foot, to keep clear of the curves.
    leftward: bool = False  # Whether they stand on its left wherever they fit, as for a rising one.

    def paint(self, painter: QPainter, page: Page) -> None:
        x = round(page.point(self.x, 0).x()) + 0.5
        painter.setPen(QPen(self.colour, 1, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(x, 0), QPointF(x, page.height))
        painter.setFont(small_font())
        needed = painter.fontMetrics().horizontalAdvance(self.text) + 4
        on_left = x > (needed if self.leftward else page.width / 2)
        left = x - 4 - page.width if on_left else x + 4
        box = QRectF(left, page.height - 16 if self.low else 0, page.width, 16)
        painter.drawText(box, RIGHT if on_left else LEFT, self.text)


@dataclass(frozen=True, eq=False)
class Dots:
    """Discs, or diamonds for validation rows. They are painted once for each size of chart."""

    points: Array  # (2, n)
    colours: Sequence[QColor]
    held_out: Array
    rims: tuple[QColor, QColor]  # Of the discs and of the diamonds.
    _painted: dict[Page, QPixmap] = field(default_factory=dict)

    def paint(self, painter: QPainter, page: Page) -> None:
        paint_once(painter, page, self._painted, self._paint)

    def _paint(self, painter: QPainter, page: Page) -> None:
        x, y = page.pixels(*self.points)
        radius = dot_radius(len(x), page.width * page.height)
        for held_out, rim in enumerate(self.rims):
            painter.setPen(QPen(rim, 0.8 if radius < 5 else 1.4))
            for i in np.flatnonzero((self.held_out == held_out) & np.isfinite(x + y)).tolist():
                painter.setBrush(self.colours[i])
                draw_dot(painter, QPointF(x[i], y[i]), radius, bool(held_out))


def paint_once(
    painter: QPainter,
    page: Page,
    painted: dict[Page, QPixmap],
    paint: Callable[[QPainter, Page], None],
) -> None:
    """For what stands still: `painted` keeps it for as long as the page is the same."""
    if in_figure(painter):
        paint(painter, page)
        return
    if page not in painted:
        painted.clear()
        painted[page] = clear_pixmap(page.width, page.height, page.ratio)
        with smooth_painter(painted[page]) as own:
            paint(own, page)
    painter.drawPixmap(0, 0, painted[page])


def dot_radius(count: int, area: float) -> float:
    room = np.sqrt(area / max(count, 1))
    return float(np.clip(1.2 + room / 7, 2, 7 if count <= 16 else 4.5))


def draw_dot(painter: QPainter, centre: QPointF, radius: float, diamond: bool) -> None:
    if diamond:
        across, up = QPointF(1.2 * radius, 0), QPointF(0, 1.2 * radius)
        painter.drawConvexPolygon([centre - across, centre - up, centre + across, centre + up])
    else:
        painter.drawEllipse(centre, radius, radius)
