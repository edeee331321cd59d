"""Real and generated points over the discriminator's map."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ....engine.analysis.adversaries import DEVIATIONS, FAIR_SHARE, covered, on_plane
from ....engine.analysis.geometry.maps import Maps
from ....engine.analysis.geometry.plane import Plane
from ....engine.basics import Array
from ....engine.data.synthetic.adversaries import CLOUDS, DEVIATION, LABELS, cloud_of
from ...colours import mixed
from ...controls.widgets import STRETCH, column
from ...document import Change
from ...plots.axis import Scale
from ...plots.chart import Chart
from ...plots.controls import Label
from ...plots.learning.past import Faded
from ...plots.legend import Entry, Key, Legend
from ...plots.map.choosers import ViewpointChoosers
from ...plots.map.scenes import number_mark
from ...plots.marks import Mark, Page
from ...plots.posing import screen_only
from ...plots.ramp import Ramp
from ...plots.shapes import Cloud, show_nothing
from ...theme import Theme
from ..page import Desk
from .forging import ForgingView

MOST_DRAWN, DOT, TINT, SIDE_WIDTH = 400, 2.6, 0.4, 118
GENERATED, REAL = range(len(LABELS))
NO_ROWS = "This model was saved without its rows. Use Save generated for what it makes."
HELP = "The ground is the discriminator's output: 1 where it takes a point for real."
COVER_HELP = (
    f"A cluster is covered if at least {FAIR_SHARE:.0%} of its equal share of the generated "
    f"points lie within {DEVIATIONS} deviations of its centre. The others are ringed."
)


@dataclass(frozen=True, eq=False)
class Rings:
    centres: Array
    radius: float
    colour: QColor

    def paint(self, painter: QPainter, page: Page) -> None:
        painter.setPen(QPen(self.colour, 1, Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for centre in self.centres.T:
            corners = (page.point(*(centre + side * self.radius)) for side in (-1, 1))
            painter.drawEllipse(QRectF(*corners))


class PointsView(ForgingView):
    follows = ForgingView.follows | Change.MAPS | Change.VIEWPOINT
    rows, pause = 2000, 10

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.document, desk.runner, "Real and generated points")
        self.chart, self.legend = Chart("Map of the discriminator", 19), Legend("Legend")
        self.choosers, self._caption = ViewpointChoosers(desk.document), Label("note")
        self.choosers.plane.setFixedWidth(SIDE_WIDTH)
        self._maps: Maps | None = None
        screen_only(self.choosers)
        screen_only(self.choosers.plane)
        header = Label("title", "Real and generated"), STRETCH, self.choosers.plane
        side = column(self.legend, self.choosers, spacing=0)
        self.arrange(header, [self.chart], side, self._caption)
        self.side.setMinimumWidth(SIDE_WIDTH)

    def sizeHint(self) -> QSize:
        return QSize(380, 290)

    def discard(self) -> None:
        super().discard()
        self._maps = None

    def prepare(self, change: Change) -> None:
        super().prepare(change)
        if change & (Change.PROJECT | Change.VIEWPOINT):
            self.choosers.refresh()
        # Until new maps come, the last ones stay, so that an edit does not flicker.
        self._maps = self.document.maps or self._maps
        if change != Change.RUN:
            self.present()

    def present(self) -> None:
        maps, theme = self._maps, self.document.theme
        self._caption.setText(maps.plane.caption if maps else "")
        self._caption.setVisible(bool(self._caption.text()))
        if not maps:
            show_nothing(self.chart, "" if self.data.table.rows else NO_ROWS, theme)
            self.legend.present(Key(), theme)
            return
        plane, ramp = maps.plane, _ramp(theme)
        marks: list[Mark] = [_real(plane, theme)]
        if maps.answer is not None:
            marks.insert(0, number_mark(plane, maps.answer[REAL], ramp, theme))
        entries = [Entry(LABELS[i], theme.class_colour(i), "disc") for i in (REAL, GENERATED)]
        if self.found is not None:
            points = on_plane(plane, self.found[:, :MOST_DRAWN])
            marks.append(Cloud(_spread(plane, points), theme.class_colour(GENERATED), DOT))
        help, cloud = HELP, CLOUDS.get(cloud_of(self.data) or "")
        if cloud and cloud.clusters and self.found is not None:
            reached = covered(self.found, cloud.centres)
            radius = DEVIATIONS * DEVIATION
            marks.append(Rings(cloud.centres[:, ~reached], radius, QColor(theme.text)))
            entries.append(Entry("covered", value=f"{reached.sum()} of {cloud.clusters}"))
            entries.append(Entry("not covered", QColor(theme.text), "ring"))
            help = f"{HELP}\n{COVER_HELP}"
        across, up = map(Scale, plane.titles, plane.spans)
        self.chart.frame(across, up, theme, square=cloud is not None)
        self.chart.draw(marks, self.message)
        if plane.is_line:
            key = Key([*entries, Entry("discriminator", QColor(theme.accent))])
        else:
            key = Key([*entries, Entry("chance of real")], ramp)
        self.legend.present(key, theme, help)


def _ramp(theme: Theme) -> Ramp:
    """The two classes' colours, pale enough for their points to stand out."""
    low, high = (mixed(theme.zero, theme.class_colour(i), TINT).name() for i in (GENERATED, REAL))
    return Ramp((0.0, 1.0), (low, theme.zero, high))


@lru_cache(maxsize=1)
def _real(plane: Plane, theme: Theme) -> Mark:
    points = np.random.default_rng(0).permutation(plane.points, axis=1)[:, :MOST_DRAWN]
    return Faded([Cloud(_spread(plane, points), theme.class_colour(REAL), DOT)])


def _spread(plane: Plane, points: Array) -> Array:
    """On a line they stand a little apart, so that their density shows."""
    heights = np.linspace(-0.06, 0.06, 17)[np.arange(points.shape[1]) % 17]
    return np.array([points[0], points[1] + heights * plane.is_line])
