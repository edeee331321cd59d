"""Rows in a space of one to three axes other than the plane: three inputs, or hidden units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...basics import Array
from ...data.dataset import Dataset
from ...data.logic import cells, false_value, is_truth_table, spelled
from ...layers.dense import Dense, Input
from ...network.edits import numbered
from ...network.figures import is_block
from ...network.graph import Network
from ...network.links import Link, Neuron
from ...ops.parameters import Weights
from ...project.project import Project
from ..names import short_names
from ..scales import Span, about_zero
from .plane import FEW_POINTS, Plane, Space, Viewpoint, coded_along, has_plane, rows_drawn, span_of

SIDE, SIDE_IN_DEPTH = 64, 13


@dataclass(frozen=True, eq=False)
class Box:
    """A grid through two or three axes, and the rows among them."""

    titles: tuple[str, ...]
    spans: tuple[Span, ...]
    grid: Array  # Coded inputs at `places(shape)`.
    points: Array  # (axes, n)

    @property
    def shape(self) -> tuple[int, ...]:
        return _shape(len(self.spans))


def _shape(axes: int) -> tuple[int, ...]:
    return (SIDE_IN_DEPTH,) * 3 if axes == 3 else (SIDE, SIDE)


def places(shape: tuple[int, ...]) -> Array:
    """(n, axes) from 0 to 1, with the first axis changing fastest."""
    steps = np.indices(shape).reshape(len(shape), -1).T
    return np.asarray((steps / np.maximum(np.array(shape) - 1, 1))[:, ::-1])


def spaces_of(project: Project) -> tuple[Space, ...]:
    """Those that apply. The first is the one to start with."""
    data = project.data
    if not (has_plane(data) and data.table.rows and project.readout.classifies):
        return ("plane",)
    types = [source.type for source in data.preparation.sources]
    cube: tuple[Space, ...] = ("cube",) if types == ["number"] * 3 else ()
    hidden: tuple[Space, ...] = ("hidden",) if project.simple and feeders(project.network) else ()
    # A formula is there to make the inputs better than the columns.
    return ("plane", *cube, *hidden) if data.preparation.formulas else (*cube, "plane", *hidden)


def space_of(project: Project, viewpoint: Viewpoint) -> Space:
    spaces = spaces_of(project)
    usual = "plane" if viewpoint.slice_of(project.data) else spaces[0]
    return viewpoint.space if viewpoint.space and viewpoint.space in spaces else usual


def feeders(network: Network) -> tuple[Neuron, ...]:
    """All the units that the output sees, if they are at most three and one of them is hidden."""
    working, found = network.working(), list[Neuron]()
    for layer in network.in_order():
        if layer.id in working and (link := network.link((layer.id, network.output.id))):
            if layer is network.output or is_block(layer):
                return ()
            wired = np.flatnonzero(network.present(link).any(1))
            found += [Neuron(layer.id, layer.units[position]) for position in wired]
    hidden = any(neuron.layer != network.input.id for neuron in found)
    return tuple(found) if hidden and len(found) <= 3 else ()


def head(network: Network, weights: Weights, units: Sequence[Neuron]) -> tuple[Network, Weights]:
    """The output alone, with these units as its inputs."""
    inputs = Input(id=network.input.id, units=numbered(len(units)))
    link = Link(inputs.id, network.output.id)
    rows = [weights[Link(x.layer, link.target).matrix][network.position_of(x)] for x in units]
    return Network((inputs, network.output), (link,)), {**weights, link.matrix: np.array(rows)}


def input_box(data: Dataset) -> Box:
    titles = data.preparation.columns
    points = np.array([data.table[name].values[rows_drawn(data)] for name in titles])
    spans = tuple(span_of(values, data, cube=True) for values in points)
    grid = coded_along(data, dict(zip(titles, _values(spans).T, strict=True)))
    return Box(titles, spans, grid, points)


def hidden_box(network: Network, units: Sequence[Neuron], outputs: Array) -> Box:
    """`outputs` is (units, n). A lone unit gets a second axis that means nothing."""
    names = short_names(network)
    titles = tuple(names.get(unit, unit.key) for unit in units)
    spans = tuple(
        _range(_bounds(network, unit), values) for unit, values in zip(units, outputs, strict=True)
    )
    if len(units) == 1:
        titles, spans = (*titles, ""), (*spans, (-1.0, 1.0))
        outputs = np.vstack([outputs, np.zeros_like(outputs)])
    values = _values(spans)
    grid = np.column_stack([values[:, : len(units)], np.ones(len(values))])
    return Box(titles, spans, grid, outputs)


def as_plane(box: Box, like: Plane) -> Plane:
    (across, up), (wide, high) = box.titles, box.spans
    flat = replace(like, titles=(across, up), spans=(wide, high), shape=(SIDE, SIDE))
    return replace(flat, grid=box.grid, points=box.points, caption="", labels=((), ()))


def coincident(points: Array, spans: tuple[Span, ...]) -> list[list[int]]:
    """Positions among (axes, n) points, grouped where they are too near to be told apart."""
    scaled = points.T / np.ptp(spans, axis=1)
    near = np.abs(scaled[:, None] - scaled).max(-1) < 0.05
    groups: dict[int, list[int]] = {}
    for position in np.flatnonzero(near.any(1)).tolist():
        groups.setdefault(next((k for k in groups if near[position, k]), position), []).append(
            position
        )
    return list(groups.values())


def row_names(data: Dataset) -> list[str]:
    """For the rows that are drawn: their inputs in a truth table, and else their numbers."""
    rows = rows_drawn(data)
    if not is_truth_table(data.table, data.recipe):
        return [f"#{row + 1}" for row in rows]
    truths = cells(data.table, data.recipe.inputs)[rows] == 1
    return spelled(truths, false_value(data.table, data.recipe))


def _bounds(network: Network, neuron: Neuron) -> Span | None:
    layer = network.layer(neuron.layer)
    return layer.function(layer.unit(neuron.key)).bounds if isinstance(layer, Dense) else None


def _range(bounds: Span | None, values: Array) -> Span:
    """It moves in round steps, so that the axes stand still while the points wander."""
    low, high = bounds or about_zero(values, least=1)
    low = 0 if not bounds and values.min(initial=0) >= 0 else low
    room = (high - low) * (0.4 if len(values) <= FEW_POINTS else 0.08)
    return low - room, high + room


def _values(spans: tuple[Span, ...]) -> Array:
    low, high = np.array(spans).T
    return np.asarray(low + places(_shape(len(spans))) * (high - low))
