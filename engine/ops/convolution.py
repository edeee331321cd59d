"""Convolution, as one matrix product for each line of the picture.

Each line is copied once for each column of the kernel. The copies of `size` neighbouring lines
then lie side by side in memory, and are the matrix that gives one line of the result. That takes
`size` times less copying than unfolding every window, and each product stays in the cache.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..basics import Array
from .expression import lazy, sum_of_units
from .parameters import Parameters
from .workspace import Workspace


@dataclass(frozen=True, eq=False)
class Convolve:
    """out[f, y, x] = Σ kernel[c, i, j, f] · source[c, y·stride + i, x·stride + j]

    The source first gets `padding` zeros at its top and left, and as many as needed opposite.
    """

    out: str
    source: str
    kernel: str  # The name of weights of shape (channels, size, size, filters).
    stride: int
    padding: tuple[int, int]

    def forward(self, space: Workspace) -> None:
        channels, size, _, filters = space.weights.shapes[self.kernel]
        padded, inside = self._padded(space)
        source = space.spread(space.value(self.source), self.source)
        if padded.shape == source.shape:
            padded = source
        else:
            space.assign(inside, lazy(source))
        lines = space.zeros(padded.shape[-3], channels, size, *self._line(space))
        for j, shifted in enumerate(self._shifts(space, padded)):
            space.assign(lines[..., j, :, :], lazy(shifted))
        bands = _bands(space.view(lines, padded.shape[-3], channels * size, -1), size, self.stride)
        bands = bands[..., : space.extents[self.out][0], :, :]
        kernel = space.zeros(filters, size, channels, size)
        space.assign(kernel, lazy(np.einsum("...cijf->...ficj", space.weights[self.kernel])))
        out = self._by_line(space, space.value(self.out))
        space.product(space.view(kernel, 1, filters, -1), bands, out)
        space.kept[self] = (bands,)

    def backward(self, space: Workspace, gradients: Parameters) -> None:
        channels, size, _, filters = space.weights.shapes[self.kernel]
        (bands,), delta = space.kept[self], space.delta(self.out)
        shares = space.zeros(*bands.shape[-3:-1], filters)
        space.product(bands, self._by_line(space, delta).mT, shares)
        total = space.zeros(size, channels, size, filters)
        by_line = space.view(shares, bands.shape[-3], -1)
        space.assign(space.view(total, 1, -1), sum_of_units(lazy(by_line)))
        space.assign(gradients[self.kernel], lazy(total.swapaxes(-4, -3)))
        if self.source not in space.fixed:
            self._send_back(space, delta)

    def _send_back(self, space: Workspace, delta: Array) -> None:
        """The same in reverse: the kernel, upside down, slides over the lines of the gradient."""
        channels, size, _, filters = space.weights.shapes[self.kernel]
        (padded, inside), (width, rows) = self._padded(space), self._line(space)
        height, lines_out = padded.shape[-3], space.extents[self.out][0]
        spaced = space.zeros((lines_out - 1) * self.stride + 1, filters, width * rows)
        space.assign(spaced[..., :: self.stride, :, :], lazy(self._by_line(space, delta)))
        kernel = space.zeros(channels, size, size, filters)
        space.assign(kernel, lazy(space.weights[self.kernel][..., ::-1, :, :].swapaxes(-3, -2)))
        lines = space.zeros(height, channels, size, width, rows)
        for y in range(min(height, spaced.shape[-3] + size - 1)):
            # Near the top and the bottom, only a part of the kernel meets the gradient.
            first, last = max(0, y - size + 1), min(y + 1, spaced.shape[-3])
            part = kernel[..., first - y + size - 1 : last - y + size - 1, :]
            space.product(
                space.view(part, channels * size, -1),
                space.view(spaced[..., first:last, :, :], -1, width * rows),
                space.view(lines[..., y, :, :, :, :], channels * size, -1),
            )
        space.assign(padded, 0)
        for j, shifted in enumerate(self._shifts(space, padded)):
            space.assign(shifted, lazy(shifted) + lines[..., j, :, :])
        space.hand_back(
            self.source, padded if padded.shape == inside.shape else _own(space, inside)
        )

    def _padded(self, space: Workspace) -> tuple[Array, Array]:
        """Zeros of shape (..., channels, height, width, rows), and the source's place in them."""
        channels, size, *_ = space.weights.shapes[self.kernel]
        sides = zip(space.extents[self.source], space.extents[self.out], self.padding, strict=True)
        whole = (max(before + side, (out - 1) * self.stride + size) for side, out, before in sides)
        padded = space.zeros(channels, *whole, space.rows)
        (height, width), (top, left) = space.extents[self.source], self.padding
        return padded, padded[..., top : top + height, left : left + width, :]

    def _line(self, space: Workspace) -> tuple[int, int]:
        return space.extents[self.out][1], space.rows

    def _shifts(self, space: Workspace, padded: Array) -> list[Array]:
        """What each column of the kernel meets: (..., height, channels, width of out, rows)."""
        size, width = space.weights.shapes[self.kernel][1], space.extents[self.out][1]
        by_line = padded.swapaxes(-4, -3)
        return [by_line[..., j :: self.stride, :][..., :width, :] for j in range(size)]

    def _by_line(self, space: Workspace, values: Array) -> Array:
        """(..., height, filters, width · rows)"""
        height = space.extents[self.out][0]
        return space.view(values, values.shape[-2], height, -1).swapaxes(-3, -2)


@dataclass(frozen=True)
class Shift:
    """out = source + bias"""

    out: str
    source: str
    bias: str

    def forward(self, space: Workspace) -> None:
        bias = space.weights[self.bias][..., None]
        space.assign(space.value(self.out), lazy(space.value(self.source)) + bias)

    def backward(self, space: Workspace, gradients: Parameters) -> None:
        delta = space.delta(self.out)
        space.assign(gradients[self.bias][..., None], lazy(delta) @ np.ones((delta.shape[-1], 1)))
        space.hand_back(self.source, delta)


def _bands(lines: Array, size: int, stride: int) -> Array:
    """From (..., lines, a, b), without a copy, to (..., windows, size · a, b)."""
    windows = np.moveaxis(sliding_window_view(lines, size, axis=-3), -1, -3)[..., ::stride, :, :, :]
    return windows.reshape(*windows.shape[:-3], -1, lines.shape[-1], copy=False)


def _own(space: Workspace, values: Array) -> Array:
    copy = space.zeros(*values.shape[-4:])
    space.assign(copy, lazy(values))
    return copy
