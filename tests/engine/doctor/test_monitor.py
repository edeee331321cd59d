import numpy as np
from support.clinic import after, fresh, shapes

from neuroloom.engine.doctor.monitor import Monitor
from neuroloom.engine.doctor.vitals import Stethoscope
from neuroloom.engine.project.examples import example


def test_gradients_are_those_worked_by_hand():
    model = after(shapes(sizes=[3]), 2)
    w, rows = model.run.weights, model.project.task().train
    hidden = np.tanh(rows.inputs[:, :-1] @ w["link-0-2"] + w["bias-2"])
    last = 1 / (1 + np.exp(-hidden @ w["link-2-1"] - w["bias-1"])) - rows.targets.T
    first = last @ w["link-2-1"].T * (1 - hidden**2)
    reading = Monitor().read(model)
    assert reading.names == ("Hidden 1", "Output")
    assert np.allclose(reading.gradients, [np.sqrt(np.mean(d**2)) for d in (first, last)], 1e-4)
    assert reading.sums.counts[0].sum() == reading.outputs.counts[0].sum() == 3 * 280


def test_guessing_costs_the_entropy_of_the_classes():
    assert np.isclose(Stethoscope(example("circle")).guessing, np.log(2), atol=1e-3)
    assert np.isclose(Stethoscope(example("iris")).guessing, np.log(3), atol=1e-3)
    assert np.isclose(Stethoscope(example("cpu")).guessing, 1, atol=0.01)


def test_there_is_no_gradient_to_show_under_a_learning_rule():
    assert Monitor().read(fresh(example("and-gate"))) is None
