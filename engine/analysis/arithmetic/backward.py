"""The steps from the loss back to each unit's delta, or to a learning rule's like of it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...network.links import Neuron
from ...ops import activations
from ...ops.activations import Linear, Sigmoid, Softmax, Tanh
from ...training.rules import Delta, Hebb
from . import losses
from .formulas import Formula, added, constant, fill, product, quantity, total
from .forward import MOST_LIT
from .sheet import Section, Sheet, Step


def sections(sheet: Sheet) -> Iterator[Section]:
    learner, output = sheet.working.learner, sheet.network.output
    for layer, some in reversed(list(sheet.stretches())):
        units = sheet.units(layer.id, some)
        if learner.rule and layer.id == output.id:
            yield Section("Deltas", units, partial(_signal, sheet))
        elif not learner.rule:
            if layer.indivisible and not _fused(sheet, units[0]):
                yield Section("Deltas", units, partial(_error_step, sheet))
            yield Section("Deltas", units, partial(_delta, sheet))


def _fused(sheet: Sheet, unit: Neuron) -> bool:
    return unit.layer == sheet.network.output.id and sheet.working.learner.objective.fused


def _miss(sheet: Sheet, unit: Neuron) -> Formula:
    return fill("{0} − {1}", sheet.target(unit), sheet.output(unit))


def _error(sheet: Sheet, unit: Neuron) -> Formula:
    """−∂E/∂y: from the loss, and from the units that this one feeds."""
    wires = sheet.leaving(unit)
    onward = total(lambda wire: product(sheet.weight(wire), sheet.delta(wire.target)), wires)
    if unit.layer != sheet.network.output.id:
        return product(sheet.mask(unit), onward)
    return added(losses.slope(sheet, unit), onward) if wires else losses.slope(sheet, unit)


def _error_value(sheet: Sheet, unit: Neuron) -> Any:
    working, layer = sheet.working, sheet.dense(unit)
    if working.learner.objective.slot != layer.sums:
        return -sheet.at(working.space.delta(layer.slot), unit)
    # The objective passes through this value in one go, and does not keep it.
    y, bare = (
        working.space.value(layer.slot),
        replace(working.learner.objective, activation=Linear()),
    )
    with np.errstate(all="ignore"):
        return -sheet.at(bare.slope(y, y, working.step.targets) * working.step.importance, unit)


def _steepness(function: activations.Function) -> Formula | None:
    steepness = function.steepness if isinstance(function, Sigmoid) else 1
    return None if steepness == 1 else constant(steepness)


def _slope(sheet: Sheet, unit: Neuron) -> Formula | None:
    function, y = sheet.function(unit), sheet.output(unit)
    if isinstance(function, Linear):
        return None
    if isinstance(function, Sigmoid):
        return product(_steepness(function), y, fill("1 − {0}", y))
    if isinstance(function, Tanh):
        return fill("1 − {0}²", y)
    x = sheet.at(sheet.working.space.value(sheet.dense(unit).sums), unit)
    with np.errstate(all="ignore"):
        value = function.slope(x, sheet.output_value(unit))
    return quantity(f"f′({sheet.argument(unit).symbols})", value)


def _through_softmax(sheet: Sheet, unit: Neuron, error: Any) -> Formula:
    mean = total(lambda each: product(error(each), sheet.output(each)), sheet.units(unit.layer))
    return fill("({0} − ({1})) · {2}", error(unit), mean, sheet.output(unit))


def _step(sheet: Sheet, title: str, unit: Neuron, formula: Formula, remark: str) -> Step:
    wires = () if sheet.working.learner.rule else tuple(sheet.leaving(unit)[:MOST_LIT])
    lit = unit, *(wire.target for wire in wires)
    title, left, value = f"{title} {sheet.name(unit)}", sheet.of("δ", unit), sheet.delta_value(unit)
    return Step(title, left, formula, value, remark, unit, "δ = ", lit, wires)


def _error_step(sheet: Sheet, unit: Neuron) -> Step:
    remark = "e = −∂E/∂output. Under softmax, every delta needs the errors of the whole layer."
    step = _step(sheet, "Error at the output of", unit, _error(sheet, unit), remark)
    return replace(step, left=sheet.of("e", unit), value=_error_value(sheet, unit), tag="e = ")


def _delta(sheet: Sheet, unit: Neuron) -> Step:
    function = sheet.function(unit)
    if _fused(sheet, unit):
        formula = product(sheet.class_weight(), _steepness(function), _miss(sheet, unit))
        remark = f"with {function.title.lower()} and cross-entropy, the slopes cancel."
    elif isinstance(function, Softmax):
        formula = _through_softmax(
            sheet, unit, lambda each: quantity(sheet.of("e", each), _error_value(sheet, each))
        )
        remark = "under softmax, each sum moves every output."
    else:
        formula = product(_error(sheet, unit), _slope(sheet, unit))
        last = unit.layer == sheet.network.output.id
        source = "the error at its output" if last else "what its wires bring back"
        remark = f"{source}, times the slope of its activation ({function.title})."
    return _step(sheet, "Delta of", unit, formula, f"δ = −∂E/∂z: {remark}")


def _signal(sheet: Sheet, unit: Neuron) -> Step:
    rule, function = sheet.working.learner.rule, sheet.function(unit)
    assert rule
    formula, remark = _miss(sheet, unit), f"{rule.title}: {rule.formula}."
    if isinstance(rule, Hebb):
        formula = sheet.target(unit)
    elif isinstance(rule, Delta) and isinstance(function, activations.Step):
        goal = (
            sheet.target(unit) if function.bounds[0] else fill("(2 · {0} − 1)", sheet.target(unit))
        )
        formula = fill("{0} − {1}", goal, fill("({0})", sheet.argument(unit)))
        remark = f"{rule.title}: a step has no slope, so its sum is drawn to −1 or +1."
    elif isinstance(rule, Delta) and isinstance(function, Softmax):
        formula = _through_softmax(sheet, unit, partial(_miss, sheet))
    elif isinstance(rule, Delta):
        formula = product(formula, _slope(sheet, unit))
    return _step(sheet, "Learning signal of", unit, product(sheet.class_weight(), formula), remark)
