"""Small files that ask for much, and the faults that fuzzing has found."""

import gzip
import json
import struct
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from support.fuzzing import capped
from support.mutating import claiming, npy, unzipped, zipped

from neuroloom.engine.basics import Refusal
from neuroloom.engine.data.readers import packed, read_table
from neuroloom.engine.data.readers.pictures import read_pictures
from neuroloom.engine.export.weights.reading import read_weights
from neuroloom.engine.lessons import file
from neuroloom.engine.lessons.judging import judge
from neuroloom.engine.lessons.marking import marker
from neuroloom.engine.lessons.opening import opened
from neuroloom.engine.project.model import load
from neuroloom.engine.project.storage import archive

SAVED = Path(__file__).parents[1] / "project/saved"
PROJECT = unzipped((SAVED / "format-1-classes.nloom").read_bytes())
LESSON = 'version = 1\ntitle = "L"\n[[steps]]\ntitle = "S"\nstart = "example:spirals"\n'
GOAL = 'goals = [{ kind = "epochs", must_be = "over", limit = 5 }]\n'
ENDLESS = '{ kind = "train", epochs = 100_000 }'


class Cancelled(Exception):
    pass


def cancel_at(report):
    shares = []

    def progress(share):
        shares.append(share)
        if len(shares) == report:
            raise Cancelled

    return progress


@pytest.fixture
def made(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def refused(cause, read, source):
    with pytest.raises(Refusal, match=cause), capped():
        read(source)


def test_bombs_are_refused_at_every_depth(made, monkeypatch):
    monkeypatch.setattr(packed, "ALWAYS_UNPACKED", 100_000)
    bomb = zipped({"project.json": bytes(1_000_000)}, zipfile.ZIP_DEFLATED)
    lesson = zipped({"lesson.toml": LESSON, "projects/a.nloom": bomb})
    sitting = zipped({"lesson/lesson.nlesson": lesson})
    for name, content in ("a.nloom", bomb), ("b.nlesson", lesson), ("c.nloom", sitting):
        refused("50 times its size", opened, str(made(name, content)))
    pixels = b"\0\0\x08\x03" + struct.pack(">3I", 10_000, 10, 10) + bytes(1_000_000)
    made("train-labels-idx1-ubyte", b"")
    refused(
        "50 times its size", read_pictures, made("train-images-ubyte.gz", gzip.compress(pixels))
    )


def test_members_are_counted_and_each_name_is_read_once(made, monkeypatch):
    path = made("p.nloom", zipped(PROJECT | {"PARTS.npy": b""}).replace(b"PARTS", b"parts"))
    refused("two members of the same name", load, path)
    monkeypatch.setattr(archive, "MOST_MEMBERS", 5)
    refused("more than 5 members", load, made("p.nloom", zipped(PROJECT)))
    lesson = {"lesson.toml": LESSON.replace("example:spirals", "a")}
    lesson["projects/a.nloom"] = zipped(PROJECT)
    refused("more than 5 members", file.read, made("l.nlesson", zipped(lesson)))


def test_a_damaged_lesson_does_not_keep_its_project_from_predicting(made):
    model = load(made("p.nloom", zipped(PROJECT | {"lesson/lesson.nlesson": b"?"})))
    assert model.scores() == load(SAVED / "format-1-classes.nloom").scores()


def edited(made, name, edit):
    members = unzipped((SAVED / f"format-{name}.nloom").read_bytes())
    edit(document := json.loads(members["project.json"]))
    return made("p.nloom", zipped(members | {"project.json": json.dumps(document)}))


def test_a_generator_cannot_be_linked_to_its_judge(made):
    def join(document):
        next(x for x in document["network"]["links"] if x["source"] == 2)["target"] = 6

    refused("two networks", load, edited(made, "3-gan-ring", join))


def test_wires_that_were_restored_but_saved_as_pruned_open_as_present(made):
    def restore(document):
        for link in document["network"]["links"]:
            link["present"] = {"usual": True}

    model, before = load(edited(made, "4-pruned", restore)), load(SAVED / "format-4-pruned.nloom")
    assert not any(link.pruned for link in model.project.network.links)
    assert model.scores() == before.scores()


def test_own_pictures_cannot_pass_for_shipped_ones_and_so_be_lost(made):
    path = edited(made, "3-pictures", lambda document: document["origin"].update(shipped="mnist"))
    refused("damaged", load, path)


def test_wide_layers_without_weights_take_no_memory_for_their_wires(made):
    def widen(document):
        network, units = document["network"], list(map(str, range(20_000)))
        for id in range(100, 108):
            network["layers"].append({"kind": "flatten", "id": id, "units": units})
        network["links"] += [{"source": id, "target": id + 1} for id in range(100, 107)]

    path = edited(made, "1-classes", widen)
    with capped():
        assert load(path).project.network.layer(107).size == 20_000


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ('kind = "layers", sizes = [7000, 7000]', "at most 1,000,000"),
        ('kind = "configure", layer = "Hidden 1", units = 1_000_000', "<= 20000"),
        ('kind = "generate", pattern = "moons", rows = 1_000_000_000', "at most 100,000"),
        ('kind = "train", epochs = ' + "9" * 5000, "not a lesson"),
    ],
    ids=["weights", "units", "rows", "digits"],
)
def test_a_lesson_cannot_ask_for_too_much(made, move, cause):
    refused(cause, opened, str(made("l.toml", f"{LESSON}setup = [{{ {move} }}]")))


