"""For a number: output against target, and the residuals, in the target's own units."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from ...engine.analysis.scales import about_zero, around
from ...engine.analysis.scoring.assessment import Assessment
from ...engine.basics import Array
from ..colours import faded
from ..controls.widgets import label
from ..plots.axis import Scale
from ..plots.chart import Chart
from ..plots.marks import Dots, Line
from ..theme import Theme
from .cards import CardPair, titled

MOST_POINTS = 2000


class AmountViews(CardPair):
    def __init__(self) -> None:
        super().__init__()
        self.fit, self.residuals = Chart("Output against target"), Chart("Residuals")
        fit = titled(
            "Output against target", self.fit, beside=label("on the line is exact", "quiet")
        )
        residuals = titled("Residuals", self.residuals, beside=label("target − output", "quiet"))
        self.hold(fit, residuals)

    def present(self, assessment: Assessment, target: int, theme: Theme) -> None:
        name = assessment.readout.targets[target].column
        step = -(-len(assessment.rows) // MOST_POINTS)
        truth, outputs = assessment.truth[target][::step], assessment.answers(target=target)[::step]
        span, guide = around(np.concatenate([truth, outputs])), QColor(theme.muted)
        ends, residuals = np.array(span), truth - outputs
        self.fit.frame(Scale(f"target: {name}", span), Scale("output", span), theme)
        self.fit.draw([Line(ends, ends, guide, 1.2), _dots(truth, outputs, theme)])
        self.residuals.frame(
            Scale(f"output: {name}", around(outputs)),
            Scale("residual", about_zero(residuals)),
            theme,
        )
        self.residuals.draw([Line(ends, np.zeros(2), guide, 1.2), _dots(outputs, residuals, theme)])


def _dots(x: Array, y: Array, theme: Theme) -> Dots:
    colour, rim = faded(theme.accent, 0.55), QColor(Qt.GlobalColor.transparent)
    return Dots(np.array([x, y]), [colour] * len(x), np.zeros(len(x), bool), (rim, rim))
