"""When the units of a layer change, all that names them must follow."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from .graph import Network
from .links import Link, Mask
from .wires import Wire, Wires


def with_keys(network: Network, id: int, units: Sequence[str], heirs: Mapping[str, str]) -> Network:
    """`heirs` says which new unit takes over from which old one."""

    old = network.layer(id)

    def moved(wire: Wire, link: Link) -> Wire | None:
        source = heirs.get(wire[0]) if link.source == id else wire[0]
        target = heirs.get(wire[1]) if link.target == id else wire[1]
        return None if source is None or target is None else (source, target)

    def all_moved(wires: Wires, link: Link) -> Wires:
        for end in (0, 1):
            wires = wires.rekeyed(end, heirs) if wires and link.ends[end] == id else wires
        return wires

    def relinked(link: Link) -> Link:
        if id not in link.ends:
            return link
        present, frozen, delayed = (
            Mask(mask.usual, all_moved(mask.exceptions, link))
            for mask in (link.present, link.frozen, link.delayed)
        )
        typed = {new: value for wire, value in link.typed if (new := moved(wire, link))}
        pruned = all_moved(link.pruned, link)
        return Link(*link.ends, present, frozen, pruned=pruned, delayed=delayed).typing(typed)

    special = tuple(replace(unit, key=heirs[unit.key]) for unit in old.special if unit.key in heirs)
    new = replace(old, units=tuple(units), special=special)
    links = (link for link in map(relinked, network.links) if link.present != Mask(False))
    layers = (new if layer is old else layer for layer in network.layers)
    return replace(network, layers=tuple(layers), links=tuple(links))
