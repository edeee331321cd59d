"""From the gradient of the loss to new weights: clipping, penalties, the optimiser, freezing."""

import numpy as np

from ..basics import Array
from ..ops.expression import Tensor, lazy, sum_of_units
from .optimisers import Descent
from .settings import Settings

# Under L1, two more moments hold the recent sums of each weight's gradient and of its penalty.
L1_MOMENTS, L1_MEMORY = 2, 0.998


def write_update(descent: Descent, settings: Settings, l1: Array, l2: Array, free: Array) -> None:
    """`l1` and `l2` are each weight's strengths; `free` is 1 for those that may move."""
    script, weights, gradient = descent.script, descent.weights, descent.gradient
    if settings.clip:
        length = np.sqrt(sum_of_units(np.square(lazy(gradient[..., None]) * free[..., None])))
        shortened = lazy(gradient[..., None]) / np.maximum(length / settings.clip, 1)
        script.assign(gradient[..., None], shortened)
    if l1.any():
        pull, penalty = descent.moments[-L1_MOMENTS:]
        script.assign(pull, lazy(pull) * L1_MEMORY + gradient)
        script.assign(penalty, lazy(penalty) * L1_MEMORY + l1 * free)
        script.assign(gradient, np.sign(lazy(weights)) * l1 + gradient)
    if l2.any():
        script.assign(gradient, lazy(weights) * l2 + gradient)
    change = settings.optimiser.change(descent)
    # Masking the gradient would not do: momentum and decay move a weight without one.
    moved = lazy(weights) - (change if free.all() else change * free)
    if l1.any():
        moved = _held_at_zero(lazy(weights), script.keep(moved), lazy(pull), lazy(penalty))
    script.assign(weights, moved)


def _held_at_zero(before: Tensor, after: Tensor, pull: Tensor, penalty: Tensor) -> Tensor:
    """A weight that reaches 0 stays there while the loss pulls at it less than L1 does.

    That is the condition for a minimum. It is judged on recent sums, since the noise of single
    batches would otherwise shake every weight loose.
    """
    return after * np.maximum(before * after > 0, np.abs(pull) >= penalty)
