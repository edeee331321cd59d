"""The values that a search goes through.

`VARIABLES` is what can be varied. `parse` reads values for one of them as an `Axis`, and some
axes make a `Space`. Its points are choices, which `applied` turns into projects.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from ..basics import Refusal
from ..project.project import Project
from .choices import Choice, applied, label, present
from .variables import ARCHITECTURE, VARIABLES, Plain, Variable, variable

__all__ = ["VARIABLES", "Choice", "Plain", "Variable", "applied", "label", "present", "variable"]
__all__ += ["Axis", "Listed", "Space", "Span", "parse"]

# A grid takes so many values from a range of fractions, unless the range says otherwise.
GRID_STEPS = 5
# No log scale reaches 0. From there, this share of a range is 0, and the rest spans four decades.
SHARE_OF_ZERO, LOWEST_ABOVE_ZERO = 0.1, 1e-4


@dataclass(frozen=True)
class Listed:
    variable: Variable
    values: tuple[Plain, ...]
    continuous = False

    @property
    def count(self) -> int:
        return len(self.values)

    @property
    def logarithmic(self) -> bool:
        """Whether a plot should give it a log scale. The values may still include 0."""
        return self.variable.setting.ladder

    def value(self, index: int) -> Plain:
        return self.values[index]

    def at(self, share: float) -> Plain:
        return self.values[min(int(share * self.count), self.count - 1)]


@dataclass(frozen=True)
class Span:
    """From `low` to `high`, both included. With `steps`, only so many evenly spaced values."""

    variable: Variable
    low: float
    high: float
    steps: int = 0

    @property
    def continuous(self) -> bool:
        return not (self.steps or self.variable.whole)

    @property
    def count(self) -> int:
        """Of its values in a grid."""
        return self.steps or (int(self.high - self.low) + 1 if self.variable.whole else GRID_STEPS)

    @property
    def logarithmic(self) -> bool:
        sizes = self.variable.name in ("width", "batch-size", "epochs", "patience")
        return self.variable.setting.ladder or (sizes and self.high >= 8 * self.low > 0)

    def value(self, index: int) -> float:
        if self.variable.whole and not self.steps:
            return int(self.low) + index
        return self._between(index / (self.count - 1))

    def at(self, share: float) -> float:
        """For shares that are uniform from 0 to 1, the values are uniform on its scale."""
        if self.continuous or (self.logarithmic and not self.steps):
            return self._between(share)
        return self.value(min(int(share * self.count), self.count - 1))

    def _between(self, share: float) -> float:
        low, high = self.low, self.high
        if self.logarithmic and not low:
            zero = 1 / (self.count - 1) if self.steps > 2 else SHARE_OF_ZERO
            if share < zero:
                return low
            low, share = high * LOWEST_ABOVE_ZERO, (share - zero) / (1 - zero)
        value = low * (high / low) ** share if self.logarithmic else low + share * (high - low)
        if self.variable.whole:
            return round(value)
        # Few digits are easier to read and to type again; a narrow range needs more.
        digits = 3 + max(0, round(math.log10(high / (high - self.low) * max(1, self.steps / 100))))
        return min(max(float(f"{value:.{digits}g}"), self.low), high)


Axis: TypeAlias = Listed | Span


def parse(name: str, text: str) -> Axis:
    """`a/b/c`, `LOW..HIGH`, or `LOW..HIGH:N` for N values of a range. Empty gives usual values."""
    varied = variable(name)
    text = text.strip() or varied.usual
    if ".." not in text:
        words = [word.strip() for word in text.split("/")]
        if not all(words):
            raise Refusal(f"{varied.title}: a value is missing in “{text}”.")
        return Listed(varied, tuple(dict.fromkeys(map(varied.read, words))))
    if not varied.numeric:
        other = ", or vary width and depth" if varied.name == "hidden" else ""
        raise Refusal(f"{varied.title} takes no range. List values, as in {varied.usual}{other}.")
    parts = re.fullmatch(r"([^/:]*?[^./:])\.\.([^./:][^/:]*|\.\d+)(?::\s*(\d{1,9}))?", text)
    if not parts or "..." in text or text.count("..") > 1:
        raise Refusal(f"{varied.title}: write a range as LOW..HIGH, or values as a/b/c.")
    low, high = (varied.read(part.strip()) for part in parts.groups()[:2])
    assert isinstance(low, int | float) and isinstance(high, int | float)
    if low > high:
        raise Refusal(f"{varied.title}: the lower end comes first, as in {parts[2]}..{parts[1]}.")
    if parts[3] and int(parts[3]) < 2:
        raise Refusal(f"{varied.title}: a range takes at least 2 values.")
    if low == high:
        return Listed(varied, (low,))
    span = Span(varied, low, high, int(parts[3] or 0))
    if varied.whole and 0 < span.steps <= 10_000:  # Rounding can make neighbours equal.
        return Listed(varied, tuple(dict.fromkeys(map(span.value, range(span.steps)))))
    return Span(varied, low, high) if varied.whole else span


@dataclass(frozen=True)
class Space:
    """Every combination of the axes' values. They are counted and numbered, but never stored."""

    axes: tuple[Axis, ...]

    def __post_init__(self) -> None:
        names = self.names
        if twice := [axis for axis in self.axes if names.count(axis.variable.name) > 1]:
            raise Refusal(f"{twice[0].variable.title} is varied twice. Give its values once.")
        if "hidden" in names and {"depth", "width"} & set(names):
            raise Refusal("Vary either the hidden layers, or their depth and width.")
        if {"l1", "l2"} & set(names) and {"penalty", "strength", "share-of-l1"} & set(names):
            raise Refusal("Vary either L1 and L2, or the penalty and its strength.")

    @classmethod
    def of(cls, **texts: str) -> "Space":
        """Such as `Space.of(learning_rate="0.001..0.1", hidden="8/8,8")`."""
        return cls(tuple(parse(name, text) for name, text in texts.items()))

    @property
    def names(self) -> list[str]:
        return [axis.variable.name for axis in self.axes]

    @property
    def count(self) -> int:
        """Of the points of its grid."""
        return math.prod(axis.count for axis in self.axes)

    @property
    def continuous(self) -> bool:
        return any(axis.continuous for axis in self.axes)

    def choice(self, index: int) -> Choice:
        """A point of the grid. The last axis changes fastest."""
        values = []
        for axis in reversed(self.axes):
            index, place = divmod(index, axis.count)
            values.append(axis.value(place))
        return dict(zip(self.names, reversed(values), strict=True))

    def grid(self) -> Iterator[Choice]:
        return map(self.choice, range(self.count))

    def check(self, project: Project) -> None:
        """Refuses what would change nothing in this project."""
        if project.network.hidden or set(ARCHITECTURE) & set(self.names):
            return
        for axis in self.axes:
            if axis.variable.of_layers:
                raise Refusal(
                    f"{axis.variable.title} belongs to hidden layers, and this network has none. "
                    "Add one, or vary the hidden layers too."
                )
