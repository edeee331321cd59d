"""Finding room for numbers and notes. Points are complex numbers, and so are sizes."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QRectF

from ...engine.basics import Array
from .paint import as_complex

# What it costs to cover a square unit of something, beside 1 for lying on another wire.
SOLID, FAINT = 1.0, 0.01


class Room:
    def __init__(self, taken: Iterable[QRectF], wires: Array) -> None:
        """`wires` is (wires, points)."""
        self._centres: list[complex] = []
        self._sizes: list[complex] = []
        self._costs: list[float] = []
        self._wires = wires
        for area in taken:
            self.take(as_complex(area.center()), complex(area.width(), area.height()))

    def take(self, centre: complex, size: complex, cost: float = SOLID) -> None:
        self._centres.append(centre)
        self._sizes.append(size)
        self._costs.append(cost)

    def covered(self, centres: Array, size: complex) -> Array:
        """For each centre, the cost of what a label there would hide."""
        gaps, sizes = centres[:, None] - np.array(self._centres), np.array(self._sizes)
        wide, high = (
            np.clip((part(sizes) + part(size)) / 2 - abs(part(gaps)), 0, part(size))
            for part in (np.real, np.imag)
        )
        return np.asarray((wide * high) @ np.array(self._costs))

    def crossed(self, centres: Array) -> Array:
        """For each centre, how many wires a label there could be taken to belong to."""
        nearest = abs(centres[:, None, None] - self._wires).min(axis=2)
        return np.asarray(np.exp(-((np.maximum(nearest - 2, 0) / 8) ** 2)).sum(axis=1))
