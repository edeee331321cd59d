"""Each fault is provoked, is the only thing named, and is helped by its remedy."""

import re
from dataclasses import replace

import numpy as np
import pytest
from support.clinic import after, finished, fresh, held_out, incomes, rare_illness, shapes, titles

from neuroloom.engine.data.splits import Part
from neuroloom.engine.doctor.diagnosis import Doctor
from neuroloom.engine.network.edits import configure
from neuroloom.engine.network.links import Neuron
from neuroloom.engine.network.weights import Uniform, Zero
from neuroloom.engine.ops.activations import Linear, Relu, Sigmoid
from neuroloom.engine.project.edits import with_network, with_settings
from neuroloom.engine.project.examples.pitfalls import PITFALLS
from neuroloom.engine.project.model import Model
from neuroloom.engine.training.optimisers import Adam
from neuroloom.engine.training.penalties import L2

# The title, the project, and the epochs by which the fault shows.
FAULTS = [
    ("Dead ReLUs", PITFALLS["dying-relu"][1], 60),
    ("Saturation", lambda: shapes(sizes=[8, 8], initialiser=Uniform(10)), 0),
    ("Vanishing gradients", lambda: shapes("circle", [8] * 6, Sigmoid()), 0),
    ("Vanishing gradients", lambda: shapes(sizes=[8] * 4, initialiser=Uniform(0.05)), 0),
    ("Exploding gradients", lambda: shapes("circle", [8] * 6, Relu(), initialiser=Uniform(3)), 0),
    ("Rate too high", lambda: shapes(learning_rate=10), 15),
    ("Rate too high", lambda: shapes("line", [], learning_rate=1), 5),
    ("Rate too low", lambda: shapes(learning_rate=1e-5, optimiser=Adam()), 70),
    ("Underfitting", lambda: shapes("xor", []), 100),
    ("Underfitting", lambda: shapes(sizes=[1], learning_rate=0.1), 150),
    ("Underfitting", lambda: shapes(penalty=L2(0.3)), 100),
    ("Unscaled inputs", incomes, 0),
    ("Stacked linear layers", lambda: shapes("circle", [4, 4, 4], Linear()), 0),
    ("Symmetric start", lambda: shapes(initialiser=Zero()), 0),
]


@pytest.mark.parametrize(("title", "build", "epochs"), FAULTS, ids=[each[0] for each in FAULTS])
def test_a_fault_is_named_and_its_remedy_raises_the_validation_score(title, build, epochs):
    ill = after(build(), epochs)
    (finding,) = Doctor().examine(ill)
    assert finding.title == title and any(letter.isdigit() for letter in finding.evidence)
    cured = finding.remedies[0].applied(ill)
    assert not cured.run.trained
    cured = after(cured.project, 80)
    assert held_out(cured) > max(0.8, held_out(after(ill.project, 80)) + 0.15)
    assert titles(cured) == []


def test_dead_units_are_named_one_by_one_with_the_rate_that_killed_them():
    ill = after(PITFALLS["dying-relu"][1](), 60)
    (finding,) = Doctor().examine(ill)
    layer, weights = ill.project.network.hidden[0], ill.run.weights
    inputs = ill.project.task().train.inputs[:, :-1]
    silent = (inputs @ weights[f"link-0-{layer.id}"] + weights[layer.bias] <= 0).all(0)
    expected = {Neuron(layer.id, key) for key in np.array(layer.units)[silent]}
    assert expected and {unit for unit in finding.units if unit.layer == layer.id} == expected
    assert "rate 0.3" in finding.evidence
    assert held_out(after(finding.remedies[1].applied(ill).project, 200)) > 0.8


def test_weights_that_have_grown_into_saturation_are_reset():
    model = after(shapes(sizes=[8]), 40)
    grown = {**model.run.weights, "link-0-2": fresh(model.project).run.weights["link-0-2"] * 300}
    ill = fresh(model.project)
    trainer = ill.project.trainer(replace(ill.run, weights=grown))
    trainer.advance(1000)
    ill = Model(ill.project, trainer.snapshot())
    (finding,) = Doctor().examine(ill)
    assert (finding.title, finding.layers) == ("Saturation", (2,))
    assert held_out(after(finding.remedies[0].applied(ill).project, 40)) > held_out(ill) + 0.15


def test_both_remedies_for_overfitting_lower_the_validation_loss():
    ill = finished(PITFALLS["random-labels"][1](), 200)
    (finding,) = Doctor().examine(ill)
    assert finding.title == "Overfitting" and len(finding.remedies) == 2
    for remedy in finding.remedies:
        loss = remedy.applied(ill).trained().scores()["validation"]["loss"]
        assert loss < ill.scores()["validation"]["loss"] / 2


def test_class_weights_find_the_rare_class():
    def recall(model):
        data = model.project.data
        rows = data.table.take(data.rows(Part.VALIDATION))
        return np.mean(model.predict(rows)[rows["y"].values == 0] == "ill")

    ill = finished(rare_illness(), 40)
    (finding,) = Doctor().examine(ill)
    assert finding.title == "Unbalanced classes" and "40 of the 800" in finding.evidence
    cured = finding.remedies[0].applied(ill).trained()
    assert recall(ill) <= 0.2 and recall(cured) >= 0.6
    foreseen = int(re.search(r"accuracy from 9\d% to about (\d+)%", finding.evidence)[1]) / 100
    assert foreseen == pytest.approx(cured.scores()["train"]["accuracy"], abs=0.06)
    assert titles(cured) == []


def test_only_the_input_that_is_out_of_scale_is_marked():
    assert Doctor().examine(fresh(incomes()))[0].units == (Neuron(0, "income"),)


def test_good_kept_weights_do_not_hide_a_rate_that_is_too_high():
    ill = finished(with_settings(shapes(learning_rate=10), patience=20), 100)
    lucky = after(shapes(), 15).run.weights
    run = replace(ill.run, weights=lucky, best=replace(ill.run.best, epoch=3, weights=lucky))
    (finding,) = Doctor().examine(Model(ill.project, run))
    usual = np.median(run.history["train_loss"][4:])
    assert finding.title == "Rate too high" and f"hovered at {usual:.2g}," in finding.evidence


def test_what_adam_gains_is_not_credited_to_size():
    ill = after(shapes("spirals", [16, 16], learning_rate=0.01), 110)
    (finding,) = Doctor().examine(ill)
    cured = finding.remedies[0].applied(ill).project
    assert finding.title == "Slow training" and cured.network == ill.project.network
    assert held_out(after(cured, 110)) > held_out(ill) + 0.2


def test_the_evidence_follows_a_layer_that_is_renamed():
    doctor, ill = Doctor(), fresh(shapes("circle", [8] * 6, Sigmoid()))
    first = ill.project.network.hidden[0]
    assert f"“{first.name}”" in doctor.examine(ill)[0].evidence
    project = with_network(ill.project, configure(ill.project.network, first.id, name="Front"))
    assert "“Front”" in doctor.examine(Model(project, ill.run))[0].evidence
