import os
from pathlib import Path

import numpy as np
import pytest

from neuroloom.engine import Model, load
from neuroloom.engine.data.splits import Part

IRIS = "train --data iris.arff --epochs 3 --patience 0 --no-assess"
DIVERGING = (
    "train --data line.csv --target y --hidden 8 --activation linear --optimizer sgd "
    "--learning-rate 10 --batch-size 1 --out m.nloom"
)


def weights(path):
    return np.concatenate([values.ravel() for _, values in sorted(load(path).run.weights.items())])


def held_out(path):
    return load(path).project.data.rows(Part.VALIDATION).tolist()


def test_a_proposal_learns_and_is_scored_honestly(cli):
    report = cli("train --data breast-cancer.csv --target diagnosis --json --out m.nloom").json
    assert set(report["train"]) == set(report["validation"]) == {"loss", "accuracy"}
    assessment = report["assessment"]
    assert assessment["rows"] == 569 and assessment["accuracy"] > 0.95
    assert assessment["baseline"]["accuracy"] == pytest.approx(357 / 569)
    assert assessment["linear"]["accuracy"] > 0.95
    assert load("m.nloom").project.data.table.rows == 0


def test_people_get_the_honest_headline_first(cli):
    result = cli("train --data cpu.arff --test 0.2 --epochs 5")
    headline, source = result.out.splitlines()[:2]
    assert headline.startswith("R² ") and "linear model" in headline and "mean" in headline
    assert "42 test rows" in source and "\r" not in result.err


def test_options_reach_the_model(cli):
    report = cli(
        "train --data iris.arff --target 5 --ignore SepalWidth --hidden 6,4 --l1 0.1 "
        "--optimizer nesterov --learning-rate 0,02 --batch-size 16 --epochs 4 --patience 0 "
        "--l2 0.3 --loss squared-error --scaling 0-to-1 --validation 10% --test 0.2 --split time "
        "--activation leaky-relu --json --out m.nloom"
    ).json
    assert (report["epochs"], report["parameters"]) == (4, 4 * 6 + 7 * 4 + 5 * 3)
    assert report["test"]["accuracy"] == report["assessment"]["accuracy"]
    project = load("m.nloom").project
    settings, recipe = project.settings, project.data.recipe
    assert {layer.activation.key() for layer in project.network.hidden} == {"leaky_relu"}
    assert (settings.optimiser.key(), settings.loss.key()) == ("nesterov", "squared_error")
    assert (settings.learning_rate, settings.batch_size) == (0.02, 16)
    assert settings.penalty.strengths == pytest.approx((0.1, 0.3))
    assert (recipe.scaling, recipe.validation, recipe.split) == ("0 to 1", 0.1, "time order")


def test_validation_0_holds_nothing_out(cli):
    cli(f"{IRIS} --test 0.2 --keep-rows --out p.nloom")
    report = cli("train p.nloom --validation 0 --hidden none --json --out p.nloom").json
    assert report["validation"] is report["assessment"] is None and "test" not in report
    assert report["parameters"] == 15 and load("p.nloom").project.data.count(Part.TRAIN) == 150


def test_a_project_goes_on_from_its_weights(cli):
    assert (
        cli("train example:xor --no-assess --json --keep-rows --out a.nloom").json["epochs"] == 200
    )
    assert load("a.nloom").project.settings.epochs == 0
    assert cli("train a.nloom --epochs 5 --no-assess --json --out a.nloom").json["epochs"] == 5
    cli("train example:xor --epochs 205 --no-assess --out b.nloom")
    assert (weights("a.nloom") == weights("b.nloom")).all()
    assert load("a.nloom").project.data.table.rows > 0


@pytest.mark.parametrize(
    ("options", "epoch"),
    [
        *((same, 6) for same in ("--learning-rate 0.1", "--hidden 5", "--target class", "--l2 0")),
        *((other, 3) for other in ("--fresh", "--hidden 6", "--activation sine", "--seed 1")),
        *(
            (other, 3)
            for other in ("--validation 0.5", "--ignore 1", "--target 1", "--data iris.arff")
        ),
    ],
)
def test_only_a_changed_model_starts_afresh(options, epoch, cli):
    cli(f"{IRIS} --hidden 5 --keep-rows --out p.nloom")
    assert cli(f"train p.nloom {options} --no-assess --out q.nloom").status == 0
    assert load("q.nloom").run.epoch == epoch


def test_a_model_without_rows_keeps_its_design_for_new_data(cli, refused):
    cli(f"{IRIS} --hidden 5,2 --ignore 1 --out m.nloom")
    assert "--data" in refused("train m.nloom")
    assert "sepalwidth" in refused("train m.nloom --data cpu.arff")
    cli("train m.nloom --data iris.arff --no-assess --out n.nloom")
    assert (weights("m.nloom") == weights("n.nloom")).all()
    report = cli("train m.nloom --data cpu.arff --target class --no-assess --json").json
    assert "r2" in report["train"] and report["parameters"] == 7 * 5 + 6 * 2 + 3


def test_three_rows_train_without_validation(cli, write):
    write("few.csv", "x,y", "1.5,a", "2.5,b", "4,a")
    result = cli("train --data few.csv --patience 5 --epochs 20 --json")
    assert result.json["validation"] is None and result.json["train"]["loss"] > 0
    assert "without validation" in result.err


