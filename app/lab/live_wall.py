"""The wall's side of the worker thread."""

import threading
import time
from dataclasses import dataclass

from ...engine.analysis.geometry.plane import Plane
from ...engine.basics import Progress
from ...engine.project.project import Project
from ...engine.search.space import Space
from ...engine.search.tally import attainable_mark
from ...engine.search.wall import Tile, Wall

SECONDS_A_FRAME, SECONDS_OF_QUIET = 0.08, 0.004
# Maps may take at most this share of the time.
MAPS_SHARE = 0.25
# A class wants time to watch, so the quickest wall is slowed to take so long.
LEAST_SECONDS = 5.0


@dataclass(frozen=True, eq=False)
class Frame:
    tiles: tuple[Tile, ...]
    plane: Plane | None
    epoch: int
    ended: bool

    @property
    def begun(self) -> bool:
        return any(tile.trained for tile in self.tiles)


@dataclass(eq=False)
class LiveWall:
    project: Project
    space: Space
    epochs: int
    frame: Frame | None = None  # The latest; a slow window skips some.
    mark: float | None = None  # A pass mark that suits the data, known before the first frame.

    def __post_init__(self) -> None:
        self._wall: Wall | None = None
        self._turn = threading.Lock()  # A job that was stopped may not have noticed yet.
        self._quiet_until = 0.0

    def make_way(self) -> None:
        """For the window, which would otherwise wait for the GIL many times in each tile."""
        self._quiet_until = time.perf_counter() + SECONDS_OF_QUIET

    def prepare(self, progress: Progress) -> Wall:
        with self._turn:
            self._wall = self._wall or Wall(self.project, self.space, self.epochs, progress)
            self.mark = self.mark or attainable_mark(self.project, progress)
            self._post(self._wall, progress)
            return self._wall

    def play(self, progress: Progress) -> None:
        def between_turns(share: float) -> None:
            progress(share)
            while (left := self._quiet_until - time.perf_counter()) > 0:
                time.sleep(left)
                progress(share)

        wall = self.prepare(progress)
        with self._turn:
            began, first, rest = time.perf_counter(), wall.epoch, 0.0
            while not wall.ended:
                due = time.perf_counter() + max(SECONDS_A_FRAME, rest)
                while not wall.ended and (now := time.perf_counter()) < due:
                    between_turns(0)
                    if (wall.epoch - first) / self.epochs * LEAST_SECONDS > now - began:
                        time.sleep(0.005)
                    else:
                        wall.advance()
                rest = min(self._post(wall, between_turns) * (1 / MAPS_SHARE - 1), 5)

    def _post(self, wall: Wall, progress: Progress) -> float:
        """Gives the seconds that it took."""
        began = time.thread_time()
        self.frame = Frame(wall.tiles(progress), wall.plane, wall.epoch, wall.ended)
        return time.thread_time() - began
