"""What every kind of layer has."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, NamedTuple, TypeAlias

from msgspec import Meta

from ..kinds import Kind, Value
from ..ops.activations import Activation
from ..ops.primitives import Op, Term

MOST_UNITS = 20_000
LARGEST_TYPED = 1e12
Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]
TypedValue: TypeAlias = Annotated[float, Meta(ge=-LARGEST_TYPED, le=LARGEST_TYPED)]


class Unit(Value, frozen=True, omit_defaults=True):
    """What sets one unit apart from the others of its layer. None means: as the layer."""

    key: str
    name: str = ""
    activation: Activation | None = None
    biased: bool | None = None
    frozen: bool = False  # Of its bias. Wires are frozen in their links.
    off: bool = False
    bias: TypedValue | None = None  # As typed; a run starts from it.
    # An input or an output may stand apart from its layer's card.
    position: tuple[Coordinate, Coordinate] | None = None


class Vector(NamedTuple):
    """Weights of a layer's own, one for each unit."""

    start: float = 0.0
    learned: bool = True  # If not, they are statistics, which no optimiser touches.


class BaseLayer(Kind, frozen=True, kw_only=True):
    takes_links: ClassVar[bool] = True
    gives_links: ClassVar[bool] = True
    # The data decides this layer's units, and a network has exactly one such layer.
    follows_data: ClassVar[bool] = False

    id: int = 0
    name: str = ""
    # Weights belong to these keys, not to positions, and so survive edits. At the two ends of
    # the network they are the data's own names.
    units: Annotated[tuple[str, ...], Meta(max_length=MOST_UNITS)] = ()
    # The layer's centre on the canvas.
    position: tuple[Coordinate, Coordinate] = (0.0, 0.0)
    special: tuple[Unit, ...] = ()  # Only the units that differ from the rest.

    @property
    def size(self) -> int:
        return len(self.units)

    def unit(self, key: str) -> Unit:
        return next((unit for unit in self.special if unit.key == key), None) or Unit(key)

    def unit_name(self, position: int) -> str:
        """Inputs and outputs have the data's names, and a lone neuron has its layer's."""
        key = self.units[position]
        if self.follows_data:
            return key
        counted = self.name if self.size == 1 else f"{self.name}, unit {position + 1:,}"
        return self.unit(key).name or counted

    @property
    def slot(self) -> str:
        """Where a workspace keeps this layer's outputs."""
        return f"out-{self.id}"

    @property
    def bias(self) -> str | None:
        """The name of this layer's biases among the weights, if it has any."""
        return None

    @property
    def vectors(self) -> dict[str, Vector]:
        """By name, the bias first."""
        return {}

    @property
    def indivisible(self) -> bool:
        """Whether each of its outputs depends on all of its sums."""
        return False

    def lower(self, arriving: Sequence[Term], positions: Sequence[int]) -> list[Op]:
        """The ops that compute the units at these positions."""
        raise NotImplementedError
