import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.graphs import ACTIVATIONS, key

from neuroloom.engine.ops.activations import Softmax

X = [-2.0, -0.5, 0.0, 0.5, 2.0]
TEXTBOOK = {
    "linear": lambda x: x,
    "step": lambda x: x >= 0,
    "sigmoid": lambda x: 1 / (1 + math.exp(-x)),
    "tanh": math.tanh,
    "relu": lambda x: max(x, 0),
    "leaky_relu": lambda x: x if x > 0 else x / 100,
    "elu": lambda x: x if x > 0 else math.expm1(x),
    "gelu": lambda x: x / 2 * (1 + math.tanh(0.7978845608 * (x + 0.044715 * x**3))),
    "softplus": lambda x: math.log(1 + math.exp(x)),
    "sine": math.sin,
    "softmax": lambda x: math.exp(x) / sum(map(math.exp, X)),
}


@pytest.mark.parametrize("activation", ACTIVATIONS, ids=key)
def test_values_are_the_textbooks(activation):
    expected = [TEXTBOOK[activation.key()](x) for x in X]
    assert_allclose(activation.value(np.array(X)[:, None])[:, 0], expected, atol=1e-10)


@pytest.mark.parametrize("activation", ACTIVATIONS, ids=key)
def test_large_sums_give_finite_values_and_slopes_within_the_bounds(activation):
    x = np.array([[-1e6], [-100], [0], [100], [1e6]], np.float32)
    with np.errstate(over="ignore"):
        y = activation.value(x)
        slopes = activation.backward(x, y, np.ones_like(x))
    low, high = activation.bounds or (-1e6, 1e6)
    assert y.dtype == np.float32
    assert low <= y.min() and y.max() <= high and np.isfinite(slopes).all()


def test_softmax_shares_out_each_row_on_its_own():
    shares = Softmax().value(np.array([[1000.0, -1000.0], [1000.0, -1000 + math.log(3)]]))
    assert_allclose(shares, [[0.5, 0.25], [0.5, 0.75]])
