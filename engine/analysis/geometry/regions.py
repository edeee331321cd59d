"""Where each class wins on a map, and the borders between them."""

from dataclasses import dataclass

import numpy as np

from ...basics import Array

# float32 cannot tell a probability nearer to 1 than this from 1.
LEAST_PROBABILITY = 1e-8
# The rows and columns of a cell's corners, once round it.
CORNERS = np.array([[0, 0, 1, 1, 0], [0, 1, 1, 0, 0]])


@dataclass(frozen=True, eq=False)
class Regions:
    winners: Array  # (rows, columns): the position of the likeliest class.
    confidence: Array  # (rows, columns): from 0, all classes alike, to 1, certain.
    borders: Array  # (2, 2 × segments): x and y of both ends of each, from 0 to 1 across the map.


def regions(probabilities: Array) -> Regions:
    """From (classes, rows, columns)."""
    winners, confidence = likeliest(probabilities)
    return Regions(winners, confidence, _borders(probabilities, winners))


def likeliest(probabilities: Array) -> tuple[Array, Array]:
    """`winners` and `confidence`, from (classes, ...)."""
    chance = 1 / max(len(probabilities), 2)
    return probabilities.argmax(0), np.clip((probabilities.max(0) - chance) / (1 - chance), 0, 1)


def _borders(probabilities: Array, winners: Array) -> Array:
    """Marching squares for any number of classes: a cell's crossings all join in their middle."""
    first = winners[:-1, :-1]
    mixed = (first != winners[1:, :-1]) | (first != winners[:-1, 1:]) | (first != winners[1:, 1:])
    corners = np.array(np.nonzero(mixed))[:, :, None] + CORNERS[:, None]
    round_cell = winners[corners[0], corners[1]]
    cell, side = np.nonzero(round_cell[:, :-1] != round_cell[:, 1:])
    here, there = corners[:, cell, side], corners[:, cell, side + 1]
    crossings = _crossings(probabilities, winners, here, there)
    middles = np.array([np.bincount(cell, each) / np.bincount(cell) for each in crossings])
    ends = np.stack([crossings, middles[:, cell]], axis=-1).reshape(2, -1)
    return np.asarray((ends / (np.array(winners.shape)[:, None] - 1))[::-1])


def surface(probabilities: Array) -> Array:
    """From (classes, n, n, n) to (faces, 4, 3) corners in a cube from 0 to 1, last axis first.

    A surface net: each cell has a corner amid its crossings, and a face goes round each crossing.
    """
    winners = probabilities.argmax(0)
    shape, steps = np.array(winners.shape), np.eye(3, dtype=np.intp)
    # A layer of cells all round lets the surface reach the cube's sides.
    totals, counts, rings = np.zeros((*(shape + 1), 3)), np.zeros(shape + 1), []
    for axis, step in enumerate(steps):
        here = np.array(np.nonzero(np.diff(winners, axis=axis)))
        crossings = _crossings(probabilities, winners, here, here + step[:, None])
        one, other = np.delete(steps, axis, 0)
        ring = here[:, :, None] + (step + np.array([0 * one, one, one + other, other])).T[:, None]
        np.add.at(totals, tuple(ring), crossings.T[:, None])
        np.add.at(counts, tuple(ring), 1)
        rings.append(ring)
    cells = tuple(np.concatenate(rings, axis=1))
    return np.asarray((totals[cells] / counts[cells][..., None] / (shape - 1))[..., ::-1])


def _crossings(probabilities: Array, winners: Array, here: Array, there: Array) -> Array:
    """Where the winner changes between neighbours on the grid, given as (axes, n)."""
    rivals = np.array([winners[tuple(here)], winners[tuple(there)]])
    lead, lag = _log_odds(probabilities, rivals, here), -_log_odds(probabilities, rivals, there)
    return np.asarray(here + (there - here) * lead / np.maximum(lead + lag, 1e-12))


def _log_odds(probabilities: Array, rivals: Array, places: Array) -> Array:
    """They stay nearly linear across a cell where probabilities jump, so borders are smooth."""
    logs = np.log(np.maximum(probabilities[(rivals, *places)], LEAST_PROBABILITY))
    return np.asarray(logs[0] - logs[1])
