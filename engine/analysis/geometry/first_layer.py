"""The units that see only the inputs. Each has a line, or a plane, on which its sum is 0."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...basics import Array
from ...layers.dense import Dense
from ...network.graph import Network
from ...network.links import Neuron
from ...ops.activations import Silent, Step
from ...ops.parameters import Parameters
from ...ops.program import Forward, Program
from ...project.project import Project
from ..names import short_names, unit_name
from . import walls
from .plane import lists_cases

MOST_LINES = 10


@dataclass(frozen=True, eq=False)
class UnitLine:
    neuron: Neuron
    name: str
    ends: Array  # (2, 2), in a square from 0 to 1.
    firing: Array  # The direction in which its sum rises.


def first_units(network: Network) -> list[tuple[Dense, int]]:
    """Layers with positions in them; none if they are too many to tell apart."""
    first = network.input.id
    layers = [
        layer
        for layer in network.in_order()
        if isinstance(layer, Dense)
        and {link.source for link in network.arriving(layer.id)} == {first}
        and not layer.indivisible
    ]
    if sum(layer.size for layer in layers) > MOST_LINES or not network.simple:
        return []
    units = ((layer, position) for layer in layers for position in range(layer.size))
    return [(x, at) for x, at in units if not isinstance(x.function(x.unit(x.units[at])), Silent)]


def has_lines(project: Project) -> bool:
    """With a single input, a formula or a grid of cases, a sum is not 0 on a line of the map."""
    preparation = project.data.preparation
    straight = len(preparation.features) > 1 and not preparation.formulas
    straight = straight and not lists_cases(project.data)
    fires = project.readout.classifies or bool(project.network.hidden)
    return straight and fires and bool(first_units(project.network))


def straight(grid: Array, places: Array) -> Array | None:
    """The matrix that takes (place, 1) to coded inputs; None if a formula bends them."""
    if not np.isfinite(grid).all():
        return None
    some = np.random.default_rng(0).integers(len(grid), size=200)
    known, coded = _with_one(places[some]), grid[some].astype(np.float64)
    matrix = np.linalg.lstsq(known, coded)[0]
    return matrix if (np.abs(known @ matrix - coded) <= 1e-5 * np.abs(coded).max(0)).all() else None


class FirstLayer:
    """Its walls in a box whose places `coding` takes to the network's inputs."""

    def __init__(
        self, network: Network, program: Program, weights: Parameters, coding: Array
    ) -> None:
        self._network, self._program, self._coding = network, program, coding
        self._weights, self._units = weights, first_units(network)
        axes = len(coding) - 1
        self._corners = self._forward(np.vstack([np.eye(axes), np.zeros(axes)]))
        self._names = short_names(network) if self._units else {}

    @property
    def decides(self) -> bool:
        """Whether the output can change only at the walls."""
        network = self._network
        seeing = {link.target for link in network.leaving(network.input.id)}
        steps = (isinstance(x.function(x.unit(x.units[at])), Step) for x, at in self._units)
        return bool(seeing) and seeing == {x.id for x, _ in self._units} and all(steps)

    def walls(self) -> Array:
        sums = self._corners.values({layer.sums for layer, _ in self._units})
        found = np.array([sums[layer.sums][at] for layer, at in self._units], np.float64)
        found = np.nan_to_num(found.reshape(-1, len(self._coding)), posinf=0, neginf=0)
        found[:, :-1] -= found[:, -1:]
        return found

    def lines(self) -> list[UnitLine]:
        lines = []
        for (layer, position), wall in zip(self._units, self.walls(), strict=True):
            if (ends := walls.section(wall)) is not None:
                neuron = Neuron(layer.id, layer.units[position])
                name = self._names.get(neuron) or unit_name(self._network, layer, position)
                lines.append(UnitLine(neuron, name, ends, wall[:-1] / np.abs(wall[:-1]).max()))
        return lines

    def answering(self, read: Callable[[Array], Array]) -> Callable[[Array], Array]:
        """From (n, axes) places to what `read` makes of the outputs there."""
        return lambda places: read(self._forward(places).value(self._program.output))

    def _forward(self, places: Array) -> Forward:
        inputs = _with_one(places) @ self._coding
        inputs[:, -1] = 1
        return Forward(self._program, self._weights, inputs)


def _with_one(places: Array) -> Array:
    return np.column_stack([places, np.ones(len(places))])
