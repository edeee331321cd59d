"""From equal weights and batches, a run matches PyTorch step for step."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.graphs import ACTIVATIONS, key, mlp, random_weights
from support.training import LOSSES, OPTIMISERS, bare_trainer

from neuroloom.engine.network.edits import configure
from neuroloom.engine.ops.activations import Relu, Sigmoid, Softmax, Step
from neuroloom.engine.training.losses import CrossEntropy, Hinge, SquaredError
from neuroloom.engine.training.optimisers import Adam, AdamW, Rmsprop
from neuroloom.engine.training.rules import Rule

torch = pytest.importorskip("torch")
torch.set_num_threads(1)
F = torch.nn.functional

ROWS, BATCH, RATE = 23, 5, 0.01
DESCENDING = [each for each in OPTIMISERS if not isinstance(each, Rule)]
FUNCTIONS = {
    "linear": lambda x: x,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "relu": F.relu,
    "leaky_relu": F.leaky_relu,
    "elu": F.elu,
    "gelu": lambda x: F.gelu(x, approximate="tanh"),
    "softplus": F.softplus,
    "sine": torch.sin,
    "softmax": lambda x: F.softmax(x, dim=1),
}


def peer_loss(loss, output, sums, t):
    y = FUNCTIONS[output.key()](sums)
    if loss == CrossEntropy() and output == Softmax():
        return F.cross_entropy(sums, t)
    if loss == CrossEntropy():
        return F.binary_cross_entropy(y, t, reduction="sum") / len(t)
    if loss == Hinge():
        return F.relu(1 - y * t).sum(1).mean()
    plain = {"squared_error": F.mse_loss, "absolute_error": F.l1_loss, "huber": F.huber_loss}
    return plain[loss.key()](y, t)


def peer_optimiser(optimiser, weights):
    wires = [values for name, values in weights.items() if name.startswith("link")]
    biases = [values for name, values in weights.items() if name.startswith("bias")]
    groups = [{"params": wires}, {"params": biases, "weight_decay": 0}]
    match optimiser:
        case AdamW(beta1, beta2, decay):
            return torch.optim.AdamW(groups, RATE, (beta1, beta2), weight_decay=decay)
        case Adam(beta1, beta2):
            return torch.optim.Adam(groups, RATE, (beta1, beta2))
        case Rmsprop(memory):
            return torch.optim.RMSprop(groups, RATE, memory)
    momentum = getattr(optimiser, "momentum", 0)
    return torch.optim.SGD(groups, RATE, momentum, nesterov=optimiser.key() == "nesterov")


def compare(hidden, output, loss, optimiser, precision="float64", tolerance=1e-11):
    random, network = np.random.default_rng(0), mlp([4, 6, 3], hidden, output)
    x = random.normal(size=(ROWS, 4)).astype(precision)
    t = np.eye(3, dtype=precision)[x[:, :3].argmax(1)]
    t = 2 * t - 1 if loss == Hinge() else t
    start = random_weights(network, random)
    settings = {"loss": loss, "optimiser": optimiser, "precision": precision}
    trainer = bare_trainer(network, start, x, t, learning_rate=RATE, batch_size=BATCH, **settings)
    w = {name: torch.tensor(v.astype(precision), requires_grad=True) for name, v in start.items()}
    peer = peer_optimiser(optimiser, w)
    for _ in range(6):
        total = 0
        for inputs, targets in zip(*(torch.tensor(a).split(BATCH) for a in (x, t)), strict=True):
            middle = FUNCTIONS[hidden.key()](inputs @ w["link-0-2"] + w["bias-2"])
            value = peer_loss(loss, output, middle @ w["link-2-1"] + w["bias-1"], targets)
            peer.zero_grad()
            value.backward()
            peer.step()
            total += value.item() * len(inputs)
            trainer.advance(1)
            run = trainer.snapshot()
            for name, expected in w.items():
                assert_allclose(run.weights[name], expected.detach(), rtol=0, atol=tolerance)
        assert run.history["train_loss"][-1] == pytest.approx(total / ROWS, abs=tolerance)


@pytest.mark.parametrize(("precision", "tolerance"), [("float64", 1e-13), ("float32", 2e-6)])
@pytest.mark.parametrize(
    "optimiser", [*DESCENDING, Adam(0.5, 0.9), AdamW(decay=0.5), Rmsprop(0.9)], ids=repr
)
def test_every_optimiser(optimiser, precision, tolerance):
    compare(Relu(), Softmax(), CrossEntropy(), optimiser, precision, tolerance)


@pytest.mark.parametrize("activation", [each for each in ACTIVATIONS if each != Step()], ids=key)
def test_every_activation(activation):
    compare(activation, activation, SquaredError(), Adam())


@pytest.mark.parametrize("loss", LOSSES, ids=key)
def test_every_loss(loss):
    compare(Relu(), Sigmoid() if loss == CrossEntropy() else ACTIVATIONS[0], loss, Adam())


def test_batch_norm_and_clipping():
    random, network = np.random.default_rng(0), configure(mlp([4, 6, 3]), 2, normalised=True)
    x, t = random.normal(size=(21, 4)), random.normal(size=(21, 3))
    start = random_weights(network, random)
    settings = {"loss": SquaredError(), "optimiser": Adam(), "learning_rate": RATE, "clip": 1.5}
    trainer = bare_trainer(network, start, x, t, batch_size=BATCH, **settings)
    statistics = {name: torch.tensor(start[name]) for name in ("mean-2", "variance-2")}
    w = {n: torch.tensor(v, requires_grad=True) for n, v in start.items() if n not in statistics}
    peer = torch.optim.Adam(w.values(), RATE)

    def loss(inputs, targets, training):
        learned = w["scale-2"], w["bias-2"]
        sums = F.batch_norm(inputs @ w["link-0-2"], *statistics.values(), *learned, training)
        return F.mse_loss(sums.tanh() @ w["link-2-1"] + w["bias-1"], targets)

    for _ in range(6):
        for batch in zip(*(torch.tensor(a).split([5, 5, 5, 6]) for a in (x, t)), strict=True):
            peer.zero_grad()
            loss(*batch, training=True).backward()
            torch.nn.utils.clip_grad_norm_(w.values(), 1.5)
            peer.step()
        trainer.advance(4)
    for name, expected in (w | statistics).items():
        assert_allclose(trainer.snapshot().weights[name], expected.detach(), atol=1e-6)
    predicted = loss(torch.tensor(x), torch.tensor(t), training=False).item()
    assert trainer.measures()["train_loss"] == pytest.approx(predicted)
