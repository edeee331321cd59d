import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.utils.class_weight import compute_sample_weight
from support.graphs import ACTIVATIONS, dense, key
from support.training import LOSSES, clouds, dataset, project, table, trained

from neuroloom.engine.basics import Refusal
from neuroloom.engine.data.splits import Part
from neuroloom.engine.network import edits as graph
from neuroloom.engine.ops.activations import Linear, Relu, Softmax, Softplus, Tanh
from neuroloom.engine.project.edits import with_network, with_settings
from neuroloom.engine.project.model import Model
from neuroloom.engine.training.losses import CrossEntropy, Hinge

X = np.linspace(-1, 1, 40)
CLASSES, NUMBERS = project(clouds()), project(dataset(table(x=X, y=X)))


def ending_in(drawn, activation, loss=None):
    drawn = with_network(drawn, graph.configure(drawn.network, 1, activation=activation))
    return with_settings(drawn, loss=loss or drawn.settings.loss)


def briefs(drawn):
    return [(problem.layer, problem.brief, problem.blocks) for problem in drawn.problems]


def test_class_weights_are_scikit_learns():
    data = dataset(table(x=X, y=[*"a" * 25, *"b" * 10, *"c" * 4, None]), balance=True)
    expected = compute_sample_weight("balanced", data.table["y"].values[data.rows(Part.TRAIN)])
    assert_allclose(project(data).task().train.importance[0], expected, rtol=1e-6)


@pytest.mark.parametrize(("balance", "odds"), [(False, 0.1), (True, 0.5)])
def test_class_weights_even_the_odds(balance, odds):
    data = dataset(table(x=[0] * 20, y=list("a" * 18 + "bb")), balance=balance, validation=0)
    drawn = project(data, [], batch_size=0, learning_rate=0.1)
    model = Model(drawn, trained(drawn, 300))
    assert model.predict_proba(table(x=[0]))[0, 1] == pytest.approx(odds, abs=1e-3)


def test_classes_named_1_2_and_10_are_predicted_by_name():
    x = [0, 1, 2] * 10
    for names in (["1", "2", "10"], [1, 2, 10]):
        drawn = project(dataset(table(x=x, y=names * 10), task="classification"), learning_rate=0.1)
        assert set(drawn.network.output.units) == {"y = 1", "y = 2", "y = 10"}
        assert Model(drawn, trained(drawn, 150)).predict(table(x=x[:3])).tolist() == names


def test_several_targets_are_learned_together_in_their_own_units():
    data = dataset(table(x=X, p=1e6 + 1e4 * X, q=-1e-3 * X), targets=("p", "q"))
    drawn = project(data, [], learning_rate=0.05)
    predicted = Model(drawn, trained(drawn, 600)).predict(table(x=[0.5]))
    assert_allclose(predicted, [[1_005_000, -5e-4]], rtol=1e-4)


@pytest.mark.parametrize("loss", LOSSES, ids=key)
@pytest.mark.parametrize("activation", ACTIVATIONS, ids=key)
def test_any_output_with_any_loss_can_tell_classes_apart_or_is_pointed_out(activation, loss):
    data = dataset(table(x=np.sign(X), y=["ab"[int(x > 0)] for x in X]), validation=0)
    drawn = ending_in(project(data, [], batch_size=0, learning_rate=0.05), activation, loss)
    if activation.key() == "step":
        assert (1, "Step has no slope", True) in briefs(drawn)
        return
    start = drawn.fresh_run()
    # From here no unit is dead, and none is right.
    start.weights["link-0-1"][...], start.weights["bias-1"][...] = 0, 0.5
    score = trained(drawn, 40, start).history["train_score"][-1]
    assert score == 1 or briefs(drawn) == [(1, "Loss does not fit", False)]


def test_loose_ends_are_shown_on_their_layers():
    assert briefs(CLASSES) == briefs(NUMBERS) == []
    loose = graph.add_layer(CLASSES.network, dense(2))
    for network, brief in (
        (loose, "Needs links in and out"),
        (graph.connect(loose, 3, 1), "Needs a link in"),
        (graph.connect(loose, 0, 3), "Needs a link out"),
    ):
        drawn = with_network(CLASSES, network)
        assert briefs(drawn) == [(3, brief, False)]
        assert trained(drawn, 5).weights.keys() == network.blocks().keys()
    broken = with_network(CLASSES, graph.disconnect(CLASSES.network, [(2, 1)]))
    assert briefs(broken) == [(1, "Needs a link in", True), (2, "Needs a link out", False)]
    with pytest.raises(Refusal, match="Nothing leads from “Inputs” to “Output”"):
        broken.trainer(broken.fresh_run())


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        (project(clouds(), [1], Softmax()), (2, "Always gives 1", False)),
        (ending_in(CLASSES, Linear()), (1, "Loss does not fit", False)),
        (ending_in(CLASSES, Relu(), Hinge()), (1, "Loss does not fit", False)),
        (ending_in(CLASSES, Softplus(), Hinge()), (1, "Loss does not fit", False)),
        (ending_in(NUMBERS, Softmax()), (1, "Softmax does not fit", True)),
        (ending_in(NUMBERS, Linear(), CrossEntropy()), (1, "Loss does not fit", True)),
        (ending_in(NUMBERS, Tanh()), (1, "Limited range", False)),
    ],
)
def test_choices_that_do_not_fit_are_pointed_out(drawn, expected):
    assert briefs(drawn) == [expected]
