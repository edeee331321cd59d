"""ONNX files, checked in full and run by onnxruntime."""

import json
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from support.bare import bare
from support.calculators import coded
from support.graphs import ACTIVATIONS, dense, hand_wired, key, mlp, random_graph
from support.series import framed, numbers, text, untrained
from support.shaped import PICTURE, SEQUENCE, SHAPED, cell, conv, fed_back, net

from neuroloom.engine import Refusal, load
from neuroloom.engine.data.formula import FUNCTIONS, Formula
from neuroloom.engine.data.readers import read_frame
from neuroloom.engine.data.table import Column, Table
from neuroloom.engine.export import export
from neuroloom.engine.export.onnx import model as writer
from neuroloom.engine.export.pipeline import Pipeline
from neuroloom.engine.export.sample import answers
from neuroloom.engine.layers.sequences import SimpleRecurrent
from neuroloom.engine.layers.shaping import Flatten
from neuroloom.engine.network import edits
from neuroloom.engine.ops.activations import LeakyRelu, Linear, Sigmoid, Softmax, Step, Tanh
from neuroloom.engine.project.edits import with_network, with_settings
from neuroloom.engine.project.proposal import propose
from neuroloom.engine.project.subjects.forecasts import forecast_project
from neuroloom.engine.training.losses import SquaredError

INPUTS = ["debt", "income", "fuel", "size", "day"]
ODD = ["=1+1", "<b>x</b>", "</script>", 'a"); print("b']


@pytest.fixture
def exported(tmp_path):
    """Exporting runs the file, and compares its answers with the model's."""

    def checked(model):
        path = tmp_path / "model.onnx"
        result = export(model, path)
        assert result.tried and result.difference < 1e-5
        onnx.checker.check_model(path, full_check=True)
        return path

    return checked


@pytest.fixture(params=["as needed", "float64"])
def precision(request, monkeypatch):
    if request.param == "float64":
        monkeypatch.setattr(writer, "needs_float64", lambda pipeline: True)


def run(path, feed):
    return onnxruntime.InferenceSession(path).run(None, feed)


def signature(path):
    session = onnxruntime.InferenceSession(path)
    ends = (*session.get_inputs(), *session.get_outputs())
    return [(end.name, end.type[7:-1], *end.shape) for end in ends]


def operators(path):
    return [node.op_type for node in onnx.load(path).graph.node]


def metadata(path):
    return {entry.key: json.loads(entry.value) for entry in onnx.load(path).metadata_props}


def words(*cells):
    return np.array(cells, object)[:, None]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("draw", [random_graph, hand_wired, fed_back])
def test_random_graphs(exported, draw, seed):
    exported(bare(draw(np.random.default_rng(100 + seed))))


@pytest.mark.parametrize("name", SHAPED)
def test_every_kind_of_layer(exported, name, precision):
    exported(bare(SHAPED[name]))


@pytest.mark.parametrize("function", [*ACTIVATIONS, Sigmoid(3), Step(">", "-1/+1")], ids=key)
def test_every_activation_on_rows_steps_and_pixels(exported, function, precision):
    exported(bare(net((), dense(4, function))))
    exported(bare(net(SEQUENCE, dense(4, function), Flatten())))
    exported(bare(net(PICTURE, conv(3, function), Flatten())))


@pytest.mark.parametrize("function", [Sigmoid(), Sigmoid(2), LeakyRelu(0.2), Linear()], ids=key)
def test_every_activation_of_a_simple_cell(exported, function):
    exported(bare(net(SEQUENCE, cell(SimpleRecurrent, 3, activation=function))))


@pytest.mark.parametrize(
    ("name", "ends", "native"),
    [
        ("iris", [(4,), (3,), ()], "Gemm Relu Softmax"),
        ("circle", [(2,), (2,), ()], "Gemm Sigmoid"),
        ("mnist-tiny", [(1, 28, 28), (10,), ()], "Flatten Softmax"),
        ("sunspots", [(12, 1), (1,)], "GRU"),
        ("gan-ring", [(4,), (2,)], "Gemm"),
        ("cartpole", [(4,), (2,)], "Gemm"),
    ],
)
def test_subjects_with_and_without_their_rows(exported, name, ends, native):
    model = load(f"example:{name}")
    path = exported(model)
    assert [end[2:] for end in signature(path)] == [("N", *shape) for shape in ends]
    assert {*native.split()} <= {*operators(path)} and "double" not in str(signature(path))
    assert path.read_bytes() == exported(model.without_rows()).read_bytes()


