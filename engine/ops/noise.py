"""The random numbers of dropout. They follow from seed, epoch and row, so no run stores them."""

import zlib
from collections.abc import Sequence

import numpy as np

from ..basics import Array

LOTS = 2**16  # A lot is a whole number below this: four come of each draw.


class Noise:
    def __init__(self, seeds: Sequence[int] = (0,)) -> None:
        """One seed for each network of a stack."""
        self._seeds, self._members = np.unique(seeds, return_inverse=True)
        self.seek(0, 0)

    def seek(self, epoch: int, row: int) -> None:
        self._epoch, self._row = epoch, row
        self._streams: dict[str, list[np.random.PCG64]] = {}

    def lots(self, name: str, units: int, rows: int) -> Array:
        """(networks, units, rows) for the next rows of the stream with this name."""
        draws = -(-units // 4)
        if name not in self._streams:
            keys = ([seed, self._epoch, zlib.crc32(name.encode())] for seed in self._seeds)
            self._streams[name] = [np.random.PCG64(key).advance(self._row * draws) for key in keys]
        drawn = np.array([stream.random_raw((rows, draws)) for stream in self._streams[name]])
        return drawn.view(np.uint16)[self._members, :, :units].mT
