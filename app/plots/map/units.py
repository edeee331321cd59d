"""Marks for networks that are small enough to name each unit and each row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from ....engine.analysis.geometry.first_layer import UnitLine
from ....engine.basics import Array
from ...colours import faded
from ...theme import Theme
from ..controls import small_font
from ..drawing import box_beyond
from ..marks import Page

ARROW = 13
# Places along a line at which its name may stand.
STATIONS = (0.5, 0.3, 0.7, 0.18, 0.82, 0.4, 0.6)


def polygon(corners: Array, page: Page) -> QPolygonF:
    """From a square from 0 to 1."""
    return QPolygonF([QPointF(x * page.width, (1 - y) * page.height) for x, y in corners.tolist()])


@dataclass(frozen=True, eq=False)
class Cells:
    polygons: Sequence[Array]
    colours: Sequence[QColor]

    def paint(self, painter: QPainter, page: Page) -> None:
        for corners, colour in zip(self.polygons, self.colours, strict=True):
            painter.setPen(QPen(colour, 0))  # Or a seam would show between neighbours.
            painter.setBrush(colour)
            painter.drawConvexPolygon(polygon(corners, page))


@dataclass(frozen=True, eq=False)
class UnitLines:
    """Each with its name, and an arrow to the side on which the unit fires."""

    lines: Sequence[UnitLine]
    points: Array  # (2, n), which the names keep clear of.
    theme: Theme

    def paint(self, painter: QPainter, page: Page) -> None:
        taken, colour = np.array(page.pixels(*self.points[:, :64])).T, QColor(self.theme.accent)
        for line in self.lines:
            segment = QLineF(*polygon(line.ends, page).toList())
            painter.setPen(QPen(colour, 1.3, Qt.PenStyle.DashLine))
            painter.drawLine(segment)
            way = QLineF(0, 0, line.firing[0] / page.width, -line.firing[1] / page.height)
            way.setLength(ARROW)
            stations = np.array([segment.pointAt(share).toTuple() for share in STATIONS])
            tips = stations + 1.5 * np.array(way.p2().toTuple())
            room = np.linalg.norm(tips[:, None] - taken, axis=-1).min(1, initial=40)
            best = int(np.where(_inside(tips, page), room, -1).argmax())
            taken = np.vstack([taken, tips[best]])
            way.translate(*stations[best])
            _draw_arrow(painter, way, colour)
            draw_tag(painter, page, way.p2(), way.p2() - way.p1(), line.name, colour, self.theme)


@dataclass(frozen=True, eq=False)
class Tags:
    """Words below points."""

    points: Array  # (2, n)
    texts: Sequence[str]
    theme: Theme

    def paint(self, painter: QPainter, page: Page) -> None:
        for (x, y), text in zip(self.points.T.tolist(), self.texts, strict=True):
            at, ink = page.point(x, y) + QPointF(0, 8), QColor(self.theme.text)
            draw_tag(painter, page, at, QPointF(0, 1), text, ink, self.theme)


def draw_tag(
    painter: QPainter, page: Page, at: QPointF, way: QPointF, text: str, ink: QColor, theme: Theme
) -> None:
    """Text on a patch of ground, beyond `at` in a direction, but within the page."""
    painter.setFont(small_font())
    metrics = painter.fontMetrics()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(page.width / 2))
    size = QSizeF(metrics.horizontalAdvance(text) + 6, 14)
    way = way / (max(abs(way.x()), abs(way.y())) or 1)
    box = box_beyond(at, way, size, QSizeF(page.width, page.height))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(theme.surface, 0.78))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(ink)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _inside(places: Array, page: Page) -> Array:
    return np.asarray(((places > 6) & (places < [page.width - 6, page.height - 6])).all(1))


def _draw_arrow(painter: QPainter, way: QLineF, colour: QColor) -> None:
    across, base = QPointF(-way.dy(), way.dx()) * 0.24, way.pointAt(0.55)
    painter.setPen(QPen(colour, 1.3))
    painter.setBrush(colour)
    painter.drawLine(way.p1(), base)
    painter.drawConvexPolygon([way.p2(), base + across, base - across])
