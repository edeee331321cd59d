"""A series over time, with its parts and its forecasts."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor

from ....engine.analysis.scales import Span, around
from ....engine.analysis.sequences.forecast import LAST, LINEAR, NETWORK
from ....engine.analysis.sequences.outlook import Outlook
from ....engine.analysis.thinning import Thinner
from ....engine.basics import Array
from ....engine.data.splits import Part
from ...colours import faded
from ...plots.axis import Scale
from ...plots.chart import Chart
from ...plots.marks import Flag, Line, Mark
from ...plots.shapes import Band
from ...theme import Theme
from .time_axis import TimeAxis

PART_NAMES = {Part.TRAIN: ("train",), Part.VALIDATION: ("validation", "val."), Part.TEST: ("test",)}
STRETCHES = 400


def colours_of(theme: Theme) -> tuple[QColor, ...]:
    """Of the target, the forecasts of one step, that of several, and the linear one of several."""
    return QColor(theme.muted), *map(theme.class_colour, (1, 0, 2))


class SeriesChart(Chart):
    chosen = Signal(float)  # The time that was clicked.

    def __init__(self) -> None:
        super().__init__("Forecast over time")
        self.axis: TimeAxis | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.pressed.connect(self._choose)

    def present(self, outlook: Outlook, span: Span, theme: Theme) -> None:
        series, ahead = outlook.series, outlook.ahead
        self.axis = axis = TimeAxis.of(series.clock.column, span)
        first, last = np.searchsorted(series.clock.column.values, span)
        rows = slice(max(first - 1, 0), last + 1)
        times, seen = series.clock.column.values[rows], series.values[rows]
        target, near, far, linear = colours_of(theme)

        def line(x: Array, y: Array, colour: QColor, width: float = 1.2) -> Line:
            kept = Thinner().positions(y, STRETCHES)
            return Line(axis.place(x[kept]), y[kept], colour, width)

        marks: list[Mark] = [*_bands(outlook, axis, theme), line(times, seen, target)]
        if ahead:
            x = series.clock.times(np.append(ahead.steps[0] - 1, ahead.steps))
            paths = {who: np.append(ahead.values[LAST][0], y) for who, y in ahead.values.items()}
            marks += [
                Flag(axis.place(x)[0], "", far),
                line(times, outlook.one_step[NETWORK][rows], near),
                line(x, paths[LINEAR], linear),
                line(x, paths[NETWORK], far, 2),
            ]
            low, high = around(seen)
            # While it learns, the network has no say in the span, which would jump about.
            shown = paths[LINEAR], paths[NETWORK] if outlook.model.run.ending else ()
            seen = np.append(seen, np.clip(np.concatenate(shown), 2 * low - high, 2 * high - low))
        low, high = around(seen, 0.04)
        self.frame(axis.scale, Scale(series.framing.column, (low, high + (high - low) / 8)), theme)
        self.draw(marks)

    def _choose(self, point: QPointF) -> None:
        if self.axis:
            self.chosen.emit(self.axis.time(self.page.values(point)[0]))


def _bands(outlook: Outlook, axis: TimeAxis, theme: Theme) -> Iterator[Band]:
    for part in outlook.errors:
        first, last = outlook.model.project.data.rows(part)[[0, -1]]
        low, high = axis.place(outlook.series.clock.column.values[[first - 1, last]])
        shade = faded(theme.accent, 0.08 * part)
        yield Band((low, high), shade, PART_NAMES[part], theme.muted)
