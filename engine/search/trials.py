"""Finished trials, and which of them is the best."""

import math
import statistics
from bisect import insort
from dataclasses import dataclass

from .plan import Ranking
from .space import Choice, label

# The present design stays unless the best trial is ahead by so many standard errors. With
# a smaller lead, winners on tables of a few hundred rows did no better on new rows, some far worse.
CLEAR_LEAD = 2.0
# The share of trials that pass the first checkpoint, and each later one.
PASS_FIRST, PASS_LATER = 0.5, 0.7
FEWEST_MARKS = 5


@dataclass(frozen=True, eq=False, slots=True)
class Trial:
    number: int  # From 1, in the order in which they were chosen.
    choice: Choice  # Empty for the design as it is.
    epochs: int = 0  # Trained for; with folds, on average.
    seconds: float = 0.0  # Trials that trained together each count the whole time.
    score: float | None = None  # Accuracy or R² on the rows that judge; None unless complete.
    errors: tuple[float, ...] = ()  # `error`, in each of some groups of those rows.
    stopped: bool = False  # Early, as a poor one. It has no score and no errors.
    failure: str = ""  # A sentence.

    @property
    def error(self) -> float | None:
        """The Brier score, or 1 − R². It is finer than accuracy, and alike under every loss."""
        return math.fsum(self.errors) / len(self.errors) if self.errors else None

    @property
    def error_text(self) -> str:
        """The best trials of a search often agree in their first three digits."""
        return "–" if self.error is None else f"{self.error:#.5g}".rstrip(".")

    @property
    def complete(self) -> bool:
        return not (self.stopped or self.failure)

    @property
    def label(self) -> str:
        return label(self.choice)

    @property
    def remark(self) -> str:
        return "Stopped early for being behind." if self.stopped else self.failure


class Leaderboard:
    def __init__(self, ranking: Ranking) -> None:
        self.ranked: list[Trial] = []
        self._ranking = ranking
        self.present: Trial | None = None
        self._marks: list[list[float]] = []  # For each checkpoint, rising.

    def add(self, trial: Trial, marks: tuple[float, ...] = ()) -> None:
        insort(self.ranked, trial, key=self._place)
        if not trial.choice and trial.complete:
            self.present = trial
        self._marks += [[] for _ in marks[len(self._marks) :]]
        for known, mark in zip(self._marks, marks, strict=False):
            insort(known, mark)

    def _place(self, trial: Trial) -> tuple[float, ...]:
        figures = -(trial.score or 0), trial.error or 0
        first, second = figures if self._ranking == "score" else figures[::-1]
        return bool(trial.failure), trial.stopped, first, second, trial.number

    @property
    def best(self) -> Trial | None:
        if not self.ranked or not (leader := self.ranked[0]).complete:
            return None
        if not self.present or len(leader.errors) < 2:
            return leader
        gains = [old - new for old, new in zip(self.present.errors, leader.errors, strict=True)]
        luck = statistics.stdev(gains) / math.sqrt(len(gains))
        return leader if statistics.fmean(gains) > CLEAR_LEAD * luck else self.present

    def bars(self) -> tuple[float, ...]:
        """For each checkpoint, the error above which a trial is not worth finishing."""
        return tuple(
            marks[int(len(marks) * (PASS_LATER if i else PASS_FIRST))]
            for i, marks in enumerate(self._marks)
            if len(marks) >= FEWEST_MARKS
        )
