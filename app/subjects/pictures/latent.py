"""An autoencoder's latent space, with the picture that the point under the mouse decodes to."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from ....engine.analysis.pictures import album
from ....engine.analysis.pictures.latent import Latent, categories_of, latent
from ....engine.analysis.scales import Span, around, ticks
from ....engine.basics import Array
from ...colours import faded
from ...controls.widgets import STRETCH, holding, row
from ...document import Change
from ...errand import Errand
from ...jobs import Task
from ...plots.axis import Scale
from ...plots.chart import Chart
from ...plots.controls import Label, small_font
from ...plots.legend import Entry, Key, Legend
from ...plots.marks import Mark, Page
from ...plots.shapes import Cloud, show_nothing
from ...text import number
from ...theme import Theme
from ..page import Desk
from .easel import CENTRE, LINE, photo, under
from .view import PARTS, PictureView

GAP, MOST_NAMED, DOT = 16, 16, 4.5
PICTURES_HEIGHT, PICTURES_WIDTH = 180, 132  # Below the plot, and beside it.


@dataclass(frozen=True, eq=False)
class Name:
    """A class's name amid its dots, since ten colours are hard to tell apart."""

    at: Array
    text: str
    colour: QColor
    theme: Theme

    def paint(self, painter: QPainter, page: Page) -> None:
        painter.setFont(small_font())
        text = painter.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideRight, 70)
        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 10, LINE)
        box.moveCenter(page.point(*self.at))
        painter.setPen(QPen(self.colour, 1.5))
        painter.setBrush(faded(self.theme.surface, 0.9))
        painter.drawRoundedRect(box, LINE / 2, LINE / 2)
        painter.setPen(self.theme.text)
        painter.drawText(box, CENTRE, text)


def _marks(points: Array, classes: Array, labels: tuple[str, ...], theme: Theme) -> list[Mark]:
    clouds, names = [], []
    if len(unknown := points[np.isnan(classes)]):
        clouds.append(Cloud(unknown.T, faded(theme.muted, 0.7), DOT))
    for i, label in enumerate(labels):
        if len(own := points[classes == i]):
            clouds.append(Cloud(own.T, faded(theme.class_colour(i), 0.8), DOT))
            names.append(Name(np.median(own, axis=0), label, theme.class_colour(i), theme))
    return [*clouds, *(names if len(names) <= MOST_NAMED else ())]


def _span(values: Array) -> Span:
    """In round steps, so that the axes stand still while the points move a little."""
    low, high = around(values, 0.02)
    first, second, *_ = ticks((low, high), 12)
    step = second - first
    return np.floor(low / step) * step, np.ceil(high / step) * step


class LatentView(PictureView[Latent]):
    follows = Change.PROJECT | Change.RUN
    rest, share = 250, 0.15

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Decoded picture")
        self.note, self.chart, self.legend = (
            Label("note"),
            Chart("Latent space"),
            Legend("Classes"),
        )
        self._marks: list[Mark] = []
        self.point: Array | None = None
        self.decoded: tuple[Array, int, Array] | None = None  # A point, its nearest row, a picture.
        self._decoding = Errand(self, desk.runner, share=0.5)
        self._decoding.finished.connect(self._show_decoded)
        self.chart.moved.connect(self._point_at)
        self.chart.pressed.connect(self._choose)
        plot = holding(row(self.chart, self.legend, spacing=0))
        self._parts = row(plot, self.easel, spacing=4)
        self._parts.setStretch(0, 1)
        self.lay_out([Label("title", "Latent space"), STRETCH, self.note], holding(self._parts))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In low, wide room, as on a projector, the pictures leave the height to the plot."""
        super().resizeEvent(event)
        wide, way = self.width() > self.height(), QBoxLayout.Direction
        self._parts.setDirection(way.LeftToRight if wide else way.TopToBottom)
        self.easel.setMinimumSize(*(PICTURES_WIDTH, 0) if wide else (0, PICTURES_HEIGHT))

    def task(self) -> Task[Latent]:
        model = self.document.model
        return lambda _: latent(model)

    def present(self) -> None:
        theme, found = self.theme, self.found
        if not found:
            self._decoding.cancel()
            self.point = self.decoded = None
            self.note.clear()
            self.legend.hide()
            show_nothing(self.chart, self.message, theme)
            return
        part = PARTS[album.shown_part(self.data)]
        self.note.setText(f"{len(found.rows):,} {part} pictures in “{found.layer.name}”")
        titles = ["unit 1", "unit 2" if found.layer.values > 1 else ""]
        if found.shares is not None:
            titles = [
                f"principal direction {i} ({share:.0%} of the variance)"
                for i, share in enumerate(found.shares, 1)
            ]
        x, y = (Scale(*each) for each in zip(titles, map(_span, found.points.T), strict=True))
        self.chart.frame(x, y, theme)
        labels, classes = categories_of(self.data, found.rows)
        entries = [Entry(name, theme.class_colour(i), "disc") for i, name in enumerate(labels)]
        self._marks = _marks(found.points, classes, labels, theme)
        self.legend.present(Key(entries), theme)
        self.legend.setFixedWidth(min(self.easel.widest(labels) + 22, 100))
        self.legend.setVisible(bool(labels))
        self._decode()

    def paint(self, room: QRectF) -> None:
        if not (self.decoded and self.found):
            return
        easel, (point, nearest, decoded) = self.easel, self.decoded
        if room.width() > room.height():
            side = min(room.height() - 2 * LINE - 2, (room.width() - GAP) / 2)
            left = QRectF(room.center().x() - GAP / 2 - side, room.top() + LINE, side, side)
            right = left.translated(side + GAP, 0)
        else:
            side = min(room.width(), room.height() / 2 - 2 * LINE - 2)
            left = QRectF(room.left(), room.top() + LINE, room.width(), side)
            right = left.translated(0, side + 2 * LINE + 4)
        easel.picture(left, photo(decoded), "Decoded at the pointer")
        easel.text(under(left), f"({number(point[0])}, {number(point[1])})")
        easel.picture(right, photo(album.picture(self.data, nearest)), "The nearest picture")
        easel.text(under(right), f"Picture {nearest + 1:,}")

    def _point_at(self, at: QPointF) -> None:
        page = self.chart.page
        if self.found and QRectF(0, 0, page.width, page.height).contains(at):
            self.point = np.array(page.values(at))
            self._decode()

    def _choose(self, at: QPointF) -> None:
        self._point_at(at)
        if self.found and self.point is not None:
            self.document.choose_row(self._nearest(self.found, self.point))

    def _nearest(self, found: Latent, point: Array) -> int:
        page = self.chart.page
        return found.nearest(
            point, np.array([page.width, page.height]) / np.ptp(page.spans, axis=1)
        )

    def _decode(self) -> None:
        if not (found := self.found):
            return
        point = found.points[0] if self.point is None else self.point
        nearest = self._nearest(found, point)
        ring = [(self.theme.text, 12), (self.theme.surface, 7)]
        self.chart.draw([*self._marks, *(Cloud(point[:, None], QColor(c), w) for c, w in ring)])
        self._decoding.ask(lambda _: (point, nearest, found.decoded(point, nearest)))

    def _show_decoded(self, decoded: tuple[Array, int, Array]) -> None:
        self.decoded = decoded
        self.easel.update()
