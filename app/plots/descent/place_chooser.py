"""Chooses one weight or bias by the units at its two ends, so that no list grows long."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ....engine.analysis.landscape.pairs import sources, targets
from ....engine.analysis.names import BIAS_TERMS, shown_name
from ....engine.network.graph import Network
from ....engine.network.links import Neuron, Place
from ...controls.widgets import button, row
from ..controls import Chooser, Label


def _is_wire(network: Network, place: Place) -> bool:
    return bool(place.source) or network.notation == "constant input"


def source_name(network: Network, place: Place) -> str:
    if place.source:
        return shown_name(network, place.source)
    term = BIAS_TERMS[network.notation]
    return f"constant {term.brief}" if _is_wire(network, place) else term.name


def place_name(network: Network, place: Place) -> str:
    wired = _is_wire(network, place)
    target = shown_name(network, place.target)
    return f"{source_name(network, place)} {'→' if wired else 'of'} {target}"


class PlaceChooser(QWidget):
    chosen = Signal(object)

    def __init__(self, axis: str) -> None:
        super().__init__()
        self.source = Chooser(f"{axis}: from", "Where the wire comes from, or the unit's bias.")
        self.target = Chooser(f"{axis}: to", "The unit that the weight belongs to.")
        self.take = button("Use selected", "Puts what is selected on the canvas on this axis.")
        self.take.setObjectName("link")
        self.take.setStyleSheet("padding: 0 2px; font-size: 11px")
        caption = Label("note", axis.lower())
        caption.setFixedWidth(38)
        layout = row(caption, self.source, Label("note", "→"), self.target, self.take, spacing=4)
        for each in (self.source, self.target):
            layout.setStretchFactor(each, 1)
        self.setLayout(layout)
        self._shown: tuple[Network, Place] | None = None
        self._sources: list[Place] = []
        self._targets: list[Neuron] = []
        self._offered: Place | None = None
        self.source.activated.connect(lambda index: self.chosen.emit(self._sources[index]))
        self.target.activated.connect(self._choose_target)
        self.take.clicked.connect(lambda: self.chosen.emit(self._offered))

    def present(self, network: Network, place: Place, offered: Place | None) -> None:
        self._offered = offered
        self.take.setVisible(offered is not None)
        if self._shown != (network, place):
            self._shown = network, place
            self._sources, self._targets = sources(network, place.target), targets(network)
            self._names = (
                [source_name(network, each) for each in self._sources],
                [shown_name(network, each) for each in self._targets],
            )
        self.source.offer(self._names[0], self._sources.index(place))
        self.target.offer(self._names[1], self._targets.index(place.target))

    def _choose_target(self, index: int) -> None:
        assert self._shown
        (network, place), target = self._shown, self._targets[index]
        options, alike = sources(network, target), place._replace(target=target)
        self.chosen.emit(alike if alike in options else options[0])
