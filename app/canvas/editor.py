"""Typing names and numbers in place."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from ...engine.basics import Refusal
from ...engine.network import edits
from ...engine.network.links import Neuron, Place
from ..document import Selection
from ..text import tip, typed_number
from . import by_hand, values
from .camera import Camera
from .overlays import Hint
from .paint import as_point


class Editor(QLineEdit):
    """Enter takes what was typed, Escape drops it, and Tab goes on to the next of its kind."""

    def __init__(self, view: Camera, hint: Hint) -> None:
        super().__init__(view)
        self._view, self._hint = view, hint
        self._scene, self._document = view.drawing, view.document
        self._take: Callable[[str], bool] | None = None
        self._go_on: Callable[[int], None] | None = None
        self._first, self._centre = "", QPointF()
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.editingFinished.connect(self.commit)
        self.hide()

    def rename_layer(self, id: int) -> None:
        def take(name: str) -> bool:
            return self._document.edit_network("Rename layer", lambda n: edits.rename(n, id, name))

        item = self._scene.layers[id]
        title = item.pos() + QPointF(0, item.outline.header.top() + 9)
        self._open("Layer name", item.layer.name, title, 120, take, None)

    def rename_neuron(self, neuron: Neuron) -> None:
        document, (item, row) = self._document, self._scene.row_of(neuron)
        # Renaming a column changes its unit's key, so the next is found by position.
        position = self._neurons().index(item.neurons[row])

        def go_on(step: int) -> None:
            neurons = self._neurons()
            self.rename_neuron(neurons[(position + step) % len(neurons)])

        document.select(Selection.of_neuron(neuron))
        name, take = (
            by_hand.name_of(document.project, neuron),
            partial(by_hand.rename, document, neuron),
        )
        self._open("Neuron name", name, item.pos() + item.name_area(row).center(), 96, take, go_on)

    def type_number(self, place: Place) -> None:
        document, network = self._document, self._document.project.network

        def take(text: str) -> bool:
            try:
                return values.enter(document, place, typed_number(text))
            except Refusal as refusal:
                document.refuse(refusal)
                return False

        def go_on(step: int) -> None:
            if places := self._places():
                here = places.index(place) if place in places else -1
                self.type_number(places[(here + step) % len(places)])

        document.select(values.selection_of(place))
        spot = self._scene.tags.spot(place)
        centre = self._scene.neuron_area(place.target).center() if spot is None else as_point(spot)
        title = f"{values.term(network, place).name.capitalize()}: {values.subject(network, place)}"
        self._open(title, f"{values.shown(document, place):.6g}", centre, 76, take, go_on)
        self._hint.say(f"{title}\nTab goes to the next", self.geometry().bottomLeft())

    def _neurons(self) -> list[Neuron]:
        layers = self._document.project.network.in_order()
        ordered = sorted(layers, key=lambda layer: layer.position)
        return [neuron for layer in ordered for neuron in self._scene.layers[layer.id].neurons]

    def _places(self) -> list[Place]:
        """As a slide is read: unit by unit, its wires from top to bottom and then its bias."""
        scene, rank = self._scene, {neuron: i for i, neuron in enumerate(self._neurons())}
        wires = [place for place in scene.wiring.drawn if place.source]
        biases = [Place(x.neurons[row]) for x in scene.layers.values() for row in x.outline.biases]

        def order(place: Place) -> tuple[int, float]:
            height = scene.unit_port(place.source).y() if place.source else float("inf")
            return rank[place.target], height

        return sorted(wires + biases, key=order)

    def _open(
        self,
        title: str,
        text: str,
        centre: QPointF,
        width: int,
        take: Callable[[str], bool],
        go_on: Callable[[int], None] | None,
    ) -> None:
        view = self._view
        if not view.viewport().rect().contains(view.mapFromScene(centre)):
            view.fit()
        self._centre = centre
        self.resize(width, self.sizeHint().height())
        self.place()
        self._take, self._go_on, self._first = take, go_on, text
        self.setAccessibleName(title)
        self.setToolTip(tip(title))
        self.setText(text)
        self.selectAll()
        self.show()
        self.setFocus()

    def place(self) -> None:
        view, area = self._view, self.rect()
        area.moveCenter(view.mapFromScene(self._centre))
        area.moveLeft(max(min(area.left(), view.width() - area.width() - 2), 2))
        self.setGeometry(area)

    def commit(self) -> bool:
        """Closes it, and tells whether what was typed has been taken."""
        take, text = self._take, self.text()
        # A number that is shown is rounded, and passing over it must not round the weight.
        touched = self.isModified() or text != self._first
        self.cancel()
        return take is None or not touched or take(text)

    def _confirm(self, step: int) -> None:
        """What is refused stays, to be mended."""
        take, go_on = self._take, self._go_on
        if not self.commit():
            self._take = take
            self.show()
            self.setFocus()
            self.selectAll()
        elif step and go_on:
            go_on(step)

    def cancel(self) -> None:
        if self._take:
            self._take = None
            self._hint.hide()
        if self.hasFocus():
            self._view.setFocus()
        self.hide()

    def focusNextPrevChild(self, forward: bool) -> bool:
        if self._take:
            self._confirm(1 if forward else -1)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancel()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._confirm(0)
        else:
            super().keyPressEvent(event)
        event.accept()
