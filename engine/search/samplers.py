"""The three ways to come up with the next choice."""

import random
import warnings
from collections.abc import Iterator
from itertools import chain
from typing import Any

from .plan import Plan
from .space import Axis, Choice, Listed, Space

# After so many choices in a row that were tried before, few new ones can be left.
MOST_REPEATS = 30
RANDOM_AT_FIRST = 10
# Optuna's cost for a choice grows with the trials that it remembers.
MOST_REMEMBERED = 300


class Grid:
    def __init__(self, space: Space) -> None:
        self._choices = space.grid()

    def ask(self) -> Choice | None:
        """None if there are no more."""
        return next(self._choices, None)

    def tell(self, choice: Choice, error: float | None) -> None:
        """How a choice did; None if it failed or was stopped."""


class Random(Grid):
    def __init__(self, space: Space, seed: int) -> None:
        self._space, self._random = space, random.Random(seed)
        self._tried: set[tuple[object, ...]] = set()
        self._choices = filter(self._is_new, chain(self._drawn(), self._the_rest()))

    def _is_new(self, choice: Choice) -> bool:
        before = len(self._tried)
        self._tried.add(tuple(choice.values()))
        return len(self._tried) > before

    def _drawn(self) -> Iterator[Choice]:
        repeats = 0
        while repeats < MOST_REPEATS * (1 + 9 * self._space.continuous):
            choice = {x.variable.name: x.at(self._random.random()) for x in self._space.axes}
            repeats = repeats + 1 if tuple(choice.values()) in self._tried else 0
            yield choice

    def _the_rest(self) -> Iterator[Choice]:
        count = self._space.count
        start = self._random.randrange(count)
        return (self._space.choice((start + i) % count) for i in range(count))


class Automatic(Random):
    """Optuna's tree-structured Parzen estimator. It sees a range as the shares from 0 to 1."""

    def __init__(self, space: Space, seed: int) -> None:
        super().__init__(space, seed)
        self._shares: dict[tuple[object, ...], dict[str, Any]] = {}  # Of the trials under way.
        self._told: list[tuple[float, dict[str, Any]]] = []
        self._study: Any = None
        self._known = 0  # How many of `_told` the study has.

    def ask(self) -> Choice | None:
        if len(self._told) >= RANDOM_AT_FIRST:
            for _ in range(3):
                if self._is_new(choice := self._chosen(shares := self._suggested())):
                    return self._begun(choice, shares)
        for _ in range(MOST_REPEATS):
            shares = {axis.variable.name: self._share(axis) for axis in self._space.axes}
            if self._is_new(choice := self._chosen(shares)):
                return self._begun(choice, shares)
        return super().ask()

    def tell(self, choice: Choice, error: float | None) -> None:
        if shares := self._shares.pop(tuple(choice.values()), None):
            self._told.append((float("inf") if error is None else error, shares))
        if len(self._told) > MOST_REMEMBERED:
            kept = MOST_REMEMBERED // 3
            best = sorted(self._told[:-kept], key=lambda each: each[0])[:kept]
            self._told, self._study = best + self._told[-kept:], None

    def _begun(self, choice: Choice, shares: dict[str, Any]) -> Choice:
        self._shares[tuple(choice.values())] = shares
        return choice

    def _share(self, axis: Axis) -> float:
        return self._random.randrange(axis.count) if _unordered(axis) else self._random.random()

    def _chosen(self, shares: dict[str, Any]) -> Choice:
        axes = zip(self._space.names, self._space.axes, strict=True)
        return {name: (x.value if _unordered(x) else x.at)(shares[name]) for name, x in axes}

    def _suggested(self) -> dict[str, Any]:
        import optuna
        from optuna.distributions import CategoricalDistribution, FloatDistribution

        ranges: dict[str, Any] = {
            axis.variable.name: CategoricalDistribution(range(axis.count))
            if _unordered(axis)
            else FloatDistribution(0, 1)
            for axis in self._space.axes
        }
        if self._study is None:
            self._study, self._known = _new_study(self._random.getrandbits(31)), 0
        for error, shares in self._told[self._known :]:
            done = optuna.trial.create_trial(params=shares, distributions=ranges, value=error)
            self._study.add_trial(done)
        self._known = len(self._told)
        asked = self._study.ask(ranges)
        self._study.tell(asked, state=optuna.trial.TrialState.FAIL)  # Its result is added above.
        return dict(asked.params)


def _unordered(axis: Axis) -> bool:
    return isinstance(axis, Listed) and not axis.variable.numeric


def _new_study(seed: int) -> Any:
    import optuna

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    with warnings.catch_warnings(action="ignore"):
        sampler = optuna.samplers.TPESampler(n_startup_trials=0, multivariate=True, seed=seed)
    study = optuna.create_study(sampler=sampler)
    optuna.logging.set_verbosity(verbosity)
    return study


def sampler_for(plan: Plan) -> Grid:
    if plan.method == "grid":
        return Grid(plan.space)
    return (Random if plan.method == "random" else Automatic)(plan.space, plan.seed)
