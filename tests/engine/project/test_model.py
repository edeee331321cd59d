import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from neuroloom import resources
from neuroloom.engine import Model, Refusal, load
from neuroloom.engine.data.readers import read_frame
from neuroloom.engine.ops.activations import Relu
from neuroloom.engine.project import model as module
from neuroloom.engine.project.draft import Draft
from neuroloom.engine.project.edits import with_settings
from neuroloom.engine.project.proposal import hidden_layers, propose


@pytest.fixture(scope="module")
def model():
    return load("example:breast-cancer").trained()


@pytest.fixture(scope="module")
def frame():
    return pd.read_csv(resources.FOLDER / "data" / "breast-cancer.csv")


def test_frames_arrays_and_mappings_agree(model, frame):
    labels, array = model.predict(frame), frame[list(model.columns)].to_numpy()
    assert (labels == frame["diagnosis"]).mean() > 0.95
    reordered = frame.iloc[:, ::-1].rename(columns=str.upper)
    for rows in (array, array.tolist(), array.astype(str), pd.DataFrame(array), reordered):
        assert list(model.predict(rows)) == list(labels)
    for row in (array[19], frame.iloc[19], frame.iloc[19].to_dict()):
        assert list(model.predict(row)) == [labels[19]]
    assert list(np.take(model.classes, model.predict_proba(frame).argmax(1))) == list(labels)


def test_no_rows_give_no_answers(model, frame):
    assert model.predict(frame[:0]).shape == (0,)
    assert model.predict_proba(np.zeros((0, 30))).shape == (0, 2)


def test_pieces_do_not_change_the_result(model, frame, monkeypatch):
    whole = model.predict_proba(frame)
    monkeypatch.setattr(module, "VALUES_A_PIECE", 1000)
    assert model.predict_proba(frame) == pytest.approx(whole, abs=1e-13)


def test_wrong_rows_are_refused(model, frame):
    with pytest.raises(Refusal, match=r"30 columns.*\(2, 3\)"):
        model.predict(np.zeros((2, 3)))
    with pytest.raises(Refusal, match="needs “mean area”"):
        model.predict(frame.drop(columns="mean area"))
    with pytest.raises(Refusal, match="no class probabilities"):
        load("example:wave").predict_proba([1.0])


def test_a_saved_model_predicts_alike_without_its_rows(model, frame, tmp_path):
    model.without_rows().save(tmp_path / "m.nloom")
    loaded = load(tmp_path / "m.nloom")
    assert loaded.project.data.table.rows == 0
    assert (loaded.predict_proba(frame) == model.predict_proba(frame)).all()


def test_training_in_two_calls_equals_one():
    start = load("example:xor")
    half, whole = (Model(with_settings(start.project, epochs=n), start.run) for n in (3, 6))
    twice, once = half.trained().trained().run, whole.trained().run
    assert twice.epoch == once.epoch == 6
    assert all((twice.weights[name] == values).all() for name, values in once.weights.items())
    with pytest.raises(Refusal, match="limit of epochs"):
        start.trained()


def test_predicting_imports_no_qt():
    code = (
        "import sys, pandas; from neuroloom.engine import load;"
        "print(len(load('example:xor').predict(pandas.DataFrame({'x1': [1], 'x2': [2]}))),"
        "[name for name in sys.modules if 'pyside' in name.lower() or 'qt' in name.lower()])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1 []"


def untrained(classes):
    frame = pd.DataFrame({"x": [0.001, 0.002, 0.004, 0.003], "label": classes * 2})
    project = propose(Draft.of("Test", read_frame(frame)).dataset(), hidden_layers([100], Relu()))
    return Model(project, project.fresh_run())


@pytest.mark.parametrize("classes", [["no", "yes"], [0, 1]])
def test_a_row_that_overflows_has_no_class(classes):
    usual, huge = untrained(classes).predict([0.002, 1e308])
    assert usual in classes and pd.isna(huge)


def test_classes_are_integers_only_if_they_fit():
    assert untrained([3, 4]).predict([0.002]).dtype == np.int64
    assert untrained([1e19, 2e19]).predict([0.002])[0] in (1e19, 2e19)
