"""Puts the workbook together, and writes the prediction on the right of its first sheet."""

import math
from collections.abc import Sequence
from io import BytesIO

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from ...basics import part_of
from ...data.preparation import ClassTarget, NumberTarget
from ..calculator import Calculator
from ..format import Job
from .form import HEAD_ROW, Form
from .network import Arithmetic
from .sheet import Sheet, decimals_for, width_for
from .terms import Term

UNREADABLE = "No prediction: correct the cell that is marked in red."
OVERFLOW = "No prediction: these values are too large."


def workbook(job: Job) -> bytes:
    calculator, packed = Calculator(job), BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        front, network, weights = (Sheet(book, name) for name in ("Predict", "Network", "Weights"))
        front.write(0, 0, calculator.title, "title")
        front.write(1, 0, "Type in the yellow cells. A blank one counts as missing.", "quiet")
        form = Form(calculator, book, front)
        arithmetic = Arithmetic(calculator, network, weights)
        columns = form.fields(arithmetic)
        with np.errstate(all="ignore"):
            answers = arithmetic.answers(columns)
        end = max(Prediction(calculator, front, network, form).write(answers), form.end)
        front.write(end + 1, 0, calculator.summary, "quiet")
        front.write(end + 2, 0, calculator.credit and f"Data: {calculator.credit}", "quiet")
    if form.rows:
        packed = form.rows.filled(packed, part_of(job.progress, 0.5, 1))
    return packed.getvalue()


class Prediction:
    def __init__(self, calculator: Calculator, sheet: Sheet, network: Sheet, form: Form) -> None:
        self._calculator, self._sheet, self._network, self._form = calculator, sheet, network, form
        self._left, self._right, self._row = form.notes + 1, form.notes + 2, HEAD_ROW + 1
        self._status = xl_rowcol_to_cell(HEAD_ROW - 2, self._left)

    def write(self, answers: Sequence[Term]) -> int:
        """Gives the first row below it."""
        calculator, sheet = self._calculator, self._sheet
        targets, rows = calculator.pipeline.targets, calculator.rows
        labels = [label for classes in calculator.classes for label in classes]
        sheet.raw.set_column(self._left, self._right, width_for([*targets, *labels], 20))
        heads = ("Action", "Value") if calculator.acts else ("Target", "Prediction")
        sheet.heads(HEAD_ROW, heads, self._left)
        self._write_status(answers)
        readout = calculator.pipeline.model.project.readout
        for target, answer in zip(readout.targets, answers, strict=True):
            if (name := target.column) in rows:
                sheet.formula(self._row, self._right + 1, self._form.picked(name), "", "right")
                sheet.write(HEAD_ROW, self._right + 1, "In that row", "head right")
                sheet.raw.set_column(self._right + 1, self._right + 1, width_for(labels))
            cells = [f"{self._network.name}!{text}" for text in answer.texts]
            if isinstance(target, ClassTarget):
                self._write_classes(name, target.classes, cells, answer.values.tolist())
            elif isinstance(target, NumberTarget):
                left, right = ("indented", "") if calculator.acts else ("line", "answer")
                right += f" {decimals_for(target.spread)}"
                self._line(name, cells[0], float(answer.values[0]), left, right)
        if calculator.acts:
            best = targets[np.argmax([answer.values[0] for answer in answers])]
            self._line("Best action", self._highest(HEAD_ROW + 1, len(targets)), best)
        return self._row

    def _write_status(self, answers: Sequence[Term]) -> None:
        values = np.concatenate([answer.values for answer in answers])
        cells = f"{self._network.name}!{answers[0].texts[0]}:{answers[-1].texts[-1]}"
        text = f'IF(COUNT({cells})<{len(values)},"{OVERFLOW}","")'
        text = f'IF({self._form.faults}>0,"{UNREADABLE}",{text})'
        shown = "" if np.isfinite(values).all() else OVERFLOW
        self._sheet.formula(HEAD_ROW - 2, self._left, text, shown, "warning")
        self._network.formula(2, 0, self._sheet.cell(HEAD_ROW - 2, self._left), shown, "warning")

    def _write_classes(
        self, name: str, classes: Sequence[str], cells: list[str], shares: list[float]
    ) -> None:
        first = self._row + 1
        text, chosen = self._highest(first, len(classes)), int(np.argmax(shares))
        if len(cells) == 1:  # The unit stands for the second class, which also wins a tie.
            no, yes = (xl_rowcol_to_cell(row, self._left) for row in (first, first + 1))
            text, chosen = f"IF({cells[0]}>=0.5,{yes},{no})", int(shares[0] >= 0.5)
            cells, shares = [f"1-{cells[0]}", cells[0]], [1 - shares[0], shares[0]]
        self._line(name, text, classes[chosen])
        for label, cell, share in zip(classes, cells, shares, strict=True):
            self._line(label, cell, share, "indented", "share")
        bars = {"type": "data_bar", "bar_color": "#C9C1F5", "bar_solid": True}
        ends = {"min_type": "num", "min_value": 0, "max_type": "num", "max_value": 1}
        corners = first, self._right, self._row - 1, self._right
        self._sheet.raw.conditional_format(*corners, bars | ends)
        self._row += 1

    def _highest(self, row: int, count: int) -> str:
        names, values = (xl_range(row, c, row + count - 1, c) for c in (self._left, self._right))
        return f"INDEX({names},MATCH(MAX({values}),{values},0))"

    def _line(
        self, name: str, text: str, value: str | float, left: str = "line", right: str = "answer"
    ) -> None:
        shown = value if isinstance(value, str) or math.isfinite(value) else ""
        self._sheet.write(self._row, self._left, name, left)
        guarded = f'IF({self._status}="",{text},"")'
        self._sheet.formula(self._row, self._right, guarded, shown, f"{right} right")
        self._row += 1
