"""What the training thread does: obey commands, train at a pace, and post what it has made."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..engine.analysis.geometry.maps import Mapper, Maps
from ..engine.analysis.geometry.plane import Viewpoint
from ..engine.data.synthetic.adversaries import cloud_of
from ..engine.project.project import Project
from ..engine.project.rewind.timeline import Timeline
from ..engine.training.rules import Rule
from ..engine.training.run import Run
from ..engine.training.trainer import Training

SECONDS_A_FRAME = 1 / 33
# Maps may take at most this share of the time while training goes on.
MAPS_SHARE = 0.12


@dataclass(frozen=True)
class Pace:
    title: str
    batches: float = math.inf  # At most so many a second,
    epochs: float = math.inf  # and at most so many of these.

    @property
    def by_batch(self) -> bool:
        return math.isfinite(self.batches)


PACES = (
    Pace("1 batch a second", batches=1),
    Pace("4 batches a second", batches=4, epochs=2),
    Pace("15 batches a second", batches=15, epochs=3),
    Pace("4 epochs a second", epochs=4),
    Pace("20 epochs a second", epochs=20),
    Pace("100 epochs a second", epochs=100),
    Pace("full speed"),
)
USUAL_PACE = PACES[4]


def usual_pace(project: Project) -> Pace:
    """A class wants time to watch; someone with a table of their own wants the result."""
    origin = project.data.origin
    if origin.handmade and isinstance(project.settings.optimiser, Rule):
        return PACES[1]  # It is all over in a few dozen updates, and each is worth seeing.
    for_a_class = origin.generation or origin.handmade or origin.world or cloud_of(project.data)
    return USUAL_PACE if for_a_class else PACES[5]


@dataclass(frozen=True, eq=False)
class Frame:
    generation: int
    obeyed: int  # How many commands had been carried out.
    run: Run
    maps: Maps | None
    measures: Mapping[str, float] | None  # Of these very weights, if there was time for that.
    playing: bool
    stepping: bool  # Or replaying.
    timeline: Timeline


class Live:
    """Belongs to the training thread, which alone writes to the trainer's weights."""

    def __init__(self, generation: int, project: Project, run: Run, timeline: Timeline) -> None:
        self.obeyed, self._behind = 0, False
        self._pace, self._viewpoint, self._playing = USUAL_PACE, Viewpoint(), False
        self._maps: Maps | None = None
        self._maps_due = self._frame_due = self._clock = self._credit = self._trained_until = 0.0
        self.load(generation, project, run, timeline)

    def load(self, generation: int, project: Project, run: Run, timeline: Timeline) -> None:
        self._generation, self._project, self._run = generation, project, run
        # Kept here, since the window may skip the very frame in which training ended.
        self._timeline = timeline
        self._replay: Iterator[Run] | None = None
        self._replayed = run
        self._trainer: Training | None = None  # Made when first needed, as edits come in bursts.
        self._seconds_a_batch = SECONDS_A_FRAME
        self._owed = self._until = 0  # What steps have asked for: batches, or an epoch to reach.
        self._measured: tuple[Run | None, Mapping[str, float]] = None, {}
        self.look(self._viewpoint)

    def replay(self, runs: Iterator[Run]) -> None:
        """Works through these, and shows the last."""
        self._replay = runs

    def look(self, viewpoint: Viewpoint) -> None:
        self._viewpoint, self._maps_due = viewpoint, 0.0
        self._mapper: Mapper | None = None
        self._mapped: Run | None = None

    def play(self, playing: bool) -> None:
        if playing and not self._playing:
            self._clock, self._credit = time.perf_counter(), 1.0
            self._trained_until = self._clock  # A limit in minutes counts the pace's waits too.
        self._playing, self._owed, self._until = playing, 0, 0

    def set_pace(self, pace: Pace) -> None:
        self._pace = pace

    def step(self) -> None:
        """One batch or the rest of an epoch, as the pace counts."""
        trainer, self._playing = self._ready_trainer(), False
        if self._pace.by_batch:
            self._owed += 1
        else:
            self._until = max(self._until, trainer.epoch) + 1

    def stop(self) -> None:
        self.play(False)
        trainer = self._ready_trainer()
        trainer.stop()
        self._take(trainer)

    @property
    def _stepping(self) -> bool:
        return self._owed > 0 or self._until > 0

    @property
    def busy(self) -> bool:
        return (self._playing or self._stepping) and not self._project.obstacle

    def patience(self) -> float | None:
        """How long the thread may wait for a command before the next frame; None is for ever."""
        if self._replay:
            return 0.0
        if not self.busy:
            return None
        return 0.0 if self._behind else max(0.0, self._frame_due - time.perf_counter())

    def frame(self) -> Frame:
        """Trains for at most a frame's time, and shows the result."""
        now = time.perf_counter()
        # After a late frame the next is a little early, so that the rate holds on average.
        self._frame_due = min(max(self._frame_due, now - 0.01), now) + SECONDS_A_FRAME
        if self._replay:
            self._follow(self._replay)
        elif self.busy:
            self._train(self._ready_trainer())
        if self._mapped is not self._run and not (
            self.busy and time.perf_counter() < self._maps_due
        ):
            self._draw_maps()
        stepping = self._stepping or self._replay is not None
        state = self._run, self._maps, self._measures(), self._playing, stepping, self._timeline
        return Frame(self._generation, self.obeyed, *state)

    def _measures(self) -> Mapping[str, float] | None:
        if self.busy and not self._pace.by_batch:
            return None
        if self._measured[0] is not self._run:
            found = self._trainer.measures() if self._trainer else self._project.measures(self._run)
            self._measured = self._run, found
        return self._measured[1]

    def _ready_trainer(self) -> Training:
        self._trainer = self._trainer or self._project.trainer(self._run)
        return self._trainer

    def _train(self, trainer: Training) -> None:
        wanted, done = math.inf if self._until else self._owed or self._batches_due(trainer), 0
        while done < wanted:
            began = time.perf_counter()
            # Half of what seems to fit, since batches that end an epoch take longer.
            fitting = int((self._frame_due - began) / self._seconds_a_batch / 2)
            if done and fitting < 1:
                break
            count = int(min(wanted - done, max(1, fitting)))
            count = min(count, trainer.batches_left) if self._until else count
            trainer.advance(count, waited=began - self._trained_until if self._playing else 0)
            self._trained_until = time.perf_counter()
            done += count
            self._seconds_a_batch = max(1e-6, (time.perf_counter() - began) / count)
            if trainer.ending:
                self.play(False)
                break
            if 0 < self._until <= trainer.epoch:
                self._until = 0
                break
        self._owed, self._behind = max(0, self._owed - done), done < wanted
        if done:
            self._take(trainer)

    def _take(self, trainer: Training) -> None:
        self._run = trainer.snapshot()
        self._timeline = self._timeline.extended(self._project, self._run)

    def _follow(self, replay: Iterator[Run]) -> None:
        for run in replay:
            self._replayed = run
            if time.perf_counter() > self._frame_due:
                return
        self._run, self._replay = self._replayed, None

    def _batches_due(self, trainer: Training) -> float:
        rate = min(self._pace.batches, self._pace.epochs * trainer.batches_an_epoch)
        if math.isinf(rate):
            return rate
        now = time.perf_counter()
        self._credit += rate * min(now - self._clock, 0.25)
        self._clock = now
        due, self._credit = divmod(self._credit, 1)
        return due

    def _draw_maps(self) -> None:
        self._mapper = self._mapper or Mapper(self._project, self._viewpoint)
        # The thread's own time: waiting for the window's turn is not the maps' cost.
        began = time.thread_time()
        self._maps, self._mapped = self._mapper.maps(self._run.weights), self._run
        self._maps_due = time.perf_counter() + (time.thread_time() - began) / MAPS_SHARE
