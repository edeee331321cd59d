"""What each neuron, and the whole network, answers across a plane of inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...basics import Array
from ...data.readout import Readout
from ...network.figures import MOST_UNITS_DRAWN
from ...network.graph import Network
from ...network.links import Neuron
from ...network.lowering import lower_unfinished
from ...ops.activations import Sigmoid, Tanh
from ...ops.parameters import Parameters, Weights
from ...ops.program import Forward
from ...project.project import Project
from ...training.learner import has_steps
from ..names import short_names
from . import walls
from .camera import Faces
from .first_layer import FirstLayer, UnitLine, first_units, has_lines, straight
from .plane import GRID, Plane, Viewpoint, plane_of, rows_drawn
from .regions import surface
from .spaces import Box, as_plane, feeders, head, hidden_box, input_box, places, space_of

# Wide inputs and large networks get a coarser grid, so that a map stays cheap beside training.
MOST_GRID_VALUES, MOST_PRODUCTS, COARSEST_GRID = 1_000_000, 200_000_000, 24
TIE_BREAK = 1e-6  # A lone output of exactly one half says the second class, as in a prediction.


@dataclass(frozen=True, eq=False)
class Patches:
    """The exact map of threshold units, in a square from 0 to 1."""

    cells: Sequence[Array]  # Polygons, in each of which the answer is the same throughout.
    answers: Array  # (classes, cells)
    borders: Sequence[Array]  # Segments between cells of different classes.


@dataclass(frozen=True, eq=False)
class Solid:
    """Rows among three axes, and the surface at which the likeliest class changes."""

    box: Box
    rows: Plane  # For their classes and parts.
    faces: Faces | None  # In a cube from 0 to 1. None while there is no output.
    flat: bool = False  # Whether they are a few exact walls, and not a fine net of quadrangles.
    axes: Sequence[Neuron] = ()  # In hidden space.


@dataclass(frozen=True, eq=False)
class Maps:
    """Every array is finite, and its last two axes are the plane's grid."""

    plane: Plane
    # By layer id, (units, ...) for each layer that the inputs reach and that shows its units.
    units: Mapping[int, Array]
    # (classes, ...) probabilities, or (1, ...) numbers in the target's own units. None while
    # nothing reaches the output.
    answer: Array | None
    lines: Sequence[UnitLine] = ()
    patches: Patches | None = None
    other: "Maps | Solid | None" = None  # The space that the viewpoint asks for, if not this one.
    axes: Sequence[Neuron] = ()  # In hidden space.

    def answer_at(self, x: float, y: float) -> Array | None:
        """The answer at the nearest place of the grid; None off the plane."""
        (left, right), (bottom, top) = self.plane.spans
        if self.answer is None or not (left <= x <= right and bottom <= y <= top):
            return None
        rows, columns = self.plane.shape
        row = round((y - bottom) / (top - bottom) * (rows - 1))
        return self.answer[:, row, round((x - left) / (right - left) * (columns - 1))]


def renamed(maps: Maps, network: Network) -> Maps:
    """With the names that the units have now: a new name draws no new maps."""
    other = maps.other
    if not (maps.lines or (other and other.axes)):
        return maps
    names = short_names(network)
    lines = [replace(line, name=names.get(line.neuron, line.name)) for line in maps.lines]
    if other:
        titles = list(other.box.titles if isinstance(other, Solid) else other.plane.titles)
        for axis, neuron in enumerate(other.axes):
            titles[axis] = names.get(neuron, titles[axis])
        if isinstance(other, Solid):
            other = replace(other, box=replace(other.box, titles=tuple(titles)))
        else:
            other = replace(other, plane=replace(other.plane, titles=(titles[0], titles[1])))
    return replace(maps, lines=lines, other=other)


class Mapper:
    """Draws the maps of one project again and again, as its weights change."""

    def __init__(self, project: Project, viewpoint: Viewpoint) -> None:
        self._project, self._viewpoint = project, viewpoint
        self._space = space_of(project, viewpoint)
        data, network = project.data, project.network
        self._lined = viewpoint.lined(data) and has_lines(project)
        if plane := plane_of(data, viewpoint, _grid_side(project)):
            self._flat = self._sampler(network, plane.grid, plane.shape)
        self._plane = plane
        if self._space == "cube":
            self._box = input_box(data)
            self._deep = self._sampler(network, self._box.grid, self._box.shape)
        elif self._space == "hidden":
            inputs = data.preparation.inputs(data.table.take(rows_drawn(data)))
            self._rows = self._sampler(network, inputs, (len(inputs),))

    def maps(self, weights: Weights) -> Maps | None:
        if not (plane := self._plane):
            return None
        with np.errstate(all="ignore"):
            maps = _maps(plane, self._flat, weights, self._lined)
            if self._space == "cube":
                return replace(maps, other=_solid(self._box, plane, self._deep, weights))
            if self._space == "hidden":
                return replace(maps, other=self._hidden(plane, weights))
        return maps

    def _hidden(self, plane: Plane, weights: Weights) -> Maps | Solid:
        network = self._project.network
        units, outputs = feeders(network), self._rows.sample(weights)[0]
        seen = np.array([outputs[unit.layer][network.position_of(unit)] for unit in units])
        box = hidden_box(network, units, seen)
        alone, weights = head(network, weights, units)
        sampler = self._sampler(alone, box.grid, box.shape)
        if len(units) == 3:
            return replace(_solid(box, plane, sampler, weights), axes=units)
        return replace(_maps(as_plane(box, plane), sampler, weights, lined=True), axes=units)

    def _sampler(self, network: Network, grid: Array, shape: tuple[int, ...]) -> "_Sampler":
        target = self._viewpoint.target_of(self._project.data)
        return _Sampler(network, self._project.readout, target, grid, shape)


