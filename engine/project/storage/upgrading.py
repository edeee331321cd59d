"""What an earlier release saved, as it would be written today."""

from typing import TypeAlias

from msgspec import Raw, json
from msgspec.structs import replace

from ...network.edits import MOST_WEIGHTS
from ...network.graph import Network
from ...network.wires import Wire, Wires

# Only what must change is decoded, as a file may hold anything.
Fields: TypeAlias = dict[str, Raw]
MASKS = ("present", "frozen", "delayed")


def upgraded(text: bytes, version: int) -> bytes:
    """Up to format 3, sets of wires were lists. Keys that a format lacks have defaults."""
    if version > 3:
        return text
    room = (len(MASKS) + 1) * MOST_WEIGHTS

    def pack(fields: Fields, key: str) -> None:
        nonlocal room
        wires = json.decode(fields.get(key, b"[]"), type=list[Wire])
        room -= len({wire[0] for wire in wires}) * len({wire[1] for wire in wires})
        if room < 0:
            raise ValueError("No network has so many wires.")
        fields[key] = _raw(Wires.of(wires))

    document = json.decode(text, type=Fields)
    network = json.decode(document["network"], type=Fields)
    links = json.decode(network.get("links", b"[]"), type=list[Fields])
    for link in links:
        pack(link, "pruned")
        for name in link.keys() & MASKS:
            pack(mask := json.decode(link[name], type=Fields), "exceptions")
            link[name] = _raw(mask)
    return json.encode(document | {"network": network | {"links": links}})


def without_restored_among_pruned(network: Network) -> Network:
    """In 0.3.0, wires that were restored after pruning stayed on the list of pruned ones."""
    links = (replace(link, pruned=(~link.present).among(link.pruned)) for link in network.links)
    return replace(network, links=tuple(links))


def _raw(value: object) -> Raw:
    return Raw(json.encode(value))
