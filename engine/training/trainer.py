"""The loop over batches and epochs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..basics import Array
from ..network.graph import Network
from ..ops.program import Forward
from .convergence import Convergence
from .history import MEASURES, Recorder
from .learner import Backpropagation, Learner, has_steps
from .rules import Delta
from .run import Best, Ending, Run
from .settings import Settings

# A moment that has decayed below this is set to 0 before it becomes a denormal number, with
# which some processors compute a hundred times more slowly.
NEGLIGIBLE = 1e-30
STEPS_BETWEEN_FLUSHES = 100
# Outside the epochs, a sample of rows is measured, which spares a pass over all.
MOST_STARTING_ROWS, MOST_MEASURED_ROWS = 2000, 20_000


@dataclass(frozen=True, eq=False)
class Examples:
    inputs: Array  # (rows, inputs + 1), each row ending in 1, in the precision of training.
    targets: Array  # (outputs, rows)
    importance: Array | None = None  # (1, rows), if some rows count for more than others.

    def __len__(self) -> int:
        return len(self.inputs)

    def answers(self, rows: Array) -> tuple[Array, Array | None]:
        """The targets and the importance of some rows."""
        importance = None if self.importance is None else self.importance.take(rows, axis=1)
        return self.targets.take(rows, axis=1), importance


@dataclass(frozen=True, eq=False)
class Task:
    train: Examples
    validation: Examples
    # Accuracy or R², from outputs and targets of shape (outputs, rows).
    score: Callable[[Array, Array], float]


class Trainer:
    """Trains from a run onwards. How the work is cut into calls never changes the weights.

    The training loss of an epoch is the mean over its batches, each measured just before it is
    learned from. That costs no extra pass over the rows.
    """

    def __init__(self, network: Network, settings: Settings, task: Task, run: Run) -> None:
        self._settings, self._task = settings, task
        self._learner = learner = Learner(network, settings)
        self._batch = min(settings.batch_size or len(task.train), len(task.train))
        self._steps: dict[int, Backpropagation] = {}
        self._validation = Forward(learner.program, learner.weights, task.validation.inputs)
        self._sums = np.zeros_like(task.train.targets)
        links = [link for link in network.links if link.matrix in learner.program.shapes]
        self._wires = {link.matrix: max(1, int(network.present(link).sum())) for link in links}
        self._recorder = Recorder(run.history, [*MEASURES, *self._wires])

        self._loose_weights = run.weights
        learner.weights.load(run.weights)
        if run.moments is not None:
            with np.errstate(over="ignore"):
                learner.moments[...], learner.steps[0] = run.moments, run.steps
        self.epoch, self._since, self._best = run.epoch, run.since, run.best
        self.ending: Ending | None = run.ending
        self._begin_epoch(run.row if run.row < len(task.train) else 0)
        self._output = network.output
        jumps = has_steps(network.output) and not isinstance(learner.rule, Delta)
        self._convergence = Convergence(learner.weights.flat, run.updates, self._row > 0, jumps)

    @property
    def batches_an_epoch(self) -> int:
        return math.ceil(len(self._task.train) / self._batch)

    @property
    def batches_left(self) -> int:
        """In the epoch under way."""
        return math.ceil((len(self._task.train) - self._row) / self._batch)

    def advance(self, batches: int) -> None:
        """Trains on so many batches, unless training ends first. An ended run takes up again."""
        if self.ending:
            self.ending, self._since = None, self.epoch
        with np.errstate(all="ignore"):
            if not len(self._recorder.history()):
                self._record_start()
            while batches > 0 and not self.ending:
                done = self._row // self._batch
                until_flush = STEPS_BETWEEN_FLUSHES - done % STEPS_BETWEEN_FLUSHES
                count = min(batches, self.batches_left, until_flush)
                self._learn(count)
                batches -= count
                if count == until_flush or (not self.batches_left and self.epoch % 8 == 7):
                    moments = self._learner.moments
                    moments *= np.abs(moments) > NEGLIGIBLE
                if not self.batches_left:
                    self._end_epoch()
            if not np.isfinite(self._learner.weights.flat).all():
                self._diverge()

    def stop(self, ending: Ending = "stopped") -> None:
        """Ends training, with the best weights if those are being kept."""
        self.ending = ending
        if self._best:
            self._learner.weights.load(self._best.weights)
            self._learner.moments[...], self._learner.steps[0] = 0, 0
            self._begin_epoch()

    def measures(self) -> dict[str, float]:
        """Of the weights as they are now, under the names of the history's columns."""
        parts = self._task.train, self._task.validation
        with np.errstate(all="ignore"):
            found = [x for part in parts for x in self._measure_sample(part, MOST_MEASURED_ROWS)]
        return dict(zip(MEASURES[1:], found, strict=True))

    def snapshot(self) -> Run:
        learner = self._learner
        weights = {**self._loose_weights, **learner.weights.copied()}
        run = Run(weights, self._recorder.history(), self.epoch, self._row)
        run = replace(run, moments=learner.moments.copy(), steps=learner.steps[0])
        run = replace(run, updates=self._convergence.updates)
        return replace(run, best=self._best, since=self._since, ending=self.ending)

    def _begin_epoch(self, row: int = 0) -> None:
        # The order follows from the seed and the epoch alone, so a run need not store it.
        count, learner = len(self._task.train), self._learner
        self._order = np.arange(count)
        if self._settings.shuffle and self._batch < count:
            np.random.default_rng([self._settings.seed, self.epoch]).shuffle(self._order)
        self._targets, self._importance = self._task.train.answers(self._order)
        self._row = self._first_row = row
        learner.rate[...] = self._settings.rate_in(self.epoch)
        self._last_finite = learner.weights.flat.copy()

    def _learn(self, batches: int) -> None:
        stop = min(self._row + batches * self._batch, len(self._order))
        short = (stop - self._row) % self._batch
        self._learn_rows(self._row, stop - short, self._batch)
        if short:
            self._learn_rows(stop - short, stop, short)
        self._row = stop

    def _learn_rows(self, start: int, stop: int, size: int) -> None:
        """The inner loop of all training: every lookup is made before it starts."""
        order, targets, importance, sums = self._order, self._targets, self._importance, self._sums
        if size not in self._steps:
            self._steps[size] = Backpropagation(self._learner, size, importance is not None)
        step = self._steps[size]
        calls = step.script.calls + self._learner.update.calls
        if self._learner.rule:
            calls.append(partial(self._convergence.count, step.script.delta(self._output.sums)))
        gather = self._task.train.inputs.take
        for first in range(start, stop, size):
            rows = slice(first, first + size)
            gather(order[rows], 0, step.inputs, "clip")
            step.targets[...] = targets[:, rows]
            if importance is not None:
                step.importance[...] = importance[:, rows]
            for call in calls:
                call()
            sums[:, rows] = step.sums

    def _end_epoch(self) -> None:
        seen = np.s_[:, self._first_row :]
        importance = None if self._importance is None else self._importance[seen]
        train = self._measure(self._sums[seen], self._targets[seen], importance)
        if not (math.isfinite(train[0]) and np.isfinite(self._learner.weights.flat).all()):
            self._diverge()
            return
        self.epoch += 1
        self._record(train)
        verdict = self._learner.rule and self._convergence.verdict(float(self._learner.rate))
        self._begin_epoch()
        settings = self._settings
        if verdict:
            self.stop(verdict)
        elif self._best and self.epoch - max(self._best.epoch, self._since) >= settings.patience:
            self.stop("patience")
        elif settings.epochs and self.epoch - self._since >= settings.epochs:
            self.stop("epochs")

    def _diverge(self) -> None:
        self._learner.weights.flat[...] = self._last_finite
        self._learner.moments[...], self._learner.steps[0] = 0, 0
        self._begin_epoch()
        self.ending = "diverged"

    def _record_start(self) -> None:
        self._record(self._measure_sample(self._task.train, MOST_STARTING_ROWS))

    def _measure_sample(self, examples: Examples, most: int) -> tuple[float, float]:
        learner, rows = self._learner, np.arange(0, len(examples), -(-len(examples) // most) or 1)
        forward = Forward(learner.program, learner.weights, examples.inputs[rows])
        return self._measure(forward.value(learner.objective.slot), *examples.answers(rows))

    def _record(self, train: tuple[float, float]) -> None:
        learner, held_out = self._learner, self._task.validation
        sums = self._validation.value(learner.objective.slot)
        loss, score = self._measure(sums, held_out.targets, held_out.importance)
        sizes = np.abs(learner.weights.flat)
        magnitudes = [sizes[learner.weights.spans[k]].sum() / n for k, n in self._wires.items()]
        self._recorder.append([self.epoch, *train, loss, score, *magnitudes])
        if self._settings.patience and loss < (self._best.loss if self._best else math.inf):
            self._best = Best(self.epoch, loss, learner.weights.copied())

    def _measure(
        self, sums: Array, targets: Array, importance: Array | None
    ) -> tuple[float, float]:
        if not sums.size:
            return math.nan, math.nan
        objective = self._learner.objective
        losses = objective.value(sums, targets)
        if importance is not None:
            losses *= importance
        score = self._task.score(objective.activation.value(sums), targets)
        return float(losses.sum()) / losses.size, score
