"""One row whose cells can be changed, its prediction, and what drove it."""

import math
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QHideEvent, QShowEvent
from PySide6.QtWidgets import QFormLayout, QLineEdit, QScrollArea, QWidget

from ...engine.analysis import explanations
from ...engine.analysis.explanations import Drivers
from ...engine.basics import Progress, Refusal, counted
from ...engine.data.features import UNKNOWN
from ...engine.data.preparation import Source
from ...engine.project.model import Model
from ..document import Change, Document
from ..panels.fields import Choice, Choose, NumberField, by_one
from ..runner import Runner
from ..text import number, typed_date, typed_number
from ..widgets import column, explain, holding, label, row
from .cards import titled
from .inquiry import Inquiry
from .ranking import Ranking


class WhatIf(QWidget):
    """While it is seen, its row is the document's example, which flows through the canvas."""

    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__()
        self._document = document
        self._sources: tuple[Source, ...] = ()
        self._cells: list[float] = []
        self.editors: list[Any] = []
        self.row = NumberField(self._take_row, by_one, whole=True, zero="usual")
        explain(
            self.row,
            "Row",
            "Fills the form with a row of the data; 0 takes each column's usual value.",
        )
        self._form = QScrollArea(widgetResizable=True)
        self._form.setObjectName("side")

        self.answer, self._sum = label(look="large"), label(look="quiet", wrap=True)
        self.ranking = Ranking("What drove the prediction")
        content = titled("Prediction", column(self.answer, self.ranking, spacing=2), self._sum)
        self.inquiry = Inquiry(
            document, runner, "Comparing with other rows…", self._explain, content
        )
        self.inquiry.answered.connect(self._show_drivers)
        layout = column(
            titled(
                "What if",
                self._form,
                beside=holding(row(label("Start from row", "quiet"), self.row)),
            ),
            self.inquiry,
            spacing=6,
        )
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        document.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow(Change.PROJECT)

    def hideEvent(self, event: QHideEvent) -> None:
        self._document.show_example(None)

    def _follow(self, change: Change) -> None:
        if Change.PROJECT in change and self.isVisible():
            if (sources := self._document.project.data.preparation.sources) != self._sources:
                self._make_form(sources)
                self._take_row(0)
            self._document.show_example(tuple(self._cells))
        elif change & (Change.THEME | Change.VIEWPOINT) and self.isVisible():
            self.inquiry.ask_again()

    def _make_form(self, sources: tuple[Source, ...]) -> None:
        self._sources, form = sources, QFormLayout()
        form.setContentsMargins(0, 0, 4, 0)
        form.setVerticalSpacing(3)
        self.editors = [
            _editor(source, partial(self._change, i)) for i, source in enumerate(sources)
        ]
        for source, editor in zip(sources, self.editors, strict=True):
            explain(editor, source.name, source.name)
            form.addRow(
                label(
                    self.fontMetrics().elidedText(source.name, Qt.TextElideMode.ElideMiddle, 190)
                ),
                editor,
            )
        self._form.setWidget(holding(form))

    def _take_row(self, number: Any) -> None:
        model, rows = self._document.model, self._document.project.data.table.rows
        if not isinstance(number, int) or not 0 <= number <= rows:
            self._document.refuse(f"The data has {counted(rows, 'row')}.")
            return
        self.row.show_value(number)
        self._set(
            explanations.row_of(model, number - 1) if number else explanations.usual_row(model)
        )

    def _change(self, position: int, value: float | Refusal) -> None:
        if isinstance(value, Refusal):
            self._document.refuse(value)
            value = self._cells[position]
        self._set((*self._cells[:position], value, *self._cells[position + 1 :]))

    def _set(self, cells: tuple[float, ...]) -> None:
        self._cells = list(cells)
        for editor, value in zip(self.editors, cells, strict=True):
            editor.show_value(math.nan if math.isnan(value) else value)
        self._document.show_example(cells)
        self.inquiry.ask_again()

    def _explain(self, model: Model, progress: Progress) -> Drivers:
        target = self._document.viewpoint.target_of(model.project.data)
        return explanations.drivers(model, tuple(self._cells), target)

    def _show_drivers(self, found: Drivers) -> None:
        theme = self._document.theme
        if found.classes:
            title = f"{found.classes[found.answer]}, {found.prediction:.1%}"
            shares, usual = found.shares * 100, f"{found.usual:.1%}"
            unit = f"percentage points of “{found.classes[found.answer]}”"
            colours = QColor(theme.muted), theme.class_colour(found.answer)
        else:
            title = f"{found.target} = {number(found.prediction, 4)}"
            shares, usual, unit = found.shares, number(found.usual, 4), "its own units"
            colours = QColor(theme.negative), QColor(theme.positive)
        self.answer.setText(
            self.answer.fontMetrics().elidedText(
                title, Qt.TextElideMode.ElideMiddle, self.width() - 30
            )
        )
        self.ranking.present(found.columns, shares, theme, colours)
        self._sum.setText(f"What each column adds to the average of {usual}, in {unit}.")


class _CellField(QLineEdit):
    """A number or a date. Left empty, the cell is missing."""

    def __init__(self, source: Source, choose: Choose) -> None:
        super().__init__(placeholderText="missing")
        self._source, self._choose = source, choose
        self.editingFinished.connect(self._take)

    def show_value(self, value: float) -> None:
        shown = value if self._source.type == "date" else float(f"{value:.10g}")
        self.setText(self._source.column(np.zeros(0)).text(shown))

    def _take(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        read = typed_date if self._source.type == "date" else typed_number
        try:
            self._choose(read(self.text()) if self.text().strip() else math.nan)
        except Refusal as refusal:
            self._choose(refusal)


def _editor(source: Source, choose: Choose) -> QWidget:
    if source.numeric:
        return _CellField(source, choose)
    options = [(name, float(position), "") for position, name in enumerate(source.labels)]
    choice = Choice(
        [*options, ("(another)", float(UNKNOWN), ""), ("(missing)", math.nan, "")], choose
    )
    choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return choice
