import math

import pytest

from neuroloom.app.text import number, score, tip, typed_number
from neuroloom.engine import Refusal


@pytest.mark.parametrize(
    ("text", "whole", "value"),
    [
        ("0,03", False, 0.03),
        ("0,003", False, 0.003),
        ("1,234.5", False, 1234.5),
        ("1.234.567,5", False, 1234567.5),
        ("1.234", False, 1.234),
        (" −1e-3", False, -0.001),
        ("1,000", True, 1000),
        ("10 000", True, 10_000),
    ],
)
def test_typed_numbers(text, whole, value):
    assert typed_number(text, whole) == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "1,2,3"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(Refusal, match="not a number"):
        typed_number(text)


def test_numbers_are_shown_briefly():
    assert [number(x) for x in (-0.12345, 12345.6, math.nan)] == ["−0.123", "12,346", "–"]
    assert [score("accuracy", 0.9649), score("r2", -0.0001)] == ["96.5%", "0.000"]


def test_a_tooltip_is_never_markup():
    assert tip("<b>x</b>") == "<qt>&lt;b&gt;x&lt;/b&gt;</qt>"


def test_a_comma_that_may_group_thousands_is_not_guessed():
    with pytest.raises(Refusal, match=r"50000 or 50\.000"):
        typed_number("50,000")
