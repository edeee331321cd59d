"""Where each class wins on a map, and the borders between them."""

from dataclasses import dataclass

import numpy as np

from ..basics import Array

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
    winners, chance = probabilities.argmax(0), 1 / max(len(probabilities), 2)
    confidence = np.clip((probabilities.max(0) - chance) / (1 - chance), 0, 1)
    return Regions(winners, confidence, _borders(probabilities, winners))


def _borders(probabilities: Array, winners: Array) -> Array:
    """Marching squares for any number of classes: a cell's crossings all join in their middle."""
    first = winners[:-1, :-1]
    mixed = (first != winners[1:, :-1]) | (first != winners[:-1, 1:]) | (first != winners[1:, 1:])
    corners = np.array(np.nonzero(mixed))[:, :, None] + CORNERS[:, None]
    round_cell = winners[corners[0], corners[1]]
    cell, side = np.nonzero(round_cell[:, :-1] != round_cell[:, 1:])
    here, there = corners[:, cell, side], corners[:, cell, side + 1]
    rivals = np.array([round_cell[cell, side], round_cell[cell, side + 1]])
    lead, lag = _log_odds(probabilities, rivals, here), -_log_odds(probabilities, rivals, there)
    crossings = here + (there - here) * lead / np.maximum(lead + lag, 1e-12)
    middles = np.array([np.bincount(cell, each) / np.bincount(cell) for each in crossings])
    ends = np.stack([crossings, middles[:, cell]], axis=-1).reshape(2, -1)
    return np.asarray((ends / (np.array(winners.shape)[:, None] - 1))[::-1])


def _log_odds(probabilities: Array, rivals: Array, places: Array) -> Array:
    """They stay nearly linear across a cell where probabilities jump, so borders are smooth."""
    logs = np.log(np.maximum(probabilities[rivals, places[0], places[1]], LEAST_PROBABILITY))
    return np.asarray(logs[0] - logs[1])
