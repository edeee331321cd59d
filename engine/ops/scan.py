"""Backpropagation through time, for units that hear what others gave one step before.

The ops of one step are bound once, to arrays of their own. Each step copies its values in, repeats
those calls and copies the results out, so the time to trace does not grow with the steps.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..basics import Array
from .expression import lazy
from .parameters import Parameters
from .program import Program
from .workspace import Workspace


class Share(NamedTuple):
    """Some entries of an array of weights, as one step sees them: the others are 0."""

    name: str
    entries: Array | bool = True


@dataclass(frozen=True, eq=False)
class Scan:
    """Runs `step` once for each step of a sequence, and fills the slots that its ops fill."""

    step: Program
    present: tuple[str, ...]  # The slots that it reads from outside, at the same step.
    past: Mapping[str, str]  # Its own slots that hold what another held one step before, or 0.
    shares: Mapping[str, Share]  # For each of its arrays of weights.

    @property
    def out(self) -> str:
        return self.step.output

    @cached_property
    def filled(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(op.out for op in self.step.ops))

    def forward(self, space: Workspace) -> None:
        weights = Parameters(self.step.shapes, space.dtype, space.weights.stack)
        for name, share in self.shares.items():
            space.assign(weights[name], lazy(space.weights[share.name]) * share.entries)
        inner = self.step.bind(weights, space.rows, to_inputs=True)
        space.kept[self] = (inner,)
        for t in self._steps(space):
            self._fetch(space, inner, t, self.present)
            space.calls += inner.calls
            for slot in self.filled:
                space.copy(inner.value(slot), _at(space, space.value(slot), t))

    def backward(self, space: Workspace, gradients: Parameters) -> None:
        (inner,) = space.kept[self]
        ends = {slot: (inner.delta(slot), space.delta(slot)) for slot in self.step.slots.values()}
        sources = {slot: (slot, 0) for slot in self.present}
        sources |= {own: (slot, 1) for own, slot in self.past.items()}
        inner.fixed = [own for own, (slot, _) in sources.items() if slot in space.fixed]
        one, total = inner.weights.zeros(), inner.weights.zeros()
        inner.calls = []
        self.step.backward(inner, one, self.out)
        inner.assign(total.flat, lazy(total.flat) + one.flat)

        space.assign(total.flat, 0)
        for t in reversed(self._steps(space)):
            self._fetch(space, inner, t, (*self.present, *self.filled))
            for own, whole in ends.values():
                space.copy(_at(space, whole, t), own)
            space.calls += inner.calls
            for own, (slot, back) in sources.items():
                if own not in inner.fixed and t >= back:
                    delta = _at(space, space.delta(slot), t - back)
                    space.call(np.add, delta, inner.delta(own), delta)
        self._gather(space, total, gradients)

    def _steps(self, space: Workspace) -> range:
        return range(*space.extents[self.out])

    def _fetch(self, space: Workspace, inner: Workspace, t: int, slots: Iterable[str]) -> None:
        for slot in slots:
            space.copy(_at(space, space.value(slot), t), inner.value(slot))
        for own, slot in self.past.items():
            before = _at(space, space.value(slot), t - 1) if t else np.zeros(())
            space.copy(before, inner.value(own))

    def _gather(self, space: Workspace, total: Parameters, gradients: Parameters) -> None:
        for name in {share.name for share in self.shares.values()}:
            space.assign(gradients[name], 0)
        for own, (name, entries) in self.shares.items():
            space.assign(gradients[name], lazy(total[own]) * entries + gradients[name])


def _at(space: Workspace, values: Array, t: int) -> Array:
    return values[..., t * space.rows : (t + 1) * space.rows]
