import numpy as np
import pytest

from neuroloom.engine import load
from neuroloom.engine.analysis.explanations import row_of
from neuroloom.engine.analysis.flow import flow


def flow_of(model, row=3):
    return flow(model.project, model.run.weights, row_of(model, row))


def test_the_last_outputs_are_the_models():
    model = load("example:iris")
    outputs = flow_of(model).outputs[model.project.network.output.id]
    assert outputs == pytest.approx(model.predict_proba(model.project.data.table)[3])


def test_a_units_output_is_its_activation_of_the_signals_and_its_bias():
    model = load("example:iris")
    found, network = flow_of(model), model.project.network
    hidden = network.hidden[0]
    [link] = network.arriving(hidden.id)
    sums = found.signals(link).sum(0) + model.run.weights[hidden.bias]
    assert found.outputs[hidden.id] == pytest.approx(hidden.activation.value(sums))


def test_only_a_scaled_number_stands_for_another():
    model = load("example:cpu")
    found, network = flow_of(model), model.project.network
    wanted = model.predict(model.project.data.table)[3]
    assert found.unscaled(network.output.id, 0) == pytest.approx(wanted)
    assert found.unscaled(network.input.id, 0) is None


def test_everything_stays_finite_with_huge_weights():
    model = load("example:cpu")
    weights = {name: np.full(each.shape, 1e300) for name, each in model.run.weights.items()}
    found = flow(model.project, weights, [1e30] * len(model.columns))
    signals = map(found.signals, model.project.network.links)
    assert all(np.isfinite(each).all() for each in (*found.outputs.values(), *signals))
