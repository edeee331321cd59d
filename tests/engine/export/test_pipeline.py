"""The recorded formulas, worked out with NumPy, lead from raw columns to Neuroloom's answers."""

import numpy as np
import pytest
from support.calculators import mixed, with_random_weights

from neuroloom.engine import load
from neuroloom.engine.data.features import positions
from neuroloom.engine.export.pipeline import Cells, Pipeline, folded
from neuroloom.engine.export.sample import Sample
from neuroloom.engine.network.edits import configure
from neuroloom.engine.network.lowering import lower
from neuroloom.engine.ops import expression
from neuroloom.engine.ops.activations import Softmax
from neuroloom.engine.ops.parameters import Parameters
from neuroloom.engine.ops.program import Forward
from neuroloom.engine.project.edits import with_network

EXAMPLES = "iris circle cpu credit-ratio categories xor-by-hand mnist-tiny mnist-autoencoder"
EXAMPLES += " sunspots memory text gan-ring gan-digits cartpole"


def worked_out(pipeline, table):
    def cells(meaning):
        source = next(each for each in pipeline.columns if each.name == meaning.column)
        column = table[source.name]
        values = positions(column, source.labels) if source.type == "category" else column.values
        return values if meaning.part is None else values[:, meaning.part]

    def computed(formula, symbol):
        def step(name, operands):
            return (getattr(expression, name, None) or getattr(np, name))(*operands)

        with np.errstate(all="ignore"):
            return folded(formula, symbol, lambda x: x[:, None] if x.ndim else x, step)

    inputs = np.stack([computed(formula, cells) for formula in pipeline.inputs], 1)
    rows = np.column_stack([inputs.reshape(table.rows, -1), np.ones(table.rows)])
    network = pipeline.model.project.network
    program = lower(network)
    weights = Parameters.of(program.shapes, pipeline.model.run.weights, float)
    outputs = Forward(program, weights, rows).value(program.output)
    outputs = outputs.reshape(len(network.output.answers), -1)

    def units(meaning):
        return cells(meaning).T if isinstance(meaning, Cells) else outputs[meaning.span]

    answers = [computed(formula, units) for formula in pipeline.answers]
    if pipeline.model.project.readout.classifies:
        answers = [np.vstack([1 - each, each]) if len(each) == 1 else each for each in answers]
    wanted = network.output.wanted
    found = np.moveaxis(np.vstack(answers).reshape(-1, *wanted, table.rows), -1, 0)
    return found.mT if len(wanted) == 1 else found


@pytest.mark.parametrize("name", EXAMPLES.split())
@pytest.mark.parametrize("with_rows", [True, False])
def test_the_formulas_give_the_models_answers(name, with_rows):
    model = load(f"example:{name}")
    pipeline = Pipeline(model if with_rows else model.without_rows())
    sample = Sample.of(pipeline)
    assert sample.difference(worked_out(pipeline, sample.table)) < 1e-6
    assert sample.difference(sample.answers * 1.01 + 0.01) > 1e-3


def test_each_targets_probabilities_add_up_to_1_under_a_softmax_over_two_targets():
    before = mixed().project
    after = with_network(before, configure(before.network, 1, activation=Softmax()))
    sample = Sample.of(pipeline := Pipeline(with_random_weights(after.data, after.network)))
    found = worked_out(pipeline, sample.table)
    assert found.sum(1) == pytest.approx(2) and sample.difference(found) < 1e-6
