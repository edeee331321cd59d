"""A unit's activation above its slope, with a dot on each for every row."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from ...engine.analysis.names import BIAS_TERMS, shown_name
from ...engine.analysis.response import Probe, Response
from ...engine.analysis.scales import around, histogram
from ...engine.basics import Array, Refusal
from ...engine.network.links import Neuron, Place
from ...engine.ops.activations import Step
from ...engine.project.project import Project
from ..canvas import values
from ..colours import faded
from ..controls.widgets import column, label
from ..document import Document
from ..plots.axis import Scale
from ..plots.chart import Chart
from ..plots.marks import Bars, Flag, Line, Mark, Page
from ..text import number

NO_NEURON = "Click a neuron on the canvas to see its activation, its slope and where its sums fall."
MOST_DOTS, BINS = 120, 41


class ActivationPlot(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._probed: tuple[Project, Neuron] | None = None
        self.outputs, self.slopes = Chart("Activation"), Chart("Slope of the activation")
        self.verdict, self.message = label(look="quiet", wrap=True), label(look="quiet", wrap=True)
        self.verdict.setMinimumHeight(34)  # Two lines, so that the plots seldom move.
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(30)
        layout = column(self.message, spacing=0)
        for widget, share in ((self.outputs, 5), (self.slopes, 4), (self.verdict, 0)):
            layout.addWidget(widget, share)
        self.setLayout(layout)

    def present(self, neuron: Neuron | None) -> str:
        """Gives the title."""
        project = self._document.project
        try:
            if neuron is None:
                raise Refusal(NO_NEURON)
            if self._probed != (project, neuron):
                self._probe, self._probed = Probe(project, neuron), (project, neuron)
        except Refusal as refusal:
            self._say(str(refusal))
            return "Neuron"
        self._say("")
        response = self._probe.response(self._document.run.weights)
        self._draw(response, Place(neuron))
        self.verdict.setText(self._verdict(response))
        return f"{shown_name(project.network, neuron)}: {self._probe.function.title}"

    def _say(self, message: str) -> None:
        self.message.setText(message)
        self.message.setVisible(bool(message))
        for widget in (self.outputs, self.slopes, self.verdict):
            widget.setVisible(not message)

    def _draw(self, response: Response, bias: Place) -> None:
        theme, network = self._document.theme, self._document.project.network
        curve, rows, term = response.curve, response.rows, BIAS_TERMS[network.notation]
        title = "batch-normalised sum" if self._probe.normalised else "weighted sum"
        shift, flags = 0.0, []
        if self._probe.shared:
            title = "its sum − ln Σ exp(the others' sums)"
        elif network.has(bias) and term.sign < 0:
            shift = values.shown(self._document, bias)
            flags = [Flag(shift, f"T = {number(shift)}", QColor(theme.muted), leftward=True)]
        elif network.has(bias):
            title += f" + {term.name}"
        span = response.span[0] + shift, response.span[1] + shift
        counts, edges = histogram(rows.sums, response.span, BINS), np.linspace(*span, BINS + 1)
        flat = _Zones(curve.sums + shift, curve.flat, faded(theme.warning, 0.09))
        few = np.argsort(rows.sums)[
            np.linspace(0, len(rows.sums) - 1, min(len(rows.sums), MOST_DOTS)).astype(int)
        ]
        for chart, name, line, dots in (
            (self.outputs, "output", curve.outputs, rows.outputs),
            (self.slopes, "slope", curve.slopes, rows.slopes),
        ):
            low, high = around(np.append(line, 0), 0.12)
            marks: list[Mark] = [flat]
            if chart is self.outputs:
                tops = low + 0.45 * (high - low) * counts / max(counts.max(), 1)
                marks += [Bars(edges, tops, low, faded(theme.muted, 0.24)), *flags]
            marks.append(Line(curve.sums + shift, line, QColor(theme.text), 1.4))
            for dull, colour in ((False, theme.accent), (True, theme.warning)):
                at = few[rows.flat[few] == dull]
                marks.append(_Beads(rows.sums[at] + shift, dots[at], faded(colour, 0.67)))
            chart.frame(Scale(title, span), Scale(name, (low, high)), theme)
            chart.draw(marks)

    def _verdict(self, response: Response) -> str:
        rows, probe = response.rows, self._probe
        if not len(rows.sums):
            return "There are no rows to show."
        of = f"of {len(rows.sums):,} {'sampled' if probe.sampled else 'training'} rows"
        if isinstance(probe.function, Step):
            fired = int((rows.outputs > 0).sum())
            return f"It fires on {fired:,} {of}. A step has no slope for backpropagation to follow."
        shared = " Under softmax, what counts is its lead over the others." * probe.shared
        if not rows.flat.any():
            return f"None {of} (dots) falls where the curve is flat.{shared}"
        if not rows.slopes.any() and not rows.outputs.any():
            return f"Dead: it gives 0 on all {of[3:]}, with no slope to learn by."
        state = "Saturated: " if rows.flat.mean() > 0.9 and probe.function.bounds else ""
        share = f"{int(rows.flat.sum()):,} {of}"
        return f"{state}{share} fall where the curve is flat (red).{shared}"


@dataclass(frozen=True, eq=False)
class _Beads:
    x: Array
    y: Array
    colour: QColor

    def paint(self, painter: QPainter, page: Page) -> None:
        painter.setPen(QPen(self.colour, 6.5, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints(
            list(map(QPointF, *(each.tolist() for each in page.pixels(self.x, self.y))))
        )


@dataclass(frozen=True, eq=False)
class _Zones:
    """Shades each stretch of x over which `inside` holds."""

    x: Array
    inside: Array
    colour: QColor

    def paint(self, painter: QPainter, page: Page) -> None:
        turns = np.flatnonzero(np.diff(self.inside, prepend=False, append=False))
        across = page.pixels(self.x, 0)[0]
        for start, stop in turns.reshape(-1, 2):
            box = QRectF(QPointF(across[start], 0), QPointF(across[stop - 1], page.height))
            painter.fillRect(box, self.colour)
