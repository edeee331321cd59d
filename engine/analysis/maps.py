"""What each neuron, and the whole network, answers across a plane of inputs."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..basics import Array
from ..network.layout import MOST_UNITS_DRAWN
from ..network.lowering import lower_unfinished
from ..ops.parameters import Parameters, Weights
from ..ops.program import Forward
from ..project.project import Project
from .plane import GRID, Plane, Viewpoint, plane_of

# Wide inputs and large networks get a coarser grid, so that a map stays cheap beside training.
MOST_GRID_VALUES, MOST_PRODUCTS, COARSEST_GRID = 1_000_000, 200_000_000, 24


@dataclass(frozen=True, eq=False)
class Maps:
    """Every array is finite, and its last two axes are the plane's grid."""

    plane: Plane
    # By layer id, (units, ...) for each layer that the inputs reach and that shows its units.
    units: Mapping[int, Array]
    # (classes, ...) probabilities, or (1, ...) numbers in the target's own units. None while
    # nothing reaches the output.
    answer: Array | None

    def answer_at(self, x: float, y: float) -> Array | None:
        """The answer at the nearest place of the grid; None off the plane."""
        (left, right), (bottom, top) = self.plane.spans
        if self.answer is None or not (left <= x <= right and bottom <= y <= top):
            return None
        rows, columns = self.plane.shape
        row = round((y - bottom) / (top - bottom) * (rows - 1))
        return self.answer[:, row, round((x - left) / (right - left) * (columns - 1))]


class Mapper:
    """Draws the maps of one project again and again, as its weights change."""

    def __init__(self, project: Project, viewpoint: Viewpoint) -> None:
        self._plane = plane_of(project.data, viewpoint, _grid_side(project))
        self._readout, self._output = project.readout, project.network.output.id
        self._target = viewpoint.target_of(project.data)
        self._program = program = lower_unfinished(project.network)
        self._weights = Parameters(program.shapes, np.float32)
        self._drawn = {
            id: slot
            for id, slot in program.slots.items()
            if program.widths[slot] <= MOST_UNITS_DRAWN
        }
        self._forward = self._plane and Forward(program, self._weights, self._plane.grid)

    def maps(self, weights: Weights) -> Maps | None:
        if not (self._plane and self._forward):
            return None
        complete, shape = self._output in self._program.slots, self._plane.shape
        slots = {*self._drawn.values(), *([self._program.output] if complete else [])}
        with np.errstate(all="ignore"):
            self._weights.load(weights)
            values = {slot: _finite(found) for slot, found in self._forward.values(slots).items()}
            answer = self._answer(values[self._program.output]) if complete else None
        units = {id: values[slot].reshape(-1, *shape) for id, slot in self._drawn.items()}
        return Maps(self._plane, units, None if answer is None else answer.reshape(-1, *shape))

    def _answer(self, outputs: Array) -> Array:
        if self._readout.classifies:
            return _finite(self._readout.probabilities(outputs, self._target))
        return _finite(self._readout.answers(outputs)[self._target][None])


def _grid_side(project: Project) -> int:
    network = project.network
    units = sum(layer.size for layer in network.layers)
    points = min(MOST_GRID_VALUES / units, MOST_PRODUCTS / (network.parameter_count() or 1))
    return int(np.clip(np.sqrt(points), COARSEST_GRID, GRID))


def _finite(values: Array) -> Array:
    """On the way to diverging, weights are finite for longer than their products."""
    return values if np.isfinite(values.sum()) else np.clip(np.nan_to_num(values), -1e30, 1e30)
