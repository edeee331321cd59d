from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
from scipy.optimize import linprog

from neuroloom.engine.analysis.separability import separated, verdict
from neuroloom.engine.analysis.simplex import alternative
from neuroloom.engine.basics import Refusal
from neuroloom.engine.data.handmade import truth_table, typed_table
from neuroloom.engine.data.logic import cases
from neuroloom.engine.project.by_hand import one_neuron
from neuroloom.engine.project.examples import example


def data_of(inputs, targets):
    rows = np.column_stack([inputs, targets])
    return typed_table("", [f"c{i}" for i in range(rows.shape[1])], rows, "classification")


def symmetry_classes(inputs):
    """One function for each set that swapping and negating inputs joins, and the set's size."""
    rows, places = cases(inputs), 2 ** np.arange(inputs)[::-1]
    bits = np.arange(2 ** len(rows))[:, None] >> np.arange(len(rows)) & 1
    orders = product(permutations(range(inputs)), rows)
    powers = np.array([2.0 ** ((rows[:, order] ^ flip) @ places) for order, flip in orders])
    least = np.concatenate([(part @ powers.T).min(1) for part in np.array_split(bits, 16)])
    leaders, sizes = np.unique(least.astype(int), return_counts=True)
    return zip(bits[leaders], sizes, strict=True)


@pytest.mark.parametrize(("inputs", "known"), [(1, 4), (2, 14), (3, 104), (4, 1882)])
def test_the_threshold_functions_are_as_many_as_is_known(inputs, known):
    rows = np.column_stack([cases(inputs), np.ones(2**inputs)]).astype(int)
    signed = ((rows * (2 * y[:, None] - 1), size) for y, size in symmetry_classes(inputs))
    assert sum(n for a, n in signed if alternative(a.astype(object))[0] is not None) == known


def test_it_agrees_with_a_linear_program_and_proves_what_it_says():
    random, seen = np.random.default_rng(0), set()
    for _ in range(60):
        size = random.integers(1, 6)
        x = random.integers(-30, 30, (2 * size + 3, size)) / 10
        y = random.integers(2, size=len(x))
        signed = np.column_stack([x, np.ones(len(x))]) * (2 * y[:, None] - 1)
        outside = linprog(np.zeros(size + 1), -signed, -np.ones(len(x)), bounds=(None, None))
        (cut,) = verdict(data_of(x, y)).cuts
        assert bool(cut.weights) == outside.success != bool(cut.proof)
        exact = np.array([[Fraction(str(cell)) for cell in row] for row in signed])
        if cut.weights:
            assert min(exact @ np.array(cut.weights)) >= 0.5
        else:
            assert min(cut.proof.values()) > 0
            assert not sum(share * exact[row] for row, share in cut.proof.items()).any()
        seen.add(outside.success)
    assert seen == {True, False}


def test_cells_are_decimals_and_no_gap_is_too_narrow():
    # In floats, 0.1 + 0.7 is not twice 0.4, so the middle point would be off the line.
    assert not verdict(data_of([(0.1, 1), (0.4, 2), (0.7, 3)], [0, 1, 0])).separable
    assert verdict(data_of([(0.1, 1), (0.4000000000000001, 2), (0.7, 3)], [0, 1, 0])).separable


def test_the_proof_for_xor_is_the_middle_of_the_square():
    assert verdict(truth_table("", [0, 1, 1, 0])).proof == dict.fromkeys(range(4), 0.5)


@pytest.mark.parametrize("answers", [(0, 0, 0, 1), (1, 1, 1, 0), (0, 0, 0, 0), (1, 1, 1, 1)])
def test_separating_weights_are_small_and_avoid_ties(answers):
    data = truth_table("", answers)
    model = separated(one_neuron(data), verdict(data))
    assert tuple(model.predict(data.table)) == answers
    assert set(map(abs, model.project.network.typed().values())) <= {0, 1, 1.5}


def test_weights_are_carried_through_scaling_into_a_lone_neuron():
    project = example("breast-cancer")
    model = separated(project, verdict(project.data))
    assert not model.project.network.hidden
    assert model.score(project.data.table)["accuracy"] == 1


def test_each_of_several_classes_is_judged_against_the_rest():
    project = example("iris")
    found = verdict(project.data)
    assert [bool(cut.weights) for cut in found.cuts] == [True, False, False]
    with pytest.raises(Refusal, match="1 of 3 separable"):
        separated(project, found)


def test_what_is_too_large_or_a_number_is_refused():
    with pytest.raises(Refusal, match="up to 2,000 rows"):
        verdict(data_of(np.arange(2001), np.arange(2001) % 2))
    with pytest.raises(Refusal, match="is a number"):
        verdict(example("house-prices").data)
