"""The ops as a plain list of layers, each with one activation and fed only by earlier ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np

from ..basics import Array
from ..layers.dense import Layer
from ..network.graph import Network
from ..network.lowering import lower
from ..ops.activations import Function, Linear, Sigmoid, Silent
from ..ops.parameters import Weights
from ..ops.primitives import Activate, WeightedSum
from ..ops.workspace import ALL

INPUTS = "inputs"
# No layer gets one of these names, which stand for other things in the files.
RESERVED = (INPUTS, "outputs", "columns", "formulas", "targets", "model")


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    weights: Array
    present: Array


@dataclass(frozen=True, eq=False)
class PlainLayer:
    """A layer of the canvas or, where its units differ or feed each other, a part of one."""

    name: str  # Safe in code and in an archive.
    title: str
    units: tuple[str, ...]
    sources: list[Source]
    bias: Array
    function: Function


def plain_layers(network: Network, weights: Weights) -> Iterator[PlainLayer]:
    """In the order of computation, the whole output last."""
    program, existing, output = lower(network), network.existing(), network.output
    layers = {slot: network.layer(id) for id, slot in program.slots.items()}
    parts = {INPUTS: (network.input.slot, ALL)}  # By name, the slot and units of each so far.
    for total, op in pairwise(program.ops):
        if not (isinstance(total, WeightedSum) and isinstance(op, Activate)):
            continue
        layer, (function, factor) = layers[op.out], _usual(op.function)
        sources = [
            Source(name, weights[matrix][rows, op.units] * factor, existing[matrix][rows, op.units])
            for source, matrix in total.terms
            for name, (slot, rows) in parts.items()
            if slot == source
        ]
        units, name = layer.units[op.units], _free_name(layer, parts, op.units != ALL)
        sources = sources or [_source(INPUTS, np.zeros((network.input.size, len(units))))]
        parts[name] = op.out, op.units
        bias = weights[total.bias][op.units] * factor
        yield PlainLayer(name, layer.name, units, sources, bias, function)
    if parts[name] != (output.slot, ALL):
        same = np.eye(output.size)
        joined = [
            _source(n, same[rows]) for n, (slot, rows) in parts.items() if slot == output.slot
        ]
        name, bias = _free_name(output, parts, False), np.zeros(output.size)
        yield PlainLayer(name, output.name, output.units, joined, bias, Linear())


def _source(name: str, weights: Array) -> Source:
    return Source(name, weights, weights != 0)


def _usual(function: Function) -> tuple[Function, float]:
    """A function that any program knows, and the factor of the weights that makes up for it."""
    if isinstance(function, Sigmoid):
        return Sigmoid(), function.steepness
    return (Linear(), 0) if isinstance(function, Silent) else (function, 1)


def _free_name(layer: Layer, taken: dict[str, tuple[str, slice]], part: bool) -> str:
    stem = "_".join(re.findall(r"[^\W_]+", layer.name.lower()))[:60] or "layer"
    stem += part * "_part"
    options = (stem if number == 1 and not part else f"{stem}_{number}" for number in count(1))
    return next(name for name in options if name not in (*RESERVED, *taken))
