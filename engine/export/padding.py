"""The zeros around a picture, which other libraries want to be told for both sides."""

from collections.abc import Sequence

from ..basics import Extent


def margins_after(
    seen: Extent, given: Extent, before: Sequence[int], size: int, stride: int
) -> list[int]:
    """Below and to the right, for a convolution that turns the extent `seen` into `given`."""
    sides = zip(seen, given, before, strict=True)
    return [max(0, (out - 1) * stride + size - margin - side) for side, out, margin in sides]
