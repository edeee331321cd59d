"""A cube seen from any side, without perspective, and the order in which to paint what is in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ...basics import Array

Faces: TypeAlias = Sequence[Array] | Array  # Polygons, or (n, 4, 3) quadrangles.


@dataclass(frozen=True)
class Camera:
    """Angles in degrees. The third axis points up."""

    turn: float = -28.0
    tilt: float = 18.0

    def moved(self, turn: float, tilt: float) -> "Camera":
        return Camera((self.turn + turn) % 360, min(max(self.tilt + tilt, -90), 90))

    def see(self, places: Array) -> Array:
        """(..., 3) in a cube from 0 to 1 -> (..., 3): to the right, up, and towards the eye."""
        turn, tilt = np.radians([self.turn, self.tilt])
        right, away = np.array([[np.cos(turn), -np.sin(turn), 0], [np.sin(turn), np.cos(turn), 0]])
        up = np.sin(tilt) * away + [0, 0, np.cos(tilt)]
        return np.asarray((places - 0.5) @ np.array([right, up, np.cross(right, up)]).T)


def far_to_near(points: Array, faces: Faces, flat: bool) -> Array:
    """An order for seen points and then faces, numbered in one run.

    The middle of a large `flat` face says nothing of what it hides, so each point is tested.
    """
    if not flat:
        return np.append(points[:, 2], np.reshape(faces, (-1, 4, 3))[..., 2].mean(1)).argsort()
    hidden = np.any([_behind(points, face) for face in faces], axis=0)
    depths = points[:, 2] + np.where(hidden, -10, 10)
    return np.append(depths, [face[:, 2].mean() for face in faces]).argsort()


def facings(faces: Faces, flat: bool) -> Array:
    """From 0 for a seen face that shows its edge, to 1 for one that faces the eye."""
    normals = np.reshape([_normal(f) for f in faces] if flat else _normal(np.array(faces)), (-1, 3))
    return np.asarray(np.abs(normals[:, 2]) / np.maximum(np.linalg.norm(normals, axis=1), 1e-12))


def _normal(face: Array) -> Array:
    return np.asarray(np.cross(face, np.roll(face, -1, -2)).sum(-2))


def _behind(points: Array, face: Array) -> Array:
    normal = _normal(face)
    normal, ring = (normal, face) if normal[2] > 0 else (-normal, face[::-1])
    edges, to_points = np.roll(ring, -1, 0) - ring, points[:, None] - ring
    within = (edges[:, 0] * to_points[..., 1] >= edges[:, 1] * to_points[..., 0]).all(1)
    return np.asarray(within & (to_points[:, 0] @ normal < 0))
