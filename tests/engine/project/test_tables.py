import numpy as np
import pytest

from neuroloom.engine import load
from neuroloom.engine.analysis.rows import Listing, next_row
from neuroloom.engine.basics import Refusal
from neuroloom.engine.data import cells, logic
from neuroloom.engine.data.handmade import truth_table
from neuroloom.engine.data.readers import read_pasted
from neuroloom.engine.network import layout
from neuroloom.engine.network.edits import configure, copy, paste, rename
from neuroloom.engine.network.links import Neuron
from neuroloom.engine.ops.activations import Step
from neuroloom.engine.project import tables
from neuroloom.engine.project.draft import Draft
from neuroloom.engine.project.edits import run_after, with_network, with_settings
from neuroloom.engine.project.examples import example
from neuroloom.engine.project.examples.slides import gate
from neuroloom.engine.project.model import Model
from neuroloom.engine.project.proposal import propose
from neuroloom.engine.training.rules import Hebb


def answers(project, run=None):
    return Listing(project).answers((run or project.fresh_run()).weights)


def outputs(project):
    return answers(project).outputs[0].tolist()


def trained(project, batches):
    trainer = project.trainer(project.fresh_run())
    trainer.advance(batches)
    return trainer.snapshot()


def flat(run):
    return np.concatenate([each.ravel() for each in run.weights.values()]).tolist()


@pytest.mark.parametrize(
    ("name", "usual", "strict"),
    [
        ("and-gate", [0, 0, 0, 1], [0, 0, 0, 0]),
        ("or-gate", [0, 1, 1, 1], [0, 0, 0, 1]),
        ("not-gate", [1, 0], [0, 0]),
    ],
)
def test_the_gates_under_both_ties(name, usual, strict):
    project = example(name)
    network = configure(project.network, project.network.output.id, activation=Step(">"))
    assert (outputs(project), outputs(with_network(project, network))) == (usual, strict)


def test_gates_of_four_and_a_tie_of_decimals():
    assert answers(gate("", [0] * 15 + [1], [(1, 1, 1, 1, 4)])).right.all()
    assert answers(gate("", [0] + [1] * 15, [(1, 1, 1, 1, 1)])).right.all()
    assert answers(gate("", [0, 0, 0, 1], [(0.7, 0.9, 1.6)])).right.all()


def test_xor_by_hand():
    found = answers(example("xor-by-hand"))
    assert {k: list(v) for k, v in found.hidden.items()} == {"h1": [0, 0, 1, 0], "h2": [0, 1, 0, 0]}
    assert list(found.outputs[0]) == [0, 1, 1, 0]


def test_one_mistake_is_mended_in_two_steps():
    project = example("four-inputs")
    steps = [answers(project, trained(project, count)) for count in range(3)]
    assert [each.sums[0] for each in steps] == pytest.approx([0.5, 0.8, 1.1])
    assert [each.right[0] for each in steps] == [False, False, True]
    other = answers(tables.with_table(project, cells.with_cell(project.data, 0, "x2", 0)))
    assert (other.sums[0], other.outputs[0, 0]) == (1.5, 1)


def test_categories_are_one_input_each_or_one_ordered_input():
    project = example("categories")
    assert list(answers(project).sums) == [3, 2, 2, 2, 1, 1, 1, 0, 0]
    assert outputs(project) == [1, 1, 1, 1, 0, 0, 0, 0, 0]
    data = cells.with_cell(cells.with_order(project.data, "colour", True), 8, "colour", "green")
    assert list(data.preparation.inputs(data.table)[:, 0]) == [0, 0, 0, 1, 1, 1, 2, 2, 3]


def test_survival_saturates():
    found = answers(example("survival"))
    sums = [np.log(h[0] / (1 - h[0])) for h in found.hidden.values()]
    assert sums == pytest.approx([23.4, 8.2], abs=1e-4)
    assert found.outputs[0, 0] == pytest.approx(0.7858, abs=5e-5)


def test_one_step_of_backpropagation():
    project = example("backpropagation")
    assert outputs(project) == pytest.approx([0.493817], abs=1e-6)
    after = [0.101578, 0.298453, 0.2, 0.4, 0.506642, -0.492732, 0, 0, 0]
    assert sorted(flat(trained(project, 1))) == pytest.approx(sorted(after), abs=1e-6)


