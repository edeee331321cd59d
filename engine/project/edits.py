"""Edits of a whole project, and what each does to the run."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from ..basics import Array, Refusal
from ..data.dataset import Dataset
from ..data.preparation import ClassTarget, PictureTarget
from ..kinds import changed
from ..layers.base import Unit
from ..layers.catalogue import Layer
from ..layers.summing import Summing
from ..network import edits as graph
from ..network import neurons, pruning
from ..network.graph import Network
from ..network.links import Place
from ..network.weights import Glorot, Zero, carried, written
from ..ops.activations import Activation, Linear, Sigmoid, Softmax
from ..training.history import History
from ..training.losses import CrossEntropy, Loss, SquaredError
from ..training.rules import Rule
from ..training.run import Run
from .project import Choosers, Project

USUAL_PATIENCE = 50


def with_network(project: Project, network: Network) -> Project:
    settings = project.settings
    if _outgrows_zeros(project, network):
        settings = changed(settings, initialiser=Glorot())
    return _ends_fitted(replace(project, network=network, settings=settings))


def _outgrows_zeros(project: Project, network: Network) -> bool:
    """A sheet starts from zeros for the perceptron's sake. Hidden units would stay alike."""
    settings, first_hidden = (
        project.settings,
        len(network.layers) > len(project.network.layers) == 2,
    )
    descends = not isinstance(settings.optimiser, Rule)
    from_zeros = project.data.origin.handmade and isinstance(settings.initialiser, Zero)
    return from_zeros and descends and first_hidden


def with_settings(project: Project, **changes: Any) -> Project:
    return replace(project, settings=changed(project.settings, **changes))


def with_typed(project: Project, values: Mapping[Place, float]) -> Project:
    """Runs start from these values from now on. `run_with` puts them into the one under way."""
    return replace(project, network=neurons.typed(project.network, values))


def run_with(run: Run, network: Network, values: Mapping[Place, float]) -> Run:
    """The run with some weights set by hand. It goes on from there."""
    weights = written(run.weights, network, {p: x for p, x in values.items() if network.has(p)})
    # Before any training, a curve would start from the loss of weights that are gone.
    history = run.history if run.trained else History()
    return replace(run.resumed(), weights=weights, history=history, best=None)


def with_data(project: Project, data: Dataset) -> Project:
    """Keeps the hidden layers. For another kind of answer, the output and the loss change too."""
    activation, loss = usual_output(data)
    old_activation, old_loss = usual_output(project.data)
    if data.lineage is not project.data.lineage:
        project = unlearned(project)
    network = _under_names_of(project.network, project.data, data)
    if not data.recipe.imitated:
        network = graph.without_generator(network)
    if activation != old_activation:
        network = graph.configure(network, network.output.id, activation=activation)
    settings = project.settings if loss == old_loss else changed(project.settings, loss=loss)
    if _for_a_class(project.data) and not _for_a_class(data) and not settings.patience:
        settings = changed(settings, patience=USUAL_PATIENCE)
    choosers = project.choosers if _rows_of(data) == _rows_of(project.data) else None
    return _ends_fitted(Project(network, settings, data, choosers))


def unlearned(project: Project) -> Project:
    """Without what the design itself has learned from its rows, before they get other roles.

    A pruning mask alone lifts the accuracy on held-out random labels from 50% to over 70%.
    """
    network = project.network
    if pruning.missing(network):
        network = pruning.restored(network)
    if network.fitted:
        forgotten = dict.fromkeys(network.typed())
        network = neurons.thawed(network, {place.target.layer for place in forgotten})
        network = structs.replace(neurons.typed(network, forgotten), fitted=False)
    return project if network is project.network else replace(project, network=network)


def repeatable(project: Project, run: Run) -> Project:
    """For copies that start afresh: what was frozen after it had learned must learn again."""
    network = project.network
    thawed = neurons.thawed(network, [layer.id for layer in network.layers])
    if thawed == network:
        return project
    fresh, free, all_free = project.fresh_run().weights, network.movable(), thawed.movable()
    learned = {
        block.layer
        for name, block in network.blocks().items()
        if (~np.isclose(run.weights[name], fresh[name]) & all_free[name] & ~free[name]).any()
    }
    return replace(project, network=neurons.thawed(network, learned)) if learned else project


def _rows_of(data: Dataset) -> object:
    """Another split or other columns leave the rows what they were."""
    return data.origin.title, data.origin.generation, data.table.rows


def chosen_by(project: Project, rows: Array, among: int) -> Project:
    """Notes that the design came out of a comparison, perhaps of variants of an earlier winner."""
    earlier = project.choosers or Choosers(rows, among)
    choosers = Choosers(np.union1d(rows, earlier.rows), max(among, earlier.among))
    return replace(project, choosers=choosers) if among > 1 else project


def _for_a_class(data: Dataset) -> bool:
    """A demonstration may overfit on purpose. A user's own table should not, unless asked to."""
    return data.origin.generation is not None or data.origin.handmade


def usual_output(data: Dataset) -> tuple[Activation, Loss]:
    first, *others = data.preparation.targets
    if isinstance(first, PictureTarget):
        return Sigmoid(), CrossEntropy()
    if not isinstance(first, ClassTarget):
        return Linear(), SquaredError()
    return Sigmoid() if others or len(first.classes) == 2 else Softmax(), CrossEntropy()


