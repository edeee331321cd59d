"""One step of learning, bound to its arrays."""

import math
from collections.abc import Sequence
from itertools import pairwise
from types import EllipsisType

import numpy as np

from ..basics import Array
from ..layers.summing import Summing
from ..network.graph import Network
from ..network.lowering import lower
from ..network.shortcuts import quickened
from ..ops.activations import Step
from ..ops.expression import lazy
from ..ops.memory import CACHE_LINE, aligned_zeros
from ..ops.noise import Noise
from ..ops.parameters import Parameters
from ..ops.primitives import Activate
from ..ops.script import Script
from .objective import Objective
from .optimisers import Descent
from .rules import Rule
from .run import Run
from .settings import Settings
from .update import L1_MOMENTS, write_update

# A moment that has decayed below this is set to 0 before it becomes a denormal number, with
# which some processors compute a hundred times more slowly.
NEGLIGIBLE = 1e-30
STEPS_BETWEEN_FLUSHES = 100


def has_steps(layer: object) -> bool:
    functions = layer.functions if isinstance(layer, Summing) else ()
    return any(isinstance(each, Step) for each in functions)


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

    def __init__(
        self,
        network: Network,
        settings: Settings,
        stack: tuple[int, ...] = (),
        members: Sequence[Settings] = (),
    ) -> None:
        """`members` give each network of a stack its own rate, penalty and seed."""
        self.members = members or [settings] * math.prod(stack)
        self.program = quickened(network, lower(network))
        self.objective = Objective.of(network, settings.loss)
        self.rule = settings.optimiser if isinstance(settings.optimiser, Rule) else None
        self.weights = Parameters(self.program.shapes, precision(network, settings), stack)
        self.gradients = self.weights.zeros()
        self.noise = Noise([member.seed for member in self.members])
        flat = self.weights.flat
        sparse = any(member.penalty.strengths[0] for member in self.members)
        # Padded, so that each moment begins on a cache line.
        count, size = settings.optimiser.moments + L1_MOMENTS * sparse, flat.shape[-1]
        padded = (count, *stack, -(-size // CACHE_LINE) * CACHE_LINE)
        self.moments = aligned_zeros(padded, flat.dtype)[..., :size]
        self.steps = [0]
        existing = network.existing()
        # For each matrix, how many wires it has.
        self.wires = {
            name: int(existing[name].sum())
            for name in network.matrices()
            if name in self.program.shapes
        }
        self.rate = np.zeros((*stack, 1) if stack else (), flat.dtype)
        self.seek(0, 0)
        self.update = self._write_update(network, settings)

    def seek(self, epoch: int, row: int) -> None:
        """Sets the rate and the dropout to what they are at this point of a run."""
        self.rate.flat[:] = [member.rate_in(epoch) for member in self.members]
        self.noise.seek(epoch, row)

    def resume(self, runs: Sequence[Run]) -> None:
        """Takes the state of a run for each network."""
        self.moments[...], self.steps[0] = 0, 0
        for i, run in enumerate(runs):
            member: int | EllipsisType = i if self.weights.stack else ...
            self.weights.load(run.weights, member)
            if run.moments is not None:
                # Those of L1 come and go with that penalty.
                shared = min(len(run.moments), len(self.moments))
                with np.errstate(over="ignore"):
                    self.moments[:shared, member], self.steps[0] = run.moments[:shared], run.steps
        self.seek(runs[0].epoch, runs[0].row)

    def flush(self) -> None:
        self.moments *= np.abs(self.moments) > NEGLIGIBLE

    def magnitudes(self) -> list[Array]:
        """For each matrix in `wires`, the mean size of its weights in each network."""
        sizes, spans = np.abs(self.weights.flat), self.weights.spans
        return [sizes[..., spans[name]].sum(-1) / max(n, 1) for name, n in self.wires.items()]

    def _write_update(self, network: Network, settings: Settings) -> Script:
        wires, free = self.weights.zeros(), self.weights.zeros()
        free.load(learned(network, settings))
        for name in self.wires:
            wires[name][...] = 1
        strengths = np.transpose([member.penalty.strengths for member in self.members])
        l1, l2 = (wires.flat * each.reshape(self.rate.shape) for each in strengths)
        script, arrays = Script(wires.flat.dtype), (self.weights.flat, self.gradients.flat)
        descent = Descent(script, *arrays, wires.flat, self.moments, self.steps, self.rate)
        write_update(descent, settings, l1, l2, free.flat)
        return script


class Backpropagation:
    """From a batch of so many rows to the gradient of its mean loss, or to a rule's like of it.

    Fill `inputs` (..., rows, inputs + 1) and `targets` (..., values, rows), and, if rows are
    `weighted`, `importance` (..., 1, rows). Then run `script`. Unless it is `training`, nothing is
    dropped, and batch norm goes by its running statistics.
    """

    def __init__(
        self,
        learner: Learner,
        rows: int,
        weighted: bool = False,
        training: bool = True,
        to_inputs: bool = False,
    ) -> None:
        program, objective = learner.program, learner.objective
        noise = learner.noise if training else None
        space = self.script = program.bind(learner.weights, rows, noise, to_inputs)
        sums = space.value(objective.slot)
        self.inputs, self.sums = space.batch, space.flat(sums)
        self.targets: Array = np.zeros(self.sums.shape, space.dtype)
        self.importance: Array = np.ones_like(self.targets[..., :1, :])

        if learner.rule:
            self._follow_rule(learner, learner.rule, weighted)
            return
        outputs, targets = lazy(space.value(program.output)), lazy(self.targets.reshape(sums.shape))
        slope = objective.slope(lazy(sums), outputs, targets) * (1 / sums.shape[-1])
        space.send_back(objective.slot, slope * self.importance if weighted else slope)
        program.backward(space, learner.gradients, objective.slot)

    def _follow_rule(self, learner: Learner, rule: Rule, weighted: bool) -> None:
        space, program = self.script, learner.program
        for total, op in pairwise(program.ops):
            if isinstance(op, Activate) and op.out == program.output:
                x, y = (lazy(space.value(slot, op.units)) for slot in (op.source, op.out))
                slope = -rule.signal(op.function, x, y, lazy(self.targets[..., op.units, :]))
                space.send_back(op.source, slope * self.importance if weighted else slope, op.units)
                total.backward(space, learner.gradients)
