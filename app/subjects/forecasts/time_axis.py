"""The axis of time."""

from dataclasses import dataclass
from functools import partial

from ....engine.analysis.scales import Span
from ....engine.basics import Array
from ....engine.data.fitting import CYCLES
from ....engine.data.table import Column
from ...plots.axis import Scale
from ...text import true_minus


@dataclass(frozen=True)
class TimeAxis:
    """Times are drawn at `zero` + time / `unit`, so that the ticks fall on round years or hours."""

    scale: Scale
    zero: float = 0.0
    unit: float = 1.0

    @classmethod
    def of(cls, times: Column, span: Span) -> "TimeAxis":
        (low, high), year = span, CYCLES["year"]
        if times.type != "date":
            return cls(Scale(times.name, span, _plain))
        if high - low > 2.5 * year:
            years = 1970 + low / year, 1970 + high / year
            return cls(Scale(times.name, years, _plain, 1), 1970, year)
        if high - low > year / 4:
            month = year / 12
            return cls(Scale(times.name, (low / month, high / month), _month, 1), 0, month)
        if high - low > 2.5:
            return cls(Scale(times.name, span, times.text, 1))
        title = f"{times.name}, from {times.text(low // 1)}"
        unit = 1 / 24 if high - low > 0.1 else 1 / 1440
        spell = partial(_time_of_day, round(unit * 1440))
        return cls(Scale(title, (low / unit, high / unit), spell, 1), 0, unit)

    def place(self, times: Array) -> Array:
        return self.zero + times / self.unit

    def time(self, place: float) -> float:
        return (place - self.zero) * self.unit


def _plain(value: float) -> str:
    return true_minus(f"{value:.12g}")


def _month(since_1970: float) -> str:
    years, months = divmod(round(since_1970), 12)
    return f"{1970 + years}-{months + 1:02}"


def _time_of_day(minutes_a_unit: int, value: float) -> str:
    hours, minutes = divmod(round(value * minutes_a_unit) % 1440, 60)
    return f"{hours:02}:{minutes:02}"
