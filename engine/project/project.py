"""The project: everything that the user has chosen, as one immutable value."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np

from ..basics import Array, Refusal
from ..data.dataset import Dataset
from ..data.readout import Readout
from ..data.splits import Part
from ..data.table import Table
from ..network.graph import Network
from ..network.weights import initial_weights
from ..ops.activations import Softmax
from ..training.agent.trainer import Agent
from ..training.contest.trainer import Contest
from ..training.learner import precision
from ..training.objective import no_target
from ..training.run import Run
from ..training.settings import Settings
from ..training.task import Task, Uncoded
from ..training.trainer import Trainer, Training
from .problems import Problem, find_problems

# More pictures or sequences than make so many numbers are coded batch by batch.
MOST_CODED_VALUES = 4_000_000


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
        targets, places = self.data.preparation.targets, math.prod(self.data.preparation.wanted)
        return Readout(targets, isinstance(activation, Softmax), no, places)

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

    def check_measurable(self) -> None:
        if not self.measurable:
            raise Refusal(self.obstacle)

    @property
    def tabular(self) -> bool:
        """Whether a network maps the cells of a row to its targets, as most analyses assume."""
        return self.data.subject == "table"

    @property
    def simple(self) -> bool:
        """Whether it does so with nothing but units and wires."""
        return self.tabular and self.network.simple

    def task(self) -> Task:
        return _task(self.data, self.readout, precision(self.network, self.settings))

    def fresh_run(self) -> Run:
        return Run(initial_weights(self.network, self.settings.initialiser, self.settings.seed))

    def trainer(self, run: Run) -> Training:
        if self.obstacle:
            raise Refusal(self.obstacle)
        return self._trainer(run)

    def _trainer(self, run: Run) -> Training:
        if world := self.data.origin.world:
            return Agent(self.network, self.settings, world, run)
        kind = Contest if self.data.recipe.imitated else Trainer
        return kind(self.network, self.settings, self.task(), run)

    def measures(self, run: Run) -> dict[str, float]:
        """As a trainer's, also where there can be none. Empty if there is nothing to measure."""
        if not self.measurable:
            return {}
        return self._trainer(run).measures()


# Examples by name, each with its title.
Group: TypeAlias = dict[str, tuple[str, Callable[[], Project]]]


# Most edits leave the data alone, and must not code a million rows again.
@lru_cache(maxsize=1)
def _task(data: Dataset, readout: Readout, precision: str) -> Task:
    preparation = data.preparation
    importance = None if preparation.wanted else class_weights(data, readout.truth(data.table))
    # Only the columns that are needed are taken, as this may happen for every batch.
    sources, targets = (
        Table(tuple(data.table[name] for name in names))
        for names in (preparation.columns, data.recipe.targets)
    )

    def uncoded(part: Part) -> Uncoded:
        rows = data.rows(part)

        def code_targets(some: Array) -> Array:
            with np.errstate(over="ignore"):
                coded = readout.coded(readout.truth(targets.take(rows[some])))
                return coded.astype(precision, copy=False).reshape(values, len(some))

        return Uncoded(
            len(rows),
            lambda some: preparation.inputs(sources.take(rows[some]), precision),
            code_targets,
            None if importance is None else importance[None, rows].astype(precision),
        )

    values, train = len(readout.names) * math.prod(preparation.wanted), uncoded(Part.TRAIN)
    large = preparation.extent and len(train) * preparation.values > MOST_CODED_VALUES
    return Task(train if large else train.coded(), uncoded(Part.VALIDATION).coded(), readout.score)


def class_weights(data: Dataset, truth: Array) -> Array | None:
    """For each row, a weight that gives every class the same total in training, if asked for."""
    if not data.recipe.balance or data.recipe.task != "classification":
        return None
    classes = np.nan_to_num(truth[0]).astype(np.intp)
    counts = np.bincount(classes[data.rows(Part.TRAIN)], minlength=classes.max(initial=0) + 1)
    share = counts.sum() / max(1, np.count_nonzero(counts))
    return np.asarray((share / np.maximum(counts, 1))[classes])
