"""One step of each side, bound to its arrays."""

from copy import copy
from functools import cache, partial

import numpy as np
from msgspec import structs

from ...basics import Array
from ...network.graph import Network
from ...ops.expression import lazy
from ...ops.noise import LOTS, Noise
from ...ops.products import Call
from ...ops.script import Script
from ...ops.workspace import DATA
from ..learner import Backpropagation, Learner, precision
from ..settings import Settings

SEEDS = 2**32  # No user's seed is as high.


@cache
def _normal_lots() -> Array:
    values = np.random.default_rng(0).standard_normal(LOTS // 2)
    return np.concatenate([values, -values])


def normal(noise: Noise, units: int, rows: int) -> Array:
    """(units, rows) with a mean of 0 and a deviation of 1. They follow from seed, epoch and row."""
    return np.asarray(_normal_lots()[noise.lots("generator", units, rows)[0]])


class Duel:
    """The discriminator learns from real and generated rows, and then the generator from it.

    The generator's loss is that of the discriminator with “real” for a target. With cross-entropy
    that is −ln D(G(z)), whose slope is steepest where the generator is worst.
    """

    def __init__(self, network: Network, settings: Settings, real: Array) -> None:
        """`real` is the discriminator's target for a real row: (units, 1)."""
        assert network.generator
        settings = structs.replace(settings, precision=precision(network, settings))
        rate = settings.learning_rate * settings.rivalry.pace
        self.discriminator = Learner(network, settings)
        self.generator = Learner(network.generator, structs.replace(settings, learning_rate=rate))
        self._blur = settings.rivalry.blur
        self.real, self.fake = real, 1 + self.discriminator.objective.no - real
        self.on_real, self._on_fake, self._on_trial = (self._pass(n) for n in range(3))
        # For each step, what the objective got for the generated rows, in the two sides' turns.
        self.verdicts: list[tuple[Array, Array]] = []

    def _pass(self, number: int) -> Learner:
        """The discriminator's weights, with a gradient and dropout of their own and no update."""
        twin = copy(self.discriminator)
        twin.gradients, twin.update = twin.weights.zeros(), Script(twin.rate.dtype)
        twin.noise = Noise([twin.members[0].seed + number * SEEDS])
        return twin

    def seek(self, epoch: int, row: int) -> None:
        for learner in self.on_real, self._on_fake, self._on_trial, self.generator:
            learner.seek(epoch, row)

    def complete(self, step: Backpropagation) -> None:
        """Adds all the rest to the pass of `on_real` over a batch of real rows."""
        rows, judge, forger = len(step.inputs), self.discriminator, self.generator
        fake = Backpropagation(self._on_fake, rows)
        trial = Backpropagation(self._on_trial, rows, to_inputs=True)
        fake.targets[...], trial.targets[...] = self.fake, self.real
        forward, made, backward = self._generator_passes(rows, trial.script.delta(DATA))
        script, passes = step.script, (self.on_real, self._on_fake, self._on_trial)
        for learner, each in zip(passes, (step, fake, trial), strict=True) if self._blur else ():
            each.script.calls.insert(0, partial(self._shake, each.inputs[:, :-1].T, learner.noise))
        script.calls += forward
        for each in fake, trial:
            script.assign(each.inputs[:, :-1], lazy(made.T))
        script.calls += fake.script.calls
        halves = lazy(self.on_real.gradients.flat) + self._on_fake.gradients.flat
        script.assign(judge.gradients.flat, halves * 0.5)
        script.calls += judge.update.calls + trial.script.calls + backward + forger.update.calls
        script.calls.append(lambda: self.verdicts.append((fake.sums.copy(), trial.sums.copy())))

    def _shake(self, inputs: Array, noise: Noise) -> None:
        inputs += normal(noise, *inputs.shape) * self._blur

    def _generator_passes(self, rows: int, delta: Array) -> tuple[list[Call], Array, list[Call]]:
        """The way forward from new noise, the rows that it makes, and the way back from `delta`."""
        forger, program = self.generator, self.generator.program
        space = program.bind(forger.weights, rows, forger.noise)
        inputs, made = space.value(DATA), space.value(program.output)

        def draw() -> None:
            inputs[...] = normal(forger.noise, *inputs.shape)

        forward, space.calls = [draw, *space.calls], []
        space.send_back(program.output, lazy(delta.reshape(made.shape, copy=False)))
        program.backward(space, forger.gradients, program.output)
        return forward, space.flat(made), space.calls
