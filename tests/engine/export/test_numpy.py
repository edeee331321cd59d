"""The exported Python file, in a process that has NumPy and cannot import Neuroloom."""

import csv
import io
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from msgspec import structs
from support.bare import bare
from support.graphs import hand_wired, random_graph
from support.shaped import PICTURE, SHAPED, net

from neuroloom.engine import Model, load
from neuroloom.engine.analysis.sequences.completion import complete
from neuroloom.engine.analysis.sequences.forecast import NETWORK, forecast, one_step
from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.formula import Formula
from neuroloom.engine.data.readers import read_frame, read_table
from neuroloom.engine.data.windows import Framing
from neuroloom.engine.export import export
from neuroloom.engine.export.format import Job
from neuroloom.engine.export.pipeline import Pipeline
from neuroloom.engine.export.python import plain
from neuroloom.engine.export.python.trial import as_sample, rows_of
from neuroloom.engine.export.sample import Sample
from neuroloom.engine.export.tables.predictions import predict_file
from neuroloom.engine.kinds import changed
from neuroloom.engine.layers.shaping import Flatten
from neuroloom.engine.network import edits
from neuroloom.engine.project.proposal import propose, propose_recipe
from neuroloom.engine.project.subjects.forecasts import forecast_data, forecast_project

NAMES = ["=1+1", "<b>x</b>", "</script>", 'a"); print("b']
# Answers each line of a request with the value of an expression, among the names of a file.
CONSUMER = """
import contextlib, importlib.util, io, json, runpy, sys
sys.path.append(sys.argv[1])
assert not importlib.util.find_spec("neuroloom")

def shell(path, *arguments):
    out, err, status = io.TextIOWrapper(io.BytesIO()), io.StringIO(), 0
    sys.argv = [path, *arguments]
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            runpy.run_path(path, run_name="__main__")
        except SystemExit as stop:
            status = stop.code
    out.flush()
    return status, out.buffer.getvalue().decode(), err.getvalue()

for line in sys.stdin:
    path, name, arguments = json.loads(line)
    try:
        found = runpy.run_path(path)[name](*arguments) if name else shell(path, *arguments)
    except Exception as error:
        found = f"{type(error).__name__}: {error}"
    print(json.dumps(found, default=lambda x: x.tolist()), flush=True)
"""


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    """Calls a function of a file or, without a name, runs the file with these arguments."""
    only_numpy = tmp_path_factory.mktemp("packages")
    for folder in Path(np.__file__).parents[1].glob("numpy*"):
        (only_numpy / folder.name).symlink_to(folder)
    command = [sys.executable, "-I", "-S", "-c", CONSUMER, only_numpy]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, cwd=only_numpy) as python:

        def ask(path, name, *arguments):
            request = json.dumps([path, name, arguments], default=_plain)
            print(request, file=python.stdin, flush=True)
            return json.loads(python.stdout.readline())

        yield ask


def _plain(value):
    return value.tolist() if isinstance(value, np.ndarray) else str(value)


@pytest.fixture
def written(tmp_path):
    def write(model, name="model.py"):
        for file, content in plain.write(Job(Pipeline(model), name)).items():
            (tmp_path / file).write_bytes(content)
        return tmp_path / name

    return write


def untrained(project):
    return Model(project, project.fresh_run())


def from_file(path, content, *targets):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    reading = read_table(path)
    origin = Origin("Test", options=reading.options, generated_names=reading.generated_names)
    recipe = propose_recipe(reading.table, targets)
    inputs = tuple(name for name in reading.table.names if name not in recipe.targets)
    return untrained(propose(Dataset.of(origin, reading.table, changed(recipe, inputs=inputs))))


def assert_answers_alike(call, written, model):
    sample = Sample.of(pipeline := Pipeline(model))
    found = call(written(model), "estimates", rows_of(sample.table.take(slice(8))))
    assert isinstance(found, dict), found
    few = replace(sample, answers=sample.answers[:8])
    assert few.difference(as_sample(pipeline, list(map(np.array, found.values())))) < 1e-6


def assert_prints_as_neuroloom(call, script, model, source):
    status, printed, complaint = call(script, "", source)
    assert status == 0, complaint
    predict_file(model, source, own := io.BytesIO())
    files = io.StringIO(printed), io.BytesIO(own.getvalue())
    found, wanted = (pd.read_csv(file, skipinitialspace=True) for file in files)
    pd.testing.assert_frame_equal(found, wanted.drop(columns="note", errors="ignore"), rtol=1e-9)


