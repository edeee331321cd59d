"""The options against overfitting, and the ways to stop."""

from neuroloom.engine import load

IRIS = "train --data iris.arff --no-assess --json"


def test_regularisers_reach_the_model(cli):
    report = cli(f"{IRIS} --hidden 6 --dropout 0,2 --batch-norm --clip 2 --epochs 3 --out m.nloom")
    assert report.json["parameters"] == 4 * 6 + 2 * 6 + 7 * 3
    project = load("m.nloom").project
    (layer,) = project.network.hidden
    assert (layer.dropout, layer.normalised, project.settings.clip) == (0.2, True, 2)


def test_batch_norm_refuses_batches_of_one(cli):
    result = cli(f"{IRIS} --batch-norm --batch-size 1")
    assert result.status == 2 and "at least 2 rows" in result.err


def test_goal_and_minutes(cli):
    assert cli(f"{IRIS} --goal 0.5").json["ending"] == "goal"
    assert cli("train example:xor --no-assess --json --minutes 0.001").json["ending"] == "minutes"


def test_a_classroom_network_stops_early_on_a_table_of_ones_own(cli):
    cli("train example:circle --data iris.arff --epochs 1 --no-assess --out m.nloom")
    assert load("example:circle").project.settings.patience == 0
    assert load("m.nloom").project.settings.patience > 0
