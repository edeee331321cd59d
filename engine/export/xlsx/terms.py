"""Recorded formulas in Excel's language, each with the value that Neuroloom finds for it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ...basics import Array
from ...data.table import spell
from ...ops.expression import Tensor
from ..pipeline import NEUTRAL, Cells, Units, folded

# Excel has no NaN. This word is no number either, and arithmetic on it is an error.
MISSING = "missing"
# Nor has it infinity. HUGE stands for that, and stays beyond LARGEST when it is scaled.
HUGE, LARGEST = "1E+250", "1E+200"
# A longer operand moves to a cell of its own, which keeps every formula readable, and far below
# Excel's 8,192 characters and 64 nested functions.
LONGEST_OPERAND = 240


class Binding(IntEnum):
    """How firmly a term holds together."""

    COMPARISON = 0
    SUM = 1
    PRODUCT = 2
    WHOLE = 3


SIGNS = {
    "add": ("+", Binding.SUM),
    "subtract": ("-", Binding.SUM),
    "multiply": ("*", Binding.PRODUCT),
    "divide": ("/", Binding.PRODUCT),
    "equal": ("=", Binding.COMPARISON),
    "greater": (">", Binding.COMPARISON),
    "greater_equal": (">=", Binding.COMPARISON),
    "less": ("<", Binding.COMPARISON),
    "less_equal": ("<=", Binding.COMPARISON),
}
# {0} is an operand as it is, and {a} and {b} are the first two in brackets, if they need them.
FUNCTIONS = {
    "absolute": "ABS({0})",
    "arctan": "ATAN({0})",
    "ceil": "(-INT(-{a}))",
    "exp": "EXP(MIN({0},700))",
    "expm1": "(EXP(MIN({0},700))-1)",
    "floor": "INT({0})",
    "heaviside": "IF({0}=0,{1},IF({0}>0,1,0))",
    "log": "LN({0})",
    "log10": "LOG10({0})",
    "log1p": "LN(1+{a})",
    "maximum": "MAX({0},{1})",
    "minimum": "MIN({0},{1})",
    "negative": "(-{a})",
    "positive": "{a}",
    "power": "IF({1}=0,1,IF(AND({0}<0,{1}<>INT({1})),NA(),POWER({0},{1})))",
    "remainder": "MOD({0},{1})",
    "sign": "SIGN({0})",
    # Excel refuses angles beyond 2^27.
    "cos": "COS({0}-2*PI()*INT({a}/2/PI()))",
    "sin": "SIN({0}-2*PI()*INT({a}/2/PI()))",
    "sqrt": "SQRT({0})",
    "square": "POWER({0},2)",
    "tanh": "TANH({0})",
    "where": "IF({0},{1},{2})",
}
# For what may be missing. MAX would skip the word, and a column that overflows is missing.
FUNCTIONS_OF_CELLS = FUNCTIONS | {
    "exp": "EXP({0})",
    "maximum": "MAX({0}+0,{1}+0)",
    "minimum": "MIN({0}+0,{1}+0)",
}
TESTS = {"isnan": "NOT(ISNUMBER({0}))", "isfinite": f"IFERROR(ABS({{0}})<{LARGEST},FALSE)"}
# The infinities that a cap turns back into numbers, as in min(debt / income, 5).
UNBOUNDED = {
    "divide": f"IF({{1}}=0,{{a}}/ABS({{0}})*{HUGE},{{a}}/{{b}})",
    "log": f"IF({{0}}=0,-{HUGE},LN({{0}}))",
    "log10": f"IF({{0}}=0,-{HUGE},LOG10({{0}}))",
}
KEEP_INFINITY = ("add", "subtract", "multiply", "divide", "negative", "absolute")
CAPS = ("minimum", "maximum", "tanh")
OVER_UNITS: dict[str, tuple[str, np.ufunc]] = {
    "sum_of_units": ("SUM", np.add),
    "largest_unit": ("MAX", np.maximum),
}


@dataclass
class Term:
    """A text and a value for each unit, or one for all."""

    texts: Sequence[str]
    values: Array
    binding: Binding = Binding.WHOLE
    gaps: bool = False  # Whether it may be missing.
    stored: bool = False  # Whether the texts are the addresses of cells, one below the other.
    unbounded: Sequence[str] = ()  # The texts for inside a cap, if those differ.

    @classmethod
    def constant(cls, values: Array) -> "Term":
        numbers = np.atleast_1d(values)
        texts = [spell(x).upper() if math.isfinite(x) else f'"{MISSING}"' for x in numbers]
        binding = Binding.SUM if (numbers < 0).any() else Binding.WHOLE
        return cls(texts, numbers, binding, gaps=not np.isfinite(numbers).all())

    @property
    def range(self) -> str:
        return f"{self.texts[0]}:{self.texts[-1]}"

    def part(self, span: slice) -> "Term":
        return replace(self, texts=self.texts[span], values=self.values[span])

    def text(self, unit: int, binding: Binding = Binding.COMPARISON) -> str:
        text = self.texts[unit % len(self.texts)]
        return f"({text})" if self.binding < binding else text

    def as_number(self) -> "Term":
        """To Excel, TRUE is neither a number nor equal to 1."""
        if self.values.dtype != bool:
            return self
        return Term([f"IF({text},1,0)" for text in self.texts], self.values * 1.0, gaps=self.gaps)


@dataclass(frozen=True)
class Printer:
    keep: Callable[[Term], Term]  # Writes a term into spare cells, and gives those.

    def printed(self, formula: Tensor, symbol: Callable[[Cells | Units], Term]) -> Term:
        return folded(formula, symbol, Term.constant, self.step).as_number()

    def step(self, name: str, operands: Sequence[Term]) -> Term:
        for term in operands:
            long = len((term.unbounded or term.texts)[0]) > LONGEST_OPERAND
            if long or name in OVER_UNITS or name in TESTS:
                self._store(term)
        if name in OVER_UNITS:
            (function, own), (term,) = OVER_UNITS[name], operands
            return Term([f"{function}({term.range})"], own.reduce(term.values, keepdims=True))
        with np.errstate(all="ignore"):
            values = getattr(np, name)(*(term.values for term in operands))
        condition = int(name == "where")
        operands = [*operands[:condition], *(term.as_number() for term in operands[condition:])]
        opened = [replace(term, texts=term.unbounded or term.texts) for term in operands]
        term = _applied(name, opened if name in CAPS else operands, values)
        gaps, unbounded = any(each.gaps for each in operands), None
        if name in UNBOUNDED and operands[-1].gaps:
            unbounded = _filled(UNBOUNDED[name], opened)
        elif name in KEEP_INFINITY and any(each.unbounded for each in operands):
            unbounded = [*_applied(name, opened, values).texts]
        return replace(term, gaps=gaps, unbounded=unbounded or ())

    def _store(self, term: Term) -> None:
        """In place, so that whatever else uses the term refers to its cells too."""
        if not term.stored:
            vars(term).update(vars(self.keep(term.as_number())))


def _applied(name: str, operands: Sequence[Term], values: Array) -> Term:
    if name not in SIGNS:
        functions = FUNCTIONS_OF_CELLS if any(term.gaps for term in operands) else FUNCTIONS
        return Term(_filled(TESTS.get(name) or functions[name], operands), values)
    left, right = operands
    if name in NEUTRAL and list(right.texts) == [str(NEUTRAL[name])]:
        return left
    sign, binding = SIGNS[name]
    texts = [
        left.text(unit, binding) + sign + right.text(unit, Binding(binding + 1))
        for unit in range(len(values))
    ]
    return Term(texts, values, binding)


def _filled(pattern: str, operands: Sequence[Term]) -> list[str]:
    return [
        pattern.format(
            *(term.text(unit) for term in operands),
            a=operands[0].text(unit, Binding.WHOLE),
            b=operands[-1].text(unit, Binding.WHOLE),
        )
        for unit in range(max(len(term.texts) for term in operands))
    ]
