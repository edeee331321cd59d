"""The weights into a layer, as a table that follows training and takes typed numbers."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from ...engine.analysis.names import BIAS_TERMS, unit_name
from ...engine.basics import Refusal
from ...engine.network.links import Ends, Neuron, Place
from ..canvas import values
from ..controls.tables import EditableCells, TableView
from ..controls.widgets import column, label
from ..document import Change, Document
from ..text import typed_number

NARROWEST_COLUMN = 84


class WeightTable(QDialog):
    """All that enters a layer, or with `only`, one link."""

    def __init__(
        self, parent: QWidget, document: Document, layer: int, only: Ends | None = None
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document, self._layer, self._only = document, layer, only
        self._titles: tuple[list[str], list[str]] = [], []
        self.view = TableView("Weights")
        self._about, self.message = label(wrap=True), label(look="warning", wrap=True)
        self.setLayout(column(self._about, self.view, self.message, margin=12))
        self.view.horizontalHeader().setMinimumSectionSize(NARROWEST_COLUMN)
        QShortcut(QKeySequence.StandardKey.Undo, self, document.undo_stack.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, document.undo_stack.redo)
        document.changed.connect(self._follow)
        self._follow(Change.PROJECT)
        # No larger than it must be, so that the boundary can be watched beside it.
        width = (
            self.view.horizontalHeader().length() + self.view.verticalHeader().sizeHint().width()
        )
        height = self.view.verticalHeader().length()
        self.resize(min(max(width + 44, 320), 680), min(height + 130, 420))

    def _follow(self, change: Change) -> None:
        if Change.PROJECT in change:
            ids = {layer.id for layer in self._document.project.network.layers}
            if Change.OPENED in change or self._layer not in ids:
                self._document.changed.disconnect(self._follow)
                self.view.setModel(None)
                self.close()
                return
            self._arrange()
        if change & (Change.PROJECT | Change.RUN):
            self._about.setText(
                f"From each row's unit to each column's, at epoch "
                f"{self._document.run.kept_epoch:,}. Type into a cell to set it."
            )
            self.view.viewport().update()

    def _arrange(self) -> None:
        network = self._document.project.network
        layer = network.layer(self._layer)
        links = [k for k in network.arriving(layer.id) if self._only in (None, k.ends)]
        givers = [network.layer(link.source) for link in links]
        self._targets = [Neuron(layer.id, key) for key in layer.units]
        self._sources = [None, *(Neuron(each.id, key) for each in givers for key in each.units)]
        across = [unit_name(network, layer, i) for i in range(layer.size)]
        down = [BIAS_TERMS[network.notation].name]
        down += [unit_name(network, each, i) for each in givers for i in range(each.size)]
        title = network.title(links[0]) if self._only and links else layer.name
        self.setWindowTitle(f"Weights of {title}")
        self.message.hide()
        # A new model would lose the place of whoever is typing their way down a column.
        if (across, down) != self._titles:
            self._titles = across, down
            self.view.show_cells(EditableCells(across, down, self._cell, self._exists, self._enter))

    def _place(self, row: int, unit: int) -> Place:
        return Place(self._targets[unit], self._sources[row])

    def _exists(self, row: int, unit: int) -> bool:
        return self._document.project.network.has(self._place(row, unit))

    def _cell(self, row: int, unit: int) -> str:
        if not self._exists(row, unit):
            return "no wire" if row else "none"
        return f"{values.shown(self._document, self._place(row, unit)):.6g}"

    def _enter(self, row: int, unit: int, text: str) -> None:
        try:
            values.enter(self._document, self._place(row, unit), typed_number(text))
        except Refusal as refusal:
            self.message.setText(str(refusal))
            self.message.show()
