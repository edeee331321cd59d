"""The numbers on wires and biases, and the notes of a spotlight."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, QTimer
from PySide6.QtWidgets import (
    QGraphicsScene,
)

from ...engine.basics import Array
from ...engine.network.links import Neuron, Place
from ..colours import mixed
from ..document import Document, Spotlight
from . import values
from .labels import Labels
from .layer_item import LayerItem
from .link_item import ARROW_AT
from .marks import UNDER_VEIL
from .paint import as_complex, as_point
from .placing import FAINT, Room
from .tag import Look, Tag
from .wiring import Wiring

NUMBER_SIZE, FINE_SIZE = 33 + 15j, 48 + 15j  # Kept free for each, so that training never moves one.
SHARES = np.linspace(0.12, 0.88, 20)  # Of a wire's length: where its number may stand.
BEST_SHARE = 0.3
MOST_IN_A_LINK, MOST_NUMBERS, MOST_NOTES = 24, 160, 80
MOST_COVERED = 40  # Square units that a note may hide.
MILLISECONDS = 120  # Between readings during training; no eye follows faster ones.


class Tags(QObject):
    def __init__(
        self,
        scene: QGraphicsScene,
        document: Document,
        layers: dict[int, LayerItem],
        wiring: Wiring,
    ) -> None:
        super().__init__(scene)
        self._scene, self._document, self._layers, self._wiring = scene, document, layers, wiring
        self.labels = Labels(scene, document, layers, wiring)
        self.numbers: dict[Place, Tag] = {}
        self.notes: dict[Neuron | Place, Tag] = {}
        self.whole = Tag()  # Beside a selected wire: a click selects its link.
        scene.addItem(self.whole)
        self._spots: dict[Place, complex] = {}  # Of the numbers that are always shown.
        self._fine = False
        self._later = QTimer(self, singleShot=True, interval=MILLISECONDS)
        self._later.timeout.connect(self._read)

    def number_at(self, point: QPointF) -> Place | None:
        under = (p for p, tag in self.numbers.items() if tag.sceneBoundingRect().contains(point))
        return max(under, key=lambda place: self.numbers[place].zValue(), default=None)

    def spot(self, place: Place) -> complex | None:
        """Where a number stands when it is shown. None if its wire or unit is not drawn."""
        if place in self._spots:
            return self._spots[place]
        if place in self._wiring.drawn:
            item, wire = self._wiring.drawn[place]
            return complex(item.along(wire, [0.45])[0])
        layer = self._layers.get(place.target.layer)
        if place.source or not layer or place.target not in layer.neurons:
            return None
        track = layer.outline.biases.get(layer.neurons.index(place.target))
        lift = 4j if any(layer.outline.captions) else 1j  # Clear of the next unit's name.
        return None if track is None else as_complex(layer.pos() + track.center()) - lift

    def arrange(self) -> None:
        """After anything has moved. A number that finds no room is left out."""
        network, self._spots = self._document.project.network, {}
        self.labels.arrange()
        self._fine = values.is_fine(self._document.project)
        if network.notation == "thresholds" or (network.numbered and network.notation == "biases"):
            small = (item for item in self._layers.values() if not item.outline.is_block)
            for place in (Place(neuron) for item in small for neuron in item.neurons):
                if (spot := self.spot(place)) is not None:
                    self._spots[place] = spot
        if network.numbered:
            spots = self._along_wires(FINE_SIZE if self._fine else NUMBER_SIZE)
            if self._fine and len(spots) < len(self._legible()):  # Rather fewer digits.
                self._fine, spots = False, self._along_wires(NUMBER_SIZE)
            self._spots |= spots
        self.show()

    def _along_wires(self, size: complex) -> dict[Place, complex]:
        room, found = self._room(), {}
        for place in self._legible():
            item, wire = self._wiring.drawn[place]
            spots = item.along(wire, SHARES)
            costs = room.covered(spots, size)
            best = (costs + 2 * room.crossed(spots) + abs(SHARES - BEST_SHARE)).argmin()
            if costs[best] < 12:
                found[place] = complex(spots[best])
                room.take(found[place], size)
        return found

    def _legible(self) -> list[Place]:
        few = {item for item in self._wiring.items if item.present.sum() <= MOST_IN_A_LINK}
        places = [place for place, (item, _) in self._wiring.drawn.items() if item in few]

        def freedom(place: Place) -> tuple[bool, float]:
            """A constant's wires and steep ones cross the most, and so choose first."""
            item, wire = self._wiring.drawn[place]
            return place.source is not None, -float(np.ptp(item.route.points[wire].imag))

        return sorted(places[:MOST_NUMBERS], key=freedom)

    def _room(self) -> Room:
        wires = [self._wiring.drawn[place] for place in self._legible()]
        points = np.array([item.along(wire, np.linspace(0, 1, 30)) for item, wire in wires])
        taken = [area for item in self._layers.values() for area in item.inked()]
        taken += [x.source.translated(x.pos()) for x in self._wiring.constants.values()]
        room = Room(taken + self.labels.areas(), points.reshape(-1, 30))
        for item, wire in wires:
            if item.arrowed:
                room.take(item.along(wire, [ARROW_AT])[0], 9 + 9j, 3 * FAINT)
        return room

    def show(self) -> None:
        """After the selection or the spotlight has changed."""
        selection, spots = self._document.selection, dict(self._spots)
        chosen = selection.wire or (selection.neuron and Place(selection.neuron))
        if chosen and (spot := self.spot(chosen)) is not None:
            spots[chosen] = spot
        for place in self.numbers.keys() - spots.keys():
            self._scene.removeItem(self.numbers.pop(place))
        spotlight = self._document.spotlight or Spotlight()
        lit = {*spotlight.places, *map(Place, spotlight.neurons)}
        for place, spot in spots.items():
            if place not in self.numbers:
                self.numbers[place] = Tag()
                self._scene.addItem(self.numbers[place])
            tag = self.numbers[place]
            tag.setPos(as_point(spot))
            tag.show()
            dimmed = lit and place not in lit
            tag.setZValue(2.3 if place == chosen else UNDER_VEIL if dimmed else 2.2)
        self._read()
        self._show_notes()
        self._show_whole()

    def read_soon(self) -> None:
        if self.numbers and not self._later.isActive():
            self._later.start()

    def _read(self) -> None:
        document, theme = self._document, self._document.theme
        for place, tag in self.numbers.items():
            value, drawn = values.shown(document, place), self._wiring.drawn.get(place)
            text = values.short(value, self._fine)
            if drawn:
                colour = theme.negative if value < 0 else theme.positive if value else theme.muted
                rim = theme.accent if place == document.selection.wire else colour
                locked = bool(drawn[0].frozen[drawn[1]])
                tag.show_look(Look(text, theme.text, theme.surface, rim, locked))
            else:
                text = f"{values.sign(document.project.network, place)} {text}"
                rim = mixed(theme.border, theme.muted, 0.5).name()
                tag.show_look(Look(text, theme.text, theme.surface, rim, pixels=10))

    def _show_whole(self) -> None:
        theme, wire = self._document.theme, self._document.selection.wire
        item = self._wiring.links.get(wire.ends) if wire else None
        self.whole.setVisible(bool(item and item.present.sum() > 1))
        if item and self.whole.isVisible():
            look = Look("Select link", theme.accent, theme.wash, theme.accent, pixels=10)
            area = item.route.bounds.translated(item.pos())
            ys = [y for gap in (12, 28, 44) for y in (area.bottom() + gap, area.top() - gap)]
            spots = area.center().x() + 1j * np.array(ys)
            self.whole.show_look(look)
            self.whole.setPos(as_point(self._freest(self._room_left(), spots, look.size)))

    def _room_left(self) -> Room:
        room = self._room()
        for tag in (*self.numbers.values(), *self.notes.values()):
            cost = 3 * FAINT if tag.zValue() == UNDER_VEIL else 1
            room.take(as_complex(tag.pos()), tag.look.size, cost)
        return room

    def _freest(self, room: Room, spots: Array, size: complex) -> complex:
        """Earlier spots are better, and what lies beyond the network may be out of sight."""
        sight = QRectF()
        for item in self._layers.values():
            sight |= item.sceneBoundingRect()
        beyond = np.maximum(
            abs(spots.real - sight.center().x()) + (size.real - sight.width()) / 2, 0
        ) + np.maximum(abs(spots.imag - sight.center().y()) + (size.imag - sight.height()) / 2, 0)
        costs = room.covered(spots, size + 2 + 2j) + 2 * beyond + np.linspace(0, 8, len(spots))
        return complex(spots[costs.argmin()])

    def _show_notes(self) -> None:
        while self.notes:
            self._scene.removeItem(self.notes.popitem()[1])
        if not (spotlight := self._document.spotlight) or not spotlight.notes:
            return
        theme, room = self._document.theme, self._room_left()
        lit = spotlight.neurons | spotlight.places
        for item, wire in (x for place, x in self._wiring.drawn.items() if place in lit):
            if item.bold:
                room.take(item.along(wire, [ARROW_AT])[0], 10 + 10j, 10 * FAINT)
        noted = [each for each in self._subjects() if spotlight.notes.get(each)]
        first, written = next(iter(spotlight.notes)), Room([], np.empty((0, 0)))
        for subject in sorted(noted, key=lambda x: (x != first, x not in lit))[:MOST_NOTES]:
            ink, ground = (
                (theme.surface, theme.accent) if subject in lit else (theme.text, theme.wash)
            )
            look = Look(spotlight.notes[subject], ink, ground, ground)
            spots = self._beside(subject, look.size)
            # Better fewer notes than any that cannot be read.
            free = written.covered(spots, look.size + 2 + 2j) == 0
            if subject not in lit:
                free &= room.covered(spots, look.size) < MOST_COVERED
            if free.any():
                spot = self._freest(room, spots[free], look.size)
                self._note(subject, look, spot, subject in lit)
                room.take(spot, look.size, 2)
                written.take(spot, look.size)
        for tag in self.numbers.values():
            if tag.zValue() == UNDER_VEIL:
                under = written.covered(np.array([as_complex(tag.pos())]), tag.look.size)
                tag.setVisible(bool(under[0] < MOST_COVERED))

    def _note(self, subject: Neuron | Place, look: Look, spot: complex, lit: bool) -> None:
        self.notes[subject] = tag = Tag()
        tag.show_look(look)
        tag.setZValue(2.5 if lit else 2.4)
        tag.setPos(as_point(spot))
        self._scene.addItem(tag)

    def _subjects(self) -> Iterator[Neuron | Place]:
        neurons = [neuron for item in self._layers.values() for neuron in item.neurons]
        yield from neurons
        yield from dict.fromkeys([*self._wiring.drawn, *map(Place, neurons)])

    def _beside(self, subject: Neuron | Place, size: complex) -> Array:
        """Where a note may stand, the best first."""
        if isinstance(subject, Place) and subject in self._wiring.drawn:
            item, wire = self._wiring.drawn[subject]
            along = item.along(wire, SHARES[np.argsort(abs(SHARES - 0.55))])
            number = self.numbers.get(subject)
            stacked = (
                as_complex(number.pos()) + np.array([-16j, 16j, -16j - 12, 16j - 12])
                if number
                else []
            )
            return np.concatenate(
                [stacked, along, along - 9j, along + 9j, along - 16j, along + 16j]
            )
        neuron = subject.target if isinstance(subject, Place) else subject
        layer = self._layers[neuron.layer]
        row = layer.neurons.index(neuron)
        frame = layer.outline.frame(row).translated(layer.pos())
        level = layer.y() + layer.outline.heights[row] + 20 * isinstance(subject, Place)
        # On the side that its value leaves by, or for an input beside its name.
        reach = 5 + size.real / 2
        x = frame.right() + reach if layer.layer.takes_links else frame.left() - reach
        spots = [complex(x, level + dy) for dy in (-17, 17, -12, 12, 0)]
        if layer.outline.framed.count(layer.outline.framed[row]) == 1:
            spots = [complex(frame.center().x(), frame.bottom() + dy) for dy in (12, 29)] + spots
        return np.array(spots)
