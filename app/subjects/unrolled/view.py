"""The Unrolled tab: some steps of the network, and the gradient over all of them."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QSlider

from ....engine.analysis.scales import exponents
from ....engine.analysis.sequences.unrolled import Unrolled
from ...colours import faded
from ...controls.widgets import column, explain, label, row
from ...plots.axis import Scale, power_of_ten
from ...plots.chart import Chart
from ...plots.controls import Label
from ...plots.marks import Bars, Mark
from ...plots.shapes import Band
from ...plots.steady import Steady
from ...text import number, tip
from ..page import Desk
from .diagram import Diagram
from .following import SequenceView, is_scaled

DECADES = 8  # The axis stands still, so that one network can be held against another.
KEY = "Dashed: on to the next step. Blue: positive. Orange: negative."
SCALED = " Circles are scaled; the top lines are in the data's own units."
GRADIENT_HELP = (
    "How much the loss at the last step changes with the inputs of each step, as a share of the "
    "largest. Where the bars fade, training hardly learns from that step. Click or drag to show "
    "those steps above."
)


class UnrolledView(SequenceView):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Unrolled")
        self.diagram, self.chart = Diagram(), Chart("Gradient at each step", 34)
        self.chart.setToolTip(tip(GRADIENT_HELP))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        explain(self.slider, "Steps", "Moves along the sequence.")
        self.slider.valueChanged.connect(self._draw)
        self.key = label(KEY, "note", wrap=True)
        self.reach, self._dragging = Label("note"), False
        self.chart.pressed.connect(self._press)
        self.chart.moved.connect(self._drag)
        self.chart.released.connect(lambda: setattr(self, "_dragging", False))
        whole = column(row(*self.header("Unrolled through time"), spacing=2), spacing=3)
        whole.addWidget(self.diagram, 5)
        whole.addWidget(self.slider)
        whole.addWidget(self.key)
        whole.addSpacing(4)
        whole.addWidget(Label("title", "Gradient at each step's inputs"))
        whole.addWidget(Steady(self.reach))
        whole.addWidget(self.chart, 2)
        whole.setContentsMargins(6, 2, 4, 0)
        self.setLayout(whole)

    def present(self) -> None:
        self.diagram.present(self.found, self.theme, self.message)
        self.key.setText(KEY + SCALED * bool(self.found and is_scaled(self.found)))
        self._fit_slider()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_slider()

    def _fit_slider(self) -> None:
        """At the end, where the answer is, it stays at the end."""
        slider, last = self.slider, self.found.steps - self.diagram.columns if self.found else 0
        at_end = slider.value() == slider.maximum()
        slider.setMaximum(last)
        slider.setPageStep(self.diagram.columns)
        slider.setVisible(last > 0)
        if at_end:
            slider.setValue(last)
        self._draw()

    def _draw(self) -> None:
        theme, seen, first = self.theme, self.found, self.slider.value()
        self.diagram.first = first
        self.diagram.update()
        steps, shares = (seen.steps, seen.shares) if seen else (1, None)
        self.chart.frame(
            Scale("step", (0.5, steps + 0.5), least_step=1),
            Scale("share of largest", (-DECADES, 0), power_of_ten, 2, short="share"),
            theme,
        )
        marks: list[Mark] = []
        if self.slider.maximum():
            stop = first + self.diagram.columns
            marks.append(Band((first + 0.5, stop + 0.5), QColor(theme.wash)))
        if shares is not None:
            edges, tops = np.arange(steps + 1) + 0.5, exponents(shares, -DECADES)
            marks.append(Bars(edges, tops, -DECADES, faded(theme.muted, 0.7)))
        self.chart.draw(marks, _why_none(seen) if seen and shares is None else "")
        reach = "" if shares is None else f"{number(shares[0], 2)} of the largest reaches step 1."
        self.reach.setText(reach)

    def _press(self, at: QPointF) -> None:
        self._dragging = True
        self._drag(at)

    def _drag(self, at: QPointF) -> None:
        if self._dragging:
            step, _ = self.chart.page.values(at)
            self.slider.setValue(round(step - 0.5 - self.diagram.columns / 2))


def _why_none(seen: Unrolled) -> str:
    if seen.gradient is None:
        return "Nothing reaches the output yet, so there is no gradient."
    return "For this row, no gradient reaches the inputs."
