"""Numbers as people write them: 1.5, 1,5, 1 234,5, $1,200, (40), 12%, 3 kg, 3:25:00."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import filterfalse, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...basics import Array
from ..table import SECONDS_A_DAY
from .cells import Arrow
from .conversion import cast, contents, convert, from_contents, one_by_one
from .options import Ambiguous, DecimalMark
from .words import plain, tidy

_CURRENCY = r"(?:US|[ACR])?\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|DKK|SEK|NOK|kr\.?|zł|Kč"
# A closed list, since "2nd", "5more" and "40k" are not the numbers 2, 5 and 40.
_UNIT = (
    r"%|°[CF]?|[kmμ]?g|lbs?|oz|[kcmμn]m|(?<= )[mshlLVAW]|c?m[23]|ft|sq ?ft|mi|miles|m[lLs]|km/h"
    r"|mph|m/s|sec|min|hours?|days?|weeks?|months?|years?|yrs?|kWh?|[kh]?Pa|mmHg|kcal|[kKMG]B|pcs"
)
_WRITTEN = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_CURRENCY})? ?(?P<inner_sign>-?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?:[eE](?P<exponent>[-+]?[0-9]{1,20}))?"
    rf" ?(?P<after>{_CURRENCY}|{_UNIT})?"
)
_DIGITS: dict[DecimalMark, re.Pattern[str]] = {
    # The second kind of grouping is India's: 12,34,567.
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d*))?"),
}
# Accountants put a loss in brackets, or its sign last. Without decimals, 2- may be a grade.
_LOSS = re.compile(rf"({_CURRENCY})? ?\((.+)\)|(.*[.,]\d+)-")
# They also write a dash for zero. Without a currency, it may as well be a missing value.
_NIL = re.compile(rf"(?:{_CURRENCY}) ?-|- ?(?:{_CURRENCY})")
_DURATION = re.compile(r"(?:(\d{1,5}) days?,? )?(\d{1,5}(?::[0-5]\d){1,2}(?:[.,]\d+)?)")
_NO_GROUPING = str.maketrans("", "", ".,' ")
_REGULAR = re.compile(r"^-?[0-9]+(\.[0-9]*|,[0-9]+)?([eE][-+]?[0-9]+)?$")
# Of the forms that `read_number` knows, those that fill whole columns. The mark is a point.
_BARE = r"^-?\d+(\.\d*)?([eE][-+]?\d+)?$"
_AMOUNT = r"^-?([$€£] ?)?(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?( ?[$€£%])?$"
MOST_EXAMPLES = 1000


@lru_cache(1024)
def _match(text: str) -> re.Match[str] | None:
    text = tidy(plain(text))
    if loss := _LOSS.fullmatch(text):
        text = f"-{loss[1] or ''}{loss[2] or loss[3]}"
    return _WRITTEN.fullmatch(text.replace("-", "0") if is_nil(text) else text)


def is_nil(text: str) -> bool:
    return "-" in (text := plain(text)) and bool(_NIL.fullmatch(tidy(text)))


def _seconds(text: str) -> float:
    """Of a duration or a time of day; NaN for any other text."""
    if not (written := _DURATION.fullmatch(text.strip())):
        return math.nan
    parts = reversed(written[2].replace(",", ".").split(":"))
    clock = sum(float(part) * 60.0**power for power, part in enumerate(parts))
    return int(written[1] or 0) * SECONDS_A_DAY + clock


def read_number(text: str, decimal: DecimalMark = ".") -> float:
    """NaN if it is none. `decimal` matters only where both marks make sense, as in 1,234."""
    if not (written := _match(text)):
        return _seconds(text)
    other: DecimalMark = "," if decimal == "." else "."
    digits = written["digits"]
    if not (parts := _DIGITS[decimal].fullmatch(digits) or _DIGITS[other].fullmatch(digits)):
        return math.nan
    sign = "-" if "-" in written["sign"] + written["inner_sign"] else ""
    exponent = int(written["exponent"] or 0) - 2 * (written["after"] == "%")
    number = float(f"{sign}0{parts[1].translate(_NO_GROUPING)}.{parts[2] or 0}e{exponent}")
    return number if math.isfinite(number) else math.nan


def is_number(text: str) -> bool:
    return bool(_REGULAR.match(text)) or not math.isnan(read_number(text))


def units_in(texts: Iterable[str]) -> list[str]:
    """The currencies, units and percent signs that stand beside numbers."""
    matches = filter(None, map(_match, filterfalse(_REGULAR.match, texts)))
    found = (written["before"] or written["after"] for written in matches)
    return sorted(set(filter(None, found)))


def _possible_marks(text: str) -> list[DecimalMark]:
    """The decimal marks under which this is a number, if it has a point or comma at all."""
    if not ("." in text or "," in text) or not (written := _match(text)):
        return []
    return [mark for mark, digits in _DIGITS.items() if digits.fullmatch(written["digits"])]


def evident_mark(texts: Iterable[str]) -> DecimalMark | None:
    evidence = (marks[0] for marks in map(_possible_marks, texts) if len(marks) == 1)
    votes = Counter(islice(evidence, 25))
    return votes.most_common(1)[0][0] if votes else None


def doubtful_numbers(texts: Iterable[str]) -> list[str]:
    """Those that differ a thousandfold between the two marks."""
    return [text.strip() for text in texts if len(_possible_marks(text)) == 2]


def customary_mark(texts: Iterable[str], separator: str | None, where: str) -> DecimalMark | None:
    """The mark of numbers like 1,234 when no other number shows it; None if there are none."""
    if not (doubtful := doubtful_numbers(texts)):
        return None
    # Where decimals take a comma, programs separate cells with semicolons rather than commas.
    unclear = [text for text in doubtful if "," in text or separator == ";"]
    if separator == "," or not unclear:
        return "."
    raise Ambiguous(
        f"“{unclear[0]}” {where} may have a decimal mark or a thousands separator, and no other "
        "number shows which. Say whether the decimal mark is a point or a comma.",
        "decimal",
    )


def read_numbers(column: Arrow, decimal: DecimalMark) -> tuple[Array, list[str]]:
    """The values, and examples of the numbers that were written in an unusual way."""
    unusual: list[str] = []

    def amounts(cells: Arrow) -> Array:
        values = _amounts(cells, decimal)
        if room := MOST_EXAMPLES - len(unusual):
            unusual.extend(cells.filter(np.isfinite(values)).unique()[:room].to_pylist())
        return values

    def repair(text: str) -> float:
        number = read_number(text, decimal)
        if len(unusual) < MOST_EXAMPLES and not math.isnan(number):
            unusual.append(text)
        return number

    bare = [partial(read, decimal=decimal) for read in (_clean, _padded, _among_others)]
    return convert(column, *bare, amounts, one_by_one(repair)), unusual


def _clean(cells: Arrow, decimal: DecimalMark) -> Array:
    return np.asarray(cast(_with_points(cells, decimal), pa.float64()))


def _padded(cells: Arrow, decimal: DecimalMark) -> Array:
    return _clean(pc.ascii_trim_whitespace(cells), decimal)


def _among_others(cells: Arrow, decimal: DecimalMark) -> Array:
    return np.asarray(_matching(cells, _BARE, decimal).cast(pa.float64()))


def _amounts(cells: Arrow, decimal: DecimalMark) -> Array:
    cells = _matching(cells, _AMOUNT, decimal)
    for sign in "$€£, ":
        cells = pc.replace_substring(cells, sign, "")
    return np.asarray(pc.replace_substring(cells, "%", "e-2").cast(pa.float64()))


def _matching(cells: Arrow, pattern: str, decimal: DecimalMark) -> Arrow:
    cells = _with_points(pc.ascii_trim_whitespace(cells), decimal)
    return pc.if_else(pc.match_substring_regex(cells, pattern), cells, None)


def _with_points(cells: Arrow, decimal: DecimalMark) -> Arrow:
    """Where the mark is a comma, points and commas change places."""
    if decimal == ".":
        return cells
    offsets, text = contents(cells)
    marks = (text == ord(".")) | (text == ord(","))
    return from_contents(offsets, text ^ marks.view(np.uint8) * (ord(".") ^ ord(",")))
