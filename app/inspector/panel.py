"""The settings and numbers of whatever is selected on the canvas."""

from typing import Any

from PySide6.QtWidgets import QFrame, QLineEdit

from ...engine.basics import Refusal, counted
from ...engine.layers.dense import Dense, Layer
from ...engine.network import edits
from ...engine.network.graph import Link
from ...engine.training.objective import loss_in_words
from ..controls.fields import NumberField, by_one
from ..controls.form import Form, captioned
from ..controls.widgets import button, column, explain, holding, label, row
from ..dialogs.numbers import show_link, show_scaling, show_units
from ..document import Change, Document

HINT = (
    "Drag a layer from the left onto a link to insert it. "
    "Click a layer or a link to see its settings and numbers."
)


class Inspector(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setFixedHeight(82)
        self._document = document
        self._layer: Layer | None = None
        self._link: Link | None = None

        self.name = QLineEdit(maxLength=60)
        self.name.setFixedWidth(110)
        explain(self.name, "Name", "The layer's name, on the canvas and in exports.")
        self.name.editingFinished.connect(self._rename)
        self.name.returnPressed.connect(self.name.clearFocus)
        self.size_field = NumberField(self._resize, by_one, whole=True)
        explain(self.size_field, "Units", "How many neurons the layer has.")
        self.form = Form(self._configure, document.refuse, across=True)
        self._size_cell = captioned("Units", self.size_field)
        self._layer_fields = holding(
            row(captioned("Name", self.name), self._size_cell, self.form, spacing=10)
        )

        self._title, self._detail = label(look="title"), label(look="quiet", wrap=True)
        self.numbers = button("", "Shows every number of what is selected.", self._show_numbers)
        top = row(self._layer_fields, self._title, None, self.numbers)
        layout = column(None, top, self._detail, None, spacing=2)
        layout.setContentsMargins(12, 4, 12, 4)
        self.setLayout(layout)
        document.changed.connect(self._follow)
        self._follow(Change.SELECTION)

    def _follow(self, change: Change) -> None:
        if not change & (Change.SELECTION | Change.PROJECT):
            return
        project, selection = self._document.project, self._document.selection
        layers, links = list(selection.layers), list(selection.links)
        self._layer = project.network.layer(layers[0]) if len(layers) == 1 and not links else None
        self._link = project.network.link(links[0]) if len(links) == 1 and not layers else None
        self._layer_fields.setVisible(self._layer is not None)
        self._title.setVisible(self._layer is None)
        self.numbers.setVisible(bool(self._layer or self._link))
        self.numbers.setText("Scaling…" if self._layer and not self._layer.bias else "Weights…")
        problems = [
            p.text for p in project.problems if p.layer in layers or (p.blocks and not links)
        ]
        if self._layer:
            detail = self._show_layer(self._layer)
        elif self._link:
            self._title.setText(project.network.title(self._link))
            present = project.network.present(self._link)
            detail = f"{int(present.sum()):,} of {counted(present.size, 'wire')} present."
        elif layers or links:
            self._title.setText(
                f"{counted(len(layers), 'layer')} and {counted(len(links), 'link')}"
            )
            detail = "Drag them, copy them or delete them."
        else:
            loss = loss_in_words(project.network.output.activation, project.settings.loss)
            self._title.setText(f"Loss = {loss}")
            penalty = project.settings.penalty.formula
            detail = f"Training adds the penalty {penalty}.\n{HINT}" if penalty else HINT
        self._detail.setText(problems[0] if problems else detail)
        self._detail.setObjectName("warning" if problems else "quiet")
        self._detail.style().polish(self._detail)

    def _show_layer(self, layer: Layer) -> str:
        self.name.setText(layer.name)
        self.size_field.show_value(layer.size)
        self.size_field.setEnabled(not layer.follows_data)
        self.form.show_value(layer)
        if isinstance(layer, Dense):
            return f"Each unit gives {layer.activation.formula}, where x is weighted sum + bias."
        return layer.help()

    def _rename(self) -> None:
        if (layer := self._layer) and (name := self.name.text()) != layer.name:
            self.name.setText(layer.name)
            self._document.edit_network("Rename", lambda net: edits.rename(net, layer.id, name))

    def _resize(self, size: Any) -> None:
        if isinstance(size, Refusal) or not isinstance(size, int):
            self._document.refuse("The number of units must be a whole number.")
        elif layer := self._layer:
            self._document.edit_network("Change units", lambda n: edits.resize(n, layer.id, size))

    def _configure(self, title: str, **changes: Any) -> None:
        if layer := self._layer:
            self._document.edit_network(title, lambda n: edits.configure(n, layer.id, **changes))

    def _show_numbers(self) -> None:
        model = self._document.model
        if self._link:
            show_link(self, model, self._link)
        elif self._layer and self._layer.bias:
            show_units(self, model, self._layer)
        else:
            show_scaling(self, model)
