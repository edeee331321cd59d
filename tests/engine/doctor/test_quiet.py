"""What the doctor leaves alone."""

from dataclasses import replace

import numpy as np
import pytest
from support.clinic import after, finished, fresh, incomes, shapes, titles
from support.training import SIMPLE, clouds, project

from neuroloom.engine.data.splits import Part
from neuroloom.engine.data.table import Table
from neuroloom.engine.doctor.diagnosis import Doctor
from neuroloom.engine.doctor.monitor import Monitor
from neuroloom.engine.network import edits, neurons
from neuroloom.engine.network.links import Neuron
from neuroloom.engine.ops.activations import Linear, Relu, Sigmoid
from neuroloom.engine.project.edits import with_network, with_settings
from neuroloom.engine.project.examples import example
from neuroloom.engine.project.examples.pitfalls import PITFALLS
from neuroloom.engine.project.model import Model
from neuroloom.engine.training.penalties import L1

ILL_ON_PURPOSE = {"linear-layers", "deep-sigmoid", "dying-relu", "random-labels"}


@pytest.mark.parametrize("name", [name for name in SIMPLE if name not in ILL_ON_PURPOSE])
def test_a_healthy_example_raises_nothing_from_epoch_0_on(name):
    healthy = example(name)
    for seed in range(3):
        model, doctor = fresh(with_settings(healthy, seed=seed)), Doctor()
        assert doctor.examine(model) == ()
        if model.project.obstacle:
            continue
        trainer = model.project.trainer(model.run)
        for epochs in (1, 3, 8, 56)[: 4 if seed == 0 else 2]:
            trainer.advance(epochs * trainer.batches_an_epoch)
            assert doctor.examine(Model(model.project, trainer.snapshot())) == ()


def test_noise_is_not_underfitting():
    assert titles(after(project(clouds(300), batch_size=20), 250)) == []


def test_a_run_that_was_cut_short_has_no_fault():
    assert titles(finished(shapes(), 3)) == []


def test_early_stopping_needs_no_warning_of_overfitting():
    guarded = with_settings(PITFALLS["random-labels"][1](), patience=500)
    assert titles(after(guarded, 100)) == []


def test_units_that_are_off_are_not_dead():
    quiet = shapes("circle", [8], Relu())
    network = quiet.network
    for key in "12345678":
        network = neurons.configure_unit(network, Neuron(2, key), off=True)
    assert titles(after(with_network(quiet, network), 5)) == []


def test_frozen_layers_need_no_gradient():
    deep = shapes("circle", [8] * 6, Sigmoid())
    network = deep.network
    for layer in network.hidden[:5]:
        network = edits.configure(network, layer.id, frozen=True)
    assert titles(fresh(with_network(deep, network))) == []


def test_a_linear_bottleneck_is_meant():
    narrow = shapes(sizes=[1, 4])
    network = edits.configure(narrow.network, 2, activation=Linear())
    assert titles(fresh(with_network(narrow, network))) == []


def test_test_rows_play_no_part():
    plain = incomes(scaling="standard", test=0.3)
    data = plain.data
    income, *others = data.table.columns
    spoilt = replace(income, values=np.where(data.parts == Part.TEST, 1e30, income.values))
    other = replace(plain, data=replace(data, table=Table((spoilt, *others))))
    first, second = (Monitor().read(after(each, 3)) for each in (plain, other))
    assert np.array_equal(first.gradients, second.gradients)
    assert titles(after(other, 3)) == []


def test_examining_changes_no_weight_not_even_running_statistics():
    model = after(PITFALLS["batch-norm"][1](), 3)
    before = {name: values.copy() for name, values in model.run.weights.items()}
    Doctor().examine(model), Monitor().read(model)
    assert all(np.array_equal(before[name], each) for name, each in model.run.weights.items())


def test_answers_that_are_right_but_cautious_are_not_underfitting():
    model = after(shapes(learning_rate=0.003, penalty=L1(0.01)), 330)
    assert model.scores()["train"]["accuracy"] > 0.97 and model.scores()["train"]["loss"] > 0.2
    assert titles(model) == []
