"""What menus, shortcuts and gestures do to the drawn network."""

from collections.abc import Callable

from msgspec.structs import replace

from ...engine.basics import Refusal
from ...engine.layers.catalogue import Layer
from ...engine.network import edits, habits, layout
from ...engine.network.figures import Point
from ...engine.network.graph import Network
from ...engine.network.links import Ends, Link, Mask
from ..document import Document, Selection
from . import by_hand, clipboard


def select_all(document: Document) -> None:
    document.select(Selection(frozenset(layer.id for layer in document.project.network.layers)))


def select_whole(document: Document) -> None:
    """From a neuron to its layer, or from a wire to its link."""
    document.select(Selection(document.selection.layers, document.selection.links))


def select_further(document: Document, step: int) -> None:
    """Adds the layer to the right of the selection, or for a step of −1 the one to its left."""
    layers = layout.in_reading_order(document.project.network)[::step]
    ids, selected = [layer.id for layer in layers], document.selection.layers
    following = ids[(max(map(ids.index, selected), default=-1) + 1) % len(ids)]
    document.select(Selection(selected | {following}))


def delete(document: Document) -> None:
    ids, links = _editable(document), document.selection.links

    def deleted(network: Network) -> Network:
        rest = edits.remove_layers(edits.disconnect(network, links), ids)
        return layout.closed_up(network, rest) if ids else rest

    if document.selection.wire:
        by_hand.cut_wire(document, document.selection.wire)
    elif document.selection.neuron:
        by_hand.remove(document, document.selection.neuron)
    elif ids or links:
        document.edit_network("Delete", deleted)
    else:
        document.refuse("Select a layer or a link to delete.")


def copy(document: Document) -> bool:
    try:
        clipboard.put(document.project.network, document.selection)
    except Refusal as refusal:
        document.refuse(refusal)
        return False
    return True


def cut(document: Document) -> None:
    if copy(document):
        delete(document)


def paste(document: Document) -> None:
    _add(document, "Paste", clipboard.pasted)


def duplicate(document: Document) -> None:
    """As copy and paste, but the clipboard keeps what it has."""
    _add(
        document,
        "Duplicate",
        lambda n: clipboard.added(n, clipboard.piece_of(n, document.selection)),
    )


def grow(document: Document, by: int) -> None:
    sized = [layer.id for layer in _selected(document) if layer.sized]
    if ids := sized or _editable(document):
        resize(document, ids, by)
    else:
        document.refuse("Select a hidden layer to change its number of units.")


def resize(document: Document, ids: list[int], by: int) -> None:
    def resized(network: Network) -> Network:
        for id in ids:
            network = edits.resize(network, id, network.layer(id).size + by)
        return network

    document.edit_network("Add a unit" if by > 0 else "Remove a unit", resized)


def mend(document: Document, remedy: tuple[str, Network] | None) -> None:
    if remedy:
        title, mended = remedy
        document.edit_network(title, lambda _: mended)


def tidy(document: Document) -> None:
    document.edit_network("Tidy layout", layout.tidy)


def connect(document: Document, source: int, target: int) -> None:
    if document.edit_network("Link layers", lambda n: edits.connect(n, source, target)):
        document.select(Selection(links=frozenset({(source, target)})))


def connect_selected(document: Document) -> None:
    layers = _selected(document)
    if len(layers) == 2:
        connect(document, layers[0].id, layers[1].id)
    else:
        document.refuse("Select two layers to link them.")


def incomplete_links(document: Document) -> list[Link]:
    """The selected links that lack wires."""
    links = (k for k in document.project.network.links if k.ends in document.selection.links)
    return [link for link in links if link.present != Mask(True) and link.source != link.target]


def restore_wires(document: Document) -> None:
    def restored(network: Network) -> Network:
        for link in incomplete_links(document):
            network = edits.with_link(network, link.whole())
        return edits.checked(network)

    document.edit_network("Restore wires", restored)


def add_layer(document: Document, layer: Layer) -> None:
    """Into the selected link, else after the selected layer, else just before the output."""
    network = document.project.network
    givers = [each for each in _selected(document) if each.gives_links]
    if ends := habits.place_for(
        network, layer, document.selection.layers, document.selection.links
    ):
        insert_layer(document, layer, ends)
    elif document.selection.links:
        insert_layer(document, layer, min(document.selection.links))
    elif givers and (leaving := network.leaving(givers[-1].id)):
        insert_layer(document, layer, _shortest(network, leaving))
    elif givers:
        _append_layer(document, layer, givers[-1])
    elif arriving := network.arriving(network.output.id):
        insert_layer(document, layer, _shortest(network, arriving))
    else:
        _bridge_to_output(document, layer)


def place_layer(document: Document, layer: Layer, position: Point) -> None:
    placed = replace(layer, position=position)
    _add(document, "Add layer", lambda n: edits.add_layer(n, habits.dropped(n, placed, ())))


def insert_layer(document: Document, layer: Layer, ends: Ends) -> None:
    placed = replace(layer, position=_place_in(document.project.network, ends))
    _add(document, "Insert layer", lambda network: habits.inserted(network, placed, ends))


def splice(document: Document, id: int, ends: Ends) -> None:
    """Puts a layer that has no links yet in the place of a link."""

    def spliced(network: Network) -> Network:
        network = edits.move(edits.disconnect(network, [ends]), {id: _place_in(network, ends)})
        network = edits.connect(edits.connect(network, ends[0], id), id, ends[1])
        return layout.step_aside(layout.make_room(network, id), [id])

    document.edit_network("Insert layer", spliced)


def _append_layer(document: Document, layer: Layer, giver: Layer) -> None:
    def appended(network: Network) -> Network:
        network = edits.add_layer(
            network, replace(habits.dropped(network, layer, [giver]), position=giver.position)
        )
        id = network.layers[-1].id
        return layout.make_room(edits.connect(network, giver.id, id), id)

    _add(document, "Add layer", appended)


def _bridge_to_output(document: Document, layer: Layer) -> None:
    """Nothing reaches the output, so the new layer joins it to the furthest that is fed."""
    network = document.project.network
    fed = network.downstream(network.input.id)
    ends = max(fed, key=lambda id: network.layer(id).position), network.output.id
    insert_layer(document, layer, ends)


def _add(document: Document, label: str, change: Callable[[Network], Network]) -> None:
    """Makes an edit that adds layers, keeps them clear of the others, and selects them."""
    count = len(document.project.network.layers)

    def added(network: Network) -> frozenset[int]:
        return frozenset(layer.id for layer in network.layers[count:])

    def placed(network: Network) -> Network:
        network = change(network)
        return layout.step_aside(network, added(network))

    if document.edit_network(label, placed):
        document.select(Selection(added(document.project.network)))


def _place_in(network: Network, ends: Ends) -> Point:
    (left, start), (right, end) = (network.layer(id).position for id in ends)
    return (left + right) / 2, (start + end) / 2


def _shortest(network: Network, links: list[Link]) -> Ends:
    """The link of the main chain, rather than one that skips."""
    rank = {layer.id: i for i, layer in enumerate(layout.in_reading_order(network))}
    return min(
        links, key=lambda link: (not link.immediate, abs(rank[link.target] - rank[link.source]))
    ).ends


def _selected(document: Document) -> list[Layer]:
    """From left to right."""
    layers = layout.in_reading_order(document.project.network)
    return [layer for layer in layers if layer.id in document.selection.layers]


def _editable(document: Document) -> list[int]:
    """The selected hidden layers; failing those the others, so that the engine says why not."""
    layers = _selected(document)
    return [each.id for each in [x for x in layers if not x.follows_data] or layers]
