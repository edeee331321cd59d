"""All that the doctor knows of one project, and of one moment of its training."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..basics import Array, Progress, Refusal
from ..data.logic import lists_every_case
from ..data.splits import Part
from ..layers.dense import Dense
from ..network.graph import Network
from ..project.project import Project
from ..training.learner import precision
from ..training.run import Run
from ..training.task import Task
from .findings import Remedy
from .sample import sampled_task
from .trials import Outcome, affordable, trial
from .vitals import Stethoscope, Vitals

# Losses are judged as shares of the loss of guessing, which suits any loss and any data.
LEARNED = 0.2  # Below this, the network has learned its rows, whatever its units are like.
CLEAR_GAIN = 0.15
TRIAL_STEPS, TRIAL_ROWS = 900, 4000
RATE_FACTORS = (1e-4, 1e-3, 0.01, 0.1, 1, 10, 100, 1000)
RATES = (1e-6, 10)  # Others are not worth a trial.


class Case:
    """What stays true while a project trains. Each part is worked out when first needed."""

    def __init__(self, project: Project) -> None:
        self.project, self.stethoscope = project, Stethoscope(project)
        self._outcomes: dict[tuple[str, int], Outcome | None] = {}
        self._by_rate: dict[float, float] | None = None

    @cached_property
    def task(self) -> Task:
        project = self.project
        return sampled_task(project, TRIAL_ROWS, precision(project.network, project.settings))

    @cached_property
    def movable(self) -> dict[str, Array]:
        return self.project.network.movable()

    @cached_property
    def hand_built(self) -> bool:
        network = self.project.network
        return 2 * len(network.typed()) >= network.parameter_count()

    @cached_property
    def by_heart(self) -> bool:
        """Whether the rows are all that there is to learn, as those of a truth table are."""
        data = self.project.data
        return data.origin.handmade or lists_every_case(data.table, data.recipe.inputs)

    @cached_property
    def rows_by_class(self) -> list[Array]:
        """The training rows of each class of the first target."""
        data = self.project.data
        rows = data.rows(Part.TRAIN)
        classes = self.project.readout.truth(data.table)[0, rows].astype(np.intp)
        return np.split(rows[classes.argsort(kind="stable")], np.bincount(classes).cumsum()[:-1])

    def learning(self, layer: Dense) -> Array:
        """For each unit, whether training may change any wire into it."""
        links = self.project.network.arriving(layer.id)
        return np.asarray(np.any([self.movable[link.matrix].any(0) for link in links], axis=0))

    def outcome(self, remedy: Remedy | None, steps: int, progress: Progress) -> Outcome | None:
        """Of a trial with a remedy, or with none. None if it would take too long."""
        key = remedy.title if remedy else "", steps
        if key not in self._outcomes:
            try:
                project = remedy.change(self.project) if remedy else self.project
            except Refusal:  # A larger network may be beyond the limits.
                return None
            rate = project.settings.learning_rate
            steps = 0 if project.obstacle else affordable(project, self.task, 1, steps)
            found = trial(project, self.task, [rate], steps, progress)[0] if steps else None
            self._outcomes[key] = found
        return self._outcomes[key]

    @cached_property
    def _rates(self) -> list[float]:
        own = self.project.settings.learning_rate
        others = (float(f"{own * factor:.1g}") for factor in RATE_FACTORS if factor != 1)
        return sorted({own, *(rate for rate in others if RATES[0] <= rate <= RATES[1])})

    @cached_property
    def rate_steps(self) -> int:
        return affordable(self.project, self.task, len(self._rates), TRIAL_STEPS)

    def by_rate(self, progress: Progress) -> dict[float, float]:
        """The training loss after `rate_steps`, at the project's own rate and at others."""
        if self._by_rate is None:
            rates, steps = self._rates, self.rate_steps
            found = trial(self.project, self.task, rates, steps, progress) if steps else []
            self._by_rate = {rate: each.train for rate, each in zip(rates, found, strict=False)}
        return self._by_rate


@dataclass(frozen=True, eq=False)
class Visit:
    case: Case
    run: Run
    progress: Progress

    @property
    def project(self) -> Project:
        return self.case.project

    @property
    def network(self) -> Network:
        return self.project.network

    @cached_property
    def now(self) -> Vitals:
        return self.case.stethoscope.listen(self.run.weights)

    @property
    def start(self) -> Vitals:
        return self.case.stethoscope.start

    @property
    def guessing(self) -> float:
        return self.case.stethoscope.guessing

    @property
    def diverged(self) -> bool:
        return self.run.ending == "diverged"

    @cached_property
    def steps(self) -> int:
        rows = self.project.data.count(Part.TRAIN)
        size = min(self.project.settings.batch_size or rows, rows)
        return self.run.epoch * math.ceil(rows / size) + self.run.row // size

    def name_of(self, layer: Dense) -> str:
        """The layers of `Vitals` keep the names that they had when the case began."""
        return self.network.layer(layer.id).name

    def had_time(self, steps: int) -> bool:
        """Whether it has had so many steps, or all that it was going to get."""
        return self.steps >= steps or self.run.ending in ("epochs", "minutes", "patience")

    def during(self, column: str, first: float, last: float = 1.0) -> float:
        """The median of a curve between two shares of the epochs so far. NaN if it has none."""
        history, end = self.run.history, self.run.epoch
        epochs = history["epoch"]
        values = history[column][(epochs >= max(1, int(first * end))) & (epochs <= last * end)]
        return float(np.median(values)) if len(values) else math.nan

    @cached_property
    def loss(self) -> float:
        """The training loss of late. One that bounces is not judged by a single moment."""
        if self.diverged:
            return math.inf
        lately = self.run.history["train_loss"][1:][-4:] if not self.run.ending else ()
        return float(np.nanmedian([self.now.loss, *(lately if len(lately) == 4 else ())]))

    @cached_property
    def loss_reached(self) -> float:
        """Where the steps led. Early stopping goes back from there, perhaps to a lucky bounce."""
        history = self.run.history
        dropped = history["train_loss"][history["epoch"] > self.run.kept_epoch]
        return max(self.loss, float(np.median(dropped))) if len(dropped) else self.loss

    @property
    def learned(self) -> bool:
        return self.loss <= LEARNED * self.guessing

    @property
    def levelled(self) -> bool:
        """Whether the second half of the run has brought next to nothing."""
        gain = self.during("train_loss", 0.4, 0.6) - self.during("train_loss", 0.8)
        return gain < 0.02 * self.guessing

    def beats(self, loss: float, other: float, share: float = 1.0) -> bool:
        """By this share of a clear gain."""
        return loss < other - share * CLEAR_GAIN * self.guessing

    def helps(self, remedy: Remedy, steps: int = TRIAL_STEPS) -> bool:
        """Whether its trial beats this run or, while the run is younger, a trial without it."""
        cured = self.case.outcome(remedy, steps, self.progress)
        if not cured or not self.beats(cured.train, self.loss):
            return False
        if self.steps >= steps:
            return True
        plain = self.case.outcome(None, steps, self.progress)
        return plain is not None and self.beats(cured.train, plain.train)
