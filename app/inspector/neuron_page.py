"""A selected neuron."""

from typing import Any

from msgspec.structs import replace

from ...engine.analysis.names import BIAS_TERMS, shown_name
from ...engine.layers.dense import Dense
from ...engine.network.links import Neuron, Place
from ...engine.project.tables import column_of
from ..canvas import by_hand
from ..controls.form import Form, captioned
from ..controls.widgets import STRETCH, button, column, holding, row
from ..dialogs.numbers import show_scaling
from ..document import Document, Selection
from .layer_page import meaning_of_x
from .page import NameField, Page, switch
from .weight_editor import WeightEditor


class NeuronPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name = NameField("The neuron's name, or that of its column.", self._rename)
        self.form = Form(self._configure, document.refuse, ["activation"], across=True)
        self.bias = WeightEditor(document)
        self.no_bias = switch(
            "No bias", "The neuron has no bias, so its threshold is 0.", self._unbias
        )
        self.frozen = switch("Frozen", "Training leaves its bias or threshold alone.", self._freeze)
        self.off = switch("Off", "The neuron gives 0, as if it had died.", self._switch_off)
        line = row(self.form, self.bias, column(self.no_bias, self.frozen, spacing=0), self.off)
        line.setStretchFactor(self.bias, 1)
        self._of_dense = holding(line)
        scaling = button("Scaling…", "Shows how inputs are scaled.", self._show_scaling)
        self._of_input = holding(row(STRETCH, scaling))
        whole = row(captioned("Name", self.name))
        for rest in (self._of_dense, self._of_input):
            whole.addWidget(rest, 1)
        self.arrange(whole)

    def present(self) -> str:
        project, neuron = self.document.project, self.document.selection.neuron
        assert neuron
        self._neuron, network = neuron, project.network
        layer = network.layer(neuron.layer)
        is_column = layer.follows_data and project.tabular
        self.name.show_value(
            column_of(project, neuron) if is_column else shown_name(network, neuron)
        )
        self.name.setEnabled(is_column or not layer.follows_data)
        self._of_dense.setVisible(isinstance(layer, Dense))
        self._of_input.setVisible(not isinstance(layer, Dense))
        if not isinstance(layer, Dense):
            return f"The input “{neuron.key}” takes its value from each row of the data."
        unit, biased = layer.unit(neuron.key), network.has(Place(neuron))
        self.form.show_value(replace(layer, activation=unit.activation or layer.activation))
        self.bias.present(Place(neuron))
        self.no_bias.show_value(not biased)
        self.frozen.show_value(unit.frozen or layer.frozen)
        self.frozen.setEnabled(biased)
        self.off.show_value(unit.off)
        self.off.setVisible(not layer.follows_data)
        if unit.off:
            return "It is switched off: it gives 0, and keeps its weights."
        x = meaning_of_x(self.document, layer, biased)
        return f"It gives {layer.function(unit).formula}, where x is {x}."

    def follow_run(self) -> None:
        if self.bias.isVisible():
            self.bias.follow()

    def _rename(self, name: str) -> None:
        document, neuron = self.document, self._neuron
        layer = document.project.network.layer(neuron.layer)
        if by_hand.rename(document, neuron, name) and layer.follows_data:
            # Its key is its name, so it has to be found again.
            key = document.project.network.layer(layer.id).units[layer.units.index(neuron.key)]
            document.select(Selection.of_neuron(Neuron(layer.id, key)))

    def _configure(self, title: str, **changes: Any) -> None:
        by_hand.configure(self.document, title, **changes)

    def _unbias(self, without: bool) -> None:
        name = BIAS_TERMS[self.document.project.network.notation].name
        self._configure(f"{'Remove' if without else 'Add'} {name}", biased=not without)

    def _freeze(self, frozen: bool) -> None:
        by_hand.freeze_number(self.document, Place(self._neuron), frozen)

    def _switch_off(self, off: bool) -> None:
        self._configure("Switch off" if off else "Switch on", off=off)

    def _show_scaling(self) -> None:
        show_scaling(self.window(), self.document.model)