TWO_FLAT = edits.add_layer(net(PICTURE, Flatten()), Flatten())
NETWORKS = SHAPED | {
    **{f"random {seed}": random_graph(np.random.default_rng(seed)) for seed in range(20)},
    **{f"by hand {seed}": hand_wired(np.random.default_rng(seed)) for seed in range(20)},
    "flattened twice": edits.connect(edits.connect(TWO_FLAT, 0, 3), 3, 1),
}


@pytest.mark.parametrize("name", NETWORKS)
def test_every_network_gives_the_models_answers(name, call, written):
    assert_answers_alike(call, written, bare(NETWORKS[name]))


EXAMPLES = "xor-by-hand iris cpu credit-ratio categories batch-norm mnist-cnn mnist-autoencoder"
EXAMPLES += " sunspots memory feedback text gan-ring cartpole"


@pytest.mark.parametrize("name", EXAMPLES.split())
def test_every_subject_gives_the_models_answers_and_needs_no_rows(name, call, written):
    model = load(f"example:{name}")
    assert_answers_alike(call, written, model)
    assert written(model).read_bytes() == written(model.without_rows()).read_bytes()


def test_few_weights_can_be_read_and_only_what_is_used_is_there(tmp_path):
    done = export(load("example:xor-by-hand"), tmp_path / "xor.py")
    text = done.paths[0].read_text("utf-8")
    assert len(done.paths) == 1 and done.tried == 4 and done.difference == 0
    assert "np.array([[1, -1], [-1, 1]])" in text
    assert not any(word in text for word in ("sigmoid", "convolve", "read_date", "positions"))
    (tmp_path / "rows.csv").write_text("x2,x1\n0,0\n1,0\n1,1\n")
    shell = subprocess.run([sys.executable, "-I", "xor.py", "rows.csv"], cwd=tmp_path, stdout=-1)
    assert shell.stdout == (
        b"x2,x1,prediction,probability_0,probability_1\n0,0,0,1,0\n1,0,1,0,1\n1,1,0,1,0\n"
    )


def test_rows_come_in_any_form(call, written):
    model = load("example:iris")
    path, x = written(model), np.random.default_rng(0).uniform(0, 7, (6, 4))
    columns = dict(reversed([*zip(model.columns, x.T, strict=True)]))
    dicts = [{name.upper(): cells[row] for name, cells in columns.items()} for row in range(6)]
    for rows in (x, columns, dicts):
        assert call(path, "predict", rows) == model.predict(x).tolist()
        np.testing.assert_allclose(call(path, "predict_proba", rows), model.predict_proba(x))
    assert call(path, "predict", x[0]) == model.predict(x[0]).tolist()
    assert call(path, "predict", []) == []
    del columns["petalwidth"]
    assert "ValueError: The model needs the columns ['petalwidth']" in call(
        path, "predict", columns
    )
    assert "shape (6, 3)" in call(path, "predict", x[:, :3])


@pytest.mark.parametrize("targets", [["paid"], ["grade", "paid"], ["loss"], ["loss", "fee"]])
def test_every_kind_of_column(targets, loans, model_of, call, written, tmp_path):
    ratio = Formula.read("-(debt - -2) / (income * 2)^2 - (1 - debt)", read_frame(loans).table, "r")
    inputs = ["debt", "income", "fuel", "size", "day", "r"]
    model = model_of(loans, inputs, targets, formulas=(ratio,))
    loans.loc[3, "size"], loans.loc[4, "size"] = "huge", " LARGE"
    loans.to_csv(source := tmp_path / "loans.csv", index=False)
    assert_prints_as_neuroloom(call, path := written(model), model, source)
    assert "'size': ['huge']" in call(path, "", source)[2]

    exec(path.read_text("utf-8"), names := {"__file__": path})  # The other process has no pandas.
    frame = loans.drop(index=3).convert_dtypes().assign(day=lambda x: pd.to_datetime(x["day"]))
    found, wanted = names["predict"](frame), model.predict(frame)
    assert found.shape == wanted.shape
    assert found.ravel().tolist() == pytest.approx(wanted.ravel().tolist())


