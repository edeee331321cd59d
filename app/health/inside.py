"""Live plots by layer: the size of the gradient, and how the sums and outputs are spread."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from ...engine.analysis.scales import decades, exponents
from ...engine.basics import Array
from ...engine.doctor.monitor import Monitor, Reading
from ..controls.widgets import STRETCH
from ..document import Document
from ..jobs import Task
from ..plots.asking import AskingView
from ..plots.axis import Scale, power_of_ten
from ..plots.chart import Chart
from ..plots.controls import Label, Tabs
from ..plots.legend import Entry, Key, Legend
from ..plots.marks import Dots, Line, Mark, Page
from ..plots.shapes import show_nothing
from ..runner import Runner
from ..text import number

TABS = {
    "Gradients": "How strongly each layer's sums move a row's loss, as a root mean square.",
    "Sums": "How each layer's sums are spread as its activation gets them, after any batch norm.",
    "Outputs": "How each layer's outputs are spread. Each shape is scaled to its widest bar.",
}
GRADIENTS, SUMS = 0, 1
LONGEST_NAME, LEGEND_WIDTH = 8, 96


@dataclass(frozen=True, eq=False)
class Violin:
    """A histogram that stands upright, with its bars centred on x."""

    x: float
    counts: Array
    colour: QColor

    def paint(self, painter: QPainter, page: Page) -> None:
        middle = page.point(self.x, 0).x()
        widest = min(0.85 * page.width / np.ptp(page.spans[0]), 70)
        widths = np.maximum(widest * self.counts / max(self.counts.max(), 1), 1)
        edges = np.linspace(page.height, 0, len(widths) + 1).round()
        for i in np.flatnonzero(self.counts):
            bar = QRectF(middle - widths[i] / 2, edges[i + 1], widths[i], edges[i] - edges[i + 1])
            painter.fillRect(bar, self.colour)


@dataclass(frozen=True)
class _Names:
    """Spells the ticks. Equal for equal names, so that the axis is not painted again."""

    names: tuple[str, ...]

    def __call__(self, place: float) -> str:
        name = self.names[round(place) - 1].removeprefix("Hidden ").replace("Output", "out")
        return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"


class InsideView(AskingView[Reading | None]):
    share, pause = 0.05, 150

    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__(document, runner, "Inside the layers")
        self.chart, self.legend = Chart("Gradients and activations by layer"), Legend("Key")
        self.tabs, self._monitor = Tabs(TABS), Monitor()
        self.arrange((Label("title", "By layer"), STRETCH, self.tabs), [self.chart], self.legend)
        self.side.setFixedWidth(LEGEND_WIDTH)
        self.tabs.chosen.connect(self.present)

    def task(self) -> Task[Reading | None]:
        monitor, model = self._monitor, self.document.model
        return lambda _: monitor.read(model)

    def present(self) -> None:
        if not (reading := self.found):
            show_nothing(self.chart, self.message, self.theme)
            self.legend.present(Key(), self.theme)
            return
        places, tab = np.arange(len(reading.names)) + 1.0, self.tabs.index
        y, marks, entries = (self._sizes if tab == GRADIENTS else self._shapes)(reading, places)
        layers = Scale("layer", (0.5, len(places) + 0.5), _Names(reading.names), least_step=1)
        self.chart.frame(layers, y, self.theme)
        self.chart.draw(marks)
        self.chart.setToolTip(self.tabs.buttons[tab].toolTip())
        self.legend.present(Key(entries), self.theme)

    def _sizes(self, reading: Reading, places: Array) -> tuple[Scale, list[Mark], list[Entry]]:
        theme, sizes = self.theme, reading.gradients
        accent, muted, rim = QColor(theme.accent), QColor(theme.muted), QColor(theme.surface)
        span = decades(np.concatenate([sizes, reading.first_gradients]))
        now, first = (exponents(each, span[0]) for each in (sizes, reading.first_gradients))
        dots = Dots(np.array([places, now]), [accent] * len(now), 0 * places, (rim, rim))
        entries = [Entry("now", accent), Entry("at the start", muted)]
        if len(sizes) > 1:
            entries += [Entry(""), Entry("first", value=number(sizes[0], 2))]
        entries.append(Entry("last", value=number(sizes[-1], 2)))
        marks: list[Mark] = [Line(places, first, muted, 1), Line(places, now, accent), dots]
        return Scale("gradient (log)", span, power_of_ten, least_step=1), marks, entries

    def _shapes(self, reading: Reading, places: Array) -> tuple[Scale, list[Mark], list[Entry]]:
        colour, sums = QColor(self.theme.accent), self.tabs.index == SUMS
        span, counts = reading.sums if sums else reading.outputs
        marks: list[Mark] = [Violin(x, n, colour) for x, n in zip(places, counts, strict=True)]
        entries = [Entry("how often", colour, "square"), Entry(f"{reading.rows:,} rows")]
        return Scale("sum" if sums else "output", span), marks, entries
