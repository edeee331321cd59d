"""Training a generator against a discriminator."""

import math
import time
from dataclasses import replace

import numpy as np
from msgspec import structs

from ...basics import Array
from ...network.graph import Network
from ...ops.noise import Noise
from ...ops.program import Forward
from ...ops.script import computing
from ...ops.workspace import DATA
from ..batches import Batches
from ..history import MEASURES
from ..learner import STEPS_BETWEEN_FLUSHES, Learner
from ..referee import Referee
from ..run import Ending, Glimpse, Run
from ..settings import Settings
from ..task import Task
from .duel import Duel, normal

# The history's `train_loss` and `train_score` are the discriminator's, over as many generated
# rows as real ones.
GENERATOR_LOSS = "train_generator_loss"
MOMENTS = "generator-moments"
MEASURED_ROWS, MEASURED_PICTURES = 1000, 100


def fixed_noise(units: int, rows: int) -> Array:
    """As a program takes its inputs. It is always the same, and more rows only add to it."""
    return _with_ones(normal(Noise(), units, rows))


def _with_ones(values: Array) -> Array:
    return np.column_stack([values.T, np.ones(values.shape[1], values.dtype)])


class Contest:
    """`Trainer` says what each member means. An epoch is one pass over the real rows."""

    _unrecorded: bool
    _seconds: float

    def __init__(self, network: Network, settings: Settings, task: Task, run: Run) -> None:
        # Neither loss falls as the two improve, so neither can say when to stop.
        self._settings = structs.replace(settings, patience=0, goal=0.0)
        self._task = task
        self._duel = duel = Duel(network, settings, task.train.answers(np.zeros(1, int))[0])
        self._sides = duel.discriminator, duel.generator
        self._batches = Batches(duel.on_real, task.train, duel.complete)
        self._take_up(replace(run, best=None))

    @property
    def ending(self) -> Ending | None:
        return self._referee.final.ending if self._referee.final else None

    @property
    def batches_an_epoch(self) -> int:
        return self._batches.an_epoch

    @property
    def batches_left(self) -> int:
        return self._batches.left

    def advance(self, batches: int, waited: float = 0.0) -> None:
        if self.ending:
            self._take_up(self.snapshot().resumed())
        began = time.perf_counter() - waited - self._seconds
        with computing():
            if self._unrecorded:
                self._unrecorded = False
                self._record(self._measure_sample())
            while batches > 0 and not self.ending:
                batches -= self._learn(batches)
                self._seconds = time.perf_counter() - began
                if not all(np.isfinite(side.weights.flat).all() for side in self._sides):
                    self._end_diverged()
                elif self._batches.stretch_done:
                    self._end_stretch()
                if not self.ending and self._referee.out_of_time(self._seconds):
                    self._referee.end(self._state(), "minutes")

    def stop(self) -> None:
        if not self.ending:
            self._referee.end(self._state(), "stopped")

    def measures(self) -> dict[str, float]:
        with computing():
            return dict(zip(self._columns[1:], self._row(self._measure_sample()), strict=False))

    def snapshot(self) -> Run:
        return self._referee.final or self._referee.completed(self._state())

    @property
    def _columns(self) -> list[str]:
        return [*MEASURES, GENERATOR_LOSS, *(name for side in self._sides for name in side.wires)]

    def _take_up(self, run: Run) -> None:
        judge, forger = self._sides
        # An edit that makes the optimiser forget drops `moments`, and that holds for both sides.
        own = run.state.get(MOMENTS) if run.moments is not None else None
        fits = own is not None and own.shape[1:] == forger.moments.shape[1:]
        for side, moments in (judge, run.moments), (forger, own if fits else None):
            side.resume([replace(run, moments=moments)])
        self._referee = Referee(self._settings, run, self._columns)
        self._unrecorded = not len(run.history)
        self._seconds = 0.0
        self.epoch = run.epoch
        self._begin_epoch(run.row)

    def _state(self) -> Run:
        judge, forger = self._sides
        return Run(
            judge.weights.copied() | forger.weights.copied(),
            epoch=self.epoch,
            row=self._batches.row,
            moments=judge.moments.copy(),
            steps=judge.steps[0],
            seconds=self._seconds,
            state={MOMENTS: forger.moments.copy()},
        )

    def _begin_epoch(self, row: int = 0) -> None:
        self._batches.begin(self.epoch, row)
        self._duel.seek(self.epoch, self._batches.row)
        self._duel.verdicts.clear()
        self._last_finite = [side.weights.flat.copy() for side in self._sides]
        self._stretches: list[tuple[int, Array]] = []

    def _learn(self, most: int) -> int:
        batches = self._batches
        count = batches.learn(most)
        # `Batches` does this for the discriminator, and always comes back at these points.
        if not batches.left or not (batches.an_epoch - batches.left) % STEPS_BETWEEN_FLUSHES:
            self._duel.generator.flush()
        return count

    def _end_stretch(self) -> None:
        batches, verdicts = self._batches, self._duel.verdicts
        real = batches.seen()[0]
        found = self._measure(real, *map(np.hstack, zip(*verdicts, strict=True)))
        verdicts.clear()
        if not np.isfinite(found).all():
            self._end_diverged()
            return
        if batches.left or self._stretches:
            epoch = self.epoch + batches.row / len(self._task.train)
            self._referee.glimpse(Glimpse(epoch, *found.tolist()))
        self._stretches.append((real.shape[-1], found))
        if batches.left:
            batches.begin_stretch()
        else:
            self._end_epoch()

    def _end_epoch(self) -> None:
        rows, found = zip(*self._stretches, strict=True)
        self.epoch += 1
        self._record(np.average(found, 0, rows))
        self._begin_epoch()
        if ending := self._referee.verdict(self.epoch, math.nan):
            self._referee.end(self._state(), ending)

    def _end_diverged(self) -> None:
        for side, flat in zip(self._sides, self._last_finite, strict=True):
            side.weights.flat[...] = flat
        self._begin_epoch()
        self._referee.end(replace(self._state(), moments=None, steps=0, state={}), "diverged")

    def _record(self, found: Array) -> None:
        sizes = [float(size) for side in self._sides for size in side.magnitudes()]
        self._referee.record([self.epoch, *self._row(found), *sizes], dict)

    @staticmethod
    def _row(found: Array) -> list[float]:
        loss, score, generator_loss = found.tolist()
        return [loss, score, math.nan, math.nan, generator_loss]

    def _measure_sample(self) -> Array:
        judge, forger = self._sides

        def value(side: Learner, inputs: Array, slot: str) -> Array:
            return Forward(side.program, side.weights, inputs).value(slot)

        costly = judge.program.extents or forger.program.extents
        real = self._task.train.sample(MEASURED_PICTURES if costly else MEASURED_ROWS).inputs
        noise = fixed_noise(forger.program.widths[DATA], len(real))
        made = _with_ones(value(forger, noise, forger.program.output))
        on_real, on_made = (value(judge, rows, judge.objective.slot) for rows in (real, made))
        return self._measure(on_real, on_made, on_made)

    def _measure(self, real: Array, fake: Array, trial: Array) -> Array:
        """The discriminator's loss and score, and the generator's loss."""
        duel, objective = self._duel, self._duel.discriminator.objective
        sums, score = np.hstack([real, fake]), self._task.score
        targets = np.repeat(np.hstack([duel.real, duel.fake]), real.shape[1], 1)
        return np.array(
            [
                objective.value(sums, targets).mean(),
                score(objective.activation.value(sums), targets) if score else 0,
                objective.value(trial, targets[:, : real.shape[1]]).mean(),
            ]
        )
