"""The trials' scores against each setting that is varied."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from ...engine.search.scatter import Ruler, score_span
from ...engine.search.search import Trial
from ...engine.search.space import Space
from ..colours import faded
from ..plots.axis import Scale, brief
from ..plots.chart import Chart
from ..plots.marks import Page
from ..plots.shapes import Cloud
from ..text import tip
from ..theme import Theme
from .page import score_scale

COLUMNS, LEAST_HEIGHT, REACH = 3, 104, 8
HELP = (
    "One dot a trial, large for the best. Grey ones on the lower edge were stopped early, and have "
    "no score. Click one to load it."
)


class _Spots(Cloud):
    """Of thousands of dots, only one for each spot."""

    def paint(self, painter: QPainter, page: Page) -> None:
        x, y = page.pixels(*self.points)
        _, kept = np.unique(np.rint(x / 2) * 10_000 + np.rint(y / 2), return_index=True)
        Cloud(self.points[:, kept], self.colour, self.width).paint(painter, page)


class Scatter(QScrollArea):
    picked = Signal(Trial)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("side")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.begin(Space(()))

    def begin(self, space: Space) -> None:
        self._rulers = [Ruler(axis) for axis in space.axes if axis.count > 1]
        self._trials: list[Trial] = []
        self._places, self._read = np.zeros((0, len(self._rulers) + 2)), 0
        self.charts = [Chart(f"Score against {each.variable.title}", 34) for each in self._rulers]
        grid = QGridLayout(content := QWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        columns = 2 if len(self.charts) == 4 else COLUMNS
        for index, chart in enumerate(self.charts):
            chart.setMinimumHeight(LEAST_HEIGHT)
            chart.setToolTip(tip(HELP))
            chart.pressed.connect(partial(self._press, index))
            grid.addWidget(chart, *divmod(index, columns))
        self.setWidget(content)

    def present(self, trials: Sequence[Trial], best: Trial | None, name: str, theme: Theme) -> None:
        """`trials` only ever grows, so only the new ones are read."""
        new = [each for each in trials[self._read :] if each.choice and not each.failure]
        self._read, self._trials = len(trials), self._trials + new
        self._places = np.vstack([self._places, *map(self._place, new)])
        scores, stopped = self._places[:, -2], self._places[:, -1] > 0
        low, high = span = score_span(scores[np.isfinite(scores)])
        self._heights = heights = np.fmax(scores, low + (high - low) / 40)
        winner = [self._trials.index(best)] if best in self._trials else []
        usual = faded(theme.accent, 0.6)
        kinds = (stopped, theme.border, 5), (~stopped, usual, 6), (winner, theme.text, 10)
        for across, ruler, chart in zip(self._places.T, self._rulers, self.charts, strict=False):
            chart.frame(_scale(ruler), score_scale(name, span), theme)
            points = np.array([across, heights])
            chart.draw([_Spots(points[:, k], QColor(c), width) for k, c, width in kinds])

    def _place(self, trial: Trial) -> list[float]:
        # Trials with the same named value stand a little apart.
        apart = (trial.number * 0.618034 % 1 - 0.5) * 0.3
        places = [
            r.place(trial.choice[r.variable.name]) + apart * bool(r.names) for r in self._rulers
        ]
        return [*places, np.nan if trial.score is None else trial.score, trial.stopped]

    def _press(self, index: int, place: QPointF, button: Qt.MouseButton) -> None:
        if self._trials and button == Qt.MouseButton.LeftButton:
            x, y = self.charts[index].page.pixels(self._places[:, index], self._heights)
            if (distances := np.hypot(x - place.x(), y - place.y())).min() <= REACH:
                self.picked.emit(self._trials[distances.argmin()])


def _scale(ruler: Ruler) -> Scale:
    def spell(place: float) -> str:
        value = ruler.value(place)
        if ruler.names or not isinstance(value, int | float):
            return ruler.variable.shown(value)
        return brief(float(f"{value:.2g}") if ruler.logarithmic else value)

    decades = ruler.logarithmic and ruler.span[1] - ruler.span[0] >= 2
    whole = ruler.names or decades or (ruler.variable.whole and not ruler.logarithmic)
    return Scale(ruler.variable.title, ruler.span, spell, least_step=1 if whole else 0)
