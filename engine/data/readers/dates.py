"""Dates as people write them: 2024-03-01, 2024-03, 1/3/24 2:30 pm, 1 Mar 2024, March 1, 2024."""

import math
import re
from collections.abc import Iterable
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...basics import Array
from ..table import SECONDS_A_DAY
from .cells import Arrow, as_text
from .conversion import cast, convert, one_by_one
from .options import Ambiguous
from .words import plain

# Spelled out here because the standard library's names follow the computer's language.
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_NAME = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
# A time zone is passed over: the hour on the local clock is what says something about a row.
_TIME = (
    r"(?:(?:t|,? +)(?P<hour>\d\d?)(?::(?P<minute>\d\d))?(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?)?)?"
)
_EITHER_WAY = rf"(?P<day>\d\d?)(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?{_YEAR}"
_FORMS = [
    re.compile(form + _TIME)
    for form in (
        _EITHER_WAY,
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<year>[12]\d{3})[-/](?P<month>\d\d)",
        r"(?P<month>\d\d?)/(?P<year>[12]\d{3})",
        rf"{_DAY}[- /]?{_NAME},?[- /]?{_YEAR}",
        rf"{_NAME} {_DAY},? {_YEAR}",
        rf"{_NAME}(?: (?=\d{{4}})|-){_YEAR}",
    )
]
_DAY_AND_CLOCK = r"^(?P<day>.+) (?P<clock>\d\d?:\d\d(?::\d\d)?(?: ?[apAP][mM])?)$"
_SPREADSHEET_DAYS_BEFORE_1970 = 25_569
_EPOCH = datetime(1970, 1, 1)


def read_date(text: str, day_first: bool = True) -> float:
    """Days since 1970, or NaN. `day_first` matters only where both orders make sense."""
    text = plain(text).lower()
    if not (written := next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)):
        return math.nan
    parts = written.groupdict()
    day, month = int(parts.get("day", 1)), _MONTH_NUMBERS.get(parts["month"]) or int(parts["month"])
    if "mark" in parts and (month > 12 or (day <= 12 and not day_first)):
        day, month = month, day
    try:
        return _since_1970(parts, month, day) / timedelta(days=1)
    except ValueError:
        return math.nan


def _since_1970(parts: dict[str, str], month: int, day: int) -> timedelta:
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 1900 if year >= 50 else 2000
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "pm")
    seconds = timedelta(seconds=float(parts["second"] or 0))
    return datetime(year, month, day, hour, int(parts["minute"] or 0)) - _EPOCH + seconds


def is_date(text: str) -> bool:
    return not math.isnan(read_date(text))


def _either_way(texts: Iterable[str]) -> list[tuple[int, int, str]]:
    """The two leading numbers of each date that does not begin with its year, and the date."""
    found = filter(None, (_FORMS[0].fullmatch(plain(text).lower()) for text in texts))
    return [(int(date["day"]), int(date["month"]), date[0]) for date in found]


def evident_order(texts: Iterable[str]) -> bool | None:
    """Whether the day comes first, if a number above 12 shows it."""
    dates = _either_way(texts)
    day_first = [text for first, second, text in dates if second <= 12 < first <= 31]
    month_first = [text for first, second, text in dates if first <= 12 < second <= 31]
    if day_first and month_first:
        raise Ambiguous(
            f"The date “{day_first[0]}” has the day first, but “{month_first[0]}” the month. "
            "Say whether the day or the month comes first where both are possible.",
            "day_first",
        )
    return bool(day_first) if day_first or month_first else None


def doubtful_dates(texts: Iterable[str]) -> list[str]:
    return [text for first, second, text in _either_way(texts) if first != second]


def customary_order(texts: Iterable[str], where: str) -> bool:
    """Whether the day comes first when no date shows it."""
    # Nobody who puts the month first writes dates with points.
    if unclear := [text for text in doubtful_dates(texts) if "." not in text[:3]]:
        raise Ambiguous(
            f"The date “{unclear[0]}” {where} can be read in two ways, and no other date shows "
            "which. Say whether the day or the month comes first.",
            "day_first",
        )
    return True


def read_dates(column: Arrow, day_first: bool) -> Array:
    def repair(text: str) -> float:
        days = read_date(text, day_first)
        return _date_in_number(text.strip()) if math.isnan(days) else days

    read_days = one_by_one(lambda day: read_date(f"{day} 0:00", day_first))
    read_clocks = one_by_one(lambda clock: read_date(f"1970-01-01 {clock}"))

    def in_two_parts(cells: Arrow) -> Array:
        """Moments seldom recur, but their days and their times of day do."""
        days, clocks = map(as_text, pc.extract_regex(cells, _DAY_AND_CLOCK).flatten())
        seconds = np.round(read_clocks(clocks) * SECONDS_A_DAY)
        return np.asarray((read_days(days) * SECONDS_A_DAY + seconds) / SECONDS_A_DAY)

    return convert(column, _iso_dates, in_two_parts, one_by_one(repair))


def _date_in_number(text: str) -> float:
    """Among dates, 2024 is a year, 20240301 a day, and 45352 a spreadsheet's count of days."""
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return float(text.replace(",", ".")) - _SPREADSHEET_DAYS_BEFORE_1970
    parts = re.fullmatch(r"([12]\d{3})(?:(\d\d)(\d\d)?)?", text)
    return read_date("-".join(parts.groups("01"))) if parts else math.nan


def _iso_dates(cells: Arrow) -> Array:
    """Arrow reads those that have no time zone."""
    microseconds = cast(cells, pa.timestamp("us")).view(pa.int64())
    days: Array = np.asarray(microseconds) / (SECONDS_A_DAY * 1e6)
    return days
