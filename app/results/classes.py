"""For classes: the confusion matrix and the ROC curve, with the threshold that moves both."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from ...engine.analysis.scoring.assessment import Assessment
from ...engine.basics import Array
from ..controls.widgets import explain, holding, label, row
from ..plots.controls import Label
from ..plots.posing import hinting
from ..theme import Theme
from .cards import CardPair, titled
from .choosers import chooser
from .confusion import Confusion
from .roc import RocView

STEPS, MIDDLE = 100, 50
HINT = "Click for the rows"
THRESHOLD_HELP = (
    "Try another probability from which the answer is the chosen class. The table and the "
    "matrix follow it; the headline and saved predictions keep 0.5."
)


class ClassViews(CardPair):
    """`moved` follows the threshold, and `choose` the positive class.

    `list_rows` gets a cell's title, which of the scored rows it holds, and its output class.
    """

    def __init__(
        self,
        moved: Callable[[], object],
        choose: Callable[[int], object],
        list_rows: Callable[[str, Array, int], object],
    ) -> None:
        super().__init__()
        self._list_rows = list_rows
        self._classes: tuple[str, ...] = ()
        self.matrix, self.roc = Confusion(), RocView()
        self.matrix.picked.connect(self._list)
        self.roc.grabbed.connect(self._move_threshold)
        help = "The class to find: the curve and, among two, precision and recall are about it."
        self.positive = chooser("Class", help, choose)
        self._threshold_row = self._make_threshold_row(moved)
        guide = hinting(Label("quiet", f"target ↓  output →   {HINT}"), HINT)
        self.hold(
            titled("Confusion", self.matrix, beside=guide),
            titled("ROC", self.roc, self._threshold_row, beside=self.positive),
        )

    def _make_threshold_row(self, moved: Callable[[], object]) -> QWidget:
        self.slider, self._threshold_title = QSlider(Qt.Orientation.Horizontal), label()
        self.slider.setRange(0, STEPS)
        self.slider.setValue(MIDDLE)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(moved)
        explain(self.slider, "Threshold", THRESHOLD_HELP)
        self._threshold_title.setFixedWidth(92)
        line = row(self._threshold_title, self.slider)
        line.setContentsMargins(0, 6, 0, 0)
        return holding(line)

    @property
    def threshold(self) -> float | None:
        """None leaves the decision to the model."""
        return None if self.slider.value() == MIDDLE else self.slider.value() / STEPS

    def present(self, assessment: Assessment, target: int, theme: Theme) -> None:
        self._assessment, self._target, self._theme = assessment, target, theme
        if (classes := assessment.classes(target)) != self._classes:
            self._take_classes(classes)
        counts = assessment.confusion(target=target, threshold=self.threshold)
        self.matrix.present(classes, counts, theme)
        self._threshold_title.setText(f"Threshold {self.slider.value() / STEPS:.2f}")
        self.positive.offer(classes, assessment.positive(target))
        self._draw_roc()

    def _take_classes(self, classes: tuple[str, ...]) -> None:
        self._classes = classes
        with QSignalBlocker(self.slider):
            self.slider.setValue(MIDDLE)
        self._threshold_row.setVisible(len(classes) == 2)
        self.share_height(min(len(classes), 10) + 8, 16)

    def _draw_roc(self) -> None:
        marked = self.slider.value() / STEPS if len(self._classes) == 2 else None
        self.roc.present(self._assessment, self._target, marked, self._theme)

    def _move_threshold(self, threshold: float) -> None:
        if len(self._classes) == 2:
            self.slider.setValue(int(threshold * STEPS))

    def _list(self, wanted: int, given: int) -> None:
        assessment, target = self._assessment, self._target
        answers = assessment.answers("network", target, self.threshold)
        held = (assessment.truth[target] == wanted) & (answers == given)
        if held.any():
            title = f"Target “{self._classes[wanted]}”, output “{self._classes[given]}”"
            self._list_rows(title, held, given)
