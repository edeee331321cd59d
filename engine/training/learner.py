"""One step of gradient descent, bound to its arrays."""

import numpy as np

from ..basics import Array
from ..network.graph import Network
from ..network.lowering import lower
from ..ops.expression import lazy
from ..ops.memory import CACHE_LINE, aligned_zeros
from ..ops.parameters import Parameters
from ..ops.script import Script
from .objective import Objective
from .optimisers import Descent
from .settings import Settings


class Learner:
    """The weights of a network, or of a stack of networks, and the means to improve them."""

    def __init__(self, network: Network, settings: Settings, stack: tuple[int, ...] = ()) -> None:
        self.program = lower(network)
        self.objective = Objective.of(self.program, settings.loss)
        self.weights = Parameters(self.program.shapes, settings.precision, stack)
        self.gradients = self.weights.zeros()
        flat = self.weights.flat
        # Padded, so that each moment begins on a cache line.
        padded = (settings.optimiser.moments, *stack, -(-flat.shape[-1] // CACHE_LINE) * CACHE_LINE)
        self.moments = aligned_zeros(padded, flat.dtype)[..., : flat.shape[-1]]
        self.steps = [0]
        self.update = self._write_update(network, settings)

    def _write_update(self, network: Network, settings: Settings) -> Script:
        wires, trainable = self.weights.zeros(), self.weights.zeros()
        trainable.flat[...] = 1
        for link in network.links:
            if link.matrix in self.program.shapes:
                wires[link.matrix][...] = 1
                trainable[link.matrix][...] = network.trainable(link)

        weights, gradient = self.weights.flat, self.gradients.flat
        script = Script(weights.dtype)
        if any(settings.penalty.strengths):
            penalised = settings.penalty.added_to(lazy(gradient), lazy(weights), wires.flat)
            script.assign(gradient, penalised)
        rate = settings.learning_rate
        descent = Descent(script, weights, gradient, wires.flat, self.moments, self.steps, rate)
        change = settings.optimiser.change(descent)
        if not trainable.flat.all():
            # Masking the gradient would not do: momentum and decay move a weight without one.
            change = change * trainable.flat
        script.assign(weights, lazy(weights) - change)
        return script


class Backpropagation:
    """From a batch of so many rows to the gradient of its mean loss.

    Fill `inputs` (..., rows, inputs + 1) and `targets` (..., outputs, rows), and, if rows are
    `weighted`, `importance` (..., 1, rows). Then run `script`.
    """

    def __init__(self, learner: Learner, rows: int, weighted: bool = False) -> None:
        program, objective = learner.program, learner.objective
        space = self.script = program.bind(learner.weights, rows)
        self.inputs = space.batch
        self.sums = space.value(objective.slot)
        self.targets: Array = np.zeros(self.sums.shape, space.dtype)
        self.importance: Array = np.ones_like(self.targets[..., :1, :])

        outputs = lazy(space.value(program.output))
        slope = objective.slope(lazy(self.sums), outputs, lazy(self.targets)) * (1 / rows)
        space.send_back(objective.slot, slope * self.importance if weighted else slope)
        # The objective has already stepped back through the output's activation.
        last = [op.out for op in program.ops].index(objective.slot)
        for op in reversed(program.ops[: last + 1]):
            op.backward(space, learner.gradients)
