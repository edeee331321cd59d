"""One step of learning, bound to its arrays."""

from itertools import pairwise

import numpy as np

from ..basics import Array
from ..layers.dense import Dense
from ..network.graph import Network
from ..network.lowering import lower
from ..ops.activations import Step
from ..ops.expression import lazy
from ..ops.memory import CACHE_LINE, aligned_zeros
from ..ops.parameters import Parameters
from ..ops.primitives import Activate
from ..ops.script import Script
from .objective import Objective
from .optimisers import Descent
from .rules import Rule
from .settings import Settings


def has_steps(layer: object) -> bool:
    return isinstance(layer, Dense) and any(isinstance(each, Step) for each in layer.functions)


def precision(network: Network, settings: Settings) -> str:
    """What is worked by hand must come out to the last digit, and ties must be ties."""
    by_hand = isinstance(settings.optimiser, Rule) or network.typed()
    return "float64" if by_hand or any(map(has_steps, network.layers)) else settings.precision


def learned(network: Network, settings: Settings) -> dict[str, Array]:
    """For each array of weights, the entries that training with these settings changes."""
    blocks, rule = network.blocks(), isinstance(settings.optimiser, Rule)
    return {
        name: mask & (not rule or blocks[name].layer == network.output.id)
        for name, mask in network.movable().items()
    }


class Learner:
    """The weights of a network, or of a stack of networks, and the means to improve them."""

    def __init__(self, network: Network, settings: Settings, stack: tuple[int, ...] = ()) -> None:
        self.program = lower(network)
        self.objective = Objective.of(network, settings.loss)
        self.rule = settings.optimiser if isinstance(settings.optimiser, Rule) else None
        self.weights = Parameters(self.program.shapes, precision(network, settings), stack)
        self.gradients = self.weights.zeros()
        flat = self.weights.flat
        # Padded, so that each moment begins on a cache line.
        padded = (settings.optimiser.moments, *stack, -(-flat.shape[-1] // CACHE_LINE) * CACHE_LINE)
        self.moments = aligned_zeros(padded, flat.dtype)[..., : flat.shape[-1]]
        self.steps = [0]
        self.rate = np.array(settings.learning_rate, flat.dtype)
        self.update = self._write_update(network, settings)

    def _write_update(self, network: Network, settings: Settings) -> Script:
        wires, trainable = self.weights.zeros(), self.weights.zeros()
        trainable.load(learned(network, settings))
        for link in network.links:
            if link.matrix in self.program.shapes:
                wires[link.matrix][...] = 1

        weights, gradient = self.weights.flat, self.gradients.flat
        script = Script(weights.dtype)
        if any(settings.penalty.strengths):
            penalised = settings.penalty.added_to(lazy(gradient), lazy(weights), wires.flat)
            script.assign(gradient, penalised)
        memory = self.moments, self.steps
        descent = Descent(script, weights, gradient, wires.flat, *memory, self.rate)
        change = settings.optimiser.change(descent)
        if not trainable.flat.all():
            # Masking the gradient would not do: momentum and decay move a weight without one.
            change = change * trainable.flat
        script.assign(weights, lazy(weights) - change)
        return script


class Backpropagation:
    """From a batch of so many rows to the gradient of its mean loss, or to a rule's like of it.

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

        if learner.rule:
            self._follow_rule(learner, learner.rule, weighted)
            return
        outputs = lazy(space.value(program.output))
        slope = objective.slope(lazy(self.sums), outputs, lazy(self.targets)) * (1 / rows)
        space.send_back(objective.slot, slope * self.importance if weighted else slope)
        for op in reversed(program.ops):
            # The objective has already stepped back through the activation of its slot.
            if not (isinstance(op, Activate) and op.source == objective.slot != program.output):
                op.backward(space, learner.gradients)

    def _follow_rule(self, learner: Learner, rule: Rule, weighted: bool) -> None:
        space, program = self.script, learner.program
        for total, op in pairwise(program.ops):
            if isinstance(op, Activate) and op.out == program.output:
                x, y = (lazy(space.value(slot, op.units)) for slot in (op.source, op.out))
                slope = -rule.signal(op.function, x, y, lazy(self.targets[..., op.units, :]))
                space.send_back(op.source, slope * self.importance if weighted else slope, op.units)
                total.backward(space, learner.gradients)
