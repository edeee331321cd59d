"""A lone neuron's whole equation, and its coefficients, beside least squares if it is linear."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QScrollArea, QWidget

from ...engine.analysis.equation import Equation, LeastSquares, equation, has_least_squares
from ...engine.data.splits import Part
from ...engine.project.project import Project
from ..controls.tables import Cells, TableView
from ..controls.widgets import column, label
from ..document import Document
from ..jobs import Work
from ..runner import Runner
from ..text import number
from .equation_text import DIGITS, spelled


class EquationSheet(QWidget):
    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__()
        self._document = document
        self._fit: LeastSquares | None = None
        self._fitted: object = None
        self._columns: list[Equation | None] = []
        self._titles: tuple[list[str], list[str]] = [], []
        self.text, self.note = label(wrap=True), label(look="quiet", wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.text.setObjectName("equation")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setObjectName("side")
        scroll.setWidget(self.text)
        scroll.setMinimumHeight(36)
        self.table = TableView("Coefficients")
        self.table.verticalHeader().setDefaultSectionSize(21)
        self.table.verticalHeader().setMaximumWidth(150)
        layout = column(spacing=3)
        for widget, share in ((scroll, 2), (self.table, 5), (self.note, 0)):
            layout.addWidget(widget, share)
        self.setLayout(layout)
        self._work = Work(self, runner, quiet=True)
        self._work.finished.connect(self._take)

    def present(self) -> str:
        """Gives the title."""
        project, weights = self._document.project, self._document.run.weights
        own = equation(project, weights)
        # Lines break between terms, not within them.
        self.text.setText(spelled(own, project).replace(" · ", "\N{NBSP}·\N{NBSP}"))
        self._columns, note = [own], "In the data's own units."
        if has_least_squares(project.network) and project.data.count(Part.TRAIN):
            fit = self._least_squares(project)
            self._columns.append(fit.nearest(weights) if fit else None)
            note += " Both are fitted to the training rows."
            if fit and not fit.unique:
                note += " Inputs repeat one another, so many fits are as good; this is the nearest."
        titles = ["Neuron", "Least squares"][: len(self._columns)], ["intercept", *own.inputs]
        if titles != self._titles:
            self._titles = titles
            self.table.show_cells(Cells(*titles, self._cell))
            self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.viewport().update()
        self.note.setText(note)
        return own.title

    def _cell(self, row: int, side: int) -> str:
        if (found := self._columns[side]) is None:
            return "…"
        return number(found.coefficients[row - 1] if row else found.intercept, DIGITS)

    def _least_squares(self, project: Project) -> LeastSquares | None:
        """None until it has been worked out, beside the window."""
        network = project.network
        wiring = [link.present for link in network.links], network.output.has_bias().tolist()
        subject = project.data, project.readout, wiring
        if subject != self._fitted:
            self._fit, self._fitted = None, subject
            self._work.start(partial(LeastSquares, project))
        return self._fit

    def _take(self, fit: LeastSquares) -> None:
        self._fit = fit
        if has_least_squares(self._document.project.network):
            self.present()
