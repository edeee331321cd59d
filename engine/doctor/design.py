"""Faults that are there before the first step: in the inputs, the layers or the start."""

from collections import Counter

import numpy as np

from ..basics import Array, counted
from ..kinds import changed
from ..layers.dense import Dense
from ..network.graph import Network
from ..ops.activations import Linear, Tanh
from ..project.edits import with_data
from ..project.project import Project
from . import remedies
from .case import Visit
from .findings import Finding, Remedy, figure, neurons_of
from .vitals import LayerVitals

# The typical size of an input that starting weights and usual rates are not made for.
LARGE_INPUT, SMALL_INPUT = 20, 0.02


def unscaled_inputs(visit: Visit) -> Finding | None:
    if visit.project.data.recipe.scaling != "none":
        return None
    layer, inputs = visit.network.input, visit.case.stethoscope.examples.inputs[:, :-1]
    sizes = np.sqrt(np.mean(np.square(inputs), axis=0))
    odd = sizes > LARGE_INPUT if sizes.max() > SMALL_INPUT else sizes > 0
    if not odd.any():
        return None
    worst = int(sizes.argmax())
    low, high = (figure(each) for each in (inputs[:, worst].min(), inputs[:, worst].max()))
    others = f" In all, {odd.sum():,} inputs are out of scale." if odd.sum() > 1 else ""
    evidence = (
        f"“{layer.units[worst]}” runs from {low} to {high}, but the starting weights and the "
        f"rate are made for inputs of about ±1.{others}"
    )
    remedy = Remedy("Scale the inputs", _scaled)
    return Finding("Unscaled inputs", evidence, (remedy,), (layer.id,), neurons_of(layer, odd))


def _scaled(project: Project) -> Project:
    data = project.data
    return with_data(project, data.with_recipe(changed(data.recipe, scaling="standard")))


def linear_layers(visit: Visit) -> Finding | None:
    layers = [each.layer for each in visit.now.hidden]
    idle = [x for x in layers if _adds_nothing(visit.network, x) and visit.case.learning(x).any()]
    if not idle:
        return None
    ids = tuple(layer.id for layer in idle)
    evidence = (
        f"A sum of sums is one sum, so {counted(len(idle), 'linear layer')} with "
        f"{counted(sum(layer.size for layer in idle), 'unit')} can do nothing that direct wires "
        "could not."
    )
    if len(idle) == len(layers):
        evidence += " However long it trains, this network draws a straight line."
    remedy = remedies.swap("Use tanh", ids, (Linear,), Tanh())
    return Finding("Stacked linear layers", evidence, (remedy,), ids)


def _adds_nothing(network: Network, layer: Dense) -> bool:
    """A linear layer that is narrower than both its neighbours is a bottleneck, and is meant."""
    before = sum(network.layer(link.source).size for link in network.arriving(layer.id))
    after = sum(network.layer(link.target).size for link in network.leaving(layer.id))
    return layer.functions == {Linear()} and layer.size >= min(before, after)


def symmetric_start(visit: Visit) -> Finding | None:
    pairs = zip(visit.start.hidden, visit.now.hidden, strict=True)
    twins = {now.layer: _twins(visit, start, now) for start, now in pairs}
    found = {layer: which for layer, which in twins.items() if which.any()}
    if not found:
        return None
    units = tuple(unit for layer, which in found.items() for unit in neurons_of(layer, which))
    evidence = (
        f"{len(units):,} of {sum(layer.size for layer in found):,} units began with the same "
        "weights as another in their layer. They get the same gradients, so they stay alike and "
        "do the work of one."
    )
    remedy, ids = remedies.random_start(visit.network), tuple(layer.id for layer in found)
    return Finding("Symmetric start", evidence, (remedy,), ids, units)


def _twins(visit: Visit, start: LayerVitals, now: LayerVitals) -> Array:
    """The units that have been like another from the start, and that feed the same units alike."""
    layer, learning = now.layer, visit.case.learning(now.layer)
    leaving = [visit.run.weights[link.matrix] for link in visit.network.leaving(layer.id)]
    sign = np.hstack([start.sums[:, :16], start.outputs[:, :16]])
    marks = [row.tobytes() for row in sign + 0.0]
    counts = Counter(mark for mark, learns in zip(marks, learning, strict=True) if learns)
    twins = np.zeros(layer.size, bool)
    for mark in (mark for mark, count in counts.items() if count > 1):
        group = np.flatnonzero(learning & [each == mark for each in marks])
        state = np.hstack([now.sums[group], *(matrix[group] for matrix in leaving)])
        alike = np.isclose(state, state[0], rtol=1e-3, atol=1e-6).all(1)
        twins[group] = alike & (alike.sum() > 1)
    return twins