class _Sampler:
    """A network, bound to the coded inputs of a grid."""

    def __init__(
        self, network: Network, readout: Readout, target: int, grid: Array, shape: tuple[int, ...]
    ) -> None:
        self.network, self.readout, self._target, self._shape = network, readout, target, shape
        self._program = program = lower_unfinished(network)
        # Threshold units need float64, in which a tie is a tie.
        self.steps = any(map(has_steps, network.layers))
        self._weights = Parameters(program.shapes, np.float64 if self.steps else np.float32)
        self._grid, self._forward = grid, Forward(program, self._weights, grid)
        self._drawn = {
            id: slot
            for id, slot in program.slots.items()
            if program.widths[slot] <= MOST_UNITS_DRAWN and slot not in program.extents
        }

    @cached_property
    def first(self) -> FirstLayer | None:
        coding = straight(self._grid, places(self._shape)) if first_units(self.network) else None
        if coding is None or self._shape[0] == 1:
            return None
        return FirstLayer(self.network, self._program, self._weights, coding)

    def sample(self, weights: Weights) -> tuple[dict[int, Array], Array | None]:
        """As `Maps.units` and `Maps.answer`."""
        complete, shape = self.network.output.id in self._program.slots, self._shape
        slots = {*self._drawn.values(), *([self._program.output] if complete else [])}
        self._weights.load(weights)
        values = {slot: _finite(found) for slot, found in self._forward.values(slots).items()}
        units = {id: values[slot].reshape(-1, *shape) for id, slot in self._drawn.items()}
        if not complete:
            return units, None
        return units, self.answer(values[self._program.output]).reshape(-1, *shape)

    def answer(self, outputs: Array) -> Array:
        if not self.readout.classifies:
            return _finite(self.readout.answers(outputs)[self._target][None])
        found = _finite(self.readout.probabilities(outputs, self._target))
        if len(outputs[self.readout.spans[self._target]]) == 1:
            found[1, found[0] == found[1]] += TIE_BREAK
        return found

    def borders(self, first: FirstLayer) -> list[Array]:
        winners = first.answering(lambda outputs: self.answer(outputs).argmax(0))
        return walls.borders(first.walls(), winners)


def _maps(plane: Plane, sampler: _Sampler, weights: Weights, lined: bool) -> Maps:
    maps = Maps(plane, *sampler.sample(weights))
    if not ((lined or sampler.steps) and (first := sampler.first)):
        return maps
    if first.decides and maps.answer is not None and sampler.readout.classifies:
        cells = walls.cells(first.walls())
        answers = first.answering(sampler.answer)(np.array([cell.mean(0) for cell in cells]))
        maps = replace(maps, patches=Patches(cells, answers, sampler.borders(first)))
    return replace(maps, lines=first.lines() if lined else ())


def _solid(box: Box, like: Plane, sampler: _Sampler, weights: Weights) -> Solid:
    answer, first, output = sampler.sample(weights)[1], sampler.first, sampler.network.output
    if answer is None:
        return Solid(box, like, None)
    # These change their answer where the sum is 0, so alone they draw one flat wall.
    lone = output.size == 1 and isinstance(output.activation, Sigmoid | Tanh)
    lone = lone and sampler.network.working() == {sampler.network.input.id, output.id}
    if first and (first.decides or lone):
        return Solid(box, like, sampler.borders(first), flat=True)
    return Solid(box, like, surface(answer))


def _grid_side(project: Project) -> int:
    network = project.network
    units = sum(layer.values for layer in network.layers)
    points = min(MOST_GRID_VALUES / units, MOST_PRODUCTS / (network.parameter_count() or 1))
    # A jump cannot be placed between the points of a grid, as a slope can.
    return int(np.clip(np.sqrt(points), COARSEST_GRID, 2 * GRID if _ragged(network) else GRID))


def _ragged(network: Network) -> bool:
    first = {layer.id for layer, _ in first_units(network)}
    steps = [layer for layer in network.layers if has_steps(layer)]
    seeing = {link.target for link in network.leaving(network.input.id)}
    return bool(steps) and not (first and first == seeing <= {layer.id for layer in steps})


def _finite(values: Array) -> Array:
    """On the way to diverging, weights are finite for longer than their products."""
    return values if np.isfinite(values.sum()) else np.clip(np.nan_to_num(values), -1e30, 1e30)
