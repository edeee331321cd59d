"""A link that is drawn as one arrow: a plain one, or a whole link that feeds back."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from ...engine.basics import Array
from ...engine.network.graph import Network
from ...engine.network.links import Link
from ..colours import mixed
from ..theme import Theme
from .layer_item import LayerItem
from .link_item import HALO, LinkItem
from .paint import as_point, pen

WIDTH, HEAD = 5.0, 10.0
MOST_LOOPS = 4  # More wires than this, all delayed, could not be told apart.


def is_ribbon(link: Link, network: Network) -> bool:
    source, target = map(network.layer, link.ends)
    crowded = link.present.usual and source.size * target.size > MOST_LOOPS
    return not target.weighted or (crowded and not link.immediate)


class RibbonItem(LinkItem):
    """Its one route stands for no weight, so it has no `places`."""

    def show_link(
        self, link: Link, network: Network, source: LayerItem, target: LayerItem, theme: Theme
    ) -> None:
        self.link, self.source, self.target, self._theme = link, source, target, theme
        self.present, self.delayed = np.array([True]), np.array([link.delays])
        self.update()

    @property
    def banded(self) -> bool:
        return False

    def show_cuts(self, going: Array | None) -> None:
        pass

    def nearest(self, point: QPointF) -> tuple[float, int | None]:
        return max(super().nearest(point)[0] - WIDTH, 0), None

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        theme, path = self._theme, self.route.paths[0]
        if self.glow:
            painter.strokePath(path, pen(mixed(theme.surface, theme.accent, self.glow), HALO + 4))
        lit = self.glow or self.link.delays
        colour = mixed(theme.surface, theme.accent if lit else theme.muted, 0.8 if lit else 0.5)
        tip = self.route.controls[0, -1, -1]
        head = QPainterPath()
        corners = 0, -HEAD - 0.75j * HEAD, -HEAD + 0.75j * HEAD
        head.addPolygon(QPolygonF([as_point(tip + corner) for corner in corners]))
        painter.fillPath(head, colour)
        stroke = QPen(colour, WIDTH - 2 * self.link.delays, c=Qt.PenCapStyle.FlatCap)
        # One long dash, which ends under the arrowhead.
        stroke.setDashPattern([max(path.length() - HEAD + 1, 1) / stroke.widthF(), 1e3])
        painter.strokePath(path, stroke)
