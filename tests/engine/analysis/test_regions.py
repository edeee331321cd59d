import numpy as np
import pytest

from neuroloom.engine.analysis.geometry.regions import regions

X, Y = np.meshgrid(np.linspace(0, 1, 30), np.linspace(0, 1, 20))


def softmax(*scores):
    odds = np.exp(scores)
    return odds / odds.sum(0)


def test_a_straight_border_is_exact_even_where_probabilities_jump():
    x, y = regions(softmax(0 * X, 150 * (X + 0.5 * Y - 0.7))).borders
    assert x + 0.5 * y == pytest.approx(0.7)
    assert (y.min(), y.max()) == (0, 1)


def test_a_round_border_is_closed():
    x, y = regions(softmax(0 * X, 0.3 - np.hypot(X - 0.5, Y - 0.5))).borders
    length = np.hypot(x[::2] - x[1::2], y[::2] - y[1::2]).sum()
    assert length == pytest.approx(2 * np.pi * 0.3, rel=0.01)


def test_three_borders_meet():
    found = regions(softmax(0 * X + 0.5, X, Y))
    assert found.winners[[0, 0, -1], [0, -1, 0]].tolist() == [0, 1, 2]
    assert np.hypot(*(found.borders - 0.5)).min() < 0.03


def test_a_map_of_doubt_has_no_border_and_no_confidence():
    found = regions(softmax(0 * X, 0 * X))
    assert found.borders.shape == (2, 0)
    assert not found.confidence.any()
