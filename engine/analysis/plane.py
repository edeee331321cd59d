"""The plane, or line, through the input space on which a network's response is drawn."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from ..basics import Array
from ..data.dataset import Dataset
from ..data.generated import REACH
from ..data.preparation import Source
from ..data.readout import Readout
from ..data.splits import Part
from ..data.table import Table

GRID = 96
LINE_GRID = 240
# Wide inputs get a coarser grid, so that a map stays cheap beside training.
MOST_GRID_VALUES = 1_000_000
MOST_POINTS = 1500
Span: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Viewpoint:
    """The user's choice of what the maps show."""

    axes: tuple[str, str] | None = None  # Two columns to slice through; None chooses for itself.
    target: int = 0


@dataclass(frozen=True, eq=False)
class Plane:
    """With one input it is a line: `shape` is (1, n), and y is the target or a probability."""

    titles: tuple[str, str]
    spans: tuple[Span, Span]  # The grid's first and last x, and y.
    caption: str  # How the plane lies among the inputs; empty if it is the whole space.
    shape: tuple[int, int]  # Grid rows, from the bottom up, and columns.
    grid: Array  # Coded inputs, (rows × columns, inputs + 1).
    points: Array  # (2, n): training and validation rows, sampled if there are very many.
    answers: Array  # (n,): their classes' positions, or their numbers.
    held_out: Array  # (n,): True for validation rows.
    answer_span: Span  # The range of a number target.

    @property
    def is_line(self) -> bool:
        return self.shape[0] == 1


def slice_columns(data: Dataset) -> tuple[str, ...]:
    """The columns that a slice can go through; empty if there is only one way to look."""
    sources = _axes_sources(data)
    numbers = tuple(source.name for source in sources if source.type == "number")
    return numbers if len(sources) > 2 and len(numbers) >= 2 else ()


def _axes_sources(data: Dataset) -> tuple[Source, ...]:
    # Generated points keep their plane, even while only one of its axes is an input.
    if data.origin.generation:
        return tuple(Source(name, "number") for name in data.table.names[:-1])
    return data.preparation.sources


@lru_cache(maxsize=2)
def plane_of(data: Dataset, viewpoint: Viewpoint) -> Plane | None:
    """None for a model without rows, of which no one knows where its inputs lie."""
    if not data.table.rows and not data.origin.generation:
        return None
    rows = np.flatnonzero(data.parts <= Part.VALIDATION)
    if len(rows) > MOST_POINTS:
        rows = np.sort(np.random.default_rng(0).choice(rows, MOST_POINTS, replace=False))
    table, targets = data.table.take(rows), data.preparation.targets
    target = targets[min(viewpoint.target, len(targets) - 1)]
    answers = Readout((target,)).truth(table)[0]
    answer_span = (-1.0, 1.0) if data.origin.generation else _span(answers, margin=0)

    sources = _axes_sources(data)
    if len(sources) <= 2 and all(source.type == "number" for source in sources):
        axes, caption = tuple(source.name for source in sources), ""
    elif viewpoint.axes and set(viewpoint.axes) <= set(slice_columns(data)):
        axes, caption = viewpoint.axes, "Slice: the other inputs are held at their usual values"
    else:
        axes, caption = (), "Principal plane: the two directions in which the inputs vary most"

    sheet = _through_columns(data, table, axes) if axes else _principal(data, table)
    if len(axes) == 1:
        sheet = _with_answer_axis(sheet, data, target.column, answers)
    held_out = data.parts[rows] == Part.VALIDATION
    titles, spans, shape, grid, points = sheet
    return Plane(titles, spans, caption, shape, grid, points, answers, held_out, answer_span)


# The titles, spans, shape, grid and points of a `Plane`.
_Sheet: TypeAlias = tuple[tuple[str, str], tuple[Span, Span], tuple[int, int], Array, Array]


def _through_columns(data: Dataset, table: Table, axes: tuple[str, ...]) -> _Sheet:
    across, up = axes[0], axes[-1]
    points = np.array([table[across].values, table[up].values])
    fixed = (-1.2 * REACH, 1.2 * REACH)
    spans = (fixed, fixed) if data.origin.generation else (_span(points[0]), _span(points[1]))
    shape = (1, LINE_GRID) if len(axes) == 1 else _grid_shape(data)
    x, y = _mesh(spans, shape)
    varied = {up: y, across: x}
    columns = (
        source.column(varied.get(source.name, np.full(len(x), source.usual)))
        for source in data.preparation.sources
    )
    return (
        (across, up),
        spans,
        shape,
        data.preparation.inputs(Table(tuple(columns)), np.float32),
        points,
    )


def _with_answer_axis(sheet: _Sheet, data: Dataset, target: str, answers: Array) -> _Sheet:
    titles, spans, shape, grid, points = sheet
    if data.recipe.task == "classification":
        # Points of the classes stand in rows of their own, from 0 up to 1.
        title, span, heights = "probability", (-0.08, 1.08), answers / max(answers.max(), 1)
    else:
        span = (-2.0, 2.0) if data.origin.generation else _span(answers)
        title, heights = target, answers
    return (titles[0], title), (spans[0], span), shape, grid, np.array([points[0], heights])


def _principal(data: Dataset, table: Table) -> _Sheet:
    inputs = data.preparation.inputs(table)[:, :-1]
    centre = inputs.mean(axis=0)
    _, sizes, directions = np.linalg.svd(inputs - centre, full_matrices=False)
    directions = np.concatenate([directions, np.zeros_like(directions)])[:2]
    shares = np.append(sizes**2, 0)[:2] / (np.square(sizes).sum() or 1)
    points = directions @ (inputs - centre).T
    spans, shape = (_span(points[0]), _span(points[1])), _grid_shape(data)
    grid = np.ones((shape[0] * shape[1], len(centre) + 1), np.float32)
    with np.errstate(over="ignore"):
        grid[:, :-1] = centre + np.column_stack(_mesh(spans, shape)) @ directions
    first, second = (
        f"direction {i + 1} ({share:.0%} of variance)" for i, share in enumerate(shares)
    )
    return (first, second), spans, shape, grid, points


def _grid_shape(data: Dataset) -> tuple[int, int]:
    side = int(np.clip(np.sqrt(MOST_GRID_VALUES / len(data.preparation.features)), 24, GRID))
    return side, side


def _mesh(spans: tuple[Span, Span], shape: tuple[int, int]) -> tuple[Array, Array]:
    x, y = np.meshgrid(np.linspace(*spans[0], shape[1]), np.linspace(*spans[1], shape[0]))
    return x.ravel(), y.ravel()


def _span(values: Array, margin: float = 0.08) -> Span:
    known = values[~np.isnan(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    room = (high - low) * margin if high > low else 1.0
    return low - room, high + room
