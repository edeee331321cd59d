"""Which faults are looked for, and which of them explains the others."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np

from ..basics import Progress, unwatched
from ..project.edits import trains_alike
from ..project.model import Model
from . import design, fit, rates, signals
from .case import Case, Visit
from .findings import Finding
from .vitals import learns_by_gradient

Check: TypeAlias = Callable[[Visit], Finding | None]

# Each of these is a cause of its own.
DESIGN: tuple[Check, ...] = design.unscaled_inputs, design.symmetric_start, design.linear_layers
# Each of these can bring about those after it, so only the first that is found is named.
TRAINING: tuple[Check, ...] = (
    signals.saturated_start,
    signals.exploding_gradients,
    signals.vanishing_gradients,
    signals.dead_relus,
    rates.rate_too_high,
    signals.saturation,
    rates.rate_too_low,
)


class Doctor:
    """It remembers its trials for as long as it is shown the same project."""

    def __init__(self) -> None:
        self._case: Case | None = None

    def examine(self, model: Model, progress: Progress = unwatched) -> tuple[Finding, ...]:
        if not learns_by_gradient(model.project):
            return ()
        if not (self._case and trains_alike(self._case.project, model.project)):
            self._case = Case(model.project)
        self._case.project = model.project  # A layer may have another name by now.
        with np.errstate(all="ignore"):
            return _findings(Visit(self._case, model.run, progress))


def _findings(visit: Visit) -> tuple[Finding, ...]:
    case = visit.case
    if not 0 < visit.guessing < np.inf:
        return ()
    if case.hand_built:
        # Whoever typed the weights means them, unless training from them goes nowhere.
        if visit.diverged:
            return _first(visit, [design.unscaled_inputs, rates.rate_too_high])
        stuck = visit.run.epoch >= 10 and not visit.learned
        return _first(visit, [design.symmetric_start] if stuck else [])
    if not visit.learned:
        faults = tuple(filter(None, (check(visit) for check in DESIGN)))
        if faults := faults or _first(visit, TRAINING):
            return faults
    if case.by_heart:
        return ()
    found = _first(visit, [fit.overfitting]) + _first(visit, [fit.unbalanced_classes])
    if not visit.learned:
        return _first(visit, [fit.underfitting]) or found
    return found


def _first(visit: Visit, checks: Iterable[Check]) -> tuple[Finding, ...]:
    return next(((found,) for check in checks if (found := check(visit))), ())
