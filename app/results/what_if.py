"""One row whose cells can be changed, its prediction, and what drove it."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from ...engine.analysis.explanations import Drivers, drivers, prediction, row_of, stops, usual_row
from ...engine.basics import Refusal, counted
from ...engine.data.dataset import Dataset
from ..controls.fields import NumberField, by_one
from ..controls.widgets import column, explain, holding, label, row
from ..document import Change, Document
from ..runner import Runner
from .cards import CardPair, Scrolled, titled
from .cells import CellForm
from .choosers import TargetChooser
from .inquiry import Inquiry
from .prediction import Answer, DriverBars

TALLEST_FORM, SLIDER_AND_MARGINS = 214, 70
ROW_HELP = "Fills the form with a row of the data; 0 takes each column's usual value."
PREDICTED_ANEW = Change.PROJECT | Change.RUN | Change.EXAMPLE | Change.VIEWPOINT | Change.THEME


class WhatIf(CardPair):
    """While it is seen, its row is the document's example, which flows through the canvas."""

    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__()
        self._document = document
        self._data: Dataset | None = None  # That the form was made for.
        self._cells: tuple[float, ...] = ()
        self._number = 0  # Of the row that the form was filled with.
        self.row = NumberField(self._take_row, by_one, whole=True, zero="usual")
        explain(self.row, "Row", ROW_HELP)
        self._start = holding(row(label("Start from row", "quiet"), self.row))
        self._form_area = Scrolled(QWidget(), TALLEST_FORM)
        self.target, self.answer = TargetChooser(document, "of"), Answer()
        self.drivers = DriverBars()
        self.inquiry = Inquiry(
            document,
            runner,
            "Comparing with other rows…",
            drivers,
            self.drivers,
            self._show_drivers,
            lambda: (self._current_cells(), self.target.position),
        )
        asked = column(
            titled("What if", self._form_area, beside=self._start),
            titled("Prediction", self.answer, beside=self.target),
            spacing=6,
        )
        asked.setStretch(0, 1)
        self.hold(holding(asked), titled("What drove it", self.inquiry))
        self.share_height(0, 1)
        self.target.refresh()
        document.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow(Change.PROJECT)

    def hideEvent(self, event: QHideEvent) -> None:
        self._document.show_example(None)

    def _current_cells(self) -> tuple[float, ...]:
        """The form's, unless it has yet to follow a change of data."""
        fits = self._data is self._document.project.data
        return self._cells if fits else usual_row(self._document.model)

    def _follow(self, change: Change) -> None:
        # It can hear of other data before its tab is taken away.
        if not (self.isVisible() and change & PREDICTED_ANEW and self._document.project.tabular):
            return
        if self._data is not self._document.project.data:
            self._make_form()
        elif Change.PROJECT in change:
            self._document.show_example(self._cells)
        else:
            self._predict()

    def _make_form(self) -> None:
        self._data = data = self._document.project.data
        self.form = CellForm(data.preparation.sources, stops(self._document.model), self._change)
        self._form_area.setWidget(self.form)
        self._form_area.updateGeometry()
        self.need_width(self.form.minimumSizeHint().width() + SLIDER_AND_MARGINS)
        self._start.setVisible(data.table.rows > 0)
        self._take_row(0)

    def _take_row(self, number: float | Refusal) -> None:
        model, rows = self._document.model, self._document.project.data.table.rows
        if not isinstance(number, int) or not 0 <= number <= rows:
            self._document.refuse(f"The data has {counted(rows, 'row')}, numbered from 1.")
            return
        self.row.show_value(number)
        self._number = number
        self._cells = row_of(model, number - 1) if number else usual_row(model)
        for editor, value in zip(self.form.editors, self._cells, strict=True):
            editor.show_value(value)
        self._document.show_example(self._cells)

    def _change(self, position: int, value: float | Refusal) -> None:
        if isinstance(value, Refusal):
            self._document.refuse(value)
        else:
            self._cells = (*self._cells[:position], value, *self._cells[position + 1 :])
            self._document.show_example(self._cells)
        self.form.editors[position].show_value(self._cells[position])

    def _predict(self) -> None:
        """One row is quick, so it is predicted on the spot, also during training."""
        try:
            found = prediction(self._document.model, self._cells, self.target.position)
        except Refusal as refusal:
            self.answer.refuse(str(refusal))
        else:
            self.answer.present(found, self._note(found.target), self._document.theme)

    def _note(self, target: str) -> str:
        if self._document.model.untrained:
            return "The network has not been trained yet."
        if not self._number:
            return ""
        cells = self._document.project.data.table[target]
        wanted = cells.text(cells.values[self._number - 1]) or "missing"
        return f"In the data, the target of row {self._number:,} is {wanted}."

    def _show_drivers(self, found: Drivers) -> None:
        document = self._document
        self.drivers.present(found, self._current_cells(), document.project.data, document.theme)