FILES = {
    "decimal comma": "size;price;y\n1,5;1.234;a\n2;20,5;b\n3,75;n/a;a\n",
    "no header": "1.5,?,cat\n3.5,0.5,dog\n1.0,2.0,cat\n",
    "no header, margin": "1.5,2,cat,\n3.5,0.5,dog,\n1.0,2.0,cat,\n",
    "spaces": "  a   b  y\n 1.5  2\tx\n 3 4 z\n5 6 x\n",
    "amounts": "a\tb\tc\ty\n$1,200.50\t12%\t3 kg\t1\n-$40\t-5%\t4 kg\t2.5\n$7\t-\t5 kg\t9\n",
    "title and source": "Rainfall survey\n\nat,mm,y\nA,12,no\nB,80,yes\nSource: county office\n",
    "empty margins": "a,b,y,,\n1,2,x,,\n3,4,z,,\n,,,,\n",
    "odd names": ",a,a, b  c ,prediction,y\n7,1,2,3,1,x\n5,3,5,4,2,z\n",
    "labels of rows": '"a","y"\n"r1",1.5,"x"\n"r2",2.5,"z"\n"r3",4,"x"\n',
    "spellings": "a,b,y\nYes,NA,01\n yes.,u,02\nNO,v,01\nno,u,02\n",
    "day first": "d,y\n13/01/2020,1.5\n02/03/2021 2:30 pm,2\n4 Mar 22,7\n,4\n",
    "month first": "d,y\n1/13/2020,1.5\n2/3/2021,2\n3/4/2021,7\n",
    "cells of two lines": 'a,b,y\r\n"one,\r\ntwo",1,x\r\n-x,-2,z\r\n@a;b,3,x\r\n',
    **{code: "by,højde,y\nKøge,1,å\nKåge,2,ø\n".encode(code) for code in ("cp1252", "utf-16")},
}


@pytest.mark.parametrize("name", FILES)
def test_it_reads_the_file_that_was_trained_from(name, call, written, tmp_path):
    source, target = tmp_path / "data.csv", "column 3" if "header" in name else "y"
    model = from_file(source, FILES[name], target)
    assert_prints_as_neuroloom(call, written(model.without_rows()), model, source)


@pytest.mark.parametrize(
    ("trained", "new"),
    [
        ("decimal comma", "price;size\n1.500;2\n"),
        ("decimal comma", "price;size\n1.5;2\n"),
        ("day first", "d\n02/03/2021\n"),
        ("day first", "d\n02/03/2021\n02/14/2021\n"),
        ("spaces", "b,a\n1,2\n"),
    ],
)
def test_the_training_file_settles_only_what_is_in_doubt(trained, new, call, written, tmp_path):
    model = from_file(source := tmp_path / "data.csv", FILES[trained], "y")
    source.write_text(new)
    assert_prints_as_neuroloom(call, written(model), model, source)


@pytest.mark.parametrize(
    ("trained", "new", "complaint"),
    [
        ("a,b,y\n1,2,x\n3,4,z\n", "a,b\n1,2\n3,about 40\n", "'about 40' in 'b', row 2"),
        ("a,b,y\n1,2,x\n3,4,z\n", "a,c\n1,2\n", "['b']"),
        ("a,b,y\n1,2,x\n3,4,z\n", "a,b\n1,2\n1,5,2\n", "more cells"),
        ("a,b,y\n1,2,x\n3,4,z\n", "", "names ['a', 'b']"),
        ("a;b;y\n1;2;x\n3;4;z\n", "a;b\n1,234;2\n", "'a' do not show which mark"),
        ("d,y\n2020-01-01,x\n2021-05-06,z\n", "d\n02/03/2021\n", "'02/03/2021' in 'd'"),
        (FILES["no header"], "1,2,3,4\n", "order of the columns"),
    ],
)
def test_what_it_cannot_read_is_named(trained, new, complaint, call, written, tmp_path):
    model = from_file(source := tmp_path / "data.csv", trained)
    source.write_text(new)
    status, printed, said = call(written(model), "", source)
    assert (status, printed) == (2, "") and complaint in said


def test_names_stay_text(call, written, tmp_path):
    names = [*NAMES, "class", "np", "\\N{x}'''", "数"]
    rows = [
        [*names, NAMES[3] + "!"],
        *([name, *range(i, i + 7), name] for i, name in enumerate(names)),
    ]
    csv.writer(content := io.StringIO()).writerows(rows)
    model = from_file(source := tmp_path / "data.csv", content.getvalue(), rows[0][-1])
    network = model.project.network
    for name in names:
        layers = tuple(structs.replace(layer, name=name) for layer in network.layers)
        project = replace(model.project, network=structs.replace(network, layers=layers))
        path = written(Model(project, model.run), 'a""" b.py')
        assert_prints_as_neuroloom(call, path, model, source)
    assert call(path, "", source)[1].startswith("'=1+1,<b>x</b>,")


