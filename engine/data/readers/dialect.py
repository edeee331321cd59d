"""Which character separates the cells of a text table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from ...basics import Refusal
from .numbers import is_number
from .options import ReadOptions

# Among equally good separators the first wins: a comma or a space may be part of a cell.
SEPARATORS = "\t;|, "
# Stands in for the separator where there is none, or no single one.
BREAK = "\x1f"
SAMPLE_LINES = 200
_EXCEL_HINT = re.compile(r'"?sep=([^\w"])"?\W*$')


def first_lines(text: str) -> list[str]:
    return list(islice(filter(str.strip, io.StringIO(text, None)), SAMPLE_LINES))


def split(lines: Iterable[str], separator: str) -> list[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    try:
        return list(csv.reader(lines, delimiter=separator or BREAK, skipinitialspace=True))
    except csv.Error:  # a cell of over 128 kB, so this separator separates nothing
        return [[""]]


def usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows)
    return max(widths, key=lambda width: (width > 1, widths[width], width))


def find_separator(lines: list[str], options: ReadOptions) -> str:
    """A space stands for any run of spaces and tabs, and "" for a single column."""
    hint = _EXCEL_HINT.match(lines[0].rstrip("\n"))
    if options.separator is not None or hint:
        return _checked(hint[1] if hint and options.separator is None else options.separator or "")
    lines = [line for line in lines if not line.startswith(("#", "```"))] or lines
    fits = {separator: _fit(lines, separator) for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    # Numbers such as 1,5 are a single column if they stand below a single name.
    one_name = len(lines) > 1 and best not in lines[0]
    if best in ", " and (one_name or best == options.decimal) and all(map(is_number, lines[1:])):
        return "" if one_name or is_number(lines[0]) else best
    return best if fits[best] else ""


def _checked(separator: str) -> str:
    if not re.fullmatch(r"[\t !#-~]?", separator):
        raise Refusal(f"“{separator}” cannot be a separator. Give one character, such as ; or |.")
    return separator


def _fit(lines: list[str], separator: str) -> float:
    """The share of rows that this separator cuts into the same number of cells."""
    rows = split(lines, separator)
    width, lower = usual_width(rows), rows[len(rows) // 2 :]
    mostly_uncut = 2 * sum(len(row) > 1 for row in lower) < len(lower)
    if width == 1 or (mostly_uncut and len(rows[0]) != width):
        return 0
    share = sum(len(row) == width for row in rows) / len(rows)
    if separator == " ":
        return 0.9 * share if share > 0.5 and _lined_up(rows[0], lower, width) else 0
    # Rows typed by hand often stop at their last value.
    return max(share, 0.5) if len(rows[0]) == max(map(len, rows)) else share


def _lined_up(first: list[str], lower: list[list[str]], width: int) -> bool:
    """Spaces also stand between words and after commas, so more has to speak for them."""
    numbers = sum(any(map(is_number, row)) for row in lower[:10]) > len(lower[:10]) / 2
    padding = any(cell.endswith((",", ";", "|")) for cell in lower[0])
    return numbers and not padding and (len(first) > 1 or width > 3)
