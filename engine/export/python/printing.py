"""Values, names and recorded formulas as Python text. No name from the data can become code."""

import ast
import builtins
import keyword
import math
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...ops.expression import Tensor
from ..pipeline import NEUTRAL, Cells, Units, folded

WIDTH, INDENT = 100, "    "
# Each with how tightly it binds.
_OPERATORS = {
    "equal": ("==", 1),
    "add": ("+", 2),
    "subtract": ("-", 2),
    "multiply": ("*", 3),
    "divide": ("/", 3),
}
_TIGHTEST = 4


def literal(value: Any) -> str:
    """Of a text, a number, None, a slice, or lists, arrays and dicts of those; on one line."""
    match value:
        case str():
            return '"' + "".join('\\"' if c == '"' else repr(c)[1:-1] for c in value) + '"'
        case np.ndarray() | np.generic():
            return literal(value.tolist())
        case float() if not math.isfinite(value):
            return f"np.{value}".replace("np.-", "-np.")
        case float():
            return repr(value + 0.0).removesuffix(".0")
        case slice():
            return ":".join("" if end is None else str(end) for end in (value.start, value.stop))
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
        case dict():
            return f"{{{', '.join(f'{literal(k)}: {literal(v)}' for k, v in value.items())}}}"
    return repr(value)


def enclosed(
    start: str, items: Iterable[str], end: str, depth: int = 0, width: int = WIDTH - 8
) -> str:
    """The items on one line if they fit, else on as many as they fill. It begins indented."""
    items, margin = list(items), INDENT * depth
    line = f"{margin}{start}{', '.join(items)}{end}"
    if len(line) <= width and "\n" not in line:
        return line
    lines: list[str] = []
    for item in items:
        if lines and "\n" not in lines[-1] + item and len(lines[-1] + item) + 2 <= width:
            lines[-1] += f" {item},"
        else:
            lines.append(textwrap.indent(f"{item},", margin + INDENT))
    return "\n".join([margin + start, *lines, margin + end])


def statement(start: str, formula: str, end: str = "") -> str:
    """In brackets if it takes several lines. No text in the formula may hold a space."""
    if len(line := start + formula + end) <= WIDTH - len(INDENT):
        return line
    margin = start.removesuffix(start.lstrip())
    call, opening = ast.parse(formula, mode="eval").body, "("
    if isinstance(call, ast.Call) and re.fullmatch(r"[\w.]+", name := ast.unparse(call.func)):
        opening, formula = f"{name}(", formula[len(name) + 1 : -1]
    # A line breaks before an operator or after a comma.
    glued = re.sub(r"(?<!,) (?![-+*/] )| (?=[-\w:]+[],])", "\0", formula)
    lines = textwrap.wrap(glued, WIDTH - 16, break_long_words=False, break_on_hyphens=False)
    inside = textwrap.indent("\n".join(lines).replace("\0", " "), margin + INDENT)
    return f"{start}{opening}\n{inside}\n{margin}){end}"


def function(signature: str, purpose: str, lines: Iterable[str]) -> str:
    """`purpose` becomes the docstring, so it must hold nothing of the user's."""
    body = "\n".join([f'"""{purpose}"""', *lines] if purpose else lines)
    return f"def {signature}:\n{textwrap.indent(body, INDENT)}"


def identifier(name: str, taken: set[str]) -> str:
    """A name for a variable that is like `name` and not in `taken`, to which it is added."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = "_".join(re.findall("[a-z0-9]+", letters))[:24].rstrip("_")
    if not stem[:1].isalpha() or stem == "l" or keyword.iskeyword(stem) or hasattr(builtins, stem):
        stem = f"the_{stem or 'value'}"
    found, number = stem, 1
    while found in taken:
        found = f"{stem}_{(number := number + 1)}"
    taken.add(found)
    return found


class _Node(NamedTuple):
    text: str  # The name of a step, or without operands the text itself.
    operands: tuple["_Node", ...] = ()


def printed(
    formula: Tensor,
    symbol: Callable[[Cells | Units], str],
    prefix: str = "np.",
    spelled: Mapping[str, str] | None = None,
    taken: set[str] | None = None,
) -> tuple[list[str], str]:
    """Lines that name the parts used twice, and the formula. Units are on the last axis.

    `spelled` has other ways to write steps, such as {"maximum": "torch.clamp({}, min={})"}.
    """
    ways = {
        "sum_of_units": f"{prefix}sum({{}}, -1, keepdims=True)",
        "largest_unit": f"{prefix}amax({{}}, -1, keepdims=True)",
        "absolute": f"{prefix}abs({{}})",
        "filled": "filled({}, {})",
        "finite": "finite({})",
        "indicator": "indicator({}, {})",
    } | dict(spelled or {})
    root = folded(formula, lambda meaning: _Node(symbol(meaning)), _constant, _step)
    uses: Counter[_Node] = Counter()
    names: dict[_Node, str] = {}
    lines: list[str] = []
    taken = set() if taken is None else taken

    def count(node: _Node) -> None:
        uses[node] += 1
        for operand in node.operands if uses[node] == 1 else ():
            count(operand)

    def text(node: _Node, tighter_than: int = 0) -> str:
        if not node.operands or node in names:
            return names.get(node, node.text)
        sign, binding = _OPERATORS.get(node.text, ("", _TIGHTEST))
        if sign and node.text not in ways:
            left, right = node.operands
            if node.text == "subtract" and not right.operands and right.text.startswith("-"):
                sign, right = "+", _Node(right.text[1:])
            found = f"{text(left, max(1, binding - 1))} {sign} {text(right, binding)}"
        elif node.text == "negative":
            found = f"-{text(node.operands[0], _TIGHTEST - 1)}"
        else:
            way = ways.get(node.text, f"{prefix}{node.text}({', '.join(['{}'] * len(node[1]))})")
            found, binding = way.format(*map(text, node.operands)), _TIGHTEST
        if uses[node] > 1:
            names[node] = identifier("part", taken)
            lines.append(statement(f"{names[node]} = ", found))
            return names[node]
        return found if binding > tighter_than else f"({found})"

    count(root)
    return lines, text(root)


def _constant(values: Any) -> _Node:
    return _Node(f"np.array({literal(values)})" if values.ndim else literal(values))


def _step(name: str, operands: Sequence[_Node]) -> _Node:
    """Without steps that change nothing, and with the idioms of parts/cells.py by name."""
    match name, *operands:
        case _, _, (number, ()) if name in NEUTRAL and number == str(NEUTRAL[name]):
            return operands[0]
        case "where", ("isnan", (tested,)), _, value if tested == value:
            return _Node("filled", (operands[2], operands[1]))
        case "where", ("isfinite", (tested,)), value, ("np.nan", ()) if tested == value:
            return _Node("finite", (operands[1],))
        case "where", ("isnan", (tested,)), ("np.nan", ()), ("equal", pair) if tested == pair[0]:
            return _Node("indicator", pair)
    return _Node(name, tuple(operands))