def test_goals_and_moves_refuse_what_they_were_not_made_for(made):
    goal = 'goals = [{ kind = "weights", layer = "Inputs", threshold = 1 }]'
    model, sitting = opened(str(made("l.toml", LESSON + goal)))
    assert "plain neurons" in judge(sitting.handout, 0, model).findings[0].found
    move = 'setup = [{ kind = "prepare", settings = { test = 0.25 } }]'
    refused("its world", opened, str(made("l.toml", LESSON.replace("spirals", "gridworld") + move)))


def test_a_long_set_up_can_be_cancelled(made):
    heavy = (
        '{ kind = "layers", sizes = [500, 500] }, '
        '{ kind = "generate", pattern = "moons", rows = 2000 }, '
        '{ kind = "choose", settings = { batch_size = 1000 } }, '
    )
    for moves in (heavy + ENDLESS, '{ kind = "reset" }, ' * 100):
        path = made("l.toml", f"{LESSON}{GOAL}setup = [{moves}]")
        with pytest.raises(Cancelled), capped():
            opened(str(path), cancel_at(8))
    with pytest.raises(Cancelled):
        judge(file.read(path), 0, load("example:spirals"), cancel_at(8))


def test_marking_never_trains(made):
    path = made("l.toml", f"{LESSON}{GOAL}setup = [{ENDLESS}]\nsolution = [{ENDLESS}]")
    with capped():
        (mark,) = marker.mark_all(file.read(path), [("Ann", "example:spirals")])
    assert [finding.found for finding in mark.findings] == ["0"]


@pytest.mark.parametrize("read", [read_table, read_pictures, read_weights])
def test_an_npz_file_is_not_taken_at_its_word(made, read):
    honest = {"X.npy": npy(np.ones((1, 2, 2)))}
    for content in (
        zipped({"X.npy": claiming((400_000, 10, 10), "<U9999")}),
        zipped({"X.npy": claiming((10**20, 2, 2), "<f8")}),
        zipped({"X.npy": honest["X.npy"].replace(b"}", b"(")}),
        zipped(honest | {"y.npy": claiming((1,), "<U1", b"\xff" * 4)}),
        zipped(honest, zipfile.ZIP_BZIP2),
    ):
        refused("damaged|limit|no pictures", read, made("a.npz", content))


def test_long_arff_lines_and_lists_are_read_in_good_time(made):
    head = "@relation r\n@attribute a string\n@attribute b {\n"
    read_table(made("a.arff", head + "y}\n@data\na, y\n"))  # Arrow loads outside the cap.
    path = made("a.arff", head + "x,\n" * 15_000 + "y}\n@data\n" + "word " * 50_000 + ", y\n")
    with capped():
        assert read_table(path).table.rows == 1
    refused("not a sparse row", read_table, made("a.arff", f"{head}y}}\n@data\n{{{'9' * 5000} 1}}"))


def sparse_arff(rows, columns):
    names = "".join(f"@attribute a{place} numeric\n" for place in range(columns))
    return f"@relation r\n{names}@data\n" + "{}\n" * (rows - 1) + "{1 7}\n"


def test_the_cells_that_sparse_rows_leave_out_cost_next_to_nothing(made):
    read_table(made("a.arff", sparse_arff(2, 2)))
    with capped():
        table = read_table(made("a.arff", sparse_arff(40_000, 1000))).table
    assert (table.rows, table["a1"].values[-1], table["a1"].values.sum()) == (40_000, 7, 7)


@pytest.mark.parametrize("lack", ["cap", "computer"])
def test_a_table_that_cannot_fit_in_memory_is_refused_before_it_is_made(made, monkeypatch, lack):
    rows = 150_000 if lack == "cap" else 20_000
    if lack == "computer":
        little = SimpleNamespace(total=10**8, available=10**7, free=0)
        monkeypatch.setattr(psutil, "virtual_memory", lambda: little)
        monkeypatch.setattr(psutil, "swap_memory", lambda: little)
    elif sys.platform != "linux":
        pytest.skip("Only Linux has the cap.")
    read_table(made("a.arff", sparse_arff(2, 2)))
    refused("B of memory", read_table, made("a.arff", sparse_arff(rows, 1000)))
    claim = zipped({"X.npy": claiming((rows, 1000), "u1")})
    refused("B of memory", read_table, made("a.npz", claim))


def test_a_number_in_the_first_row_may_follow_a_line_break(made):
    assert read_table(made("a.csv", 'a b "\n41"')).table["column 3"].values.tolist() == [41]
