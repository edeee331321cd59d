"""How the rate changes from epoch to epoch. Epochs count from 0."""

import math
from typing import Annotated, TypeAlias

from ..kinds import Kind, setting


class Fixed(Kind, frozen=True):
    """The same rate in every epoch."""

    title = "Fixed"

    def factor(self, epoch: int) -> float:
        return 1.0


class Decaying(Kind, frozen=True):
    """rate / (1 + decay · epochs done): large steps first, then ever finer ones."""

    title = "Decaying"
    decay: Annotated[
        float, setting("Decay", "The rate halves in 1 / decay epochs.", ladder=True, gt=0, le=1000)
    ] = 0.1

    def factor(self, epoch: int) -> float:
        return 1 / (1 + self.decay * epoch)


class Exponential(Kind, frozen=True):
    """The rate is multiplied by a factor after every so many epochs."""

    title = "Exponential"
    share: Annotated[
        float, setting("Factor", "The share of the rate that is kept each time.", gt=0, le=1)
    ] = 0.5
    every: Annotated[
        int, setting("Every", "The epochs from one drop to the next.", ge=1, le=10**9)
    ] = 50

    def factor(self, epoch: int) -> float:
        return self.share ** (epoch // self.every)


class Cosine(Kind, frozen=True):
    """The rate falls towards 0 along half a cosine wave, and then starts over."""

    title = "Cosine"
    period: Annotated[int, setting("Period", "The epochs of one fall.", ge=1, le=10**9)] = 200

    def factor(self, epoch: int) -> float:
        return (1 + math.cos(math.pi * (epoch % self.period) / self.period)) / 2


Schedule: TypeAlias = Fixed | Decaying | Exponential | Cosine
