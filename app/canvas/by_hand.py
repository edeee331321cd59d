"""What menus and gestures do to single neurons, inputs and wires."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from ...engine.layers.dense import Dense
from ...engine.layers.sequences import Embedding, Recurrent
from ...engine.layers.summing import Summing
from ...engine.network import edits, layout, neurons
from ...engine.network.figures import Point
from ...engine.network.graph import Network, Notation
from ...engine.network.habits import usual_neuron
from ...engine.network.links import Mask, Neuron, Place
from ...engine.project import tables
from ...engine.project.edits import with_network
from ...engine.project.project import Project
from ..document import Document, Selection


def add_neuron(document: Document, point: Point | None = None) -> None:
    """Without a point, it takes the free place that is nearest to the network's middle."""

    def added(network: Network) -> Network:
        (left, start), (right, end) = network.input.position, network.output.position
        position = point or ((left + right) / 2, (start + end) / 2)
        network = edits.add_layer(network, replace(usual_neuron(network), position=position))
        return network if point else layout.step_aside(network, [network.layers[-1].id])

    if document.edit_network("Add neuron", added):
        layer = document.project.network.layers[-1]
        document.select(Selection.of_neuron(Neuron(layer.id, layer.units[0])))


def add_input(document: Document, point: Point | None = None) -> None:
    """Without a point, it follows the last input."""

    def last(network: Network) -> Neuron:
        return Neuron(network.input.id, network.input.units[-1])

    def added(project: Project) -> Project:
        network = (project := tables.add_input(project)).network
        placed = layout.place_unit(network, last(network), point) if point else network
        return with_network(project, placed)

    if document.edit("Add input", added):
        document.select(Selection.of_neuron(last(document.project.network)))


def remove(document: Document, neuron: Neuron) -> None:
    if neuron.layer == document.project.network.input.id:
        document.edit("Remove input", lambda project: tables.remove_input(project, neuron.key))
    elif document.edit_network("Remove neuron", lambda n: neurons.remove_unit(n, neuron)):
        document.select(Selection())  # Or a second Del would take the whole layer.


def name_of(project: Project, neuron: Neuron) -> str:
    """What `rename` replaces: for an input or output, the name of its column."""
    layer = project.network.layer(neuron.layer)
    if layer.follows_data:
        return tables.column_of(project, neuron)
    return layer.unit(neuron.key).name or (layer.name if layer.size == 1 else "")


def rename(document: Document, neuron: Neuron, name: str) -> bool:
    if document.project.network.layer(neuron.layer).follows_data:
        return document.edit("Rename column", lambda p: tables.rename_column(p, neuron, name))
    change = partial(neurons.configure_unit, neuron=neuron, name=name)
    return document.edit_network("Rename neuron", change)


def draw_wire(document: Document, source: Neuron, target: Neuron) -> None:
    if document.edit_network("Draw wire", lambda n: neurons.draw_wire(n, source, target)):
        document.select(Selection.of_wire(Place(target, source)))


def cut_wire(document: Document, wire: Place) -> None:
    if document.edit_network(
        "Cut wire", lambda n: neurons.set_wire(n, wire.ends, wire.wire, False)
    ):
        document.select(Selection())  # Or a second Del would take the whole link.


def selected_number(document: Document) -> Place | None:
    """The selected wire's weight, or the selected neuron's bias."""
    selection = document.selection
    place = selection.wire or (Place(selection.neuron) if selection.neuron else None)
    return place if place and document.project.network.has(place) else None


def is_frozen(network: Network, place: Place) -> bool:
    layer = network.layer(place.target.layer)
    if isinstance(layer, Dense) and layer.frozen:
        return True
    link = network.link(place.ends) if place.source else None
    return place.wire in link.frozen if link else layer.unit(place.target.key).frozen


def freeze_number(document: Document, place: Place, frozen: bool) -> None:
    label = f"{_verb(frozen)} {'weight' if place.source else 'bias'}"
    document.edit_network(label, lambda network: neurons.freeze(network, place, frozen))


def freeze_links(document: Document, frozen: bool) -> None:
    def changed(network: Network) -> Network:
        for link in (k for k in network.links if k.ends in document.selection.links):
            network = edits.with_link(network, replace(link, frozen=Mask(frozen)))
        return network

    document.edit_network(f"{_verb(frozen)} link", changed)


def selected_layers(document: Document) -> list[Dense]:
    """Those that have neurons of their own."""
    return [layer for layer in freezable_layers(document) if isinstance(layer, Dense)]


def freezable_layers(document: Document) -> list[Summing | Recurrent | Embedding]:
    """Those that have weights."""
    layers = map(document.project.network.layer, document.selection.layers)
    return [layer for layer in layers if isinstance(layer, Summing | Recurrent | Embedding)]


def freeze_layers(document: Document, frozen: bool) -> None:
    def changed(network: Network) -> Network:
        for layer in freezable_layers(document):
            network = edits.configure(network, layer.id, frozen=frozen)
        return network

    document.edit_network(f"{_verb(frozen)} layer", changed)


def configure(document: Document, label: str, **changes: Any) -> None:
    """Changes the selected neuron."""
    if neuron := document.selection.neuron:
        document.edit_network(label, lambda n: neurons.configure_unit(n, neuron, **changes))


def toggle_numbers(document: Document) -> None:
    numbered = not document.project.network.numbered
    label = "Show numbers" if numbered else "Hide numbers"
    document.edit_network(label, lambda network: replace(network, numbered=numbered))


def set_notation(document: Document, notation: Notation) -> None:
    document.edit_network(f"Draw with {notation}", lambda n: replace(n, notation=notation))


def _verb(frozen: bool) -> str:
    return "Freeze" if frozen else "Thaw"
