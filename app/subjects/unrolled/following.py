"""What the views of one sequence share: choosing it, and following it as the weights change."""

import math

from ....engine.analysis.pictures.album import chosen_row
from ....engine.analysis.scales import about_zero
from ....engine.analysis.sequences.unrolled import Unrolled, Unroller, neighbour
from ....engine.basics import Refusal
from ....engine.data.preparation import ClassTarget, NumberTarget
from ....engine.data.splits import Part
from ...controls.fields import NumberField
from ...controls.widgets import STRETCH, Piece, explain
from ...document import Change
from ...jobs import Task
from ...plots.asking import AskingView
from ...plots.controls import Label
from ...plots.ramp import Ramp
from ...text import number
from ...theme import Theme
from ..page import Desk

NO_ROWS = "This model was saved without its rows, so there is no sequence to show."


class SequenceView(AskingView[Unrolled]):
    """It finds the chosen row as the network sees it."""

    follows = Change.PROJECT | Change.RUN | Change.ROW
    pause = 80

    def __init__(self, desk: Desk, name: str) -> None:
        super().__init__(desk.document, desk.runner, name)
        self._unroller: Unroller | None = None
        self.chooser = NumberField(self._choose, self._neighbour, whole=True, zero="–")
        self.chooser.setFixedSize(72, 22)
        self.chooser.setStyleSheet("min-height: 0; padding: 0 2px;")
        explain(self.chooser, "Row", "Which sequence is shown. Type its number, or step on.")
        self._part = Label("note")

    def header(self, title: str) -> list[Piece]:
        return [Label("title", title), STRETCH, self._part, self.chooser]

    def applies(self) -> bool:
        return len(self.data.preparation.extent) == 1

    def prepare(self, change: Change) -> None:
        project, last = self.document.project, self._unroller
        row = chosen_row(project.data, self.document.row)
        self.chooser.setEnabled(row is not None)
        if row is None:
            self._unroller = None
            self.chooser.show_value(0)
            self._part.clear()
        elif not (last and last.project is project and last.row == row):
            self._unroller = Unroller(project, row)
            self.chooser.show_value(row + 1)
            self._part.setText(f"{Part(project.data.parts[row]).name.lower()} row ")

    def task(self) -> Task[Unrolled]:
        unroller, weights = self._unroller, self.document.run.weights
        if not unroller:
            raise Refusal(NO_ROWS)
        return lambda _: unroller.unrolled(weights)

    def _neighbour(self, value: float, direction: int) -> float:
        return neighbour(self.document.project, int(value) - 1, direction) + 1

    def _choose(self, value: float | Refusal) -> None:
        rows = self.document.project.data.table.rows
        if isinstance(value, Refusal) or not 1 <= value <= rows:
            self.document.refuse(f"Type the number of a row, from 1 to {rows:,}.")
            self.chooser.show_value(self._unroller.row + 1 if self._unroller else 0)
        else:
            self.document.choose_row(int(value) - 1)


def value_ramp(seen: Unrolled, theme: Theme) -> Ramp:
    """One scale for all layers."""
    return Ramp.signed(max((about_zero(x, 1) for x in seen.values.values()), key=max), theme)


def is_scaled(seen: Unrolled) -> bool:
    """Whether the output unit holds another number than the answer that it stands for."""
    target = seen.project.readout.targets[0]
    return isinstance(target, NumberTarget) and target != NumberTarget(target.column)


def in_words(seen: Unrolled, answer: float) -> str:
    target = seen.project.readout.targets[0]
    if isinstance(target, ClassTarget) and not math.isnan(answer):
        return target.classes[int(answer)] if answer >= 0 else "?"
    return number(answer)
