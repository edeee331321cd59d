"""What `--out` or an export replaces, and what it keeps."""

import errno
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from neuroloom.app.cli.subjects import SUBJECTS
from neuroloom.engine import Model, Refusal, load
from neuroloom.engine.lessons import course, saving
from neuroloom.engine.lessons.sitting import Sitting

QUICK = "--epochs 1 --no-assess --out m.nloom"
IRIS = f"train --data iris.arff {QUICK}"
MODEL = Path("m.nloom")


def copies():
    return [path.read_bytes() for path in sorted(Path().glob("m.replaced-*.nloom"))]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (IRIS, f"{IRIS} --hidden 3"),
        (f"{IRIS} --keep-rows", f"{IRIS} --keep-rows"),
        (f"{IRIS} --keep-rows", f"train m.nloom --hidden 3 {QUICK}"),
        (f"{IRIS} --keep-rows", f"{IRIS} --hidden 3 --replace"),
    ],
)
def test_a_script_writes_its_file_again_and_again(first, second, cli):
    assert [cli(line).status for line in (first, second, second)] == [0, 0, 0]
    assert not copies()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".npz"])
def test_an_export_keeps_a_copy_of_data_and_none_of_an_export(suffix, cli):
    rows = pd.DataFrame({"layer": [1, 2], "y": [0, 1]})
    rows.to_csv("new.csv"), rows.to_excel("new.xlsx"), np.savez("new.npz", X=rows)
    before = Path(f"new{suffix}").read_bytes()
    assert "neuroloom predict" in cli(f"export example:xor new{suffix}").err
    assert cli(f"export example:xor new{suffix}").status == 0
    assert [path.read_bytes() for path in Path().glob("new.replaced-*")] == [before]


@pytest.mark.parametrize("name", ["eeg.csv", "eeg.tsv", "eeg.txt"])
def test_data_is_not_taken_for_a_history(name, cli, write):
    cli(f"train example:xor {QUICK}")
    write(name, "epoch,train loss", "1,312")
    before = Path(name).read_bytes()
    for _ in range(2):
        assert cli(f"export m.nloom {name} --format history").status == 0
    assert [path.read_bytes() for path in Path().glob("eeg.replaced-*")] == [before]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_predictions_keep_a_copy_of_other_data_and_none_of_their_own(suffix, cli, write):
    write("new.csv", "x1,x2", "0,1")
    rows = pd.DataFrame({"question": ["a", "prediction"], "predictions made": [0, 1]})
    rows.to_csv("survey.csv"), rows.to_csv("survey.tsv", sep="\t"), rows.to_excel("survey.xlsx")
    before = Path(f"survey{suffix}").read_bytes()
    for _ in range(2):
        assert cli(f"predict example:xor new.csv --out survey{suffix}").status == 0
    assert [path.read_bytes() for path in Path().glob("survey.replaced-*")] == [before]


def test_predictions_do_not_take_the_name_of_an_export(cli, write):
    write("new.csv", "x1,x2", "0,1")
    assert "not as .onnx" in cli("predict example:xor new.csv --out m.onnx").err


def test_a_script_brings_its_rows_up_to_date(cli, write):
    for count in (30, 31):
        write("t.csv", "x,y", *(f"{n * 7 % 11}.5,{'ab'[n % 2]}" for n in range(count)))
        cli(f"train --data t.csv --keep-rows {QUICK}")
    assert load(MODEL).project.data.table.rows == 31 and not copies()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (f"{IRIS} --hidden 3,3 --keep-rows", IRIS),
        (f"train example:xor --keep-rows {QUICK}", f"{IRIS} --keep-rows"),
        (f"train example:gridworld {QUICK}", IRIS),
        (f"train example:xor {QUICK}", IRIS),
        (IRIS, f"{IRIS} --target 1"),
        (IRIS, f"tune example:xor --vary seed=1 --workers 1 {QUICK}"),
    ],
)
def test_another_project_is_kept_under_another_name(first, second, cli):
    cli(first)
    before = MODEL.read_bytes()
    assert "“m.replaced-1.nloom”" in cli(second).err
    assert cli(second).status == 0 and copies() == [before]


def test_the_work_on_a_lesson_is_kept(cli):
    saving.save(
        MODEL, load("example:xor"), Sitting(course.load(cli("lessons --json").json[0]["name"]))
    )
    assert cli(f"train m.nloom {QUICK}").status == 0
    assert saving.read(Path("m.replaced-1.nloom"))[1]


def test_a_file_that_is_no_model_is_kept_and_no_copy_is_replaced(cli):
    for content in (b"half a project", b"", b"notes"):
        MODEL.write_bytes(content)
        assert cli(IRIS).status == 0
    assert copies() == [b"half a project", b"notes"]


def test_what_is_saved_during_the_training_is_kept(cli, monkeypatch):
    def trained(model, progress, train=Model.trained):
        load("example:xor").save(MODEL)
        return train(model, progress)

    monkeypatch.setattr(Model, "trained", trained)
    cli(IRIS)
    assert load("m.replaced-1.nloom").project.data.origin.title == "XOR"


@pytest.mark.parametrize("written", [0, 1])
def test_a_full_disk_leaves_the_old_file_and_no_copy(written, refused, monkeypatch):
    room = iter(range(written))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    MODEL.write_text("notes")
    monkeypatch.setattr(os, "fsync", fsync)
    assert "No space" in refused(IRIS)


def test_no_table_replaces_a_lesson_or_the_training_data(cli, refused, write):
    write("t.csv", "x,y", *(f"{n * 7 % 11}.5,{n}.25" for n in range(60)))
    write("week.nlesson", "mine")
    cli(f"train --data t.csv --imitate {QUICK}")
    assert "came from" in refused("generate m.nloom --out t.csv")
    cli(f"train --data t.csv --forecast x --keep-rows {QUICK}")
    assert "came from" in refused("predict m.nloom --steps 2 --out t.csv")
    assert "lesson" in refused("predict example:iris iris.arff --out week.nlesson")
    assert "lesson" in refused("export example:iris week.nlesson --format npz")


def test_a_search_is_saved_though_its_score_is_refused(cli, monkeypatch):
    def assess(*_):
        raise Refusal("No score.")

    monkeypatch.setitem(SUBJECTS, "table", replace(SUBJECTS["table"], assessment=assess))
    search = "tune example:xor --test 0.2 --vary seed=1 --workers 1 --epochs 1 --out m.nloom"
    assert "No score." in cli(search).err and load(MODEL).run.epoch == 1
