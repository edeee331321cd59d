"""Sets of single wires. Pruning leaves hundreds of thousands, so each takes only a bit."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import compress, pairwise
from typing import TypeAlias

import numpy as np

from ..basics import Array
from ..kinds import Value

# A single wire, as the keys of the units at its two ends.
Wire: TypeAlias = tuple[str, str]


class Wires(Value, frozen=True):
    """It lists only units that have a wire, and sorts them, so that equal sets are equal values."""

    sources: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    bits: bytes = b""  # One for each source and target, source by source.

    def __post_init__(self) -> None:
        ordered = all(a < b for keys in (self.sources, self.targets) for a, b in pairwise(keys))
        if not ordered or len(self.bits) != (len(self.sources) * len(self.targets) + 7) // 8:
            raise ValueError("The wires do not fit their units.")
        if (self.sources or self.targets) and not all(self._marks().any(i).all() for i in (0, 1)):
            raise ValueError("A unit is listed that has no wire.")

    @classmethod
    def of(cls, wires: Collection[Wire]) -> "Wires":
        ends = [wire[0] for wire in wires], [wire[1] for wire in wires]
        sources, targets = (list(set(keys)) for keys in ends)
        marks = np.zeros((len(sources), len(targets)), bool)
        marks[_positions(ends[0], sources), _positions(ends[1], targets)] = True
        return cls.marked(marks, sources, targets)

    @classmethod
    def marked(cls, marks: Array, sources: Sequence[str], targets: Sequence[str]) -> "Wires":
        """From booleans of the shape (sources, targets)."""
        givers = tuple(sorted(compress(sources, marks.any(1).flat)))
        takers = tuple(sorted(compress(targets, marks.any(0).flat)))
        kept = marks[_positions(givers, sources)][:, _positions(takers, targets)]
        return cls(givers, takers, np.packbits(kept).tobytes())

    def array(self, sources: Sequence[str], targets: Sequence[str]) -> Array:
        """The inverse of `marked`. A unit that is not among these raises a KeyError."""
        if not self:
            return np.zeros((len(sources), len(targets)), bool)
        return _spread(_spread(self._marks().T, self.targets, targets).T, self.sources, sources)

    def rekeyed(self, end: int, heirs: Mapping[str, str]) -> "Wires":
        """With other keys for the sources (0) or targets (1). A unit without an heir goes."""
        keys = [self.sources, self.targets]
        marks = self._marks().compress([key in heirs for key in keys[end]], end)
        keys[end] = tuple(heirs[key] for key in keys[end] if key in heirs)
        return Wires.marked(marks, *keys)

    def __bool__(self) -> bool:
        return bool(self.bits)

    def __len__(self) -> int:
        return int(np.count_nonzero(self._marks()))

    def __iter__(self) -> Iterator[Wire]:
        return ((self.sources[i], self.targets[j]) for i, j in np.argwhere(self._marks()).tolist())

    def __contains__(self, wire: Wire) -> bool:
        row, column = bisect_left(self.sources, wire[0]), bisect_left(self.targets, wire[1])
        byte, bit = divmod(row * len(self.targets) + column, 8)
        listed = self.sources[row : row + 1] + self.targets[column : column + 1] == wire
        return listed and bool(self.bits[byte] & 128 >> bit)

    def __and__(self, other: "Wires") -> "Wires":
        return self._with(other, np.logical_and) if self and other else Wires()

    def __or__(self, other: "Wires") -> "Wires":
        return self._with(other, np.logical_or)

    def __xor__(self, other: "Wires") -> "Wires":
        return self._with(other, np.logical_xor)

    def __sub__(self, other: "Wires") -> "Wires":
        return self._with(other, np.greater) if self and other else self

    def _with(self, other: "Wires", rule: Callable[[Array, Array], Array]) -> "Wires":
        keys = list({*self.sources, *other.sources}), list({*self.targets, *other.targets})
        return Wires.marked(rule(self.array(*keys), other.array(*keys)), *keys)

    def _marks(self) -> Array:
        shape = len(self.sources), len(self.targets)
        marks = np.unpackbits(np.frombuffer(self.bits, np.uint8), count=shape[0] * shape[1])
        return marks.view(bool).reshape(shape)


def _spread(rows: Array, keys: Sequence[str], units: Sequence[str]) -> Array:
    """A row for each unit. Moving whole rows is many times quicker than moving entries."""
    spread = np.zeros((len(units), rows.shape[1]), bool)
    spread[_positions(keys, units)] = rows
    return spread


def _positions(keys: Iterable[str], units: Sequence[str]) -> Array:
    position = {key: i for i, key in enumerate(units)}
    return np.array([position[key] for key in keys], np.intp)
