"""All the steps of a working, in order. None is written before it is asked for."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

from ...network.links import Neuron, Place
from . import backward, forward, losses, updates
from .formulas import Formula
from .sheet import Section, Sheet, Step
from .working import Working

PHASES = ("Inputs", "Products", "Sums", "Activations", "Loss", "Deltas", "Gradients", "Updates")
BACKWARD = PHASES[5:]
# So many values of each phase of a layer stay noted, and inputs only if there are this few.
MOST_NOTES = 64


def _sections(sheet: Sheet) -> Iterator[Section]:
    working = sheet.working
    yield from forward.sections(sheet)
    if working.row is not None and (working.halt or not working.learner.rule):
        yield Section("Loss", [sheet], losses.loss)
    if working.halt:
        end = Step("The working ends here", "", Formula("", ""), None, working.halt)
        yield Section("Deltas", [end], lambda step: step)
    else:
        yield from backward.sections(sheet)
        yield from updates.sections(sheet)


class Steps:
    def __init__(self, working: Working) -> None:
        self.working, self.sheet = working, Sheet(working)
        self._sections = [section for section in _sections(self.sheet) if len(section.things)]
        self._starts = [0, *accumulate(len(section.things) for section in self._sections)]
        self._step = lru_cache(64 * MOST_NOTES)(self._write)
        # Where each stretch of one phase begins. The forward phases come again in every layer.
        self.turns = [
            at for at in self._starts[:-1] if not at or self.phase(at - 1) != self.phase(at)
        ]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: int) -> Step:
        return self._step(range(len(self))[index])

    def __iter__(self) -> Iterator[Step]:
        return map(self._write, range(len(self)))

    def phase(self, index: int) -> str:
        return self._sections[bisect_right(self._starts, index) - 1].phase

    def next_of(self, phase: str, index: int) -> int | None:
        """Where a phase next begins after this step, or else where it first does."""
        starts = [at for at in self.turns if self.phase(at) == phase]
        return min(starts, key=lambda at: (at <= index, at), default=None)

    def notes(self, index: int, hidden: bool = False) -> dict[Neuron | Place, str]:
        """The values so far, this step's first. Of wires, only those into the unit in play."""
        sheet, inputs = self.sheet, self.sheet.units(self.sheet.network.input.id)
        notes: dict[Neuron | Place, str] = {}
        if len(inputs) <= MOST_NOTES:
            notes |= {unit: _brief(sheet.output_value(unit)) for unit in inputs}
        turn = bisect_right(self.turns, index) - 1
        recent = self.turns[turn - (self.phase(index) in ("Sums", "Activations", "Updates"))]
        subject = self[index].subject
        unit = subject.target if isinstance(subject, Place) else subject
        for section, (start, stop) in zip(self._sections, pairwise(self._starts), strict=True):
            lasts = start >= recent or section.phase in ("Activations", "Deltas")
            lasts &= section.into in (None, unit and unit.layer)
            for at in range(start, min(stop, index + 1))[-MOST_NOTES:] if lasts else ():
                step = self[at]
                if step.subject:
                    value = "?" if hidden and at == index else _brief(step.value)
                    notes[step.subject] = step.tag + value
        kept = (at for at in notes if isinstance(at, Neuron) or at.target == unit)
        return {at: notes[at] for at in sorted(kept, key=lambda at: at != subject)}

    def _write(self, index: int) -> Step:
        number = bisect_right(self._starts, index) - 1
        section = self._sections[number]
        return section.write(section.things[index - self._starts[number]])


def _brief(value: Any) -> str:
    return f"{value + 0.0:.4g}".replace("-", "−")
