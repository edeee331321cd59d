"""The op list as the function `forward`, with a line for each layer. Units are on the last axis."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ...basics import Array
from ...network.graph import Network
from ...network.lowering import lower
from ...ops.activations import Function, Sigmoid
from ...ops.convolution import Convolve, Shift
from ...ops.parameters import Weights
from ...ops.pooling import Enlarge, Pool
from ...ops.primitives import Activate, Op, Term, WeightedSum
from ...ops.recurrence import GruCell, LstmCell, Recur, SimpleCell
from ...ops.regularisers import Blot, Drop, Normalise
from ...ops.scan import Scan
from ...ops.shaping import Join, LastStep, Rearrange, Total
from ...ops.workspace import ALL, DATA
from ..padding import margins_after
from ..pipeline import Symbol, Units
from .assembly import reserved
from .printing import INDENT, function, identifier, literal, printed, statement

# An op that goes on from the one before it is written around that one's text.
_FOLLOWERS = Activate, Normalise, Shift, LastStep


class ForwardSource:
    """`text` defines `forward` and its activations. It finds `arrays` in a dict named W."""

    def __init__(self, network: Network, weights: Weights) -> None:
        self.arrays: dict[str, Array] = {}
        self._network, self._weights, self._program = network, weights, lower(network)
        self._taken = reserved() | {"inputs", "t", "sigmoid"}
        self._functions: dict[Function, tuple[str, str]] = {}
        self._stems: dict[int, str] = {network.input.id: "inputs"}
        self._roles: dict[tuple[str, str], str] = {}
        self._scan: Scan | None = None
        self._pending: dict[str, str] = {}
        self._made: set[str] = set()
        self._slots: dict[str, str] = {}
        lines = list(self._lines(self._program.ops))
        result = self._read(self._program.output)
        if network.input.extent:
            lines.insert(0, "inputs = np.moveaxis(inputs, 1, -1)")
        if network.output.wanted:
            result = f"np.moveaxis({result}, -1, 1)"
        elif lines and lines[-1].startswith(f"{result} = "):
            result = lines.pop().removeprefix(f"{result} = ")
        forward = function("forward(inputs)", "The network.", [*lines, f"return {result}"])
        definitions = (text for _, text in self._functions.values() if text)
        self.text = "\n\n\n".join([forward, *definitions])

    def _lines(self, given: Sequence[Op]) -> Iterator[str]:
        ops = [op for op in given if not isinstance(op, Drop)]
        written, handed = Counter(op.out for op in ops), Counter[str]()
        for op, after in pairwise(ops):
            goes_on = isinstance(after, _FOLLOWERS) and after.source == op.out
            handed[op.out] += goes_on and _units(after) == _units(op)
        kept = set(self._program.slots.values())
        stored = [op for op in ops if op.out in kept or handed[op.out] < written[op.out]]
        stored_slots = {op.out for op in stored}
        early = {*self._program.read_early} - {op.out for op in ops if isinstance(op, Scan)}
        in_parts = (x.out for x in stored if self._scan or _units(x) != ALL or x.out in early)
        for slot in dict.fromkeys(in_parts):
            self._made.add(slot)
            shape = ", ".join(map(str, (*self._extent(slot), self._width(slot))))
            yield f"{self._name(slot)} = np.zeros((len(inputs), {shape}))"
        if self._scan:
            yield f"for t in range({self._extent(self._scan.out)[0]}):"
        for op in ops:
            if isinstance(op, Scan):
                self._scan = op
                yield from self._lines(op.step.ops)
                self._scan = None
            elif op.out not in stored_slots:
                self._pending[op.out] = self._value(op)
            elif not (isinstance(op, Rearrange) and op.out == self._network.input.slot):
                target = self._read(op.out, _units(op))
                whole = "[:]" if op.out in self._made and target.isidentifier() else ""
                yield statement(f"{INDENT * bool(self._scan)}{target}{whole} = ", self._value(op))

    def _value(self, op: Op) -> str:
        match op:
            case WeightedSum(out, terms, bias, units):
                parts = [self._product(out, term, units, len(terms) > 1) for term in terms]
                if bias:
                    parts.append(self._array(out, "bias", self._weight(bias)) + _span(units))
                return " + ".join(parts)
            case Activate(_, source, activation, units):
                x, name = self._read(source, units), self._function(activation)
                return f"{name}({x})" if name else x
            case Normalise(out, source, units=units):
                whole = np.zeros((2, self._width(out)))
                whole[:, units] = op.folded(self._weights)
                names = (self._array(out, *x) for x in zip(("gain", "shift"), whole, strict=True))
                gain, shift = (name + _span(units) for name in names)
                return f"({self._read(source, units)}) * {gain} + {shift}"
            case Shift(out, source, bias):
                return f"{self._read(source)} + {self._array(out, 'bias', self._weight(bias))}"
            case Convolve():
                return self._convolution(op)
            case Pool(out, source, windows, largest):
                x, reduce = self._read(source), "max" if largest else "mean"
                if not self._extent(out):
                    return f"{x}.{reduce}(axis={'(1, 2)' if len(windows) == 2 else 1})"
                sizes, strides = [w.size for w in windows], [w.stride for w in windows]
                return f"pool({x}, np.{reduce}, sizes={sizes}, strides={strides})"
            case Enlarge(_, source, factor):
                return f"{self._read(source)}.repeat({factor}, 1).repeat({factor}, 2)"
            case Rearrange(out, source):
                shape = ", ".join(map(str, (self._width(out), *self._extent(out))))
                return f"reshape({'inputs' if source == DATA else self._read(source)}, {shape})"
            case LastStep(_, source):
                x = self._read(source)
                return f"{x}[:, -1]" if x.isidentifier() else f"({x})[:, -1]"
            case Total(_, sources):
                return " + ".join(map(self._read, sources))
            case Join(_, sources):
                return f"np.concatenate([{', '.join(map(self._read, sources))}], -1)"
            case Blot(_, source):
                return self._read(source)
            case Recur():
                return self._cell(op)
        raise NotImplementedError(op)

    def _product(self, out: str, term: Term, units: slice, several: bool) -> str:
        past = self._scan.past.get(term.source) if self._scan else None
        role = f"from_{self._stem(past or term.source)}" if several else "weights"
        role += "_before" * bool(past)
        # Two layers that flatten the inputs share one slot.
        if self._roles.setdefault((out, role), term.matrix) != term.matrix:
            role += "_" + term.matrix.split("-")[1]
        matrix = self._array(out, role, self._weight(term.matrix))
        x = f"before({self._name(past)}, t)" if past else self._read(term.source)
        return f"{x} @ {matrix}{_span(units, ':, ')}"

    def _convolution(self, op: Convolve) -> str:
        kernel = self._weight(op.kernel)
        given = [self._read(op.source), self._array(op.out, "kernel", kernel)]
        extents = self._extent(op.source), self._extent(op.out)
        after = margins_after(*extents, op.padding, kernel.shape[1], op.stride)
        padding = list(zip(op.padding, after, strict=True))
        given += [f"stride={op.stride}"] if op.stride > 1 else []
        if any(map(any, padding)):
            given.append(f"padding={padding[0] if padding[0] == padding[1] else padding}")
        return f"convolve({', '.join(given)})"

    def _cell(self, op: Recur) -> str:
        given = [self._read(op.source)]
        for role in ("from_input", "from_state", "bias"):
            values = self._weight(getattr(op, role))
            side_by_side = values.reshape(*values.shape[:-2], math.prod(values.shape[-2:]))
            given.append(self._array(op.out, role, side_by_side))
        if isinstance(op, SimpleCell):
            given.insert(1, self._function(op.function) or "lambda x: x")
        else:
            self._function(Sigmoid())
        if isinstance(op, GruCell):
            given.append(self._array(op.out, "state_bias", self._weight(op.state_bias)))
        name = {SimpleCell: "recurrent", GruCell: "gru", LstmCell: "lstm"}[type(op)]
        return f"{name}({', '.join(given)}){'' if self._extent(op.out) else '[:, -1]'}"

    def _function(self, activation: Function) -> str:
        """Its name; empty if it changes nothing."""
        if activation not in self._functions:
            lines, text = printed(activation.value(Symbol(Units(ALL), 2)), lambda _: "x")
            if text == "x" or re.fullmatch(r"np\.\w+\(x\)", text):
                self._functions[activation] = text.removesuffix("(x)") if text != "x" else "", ""
            else:
                usual = activation == Sigmoid()
                name = "sigmoid" if usual else identifier(activation.key(), self._taken)
                self._functions[activation] = (
                    name,
                    function(f"{name}(x)", "", [*lines, statement("return ", text)]),
                )
        return self._functions[activation][0]

    def _weight(self, name: str) -> Array:
        if not self._scan:
            return self._weights[name]
        share = self._scan.shares[name]
        return np.asarray(self._weights[share.name] * share.entries)

    def _array(self, slot: str, role: str, values: Array) -> str:
        key = f"{self._stem(slot)}.{role}"
        # Batch norm gives each stretch of units its own part of the vector.
        self.arrays[key] = np.where(values == 0, self.arrays.get(key, values), values)
        return f"W[{literal(key)}]"

    def _read(self, slot: str, units: slice = ALL) -> str:
        if slot in self._pending:
            return self._pending.pop(slot)
        if slot == DATA and self._network.input.extent:
            return f"reshape(inputs, {self._network.input.values})"
        if self._scan:
            return f"{self._name(slot)}[:, t{'' if units == ALL else f', {literal(units)}'}]"
        return self._name(slot) + _span(units, "..., " if self._extent(slot) else ":, ")

    def _name(self, slot: str) -> str:
        if slot not in self._slots:
            own = slot in self._program.slots.values() or slot == self._network.input.slot
            stem = self._stem(slot)
            self._slots[slot] = (
                stem if own else identifier(f"{stem} {slot.split('-')[0]}", self._taken)
            )
        return self._slots[slot]

    def _stem(self, slot: str) -> str:
        """The name of the layer that a slot belongs to."""
        number, network = slot.rpartition("-")[2], self._network
        id = (
            int(number)
            if number.isdecimal()
            else (network.input if slot == DATA else network.output).id
        )
        if id not in self._stems:
            self._stems[id] = identifier(network.layer(id).name, self._taken)
        return self._stems[id]

    def _extent(self, slot: str) -> tuple[int, ...]:
        return self._program.extents.get(slot, ())

    def _width(self, slot: str) -> int:
        return (self._scan.step if self._scan else self._program).widths[slot]


def _units(op: Op) -> slice:
    return getattr(op, "units", ALL)


def _span(units: slice, before: str = "") -> str:
    return "" if units == ALL else f"[{before}{literal(units)}]"
