"""Training an agent in its world. An epoch is an episode, and a batch follows each step."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...basics import Array
from ...data.worlds.catalogue import World
from ...network.graph import Network
from ...ops.parameters import Weights
from ...ops.script import computing
from ..history import MEASURES
from ..learner import STEPS_BETWEEN_FLUSHES, Learner
from ..referee import Referee
from ..run import Best, Ending, Run
from ..settings import Settings
from .memory import Memory
from .policy import PRACTICE, TRIAL, Policy
from .update import Update

MOST_ROWS = 1024  # Of a batch.
EPISODES_BETWEEN_TRIALS = 10


def whereabouts(run: Run, world: World) -> Array | None:
    """The state of the episode under way, if there is one that can go on in this world."""
    state, usual = run.state.get("place"), world.practice_start(np.random.default_rng(0))
    if state is None or state.shape != usual.shape or not 0 < run.row < world.most_steps:
        return None
    return state.astype(float) if np.isfinite(state).all() and world.allows(state) else None


class _Judge(Referee):
    """Keeps the weights that earn most, as the loss says little about how well an agent acts."""

    def judge(self, epoch: int, reward: float, weights: Callable[[], Weights]) -> None:
        # Among equals, the later have had longer to settle.
        if not self._best or -reward <= self._best.loss:
            self._best = Best(epoch, -reward, weights())


class Agent:
    """Its random numbers follow from seed, episode and step. All else is in `Run.state`."""

    # Any step may be the last of its episode.
    batches_left = 1

    def __init__(self, network: Network, settings: Settings, world: World, run: Run) -> None:
        self._settings, self._world, self._rules = settings, world, settings.exploration
        self._learner = learner = Learner(network, settings)
        self._rows = min(settings.batch_size or MOST_ROWS, MOST_ROWS)
        self._actor = Policy(learner.program, learner.weights, world, 1)
        self._update = Update(learner, world, self._rules.discount, self._rows)
        self._usual_length = world.most_steps / 4
        self._unrecorded, self._seconds = not len(run.history), 0.0
        self._take_up(run)

    @property
    def epoch(self) -> int:
        return self._epoch

    @property
    def ending(self) -> Ending | None:
        return self._judge.final.ending if self._judge.final else None

    @property
    def batches_an_epoch(self) -> int:
        """Of late. It is good only for setting a pace."""
        return math.ceil(self._usual_length)

    def advance(self, batches: int, waited: float = 0.0) -> None:
        if self._judge.final:
            self._take_up(self._judge.final.resumed())
        began = time.perf_counter() - waited - self._seconds
        with computing():
            if self._unrecorded:
                self._unrecorded = False
                self._record(math.nan, math.nan)
            while batches > 0 and not self._judge.final:
                batches -= 1
                self._step()
                self._seconds = time.perf_counter() - began
                if not self._judge.final and self._judge.out_of_time(self._seconds):
                    self._judge.end(self._state(), "minutes")

    def stop(self) -> None:
        if not self._judge.final:
            self._judge.end(self._state(), "stopped")

    def measures(self) -> dict[str, float]:
        """Those of the last episode: no fixed rows could tell how the weights are doing now."""
        history = self.snapshot().history
        names = *MEASURES[1:], "reward"
        return {name: float(history[name][-1]) if len(history) else math.nan for name in names}

    def snapshot(self) -> Run:
        return self._judge.final or self._judge.completed(self._state())

    def _take_up(self, run: Run) -> None:
        """Whatever no longer fits the network or the world begins afresh."""
        learner, world = self._learner, self._world
        learner.resume([run])
        self._judge = _Judge(self._settings, run, [*MEASURES, "reward", *learner.wires])
        self._epoch, self._seconds = run.epoch, 0.0
        clock, reward, loss = _saved(run, "tally", np.zeros(3)).tolist()
        self._clock = int(clock) % 2**53  # Steps in all. A float counts no further.
        place = whereabouts(run, world)
        self._begin_episode(0 if place is None else run.row)
        if place is not None:
            self._place, self._reward, self._loss = place, reward, loss
        past = run.state.get("memory")
        self._memory = Memory(world, len(self._place), self._rules.memory, past)
        own = learner.weights.copied()
        saved = {name: _saved(run, f"target/{name}", values) for name, values in own.items()}
        # Half of an earlier network is no network.
        self._set_target(own if any(saved[name] is own[name] for name in own) else saved)

    def _set_target(self, weights: Weights) -> None:
        self._update.target.weights.load(weights)
        self._target = {f"target/{name}": values for name, values in weights.items()}

    def _begin_episode(self, row: int = 0) -> None:
        key = [self._settings.seed, PRACTICE, self._epoch]
        bits = np.random.PCG64(key)
        self._place = self._world.practice_start(np.random.Generator(bits.jumped()))
        self._random = np.random.Generator(bits.advance(row * (2 + self._rows)))
        self._learner.seek(self._epoch, row * self._rows)
        self._row, self._reward, self._loss = row, 0.0, 0.0
        self._epsilon = self._rules.epsilon(self._epoch)
        self._last_finite = self._learner.weights.flat.copy()

    def _step(self) -> None:
        world, learner, lots = self._world, self._learner, self._random.random(2 + self._rows)
        if lots[0] < self._epsilon:
            action = int(lots[1] * len(world.actions))
        else:
            action = int(self._actor.values(self._place[:, None]).argmax())
        outcome = world.step(self._place, action)
        self._memory.add(self._place, action, outcome)
        self._loss += self._update.learn(self._memory.sample(lots[2:]))
        self._reward += float(outcome.rewards)
        self._place, self._row, self._clock = outcome.states, self._row + 1, self._clock + 1
        if not (math.isfinite(self._loss) and np.isfinite(learner.weights.flat).all()):
            weights = learner.weights.named(self._last_finite)
            state = replace(self._state(), weights=weights, row=0, moments=None, steps=0, state={})
            self._judge.end(state, "diverged")
            return
        if not self._clock % self._rules.period:
            self._set_target(learner.weights.copied())
        if not self._clock % STEPS_BETWEEN_FLUSHES:
            learner.flush()
        if outcome.ended or self._row >= world.most_steps:
            self._end_episode()

    def _end_episode(self) -> None:
        loss = self._loss / self._row
        self._usual_length += (self._row - self._usual_length) / 5
        self._epoch += 1
        self._record(loss, self._reward)
        if self._settings.patience and not self._epoch % EPISODES_BETWEEN_TRIALS:
            self._judge.judge(self._epoch, self._trial(), self._learner.weights.copied)
        self._begin_episode()
        if ending := self._judge.verdict(self._epoch, loss):
            self._judge.end(self._state(), ending)

    def _trial(self) -> float:
        learner, world = self._learner, self._world
        starts = world.trial_starts(np.random.default_rng([self._settings.seed, TRIAL]))
        policy = Policy(learner.program, learner.weights, world, starts.shape[1])
        return float(policy.rewards(starts).mean())

    def _record(self, loss: float, reward: float) -> None:
        sizes = map(float, self._learner.magnitudes())
        row = [self._epoch, loss, math.nan, math.nan, math.nan, reward, *sizes]
        self._judge.record(row, self._learner.weights.copied)

    def _state(self) -> Run:
        learner, tally = self._learner, np.array([self._clock, self._reward, self._loss])
        return Run(
            learner.weights.copied(),
            epoch=self._epoch,
            row=self._row,
            moments=learner.moments.copy(),
            steps=learner.steps[0],
            seconds=self._seconds,
            state={"memory": self._memory.rows, "place": self._place, "tally": tally}
            | self._target,
        )


def _saved(run: Run, name: str, default: Array) -> Array:
    found = run.state.get(name, default)
    return found if found.shape == default.shape and np.isfinite(found).all() else default
