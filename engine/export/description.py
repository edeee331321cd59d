"""All that it takes to compute a model's predictions, as plain values. Every format writes this."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeAlias

import msgspec
import numpy as np

from ..basics import Array, Refusal
from ..data.formula import Formula
from ..data.preparation import NumberTarget, Preparation
from ..data.readout import Readout
from ..network.graph import Network
from ..network.lowering import lower
from ..ops.activations import Linear
from ..ops.expression import Expression, Tensor, lazy
from ..ops.primitives import Activate, WeightedSum
from ..ops.program import Program
from ..project.model import Model

VERSION = 1
INPUTS = "inputs"
# No layer gets one of these names, which stand for other things in the files.
RESERVED = (INPUTS, "outputs", "columns", "formulas", "targets", "model")
Plain: TypeAlias = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Description:
    document: Plain  # What JSON can hold. It refers to the arrays by name.
    arrays: dict[str, Array]

    def text(self) -> str:
        return msgspec.json.encode(self.document).decode()


def describe(model: Model) -> Description:
    preparation, readout = model.project.data.preparation, model.project.readout
    arrays = _scaling(preparation)
    document = {
        "format": "neuroloom-weights",
        "version": VERSION,
        "columns": [
            {"name": source.name, "type": source.type, "labels": source.labels}
            for source in preparation.sources
        ],
        "formulas": [
            {"name": formula.name, "text": formula.text, "tree": _tree(formula)}
            for formula in preparation.formulas
        ],
        "inputs": msgspec.to_builtins(preparation.features),
        "layers": list(_layers(model, arrays)),
        "targets": list(_targets(readout)),
    }
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise Refusal("Some weights are not finite numbers. Reset, and train at a lower rate.")
    return Description(document, arrays)


def _scaling(preparation: Preparation) -> dict[str, Array]:
    """The document has these numbers too. As arrays they scale all columns in one line."""
    numbers = [target for target in preparation.targets if isinstance(target, NumberTarget)]
    groups = (
        (INPUTS, preparation.features, ("fill", "centre", "spread")),
        ("outputs", numbers, ("centre", "spread")),
    )
    return {
        f"{group}.{field}": np.array([getattr(member, field) for member in members], np.float64)
        for group, members, fields in groups
        for field in fields
        if members
    }


def _tree(formula: Formula) -> Any:
    """A number, a column's name, or a list of a NumPy function's name and its operands."""
    columns = {name: lazy(np.array(name)) for name in formula.columns}
    names = {id(leaf): name for name, leaf in columns.items()}

    def plain(node: Tensor) -> Any:
        if not isinstance(node, Expression):
            return float(node)
        if node.function is None:
            return names[id(node)]
        return [node.function.__name__, *map(plain, node.operands)]

    with np.errstate(all="ignore"):
        return plain(formula.value(columns))


def _layers(model: Model, arrays: dict[str, Array]) -> Iterator[Plain]:
    """The layers in the order of computation. Their weights are added to `arrays`."""
    network = model.project.network
    program = lower(network)
    names = _names(network, program)
    layers = {slot: network.layer(id) for id, slot in program.slots.items()}
    present = {link.matrix: network.present(link) for link in network.links}
    activations = {op.source: op for op in program.ops if isinstance(op, Activate)}

    def stored(name: str, values: Array) -> str:
        arrays[name] = np.ascontiguousarray(values, bool if values.dtype == bool else np.float64)
        return name

    def source(slot: str, matrix: str, name: str) -> Plain:
        weights, wires = stored(name, model.run.weights[matrix]), present[matrix]
        mask = None if wires.all() else stored(f"{name}.present", wires)
        return {"layer": names[slot], "weights": weights, "present": mask}

    for op in (op for op in program.ops if isinstance(op, WeightedSum)):
        last = activations.get(op.out) or Activate(op.out, op.out, Linear())
        name, several = names[last.out], len(op.terms) > 1
        yield {
            "name": name,
            "title": layers[last.out].name,
            "units": layers[last.out].units,
            "sources": [
                source(slot, matrix, f"{name}.weights" + several * f"_from_{names[slot]}")
                for slot, matrix in op.terms
            ],
            "bias": stored(f"{name}.bias", model.run.weights[op.bias]),
            "activation": msgspec.to_builtins(last.function) | {"formula": last.function.formula},
        }


def _names(network: Network, program: Program) -> dict[str, str]:
    """For each layer's slot, a name of its own that is safe in code and in an archive."""
    names = {program.slots[network.input.id]: INPUTS}
    for id, slot in program.slots.items():
        if slot not in names:
            stem = "_".join(re.findall(r"[^\W_]+", network.layer(id).name.lower()))[:60] or "layer"
            options = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
            names[slot] = next(name for name in options if name not in (*RESERVED, *names.values()))
    return names


def _targets(readout: Readout) -> Iterator[Plain]:
    for target, span in zip(readout.targets, readout.spans, strict=True):
        shared = {"column": target.column, "units": list(range(span.start, span.stop))}
        if isinstance(target, NumberTarget):
            yield {"kind": "number", **shared, "centre": target.centre, "spread": target.spread}
        else:
            yield {"kind": "class", **shared, "classes": target.classes, "no": readout.no}
