"""Networks of one shape that train together, each as it would alone."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from msgspec import structs

from ..basics import Array
from ..network.graph import Network
from ..ops.program import Forward
from ..ops.script import computing
from .batches import Batches
from .convergence import Convergence
from .history import MEASURES
from .learner import Backpropagation, Learner, has_steps
from .referee import Referee
from .rules import Delta
from .run import Ending, Glimpse, Run
from .settings import Settings
from .task import Examples, Task, Uncoded

# Outside the epochs, a sample of rows is measured, which spares a pass over all.
MOST_STARTING_ROWS, MOST_STARTING_PICTURES, MOST_MEASURED_ROWS = 2000, 256, 20_000
MOST_MEASURED_VALUES = 20_000_000  # In all slots: a picture costs as much as a thousand rows.
# The settings in which the members of a cohort may differ.
FREE = (
    *("learning_rate", "schedule", "penalty", "seed", "initialiser"),
    *("epochs", "patience", "minutes", "goal"),
)


def shared_settings(settings: Settings) -> Settings:
    """Equal for all settings that can train in one cohort."""
    return structs.replace(settings, **{name: getattr(Settings(), name) for name in FREE})


def _watch(slot: str, convergences: Sequence[Convergence], step: Backpropagation) -> None:
    if convergences:
        signals = step.script.delta(slot).reshape(len(convergences), -1)
        for convergence, own in zip(convergences, signals, strict=True):
            step.script.calls.append(partial(convergence.count, own))


class Cohort:
    """The runs must all stand at the same epoch and row. One that ends leaves the others be.

    The training loss of an epoch is the mean over its batches, each measured just before it is
    learned from. That costs no extra pass over the rows.
    """

    def __init__(
        self, network: Network, members: Sequence[Settings], task: Task, runs: Sequence[Run]
    ) -> None:
        stack = (len(members),) if len(members) > 1 else ()
        self._learner = learner = Learner(network, members[0], stack, members)
        learner.resume(runs)
        self._flat = learner.weights.flat.reshape(len(members), -1)
        self._task = task
        self._validation = Forward(learner.program, learner.weights, task.validation.inputs)
        columns = [*MEASURES, *learner.wires]
        self._referees = [Referee(*each, columns) for each in zip(members, runs, strict=True)]
        self._unrecorded, self._seconds = not len(runs[0].history), 0.0
        jumps = has_steps(network.output) and not isinstance(learner.rule, Delta)
        self._convergences = [
            Convergence(flat, run.updates, run.row > 0, jumps)
            for flat, run in zip(self._flat, runs, strict=True)
        ]
        # Not a method: in a ring of references, all the arrays would wait for a full collection.
        watch = partial(_watch, network.output.sums, self._convergences if learner.rule else [])
        self.epoch, self.batches = runs[0].epoch, Batches(learner, task.train, watch)
        self._begin_epoch(runs[0].row)

    @property
    def endings(self) -> list[Ending | None]:
        return [each.final.ending if each.final else None for each in self._referees]

    def advance(self, batches: int, waited: float = 0.0) -> None:
        """Trains on so many batches, unless all end first. `waited` seconds count as training."""
        began = time.perf_counter() - waited - self._seconds
        with computing():
            if self._unrecorded:
                self._unrecorded = False
                costly = self._learner.program.extents
                most = MOST_STARTING_PICTURES if costly else MOST_STARTING_ROWS
                self._record(self._measure_sample(self._task.train, most))
            while batches > 0 and self._training():
                batches -= self.batches.learn(batches)
                self._seconds = time.perf_counter() - began
                if self.batches.stretch_done:
                    self._end_stretch()
                for i in self._training():
                    if self._referees[i].out_of_time(self._seconds):
                        self._end(i, "minutes")
            self._end_diverged(np.zeros(len(self._flat)))

    def stop(self) -> None:
        for i in self._training():
            self._end(i, "stopped")

    def run(self, member: int) -> Run:
        referee = self._referees[member]
        return referee.final or referee.completed(self._state(member))

    def measures(self) -> list[dict[str, float]]:
        """Of the weights as they are now, under the names of the history's columns."""
        parts = self._task.train, self._task.validation
        with computing():
            found = np.hstack([self._measure_sample(part, MOST_MEASURED_ROWS) for part in parts])
        return [dict(zip(MEASURES[1:], row, strict=True)) for row in found.tolist()]

    def _training(self) -> list[int]:
        return [i for i, referee in enumerate(self._referees) if not referee.final]

    def _state(self, member: int) -> Run:
        learner, updates = self._learner, self._convergences[member].updates
        moments = learner.moments[:, member] if learner.weights.stack else learner.moments
        run = Run(learner.weights.named(self._flat[member]), epoch=self.epoch, row=self.batches.row)
        return replace(
            run,
            moments=moments.copy(),
            steps=learner.steps[0],
            updates=updates,
            seconds=self._seconds,
        )

    def _begin_epoch(self, row: int = 0) -> None:
        self.batches.begin(self.epoch, row)
        self._last_finite = self._flat.copy()
        self._stretches: list[tuple[int, Array]] = []

    def _end_stretch(self) -> None:
        batches, seen = self.batches, self.batches.seen()
        found = self._measure(*seen)
        if not (batches.left or self._stretches):
            self._end_epoch(found)
            return
        self._stretches.append((seen[0].shape[-1], found))
        self._end_diverged(found[:, 0])
        for i in self._training():
            epoch = self.epoch + batches.row / len(self._task.train)
            self._referees[i].glimpse(Glimpse(epoch, *found[i].tolist()))
        if batches.left:
            batches.begin_stretch()
        else:
            rows, each = zip(*self._stretches, strict=True)
            self._end_epoch(np.average(each, 0, rows))

    def _end_epoch(self, train: Array) -> None:
        self._end_diverged(train[:, 0])
        self.epoch += 1
        self._record(train)
        rates = self._learner.rate.ravel().tolist()
        self._begin_epoch()
        for i in self._training():
            ending = self._learner.rule and self._convergences[i].verdict(rates[i])
            if ending := ending or self._referees[i].verdict(self.epoch, train[i, 0]):
                self._end(i, ending)

    def _end(self, member: int, ending: Ending) -> None:
        self._referees[member].end(self._state(member), ending)

    def _end_diverged(self, losses: Array) -> None:
        finite = np.isfinite(self._flat).all(1) & np.isfinite(losses)
        for i in () if finite.all() else self._training():
            if not finite[i]:
                weights = self._learner.weights.named(self._last_finite[i])
                state = replace(self._state(i), weights=weights, row=0, moments=None, steps=0)
                self._referees[i].end(state, "diverged")

    def _record(self, train: Array) -> None:
        learner, held_out = self._learner, self._task.validation
        sums = self._validation.value(learner.objective.slot)
        validation = self._measure(sums, held_out.targets, held_out.importance)
        rows = np.column_stack([train, validation, *learner.magnitudes()]).tolist()
        for i in self._training():
            weights = partial(learner.weights.named, self._flat[i])
            self._referees[i].record([self.epoch, *rows[i]], weights)

    def _measure_sample(self, examples: Examples | Uncoded, most: int) -> Array:
        learner, costly = self._learner, self._learner.program.extents
        if costly and examples is not self._task.validation:
            most = min(most, 1 + MOST_MEASURED_VALUES // learner.program.values)
        sample = examples.sample(most)
        sums = Forward(learner.program, learner.weights, sample.inputs).value(
            learner.objective.slot
        )
        return self._measure(sums, sample.targets, sample.importance)

    def _measure(self, sums: Array, targets: Array, importance: Array | None) -> Array:
        """(members, 2): the loss and the score."""
        found = np.full((len(self._flat), 2), math.nan)
        if not sums.size:
            return found
        objective = self._learner.objective
        sums, targets = objective.by_place(sums), objective.by_place(targets)
        losses = objective.value(sums, targets)
        if importance is not None:
            losses *= importance
        found[:, 0] = losses.sum(-1).ravel()
        found[:, 0] /= losses.shape[-1]
        if score := self._task.score:
            outputs = objective.activation.value(sums).reshape(-1, *sums.shape[-2:])
            for i, own in enumerate(outputs):
                found[i, 1] = score(own, targets if targets.ndim == 2 else targets[i])
        return found
