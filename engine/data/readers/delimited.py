"""CSV, TSV and tables lined up with spaces."""

import csv
import dataclasses
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from msgspec.structs import replace

from ...basics import Progress, Refusal, unwatched
from .cells import Arrow, Cells, columns_of
from .layout import find_table
from .limits import check_shape
from .numbers import is_number
from .options import Ambiguous, ReadOptions

# Among equally good separators the first wins: a comma or a space may be part of a cell.
SEPARATORS = "\t;|, "
SAMPLE_BYTES = 1 << 20
SAMPLE_LINES = 200
BLOCK_BYTES = 4 << 20
# The character that stands in for a separator where there is none, or no single one.
_BREAK = "\x1f"
_HINT = re.compile(r'\A"?sep=(.)"?[^\w\r\n]*(?=[\r\n])')


def delimited_cells(
    data: bytes, encoding: str, options: ReadOptions, progress: Progress = unwatched
) -> Cells:
    sample = data[:SAMPLE_BYTES].decode(encoding, "ignore").lstrip("\ufeff")
    lines = list(islice(filter(str.strip, io.StringIO(sample, None)), SAMPLE_LINES))
    if not lines:
        raise Refusal("There is no table: the text is empty.")
    hint = _HINT.match(sample)
    separator = options.separator
    if separator is None:
        separator = hint[1] if hint else _find_separator(lines, options)
    elif len(separator) > 1 or not separator.isascii() or separator in ('"', "\n", "\r", "\0"):
        raise Refusal(f"“{separator}” cannot be a separator. Give one character, such as ; or |.")
    rows = _split(lines, separator)
    width = _usual_width(rows)
    check_shape(0, width)
    source, delimiter = _regular(data, encoding, separator, sample)
    page = _parse(source, delimiter, width + (separator == " "), lambda done: progress(0.8 * done))
    notes = _name_row_labels(page, rows, separator)
    if b'"' in data[:SAMPLE_BYTES] or len(data) > SAMPLE_BYTES:
        _check_quotes(page[:width], delimiter, lambda done: progress(0.8 + 0.1 * done))
    resolved = replace(options, separator=separator)
    cells = find_table(page, resolved, lambda done: progress(0.9 + 0.1 * done))
    _check_row_lengths(page, width, cells)
    return dataclasses.replace(cells, notes=(*notes, *cells.notes))


def _split(lines: Iterable[str], separator: str) -> list[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    try:
        return list(csv.reader(lines, delimiter=separator or _BREAK, skipinitialspace=True))
    except csv.Error:  # a cell of over 128 kB, so this separator separates nothing
        return [[""]]


def _usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows)
    return max(widths, key=lambda width: (width > 1, widths[width], width))


