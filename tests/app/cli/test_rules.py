from itertools import product

import pytest

from neuroloom.engine import load
from neuroloom.engine.ops.activations import Linear, Sigmoid, Step
from neuroloom.engine.training.schedules import Decaying

UNIT = "train --data t.csv --hidden none --activation step --out m.nloom --json --optimizer"


@pytest.fixture
def gate(write):
    def make(answers):
        count = len(answers).bit_length() - 1
        rows = zip(product("01", repeat=count), answers, strict=True)
        header = ",".join([*(f"x{i + 1}" for i in range(count)), "y"])
        write("t.csv", header, *(",".join([*row, answer]) for row, answer in rows))

    return make


@pytest.mark.parametrize(
    ("answers", "ending", "epochs", "updates", "weights", "threshold"),
    [
        ("0001", "converged", 6, 11, [2, 1], 3),
        ("0111", "converged", 4, 5, [1, 1], 1),
        ("0110", "cycling", 3, 10, [-1, 0], 0),
    ],
)
def test_the_perceptron_gives_the_values_of_the_course(
    cli, gate, answers, ending, epochs, updates, weights, threshold
):
    gate(answers)
    report = cli(f"{UNIT} perceptron --learning-rate 1").json
    assert (report["ending"], report["epochs"], report["updates"]) == (ending, epochs, updates)
    found = load("m.nloom").run.weights
    assert (found["link-0-1"].ravel().tolist(), -found["bias-1"][0]) == (weights, threshold)


@pytest.mark.parametrize(
    ("rule", "answers"),
    [("perceptron", "0" * 15 + "1"), ("perceptron", "10"), ("delta", "0001"), ("hebb", "0001")],
)
def test_the_saved_gate_predicts_every_row(cli, gate, rule, answers):
    gate(answers)
    assert cli(f"{UNIT} {rule}").json["validation"] is None
    assert "".join(row["prediction"] for row in cli("predict m.nloom t.csv").rows) == answers


@pytest.mark.parametrize("rule", ["perceptron", "delta", "hebb"])
def test_a_rule_alone_gives_a_threshold_unit_for_a_real_table(cli, rule):
    line = f"train --data breast-cancer.csv --optimizer {rule} --epochs 3 --no-assess"
    report = cli(f"{line} --json --out m.nloom").json
    assert report["parameters"] == 31 and report["validation"]["accuracy"] > 0.9
    assert isinstance(load("m.nloom").project.network.output.activation, Step)


def test_several_classes_get_a_threshold_unit_each(cli, write):
    corners = {"a": (0, 0), "b": (9, 0), "c": (0, 9)}
    rows = (f"{x + i % 3},{y + i / 7},{c}" for c, (x, y) in corners.items() for i in range(12))
    write("t.csv", "u,v,y", *rows)
    report = cli(f"{UNIT} perceptron --validation 0").json
    assert (report["ending"], report["train"]["accuracy"]) == ("converged", 1)


def test_options_override_what_a_rule_brings(cli, gate):
    gate("0001")
    cli(f"{UNIT} perceptron --batch-size 0 --shuffle --schedule decaying --learning-rate 0,1")
    settings = load("m.nloom").project.settings
    assert (settings.batch_size, settings.shuffle, settings.learning_rate) == (0, True, 0.1)
    assert settings.schedule == Decaying()


def test_what_cannot_learn_is_refused_with_the_reason(refused, gate):
    gate("0001")
    assert "needs a slope" in refused(f"{UNIT} sgd")
    assert "only yes or no" in refused("train --data cpu.arff --activation step --optimizer delta")
    assert "needs classes" in refused("train --data cpu.arff --optimizer hebb")


@pytest.mark.parametrize(("data", "output"), [("cpu.arff", Linear), ("breast-cancer.csv", Sigmoid)])
def test_with_gradients_the_output_keeps_the_activation_that_suits_its_loss(cli, data, output):
    cli(f"train --data {data} --hidden none --activation relu --epochs 1 --no-assess --out m.nloom")
    assert load("m.nloom").project.network.output.activation == output()


@pytest.mark.parametrize(("rule", "least"), [("perceptron", 0.9), ("delta", 0.8), ("hebb", 0.75)])
def test_unless_steps_are_asked_for_several_classes_keep_softmax(cli, rule, least):
    report = cli(f"train --data iris.arff --optimizer {rule} --epochs 20 --no-assess --json").json
    assert report["train"]["accuracy"] > least
