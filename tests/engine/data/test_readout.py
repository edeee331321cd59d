import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import r2_score

from neuroloom.engine.data.preparation import ClassTarget, NumberTarget
from neuroloom.engine.data.readout import Readout, r2

TWO, THREE = ClassTarget("ill", ("no", "yes")), ClassTarget("size", ("S", "M", "L"))


@pytest.mark.parametrize("no", [0, -1])
def test_several_class_targets_each_have_their_units(no):
    readout, answers = Readout((TWO, THREE), no=no), np.array([[0, 1], [2, 0]])
    assert readout.names == ("ill = yes", "size = S", "size = M", "size = L")
    coded = readout.coded(answers)
    assert_array_equal(coded.T, [[no, no, no, 1], [1, 1, no, no]])
    assert_array_equal(readout.answers(coded), answers)
    assert readout.score(coded, readout.coded(np.array([[0, 1], [2, 1]]))) == 0.75


def test_softmax_has_a_unit_for_each_of_two_classes():
    assert Readout((TWO,), unit_per_class=True).names == ("ill = no", "ill = yes")


def test_numbers_are_learned_scaled_and_answered_in_their_own_units():
    readout = Readout((NumberTarget("price", 100, 20), NumberTarget("age", 5, 2)))
    assert readout.coded(np.array([[140], [4]])).tolist() == [[2], [-0.5]]
    assert readout.answers(np.array([[2], [-0.5]])).tolist() == [[140], [4]]


def test_any_outputs_give_probabilities_that_agree_with_the_answer():
    outputs = np.random.default_rng(0).normal(0, 2, (4, 200))
    readout = Readout((TWO, THREE))
    for target in (0, 1):
        odds = readout.probabilities(outputs, target)
        assert odds.min() >= 0
        assert_allclose(odds.sum(0), 1)
        assert_array_equal(odds.argmax(0), readout.answers(outputs)[target])


def test_r2_is_scikit_learns_for_constant_targets_too():
    predicted, truth = np.random.default_rng(0).normal(size=(2, 4, 30))
    truth[2:] = predicted[3] = 2
    assert r2(predicted, truth) == pytest.approx(r2_score(truth.T, predicted.T))
