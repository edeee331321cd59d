"""What the error surface draws: worked out beside the window, and turned into marks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ....engine.analysis.landscape.descent import Descent, framing, within
from ....engine.analysis.landscape.pairs import Pair, counts
from ....engine.analysis.landscape.surface import Spans, Surface, point, signs, surface
from ....engine.basics import Array, Progress
from ....engine.network.weights import written
from ....engine.project.model import Model
from ....engine.training.run import Run
from ...colours import faded
from ...theme import Theme, image, rgb
from ..marks import Line, Mark, Page, Picture
from ..ramp import Ramp
from .trails import Trail

# Paths with no more points than this show each as a bead.
MOST_BEADS = 150
RADIUS = 6.0


@dataclass(frozen=True, eq=False)
class Path:
    trail: Trail
    points: Array
    replayed: int | None  # As a `Descent` has it.


@dataclass(frozen=True, eq=False)
class Terrain:
    pair: Pair
    surface: Surface
    contours: Array
    paths: Sequence[Path]


class Surveyor:
    """Works in one job at a time, and measures a surface again only if that has changed."""

    def __init__(self) -> None:
        self._key: object = None
        self._found: tuple[Surface, Array] | None = None

    def survey(
        self,
        model: Model,
        pair: Pair,
        trails: Sequence[tuple[Trail, Run]],
        spans: Spans | None,
        coarse: bool,
        progress: Progress,
    ) -> Terrain:
        project, weights = model.project, model.run.weights
        paths = [
            _path(trail, end, pair, signs(project.network, pair), progress)
            for trail, end in trails
            if all(counts(trail.project.network, place) for place in pair)
        ]
        here = point(project.network, weights, pair)[:, None]
        on_path = (
            bool(trails and paths)
            and paths[-1].trail is trails[-1][0]
            and trails[-1][1] is model.run
        )
        spans = spans or framing([path.points for path in paths] + [here] * (not on_path))
        others = written(weights, project.network, dict.fromkeys(pair, 0.0))
        fixed = [each.astype(np.float64).tobytes() for each in others.values()]
        layers = [(x.units, getattr(x, "activation", None)) for x in project.network.layers]
        functions = [
            [(u.key, u.activation, u.off) for u in x.special] for x in project.network.layers
        ]
        facts = project.data, project.settings.loss, project.network.notation, layers, functions
        if (key := (facts, fixed, pair, spans, coarse)) != self._key or not self._found:
            found = surface(project, weights, pair, spans, coarse, progress)
            self._key, self._found = key, (found, found.contours())
        return Terrain(pair, *self._found, paths)


def _path(trail: Trail, end: Run, pair: Pair, shown: Array, progress: Progress) -> Path:
    if not trail.descent or trail.descent.pair != pair:
        trail.descent = Descent(trail.project, trail.start, pair)
    trail.descent.follow(end, progress)
    # Biases may have been redrawn as thresholds since.
    turned = shown * signs(trail.project.network, pair)
    return Path(trail, trail.descent.points * turned[:, None], trail.descent.replayed)


def ramp(found: Surface, theme: Theme) -> Ramp:
    """It deepens quickly at first, to show the valley, and stays pale enough for the paths."""
    low, high = (np.array(rgb(QColor(each))) for each in (theme.zero, theme.positive))
    shares = np.sqrt(np.linspace(0, 1, 17)) * 0.75
    stops = (QColor(*np.rint(low + (high - low) * share).astype(int).tolist()) for share in shares)
    return Ramp(found.span, tuple(stop.name() for stop in stops))


def path_colour(trail: Trail, theme: Theme) -> QColor:
    """None is blue, as the ground is."""
    named = theme.negative, theme.warning, theme.class_colour(2), theme.text, theme.class_colour(3)
    return QColor((*named, theme.class_colour(4))[trail.colour])


def marks(terrain: Terrain, theme: Theme) -> list[Mark]:
    found = terrain.surface
    losses = np.nan_to_num(found.losses[::-1], nan=np.inf)
    picture = image(ramp(found, theme).pixels(losses.clip(*found.span)))
    drawn: list[Mark] = [Picture(picture, smooth=not found.terraced)]
    drawn.append(Contours(terrain.contours, faded(theme.text, 0.31)))
    for path in terrain.paths:
        colour, beads = path_colour(path.trail, theme), path.points.shape[1] <= MOST_BEADS
        x, y = within(path.points, found.spans)
        drawn.append(Line(x, y, colour))
        drawn.append(Beads(path.points if beads else path.points[:, :1], colour))
    return drawn


@dataclass(frozen=True, eq=False)
class Contours:
    ends: Array
    colour: QColor

    def paint(self, painter: QPainter, page: Page) -> None:
        # Flat ends, or the short pieces would overlap and look like a string of beads.
        pen = QPen(self.colour, 1, c=Qt.PenCapStyle.FlatCap)
        painter.strokePath(pg.arrayToQPath(*page.pixels(*self.ends), connect="pairs"), pen)


@dataclass(frozen=True, eq=False)
class Beads:
    points: Array
    colour: QColor

    def paint(self, painter: QPainter, page: Page) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.colour)
        for x, y in zip(*(each.tolist() for each in page.pixels(*self.points)), strict=True):
            painter.drawEllipse(QPointF(x, y), 2.2, 2.2)


@dataclass(frozen=True, eq=False)
class Knob:
    """The present weights. Beyond the map, it waits hollow at the edge."""

    x: float
    y: float
    theme: Theme

    def centre(self, page: Page) -> QPointF:
        at = page.point(self.x, self.y)
        return QPointF(min(max(at.x(), 0), page.width), min(max(at.y(), 0), page.height))

    def paint(self, painter: QPainter, page: Page) -> None:
        rim, core, at = QColor(self.theme.surface), QColor(self.theme.accent), self.centre(page)
        if at != page.point(self.x, self.y):
            rim, core = core, rim
            at += (QPointF(page.width, page.height) / 2 - at) * 0.06
        painter.setPen(QPen(rim, 2))
        painter.setBrush(core)
        painter.drawEllipse(at, RADIUS, RADIUS)
