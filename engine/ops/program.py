"""A lowered network: the one list of ops that training, prediction, maps and exports read."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ..basics import Array, Extent
from .noise import Noise
from .parameters import Parameters, Shapes
from .primitives import Activate, Op
from .script import computing
from .workspace import DATA, Workspace

# Many rows pass in pieces of about this many values, which stay in the processor's cache.
VALUES_A_PIECE = 500_000
# With fewer rows, the runs of memory in a picture or a sequence get too short.
FEWEST_ROWS_A_PIECE, MOST_VALUES_A_PIECE = 64, 8_000_000


class Rows(Protocol):
    """An array (rows, values + 1) with each row ending in 1, or something that makes its rows."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: Array | slice, /) -> Array: ...


@dataclass(frozen=True)
class Program:
    ops: tuple[Op, ...]
    widths: Mapping[str, int]  # Units in each slot.
    shapes: Shapes  # The weights that the ops name, in the order of the flat array.
    slots: Mapping[int, str]  # Where each layer's outputs are, by the layer's id.
    output: str
    # Slots that are read, through absent wires, before all their units are computed.
    read_early: tuple[str, ...] = ()
    extents: Mapping[str, Extent] = field(default_factory=dict)  # Of the slots that have one.
    fixed: frozenset[str] = frozenset({DATA})  # The slots that no weight bears on.

    @property
    def values(self) -> int:
        """In all slots, for one row."""
        return sum(n * math.prod(self.extents.get(slot, ())) for slot, n in self.widths.items())

    def bind(
        self, weights: Parameters, rows: int, noise: Noise | None = None, to_inputs: bool = False
    ) -> Workspace:
        """A workspace whose calls are the forward pass: with `noise`, that of training.

        With `to_inputs`, the way back will lead all the way to `delta(DATA)`.
        """
        fixed = () if to_inputs else self.fixed
        space = Workspace(self.widths, self.extents, weights, rows, noise, fixed)
        for slot in self.read_early:  # An overflow in the last batch, times 0, would be NaN.
            space.assign(space.value(slot), 0)
        for op in self.ops:
            op.forward(space)
        return space

    def backward(self, space: Workspace, gradients: Parameters, start: str) -> None:
        """Appends the way back from the slot `start`, to which a gradient has been sent."""
        for op in reversed(self.ops):
            beyond = isinstance(op, Activate) and op.source == start != self.output
            if not beyond and op.out not in space.fixed:
                op.backward(space, gradients)


class Forward:
    """The forward pass over fixed rows, to be repeated as the weights change."""

    def __init__(self, program: Program, weights: Parameters, rows: Rows) -> None:
        size = program.values
        fewest = min(FEWEST_ROWS_A_PIECE, MOST_VALUES_A_PIECE // size) if program.extents else 0
        pieces = -(-len(rows) * size // max(VALUES_A_PIECE, fewest * size)) or 1
        self._space = program.bind(weights, -(-len(rows) // pieces) or 1)
        self._rows = rows

    def values(self, slots: Iterable[str]) -> dict[str, Array]:
        """What each of these slots holds: (..., units · places, rows)."""
        space, count = self._space, len(self._rows)
        held = {slot: space.flat(space.value(slot)) for slot in slots}
        found = {slot: np.empty((*x.shape[:-1], count), space.dtype) for slot, x in held.items()}
        with computing():
            for start in range(0, count, space.rows):
                piece = self._rows[start : start + space.rows]
                space.batch[..., : len(piece), :] = piece
                space.run()
                for slot, values in found.items():
                    values[..., start : start + len(piece)] = held[slot][..., : len(piece)]
        return found

    def value(self, slot: str) -> Array:
        return self.values([slot])[slot]
