"""The Neuron pane: a unit's activation, a lone neuron's equation, and the living original."""

from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from ...engine.analysis.equation import has_least_squares, is_one_neuron
from ...engine.network.links import Neuron
from ..controls.widgets import column, label, row
from ..document import Change, Document
from ..plots.controls import Tabs
from ..plots.view import View
from ..runner import Runner
from .activation_plot import ActivationPlot
from .biology import Biology
from .equation_sheet import EquationSheet

TABS = {
    "Activation": "The unit's output and slope, and where its sums over the rows fall.",
    "Equation": "What this one neuron computes, in the data's own units.",
    "Biology": "A nerve cell beside the artificial neuron that is modelled on it.",
}
ACTIVATION, EQUATION, BIOLOGY = range(len(TABS))


class NeuronView(View):
    follows = Change.PROJECT | Change.RUN | Change.SELECTION
    rest = 150

    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__(document, "Neuron")
        self.title, self.tabs = label(look="title", wrap=True), Tabs(TABS)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.activation = ActivationPlot(document)
        self.equation = EquationSheet(document, runner)
        self.biology = Biology(document)
        self._regression = False
        self._pages = QStackedWidget()
        for page in (self.activation, self.equation, self.biology):
            self._pages.addWidget(page)
        header = row(self.title, self.tabs, spacing=2)
        header.setStretch(0, 1)
        layout = column(header, self._pages, spacing=2)
        layout.setStretch(1, 1)
        layout.setContentsMargins(6, 2, 4, 2)
        self.setLayout(layout)
        self.tabs.chosen.connect(self.redraw)

    def show_tab(self, index: int) -> None:
        self.tabs.buttons[index].click()

    def refresh(self, change: Change) -> None:
        if Change.PROJECT in change:
            self._offer_tabs()
        self._pages.setCurrentIndex(tab := self.tabs.index)
        if tab == ACTIVATION:
            self.title.setText(self.activation.present(self._neuron()))
        elif tab == EQUATION:
            self.title.setText(self.equation.present())
        else:
            self.title.setText("Nerve cell and neuron")
            self.biology.update()

    def _offer_tabs(self) -> None:
        network = self.document.project.network
        lone = self.document.project.simple and is_one_neuron(network)
        regression = lone and has_least_squares(network)
        self.tabs.buttons[EQUATION].setVisible(lone)
        if regression and not self._regression:  # A straight line has little to show.
            self.tabs.buttons[EQUATION].setChecked(True)
        elif self.tabs.index == EQUATION and not lone:
            self.tabs.buttons[ACTIVATION].setChecked(True)
        self._regression = regression

    def _neuron(self) -> Neuron | None:
        """The one that is selected, or the only one of the selected layer or of the output."""
        network, selection = self.document.project.network, self.document.selection
        layers = selection.layers
        layer = network.layer(min(layers)) if len(layers) == 1 else network.output
        if selection.wire:
            return selection.wire.target
        return selection.neuron or (Neuron(layer.id, layer.units[0]) if layer.size == 1 else None)
