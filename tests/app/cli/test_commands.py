import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import f1_score, r2_score

from neuroloom.app.cli import COMMANDS, main
from neuroloom.engine import Model

QUICK = "--epochs 5 --no-assess --out m.nloom"
PROGRAM = [sys.executable, "-c", "from neuroloom.app.cli import main; raise SystemExit(main())"]


def test_describe_says_how_a_file_was_read(cli, write):
    write(
        "t.csv",
        "Survey",
        "",
        "id;size;kind",
        *(f"{n};{n % 4},5;{'ab'[n % 2]}" for n in range(30)),
        "30;n/a;",
    )
    found = cli("describe t.csv --target 3 --json").json
    assert found["rows"] == 31
    assert [[c[key] for key in ("name", "type", "role", "missing")] for c in found["columns"]] == [
        ["id", "number", "ignored", 0],
        ["size", "number", "input", 1],
        ["kind", "category", "target", 1],
    ]
    assert all(word in " ".join(found["notes"]) for word in ("Survey", "n/a", "“id” is ignored"))
    assert cli("describe t.csv").out.startswith("31 rows, 3 columns")


@pytest.mark.parametrize(
    ("lines", "option", "value"),
    [
        (["a;b", "1,234;x", "2,345;y"], "--decimal", "comma"),
        (["a,b", "01/02/2024,x", "03/04/2024,y"], "--dates", "day-first"),
        (["red,big"], "--header", "no"),
    ],
)
def test_an_ambiguous_file_points_to_its_option(lines, option, value, cli, write, refused):
    write("t.csv", *lines)
    assert option in refused("describe t.csv")
    assert cli("describe t.csv", option, value).status == 0


def test_predict_matches_by_name_and_flags_new_categories(cli, write, refused):
    rows = (f"{n * 7 % 31},{('gas', 'oil')[n % 2]},{('no', 'yes')[n % 3 > 0]}" for n in range(30))
    write("old.csv", "age,fuel,lived", *rows)
    cli(f"train --data old.csv --target lived {QUICK}")
    write("alone.csv", "age,fuel", "4,oil")
    write("new.csv", "fuel,age", "oil,4", "solar,4")
    write("short.csv", "fuel", "oil")
    (alone,), result = cli("predict m.nloom alone.csv").rows, cli("predict m.nloom new.csv")
    oil, solar = result.rows
    assert oil == alone | {"note": ""} and solar["note"].startswith("fuel: “solar”")
    assert "row 3" in result.err
    assert "needs “age”" in refused("predict m.nloom short.csv")
    assert "target “lived”" in refused("evaluate m.nloom new.csv")
    cli("predict m.nloom new.csv --out out.csv")
    assert Path("out.csv").read_text("utf-8") == result.out


def test_classes_keep_their_names_everywhere(cli, write):
    write("t.csv", "x,class", *(f"{n % 3 + n / 100},{('01', '2', '10')[n % 3]}" for n in range(30)))
    cli("train --data t.csv --learning-rate 0.05 --no-assess --out m.nloom")
    assert all(row["prediction"] == row["class"] for row in cli("predict m.nloom t.csv").rows)
    (target,) = cli("evaluate m.nloom t.csv --json").json["targets"]
    assert target["confusion"] == (10 * np.eye(3)).tolist()
    cli("export m.nloom w.npz")
    assert list(np.load("w.npz")["classes"]) == target["classes"] == ["01", "2", "10"]


def test_a_column_named_like_a_formula_stays_text(cli, write):
    write("t.csv", "=1+1,<b>x</b>", *(f"{-n * n},{'ab'[n % 2]}" for n in range(12)))
    cli(f"train --data t.csv {QUICK}", "--target", "<b>x</b>")
    row = cli("predict m.nloom t.csv").rows[2]
    assert (row["'=1+1"], row["<b>x</b>"]) == ("-4", "a")


