import numpy as np
import pytest
from support.training import dataset, table

from neuroloom.engine import load
from neuroloom.engine.analysis.response import Probe
from neuroloom.engine.data.splits import Part
from neuroloom.engine.network.links import Neuron
from neuroloom.engine.ops.activations import Sigmoid
from neuroloom.engine.project.examples.slides import chain_by_hand
from neuroloom.engine.training.settings import Settings


@pytest.mark.parametrize(("unit", "total"), [("1", 23.4), ("2", 8.2)])
def test_unscaled_inputs_saturate_the_units_of_the_survival_example(unit, total):
    data = dataset(table(age=[34, 0], sex=[2, 0], stage=[4, 0], y=list("ab")), scaling="none")
    layers = [(0.6, 0.1, 0.7, 0), (0.2, 0.3, 0.2, 0)], [(0.5, 0.8, 0)]
    project = chain_by_hand(data, layers, Sigmoid(), Settings())
    response = Probe(project, Neuron(2, unit)).response(project.fresh_run().weights)
    assert response.rows.sums == pytest.approx([total, 0])
    assert response.rows.flat.tolist() == [True, False]
    assert response.curve.slopes.max() == pytest.approx(0.25) and response.span[1] > total


def test_the_dots_of_a_softmax_unit_are_its_true_outputs():
    model = load("example:iris")
    data, output = model.project.data, model.project.network.output
    rows = Probe(model.project, Neuron(output.id, output.units[1])).response(model.run.weights).rows
    shares = model.predict_proba(data.table.take(data.rows(Part.TRAIN)))[:, 1]
    assert np.allclose(rows.outputs, shares) and np.allclose(rows.slopes, shares * (1 - shares))
