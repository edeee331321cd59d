"""What the views tell each other: what has changed, what is selected or pointed at, and notices."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Flag, auto

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...engine.analysis.geometry.plane import Viewpoint
from ...engine.basics import Array, Refusal
from ...engine.network.graph import Network
from ...engine.network.links import Ends, Neuron, Place
from ..theme import LIGHT, Theme


class Change(Flag):
    OPENED = auto()  # Another project altogether; comes with PROJECT and RUN.
    PROJECT = auto()
    RUN = auto()  # Weights or history, up to 30 times a second.
    MAPS = auto()
    MEASURES = auto()
    SELECTION = auto()
    HOVER = auto()
    VIEWPOINT = auto()
    EXAMPLE = auto()
    ROW = auto()
    DRAWING = auto()
    SPOTLIGHT = auto()
    THEME = auto()
    SAVED = auto()
    LESSON = auto()  # Its step, or what the student has achieved.
    REWIND = auto()  # The epoch that is asked for, or the earlier runs.


@dataclass(frozen=True)
class Selection:
    layers: frozenset[int] = frozenset()
    links: frozenset[Ends] = frozenset()
    # One of the only layer's units, or one of the only link's wires, may be singled out.
    neuron: Neuron | None = None
    wire: Place | None = None

    @classmethod
    def of_neuron(cls, neuron: Neuron) -> "Selection":
        return cls(layers=frozenset({neuron.layer}), neuron=neuron)

    @classmethod
    def of_wire(cls, wire: Place) -> "Selection":
        return cls(links=frozenset({wire.ends}), wire=wire)

    def within(self, network: Network) -> "Selection":
        return Selection(
            self.layers & {layer.id for layer in network.layers},
            self.links & {link.ends for link in network.links},
            self.neuron if self.neuron and network.holds(self.neuron) else None,
            self.wire if self.wire and network.has(self.wire) else None,
        )


@dataclass(frozen=True)
class Spotlight:
    """What a view points at on the canvas. The rest of the network steps back meanwhile."""

    neurons: frozenset[Neuron] = frozenset()
    places: frozenset[Place] = frozenset()  # Wires and biases.
    backward: bool = False  # Whether it is about the way from the loss to the inputs.
    # Short texts to stand beside neurons, wires and biases, lit or not.
    notes: Mapping[Neuron | Place, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Stepping(Spotlight):
    """What the stepper tells the other views for as long as it is open."""

    row: int | None = None  # The table's row that is in play.
    hides_answers: bool = False


@dataclass(frozen=True)
class Notice:
    """A sentence for the user, with a remedy if there is one."""

    text: str
    problem: bool = False
    remedy: tuple[str, Callable[[], object]] | None = None
    # It outlasts edits and other notices, until the user closes it or it is withdrawn.
    standing: bool = False
    of_draft: bool = False  # The lesson editor, which may cover the banner, shows it too.


class Attention(QObject):
    """The part of a document that is neither saved nor undone."""

    changed = Signal(Change)
    noticed = Signal(Notice)
    withdrawn = Signal(Notice)

    def __init__(self) -> None:
        super().__init__()
        self.theme: Theme = LIGHT
        self._look_afresh()

    def _look_afresh(self) -> None:
        self.selection = Selection()
        self.hovered: tuple[int, int] | None = None  # A layer's id, and a unit's position in it.
        self.viewpoint = Viewpoint()
        self.example: tuple[float, ...] | None = None  # A row whose values the canvas shows.
        # The picture or sequence of the data that views explain. None leaves the choice to them.
        self.row: int | None = None
        self.drawing: Array | None = None  # A picture that the canvas shows in place of that row.
        self.spotlight: Spotlight | None = None

    @property
    def stepping(self) -> Stepping | None:
        return self.spotlight if isinstance(self.spotlight, Stepping) else None

    def refuse(self, reason: Refusal | str) -> None:
        self.noticed.emit(Notice(str(reason), problem=True))

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.changed.emit(Change.SELECTION)

    def hover(self, unit: tuple[int, int] | None) -> None:
        if unit != self.hovered:
            self.hovered = unit
            self.changed.emit(Change.HOVER)

    def look(self, viewpoint: Viewpoint) -> None:
        self.viewpoint = viewpoint
        self.changed.emit(Change.VIEWPOINT)

    def show_example(self, cells: tuple[float, ...] | None) -> None:
        self.example = cells
        self.changed.emit(Change.EXAMPLE)

    def choose_row(self, row: int | None) -> None:
        if row != self.row:
            self.row = row
            self.changed.emit(Change.ROW)

    def show_drawing(self, picture: Array | None) -> None:
        if not np.array_equal(np.asarray(picture), np.asarray(self.drawing)):
            self.drawing = picture
            self.changed.emit(Change.DRAWING)

    def point_at(self, spotlight: Spotlight | None) -> None:
        if spotlight != self.spotlight:
            self.spotlight = spotlight
            self.changed.emit(Change.SPOTLIGHT)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.changed.emit(Change.THEME)