def test_evaluate_agrees_with_scikit_learn_on_the_predictions(cli):
    cli(f"train --data iris.arff {QUICK}")
    pairs = [(row["class"], row["prediction"]) for row in cli("predict m.nloom iris.arff").rows]
    found = cli("evaluate m.nloom iris.arff --json").json
    assert found["f1"] == pytest.approx(f1_score(*zip(*pairs, strict=True), average="macro"))
    assert found["linear"] is None and "Iris-setosa" in cli("evaluate m.nloom iris.arff").out

    cli(f"train --data cpu.arff {QUICK}")
    pairs = [(row["class"], row["prediction"]) for row in cli("predict m.nloom cpu.arff").rows]
    found = cli("evaluate m.nloom cpu.arff --json").json
    assert found["r2"] == pytest.approx(r2_score(*np.array(pairs, float).T))


def test_the_format_can_be_named(cli):
    result = cli("export example:xor weights.txt --format json")
    assert Path("weights.txt").read_text("utf-8").startswith("{")
    assert "not been trained" in result.err


def test_no_output_replaces_what_was_read(cli, refused):
    cli(f"train --data breast-cancer.csv {QUICK}")
    os.link("m.nloom", "model.csv")
    os.link("breast-cancer.csv", "data.csv")
    for out in ("m.nloom", "model.csv", "breast-cancer.csv", "data.csv"):
        assert "being read" in refused(f"predict m.nloom breast-cancer.csv --out {out}")
    assert "being read" in refused("export m.nloom model.csv")
    assert "project" in refused("predict example:iris iris.arff --out m.nloom")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("trian --data iris.arff", "“trian” is neither"),
        ("--colour", "--colour"),
        ("train", "--data"),
        ("predict example:iris", "DATA"),
        ("describe absent.csv", "absent.csv"),
        ("describe iris.arff --separator ab", "“ab”"),
        ("predict absent.nloom iris.arff", "absent.nloom"),
        ("predict iris.arff iris.arff", "not a Neuroloom project"),
        ("predict example:iris iris.arff --out p.parquet", ".xlsx"),
        ("evaluate example:rose iris.arff", "“iris”"),
        ("export example:iris w.pkl", ".npz"),
    ],
)
def test_bad_input_is_named(line, cause, refused):
    assert cause in refused(line)


def test_examples_are_listed(cli):
    assert {"name": "iris", "title": "Three kinds of iris"} in cli("examples --json").json
    assert "example:iris" in cli("examples").out


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: neuroloom {command}" in capsys.readouterr().out


@pytest.mark.parametrize("file", [None, "iris.arff", "example:xor"])
def test_without_a_command_the_designer_opens(file, cli, monkeypatch):
    opened = []
    launcher = SimpleNamespace(launch=lambda file: opened.append(file) or 0)
    monkeypatch.setitem(sys.modules, "neuroloom.app.launch", launcher)
    assert cli(file or "").status == 0 and opened == [file]


def test_ctrl_c_ends_quietly(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Model, "trained", interrupt)
    result = cli("train example:xor --out m.nloom")
    assert (result.status, result.out, result.err) == (130, "", "") and not Path("m.nloom").exists()


def test_a_terminal_gets_the_same_result(cli, monkeypatch):
    plain = cli("evaluate example:iris iris.arff").out
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert cli("evaluate example:iris iris.arff").out == plain


def test_a_closed_pipe_ends_quietly(cli):
    cli(f"train --data breast-cancer.csv {QUICK}")
    words = [*PROGRAM, "predict", "m.nloom", "breast-cancer.csv"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_output_is_utf8_on_any_console(write):
    write("t.csv", "højde,磁", "1.5,a", "2.5,b")
    console = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "磁" in subprocess.check_output([*PROGRAM, "describe", "t.csv"], env=console).decode()


def test_the_version_needs_neither_numpy_nor_qt():
    code = (
        "import sys; from neuroloom.app.cli import main; main(['--version']);"
        "print({'numpy', 'PySide6'} & set(sys.modules))"
    )
    version, heavy = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert version.startswith("Neuroloom ") and heavy == "set()"
