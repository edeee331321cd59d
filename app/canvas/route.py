"""The way that a link's wires take between two layers."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPolygonF

from ...engine.basics import Array

LEAST_HANDLE = 24.0
CLEARANCE = 8.0
SHOULDER = 20.0  # How far wires are still bending, inside their lane.
_ALONG = np.linspace(0, 1, 17)[:, None]
_BEZIER = np.array([1, 3, 3, 1]) * _ALONG ** np.arange(4) * (1 - _ALONG) ** np.arange(3, -1, -1)


class Route:
    """Wires pass the same `xs`, each at its own row of `ys`, and are level at every one."""

    def __init__(self, xs: Sequence[float], ys: Array, lane: QRectF | None = None) -> None:
        self.xs, self.ys, self.lane = list(xs), ys, lane

    def same_as(self, other: "Route") -> bool:
        if self.ys.shape != other.ys.shape:
            return False
        return math.dist(self.xs, other.xs) < 1e-6 and bool(abs(self.ys - other.ys).max() < 1e-6)

    @cached_property
    def _controls(self) -> list[tuple[float, float, float, float]]:
        """For each stretch, the x of a cubic curve's four control points."""
        handles = ((a, b, max(abs(b - a) / 2, LEAST_HANDLE)) for a, b in pairwise(self.xs))
        return [(a, a + handle, b - handle, b) for a, b, handle in handles]

    @cached_property
    def paths(self) -> list[QPainterPath]:
        paths = []
        for ys in self.ys.tolist():
            path = QPainterPath()
            path.moveTo(self.xs[0], ys[0])
            for (_, out, back, end), here, there in zip(self._controls, ys, ys[1:], strict=False):
                path.cubicTo(out, here, back, there, end, there)
            paths.append(path)
        return paths

    @cached_property
    def points(self) -> Array:
        """(wires, points) along the curves, as complex numbers."""
        stretches = (
            _BEZIER @ np.array(xs) + 1j * self.ys[:, [i, i, i + 1, i + 1]] @ _BEZIER.T
            for i, xs in enumerate(self._controls)
        )
        return np.concatenate(list(stretches), axis=1)

    @cached_property
    def bounds(self) -> QRectF:
        xs = [x for stretch in self._controls for x in stretch]
        return QRectF(QPointF(min(xs), self.ys.min()), QPointF(max(xs), self.ys.max()))

    @cached_property
    def band(self) -> QPainterPath:
        """The area between the top wire and the bottom one."""
        rim = np.concatenate([self.points[0], self.points[-1, ::-1]])
        band = QPainterPath()
        band.addPolygon(QPolygonF([QPointF(point.real, point.imag) for point in rim]))
        band.closeSubpath()
        return band

    def distances(self, point: QPointF) -> Array:
        """From a point to each wire."""
        offsets, steps = complex(point.x(), point.y()) - self.points[:, :-1], np.diff(self.points)
        along = np.clip((offsets * steps.conj()).real / (np.abs(steps) ** 2 + 1e-9), 0, 1)
        return np.asarray(np.abs(offsets - along * steps).min(axis=1))


def route_between(
    left: float,
    starts: Array,
    right: float,
    ends: Array,
    obstacles: Sequence[QRectF],
    lanes: Sequence[QRectF],
) -> Route:
    """A wire from every start to every end, bundled into a lane around what is in the way."""
    ys = np.stack([np.repeat(starts, len(ends)), np.tile(ends, len(starts))], axis=1)
    direct = Route((left, right), ys)
    blocked = QRectF()
    for area in obstacles:
        if direct.bounds.adjusted(0, -1, 0, 1).intersects(area) and direct.band.intersects(area):
            blocked |= area
    if blocked.isNull():
        return direct
    lane = _lane(blocked, [*obstacles, *lanes], min(5.0 * len(ys), 28.0), float(ys.mean()))
    across = lane.top() + lane.height() * (np.arange(len(ys)) + 0.5) / len(ys)
    enter = max(lane.left() + SHOULDER, left + LEAST_HANDLE)
    leave = min(lane.right() - SHOULDER, right - LEAST_HANDLE)
    heights = np.stack([ys[:, 0], across, across, ys[:, 1]], axis=1)
    return Route((left, enter, leave, right), heights, lane)


def _lane(blocked: QRectF, others: Sequence[QRectF], width: float, level: float) -> QRectF:
    """The free strip above or below that is nearer to `level`."""
    strip = QRectF(blocked.left(), 0, blocked.width(), width)
    above = strip.translated(0, blocked.top() - CLEARANCE - width)
    below = strip.translated(0, blocked.bottom() + CLEARANCE)
    for area in sorted(others, key=lambda area: -area.bottom()):
        if above.intersects(area):
            above.moveBottom(area.top() - CLEARANCE)
    for area in sorted(others, key=QRectF.top):
        if below.intersects(area):
            below.moveTop(area.bottom() + CLEARANCE)
    return min(above, below, key=lambda lane: abs(lane.center().y() - level))
