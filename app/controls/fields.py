"""One editor for each type of declared setting."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import inspect
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QCheckBox, QComboBox, QWidget

from ...engine.basics import Refusal
from ...engine.kinds import Setting
from ...engine.training.settings import ZERO_WORDS
from ..text import tip, typed_number
from .choices import MEANINGS
from .widgets import explain

# Takes the value that the user chose, or the reason why what they typed is none.
Choose = Callable[[Any], object]
LADDER = [float(f"{digit}e{power}") for power in range(-8, 4) for digit in (1, 3)]


class Choice(QComboBox):
    """Options are (title, value, help). It reports only what the user chooses."""

    def __init__(self, options: Sequence[tuple[str, Any, str]], choose: Choose) -> None:
        super().__init__(maxVisibleItems=20)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.offer(options)
        self.activated.connect(lambda index: choose(self._values[index]))

    def offer(self, options: Sequence[tuple[str, Any, str]]) -> None:
        self.clear()
        self._values = [value for _, value, _ in options]
        for index, (title, _, help) in enumerate(options):
            self.addItem(title)
            if help:
                self.setItemData(index, tip(help), Qt.ItemDataRole.ToolTipRole)

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a panel must not change the settings that pass under the pointer.
        event.ignore()


class KindChoice(Choice):
    def __init__(self, kinds: Sequence[Any], choose: Choose) -> None:
        super().__init__([(kind.title, kind, kind.help()) for kind in kinds], self._pick)
        self._choose = choose

    def show_value(self, value: Any) -> None:
        self._shown = value
        super().show_value(type(value))

    def _pick(self, kind: Any) -> None:
        # Settings that both kinds have, such as a penalty's strength, stay as they are.
        shared = set(kind.__struct_fields__) & set(self._shown.__struct_fields__)
        self._choose(kind(**{name: getattr(self._shown, name) for name in shared}))


class Switch(QCheckBox):
    def __init__(self, choose: Choose, text: str = "") -> None:
        super().__init__(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: choose(self.isChecked()))

    def show_value(self, value: bool) -> None:
        self.setChecked(value)


class NumberField(QAbstractSpinBox):
    """A number that is typed, with a point or a comma, or stepped. `zero` is a word for 0."""

    def __init__(
        self,
        choose: Choose,
        step: Callable[[float, int], float],
        whole: bool,
        zero: str = "",
        digits: int = 10,
    ) -> None:
        super().__init__()
        self._choose, self._step, self._whole, self._zero = choose, step, whole, zero
        self._value, self._digits = 0.0, digits
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.editingFinished.connect(self._take_typed)

    def show_value(self, value: float) -> None:
        self._value = value
        self.lineEdit().setText(self._text())
        self.lineEdit().setCursorPosition(0)

    def follow(self, value: float) -> None:
        """For a value that changes by itself. What the user has begun to type stays."""
        if value != self._value and self.text() == self._text():
            selected = self.lineEdit().hasSelectedText()
            self.show_value(value)
            if selected:
                self.selectAll()

    def _text(self) -> str:
        written = f"{self._value:.{self._digits}g}".replace("e-0", "e-")
        return self._zero if self._zero and not self._value else written

    def _take_typed(self) -> None:
        if (typed := self.text()) == self._text():
            return
        self.show_value(self._value)
        try:
            says_zero = self._zero and typed.strip().lower() == self._zero
            value = 0 if says_zero else typed_number(typed, self._whole)
        except Refusal as refusal:
            self._choose(refusal)
        else:
            self._choose(value)

    def event(self, event: QEvent) -> bool:
        # Once a number is entered, Space and Undo are the window's again.
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and self.text() == self._text():
            undoing = event.matches(QKeySequence.StandardKey.Undo) or event.matches(
                QKeySequence.StandardKey.Redo
            )
            if undoing or event.key() == Qt.Key.Key_Space:
                return True
        return super().event(event)

    def stepBy(self, steps: int) -> None:
        self._take_typed()
        self._choose(self._step(self._value, 1 if steps > 0 else -1))

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flag = QAbstractSpinBox.StepEnabledFlag
        return flag.StepUpEnabled | flag.StepDownEnabled

    def sizeHint(self) -> QSize:
        return QSize(76, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(56, super().minimumSizeHint().height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


def by_ladder(value: float, direction: int) -> float:
    rungs = [rung for rung in LADDER if (rung - value) * direction > 0]
    return min(rungs, key=lambda rung: abs(rung - value), default=value)


def by_one(value: float, direction: int) -> float:
    return max(0, value + direction)


def by_hundredths(value: float, direction: int) -> float:
    step = 0.05 if math.isclose(value * 20, round(value * 20)) else 0.01
    return max(0.0, round(value + direction * step, 10))


def by_tenths(value: float, direction: int) -> float:
    return round(value + direction / 10, 10) + 0.0


SYMBOLS = {">=": "≥", "-1/+1": "−1/+1", "-1 to 1": "−1 to 1"}


def editor_for(setting: Setting, choose: Choose) -> Any:
    made: QWidget
    zero = ZERO_WORDS.get(setting.name, "")
    match setting.type:
        case inspect.UnionType(types):
            kinds = [each.cls for each in types if isinstance(each, inspect.StructType)]
            made = KindChoice(kinds, choose)
        case inspect.LiteralType(values):
            meanings = MEANINGS.get(setting.title, {})
            options = [(SYMBOLS.get(str(x), str(x)), x, meanings.get(str(x), "")) for x in values]
            made = Choice(options, choose)
        case inspect.BoolType():
            made = Switch(choose)
        case inspect.IntType():
            made = NumberField(choose, by_one, True, zero)
        case _:
            made = NumberField(choose, by_ladder if setting.ladder else by_hundredths, False, zero)
    explain(made, setting.title, setting.help)
    return made
