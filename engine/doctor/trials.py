"""Short runs on a sample of rows, which show whether a remedy would help."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..basics import Progress
from ..kinds import changed
from ..project.project import Project
from ..training.cohort import Cohort
from ..training.task import Task

# Weights times rows times steps, over all members: about half a second of arithmetic.
BUDGET = 6e9
# An update costs as much as so many more rows would.
ROWS_AN_UPDATE = 30
FEWEST_STEPS, LOOKS, LOOKS_THAT_COUNT = 30, 15, 3


class Outcome(NamedTuple):
    """Mean losses towards the end of a trial, so that one lucky bounce does not count."""

    train: float
    validation: float


def affordable(project: Project, task: Task, members: int, most: int) -> int:
    """The steps of a trial. 0 if the network is too large for one that would show anything."""
    rows = min(project.settings.batch_size or len(task.train), len(task.train))
    cost = project.network.parameter_count() * (rows + ROWS_AN_UPDATE) * members
    steps = min(most, int(BUDGET / cost) // LOOKS * LOOKS)
    return steps if steps >= FEWEST_STEPS else 0


def trial(
    project: Project, task: Task, rates: Sequence[float], steps: int, progress: Progress
) -> list[Outcome]:
    """From fresh weights, at each of these rates. One that diverges has infinite losses."""
    endless = changed(project.settings, epochs=0, patience=0, minutes=0.0, goal=0.0)
    members = [changed(endless, learning_rate=rate) for rate in rates]
    cohort = Cohort(project.network, members, task, [project.fresh_run()] * len(members))
    seen = []
    for look in range(LOOKS):
        progress(look / LOOKS)
        cohort.advance(steps // LOOKS)
        if look >= LOOKS - LOOKS_THAT_COUNT:
            seen.append([(m["train_loss"], m["validation_loss"]) for m in cohort.measures()])
    losses = np.mean(seen, axis=0)
    losses[[ending is not None for ending in cohort.endings]] = np.inf
    losses[np.isnan(losses[:, 0])] = np.inf
    return [Outcome(*each) for each in losses.tolist()]
