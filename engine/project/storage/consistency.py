"""What edits guarantee, a file only claims. This checks that its parts fit together."""

import math

import numpy as np

from ...basics import Refusal
from ...data.dataset import Dataset
from ...data.features import CHANNELS, UNKNOWN
from ...data.preparation import ClassTarget, PictureTarget, Source, Target
from ...data.splits import Part, has_target
from ...data.synthetic.generated import PATTERNS
from ...data.table import Column, Table
from ...data.worlds.states import world_data
from ...layers.dense import Generated, Input, Noise, Output
from ...network import edits
from ...network.graph import Network
from ...network.lowering import lower
from ...ops.parameters import Weights
from ...training.history import MEASURES
from ...training.run import Run
from ...training.update import L1_MOMENTS
from ..edits import with_network
from ..project import Project


def check(project: Project, run: Run) -> None:
    """Raises a Refusal, or a LookupError for a name that leads nowhere."""
    network = project.network
    _check_network(network)
    _check_data(project.data)
    _require(with_network(project, network).network == network, "network and data")
    _require(bool(network.generator) == project.data.recipe.imitated, "network and data")
    if project.readout.classifies:
        _require((project.readout.truth(project.data.table) != UNKNOWN).all(), "classes and rows")
    _check_run(project, run)


def _require(condition: object, what: str) -> None:
    if not condition:
        raise Refusal(f"Its {what} do not fit together.")


def _check_network(network: Network) -> None:
    layers = network.layers
    kinds = [type(layer) for layer in layers]
    _require(kinds.count(Input) == kinds.count(Output) == 1, "layers")
    _require(len({layer.id for layer in layers if layer.id >= 0}) == len(layers), "layers")
    _require(len({link.ends for link in network.links}) == len(network.links), "links")
    _require(all(network.layer(link.target).takes_links for link in network.links), "links")
    for layer in layers:
        keys = [unit.key for unit in layer.special]
        _require(len(set(keys) & set(layer.units)) == len(keys), "units")
    _require(kinds.count(Noise) == kinds.count(Generated) <= 1, "layers")
    _require((type(network.input), type(network.output)) == (Input, Output), "layers")
    if generator := network.generator:
        _require({Noise, Generated} <= {*map(type, generator.layers)}, "two networks")
    _require(edits.checked(network) == network, "shapes")
    network.movable()
    units = {layer.id: set(layer.units) for layer in layers}
    for link in network.links:
        for wires in (link.pruned, link.present.exceptions, link.delayed.exceptions):
            _require(units[link.source].issuperset(wires.sources), "wires")
            _require(units[link.target].issuperset(wires.targets), "wires")
    for place in network.typed():
        _require(place.array in network.blocks() and network.index(place), "typed weights")


def _check_data(data: Dataset) -> None:
    table, preparation = data.table, data.preparation
    _require(len(table.names) == len(table.columns), "columns")
    _require(data.parts.shape == (table.rows,) and np.isin(data.parts, list(Part)).all(), "rows")
    for column in table:
        _check_column(column, table.rows)
    for source in preparation.sources:
        _check_source(source, table[source.name])
    _require(preparation.features and preparation.targets, "inputs and targets")
    _require(data.recipe.targets == tuple(each.column for each in preparation.targets), "targets")
    _require(has_target(table, data.recipe)[data.parts != Part.UNUSED].all(), "rows")
    for target in preparation.targets:
        _check_target(target, data.recipe.task == "classification")
    _require(all(feature.spread for feature in preparation.features), "scales")
    if world := data.origin.world:
        own = world_data(world)
        _require(own.recipe == data.recipe, "world and inputs")
        _require(own.preparation.input_names == preparation.input_names, "world and inputs")
    _require(not data.origin.generation or data.origin.generation.pattern in PATTERNS, "data")
    _require(
        {table[each.name].extent for each in preparation.sources} <= {preparation.extent}, "inputs"
    )
    _require(
        {table[name].extent for name in data.recipe.targets} == {preparation.wanted}, "targets"
    )
    if not preparation.extent:
        blank_row = (source.column(np.array([np.nan])) for source in preparation.sources)
        preparation.inputs(Table(tuple(blank_row)))
    preparation.inputs(table.take(slice(1)))


def _check_column(column: Column, rows: int) -> None:
    shape = column.values.shape
    if column.type == "picture":
        _require(len(shape) == 4 and shape[0] == rows and shape[1] in CHANNELS, "pictures")
        return
    _require(
        len(shape) < 3 and shape[:1] == (rows,) and not np.isinf(column.values).any(), "columns"
    )
    if column.type in ("category", "text"):
        outside = (column.values < 0) | (column.values >= len(column.labels))
        _require(not outside.any(), "categories")


def _check_source(source: Source, column: Column) -> None:
    _require(source.type == ("category" if column.type == "text" else column.type), "columns")
    _require(source.numeric or 0 <= source.usual < max(1, len(source.labels)), "categories")


def _check_target(target: Target, classify: bool) -> None:
    if isinstance(target, ClassTarget):
        count = len(target.classes)
        _require(classify and count > 1 and len(target.numbers) in (0, count), "targets")
    else:
        _require(not classify and (isinstance(target, PictureTarget) or target.spread), "targets")


def _check_run(project: Project, run: Run) -> None:
    shapes = {name: block.shape for name, block in project.network.blocks().items()}

    def fit(weights: Weights) -> bool:
        return all(w.shape == shapes[name] and np.isfinite(w).all() for name, w in weights.items())

    _require(run.weights.keys() == shapes.keys() and fit(run.weights), "weights and layers")
    for name, exists in project.network.existing().items():
        _require(not run.weights[name][~exists].any(), "weights and wires")
    history = run.history
    _require(history.rows.shape[1:] == (len(history.columns),), "curves")
    _require(history.columns[: len(MEASURES)] == MEASURES, "curves")
    if run.best:
        trained = lower(project.network).shapes.keys()
        _require(run.best.weights.keys() == trained and fit(run.best.weights), "best weights")
    if run.moments is not None:
        size = sum(map(math.prod, lower(project.network).shapes.values()))
        own = project.settings.optimiser.moments
        _require(run.moments.shape in ((own, size), (own + L1_MOMENTS, size)), "moments")