def _under_names_of(network: Network, old: Dataset, new: Dataset) -> Network:
    """Where columns were only renamed, the inputs and outputs stay what they were."""
    pairs = zip(old.table, new.table, strict=False)
    renamed = {a.name: b.name for a, b in pairs if a.values is b.values and a.name != b.name}

    def heir(key: str) -> str:
        column = next((c for c in renamed if key == c or key.startswith(f"{c} = ")), None)
        return key if column is None else renamed[column] + key.removeprefix(column)

    for layer in (network.input, network.output) if renamed else ():
        heirs = {key: heir(key) for key in layer.units}
        network = graph.rekeyed(network, layer.id, list(heirs.values()), heirs)
    return network


def _ends_fitted(project: Project) -> Project:
    preparation = project.data.preparation
    names, extent = preparation.input_names, preparation.extent
    network = graph.set_inputs(project.network, names, extent)
    network = graph.set_answers(
        network, network.output.id, project.readout.names, preparation.wanted
    )
    if generator := network.generator:
        network = graph.set_answers(network, generator.output.id, names, extent)
    return replace(project, network=network)


def computation(network: Network) -> Network:
    """The network without what is only for the eye."""

    def bare(layer: Layer) -> Layer:
        units = (structs.replace(unit, name="", position=None) for unit in layer.special)
        special = tuple(unit for unit in units if unit != Unit(unit.key))
        return structs.replace(layer, name="", position=(0, 0), special=special)

    return Network(tuple(map(bare, network.layers)), network.links)


def trains_alike(before: Project, after: Project) -> bool:
    return _same_model(before, after) and before.settings == after.settings


def _same_model(before: Project, after: Project) -> bool:
    return before.data is after.data and computation(before.network) == computation(after.network)


def restarts(before: Project, after: Project) -> bool:
    """Whether an edit must start from fresh weights."""
    old, new = before.settings, after.settings
    return _other_rows(before, after) or (old.seed, old.initialiser) != (new.seed, new.initialiser)


def _other_rows(before: Project, after: Project) -> bool:
    old, new = before.data, after.data
    return old.lineage is not new.lineage or old.recipe.scaling != new.recipe.scaling


def run_anew(run: Run, before: Project, after: Project) -> Run:
    """A fresh run. On the same rows frozen weights stay, as training could not find them again."""
    fresh, network = after.fresh_run(), after.network
    if _other_rows(before, after):
        return fresh
    kept = carried(run.weights, before.network, network, fresh.weights)
    free, dense = network.movable(), (x for x in network.layers if isinstance(x, Summing))
    # Batch norm's statistics are never movable, and yet belong to the run.
    for layer in (layer for layer in dense if not layer.frozen):
        free |= {name: ~free[name] for name, each in layer.vectors.items() if not each.learned}
    weights = {name: np.where(free[name], fresh.weights[name], kept[name]) for name in kept}
    stayed = (not np.array_equal(weights[name], fresh.weights[name]) for name in weights)
    return Run(weights, imported=run.imported and any(stayed))


def run_after(run: Run, before: Project, after: Project, spare: Run | None = None) -> Run:
    """The run that goes on after an edit. It keeps every weight that the edit did not touch.

    `spare` is an earlier run of `after`, as undo has one: it gives back what `run` lacks.
    """
    if restarts(before, after):
        return spare or run_anew(run, before, after)
    if trains_alike(before, after):
        return run
    old, new = before.settings, after.settings
    # The best loss so far holds only while the loss measures the same thing.
    comparable = _same_model(before, after) and old.loss == new.loss
    same_memory = comparable and type(old.optimiser) is type(new.optimiser)
    weights, history = run.weights, run.history
    if not _same_model(before, after):
        others = (spare or after.fresh_run()).weights
        network = _under_names_of(before.network, before.data, after.data)
        weights = carried(weights, network, after.network, others)
        created = after.network.blocks().keys() - before.network.blocks().keys()
        history = _with_past(history, created, spare.history if spare else History())
    return replace(
        run.resumed(),
        weights=weights,
        history=history,
        moments=run.moments if same_memory else None,
        best=run.best if comparable and new.patience else None,
    )


def _with_past(history: History, arrays: Collection[str], past: History) -> History:
    """A new array may bear the name of a deleted one. Its curve is only what `past` has of it."""
    if not (names := [name for name in history.columns if name in arrays]):
        return history
    rows = history.rows.copy()
    _, own, theirs = np.intersect1d(history["epoch"], past["epoch"], return_indices=True)
    for name in names:
        curve = rows[:, history.columns.index(name)]
        curve[:] = np.nan
        curve[own] = past[name][theirs]
    return History(history.columns, rows)


def kept_for(project: Project, data: Dataset) -> Project | None:
    """The design on other data of its subject, or None if that gives it a new obstacle."""
    if project.data.subject != data.subject:
        return None
    try:
        kept = with_data(project, data)
    except Refusal:
        return None
    return kept if _obstacles(kept) <= _obstacles(project) else None


def _obstacles(project: Project) -> set[tuple[int, str]]:
    return {(problem.layer, problem.brief) for problem in project.problems if problem.blocks}
