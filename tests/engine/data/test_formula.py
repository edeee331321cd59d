import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from support.training import table

from neuroloom.engine.basics import Refusal
from neuroloom.engine.data.formula import Formula

ODD = {"lot size": [5, 6], "lot": [7, 8], "class": [1, 0], "weight (kg)": [3, 9], "2020": [4, 4]}
ODD |= {"=1+1": [10, 20], "a-b": [0, 1], "højde": [2, 3], "sqrt": [4, 9], "_id": [8, 9]}
ROWS = table(a=[2, -3], b=[4, 0], e=[1, 2], gap=[None, 1], fuel=["gas", "oil"], **ODD)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("= a + b * 2 ", [10, -3]),
        ("-a^2", [-4, -9]),
        ("a² + b³", [68, 9]),
        ("a × b ÷ 2 − a · 1", [2, 3]),
        ("a % 2 + 1e2 * e", [100, 201]),
        ("MAX(a, b) + cos(pi)", [3, -1]),
        ("lot size - lot", [-2, -2]),
        ("class + weight (kg) * højde", [7, 27]),
        ("`2020` + 2020 + `=1+1`", [2034, 2044]),
        ("a-b + (a - b)", [-2, -2]),
        ("sqrt(sqrt)", [2, 3]),
        ("_id * 2", [16, 18]),
        ("a / b", [0.5, np.nan]),
        ("ln(a) * 0 + gap", [np.nan, np.nan]),
        ("a * 9^9^9^9", [np.nan, np.nan]),
        ("a + " + "9" * 400, [np.nan, np.nan]),
        ("-" * 498 + "a", [2, -3]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_formulas_compute(text, expected):
    assert_allclose(Formula.read(text, ROWS).column(ROWS).values, expected)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a + income", "no column “income”"),
        ("`in come`", "no column “in come”"),
        ("a + _0_", "no column “_0_”"),
        ("fuel * 2", "“fuel” does not hold numbers"),
        ("1 + 1", "at least one column"),
        ("min(a)", "takes two values"),
        ("", "not a whole formula"),
        ("a +", "not a whole formula"),
        ("a²3", "not a whole formula"),
        ("a # b", "not a whole formula"),
        ("a; b", "not a whole formula"),
        ("a\0", "not a whole formula"),
        ("(" * 240 + "a" + ")" * 240, "not a whole formula"),
        ("(" * 199 + "-" * 300, "not a whole formula"),
        ("a + " * 200 + "a", "at most 500 characters"),
        ("a * 1,5", "decimal point"),
        *(
            (code, "A formula can hold")
            for code in [
                "__import__('math').pi + a",
                "(a).__class__",
                "print(a)",
                "abs(a, out=a)",
                "abs(*a)",
                "[a for a in b]",
                "(lambda: a)()",
                "(a := 1)",
                "a[0]",
                "a if b else 1",
                "'text' * a",
                "a << 99",
                "a * 1j",
            ]
        ),
    ],
    ids=lambda value: value[:20],
)
def test_anything_else_is_refused_with_the_reason(text, reason):
    with pytest.raises(Refusal, match=reason):
        Formula.read(text, ROWS)


def test_a_formula_knows_its_name_and_only_the_columns_that_it_uses():
    assert Formula.read("=lot size / b", ROWS) == Formula(*["lot size / b"] * 2, ("lot size", "b"))
    assert Formula.read("a", ROWS, " copy ").name == "copy"


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"ab+-*/^%()`,.² 09_", "min(", "exp(", "lot size", "1e999"])))
def test_any_text_gives_a_column_or_a_refusal(pieces):
    with contextlib.suppress(Refusal):
        values = Formula.read("".join(pieces), ROWS).column(ROWS).values
        assert values.shape == (2,) and not np.isinf(values).any()
