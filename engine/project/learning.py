"""Changing the way a project learns, together with the settings that must go along."""

from typing import Any

import numpy as np

from ..basics import Refusal
from ..data.logic import cells, lists_every_case
from ..data.recipe import Recipe
from ..data.splits import FEWEST_ROWS_TO_SPLIT, Part
from ..data.table import Table
from ..kinds import changed
from ..network.edits import configure
from ..network.neurons import untyped
from ..network.weights import Glorot, Uniform, Zero
from ..ops.activations import Softmax, Step
from ..training.losses import SquaredError
from ..training.optimisers import Sgd
from ..training.penalties import NoPenalty
from ..training.rules import Delta, Hebb, Rule
from ..training.settings import Optimiser, Settings
from .edits import usual_output, with_data, with_network, with_settings
from .project import Project
from .proposal import proposed_settings
from .tables import with_signed_cells

# A rule's rate is often 1, which would throw a gradient optimiser about.
HIGHEST_GRADIENT_RATE = 0.03
MOST_MEASURED_ROWS = 2000


def with_choices(project: Project, **changes: Any) -> Project:
    """As `with_settings`, but an optimiser brings its companions, unless those are given too."""
    if "optimiser" in changes:
        changes = _companions(project, changes["optimiser"]) | changes
    return with_settings(project, **changes)


def _companions(project: Project, optimiser: Optimiser) -> dict[str, Any]:
    old = project.settings
    if not isinstance(optimiser, Rule):
        return _for_gradients(project, optimiser) if isinstance(old.optimiser, Rule) else {}
    changes: dict[str, Any] = {}
    if not isinstance(old.optimiser, Rule):
        changes = {"batch_size": 1, "loss": SquaredError("half"), "penalty": NoPenalty()}
    if isinstance(optimiser, Delta) and not isinstance(old.optimiser, Delta):
        changes["learning_rate"] = min(old.learning_rate, _steady_rate(project))
    return changes


def _for_gradients(project: Project, optimiser: Optimiser) -> dict[str, Any]:
    """A table by hand goes on by example and with its loss, as backpropagation on a slide does."""
    old, data, network = project.settings, project.data, project.network
    changes: dict[str, Any] = {}
    if not (data.origin.handmade and type(optimiser) is Sgd):
        changes["learning_rate"] = min(old.learning_rate, HIGHEST_GRADIENT_RATE)
    if not data.origin.handmade:
        usual = Settings() if data.origin.generation else proposed_settings(data)
        changes |= {"batch_size": usual.batch_size, "shuffle": True}
        activation, loss = usual_output(data)
        if isinstance(network.output.activation, type(activation) | Step):
            changes["loss"] = loss
    if network.hidden and isinstance(old.initialiser, Zero):
        changes["initialiser"] = Glorot()
    return changes


def _steady_rate(project: Project) -> float:
    """The delta rule overshoots a row once rate · |inputs|² passes 1. This stays well below."""
    data = project.data
    rows = data.rows(Part.TRAIN)
    inputs = data.preparation.inputs(data.table.take(rows[:: len(rows) // MOST_MEASURED_ROWS + 1]))
    return float(f"{0.3 / np.square(inputs).sum(1).max(initial=1):.1g}")


def with_threshold_output(project: Project) -> Project:
    """The unit that the project's rule was made for. Hebb's can weaken a wire only with a −1."""
    network, data = project.network, project.data
    old = network.output.activation
    step = old if isinstance(old, Step) else Step()
    if isinstance(project.settings.optimiser, Hebb):
        step = changed(step, outputs="-1/+1")
        if data.recipe.scaling == "none" and _states_a_logic(data.table, data.recipe):
            project = _with_signed_inputs(project)
    return with_network(project, configure(project.network, network.output.id, activation=step))


def _with_signed_inputs(project: Project) -> Project:
    """A handmade table shows the very numbers that are learned, to be checked by hand."""
    data = project.data
    columns = [data.table[name] for name in (*data.recipe.inputs, *data.recipe.targets)]
    truths = all(each.type == "number" and {*each.values} <= {-1, 0, 1} for each in columns)
    two_classes = project.network.output.size == len(data.recipe.targets) == 1
    if data.origin.handmade and truths and two_classes and {*columns[-1].values} != {-1, 0}:
        return with_signed_cells(project, True)
    return with_data(project, data.with_recipe(changed(data.recipe, scaling="-1 to 1")))


def taught_from_zeros(project: Project, rule: Rule) -> Project:
    """As textbooks set a rule to work on a network without hidden layers."""
    data = project.data
    if data.recipe.task == "regression":
        if isinstance(rule, Hebb):
            raise Refusal("Hebb's rule needs classes. To predict a number, use the delta rule.")
        rate = min(project.settings.learning_rate, _steady_rate(project))
        return from_zeros(with_choices(project, optimiser=rule, learning_rate=rate))
    project = with_choices(with_settings(project, learning_rate=1.0), optimiser=rule)
    project = with_settings(project, shuffle=not _states_a_logic(data.table, data.recipe))
    if isinstance(rule, Hebb):
        project = with_settings(project, epochs=1, patience=0)
    # Threshold units can all fire at once, or none. Softmax always says which class leads.
    several = isinstance(project.network.output.activation, Softmax)
    return from_zeros(project if several else with_threshold_output(project))


def recipe_for_rule(recipe: Recipe, table: Table, rule: Rule) -> Recipe:
    """A truth table is learned whole and as it is written, or by Hebb's rule as −1 and +1."""
    if not _states_a_logic(table, recipe):
        return recipe
    scaling = "-1 to 1" if isinstance(rule, Hebb) else "none"
    return changed(recipe, scaling=scaling, validation=0.0, test=0.0)


def _states_a_logic(table: Table, recipe: Recipe) -> bool:
    """Inputs of yes or no, in every combination once or in a handful of rows."""
    if recipe.task != "classification" or not all(name in table for name in recipe.inputs):
        return False
    if table.rows >= FEWEST_ROWS_TO_SPLIT:
        return lists_every_case(table, recipe.inputs)
    values = set(cells(table, recipe.inputs).flat)
    return values <= {0, 1} or values <= {-1, 1}


def from_zeros(project: Project) -> Project:
    return with_settings(with_network(project, untyped(project.network)), initialiser=Zero())


def with_new_random_start(project: Project) -> Project:
    settings = project.settings
    initialiser = settings.initialiser
    if isinstance(initialiser, Zero):
        initialiser = Uniform() if isinstance(settings.optimiser, Rule) else Glorot()
    project = with_network(project, untyped(project.network))
    return with_settings(project, seed=(settings.seed + 1) % 2**32, initialiser=initialiser)