def test_layers_are_native_operators_in_an_old_opset(exported):
    for name, native in (
        ("lenet", "Conv MaxPool"),
        ("convolutional decoder", "Resize"),
        ("loops among cells", "GRU LSTM Scan"),
        ("relu cell", "RNN"),
    ):
        path = exported(bare(SHAPED[name]))
        assert {*native.split()} <= {*operators(path)}
    written = onnx.load(path)
    assert written.ir_version == 6
    assert [(each.domain, each.version) for each in written.opset_import] == [("", 11)]


@pytest.mark.parametrize("name", ["lenet", "loops among cells", "flatten"])
def test_a_row_alone_gets_the_answer_that_it_gets_in_a_batch(exported, name):
    path = exported(bare(SHAPED[name]))
    name, _, _, *shape = signature(path)[0]
    x = np.random.default_rng(0).random((7, *shape), np.float32)
    assert run(path, {name: x[3:4]})[0] == pytest.approx(run(path, {name: x})[0][3:4], abs=1e-5)


def test_a_table_with_every_kind_of_column(exported, model_of, loans):
    model = model_of(loans, INPUTS, ["paid", "grade"])
    path = exported(model)
    assert signature(path) == [
        ("numbers", "float", "N", 2),
        ("fuel", "string", "N", 1),
        ("size", "string", "N", 1),
        ("day", "double", "N", 1),
        ("probabilities", "float", "N", 5),
        ("labels", "string", "N", 2),
    ]
    rows = {
        "debt": [5, np.nan, np.inf, -40, 7, 8, 9],
        "income": [0, 3000, np.nan, 1, 2, 3, 4],
        "fuel": ["GAS", "", "peat", " Oil ", "=1+1", "N/A", " "],
        "size": ["Large", "huge", "", "small.", "medium", "?", "small"],
        "day": ["2021-03-04 05:06:07"] * 6 + [None],
    }
    seconds = (pd.to_datetime(rows["day"]) - pd.Timestamp(0)).total_seconds().to_numpy()
    feed = {name: words(*rows[name]) for name in ("fuel", "size")}
    feed |= {"numbers": np.float32([rows["debt"], rows["income"]]).T}
    shares, labels = run(path, feed | {"day": seconds[:, None] / 86_400})
    wanted = np.hstack([model.predict_proba(rows, 0), model.predict_proba(rows, 1)])
    assert shares == pytest.approx(wanted, abs=1e-6)
    assert labels.tolist() == model.predict(rows).astype(str).tolist()
    facts = metadata(path)
    assert facts["inputs"]["numbers"] == ["debt", "income"]
    assert [each["type"] for each in facts["columns"]][1:] == ["number", *["category"] * 2, "date"]
    assert facts["targets"][1] == {"name": "grade", "type": "class", "classes": ["1", "2", "10"]}


@pytest.mark.parametrize("target", ["paid", "grade"])
@pytest.mark.parametrize("function", [Linear(), Tanh(), Step(), Softmax()], ids=key)
def test_classes_after_any_output(exported, model_of, loans, target, function):
    def design(project):
        project = with_settings(project, loss=SquaredError())
        return with_network(project, edits.configure(project.network, 1, activation=function))

    model = model_of(loans, ["debt", "income"], [target], design)
    x = loans[["debt", "income"]].to_numpy(np.float32)
    assert run(exported(model), {"numbers": x})[1].tolist() == [*map(str, model.predict(x))]


def test_computed_columns(exported, model_of, loans):
    texts = [f"{name}(debt / 900)" for name, function in FUNCTIONS.items() if function.nin == 1]
    texts += ["min(debt, income)", "max(debt, income)", "max(5, debt)", "debt / income"]
    texts += ["debt % 7", "income % -7", "debt % income", "-debt ^ 2", "+debt * debt", "day - debt"]
    table = read_frame(loans).table
    formulas = tuple(Formula.read(each, table) for each in texts)
    exported(model_of(loans, texts, ["loss", "fee"], formulas=formulas))


