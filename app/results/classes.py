"""For classes: the confusion matrix, and the ROC curve with its threshold."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QSlider, QWidget

from ...engine.analysis.evaluation import Assessment, Contender
from ...engine.basics import Array, counted
from ..panels.fields import Choice
from ..plots.axis import Scale, percent
from ..plots.chart import Chart
from ..plots.legend import Entry, Key, Legend
from ..plots.marks import Dots, Line, Mark
from ..tables import Cells, Index, TableView
from ..text import tip
from ..theme import Theme
from ..widgets import column, explain, label, row
from .cards import titled

MOST_CURVE_POINTS = 600
STRETCHED_CLASSES = 6


class _Counts(Cells):
    def __init__(self, classes: tuple[str, ...], counts: Array, theme: Theme) -> None:
        super().__init__(classes, classes, lambda row, column: f"{counts[row, column]:,}")
        self._counts, self._theme, self._classes = counts, theme, classes

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        target, output = index.row(), index.column()
        count = int(self._counts[target, output])
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Qt.ItemDataRole.BackgroundRole and count:
            colour = QColor(self._theme.accent if target == output else self._theme.warning)
            colour.setAlphaF(0.1 + 0.35 * count / self._counts[target].sum())
            return colour
        if role == Qt.ItemDataRole.ToolTipRole:
            wanted, given = self._classes[target], self._classes[output]
            return tip(f"{counted(count, 'row')} of “{wanted}” taken for “{given}”")
        return super().data(index, role)


class ClassViews(QWidget):
    """`moved` follows the threshold; `list_rows` gets a cell's title and its rows' positions."""

    def __init__(
        self, moved: Callable[[], object], list_rows: Callable[[str, Array], object]
    ) -> None:
        super().__init__()
        self._list_rows = list_rows
        self.matrix = TableView("Confusion matrix")
        self.matrix.setObjectName("plain")
        self.matrix.setSelectionMode(TableView.SelectionMode.NoSelection)
        self.matrix.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.matrix.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.matrix.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.matrix.verticalHeader().setMaximumWidth(110)
        self.matrix.verticalHeader().setMinimumSectionSize(20)
        self.matrix.setMinimumHeight(70)
        self.matrix.clicked.connect(self._list)
        guide = label("target ↓  output →   Click for the rows", "quiet")

        self.chart, self._legend = Chart("ROC curve"), Legend("ROC legend", 128)
        self.chart.pressed.connect(self._grab)
        self.positive = Choice([], lambda position: self._draw_roc())
        self.positive.setMaximumWidth(180)
        explain(self.positive, "Class", "The class that the curve sets against the rest.")
        self.slider, self._threshold_title = QSlider(Qt.Orientation.Horizontal), label()
        self.slider.setRange(0, 100)
        self.slider.setValue(50)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(moved)
        help = (
            "Try another probability from which the answer is the second class. The table and the "
            "matrix follow it; the headline and saved predictions keep 0.5."
        )
        explain(self.slider, "Threshold", help)
        self._threshold_title.setFixedWidth(92)

        layout = column(
            titled("Confusion", self.matrix, beside=guide),
            titled(
                "ROC",
                row(self.chart, self._legend),
                row(self._threshold_title, self.slider),
                beside=self.positive,
            ),
            spacing=6,
        )
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.setLayout(layout)

    @property
    def threshold(self) -> float | None:
        """None leaves the decision to the model."""
        return None if self.slider.value() == 50 else self.slider.value() / 100

    def present(self, assessment: Assessment, target: int, theme: Theme) -> None:
        self._assessment, self._target, self._theme = assessment, target, theme
        classes = assessment.classes(target)
        counts = assessment.confusion(target=target, threshold=self.threshold)
        self.matrix.show_cells(_Counts(classes, counts, theme))
        mode = QHeaderView.ResizeMode
        for header in (self.matrix.horizontalHeader(), self.matrix.verticalHeader()):
            header.setSectionResizeMode(
                mode.Stretch if len(classes) <= STRETCHED_CLASSES else mode.Interactive
            )
        chosen = self.positive.currentIndex()
        self.positive.offer([(name, position, "") for position, name in enumerate(classes)])
        self.positive.show_value(chosen if len(classes) > max(2, chosen) and chosen >= 0 else 1)
        self.positive.setVisible(len(classes) > 2)
        self.slider.setVisible(len(classes) == 2)
        self._threshold_title.setVisible(len(classes) == 2)
        self._threshold_title.setText(f"Threshold {self.slider.value() / 100:.2f}")
        self._draw_roc()

    def _draw_roc(self) -> None:
        assessment, theme, positive = self._assessment, self._theme, self.positive.currentIndex()
        colours: dict[Contender, str] = {
            "baseline": theme.border,
            "linear": theme.muted,
            "network": theme.accent,
        }
        marks: list[Mark] = []
        entries = [Entry(f"“{self.positive.currentText()}”", value="AUC")]
        for who, colour in colours.items():
            if who in assessment.contenders:
                roc = self._roc = assessment.roc(who, self._target, positive)
                kept = (
                    np.linspace(0, len(roc.thresholds) - 1, MOST_CURVE_POINTS).round().astype(int)
                )
                marks.append(
                    Line(
                        roc.false_positive_rate[kept], roc.true_positive_rate[kept], QColor(colour)
                    )
                )
                entries.insert(1, Entry(who, QColor(colour), value=f"{roc.auc:.3f}"))
        if len(assessment.classes(self._target)) == 2:
            at = np.count_nonzero(roc.thresholds >= self.slider.value() / 100) - 1
            point = np.array([[roc.false_positive_rate[at]], [roc.true_positive_rate[at]]])
            rims = QColor(theme.surface), QColor(theme.surface)
            marks.append(Dots(point, [QColor(theme.text)], np.array([False]), rims))
            entries.append(Entry("threshold", QColor(theme.text), "disc"))
        span = (-0.02, 1.02)
        self.chart.frame(
            Scale("false positives", span, percent), Scale("recall", span, percent), theme
        )
        self.chart.draw(marks)
        self._legend.present(Key(entries), theme)

    def _grab(self, point: QPointF) -> None:
        """A click on the curve moves the threshold there."""
        (x, y), roc = self.chart.page.values(point), self._roc
        nearest = np.hypot(roc.false_positive_rate - x, roc.true_positive_rate - y).argmin()
        self.slider.setValue(int(min(roc.thresholds[nearest], 1) * 100))

    def _list(self, index: Index) -> None:
        assessment, target = self._assessment, self._target
        classes, answers = (
            assessment.classes(target),
            assessment.answers("network", target, self.threshold),
        )
        inside = (assessment.truth[target] == index.row()) & (answers == index.column())
        title = f"Target “{classes[index.row()]}”, output “{classes[index.column()]}”"
        self._list_rows(title, assessment.rows[inside])
