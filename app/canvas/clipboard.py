"""Layers and neurons on the clipboard."""

from contextlib import suppress
from itertools import count

import msgspec
from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication

from ...engine.basics import Refusal
from ...engine.layers.base import Unit
from ...engine.network import edits, neurons
from ...engine.network.graph import Network
from ...engine.network.links import Mask, Neuron
from ..document import Selection

# Layers are copied as text: a QMimeData from Python can crash Qt if it outlives the interpreter.
MARK = "Neuroloom layers: "


def piece_of(network: Network, selection: Selection) -> Network:
    piece = edits.copy(network, selection.layers)
    first = piece.layers[0]
    single = selection.neuron if first.sized and first.size > 1 else None
    return _alone(piece, single) if single else piece


def put(network: Network, selection: Selection) -> None:
    piece = piece_of(network, selection)
    QGuiApplication.clipboard().setText(MARK + msgspec.json.encode(piece).decode())


def pasted(network: Network) -> Network:
    return added(network, _piece())


def added(network: Network, piece: Network) -> Network:
    """The new layers are the last. A neuron whose name is taken gets a number after it."""
    grown = edits.paste(network, piece, (0, 0))
    taken = {x.name for x in grown.layers} | {u.name for x in network.layers for u in x.special}
    taken |= set(network.input.units)

    def renamed(unit: Unit) -> Unit:
        if not (stem := " ".join(unit.name.split())):
            return replace(unit, name="")
        names = (f"{stem} ({number})" if number > 1 else stem for number in count(1))
        taken.add(name := next(name for name in names if name not in taken))
        return replace(unit, name=name)

    new = grown.layers[len(network.layers) :]
    named = (replace(layer, special=tuple(map(renamed, layer.special))) for layer in new)
    return replace(grown, layers=(*network.layers, *named))


def _alone(piece: Network, neuron: Neuron) -> Network:
    """One unit of a layer, as a lone neuron."""
    unit = piece.layer(neuron.layer).unit(neuron.key)
    piece = edits.set_units(piece, neuron.layer, [neuron.key])
    piece = edits.configure(piece, neuron.layer, name=unit.name or "Neuron 1")
    # A unit's None means “as the layer”, and a recurrent layer has no such settings to ask for.
    own = {"activation": unit.activation, "biased": unit.biased}
    own = {field: value for field, value in own.items() if value is not None}
    return neurons.configure_unit(piece, neuron, name="", **own)


def _piece() -> Network:
    text = QGuiApplication.clipboard().text()
    if text.startswith(MARK):
        with suppress(ValueError, msgspec.DecodeError, KeyError):
            piece = msgspec.json.decode(text.removeprefix(MARK), type=Network)
            if _is_whole(piece):
                return piece
    raise Refusal("The clipboard holds no layers. Select one and copy it first.")


def _is_whole(piece: Network) -> bool:
    """Any program can write to the clipboard. A name that leads nowhere raises an error."""
    edits.checked(piece).movable()
    for place in piece.typed():
        piece.index(place)
    for layer in piece.layers:
        if len({unit.key for unit in layer.special} & set(layer.units)) < len(layer.special):
            return False
    links = {link.ends for link in piece.links if link.present != Mask(False)}
    ids = {layer.id for layer in piece.layers}
    return len(links) == len(piece.links) and len(ids) == len(piece.layers) > 0