@pytest.mark.parametrize("form", ["values", "changes", "growth"])
@pytest.mark.parametrize("unit", ["MS", "B"])
def test_a_forecast_takes_a_series_with_gaps_in_any_order(form, unit, call, written, tmp_path):
    random = np.random.default_rng(0)
    days = pd.date_range("2020-01-01", periods=60, freq=unit).strftime("%Y-%m-%d")
    frame = pd.DataFrame(
        {"t": days, "k": random.choice(["u", "v"], 60), "y": random.uniform(5, 9, 60)}
    )
    frame.loc[57, "y"], frame.loc[56, "k"] = np.nan, None
    frame = frame.drop(index=[20, 58])
    data = forecast_data(
        Origin("Test"), read_frame(frame).table, Framing("y", 4, ("k",), "t", form)
    )
    path = written(model := untrained(forecast_project(data)))
    frame[::-1].to_csv(source := tmp_path / "series.csv", index=False)
    *earlier, last = pd.read_csv(io.StringIO(call(path, "", source)[1]))["prediction"]
    np.testing.assert_allclose(earlier[::-1][4:], one_step(model)[NETWORK][4:])
    assert last == pytest.approx(forecast(model, 1).values[NETWORK][0])
    assert call(path, "predict", frame.to_dict("records")) == pytest.approx(last)
    with_none = frame.astype(object).where(frame.notna(), None).to_dict("list")
    assert call(path, "predict", with_none) == pytest.approx(last)
    assert "at least" in call(path, "predict", frame[:3].to_dict("list"))


def test_a_series_can_be_a_plain_list(call, written):
    model = load("example:sunspots")
    found = call(written(model), "predict", model.project.data.table["sunspots"].values)
    assert found == pytest.approx(forecast(model, 1).values[NETWORK][0])


@pytest.mark.parametrize("beginning", ["", "It is a “truth” € universally acknowledged,\nthat"])
def test_it_completes_a_sentence(beginning, call, written):
    model = load("example:text")
    path, wanted = written(model), complete(model, beginning, 12)
    assert call(path, "complete", beginning, 12) == wanted.text
    assert max(call(path, "predict_proba", [beginning])[0]) == pytest.approx(wanted.likeliest[0][1])


@pytest.mark.parametrize("name", ["mnist-tiny", "mnist-autoencoder"])
def test_pictures_come_as_arrays(name, call, written, tmp_path):
    model, pixels = (
        load(f"example:{name}"),
        np.random.default_rng(0).integers(256, size=(3, 28, 28)),
    )
    path, wanted = written(model), model.predict(pixels) * (1 if model.classes else 255)
    assert (tmp_path / "model.weights.npz").exists()
    for form in (pixels, pixels / 255, pixels[:, None], pixels[..., None], pixels.reshape(3, -1)):
        np.testing.assert_allclose(call(path, "predict", form), wanted, atol=1e-3)
    assert "not (3, 14, 28)" in call(path, "predict", pixels[:, ::2])
    np.save(tmp_path / "pictures.npy", pixels)
    printed = pd.read_csv(io.StringIO(call(path, "", tmp_path / "pictures.npy")[1]))
    errors = np.sqrt(np.mean(np.square((wanted - pixels) / 255), (1, 2))) if wanted.ndim > 1 else 0
    np.testing.assert_allclose(printed.iloc[:, 1], wanted if model.classes else errors, atol=1e-6)


def test_sequences_come_as_arrays_or_by_name(call, written):
    model = load("example:memory")
    path, table = written(model), model.project.data.table.take(slice(5))
    columns = {name: table[name].values for name in model.columns}
    array = np.stack([*columns.values()], -1)
    for rows in (columns, array, array.squeeze()):
        np.testing.assert_allclose(call(path, "predict_proba", rows), model.predict_proba(table))
    assert "needs the shape (rows, 21)" in call(path, "predict", array[:, 1:])


def test_a_generator_makes_rows(call, written):
    path = written(load("example:gan-ring"))
    made = pd.read_csv(io.StringIO(call(path, "", "5")[1]))
    pd.testing.assert_frame_equal(made, pd.DataFrame(call(path, "generate", 5)))
    assert made.shape == (5, 2) and call(path, "generate", 5, 1) != call(path, "generate", 5)
