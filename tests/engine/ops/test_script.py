import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from neuroloom.engine.ops.expression import largest_unit, lazy, sum_of_units
from neuroloom.engine.ops.script import Script

STEPS = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a * b,
    lambda a, b: a / (b * b + 1),
    lambda a, b: 2 - np.tanh(a),
    lambda a, b: np.maximum(a, b),
    lambda a, b: np.minimum(a, 0.3),
    lambda a, b: np.maximum(-0.2, a),
    lambda a, b: sum_of_units(a),
    lambda a, b: a - largest_unit(b),
    lambda a, b: np.sin(a @ b) if a.shape[-1] == b.shape[-2] else -a,
]


def random_formula(seed, leaves):
    """Each step draws its operands from all earlier ones, so that parts are shared."""
    random, parts = np.random.default_rng(seed), list(leaves)
    for _ in range(random.integers(0, 12)):
        first, second = parts[-random.integers(1, 3)], parts[random.integers(len(parts))]
        parts.append(STEPS[random.integers(len(STEPS))](first, second))
    return parts[-1]


@pytest.mark.parametrize("shape", [(3, 3), (1, 1), (4, 2), (2, 3, 3)], ids=str)
@pytest.mark.parametrize("into", [None, 0, 2], ids=["apart", "first operand", "last operand"])
def test_recorded_formulas_give_what_numpy_gives(shape, into):
    for seed in range(120):
        random = np.random.default_rng(seed)
        leaves = [np.zeros(shape) for _ in range(3)]
        out = np.zeros(shape) if into is None else leaves[into]
        script = Script(np.float64)
        script.assign(out, random_formula(seed, map(lazy, leaves)))
        for _ in range(2):
            values = random.normal(size=(3, *shape))
            for leaf, value in zip(leaves, values, strict=True):
                leaf[...] = value
            script.run()
            expected = np.broadcast_to(random_formula(seed, values), shape)
            assert_allclose(out, expected, rtol=1e-9, atol=1e-12, err_msg=f"seed {seed}")
            for leaf, value in zip(leaves, values, strict=True):
                assert leaf is out or np.array_equal(leaf, value)


def test_a_shared_part_is_computed_once():
    x, out, script = np.array([[0.5, 1.0]]), np.zeros((1, 2)), Script(np.float64)
    shared = np.exp(lazy(x))
    script.assign(out, shared * shared + shared)
    script.run()
    assert len(script.calls) == 3
    assert_allclose(out, np.exp(2 * x) + np.exp(x))


def test_a_kept_formula_outlives_a_change_of_its_operand():
    x, script = np.array([[1.0, 2.0]]), Script(np.float64)
    doubled = script.keep(lazy(x) * 2)
    script.assign(x, 10.0)
    script.assign(x, lazy(x) + doubled)
    script.run()
    assert_array_equal(x, [[12, 14]])


def test_a_view_of_the_result_is_read_before_it_is_overwritten():
    x, script = np.array([[1.0, 2.0], [3.0, 4.0]]), Script(np.float64)
    script.assign(x, lazy(x) * 10 + x.T)
    script.run()
    assert_array_equal(x, [[11, 23], [32, 44]])


def test_a_product_can_fill_part_of_an_array():
    x, whole, script = np.array([[1.0, 2.0], [3.0, 4.0]]), np.zeros((2, 3)), Script(np.float64)
    script.assign(whole[:, :2], lazy(x) @ x)
    script.run()
    assert_array_equal(whole, [[7, 10, 0], [15, 22, 0]])
