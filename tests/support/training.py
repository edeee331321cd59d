"""Small tables, projects and trainers for the engine's tests."""

import numpy as np

from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.recipe import Recipe
from neuroloom.engine.data.table import Column, Table
from neuroloom.engine.kinds import kinds
from neuroloom.engine.project.edits import usual_output
from neuroloom.engine.project.examples import GROUPS
from neuroloom.engine.project.proposal import assemble
from neuroloom.engine.training.losses import Loss
from neuroloom.engine.training.penalties import Penalty
from neuroloom.engine.training.run import Run
from neuroloom.engine.training.settings import Optimiser, Settings
from neuroloom.engine.training.task import Examples, Task
from neuroloom.engine.training.trainer import Trainer

from .graphs import TANH, dense, with_ones

LOSSES, OPTIMISERS, PENALTIES = (
    [kind() for kind in kinds(union)] for union in (Loss, Optimiser, Penalty)
)

DEEP = "Pictures", "Sequences", "Adversaries and agents"
SIMPLE = [name for title, group in GROUPS.items() if title not in DEEP for name in group]


def column(name, cells):
    """Numbers, or categories if any cell is a text. None is a missing cell."""
    if isinstance(cells, Column):
        return cells
    labels = tuple(sorted({cell for cell in cells if isinstance(cell, str)}))
    if not labels:
        return Column(name, "number", np.array(cells, np.float64))
    values = [np.nan if cell is None else labels.index(cell) for cell in cells]
    return Column(name, "category", np.array(values, np.float64), labels)


def table(**columns):
    return Table(tuple(column(name, cells) for name, cells in columns.items()))


def dataset(rows, targets=("y",), inputs=None, task=None, **choices):
    inputs = inputs or tuple(name for name in rows.names if name not in targets)
    task = task or ("regression" if rows[targets[0]].type == "number" else "classification")
    return Dataset.of(Origin("Test"), rows, Recipe(inputs, targets, task, **choices))


def clouds(rows=53, classes="ab", **choices):
    """Classes that overlap, so that there is something to learn and never nothing left."""
    random = np.random.default_rng(0)
    label = np.arange(rows) % len(classes)
    u, v = random.normal(label, 1, (2, rows))
    return dataset(table(u=u, v=v, y=[classes[i] for i in label]), **choices)


def project(data, sizes=(4,), activation=TANH, **settings):
    settings = Settings(**{"loss": usual_output(data)[1], **settings})
    return assemble(data, [dense(size, activation) for size in sizes], settings)


def trained(project, batches, run=None):
    trainer = project.trainer(run or project.fresh_run())
    trainer.advance(batches)
    return trainer.snapshot()


def bare_trainer(network, weights, x, t, importance=None, **settings):
    """Trains on x (rows, inputs) and t (rows, outputs) as they are, by default in float64."""
    settings = Settings(**{"precision": "float64", "shuffle": False, **settings})
    inputs, targets = with_ones(x).astype(settings.precision), t.T.astype(settings.precision)
    train = Examples(inputs, targets, None if importance is None else importance[None])
    task = Task(train, Examples(inputs[:0], targets[:, :0]), lambda outputs, targets: 0.0)
    return Trainer(network, settings, task, Run(weights))
