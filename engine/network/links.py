"""A link between two layers, which of its wires exist, and how one unit or weight is named."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from ..basics import Array
from ..kinds import Value
from ..layers.base import TypedValue
from ..layers.dense import Dense
from .wires import Wire, Wires

# A link, as the ids of the layers at its two ends.
Ends: TypeAlias = tuple[int, int]


class Neuron(NamedTuple):
    """One unit of one layer."""

    layer: int
    key: str


class Place(NamedTuple):
    """One number among the weights: that of a wire or, with no source, the target's bias."""

    target: Neuron
    source: Neuron | None = None

    @property
    def ends(self) -> Ends:
        assert self.source
        return self.source.layer, self.target.layer

    @property
    def wire(self) -> Wire:
        assert self.source
        return self.source.key, self.target.key

    @property
    def array(self) -> str:
        return Link(*self.ends).matrix if self.source else Dense(id=self.target.layer).bias


class Mask(Value, frozen=True):
    """Yes or no for each wire of a link. Wires to new units take the `usual` answer."""

    usual: bool
    exceptions: Wires = Wires()

    def __contains__(self, wire: Wire) -> bool:
        return self.usual != (wire in self.exceptions)

    def __invert__(self) -> "Mask":
        return Mask(not self.usual, self.exceptions)

    def among(self, wires: Wires) -> Wires:
        """Those to which it says yes."""
        return wires - self.exceptions if self.usual else wires & self.exceptions

    def meets(self, other: "Mask") -> bool:
        """Whether both say yes to some wire, if only to those of units yet to come."""
        if self.usual:
            return other.usual or other.meets(self)
        return bool(other.among(self.exceptions))

    def with_wire(self, wire: Wire, answer: bool) -> "Mask":
        if answer == (wire in self):
            return self
        return Mask(self.usual, self.exceptions ^ Wires.of([wire]))

    def array(self, sources: tuple[str, ...], targets: tuple[str, ...]) -> Array:
        return self.exceptions.array(sources, targets) ^ self.usual


class Link(Value, frozen=True):
    """Wires from the units of one layer to those of another. It owns one weight matrix.

    A link into a layer that is not `weighted` is plain: it has no wires, and hands values on.
    """

    source: int
    target: int
    present: Mask = Mask(True)
    frozen: Mask = Mask(False)
    typed: tuple[tuple[Wire, TypedValue], ...] = ()  # A run starts from these weights.
    pruned: Wires = Wires()  # The absent wires that training chose, not the user.
    delayed: Mask = Mask(False)  # These wires carry what their source gave one step before.

    @property
    def ends(self) -> Ends:
        return self.source, self.target

    @property
    def matrix(self) -> str:
        """The name of this link's weights, of shape (source units, target units)."""
        return f"link-{self.source}-{self.target}"

    @property
    def delays(self) -> bool:
        """Whether any of its wires is delayed."""
        return self.delayed.meets(self.present)

    @property
    def immediate(self) -> bool:
        """Whether it acts within a step: it does unless all its wires are delayed."""
        return not self.delays or self.present.meets(~self.delayed)

    def whole(self) -> "Link":
        """With all its wires, so that none is pruned either."""
        return replace(self, present=Mask(True), pruned=Wires())

    def typing(self, values: Mapping[Wire, float | None]) -> "Link":
        merged = sorted({**dict(self.typed), **values}.items())
        return replace(self, typed=tuple((wire, x) for wire, x in merged if x is not None))
