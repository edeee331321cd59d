"""Faults in how values pass forward through the layers, and gradients back."""

from collections.abc import Callable
from functools import partial
from operator import eq

import numpy as np

from ..basics import Array
from ..layers.dense import Dense
from ..network.edits import configure
from ..network.weights import Glorot, He
from ..ops.activations import Function, LeakyRelu, Relu, Sigmoid, Tanh
from ..project.edits import with_network
from ..project.project import Project
from . import remedies
from .case import TRIAL_STEPS, Visit
from .findings import Finding, Remedy, exact, figure, neurons_of
from .rates import better_rate
from .vitals import LayerVitals, Vitals

# Shares of a layer. A few dead units are usual, and do no harm.
MANY_DEAD, NEARLY_ALL_DEAD, SATURATED = 0.5, 0.9, 0.75
FLAT = 0.05  # Of an activation's steepest slope.
# The gradient in a hidden layer, over that in the output layer.
VANISHED, EXPLODED = 1 / 200, 30
LEAK = 0.1


def _applying(visit: Visit, layer: Dense, test: Callable[[Function], bool]) -> Array:
    """Which units learn, and have an activation that passes the test."""
    found = np.full(layer.size, test(layer.activation))
    for unit in layer.special:
        found[layer.units.index(unit.key)] = test(layer.function(unit))
    return np.asarray(found & visit.case.learning(layer))


def _dead(visit: Visit, vitals: LayerVitals) -> Array:
    relus = _applying(visit, vitals.layer, lambda function: isinstance(function, Relu))
    return np.asarray(relus & (vitals.sums <= 0).all(1))


def dead_relus(visit: Visit) -> Finding | None:
    dead = {each.layer: _dead(visit, each) for each in visit.now.hidden}
    worst = max((which.mean() for which in dead.values()), default=0)
    if worst < MANY_DEAD or visit.diverged:
        return None
    leaky = remedies.swap("Use leaky ReLU", (x.id for x in dead), (Relu,), LeakyRelu(LEAK))
    count = sum(int(which.sum()) for which in dead.values())
    died = count - sum(int(_dead(visit, each).sum()) for each in visit.start.hidden)
    lower = better_rate(visit, lower=True) if died > 0 else None
    # If a leak would not do, the cause is another: the rate, or a penalty that wants them gone.
    penalised = any(visit.project.settings.penalty.strengths)
    if not visit.helps(leaky) and (lower or penalised or worst < NEARLY_ALL_DEAD):
        return None
    evidence = (
        f"{count:,} of {sum(x.size for x, which in dead.items() if which.any()):,} units give 0 "
        f"for all {visit.now.layers[0].sums.shape[1]:,} rows looked at. ReLU has no slope there, "
        "so they no longer learn."
    )
    if lower:
        own = visit.project.settings.learning_rate
        evidence += f" {died:,} died in training, from steps at rate {exact(own)}."
    cures = (leaky, remedies.rate(lower)) if lower else (leaky,)
    ids = tuple(layer.id for layer, which in dead.items() if which.any())
    units = tuple(unit for layer, which in dead.items() for unit in neurons_of(layer, which))
    return Finding("Dead ReLUs", evidence, cures, ids, units)


def _flat_shares(visit: Visit, vitals: LayerVitals) -> Array:
    """For each unit, the share of rows at which it is flat. A steepened sigmoid is meant to be."""
    shares = np.zeros(vitals.layer.size)
    for curve in (Sigmoid(), Tanh()):
        units = _applying(visit, vitals.layer, partial(eq, curve))
        steepest = curve.slope(0.0, curve.value(0.0))
        slopes = curve.slope(vitals.sums[units], vitals.outputs[units])
        shares[units] = (slopes < FLAT * steepest).mean(1)
    return shares


def _saturated(visit: Visit, vitals: Vitals) -> dict[Dense, Array]:
    shares = {each.layer: _flat_shares(visit, each) for each in vitals.hidden}
    return {layer: each for layer, each in shares.items() if each.mean() >= SATURATED}


