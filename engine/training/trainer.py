"""Training one network."""

from typing import Protocol

from ..network.graph import Network
from .cohort import Cohort
from .run import Ending, Run
from .settings import Settings
from .task import Task


class Training(Protocol):
    """What the window and the command line drive. `Trainer` says what each member means."""

    @property
    def epoch(self) -> int: ...
    @property
    def ending(self) -> Ending | None: ...
    @property
    def batches_an_epoch(self) -> int: ...
    @property
    def batches_left(self) -> int: ...
    def advance(self, batches: int, waited: float = 0.0) -> None: ...
    def stop(self) -> None: ...
    def measures(self) -> dict[str, float]: ...
    def snapshot(self) -> Run: ...


class Trainer:
    """A cohort of one, which can take up again after its end."""

    def __init__(self, network: Network, settings: Settings, task: Task, run: Run) -> None:
        self._design = network, [settings], task
        self._cohort = Cohort(*self._design, [run])

    @property
    def epoch(self) -> int:
        return self.snapshot().epoch if self.ending else self._cohort.epoch

    @property
    def ending(self) -> Ending | None:
        return self._cohort.endings[0]

    @property
    def batches_an_epoch(self) -> int:
        return self._cohort.batches.an_epoch

    @property
    def batches_left(self) -> int:
        """In the epoch under way."""
        return self._standing().batches.left

    def advance(self, batches: int, waited: float = 0.0) -> None:
        """Trains on so many batches, unless training ends first. An ended run takes up again."""
        if self.ending:
            self._cohort = Cohort(*self._design, [self.snapshot().resumed()])
        self._cohort.advance(batches, waited)

    def stop(self) -> None:
        """Ends training, with the best weights if those are being kept."""
        self._cohort.stop()

    def measures(self) -> dict[str, float]:
        """Of the weights as they are now, under the names of the history's columns."""
        return self._standing().measures()[0]

    def snapshot(self) -> Run:
        return self._cohort.run(0)

    def _standing(self) -> Cohort:
        """An ending may have gone back to earlier weights, and to the start of the epoch."""
        return Cohort(*self._design, [self.snapshot()]) if self.ending else self._cohort
