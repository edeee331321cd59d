"""Recorded formulas as ONNX nodes.

Runtimes have fewer operators for float64 than for float32, and old ones fewer still. So `cos`,
`floor` and others are spelt with those that have long been there.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ...basics import Array, Refusal
from ...ops import activations as kinds
from ...ops.expression import Tensor
from ...ops.workspace import ALL
from ..pipeline import NEUTRAL, Cells, Symbol, Units, folded
from .graph import Graph, Operand

OPERATORS = {
    "add": "Add",
    "subtract": "Sub",
    "multiply": "Mul",
    "divide": "Div",
    "power": "Pow",
    "negative": "Neg",
    "positive": "Identity",
    "absolute": "Abs",
    "sign": "Sign",
    "sqrt": "Sqrt",
    "exp": "Exp",
    "log": "Log",
    "sin": "Sin",
    "tanh": "Tanh",
}
COMPARISONS = {"equal": "Equal", "less": "Less", "greater": "Greater"}
# The activations that ONNX has by name,
NATIVE: dict[kinds.Function, str] = {
    kinds.Relu(): "Relu",
    kinds.Sigmoid(): "Sigmoid",
    kinds.Tanh(): "Tanh",
}
# and those that runtimes have only in float32.
NATIVE_IN_FLOAT32: dict[kinds.Function, str] = {kinds.Elu(): "Elu", kinds.Softplus(): "Softplus"}


class Truth(str):
    """The name of a tensor of booleans."""


class Place(NamedTuple):
    """One of the units of a tensor."""

    tensor: str
    units: int
    position: int


def activated(graph: Graph, function: kinds.Function, x: str, units: int) -> str:
    sums = Symbol(Units(ALL), units)
    if isinstance(function, kinds.Sigmoid):
        return graph.op("Sigmoid", applied(graph, function.steepened(sums), x))
    if name := (NATIVE if graph.double else NATIVE | NATIVE_IN_FLOAT32).get(function):
        return graph.op(name, x)
    if isinstance(function, kinds.LeakyRelu) and not graph.double:
        return graph.op("LeakyRelu", x, alpha=float(function.leak))
    # In this opset, Softmax spans all axes from the one given.
    if isinstance(function, kinds.Softmax) and len(graph.extent) < 2:
        return graph.op("Softmax", x, axis=graph.axis)
    return applied(graph, function.value(sums), x)


def applied(graph: Graph, formula: Tensor, x: str) -> str:
    """A formula whose one symbol stands for x."""
    return _printed(graph, formula, lambda _: x, np.asarray)


def side_by_side(
    graph: Graph, formulas: Sequence[Tensor], locate: Callable[[Cells | Units], Place]
) -> str:
    """One unit for each formula. Those that differ only in units and numbers share their nodes."""
    outlines = [_Outline(formula, locate) for formula in formulas]
    alike: dict[Hashable, list[int]] = {}
    for position, outline in enumerate(outlines):
        alike.setdefault(tuple(outline.steps), []).append(position)
    parts = [_together(graph, [outlines[i] for i in group]) for group in alike.values()]
    order = np.argsort(np.concatenate([*alike.values()]))
    return graph.picked(graph.joined(parts), len(formulas), order.tolist())


class _Outline:
    """A formula taken apart, each list in the order in which `folded` comes upon its entries."""

    def __init__(self, formula: Tensor, locate: Callable[[Cells | Units], Place]) -> None:
        self.formula = formula
        self.steps: list[Hashable] = []
        self.places: list[Place] = []
        self.numbers: list[Array] = []

        def step(name: str, operands: Sequence[int] = ()) -> int:
            self.steps.append((name, *operands))
            return len(self.steps)

        def symbol(meaning: Cells | Units) -> int:
            self.places.append(locate(meaning))
            return step(self.places[-1].tensor)

        def constant(number: Array) -> int:
            self.numbers.append(number)
            return step("")

        folded(formula, symbol, constant, step)


def _together(graph: Graph, outlines: Sequence[_Outline]) -> str:
    places = zip(*(each.places for each in outlines), strict=True)
    numbers = zip(*(each.numbers for each in outlines), strict=True)

    def symbol(_: Cells | Units) -> str:
        own = next(places)
        return graph.picked(own[0].tensor, own[0].units, [each.position for each in own])

    def constant(_: Array) -> Array:
        own = np.array(next(numbers))
        return np.asarray(own[0]) if len(np.unique(own)) == 1 else own

    return _printed(graph, outlines[0].formula, symbol, constant)


def _printed(
    graph: Graph,
    formula: Tensor,
    symbol: Callable[[Cells | Units], Operand],
    constant: Callable[[Array], Array],
) -> str:
    found = folded(formula, symbol, lambda x: graph.by_unit(constant(x)), partial(_step, graph))
    return graph.constant(_number(graph, found))


def _number(graph: Graph, x: Operand) -> Operand:
    return graph.cast(x, graph.real) if isinstance(x, Truth) else x


def _step(graph: Graph, name: str, operands: Sequence[Operand]) -> Operand:
    def do(name: str, *operands: Operand) -> Operand:
        return _step(graph, name, operands)

    if name == "where":
        return graph.op("Where", operands[0], *(_number(graph, x) for x in operands[1:]))
    values = [_number(graph, operand) for operand in operands]
    x, y = values[0], values[-1]
    if name in NEUTRAL and not isinstance(y, str) and np.all(np.equal(y, NEUTRAL[name])):
        return x
    if name in OPERATORS:
        return graph.op(OPERATORS[name], *values)
    if name in COMPARISONS:
        return Truth(graph.op(COMPARISONS[name], *values))
    match name:
        case "sum_of_units" | "largest_unit":
            kind = "ReduceSum" if name == "sum_of_units" else "ReduceMax"
            return graph.op(kind, x, axes=[graph.axis])
        case "isnan":
            return Truth(graph.op("IsNaN", graph.converted(str(x), graph.real, np.float32)))
        case "isfinite":
            return do("less", do("absolute", x), math.inf)
        case "greater_equal" | "less_equal":
            return Truth(graph.op("Or", do(name.removesuffix("_equal"), x, y), do("equal", x, y)))
        case "maximum" | "minimum" if not graph.double:
            return graph.op(name[:3].title(), x, y)
        case "maximum" | "minimum":
            # Runtimes differ in what Max makes of NaN, which must stay a missing cell.
            wins = do("greater" if name == "maximum" else "less", x, y)
            if isinstance(x, str):
                wins = graph.op("Or", wins, do("isnan", x))
            return do("where", wins, x, y)
        case "heaviside":
            return do("where", do("equal", x, 0.0), y, do("greater", x, 0.0))
        case "remainder":
            # That of ONNX has the sign of x, and that of NumPy the sign of y.
            rest = graph.op("Mod", x, y, fmod=1)
            return do("where", do("less", do("multiply", rest, y), 0.0), do("add", rest, y), rest)
        case "floor":
            return do("subtract", x, do("remainder", x, 1.0))
        case "ceil":
            return do("subtract", x, do("remainder", x, -1.0))
        case "cos":
            return do("sin", do("add", x, math.pi / 2))
        case "square":
            return do("multiply", x, x)
        case "log10":
            return do("divide", do("log", x), math.log(10))
        case "log1p":
            return do("log", do("add", x, 1.0))
        case "expm1":
            return do("subtract", do("exp", x), 1.0)
    raise Refusal(f"The function “{name}” cannot be written in ONNX. Choose another format.")
