import numpy as np
import pytest
from numpy.testing import assert_allclose

from neuroloom.engine.ops.products import LARGE, SMALL, product_calls


def matrix(random, stack, height, width, layout):
    if layout == "transposed":
        return random.normal(size=(*stack, width, height)).mT
    gap = 3 * (layout == "with gaps")
    return random.normal(size=(*stack, height, width + gap))[..., :width]


@pytest.mark.parametrize("seed", range(4))
def test_a_product_of_any_shape_and_layout_is_that_of_numpy(seed):
    random = np.random.default_rng(seed)
    for _ in range(40):
        height, depth, width = np.exp(random.uniform(0, np.log([300, 900, 300]))).astype(int)
        layouts = random.choice(["plain", "transposed", "with gaps"], 3)
        stack = [(), (), (2,)][random.integers(3)]
        left = matrix(random, stack, height, depth, layouts[0])
        right = matrix(random, stack[: random.integers(2)], depth, width, layouts[1])
        out = matrix(random, stack, height, width, layouts[2])
        for call in product_calls(left, right, out):
            call()
        assert_allclose(out, left @ right, atol=1e-10)


@pytest.mark.parametrize(
    ("height", "depth", "width"), [(335, 32, 452), (37, 960, 128), (5, 785, 999), (150, 150, 150)]
)
@pytest.mark.parametrize("layout", ["plain", "transposed"])
def test_a_middling_product_goes_in_tiles_that_stay_on_one_thread(height, depth, width, layout):
    assert SMALL < height * depth * width < LARGE
    random = np.random.default_rng(0)
    left, right = (matrix(random, (), *each, layout) for each in ((height, depth), (depth, width)))
    out = np.zeros((height, width))
    for call in product_calls(left, right, out):
        call()
        if call.func is np.matmul:
            assert np.prod(call.args[2].shape[-2:]) * depth <= SMALL
    assert_allclose(out, left @ right, atol=1e-10)


def test_a_product_may_replace_one_of_its_factors():
    left, right = np.random.default_rng(0).normal(size=(2, 150, 150))
    expected = left @ right
    for call in product_calls(left, right, right):
        call()
    assert_allclose(right, expected, atol=1e-10)