def test_divergence_names_a_lower_rate_and_keeps_finite_weights(cli, write, refused):
    write("line.csv", "x,y", *(f"{x},{3 * x}" for x in range(1, 21)))
    result = cli(f"{DIVERGING} --json")
    assert result.json["ending"] == "diverged" and np.isfinite(weights("m.nloom")).all()
    assert "diverged" in result.err and "--learning-rate 0.01." in result.err
    assert "left as it was" in refused(DIVERGING)
    hopeless = "--target y --optimizer sgd --learning-rate 5 --batch-size 1 --out new.nloom"
    assert "saved are the starting ones" in cli(f"train --data line.csv {hopeless}").err


def test_the_kept_weights_are_those_of_the_lowest_validation_loss(cli, write):
    random = np.random.default_rng(0)
    flips = (f"{random.random()},{random.random()},{random.choice(['h', 't'])}" for _ in range(40))
    write("coins.csv", "a,b,side", *flips)
    report = cli("train --data coins.csv --epochs 60 --patience 99 --json --out m.nloom").json
    curve = load("m.nloom").run.history["validation_loss"]
    assert report["epochs"] == 60 and report["kept_epoch"] == curve.argmin() < 60
    assert report["validation"]["loss"] == pytest.approx(curve.min(), rel=1e-5)


def test_the_seed_fixes_a_stratified_split_and_the_weights(cli, write):
    write("abc.csv", "x,y", *(f"{n * 7 % 11 / 2},{'abc'[n // 10]}" for n in range(30)))
    for name, seed in {"a": 1, "b": 1, "c": 2}.items():
        options = f"--validation 0.2 --epochs 2 --seed {seed} --keep-rows --out {name}.nloom"
        cli(f"train --data abc.csv --no-assess {options}")
    assert [row // 10 for row in held_out("a.nloom")] == [0, 0, 1, 1, 2, 2]
    assert held_out("a.nloom") == held_out("b.nloom") != held_out("c.nloom")
    assert (weights("a.nloom") == weights("b.nloom")).all()


def test_a_time_series_is_split_in_time_order(cli, write):
    write("t.csv", "day,sales", *(f"2024-01-{day:02},{day % 7 * 1.5}" for day in range(1, 31)))
    cli("train --data t.csv --validation 0.2 --epochs 2 --keep-rows --out p.nloom")
    assert held_out("p.nloom") == list(range(24, 30))


def test_out_never_costs_a_file(cli, refused, monkeypatch):
    cli("train example:xor --epochs 1 --no-assess --keep-rows --out xor.nloom")
    os.link("iris.arff", "link.nloom")
    Path("notes").write_text("mine")
    monkeypatch.setattr(Model, "trained", lambda *_: pytest.fail("The check came too late."))
    assert "being read" in refused(f"{IRIS} --out iris.arff")
    assert "being read" in refused(f"{IRIS} --out link.nloom")
    assert "other rows" in refused(f"{IRIS} --out xor.nloom")
    assert "export" in refused(f"{IRIS} --out cpu.arff")
    assert "will not replace" in refused(f"{IRIS} --out notes")
    assert "Cannot write" in refused(f"{IRIS} --out nowhere/m.nloom")
    assert "Cannot write" in refused(f"{IRIS} --out .")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--target colour", "no column “colour”"),
        ("--target 6", "5 columns"),
        ("--task regression", "does not hold numbers"),
        ("--target 1 --loss hinge", "loss for classes"),
        ("--hidden 4,x", "“x” is not a number"),
        ("--hidden 0", "from 1 to"),
        ("--activation swish", "“relu”"),
        ("--learning-rate 0", "above 0"),
        ("--learning-rate nan", "not a number"),
        ("--batch-size 2.5", "whole number"),
        ("--epochs 0", "at least 1"),
        ("--seed 1e30", "seed must be"),
        ("--validation 1", "at most 0.9"),
        ("--l2 -1", "at least 0"),
        ("--include class", "cannot also"),
        ("--colour red", "--colour"),
    ],
)
def test_bad_options_are_named(options, cause, refused):
    assert cause in refused(f"{IRIS} --out m.nloom {options}")


def test_formulas_class_weights_and_the_time_column_reach_the_recipe(cli, refused):
    options = "--class-weights --time-column SepalWidth --keep-rows --out m.nloom --formula"
    assert cli(f"{IRIS} {options}", "area = petallength * petalwidth").status == 0
    recipe = load("m.nloom").project.data.recipe
    assert (recipe.balance, recipe.split, recipe.time_column) == (True, "time order", "sepalwidth")
    assert (recipe.inputs[-1], recipe.formulas[0].text) == ("area", "petallength * petalwidth")
    assert (
        cli("train m.nloom --no-class-weights --split row-order --no-assess --out m.nloom").status
        == 0
    )
    recipe = load("m.nloom").project.data.recipe
    assert (recipe.balance, recipe.split, recipe.time_column) == (False, "time order", "")
    assert "“f” uses it: remove" in refused(f"{IRIS} --target petalwidth --formula f=petalwidth*2")
    assert "needs classes" in refused("train --data cpu.arff --class-weights")
    assert "neither dates nor numbers" in refused(f"{IRIS} --time-column class")
    assert "leave out --split" in refused(f"{IRIS} --time-column 1 --split random")


def test_the_json_names_the_positive_class(cli, write):
    write("de.csv", "x,y", *(f"{i % 7}.5,{('ja', 'nein')[i % 2]}" for i in range(40)))
    found = cli("train --data de.csv --target y --epochs 1 --json").json["assessment"]
    assert found["positive"] == found["targets"][0]["positive"] == "ja"
    assert found["recall"] == found["targets"][0]["per_class"]["recall"][0]
