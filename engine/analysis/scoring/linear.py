"""Least squares and logistic regression, the rivals that a network should beat.

Inputs are (rows, inputs + 1), each row ending in 1. A model learns from `known` and predicts `new`.
"""

from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from ...basics import Array, Progress
from ...ops.activations import Softmax

Loss: TypeAlias = Callable[[Array], tuple[float, Array]]  # Its value and its gradient.

# Factors of ½ Σ w², beside the loss summed over the rows.
RIDGE_PENALTY, LOGISTIC_PENALTY = 0.01, 1.0


def least_squares(known: Array, truth: Array, new: Array) -> Array:
    """`truth` and the result are (targets, rows)."""
    known, new = _centred(known, new)
    curvature = _gram(known) + np.diag(RIDGE_PENALTY * _costs(known))
    return np.asarray((new @ np.linalg.solve(curvature, known.T @ truth.T)).T)


def logistic_regression(
    known: Array, truths: Sequence[Array], importance: Array, new: Array, progress: Progress
) -> tuple[Array, ...]:
    """For each target, from which class each row has to how likely each is: (classes, rows).

    `importance` is the weight of each known row in the loss.
    """
    known, new = _centred(known, new)
    costs = LOGISTIC_PENALTY * _costs(known)
    inverse_curvature = np.linalg.inv(_gram(known) / 4 + np.diag(costs))
    found = []
    for wanted in truths:
        start = np.zeros((len(wanted), len(costs)))
        loss = _logistic_loss(known, wanted, importance, costs)
        weights = _minimum(loss, start, inverse_curvature, progress)
        found.append(Softmax().value(weights @ new.T))
    return tuple(found)


def _centred(known: Array, new: Array) -> tuple[Array, Array]:
    centre = np.append(known[:, :-1].mean(0), 0)
    return known - centre, new - centre


def _costs(inputs: Array) -> Array:
    # The bias is all but free. A class without rows would drive a wholly free one to infinity.
    return np.append(np.ones(inputs.shape[1] - 1), 1e-6)


def _gram(inputs: Array) -> Array:
    gram: Array = inputs.T @ inputs
    # Keeps columns that repeat one another apart, however large their numbers are.
    gram += np.diag(gram.diagonal() * 1e-12)
    return gram


def _logistic_loss(inputs: Array, wanted: Array, importance: Array, costs: Array) -> Loss:
    def loss(weights: Array) -> tuple[float, Array]:
        shares = Softmax().value(weights @ inputs.T)
        value = (costs * weights**2).sum() / 2 - np.log((shares * wanted).sum(0)) @ importance
        return float(value), ((shares - wanted) * importance) @ inputs + costs * weights

    return loss


def _minimum(loss: Loss, point: Array, inverse_curvature: Array, progress: Progress) -> Array:
    """L-BFGS. A first guess at the curvature makes it indifferent to the scale of the inputs."""
    value, gradient = loss(point)
    memory: deque[tuple[Array, Array]] = deque(maxlen=20)
    for done in range(most := 500):
        progress(done / most)
        step = -_newton_step(gradient, memory, inverse_curvature)
        while (gain := -float(np.vdot(gradient, step))) > 1e-10 * (1 + value):
            new_value, new_gradient = loss(point + step)
            if new_value <= value - 1e-4 * gain:
                break
            step /= 2
        else:
            break
        memory.append((step, new_gradient - gradient))
        point, value, gradient = point + step, new_value, new_gradient
    return point


def _newton_step(gradient: Array, memory: Sequence[tuple[Array, Array]], guess: Array) -> Array:
    """`memory` holds the latest steps, each with the change of gradient that it brought."""
    shares = []
    for step, change in reversed(memory):
        shares.append(np.vdot(step, gradient) / np.vdot(step, change))
        gradient = gradient - shares[-1] * change
    result = gradient @ guess
    if memory:
        step, change = memory[-1]
        result *= np.vdot(step, change) / np.vdot(change, change @ guess)
    for (step, change), share in zip(memory, reversed(shares), strict=True):
        result += (share - np.vdot(change, result) / np.vdot(step, change)) * step
    return np.asarray(result)
