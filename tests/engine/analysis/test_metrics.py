import math

import numpy as np
import pytest
from sklearn import metrics as reference

from neuroloom.engine.analysis.scoring import metrics


def guesses(classes):
    random = np.random.default_rng(classes)
    truth = random.integers(0, classes, 300)
    # Coarse, so that many rows tie.
    votes = random.integers(1, 5, (classes, 300)) + 2 * (truth == np.arange(classes)[:, None])
    return truth.astype(float), votes.argmax(0).astype(float), votes / votes.sum(0)


@pytest.mark.parametrize("classes", [2, 3, 7])
def test_class_metrics_match_scikit_learn(classes):
    truth, answers, probabilities = guesses(classes)
    average = "binary" if classes == 2 else "macro"
    scores = probabilities[1] if classes == 2 else probabilities.T
    shares = reference.precision_recall_fscore_support(truth, answers, average=average)
    assert list(metrics.class_metrics(truth, answers, probabilities).values()) == pytest.approx(
        [
            reference.accuracy_score(truth, answers),
            *shares[:3],
            reference.roc_auc_score(truth, scores, multi_class="ovr"),
        ]
    )
    each = reference.precision_recall_fscore_support(truth, answers)
    np.testing.assert_allclose(metrics.per_class(truth, answers, classes), each)
    matrix = reference.confusion_matrix(truth, answers)
    assert (metrics.confusion(truth, answers, classes) == matrix).all()


def test_roc_matches_scikit_learn():
    truth, _, probabilities = guesses(2)
    curve = reference.roc_curve(truth, probabilities[1], drop_intermediate=False)
    np.testing.assert_allclose(metrics.roc(truth == 1, probabilities[1]), curve)


def test_classes_that_never_occur_do_not_lower_the_mean():
    truth, answers = np.array([0.0, 0, 1, 1]), np.array([0.0, 2, 1, 1])
    found = metrics.class_metrics(truth, answers, np.full((5, 4), 0.2))
    assert found["f1"] == pytest.approx(reference.f1_score(truth, answers, average="macro"))


def test_an_unknown_class_is_always_wrong():
    truth, answers = np.array([1.0, -1, 0, -1]), np.array([1.0, 1, 0, 0])
    found = metrics.class_metrics(truth, answers, np.array([1 - answers, answers]))
    assert (found["accuracy"], found["precision"], found["recall"]) == (0.5, 0.5, 1)
    assert metrics.confusion(truth, answers, 2).tolist() == [[1, 0], [0, 1]]


def test_one_class_alone_has_no_auc():
    assert math.isnan(metrics.class_metrics(np.ones(3), np.ones(3), np.ones((2, 3)) / 2)["auc"])


def test_number_metrics_match_scikit_learn():
    truth, noise = np.random.default_rng(0).normal(50, 9, (2, 200))
    pair = truth, truth + noise - 48
    assert metrics.number_metrics(*pair) == pytest.approx(
        {
            "r2": reference.r2_score(*pair),
            "rmse": reference.root_mean_squared_error(*pair),
            "mae": reference.mean_absolute_error(*pair),
        }
    )