def test_odd_names_stay_text(exported, model_of, loans):
    def design(project):
        layer = project.network.in_order()[1].id
        return replace(project, network=edits.rename(project.network, layer, ODD[3]))

    names = [*ODD, "numbers", "labels", "größe"]
    frame = pd.DataFrame({name: np.resize(np.roll(ODD, i), 80) for i, name in enumerate(names)})
    frame["debt"] = loans["debt"]
    path = exported(model_of(frame, [*names[1:], "debt"], names[:1], design))
    assert [end[0] for end in signature(path)] == [
        *("numbers 2", *names[1:]),
        *("probabilities", "labels 2"),
    ]
    assert sorted(metadata(path)["classes"]) == sorted(ODD)
    assert metadata(path)["columns"][-1] == {"name": "debt", "type": "number", "input": "numbers 2"}


@pytest.mark.parametrize("large", ["debt", "loss"])
def test_a_large_column_with_a_small_spread(exported, model_of, loans, large):
    loans[large] = 1e9 + np.random.default_rng(0).normal(0, 300, 80)
    model = model_of(loans, ["debt", "income"], ["loss"])
    x = loans[["debt", "income"]].to_numpy(np.float32)
    wanted = model.predict(x)
    (found,) = run(exported(model), {"numbers": x})
    assert np.abs(found[:, 0] - wanted).max() < 1e-5 * np.ptp(wanted)


@pytest.mark.parametrize(("tie", "at_the_tie"), [(">=", 1), (">", 0)])
@pytest.mark.parametrize("size", [1, 1000.1])
def test_a_sum_on_the_tie_of_a_step(exported, tie, at_the_tie, size):
    network = mlp([2, 1], output=Step(tie))
    weights = {network.links[0].matrix: np.array([[0.7], [0.9]]) * size}
    model = bare(network, weights | {network.output.bias: np.array([-1.6 * size])})
    (found,) = run(exported(model), {"numbers": np.float32([[1, 1], [1, 0.9999], [1, 1.0001]])})
    assert found[:, 0].tolist() == [at_the_tie, 0, 1]


@pytest.mark.parametrize("form", ["values", "changes", "growth"])
def test_a_forecast_takes_and_gives_the_series_own_values(exported, form):
    steps = np.arange(60)
    table = numbers(y=100 + steps + np.sin(steps), rain=np.cos(steps))
    path = exported(untrained(forecast_project(framed(table, 3, form=form, others=("rain",)))))
    assert signature(path)[0] == ("numbers", "float", "N", 3 + (form != "values"), 2)
    assert metadata(path)["targets"] == [{"name": "y", "type": "number"}]


def test_a_text_is_single_characters(exported):
    model = untrained(propose(text("The cat,\nthe hat. " * 20)))
    path = exported(model)
    classes = metadata(path)["classes"]
    shares, labels = run(path, {"character": np.array([[*"T t\n"], [*"é CT"]], object)})
    assert sorted(classes) == sorted({*"The cat,\nthe hat. "})
    cells = ("T", "space", "t", "new line", "é", "C")
    column = Column("character", "category", np.array([[0.0, 1, 2, 3], [4, 1, 5, 0]]), cells)
    assert shares == pytest.approx(answers(Pipeline(model), Table((column,))), abs=1e-6)
    assert labels.tolist() == np.array(classes)[shares.argmax(2)].tolist()


def test_a_function_that_onnx_lacks_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(Linear, "value", lambda self, x: np.cbrt(x))
    with pytest.raises(Refusal, match="“cbrt” cannot be written"):
        export(bare(mlp([2, 1])), tmp_path / "model.onnx")


@pytest.mark.parametrize(
    "cell",
    [
        *({"code": text} for text in ["7", "07", "NA", "NaN", "NaT", "012", "8"]),
        *({"word": text} for text in ["a\nb", "A  B", "STRASSE", "Cafe\u0301", "it’s"]),
    ],
    ids=ascii,
)
def test_untidy_cells_are_read_as_predict_reads_them(cell, tmp_path):
    export(model := coded(), path := tmp_path / "model.onnx")
    row = {"code": "12", "word": "a b", "land": "DE"} | cell
    feed = {name: np.array([[text]], object) for name, text in row.items()}
    feed["numbers"] = np.ones((1, 1), np.float32)
    (found,) = onnxruntime.InferenceSession(path).run(None, feed)
    assert found[0] == pytest.approx(model.predict(row | {"x": 1}), rel=1e-4)
