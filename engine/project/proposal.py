"""A sensible recipe, network and settings for a table that the user brings."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..basics import Refusal, listed
from ..data.dataset import Dataset
from ..data.recipe import Recipe, TaskName
from ..data.splits import Part
from ..data.survey import Finding, propose_target, propose_task, survey
from ..data.table import Table
from ..layers.dense import Dense
from ..network.edits import chain, numbered
from ..ops.activations import Activation, Relu, Sigmoid
from ..training.penalties import L2
from ..training.settings import Settings
from .edits import usual_output, with_data, with_network
from .project import Project

# A smaller table cannot spare rows for a test, and is scored by cross-validation instead.
FEWEST_ROWS_FOR_A_TEST = 2000


def propose_recipe(
    table: Table, targets: Sequence[str] = (), task: TaskName | None = None
) -> Recipe:
    targets = tuple(dict.fromkeys(targets)) or (propose_target(table),)
    return recipe_from(table, targets, survey(table, targets), task)


def recipe_from(
    table: Table, targets: Sequence[str], findings: Sequence[Finding], task: TaskName | None = None
) -> Recipe:
    inputs = tuple(each.name for each in findings if each.role == "input")
    return Recipe(
        inputs,
        tuple(targets),
        task or task_for(table, targets),
        validation=0.2 if table.rows < FEWEST_ROWS_FOR_A_TEST else 0.1,
        test=0.0 if table.rows < FEWEST_ROWS_FOR_A_TEST else 0.1,
        split="time order" if _is_time_series(table) else "random",
    )


def task_for(table: Table, targets: Sequence[str]) -> TaskName:
    tasks = {propose_task(table[name]) for name in targets}
    if len(tasks) == 1:
        return tasks.pop()
    if all(table[name].type == "number" for name in targets):
        return "regression"
    raise Refusal(
        f"The targets {listed(tuple(targets))} mix classes and numbers. Train a model for each."
    )


def _is_time_series(table: Table) -> bool:
    """Whether the rows stand in the order of the first date column, rising or falling."""
    dates = next((column.values for column in table if column.type == "date"), np.zeros(0))
    steps = np.diff(dates[~np.isnan(dates)])
    return bool(steps.any() and ((steps >= 0).all() or (steps <= 0).all()))


def hidden_layers(sizes: Sequence[int], activation: Activation) -> list[Dense]:
    return [Dense(units=numbered(size), activation=activation) for size in sizes]


def proposed_layers(data: Dataset) -> list[Dense]:
    return hidden_layers([64], Relu())


def spss_layers(data: Dataset) -> list[Dense]:
    """One sigmoid layer of max(3, (inputs + outputs) / 2) units."""
    network = assemble(data, [], Settings()).network
    size = max(3, math.ceil((network.input.size + network.output.size) / 2))
    return hidden_layers([size], Sigmoid())


def proposed_settings(data: Dataset) -> Settings:
    rows = data.count(Part.TRAIN)
    return Settings(
        learning_rate=0.003,
        batch_size=32 if rows < 20_000 else 256,
        penalty=L2(0.001),
        loss=usual_output(data)[1],
        epochs=500,
        patience=30,
    )


def assemble(data: Dataset, hidden: Sequence[Dense], settings: Settings) -> Project:
    """A plain chain of layers between the data's inputs and its targets."""
    network = chain(data.preparation.input_names, hidden, ["output"], usual_output(data)[0])
    return with_network(Project(network, settings, data), network)


def propose(data: Dataset) -> Project:
    return assemble(data, proposed_layers(data), proposed_settings(data))


@dataclass(frozen=True)
class Design:
    """A way to get a network for new data, given the project that is open."""

    title: str
    help: str
    build: Callable[[Project, Dataset], Project]


def _chain_of(layers: Callable[[Dataset], list[Dense]]) -> Callable[[Project, Dataset], Project]:
    return lambda project, data: assemble(data, layers(data), proposed_settings(data))


DESIGNS = {
    "proposed": Design(
        "Proposed", "Layers and settings that suit most tables.", _chain_of(proposed_layers)
    ),
    "spss": Design(
        "SPSS rule",
        "One sigmoid layer of max(3, (inputs + outputs) / 2) units.",
        _chain_of(spss_layers),
    ),
    "empty": Design(
        "No hidden layer", "A linear model, to which you add layers.", _chain_of(lambda data: [])
    ),
    "kept": Design("Keep mine", "The hidden layers and settings that are open now.", with_data),
}
