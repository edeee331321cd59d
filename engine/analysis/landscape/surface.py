"""The training loss over two weights, while all others stay as they are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ...basics import Array, Progress, unwatched
from ...network.graph import Network
from ...network.links import Place
from ...network.lowering import lower
from ...network.weights import value_at
from ...ops.parameters import Parameters, Weights
from ...ops.program import VALUES_A_PIECE, Forward
from ...project.project import Project
from ...training.learner import has_steps
from ...training.objective import Objective
from ..names import BIAS_TERMS
from ..scales import Span, extremes
from .pairs import Pair

Spans: TypeAlias = tuple[Span, Span]

# Points along each axis. Steps make cliffs, which need more.
SIDE, SIDE_WITH_STEPS, LEAST_SIDE = 61, 161, 15
MOST_ROWS, LEAST_ROWS = 500, 100
# Weights × rows × points. A large network gets fewer rows, and then fewer points.
MOST_WORK = 1e10
LEVELS = 12


@dataclass(frozen=True, eq=False)
class Surface:
    spans: Spans
    losses: Array  # (up, across), from the low end of each span.
    rows: int  # How many training rows were measured.
    terraced: bool  # Whether the loss jumps, so that nothing lies between two neighbours.

    @property
    def span(self) -> Span:
        low, high = extremes(self.losses)
        return low, high if high - low > 1e-9 * abs(high) else low + max(1.0, abs(low))

    def contours(self) -> Array:
        """(2, ends): pairs of points. Levels lie closer near the bottom, where descent ends."""
        if self.terraced:
            return np.zeros((2, 0))
        (low, high), side = self.span, len(self.losses)
        grid = np.stack([*np.meshgrid(*(np.linspace(*s, side) for s in self.spans)), self.losses])
        corners = grid[:, :-1, :-1], grid[:, :-1, 1:], grid[:, 1:, 1:], grid[:, 1:, :-1]
        starts = np.stack(corners, -1)
        starts = starts[:, np.isfinite(starts[2]).all(-1)]
        ends, found = np.roll(starts, -1, -1), []
        for level in low + (high - low) * (np.arange(1, LEVELS) / LEVELS) ** 2:
            # A level crosses two edges of a cell, or four, so the crossings pair up in order.
            crossed = (starts[2] < level) != (ends[2] < level)
            a, b = starts[:, crossed], ends[:, crossed]
            found.append((a + (b - a) * (level - a[2]) / (b[2] - a[2]))[:2])
        return np.hstack(found)


def signs(network: Network, pair: Pair) -> Array:
    """From weights to what the axes show, and back: a threshold is minus a bias."""
    sign = BIAS_TERMS[network.notation].sign
    return np.array([1.0 if place.source else sign for place in pair])


def point(network: Network, weights: Weights, pair: Pair) -> Array:
    return np.asarray([value_at(weights, network, place) for place in pair] * signs(network, pair))


def from_point(
    network: Network, pair: Pair, at: Sequence[float], spans: Spans
) -> dict[Place, float]:
    """The weights for a point that was picked by hand, with no more digits than a hand has."""
    digits = (2 - math.floor(math.log10((high - low) / 2)) for low, high in spans)
    values = zip(pair, (at * signs(network, pair)).tolist(), digits, strict=True)
    return {place: round(value, places) + 0.0 for place, value, places in values}


def surface(
    project: Project,
    weights: Weights,
    pair: Pair,
    spans: Spans,
    coarse: bool = False,
    progress: Progress = unwatched,
) -> Surface:
    network, train = project.network, project.task().train.coded()
    program, objective = lower(network), Objective.of(network, project.settings.loss)
    size, terraced = network.parameter_count(), any(map(has_steps, network.layers))
    rows = min(len(train), int(np.clip(MOST_WORK / size / SIDE**2, LEAST_ROWS, MOST_ROWS)))
    side = SIDE_WITH_STEPS if terraced else SIDE
    side = max(LEAST_SIDE, min(side, math.isqrt(int(MOST_WORK / size / rows))) // (1 + coarse)) | 1
    sample = np.random.default_rng(0).choice(len(train), rows, replace=False)
    inputs, (targets, importance) = train.inputs[sample], train.answers(sample)

    axes = np.meshgrid(*(np.linspace(*span, side) for span in spans))
    points = np.reshape(axes, (2, -1)) * signs(network, pair)[:, None]
    values = max(size, rows * sum(program.widths.values()))
    count = min(side**2, max(1, VALUES_A_PIECE // values))
    stack = Parameters(program.shapes, inputs.dtype, (count,))
    stack.load(weights)
    forward, losses = Forward(program, stack, inputs), np.empty(side**2)
    with np.errstate(all="ignore"):
        for start in range(0, side**2, count):
            progress(start / side**2)
            piece = points[:, start : start + count]
            for place, along in zip(pair, piece, strict=True):
                entry = np.ravel_multi_index(network.index(place), program.shapes[place.array])
                stack.flat[: len(along), stack.spans[place.array].start + entry] = along
            each = objective.value(forward.value(objective.slot), targets)
            each = each if importance is None else each * importance
            losses[start : start + count] = each.mean((1, 2), np.float64)[: piece.shape[1]]
    return Surface(spans, losses.reshape(side, side), rows, terraced)