def saturated_start(visit: Visit) -> Finding | None:
    if _usual_start(visit) or not _saturated(visit, visit.start):
        return None
    cause = "The starting weights are too large."
    return _saturation(visit, cause, remedies.random_start(visit.network))


def saturation(visit: Visit) -> Finding | None:
    if not visit.had_time(TRIAL_STEPS) or not (layers := _saturated(visit, visit.now)):
        return None

    def normalised(project: Project) -> Project:
        network = project.network
        for layer in layers:
            network = configure(network, layer.id, normalised=True)
        return with_network(project, network)

    cures = (
        Remedy("Reset the weights", lambda project: project),
        Remedy("Add batch norm", normalised),
    )
    cure = next(filter(visit.helps, cures), None)
    return _saturation(visit, "The weights have grown too large.", cure) if cure else None


def _saturation(visit: Visit, cause: str, remedy: Remedy) -> Finding | None:
    if not (found := _saturated(visit, visit.now)):
        return None
    evidence = (
        f"{np.concatenate(list(found.values())).mean():.0%} of the sums fall where the activation "
        f"is flat, with under {FLAT:.0%} of its slope, so little gradient passes. {cause}"
    )
    units = tuple(u for x, shares in found.items() for u in neurons_of(x, shares >= SATURATED))
    return Finding("Saturation", evidence, (remedy,), tuple(layer.id for layer in found), units)


def _usual_start(visit: Visit) -> bool:
    return isinstance(visit.project.settings.initialiser, Glorot | He)


def _ratios(visit: Visit, vitals: Vitals) -> dict[LayerVitals, float]:
    """The gradient in each hidden layer that learns, over that in the output layer."""
    last = vitals.layers[-1].gradient
    learning = (each for each in vitals.hidden if visit.case.learning(each.layer).any())
    return {each: each.gradient / last for each in learning} if 0 < last < np.inf else {}


def vanishing_gradients(visit: Visit) -> Finding | None:
    # One that was fine at the start has been shrunk by something else, such as a penalty.
    if not any(ratio < VANISHED for ratio in _ratios(visit, visit.start).values()):
        return None
    faint = {x: ratio for x, ratio in _ratios(visit, visit.now).items() if 0 < ratio < VANISHED}
    if not faint:
        return None
    curved = [x.layer.id for x in visit.now.hidden if Sigmoid() in x.layer.functions]
    if curved:
        cause = "Each sigmoid passes on a quarter of it at most."
        remedy = remedies.swap("Use ReLU", curved, (Sigmoid,), Relu(), initialiser=He())
    elif not _usual_start(visit):
        cause, remedy = "The starting weights are too small.", remedies.random_start(visit.network)
    else:
        return None
    worst = min(faint, key=faint.__getitem__)
    evidence = (
        f"The gradient shrinks from {figure(visit.now.layers[-1].gradient)} at the output to "
        f"{figure(worst.gradient)} in “{visit.name_of(worst.layer)}”, by a factor of "
        f"{figure(1 / faint[worst])}. {cause}"
    )
    return Finding("Vanishing gradients", evidence, (remedy,), tuple(x.layer.id for x in faint))


def exploding_gradients(visit: Visit) -> Finding | None:
    """Judged at the start. A gradient that explodes only later does so from too high a rate."""
    large = {x: ratio for x, ratio in _ratios(visit, visit.start).items() if ratio > EXPLODED}
    if not large or _usual_start(visit):
        return None
    worst = max(large, key=large.__getitem__)
    evidence = (
        f"At the start the gradient grows from {figure(visit.start.layers[-1].gradient)} at the "
        f"output to {figure(worst.gradient)} in “{visit.name_of(worst.layer)}”, by a factor of "
        f"{figure(large[worst])}. The starting weights are too large: each layer multiplies it."
    )
    remedy = remedies.random_start(visit.network)
    return Finding("Exploding gradients", evidence, (remedy,), tuple(x.layer.id for x in large))