def _find_separator(lines: list[str], options: ReadOptions) -> str:
    lines = [line for line in lines if not line.startswith(("# ", "```"))] or lines
    fits = {separator: _fit(lines, separator) for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    # One name above numbers such as 1,5 is a single column.
    named_numbers = len(lines) > 1 and best not in lines[0] and all(map(is_number, lines[1:]))
    if not fits[best] or (best in ", " and named_numbers):
        return ""
    return "" if best == options.decimal and all(map(is_number, lines)) else best


def _fit(lines: list[str], separator: str) -> float:
    """The share of rows that this separator cuts into the same number of cells."""
    rows = _split(lines, separator)
    width = _usual_width(rows)
    lower = rows[len(rows) // 2 :]
    if (2 * sum(len(row) > 1 for row in lower) < len(lower) and len(rows[0]) != width) or width == 1:
        return 0
    share = sum(len(row) == width for row in rows) / len(rows)
    if separator != " ":
        # Rows typed by hand often stop at their last value.
        return max(share, 0.5) if len(rows[0]) == max(map(len, rows)) else share
    # Spaces also stand between words and after commas, so they need more to speak for them.
    bare = sum(any(is_number(cell) for cell in row) for row in lower) > len(lower) / 2
    padding = any(cell[-1:] in tuple(",;|") for cell in lower[0])
    named = len(rows[0]) > 1 or width > 2
    return 0.9 * share if bare and named and not padding and share > 0.5 else 0


def _regular(data: bytes, encoding: str, separator: str, sample: str) -> tuple[Arrow, str]:
    """The text in the one dialect that Arrow's parser knows, and its separator."""
    stream = pa.transcoding_input_stream(pa.BufferReader(data), encoding, "utf-8")
    text = pa.py_buffer(data) if isinstance(stream, pa.BufferReader) else stream.read_buffer()
    if separator == " ":
        return _rewritten(text, r'[ \t]*((?:"[^"\n]*"|\S)+)[ \t]*', rf"\1{_BREAK}"), _BREAK
    if separator and f'{separator} "' in sample:
        quoted = rf'(?m)(^|\x{ord(separator):02x}) *("(?:[^"]|"")*")'
        return _rewritten(text, quoted, r"\1\2"), separator
    return text, separator or _BREAK


def _rewritten(text: Arrow, pattern: str, replacement: str) -> Arrow:
    whole = pa.array([text.to_pybytes().removeprefix("\ufeff".encode())], pa.large_binary())
    return pc.replace_substring_regex(whole, pattern, replacement)[0].as_buffer()


def _parse(text: Arrow, delimiter: str, width: int, progress: Progress) -> list[Arrow]:
    """Columns of text, with a row for every row of the file."""
    uneven: dict[int, list[str]] = {}

    def set_aside(row: Arrow) -> str:
        uneven[row.number - 1] = _split([row.text], delimiter)[0]
        return "skip"

    names = [str(place) for place in range(width)]
    batches, rows = [], 0
    try:
        for batch in pyarrow.csv.open_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ):
            batches.append(batch)
            rows += len(batch)
            check_shape(rows + len(uneven), width)
            progress(min(1, len(batches) * BLOCK_BYTES / text.size))
    except pa.ArrowInvalid as error:
        raise Refusal(
            f"The text cannot be cut into rows after row {rows + len(uneven):,}. "
            "Look for a quotation mark that is never closed."
        ) from error
    page = [pa.chunked_array([batch[name] for batch in batches], pa.string()) for name in names]
    return _with_rows(page, uneven, progress) if uneven else page


def _with_rows(page: list[Arrow], rows: dict[int, list[str]], progress: Progress) -> list[Arrow]:
    """Puts rows of any length back at their places."""
    height, places = len(page[0]), np.fromiter(rows, int)
    order = np.insert(
        np.arange(height), places - np.arange(len(rows)), height + np.arange(len(rows))
    )
    added = columns_of([*rows.values(), [""] * len(page)])
    check_shape(len(order), len(added))
    page += [pa.chunked_array([pa.repeat("", height)])] * (len(added) - len(page))
    for place, extra in enumerate(added):
        progress(1)
        page[place] = pa.chunked_array(page[place].chunks + extra.chunks).take(order)
    return page


def _name_row_labels(page: list[Arrow], rows: list[list[str]], separator: str) -> list[str]:
    """R writes no name, not even an empty one, above the labels that it gives the rows."""
    names, below = rows[0], rows[1:]
    one_short = len(names) > 1 and all(len(row) == len(names) + 1 for row in below)
    labelled = len({row[0] for row in below}) == len(below) > 1 and any(row[-1] for row in below)
    if not (one_short and labelled) or page[0][0].as_py() != names[0] or any(map(is_number, names)):
        return []
    if sum(map(is_number, below[0])) < sum(map(is_number, below[1])) or "." in below[0][0]:
        return []
    for place, name in enumerate(["", *names]):
        page[place] = pa.chunked_array([pa.array([name]), *page[place][1:].chunks])
    return ["The first row has one name too few, so the first column is taken to have none."]


def _check_quotes(page: list[Arrow], delimiter: str, progress: Progress) -> None:
    """A quotation mark left open swallows the rows after it into one cell."""
    between = rf"\x{ord(delimiter):02x}"
    cell = rf"[^{between}\r\n]*"
    whole_row = rf"[\r\n]{cell}({between}{cell}){{{min(len(page) - 1, 200)},}}[\r\n]"
    for done, column in enumerate(page if len(page) > 1 else []):
        progress(done / len(page))
        if (place := pc.index(pc.match_substring_regex(column, whole_row), True).as_py()) >= 0:
            raise Refusal(
                f"Row {place + 1} opens a quotation mark that it does not close, so the rows "
                "after it would be lost. Remove the mark or close it."
            )


def _check_row_lengths(page: list[Arrow], width: int, cells: Cells) -> None:
    """Cells beyond the last column mean that the ones before them may have slipped."""
    first = cells.row_numbers[0] - 1
    for column in page[width:]:
        filled = np.array(pc.not_equal(pc.utf8_trim_whitespace(column), ""))
        named = not cells.generated_names and filled[:first].any()
        if not named and len(long := cells.row_numbers[filled[cells.row_numbers - 1]]):
            raise Ambiguous(
                f"Row {long[0]} has more cells than the {width} of the other rows. If a cell "
                f"contains the separator “{cells.options.separator}”, put that cell in quotation "
                "marks; or choose another separator.",
                "separator",
            )
