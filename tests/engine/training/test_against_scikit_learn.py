"""From equal weights and batches, a run matches scikit-learn's MLP step for step."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neural_network import MLPClassifier, MLPRegressor
from support.graphs import key, mlp
from support.training import bare_trainer

from neuroloom.engine.ops.activations import Linear, Relu, Sigmoid, Softmax, Tanh
from neuroloom.engine.training.losses import CrossEntropy, SquaredError
from neuroloom.engine.training.optimisers import Momentum, Nesterov, Sgd
from neuroloom.engine.training.penalties import L2

ROWS, BATCH = 23, 5
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(ROWS, 4))
CLASSES, TAGS = X[:, :3].argmax(1), (X[:, :3] > 0).astype(int)
NUMBERS = np.sin(X[:, :2] * 2)
# Each with its hidden and output activations, its targets for scikit-learn, and for us.
TASKS = {
    "binary": (Tanh(), Sigmoid(), TAGS[:, 0], TAGS[:, :1]),
    "multi-class": (Relu(), Softmax(), CLASSES, np.eye(3)[CLASSES]),
    "multi-label": (Sigmoid(), Sigmoid(), TAGS, TAGS),
    "regression": (Relu(), Linear(), NUMBERS[:, 0], NUMBERS[:, :1]),
    "two numbers": (Tanh(), Linear(), NUMBERS, NUMBERS),
}


def peer_for(hidden, output, optimiser, y):
    peer = (MLPRegressor if output == Linear() else MLPClassifier)(
        hidden_layer_sizes=(5, 3),
        activation=hidden.key().replace("sigmoid", "logistic"),
        solver="sgd",
        learning_rate_init=0.05,
        momentum=getattr(optimiser, "momentum", 0),
        nesterovs_momentum=isinstance(optimiser, Nesterov),
        shuffle=False,
        random_state=0,
    )
    # It draws its weights only in a first step, whose speed must then be forgotten.
    classes = (
        {} if output == Linear() else {"classes": np.arange(3) if y.ndim > 1 else np.unique(y)}
    )
    peer.partial_fit(X, y, **classes)
    del peer._optimizer
    return peer


def weights_of(peer):
    weights = {}
    for i, (source, target) in enumerate(pairwise([0, 2, 3, 1])):
        weights[f"link-{source}-{target}"] = peer.coefs_[i].copy()
        weights[f"bias-{target}"] = peer.intercepts_[i].copy()
    return weights


@pytest.mark.parametrize("strength", [0, 0.02])
@pytest.mark.parametrize("optimiser", [Sgd(), Momentum(), Nesterov()], ids=key)
@pytest.mark.parametrize("task", TASKS)
def test_every_step_matches(task, optimiser, strength):
    hidden, output, y, targets = TASKS[task]
    peer = peer_for(hidden, output, optimiser, y)
    trainer = bare_trainer(
        mlp([4, 5, 3, targets.shape[1]], hidden, output),
        weights_of(peer),
        X,
        targets,
        loss=SquaredError("half") if output == Linear() else CrossEntropy(),
        optimiser=optimiser,
        penalty=L2(strength),
        learning_rate=0.05,
        batch_size=BATCH,
    )
    for _ in range(3):
        total = 0
        for start in range(0, ROWS, BATCH):
            rows = slice(start, start + BATCH)
            # Its penalty is shared out over the rows of a batch; ours is the same for any batch.
            peer.alpha = strength * len(X[rows])
            peer.partial_fit(X[rows], y[rows])
            total += peer.loss_ * len(X[rows])
            trainer.advance(1)
            run = trainer.snapshot()
            for name, expected in weights_of(peer).items():
                assert_allclose(run.weights[name], expected, rtol=0, atol=1e-13)
        # Its loss includes the penalty, and is a mean over several numbers.
        if not strength and task != "two numbers":
            assert run.history["train_loss"][-1] == pytest.approx(total / ROWS, abs=1e-13)
