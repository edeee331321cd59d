"""Weka's ARFF: declared attributes, then dense or sparse rows."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import IO

import numpy as np
from msgspec.structs import replace

from ...basics import Progress, Refusal, counted
from ..table import ColumnType
from .cells import Cells, columns_of, distinct_names
from .limits import check_shape
from .options import ReadOptions
from .sparse import SparseRows

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}},]|[^\s{{}},%]+")
_POSITION = re.compile(r"\d{1,9}")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_TYPES: dict[str, ColumnType] = {
    "numeric": "number",
    "real": "number",
    "integer": "number",
    "string": "text",
    "date": "date",
}
_JAVA_DATE = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d"},
    **{"d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "a": "%p"},
    **{"SSS": "%f", "EEEE": "%A", "EEE": "%a", "Z": "%z", "XXX": "%z", "X": "%z", "z": "%Z"},
}


@dataclass(frozen=True)
class _Attribute:
    name: str
    type: ColumnType
    labels: tuple[str, ...] = ()
    date_format: str = ""

    @property
    def zero(self) -> str:
        """What a sparse row means by leaving this attribute out."""
        if self.type == "category":
            return "".join(self.labels[:1])
        return {"number": "0", "date": "1970-01-01"}.get(self.type, "")

    def text(self, token: str) -> str:
        text = "" if token == "?" else _unquoted(token)
        if not (text and self.date_format):
            return text
        try:
            return datetime.strptime(text, self.date_format).isoformat(" ")
        except (ValueError, re.error):
            return text  # It is named later, with the other cells that hold no date.


def arff_cells(utf8: IO[bytes], size: int, options: ReadOptions, progress: Progress) -> Cells:
    lines = _lines(utf8, size, progress)
    attributes = _attributes(lines)
    numbers, weighted, sparse = [], [], SparseRows()

    def leading_dense_rows() -> Iterator[list[str]]:
        for number, line in lines:
            numbers.append(number)
            tokens = _tokens(line)
            if len(tokens) > 3 and tokens[-3] == "{":
                weighted.append(number)
                tokens = tokens[: -4 if tokens[-4] == "," else -3]
            if tokens[:1] == ["{"]:
                sparse.add(_sparse(tokens, attributes, number))
            elif sparse:
                sparse.add(dict(enumerate(_dense(tokens, attributes, number))))
            else:
                yield _dense(tokens, attributes, number)

    dense = columns_of(leading_dense_rows(), len(attributes))
    check_shape(len(numbers), len(attributes))
    names, notes = distinct_names([attribute.name for attribute in attributes])
    columns, given = dict(zip(names, dense, strict=True)), {}
    if sparse:
        below = sparse.below(dense, [attribute.zero for attribute in attributes])
        for name, (column, rows) in zip(names, below, strict=True):
            progress(1)
            columns[name], given[name] = column, rows
    if weighted:
        notes.append(f"The weights given to {counted(len(weighted), 'row')} are not used.")
    named = dict(zip(names, attributes, strict=True))
    types = {name: attribute.type for name, attribute in named.items()}
    return Cells(
        columns,
        np.array(numbers),
        replace(options, decimal=".", types=types | options.types, literal=tuple(names)),
        tuple(notes),
        declared={name: attribute.labels for name, attribute in named.items() if attribute.labels},
        given=given,
    )


def _lines(utf8: IO[bytes], size: int, progress: Progress) -> Iterator[tuple[int, str]]:
    done = 0
    for number, line in enumerate(io.TextIOWrapper(utf8, "utf-8-sig"), 1):
        done += len(line)
        if number % 200 == 0:
            progress(min(1, done / size))
        if (line := line.strip()) and not line.startswith("%"):
            yield number, line


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _values(tokens: list[str]) -> list[str]:
    """Commas separate values; where a line has none, spaces do."""
    if "," not in tokens:
        return tokens
    values: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            values.append([])
        else:
            values[-1].append(token)
    return list(map(" ".join, values))


def _attributes(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes
        if declared := _ATTRIBUTE.match(line):
            tokens = last = _tokens(declared[2]) or [""]
            while tokens[0] == "{" and "}" not in last and (more := next(lines, None)):
                tokens += (last := _tokens(more[1]))
            attributes.append(_attribute(_unquoted(declared[1]), tokens, number))
        elif not line.lower().startswith("@relation"):
            raise Refusal(f"Line {number} should declare an ARFF attribute, but is “{line[:40]}”.")
    raise Refusal("The ARFF file has no @data line.")


def _attribute(name: str, tokens: list[str], number: int) -> _Attribute:
    if tokens[0] == "{" and "}" in tokens:
        labels = map(_unquoted, _values(tokens[1 : tokens.index("}")]))
        return _Attribute(name, "category", tuple(dict.fromkeys(filter(None, labels))))
    kind = _TYPES.get(tokens[0].lower().partition("[")[0])
    if kind is None:
        raise Refusal(
            f"Line {number} gives “{name}” the type “{tokens[0]}”. The types that can be read "
            "are numeric, string, date and a list of categories in braces."
        )
    java = _unquoted(" ".join(tokens[1:])) if kind == "date" else ""
    return _Attribute(name, kind, date_format=re.sub(r"'(.*?)'|([a-zA-Z])\2*", _directive, java))


def _directive(part: re.Match[str]) -> str:
    return _JAVA_DATE.get(part[0], part[0]) if part[1] is None else part[1]


def _dense(tokens: list[str], attributes: list[_Attribute], number: int) -> list[str]:
    values = _values(tokens)
    if values[len(attributes) :] == [""]:
        values.pop()
    if len(values) != len(attributes):
        raise Refusal(
            f"Line {number} has {counted(len(values), 'value')}, "
            f"but the file declares {counted(len(attributes), 'attribute')}."
        )
    return [attribute.text(value) for attribute, value in zip(attributes, values, strict=True)]


def _sparse(tokens: list[str], attributes: list[_Attribute], number: int) -> dict[int, str]:
    pairs, width = [token for token in tokens[1:-1] if token != ","], len(attributes)
    places = [int(token) if _POSITION.fullmatch(token) else width for token in pairs[::2]]
    if tokens[-1] != "}" or len(pairs) % 2 or max(places, default=0) >= width:
        raise Refusal(
            f"Line {number} is not a sparse row: in braces, each value follows the position of "
            f"its attribute, from 0 to {width - 1}."
        )
    values = zip(places, pairs[1::2], strict=True)
    return {place: attributes[place].text(value) for place, value in values}
