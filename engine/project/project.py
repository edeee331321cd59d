"""The project: everything that the user has chosen, as one immutable value."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..basics import Array, Refusal
from ..data.dataset import Dataset
from ..data.readout import Readout
from ..data.splits import Part
from ..network.graph import Network
from ..network.weights import initial_weights
from ..ops.activations import Softmax
from ..training.learner import precision
from ..training.objective import no_target
from ..training.run import Run
from ..training.settings import Settings
from ..training.trainer import Examples, Task, Trainer
from .problems import Problem, find_problems


@dataclass(frozen=True, eq=False)
class Choosers:
    """The rows by whose score a design was chosen. They have played a part ever after."""

    rows: Array
    among: int  # How many designs were compared.


@dataclass(frozen=True, eq=False)
class Project:
    network: Network
    settings: Settings
    data: Dataset
    choosers: Choosers | None = None

    @cached_property
    def readout(self) -> Readout:
        activation = self.network.output.activation
        no = no_target(activation, self.settings.loss)
        return Readout(self.data.preparation.targets, isinstance(activation, Softmax), no)

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(find_problems(self.network, self.settings, self.data))

    @property
    def blocker(self) -> Problem | None:
        return next((problem for problem in self.problems if problem.blocks), None)

    @property
    def obstacle(self) -> str:
        """Why this project cannot train; empty if it can."""
        return self.blocker.text if self.blocker else ""

    @property
    def measurable(self) -> bool:
        """Whether it has a loss and a score, as a network that cannot learn may."""
        return all(problem.measurable for problem in self.problems if problem.blocks)

    def task(self) -> Task:
        return _task(self.data, self.readout, precision(self.network, self.settings))

    def fresh_run(self) -> Run:
        return Run(initial_weights(self.network, self.settings.initialiser, self.settings.seed))

    def trainer(self, run: Run) -> Trainer:
        if self.obstacle:
            raise Refusal(self.obstacle)
        return Trainer(self.network, self.settings, self.task(), run)

    def measures(self, run: Run) -> dict[str, float]:
        """As a trainer's, also where there can be none. Empty if there is nothing to measure."""
        if not self.measurable:
            return {}
        return Trainer(self.network, self.settings, self.task(), run).measures()


# Most edits leave the data alone, and must not code a million rows again.
@lru_cache(maxsize=1)
def _task(data: Dataset, readout: Readout, precision: str) -> Task:
    truth = readout.truth(data.table)
    importance = class_weights(data, truth)

    def examples(part: Part) -> Examples:
        rows = data.rows(part)
        inputs = data.preparation.inputs(data.table.take(rows), precision)
        with np.errstate(over="ignore"):
            targets = readout.coded(truth[:, rows]).astype(precision)
        weights = None if importance is None else importance[None, rows].astype(precision)
        return Examples(inputs, targets, weights)

    return Task(examples(Part.TRAIN), examples(Part.VALIDATION), readout.score)


def class_weights(data: Dataset, truth: Array) -> Array | None:
    """For each row, a weight that gives every class the same total in training, if asked for."""
    if not data.recipe.balance or data.recipe.task != "classification":
        return None
    classes = np.nan_to_num(truth[0]).astype(np.intp)
    counts = np.bincount(classes[data.rows(Part.TRAIN)], minlength=classes.max(initial=0) + 1)
    share = counts.sum() / max(1, np.count_nonzero(counts))
    return np.asarray((share / np.maximum(counts, 1))[classes])
