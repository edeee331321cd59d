"""A rate that is too high or too low, as shown by trials at other rates."""

import math
from statistics import median_low

from . import remedies
from .case import TRIAL_STEPS, Visit
from .findings import Finding, exact, figure

# A usual rate often is ten times slower than the boldest that works. That is no fault.
FAR_TOO_LOW = 30
# As shares of the loss of guessing: a run that has hardly begun, and trials that are as good.
HARDLY_BEGUN, AS_GOOD = 0.6, 0.02


def better_rate(visit: Visit, lower: bool) -> float | None:
    """One whose trial clearly beats both the run and a trial at the run's own rate."""
    own, losses = visit.project.settings.learning_rate, visit.case.by_rate(visit.progress)
    others = {r: x for r, x in losses.items() if (r < own if lower else r > own * FAR_TOO_LOW)}
    best = min(others.values(), default=math.inf)
    if not others:
        return None
    # A loss that bounces has calm stretches. For a run that early stopping has also given up on,
    # it will do that one of the two is clearly worse, and the other half as much.
    given_up = lower and visit.run.kept_epoch < visit.run.epoch
    near, far = sorted([losses[own], visit.loss_reached if given_up else visit.loss])
    if not (visit.beats(best, far) and visit.beats(best, near, 0.5 if given_up else 1)):
        return None
    good = [rate for rate, loss in others.items() if loss <= best + AS_GOOD * visit.guessing]
    return median_low(good)


def _compared(visit: Visit, rate: float) -> str:
    own, losses = visit.project.settings.learning_rate, visit.case.by_rate(visit.progress)
    here = f"at {figure(losses[own])}" if math.isfinite(losses[own]) else "in overflow"
    return (
        f"A trial of {visit.case.rate_steps:,} steps ended at a loss of {figure(losses[rate])} "
        f"with rate {exact(rate)}, and {here} with {exact(own)}."
    )


def rate_too_high(visit: Visit) -> Finding | None:
    thrown = visit.loss_reached > 2 * max(visit.start.loss, visit.guessing)
    if not (thrown or visit.had_time(TRIAL_STEPS // 3)):
        return None
    rate = better_rate(visit, lower=True)
    if not (rate or visit.diverged):
        return None
    if visit.diverged:
        evidence = f"Each step overshot further, until epoch {visit.run.epoch + 1:,} overflowed."
    else:
        kept, loss = visit.run.kept_epoch, "the loss is"
        if kept < visit.run.epoch:
            loss = f"after epoch {kept:,} the loss hovered at" if kept else "the loss hovered at"
        evidence = (
            f"The steps overshoot: {loss} {figure(visit.loss_reached)}, where guessing gives "
            f"{figure(visit.guessing)}."
        )
    evidence += f" {_compared(visit, rate)}" if rate else ""
    remedy = remedies.rate(rate or visit.project.settings.safer_rate)
    return Finding("Rate too high", evidence, (remedy,))


def rate_too_low(visit: Visit) -> Finding | None:
    slow = visit.had_time(2 * TRIAL_STEPS) and visit.loss > HARDLY_BEGUN * visit.guessing
    if not slow or not (rate := better_rate(visit, lower=False)):
        return None
    own = visit.case.by_rate(visit.progress)[visit.project.settings.learning_rate]
    if own < HARDLY_BEGUN * visit.guessing:  # It was only stopped too soon.
        return None
    # Both are of the same rows, as the curve is not.
    first, last = figure(visit.start.loss), figure(visit.now.loss)
    fell = visit.now.loss < visit.start.loss and first != last
    course = f"only fallen from {first} to {last}" if fell else f"not fallen from {first}"
    evidence = f"In {visit.steps:,} steps the loss has {course}. {_compared(visit, rate)}"
    return Finding("Rate too low", evidence, (remedies.rate(rate),))
