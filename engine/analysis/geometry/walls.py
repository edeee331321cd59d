"""Where the sums of threshold units are 0: exact lines in a square, or flat walls in a cube.

The box runs from 0 to 1 on each axis. A wall is its weights and then its bias. A piece is the
corners of a convex polygon, or the two ends of a segment, as (corners, axes).
"""

from collections.abc import Callable

import numpy as np

from ...basics import Array

SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
ON_THE_WALL, A_STEP_ASIDE = 1e-9, 2e-4


def section(wall: Array) -> Array | None:
    """The part of a wall that lies within the box."""
    normal, axes = wall[:-1], len(wall) - 1
    if not (np.isfinite(wall).all() and abs(wall[-1]) < 2 * np.abs(normal).sum()):
        return None
    wall = _of_unit_length(wall)
    middle = 0.5 - (wall[:-1].sum() / 2 + wall[-1]) * wall[:-1]
    along = np.linalg.svd(wall[None, :-1])[2][1:]
    piece: Array | None = middle + (4 * SQUARE - 2)[: 2 * axes - 2, : axes - 1] @ along
    for side in np.eye(axes):
        for face in (np.append(side, 0), np.append(-side, 1)):
            piece = None if piece is None else _kept(piece, face)
    return piece


def cells(walls: Array) -> list[Array]:
    """The polygons into which lines cut the square."""
    return _cut([SQUARE], walls)


def borders(walls: Array, winners: Callable[[Array], Array]) -> list[Array]:
    """The pieces of the walls that have different `winners`, of (n, axes) places, on two sides."""
    pieces, probes = [], []
    for index, wall in enumerate(walls):
        if (whole := section(wall)) is not None:
            aside = A_STEP_ASIDE * _of_unit_length(wall)[:-1]
            for piece in _cut([whole], np.delete(walls, index, 0)):
                pieces.append(piece)
                probes += [piece.mean(0) + aside, piece.mean(0) - aside]
    if not pieces:
        return []
    sides = winners(np.array(probes)).reshape(-1, 2)
    return [piece for piece, (one, other) in zip(pieces, sides, strict=True) if one != other]


def _of_unit_length(wall: Array) -> Array:
    wall = wall / np.abs(wall[:-1]).max()
    return np.asarray(wall / np.linalg.norm(wall[:-1]))


def _cut(pieces: list[Array], walls: Array) -> list[Array]:
    for wall in (_of_unit_length(wall) for wall in walls if wall[:-1].any()):
        halves: list[Array | None] = []
        for piece in pieces:
            heights = piece @ wall[:-1] + wall[-1]
            crossed = heights.min() < -ON_THE_WALL and heights.max() > ON_THE_WALL
            halves += [_kept(piece, wall), _kept(piece, -wall)] if crossed else [piece]
        pieces = [half for half in halves if half is not None]
    return pieces


def _kept(piece: Array, wall: Array) -> Array | None:
    """The part on the wall's positive side, as Sutherland and Hodgman clip it."""
    heights, corners = (piece @ wall[:-1] + wall[-1]).tolist(), []
    for here, height in enumerate(heights):
        there = (here + 1) % len(piece)
        if height >= 0:
            corners.append(piece[here])
        if height * heights[there] < 0 and (there or len(piece) > 2):
            corners.append(
                piece[here] + (piece[there] - piece[here]) * height / (height - heights[there])
            )
    return np.array(corners) if len(corners) >= min(len(piece), 3) else None
