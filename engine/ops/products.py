"""The quickest calls for a matrix product.

OpenBLAS shares all but small products out among threads. Every other step must then fetch its
arrays back from another core, and on a busy machine the threads wait for each other. That only
pays for large products, so one of middling size is cut into tiles that each count as small.
"""

from collections.abc import Callable, Iterator
from functools import partial
from operator import setitem

import numpy as np

from ..basics import Array

Call = Callable[[], object]

# In multiplications: what OpenBLAS leaves on one thread, and from where its threads pay.
SMALL, LARGE = 2**19 - 1, 8_000_000
# If both matrices run along the summed axis, it repacks them for more results than this.
MOST_DOTS = 1200
FEW_LINES, USUAL_LINES, VECTOR = 8, 32, 16
# Below these, the extra work would cost more than it saves.
LEAST_TILED, LEAST_TURNED_DEPTH = 100_000, 200


def product_calls(left: Array, right: Array, out: Array) -> list[Call]:
    """For out = left @ right. Leading axes broadcast."""
    height, depth = left.shape[-2:]
    transposed = not (_by_lines(left) or _by_lines(right))
    if transposed and 1 < height <= FEW_LINES and depth >= LEAST_TURNED_DEPTH:
        # The processor's vectors would run down the few lines, and stay half empty.
        turned = np.zeros(out.mT.shape, out.dtype)
        return [*_tiled(right.mT, left.mT, turned), partial(setitem, out, ..., turned.mT)]
    return _tiled(left, right, out)


def _tiled(left: Array, right: Array, out: Array) -> list[Call]:
    (height, depth), width = left.shape[-2:], right.shape[-1]
    middling = LEAST_TILED < height * depth * width <= LARGE and 1 not in (height, width)
    if not middling or np.may_share_memory(out, left) or np.may_share_memory(out, right):
        return [_whole(left, right, out)]
    most = min(SMALL // depth, MOST_DOTS if _by_lines(left) and not _by_lines(right) else SMALL)
    wide = min(width, max(VECTOR, _power_of_two(most // min(height, USUAL_LINES))))
    tall = height if height * wide <= most else _power_of_two(most // wide)
    if height * width <= most or tall < min(height, FEW_LINES):
        return [_whole(left, right, out)]
    return [
        partial(
            np.matmul,
            _tiles(left[..., lines, :], each_tall, depth),
            _tiles(right[..., columns], depth, each_wide),
            _tiles(out[..., lines, columns], each_tall, each_wide),
        )
        for lines, each_tall in _spans(height, tall)
        for columns, each_wide in _spans(width, wide)
    ]


def _whole(left: Array, right: Array, out: Array) -> Call:
    # `dot` costs half as much per call as `matmul`, but knows no leading axis, and would copy
    # an array that has gaps.
    if out.ndim == 2 and out.flags.c_contiguous and left.flags.forc and right.flags.forc:
        return partial(left.dot, right, out)
    return partial(np.matmul, left, right, out)


def _by_lines(matrix: Array) -> bool:
    return matrix.strides[-1] == matrix.itemsize


def _power_of_two(limit: int) -> int:
    """The largest up to the limit, or 0."""
    return 1 << limit.bit_length() >> 1


def _spans(size: int, tile: int) -> Iterator[tuple[slice, int]]:
    """That of the whole tiles and that of the rest, each with the size of its tiles."""
    whole = size - size % tile
    yield slice(whole), tile
    if whole < size:
        yield slice(whole, size), size - whole


def _tiles(matrix: Array, tall: int, wide: int) -> Array:
    """(..., tiles down, tiles across, tall, wide), without a copy."""
    *stack, height, width = matrix.shape
    cut = matrix.reshape(*stack, height // tall, tall, width // wide, wide, copy=False)
    return cut.swapaxes(-3, -2)
