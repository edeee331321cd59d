"""Backpropagation against finite differences, and what an update may and may not touch."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.graphs import (
    ACTIVATIONS,
    hand_wired,
    key,
    mlp,
    random_graph,
    random_weights,
    with_ones,
)
from support.training import LOSSES, OPTIMISERS, PENALTIES, bare_trainer

from neuroloom.engine.network.edits import configure, connect
from neuroloom.engine.network.graph import Network
from neuroloom.engine.ops.activations import Sigmoid, Softmax
from neuroloom.engine.training.learner import Backpropagation, Learner
from neuroloom.engine.training.losses import CrossEntropy, Huber, SquaredError
from neuroloom.engine.training.objective import no_target
from neuroloom.engine.training.optimisers import Sgd
from neuroloom.engine.training.penalties import L1, L2, ElasticNet, NoPenalty
from neuroloom.engine.training.settings import Settings

ROWS = 5
ALL_LOSSES = [*LOSSES, SquaredError("sum"), SquaredError("half"), Huber(0.3)]
COSTS = [
    (NoPenalty(), lambda w: 0 * w),
    (L1(0.1), lambda w: 0.1 * np.abs(w)),
    (L2(0.1), lambda w: 0.05 * w**2),
    (ElasticNet(0.1, 0.3), lambda w: 0.03 * np.abs(w) + 0.035 * w**2),
]


def filled(network, random, rows=ROWS, weighted=True, **settings):
    """A learner with random weights, and a step with a random batch."""
    settings = Settings(**{"precision": "float64", **settings})
    learner = Learner(network, settings)
    learner.weights.load(random_weights(network, random))
    step = Backpropagation(learner, rows, weighted)
    step.inputs[...] = with_ones(random.normal(size=(rows, network.input.size)))
    units, no = network.output.size, no_target(network.output.activation, settings.loss)
    step.targets[...] = np.where(
        np.arange(units)[:, None] == random.integers(0, units, rows), 1, no
    )
    if weighted:
        step.importance[...] = random.uniform(0.2, 3, rows)
    return learner, step


def check_gradient(network, loss, random, weighted):
    """What the optimiser is handed is the gradient at the free weights."""
    penalty, cost = COSTS[random.integers(len(COSTS))]
    settings = {"loss": loss, "penalty": penalty, "optimiser": Sgd(), "learning_rate": 1}
    learner, step = filled(network, random, weighted=weighted, **settings)
    weights, free = learner.weights, learner.weights.zeros()
    links = [link for link in network.links if link.matrix in weights.shapes]
    free.load(network.movable())
    start = weights.flat.copy()

    def total(at):
        weights.flat[...] = at
        learner.seek(0, 0)  # The same units drop out each time.
        step.script.run()
        losses = learner.objective.value(step.sums, step.targets) * step.importance
        return losses.mean() + sum(cost(weights[link.matrix]).sum() for link in links)

    nudges = np.diag(free.flat) * 1e-6
    expected = [(total(start + nudge) - total(start - nudge)) / 2e-6 for nudge in nudges]
    total(start)
    learner.update.run()
    assert_allclose(learner.gradients.flat * free.flat, expected, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize("loss", ALL_LOSSES, ids=repr)
@pytest.mark.parametrize("activation", ACTIVATIONS, ids=key)
def test_gradients_of_every_activation_with_every_loss(activation, loss):
    random = np.random.default_rng(1)
    check_gradient(mlp([2, 3, 3], output=activation), loss, random, weighted=True)
    check_gradient(mlp([2, 3, 2], activation, Sigmoid()), loss, random, weighted=False)


@pytest.mark.parametrize("seed", range(60))
def test_gradients_of_random_graphs(seed):
    random = np.random.default_rng(seed)
    network = random_graph(random, ACTIVATIONS[random.integers(len(ACTIVATIONS))])
    check_gradient(network, LOSSES[seed % len(LOSSES)], random, weighted=seed % 2)


@pytest.mark.parametrize("seed", range(60))
def test_gradients_of_networks_wired_by_hand(seed):
    random = np.random.default_rng(seed)
    check_gradient(hand_wired(random), LOSSES[seed % len(LOSSES)], random, weighted=seed % 2)


@pytest.mark.parametrize("seed", range(40))
def test_gradients_with_batch_norm_and_dropout(seed):
    random = np.random.default_rng(seed)
    network = (hand_wired if seed % 2 else random_graph)(random)
    for layer in network.hidden:
        normalised, frozen = (random.random(2) < [0.7, 0.2]).tolist()
        share = float(random.choice([0, 0.3]))
        network = configure(network, layer.id, normalised=normalised, frozen=frozen, dropout=share)
    check_gradient(network, SquaredError(), random, weighted=True)


def test_gradients_of_a_steep_sigmoid_with_cross_entropy():
    network = mlp([2, 3, 2], Sigmoid(0.3), Sigmoid(4))
    check_gradient(network, CrossEntropy(), np.random.default_rng(0), weighted=False)


@pytest.mark.parametrize("penalty", PENALTIES, ids=key)
@pytest.mark.parametrize("optimiser", OPTIMISERS, ids=key)
def test_frozen_and_absent_weights_never_move(optimiser, penalty):
    random = np.random.default_rng(3)
    for _ in range(4):
        network = random_graph(random, Softmax())
        learner, step = filled(network, random, optimiser=optimiser, penalty=penalty)
        learner.moments[...] = 0.5  # As if they had been learning until now.
        before = learner.weights.copied()
        for _ in range(5):
            step.script.run()
            learner.update.run()
        for link in network.links:
            if link.matrix in before:
                moved = learner.weights[link.matrix] != before[link.matrix]
                assert not moved[~network.movable()[link.matrix]].any()
        assert (learner.weights["bias-1"] != before["bias-1"]).all()


@pytest.mark.parametrize("optimiser", OPTIMISERS, ids=key)
def test_a_stack_of_networks_learns_what_each_learns_alone(optimiser):
    for seed, loss in enumerate(LOSSES * 2):
        random = np.random.default_rng(seed)
        network = random_graph(random, ACTIVATIONS[-seed])
        settings = {"optimiser": optimiser, "loss": loss, "penalty": ElasticNet(0.01)}
        alone = [filled(network, random, **settings) for _ in range(3)]
        stack = Learner(network, Settings(precision="float64", **settings), (3,))
        together = Backpropagation(stack, ROWS, weighted=True)
        stack.weights.flat[...] = [learner.weights.flat for learner, _ in alone]
        for part in ("inputs", "targets", "importance"):
            getattr(together, part)[...] = [getattr(step, part) for _, step in alone]
        for learner, step in [*alone, (stack, together)] * 4:
            step.script.run()
            learner.update.run()
        assert_allclose(stack.weights.flat, [each.weights.flat for each, _ in alone], atol=1e-8)


@pytest.mark.parametrize("index", range(len(ACTIVATIONS)), ids=map(key, ACTIVATIONS))
def test_a_step_allocates_no_arrays(index):
    activation = ACTIVATIONS[index]
    # Links from the inputs come first, and so read them without their closing 1: with gaps.
    network = connect(mlp([150, 150, 150, 150], activation, activation), 2, 1)
    network = connect(connect(network, 0, 3), 0, 1)
    network = Network(network.layers, network.links[::-1])
    learner, step = filled(
        network,
        np.random.default_rng(0),
        rows=150,
        optimiser=OPTIMISERS[index % len(OPTIMISERS)],
        loss=LOSSES[index % len(LOSSES)],
        penalty=ElasticNet(),
    )
    tracemalloc.start()
    with np.errstate(all="ignore"):
        step.script.run()
        learner.update.run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # NumPy's own buffer for broadcasting is smaller than any layer here.
    assert peak < step.sums.nbytes / 2


def test_one_step_of_backpropagation_worked_by_hand():
    weights = {"link-0-2": [[0.1, 0.3], [0.2, 0.4]], "link-2-1": [[0.5], [-0.5]]}
    trainer = bare_trainer(
        mlp([2, 2, 1], Sigmoid(), Sigmoid()),
        weights | {"bias-1": 0, "bias-2": 0},
        np.array([[1.0, 0.0]]),
        np.array([[1.0]]),
        loss=SquaredError("half"),
        optimiser=Sgd(),
        learning_rate=0.1,
    )
    trainer.advance(1)
    run = trainer.snapshot()
    assert_allclose(run.history["train_loss"], 0.128110, atol=5e-7)
    assert_allclose(run.weights["link-2-1"][:, 0], [0.506642, -0.492732], atol=5e-7)
    assert_allclose(run.weights["link-0-2"][0], [0.101578, 0.298453], atol=5e-7)
    assert_array_equal(run.weights["link-0-2"][1], [0.2, 0.4])
    # A bias moves by the rate times its unit's delta.
    assert_allclose(run.weights["bias-1"] / 0.1, [0.126526], atol=5e-7)
    assert_allclose(run.weights["bias-2"] / 0.1, [0.015776, -0.015465], atol=5e-7)


@pytest.mark.parametrize("activation", [Sigmoid(), Softmax()], ids=key)
def test_a_confident_mistake_keeps_its_loss_and_its_gradient(activation):
    learner = Learner(mlp([1, 2], output=activation), Settings(loss=CrossEntropy()))
    learner.weights["bias-1"][...] = 500, -500
    step = Backpropagation(learner, 1)
    step.targets[...] = [[0], [1]]
    with np.errstate(over="ignore"):
        step.script.run()
    assert learner.objective.value(step.sums, step.targets).item() == 1000
    assert_array_equal(learner.gradients["bias-1"], [1, -1])
