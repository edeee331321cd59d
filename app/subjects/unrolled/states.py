"""One sequence: its inputs, the units' states over its steps, and target and output."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from ....engine.analysis.sequences.unrolled import Unrolled
from ....engine.basics import Array
from ...plots.axis import Scale
from ...plots.chart import Chart
from ...plots.legend import Entry, Key, Legend
from ...plots.marks import Mark, Page
from ...plots.posing import draw_image
from ...plots.ramp import Ramp
from ...plots.shapes import show_nothing
from ...text import number, tip
from ...theme import image
from ..page import Desk
from .following import SequenceView, in_words, value_ramp

HALF_A_BAND = 0.45
MOST_BANDS = 5


@dataclass(frozen=True, eq=False)
class Cells:
    """A layer's band, with a line of cells for each unit."""

    level: int
    colours: QImage

    def paint(self, painter: QPainter, page: Page) -> None:
        top, bottom = (page.point(0, self.level + way * HALF_A_BAND).y() for way in (1, -1))
        draw_image(painter, QRectF(0, top, page.width, bottom - top), self.colours)


@dataclass(frozen=True, eq=False)
class Stems:
    """The band of a single unit, with a bar for each step. Heights are from −1 to 1."""

    level: int
    heights: Array
    colours: tuple[QColor, QColor]  # Below and above zero.

    def paint(self, painter: QPainter, page: Page) -> None:
        base, pitch = page.point(0, self.level).y(), page.width / len(self.heights)
        tops = page.pixels(0, self.level + HALF_A_BAND * self.heights)[1]
        for step, top in enumerate(tops.tolist()):
            bar = QRectF((step + 0.15) * pitch, base, 0.7 * pitch, top - base)
            painter.fillRect(bar.normalized(), self.colours[top < base])


class StatesView(SequenceView):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Sequence")
        self.chart, self.legend = Chart("Inputs and states at each step"), Legend("Answer and key")
        self._bands: list[tuple[str, int]] = []  # Titles and layers' ids, from the bottom.
        self.chart.moved.connect(self._point)
        self.arrange(self.header("Sequence and states"), [self.chart], self.legend)
        self.side.setMinimumWidth(104)

    def present(self) -> None:
        seen, theme = self.found, self.theme
        if not seen:
            show_nothing(self.chart, self.message, theme)
            self.legend.present(Key(), theme)
            return
        first, *others = (x for x in seen.layers if seen.values[x.id].shape[1] == seen.steps)
        layers, ramp = [first, *others[1 - MOST_BANDS :]][::-1], value_ramp(seen, theme)
        self._bands = [(x.unit_name(0) if x.size == 1 else x.name, x.id) for x in layers]
        titles = tuple(title for title, _ in self._bands)
        self.chart.frame(
            Scale("step", (0.5, seen.steps + 0.5), least_step=1),
            Scale("", (-0.5, len(layers) - 0.5), labels=titles),
            theme,
        )
        self.chart.draw([self._band(i, seen.values[x.id], ramp) for i, x in enumerate(layers)])
        self.legend.present(Key([*_verdict(seen), Entry("value")], ramp), theme)

    def _band(self, level: int, values: Array, ramp: Ramp) -> Mark:
        if len(values) > 1:
            return Cells(level, image(ramp.pixels(values)))
        low, high = ramp.colours(np.array(ramp.span))
        return Stems(level, values[0] / ramp.span[1], (low, high))

    def _point(self, at: QPointF) -> None:
        x, y = self.chart.page.values(at)
        text = ""
        if self.found and 0 <= round(y) < len(self._bands) and 1 <= round(x) <= self.found.steps:
            id = self._bands[round(y)][1]
            values, down = self.found.values[id], (round(y) - y) / (2 * HALF_A_BAND) + 0.5
            unit = min(max(int(down * len(values)), 0), len(values) - 1)
            name = self.found.project.network.layer(id).unit_name(unit)
            text = tip(f"{name} at step {round(x)}: {number(values[unit, round(x) - 1])}")
        self.chart.setToolTip(text)


def _verdict(seen: Unrolled) -> list[Entry]:
    entries = [Entry("target", value=in_words(seen, seen.targets[-1]))]
    if seen.answers is None:
        return [*entries, Entry("output", value="–")]
    entries.append(Entry("output", value=in_words(seen, seen.answers[-1])))
    if seen.project.readout.classifies:
        entries.append(Entry("probability", value=f"{seen.confidence:.0%}"))
    return entries
