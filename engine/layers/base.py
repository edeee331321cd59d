"""What every kind of layer has."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from msgspec import Meta

from ..kinds import Kind
from ..ops.primitives import Op, Term

MOST_UNITS = 20_000
Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]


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

    @property
    def size(self) -> int:
        return len(self.units)

    @property
    def bias(self) -> str | None:
        """The name of this layer's biases among the weights, if it has any."""
        return None

    def lower(self, arriving: Sequence[Term]) -> list[Op]:
        """The ops that compute this layer. The last one's slot holds its outputs."""
        raise NotImplementedError
