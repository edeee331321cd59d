"""Formulas that are written once, and read both in symbols and in numbers.

Their text is Unicode, with _{…} and ^{…} for what is lowered and raised. A lone letter is a
variable, and a longer word is a name.
"""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

DECIMALS = 6
# A longer sum shows its first terms and its last.
MOST_TERMS, FIRST_TERMS, LAST_TERMS = 9, 3, 2


class Formula(NamedTuple):
    symbols: str
    numbers: str


def figures(value: Any) -> str:
    """Six decimals, or fewer if that is exact."""
    value = float(str(value))  # By way of text, so that 0.1 in float32 is 0.1.
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if value and not 1e-4 <= abs(value) < 1e9:
        digits, _, power = f"{value:.3e}".partition("e")
        return f"{float(digits):g}×10^{{{int(power)}}}".replace("-", "−")
    text = f"{value + 0.0:.{DECIMALS}f}"
    exact = math.isclose(float(text), value, rel_tol=1e-12)
    return (text.rstrip("0").rstrip(".") if exact else text).replace("-", "−")


def quantity(symbol: str, value: Any) -> Formula:
    text = figures(value)
    return Formula(symbol, f"({text})" if "−" in text or "×" in text else text)


def constant(value: float) -> Formula:
    text = quantity("", value).numbers
    return Formula(text, text)


def fill(template: str, *parts: Formula) -> Formula:
    """`template` is as for `str.format`."""
    symbols, numbers = (template.format(*(part[side] for part in parts)) for side in (0, 1))
    return Formula(symbols, re.sub(r"\((\([^()]*\))\)", r"\1", numbers))


def grouped(formula: Formula) -> Formula:
    """In brackets, if it is a sum or a difference."""
    outside = formula.symbols
    while (shorter := re.sub(r"\([^()]*\)", "", outside)) != outside:
        outside = shorter
    return fill("({0})", formula) if re.search(" [+−] ", outside) else formula


def product(*factors: Formula | None) -> Formula:
    """Of those that are there."""
    given = [factor for factor in factors if factor]
    if len(given) == 1:
        return given[0]
    return fill(" · ".join(["{}"] * len(given)), *map(grouped, given))


def total(term: Callable[[Any], Formula], over: Sequence[Any]) -> Formula:
    """Only the terms that are shown are made."""
    if len(over) > MOST_TERMS:
        first, last = map(term, over[:FIRST_TERMS]), map(term, over[-LAST_TERMS:])
        return added(*first, Formula("⋯", "⋯"), *last)
    return added(*map(term, over))


def added(*terms: Formula) -> Formula:
    return fill(" + ".join(["{}"] * len(terms)) or "0", *terms)
