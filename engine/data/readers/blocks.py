"""Cuts delimited text into cells, a block of rows at a time."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import partial
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...basics import Progress, Refusal
from .cells import Arrow, columns_of
from .dialect import BREAK, split
from .limits import check_shape
from .parallel import in_parallel

BLOCK_BYTES = 4 << 20
MOST_LINES_IN_A_CELL = 1000
_IN_APOSTROPHES = r"(?m)(^|[,;\t|] *)'((?:[^'\\\n]|\\.)*)'"


class Block(NamedTuple):
    text: bytes
    lines_before: int


def blocks_of(utf8: IO[bytes]) -> Iterator[Block]:
    """Each ends with a row, so not inside quotation marks."""
    lines = 0
    while text := utf8.read(BLOCK_BYTES) + utf8.readline():
        text = _with_standard_quotes(text.removeprefix(BOM_UTF8))
        parts, quotes = [text], _count(b'"', text) if b'"' in text else 0
        # A mark that nothing closes may stand for inches.
        while quotes % 2 and len(parts) < MOST_LINES_IN_A_CELL:
            parts.append(utf8.readline())
            quotes += parts[-1].count(b'"')
        block = Block(b"".join(parts), lines)
        lines += _count(b"\n", block.text)
        yield block


def read_page(
    blocks: Iterator[Block], size: int, separator: str, width: int, progress: Progress
) -> list[Arrow]:
    """Columns of text, with a row for every row of the file. `width` is that of most rows."""
    parse = partial(_parse, separator=separator, width=width)
    parts = in_parallel(parse, blocks, size // BLOCK_BYTES + 1, progress)
    widest = max(map(len, parts))
    check_shape(sum(len(columns[0]) for columns in parts) - 1, widest)
    pieces = zip(*(_widened(columns, widest) for columns in parts), strict=True)
    return [pa.chunked_array(column) for column in pieces]


def _parse(block: Block, separator: str, width: int) -> list[Arrow]:
    check_shape(block.lines_before, width)
    delimiter, text = separator.strip(" ") or BREAK, _regular(block.text, separator)
    if not text.isascii():
        text.decode()  # Bad bytes must not get into the columns, and this check is the quickest.
    if b'"' in text:
        _refuse_open_quotes(text, delimiter, block.lines_before)
    uneven: dict[int, list[str]] = {}

    def set_aside(row: Arrow) -> str:
        uneven[row.number - 1] = split([row.text], delimiter)[0]
        return "skip"

    names = [str(place) for place in range(width + (separator == " "))]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    columns = [_in_one_piece(column) for column in table.columns]
    return _with_rows(columns, uneven) if uneven else columns


def _with_standard_quotes(text: bytes) -> bytes:
    """Databases escape a quotation mark with a backslash, and Weka quotes with apostrophes."""
    if b"\\" in text and _matches(text, r'[^\\]\\"[^",;\t|\r\n]'):
        return text.replace(b'\\"', b'""')
    if b"'" in text and b'"' not in text and _matches(text, _IN_APOSTROPHES + r"([,;\t|\r]|$)"):
        return _rewritten(text, _IN_APOSTROPHES, r'\1"\2"').replace(b"\\'", b"'")
    return text


def _regular(text: bytes, separator: str) -> bytes:
    """In the one dialect that Arrow knows: no runs of spaces, and none before a quoted cell."""
    if separator == " ":  # Each row then ends in a separator, and so in one more, empty cell.
        text = _rewritten(text, r'[ \t]*((?:"[^"\n]*"|\S)+)[ \t]*', rf"\1{BREAK}")
    elif separator and b'"' in text and _matches(text, rf'\x{ord(separator):02x} +"'):
        text = _rewritten(text, rf'(?m)(^|\x{ord(separator):02x}) *("(?:[^"]|"")*")', r"\1\2")
    return text if text.endswith(b"\n") else text + b"\n"


def _refuse_open_quotes(text: bytes, delimiter: str, lines_before: int) -> None:
    """A quotation mark left open would swallow rows, up to the next mark or the end."""
    ends = rf"\x{ord(delimiter):02x}\r\n"
    unquoted = rf'[^"{ends}][^{ends}]*'
    cell = rf'{unquoted}|"(?:[^"\r\n]|"")*"{unquoted}|"(?:[^"]|"")*" *'
    sound_cells = rf"\A(?:(?:{cell})?[{ends}])*"
    if not _matches(text, sound_cells + r"\z"):
        rest = _rewritten(text, sound_cells, "")
        line = lines_before + len(text[: len(text) - len(rest) + 1].splitlines())
        raise Refusal(
            f"Line {line:,} opens a quotation mark that it does not close, so the rows after it "
            "would be lost. Remove the mark or close it."
        )


def _with_rows(columns: list[Arrow], rows: dict[int, list[str]]) -> list[Arrow]:
    """Puts rows of any length back at their places."""
    height, late = len(columns[0]), np.arange(len(rows))
    order = np.insert(np.arange(height), np.fromiter(rows, int) - late, height + late)
    added = columns_of(rows.values(), max(len(columns), *map(len, rows.values())))
    check_shape(len(order), len(added))
    pairs = zip(_widened(columns, len(added)), added, strict=True)
    return [pa.concat_arrays([old, *new.chunks]).take(order) for old, new in pairs]


def _in_one_piece(column: Arrow) -> Arrow:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _widened(columns: list[Arrow], width: int) -> list[Arrow]:
    return columns + [pa.repeat("", len(columns[0]))] * (width - len(columns))


# Unlike Python's own, these three leave the GIL to the window.
def _count(character: bytes, text: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(character)))


def _matches(text: bytes, pattern: str) -> bool:
    return bool(pc.match_substring_regex(pa.scalar(text), pattern).as_py())


def _rewritten(text: bytes, pattern: str, replacement: str) -> bytes:
    return bytes(pc.replace_substring_regex(pa.scalar(text), pattern, replacement).as_py())
