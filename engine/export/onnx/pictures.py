"""Convolution, pooling and upsampling. `graph.extent` is that of the result.

Runtimes have these operators only in float32, so in float64 they are made of slices.
"""

from functools import partial, reduce
from itertools import product

import numpy as np

from ...basics import Array, Extent
from ...ops.pooling import Pool
from ..padding import margins_after
from .graph import Graph


def convolved(
    graph: Graph,
    x: str,
    seen: Extent,
    kernel: Array,
    bias: Array | None,
    stride: int = 1,
    padding: tuple[int, int] = (0, 0),
) -> str:
    """`kernel` is (channels, size, size, filters), and `seen` the extent of x."""
    size, filters = kernel.shape[-2:]
    after = margins_after(seen, graph.extent, padding, size, stride)
    if not graph.double:
        weights = [graph.constant(kernel.transpose(3, 0, 1, 2), "kernel")]
        weights += [] if bias is None else [graph.constant(bias, "bias")]
        fields = {"kernel_shape": [size] * 2, "strides": [stride] * 2, "pads": [*padding, *after]}
        return graph.op("Conv", x, *weights, **fields)
    padded = graph.op("Pad", x, [0, 0, *padding, 0, 0, *after])
    patches = graph.joined(_members(graph, padded, size, stride))
    matrix = graph.constant(kernel.transpose(1, 2, 0, 3).reshape(-1, filters), "kernel")
    sums = graph.op("MatMul", graph.op("Transpose", patches, perm=[0, 2, 3, 1]), matrix)
    sums = sums if bias is None else graph.op("Add", sums, graph.constant(bias, "bias"))
    return graph.op("Transpose", sums, perm=[0, 3, 1, 2])


def pooled(graph: Graph, op: Pool, x: str, seen: Extent) -> str:
    if not graph.extent:
        axes = [1] if len(seen) == 1 else [2, 3]
        return graph.op("ReduceMax" if op.largest else "ReduceMean", x, axes=axes, keepdims=0)
    _, size, stride = op.windows[0]
    if not graph.double:
        kind = "MaxPool" if op.largest else "AveragePool"
        return graph.op(kind, x, kernel_shape=[size] * 2, strides=[stride] * 2)
    members = _members(graph, x, size, stride)
    total = reduce(partial(graph.op, "Max" if op.largest else "Add"), members)
    return total if op.largest else graph.op("Div", total, float(len(members)))


def enlarged(graph: Graph, x: str, factor: int) -> str:
    if graph.double:
        for axis, side in enumerate(graph.extent, 2):
            x = graph.op("Gather", x, np.arange(side) // factor, axis=axis)
        return x
    rule = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
    return graph.op("Resize", x, np.zeros(0), np.array([1.0, 1.0, factor, factor]), **rule)


def _members(graph: Graph, x: str, size: int, stride: int) -> list[str]:
    """The first pixel of every window, the second of every window, and so on."""
    reach = (np.array(graph.extent) - 1) * stride + 1
    corners = product(range(size), repeat=2)
    return [graph.op("Slice", x, at, reach + at, [2, 3], [stride] * 2) for at in corners]
