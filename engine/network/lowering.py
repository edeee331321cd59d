"""From the drawn graph to a list of ops."""

from ..basics import Refusal
from ..ops.primitives import Op, Term
from ..ops.program import Program
from ..ops.workspace import DATA
from .graph import Network
from .stages import stages


def lower(network: Network) -> Program:
    """The layers that lead from the inputs to the output. Loose layers wait on the canvas."""
    working = network.working()
    if not working:
        raise Refusal(f"Nothing leads from “{network.input.name}” to “{network.output.name}” yet.")
    return _lower(network, working)


def lower_unfinished(network: Network) -> Program:
    """Every layer that the inputs reach, so that each can show its response while being drawn.

    If the output is not among them, the program's output is its input.
    """
    return _lower(network, network.downstream(network.input.id))


def _lower(network: Network, included: set[int]) -> Program:
    ops: list[Op] = []
    slots = {layer.id: layer.slot for layer in network.in_order() if layer.id in included}
    widths = {DATA: network.input.size}
    shapes: dict[str, tuple[int, ...]] = {}
    blocks = network.blocks()
    for layer, positions in stages(network):
        if layer.id not in included:
            continue
        links = [link for link in network.arriving(layer.id) if link.source in included]
        own = layer.lower([Term(slots[link.source], link.matrix) for link in links], positions)
        ops += own
        widths |= {op.out: layer.size for op in own}
        # A bias must follow its layer's last matrix: see Parameters.with_bias.
        names = [*(link.matrix for link in links), *layer.vectors]
        shapes |= {name: blocks[name].shape for name in names}
    early = tuple(slots[id] for id in network.entangled() & included)
    return Program(tuple(ops), widths, shapes, slots, slots.get(network.output.id, DATA), early)
