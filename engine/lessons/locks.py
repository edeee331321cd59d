"""What a lesson can keep a student from changing, and from seeing."""

from collections.abc import Callable, Collection
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ..basics import Array
from ..data.dataset import Dataset
from ..data.table import Column
from ..kinds import settings_of
from ..layers.catalogue import Layer
from ..network.graph import Network
from ..network.links import Link, Mask
from ..project.project import Project
from ..training.settings import Settings

WAY_OUT = "Lessons › Leave the lesson lifts its locks."


class Lock(NamedTuple):
    title: str
    holds: Callable[[Project, Project], bool]  # Whether two projects agree in what it locks.


def _equal(part: Callable[[Project], object]) -> Callable[[Project, Project], bool]:
    return lambda project, other: part(project) == part(other)


def _structure(project: Project) -> object:
    """Without names, positions, ids, weights, and the sizes that follow from the data."""
    network = project.network
    layers = network.in_order()
    rank = {layer.id: index for index, layer in enumerate(layers)}
    links = {(rank[k.source], rank[k.target]): _wiring(network, k) for k in network.links}
    return [_design(layer) for layer in layers], links


def _design(layer: Layer) -> object:
    special = {
        layer.units.index(unit.key): (unit.activation, unit.biased, unit.off)
        for unit in layer.special
        if unit.activation or unit.biased is not None or unit.off
    }
    bare = replace(layer, id=0, name="", units=(), position=(0, 0), special=(), extent=())
    return bare, layer.sized and layer.size, special


def _wiring(network: Network, link: Link) -> object:
    def pattern(wires: Array) -> object:
        return bool(wires.all()) or (bool(wires.any()) and wires.tobytes())

    if (link.present, link.delayed) == (Mask(True), Mask(False)):  # As most are, and may be vast.
        return True, False
    return pattern(network.present(link)), pattern(network.delayed(link))


def same_cells(data: Dataset, other: Dataset) -> bool:
    """Whether the tables are the same, and the same is to be predicted from them."""
    task = attrgetter("recipe.targets", "recipe.task", "recipe.window", "origin.world")
    shape = attrgetter("table.names", "table.rows")
    alike = (task(data), shape(data)) == (task(other), shape(other))
    return alike and all(map(_same_column, data.table, other.table))


def _same_column(column: Column, other: Column) -> bool:
    a, b = column.values, other.values
    if (column.type, column.labels, a.shape) != (other.type, other.labels, b.shape):
        return False
    if a is b or column.type == "picture":
        return a is b or np.array_equal(a, b)
    # Generated points may differ in the last digit from one machine to another.
    return np.allclose(a, b, rtol=1e-12, atol=1e-12, equal_nan=True)


def _same_split(project: Project, other: Project) -> bool:
    choices = attrgetter("validation", "test", "split", "split_seed", "time_column")
    a, b = project.data, other.data
    # The same choices deal the same rows otherwise, once fewer inputs make copies of some.
    moved = not np.array_equal(a.parts, b.parts) and same_cells(a, b)
    return choices(a.recipe) == choices(b.recipe) and not moved


def _inputs(project: Project) -> object:
    data = project.data
    return set(data.recipe.inputs), set(data.preparation.formulas), data.recipe.scaling


LOCKS = {
    "data": Lock("Data", lambda project, other: same_cells(project.data, other.data)),
    "split": Lock("Split", _same_split),
    "inputs": Lock("Inputs", _equal(_inputs)),
    "scaling": Lock("Scaling", _equal(attrgetter("data.recipe.scaling"))),
    "network": Lock("Layers and wires", _equal(_structure)),
    "weights": Lock("Typed weights", _equal(lambda project: project.network.typed())),
    **{
        each.name: Lock(each.title, _equal(attrgetter(f"settings.{each.name}")))
        for each in settings_of(Settings)
    },
}
# The parts of the window that a lesson can hide.
PARTS = {
    "data": "Data sets",
    "palette": "Layers and neurons",
    "settings": "Training settings",
    "inspector": "Inspector",
    "arithmetic": "Arithmetic",
    "map": "Decision boundary",
    "panes": "Curves and the panes beside them",
    "weights": "Weights plot",
    "results": "Results, Explain and What if",
    "verdict": "Whether a line separates",
    "badges": "Warnings on the canvas",
}


def broken(locked: Collection[str], project: Project, other: Project) -> list[str]:
    """The titles of the locks in which two projects differ."""
    locks = (lock for name, lock in LOCKS.items() if name in locked)
    return [lock.title for lock in locks if not lock.holds(project, other)]
