"""A lowered network: the one list of ops that training, prediction, maps and exports read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..basics import Array
from .noise import Noise
from .parameters import Parameters, Shapes
from .primitives import Op
from .workspace import Workspace

# Many rows pass in pieces of about this many values, which stay in the processor's cache.
VALUES_A_PIECE = 500_000


@dataclass(frozen=True)
class Program:
    ops: tuple[Op, ...]
    widths: Mapping[str, int]  # Units in each slot.
    shapes: Shapes  # The weights that the ops name, in the order of the flat array.
    slots: Mapping[int, str]  # Where each layer's outputs are, by the layer's id.
    output: str
    # Slots that are read, through absent wires, before all their units are computed.
    read_early: tuple[str, ...] = ()

    def bind(self, weights: Parameters, rows: int, noise: Noise | None = None) -> Workspace:
        """A workspace whose calls are the forward pass: with `noise`, that of training."""
        space = Workspace(self.widths, weights, rows, noise)
        for slot in self.read_early:  # An overflow in the last batch, times 0, would be NaN.
            space.assign(space.value(slot), 0)
        for op in self.ops:
            op.forward(space)
        return space


class Forward:
    """The forward pass over fixed rows, to be repeated as the weights change."""

    def __init__(self, program: Program, weights: Parameters, rows: Array) -> None:
        """`rows` is (rows, inputs + 1), each row ending in 1."""
        values = len(rows) * sum(program.widths.values())
        pieces = -(-values // VALUES_A_PIECE) or 1
        self._space = program.bind(weights, -(-len(rows) // pieces) or 1)
        self._rows = rows

    def values(self, slots: Iterable[str]) -> dict[str, Array]:
        """What each of these slots holds: (..., units, rows)."""
        space, count = self._space, len(self._rows)
        found = {s: np.empty((*space.value(s).shape[:-1], count), space.dtype) for s in slots}
        with np.errstate(all="ignore"):
            for start in range(0, count, space.rows):
                piece = self._rows[start : start + space.rows]
                space.batch[..., : len(piece), :] = piece
                space.run()
                for slot, values in found.items():
                    values[..., start : start + len(piece)] = space.value(slot)[..., : len(piece)]
        return found

    def value(self, slot: str) -> Array:
        return self.values([slot])[slot]