def test_house_prices_typed_and_learned():
    assert load("example:house-by-hand").predict([[0.5, 2000, 20]]) == pytest.approx([504.85])
    learned = load("example:house-prices").trained()
    assert learned.predict([[0.5, 2000, 20]]) == pytest.approx([504.85], abs=3)


def test_a_ratio_beats_the_raw_columns():
    raw, ratio = (load(f"example:{name}").trained().scores() for name in ("credit", "credit-ratio"))
    assert ratio["validation"]["accuracy"] > raw["validation"]["accuracy"] + 0.05


def test_inputs_come_and_go_and_are_renamed_under_learned_weights():
    project = tables.with_gate(tables.blank_sheet(), "AND")
    assert not project.network.links
    project = tables.with_gate(example("circle"), "AND")
    run = trained(project, 100)
    for edit, weights in [
        (tables.add_input, [2, 1, 0, -3]),
        (lambda p: tables.rename_column(p, Neuron(0, "x1"), "rain"), [2, 1, 0, -3]),
        (lambda p: tables.rename_column(p, Neuron(1, "y = 1"), "wet"), [2, 1, 0, -3]),
        (lambda p: tables.remove_input(p, "x3"), [2, 1, -3]),
    ]:
        before, project = project, edit(project)
        assert flat(run := run_after(run, before, project)) == weights
        assert answers(project, run).right.all()
    assert (project.data.table.names, project.data.origin.title) == (("rain", "x2", "wet"), "AND")


def test_a_new_input_is_unwired_and_has_limits():
    project = tables.add_input(example("survival"))
    assert list(project.data.table["x4"].values) == [0]
    assert not project.network.present(project.network.links[0])[-1].any()
    with pytest.raises(Refusal, match="at most 6 inputs"):
        tables.add_input(tables.with_input_count(example("and-gate"), 6))
    with pytest.raises(Refusal, match="New by hand"):
        tables.add_input(example("iris"))


@pytest.mark.parametrize("name", logic.GATES)
def test_each_preset_is_known_again_in_both_codings(name):
    project = tables.with_gate(tables.with_signed_cells(example("and-gate"), True), name)
    assert project.data.origin.title == name
    assert (
        set(project.data.table["y"].values)
        == {-1, 1}
        == set(project.network.output.activation.bounds)
    )


def test_targets_that_are_all_alike_keep_both_classes(tmp_path):
    project = example("and-gate")
    project = tables.with_table(project, cells.flipped(project.data, 3, "y"))
    Model(project, project.fresh_run()).save(tmp_path / "none.nloom")
    model = load(tmp_path / "none.nloom")
    assert (model.classes, list(model.predict([[0, 1], [1, 1]]))) == (("0", "1"), [0, 1])
    assert cells.flipped(model.project.data, 0, "y").table["y"].values[0] == 1


def test_a_truth_table_from_a_file_is_neither_scaled_nor_split():
    lines = [",".join(map(str, [*row, sum(row) % 2])) for row in logic.cases(4).astype(int)]
    data = Draft.of("parity", read_pasted("\n".join(["a,b,c,d,odd", *lines]))).dataset()
    assert (data.recipe.scaling, data.parts.any(), data.origin.handmade) == ("none", False, True)
    project = propose(data)
    assert Model(project, project.fresh_run()).trained().scores()["train"]["accuracy"] == 1


def test_the_next_row_is_the_one_that_training_takes():
    # Under Hebb's rule with every target 1, a step adds its row to the weights.
    project = tables.with_table(tables.with_gate(example("circle"), "OR"), truth_table("", [1] * 4))
    project = with_settings(project, optimiser=Hebb(), shuffle=True, seed=3)
    for count in range(4):
        before, after = trained(project, count), trained(project, count + 1)
        assert next_row(project, before) == np.subtract(flat(after), flat(before))[:2] @ [2, 1]


def test_an_input_that_follows_one_standing_apart_stands_below_it():
    project = tables.add_input(tables.blank_sheet())
    network = layout.place_unit(project.network, Neuron(0, "x3"), (0, 90))
    project = tables.add_input(with_network(project, network))
    assert layout.apart(project.network.input) == {"x3": (0, 90), "x4": (0, 150)}


def test_a_copy_of_h1_is_h2():
    network = rename(example("xor-by-hand").network, 2, "h1")
    assert paste(network, copy(network, [2]), (0, 0)).layers[-1].name == "h2"
