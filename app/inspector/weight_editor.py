"""One weight, bias or threshold: a field to type it in, and a slider to drag it with."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QWidget

from ...engine.analysis.scales import TICK_STEPS, round_up
from ...engine.basics import Refusal
from ...engine.network.links import Place
from ..canvas import values
from ..controls.fields import NumberField, by_tenths
from ..controls.widgets import column, explain, label, row
from ..document import Document

# From zero to either end. With a reach of 2, 5 or 10, every notch is a round number.
NOTCHES, LEAST_REACH = 100, 5


class WeightEditor(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._place: Place | None = None
        self._reach: float = LEAST_REACH
        self._drag = object()
        self._title = label(look="quiet")
        self.field = NumberField(self._take, by_tenths, whole=False, digits=6)
        self.field.setFixedWidth(84)
        self.slider = _SignedSlider(document)
        self.slider.sliderPressed.connect(self._begin_drag)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self.follow)
        self.setLayout(column(self._title, row(self.field, self.slider, spacing=6), spacing=1))

    def present(self, place: Place) -> None:
        if place != self._place:
            self._place, self._reach = place, LEAST_REACH
        name = values.term(self._document.project.network, place).name
        self._title.setText(title := name.capitalize())
        explain(self.field, title, f"Type the {name}, as 0.5, 0,5 or 1/2. Reset returns to it.")
        explain(self.slider, f"{title} slider", f"Drag the {name}, and see the boundary move.")
        self.setEnabled(self._document.project.network.has(place))
        self.field.show_value(values.shown(self._document, place))
        self.follow()

    def follow(self) -> None:
        assert self._place
        self.field.follow(value := values.shown(self._document, self._place))
        if not self.slider.isSliderDown():
            if abs(value) >= self._reach:
                self._reach = round_up(abs(value) * 1.1, TICK_STEPS)
            self.slider.blockSignals(True)
            self.slider.setValue(round(min(max(value / self._reach, -1), 1) * NOTCHES))
            self.slider.blockSignals(False)

    def _take(self, value: float | Refusal) -> None:
        if isinstance(value, Refusal):
            self._document.refuse(value)
        elif self._place:
            values.enter(self._document, self._place, value)

    def _begin_drag(self) -> None:
        self._drag = object()

    def _slide(self, notch: int) -> None:
        if self._place:
            gesture = self._drag if self.slider.isSliderDown() else None
            values.enter(self._document, self._place, notch * self._reach / NOTCHES, gesture)


class _SignedSlider(QSlider):
    """With a mark at zero, in its middle."""

    def __init__(self, document: Document) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._document = document
        self.setObjectName("signed")
        self.setRange(-NOTCHES, NOTCHES)
        self.setMinimumWidth(40)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            middle = self.rect().center()
            painter.fillRect(middle.x(), middle.y() - 6, 1, 14, QColor(self._document.theme.muted))
        super().paintEvent(event)
