import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from neuroloom.app.canvas import commands
from neuroloom.app.commands import predicting
from neuroloom.app.controls.tables import TableView
from neuroloom.app.panels import views
from neuroloom.app.panels.data import RecipeForm
from neuroloom.app.results.assessment import best_assessment
from neuroloom.app.results.scores import Scores
from neuroloom.engine import load
from neuroloom.engine.basics import unwatched


@pytest.fixture
def desk(desk_for, trained):
    desk = desk_for(trained("sold"), "Results")
    desk.answer(desk.views.results)
    return desk


def counts(desk):
    cells = desk.views.scores.classes.matrix.cells
    return [[int(cells.cell(target, output)) for output in (0, 1)] for target in (0, 1)]


def test_a_cell_of_the_matrix_lists_its_rows(desk):
    matrix, model = desk.views.scores.classes.matrix, desk.document.model
    desk.click(matrix.viewport(), matrix.visualRect(matrix.cells.index(1, 0)).center())
    listed = desk.views.findChild(QDialog).findChild(TableView).cells
    assert listed.rowCount() == counts(desk)[1][0] > 0
    outputs = model.predict(model.project.data.table)
    for line in range(listed.rowCount()):
        number = int(listed.headerData(line, Qt.Orientation.Vertical))
        assert (listed.cell(line, 4), outputs[number - 1]) == ("yes", "no")
        chance = model.predict_proba(model.project.data.table)[number - 1, 1]
        assert listed.cell(line, 0) == f"{chance:.1%}"


def test_the_chosen_class_rules_the_threshold_and_is_remembered(desk, qtbot):
    scores, before = desk.views.scores, counts(desk)
    qtbot.keyClick(scores.classes.positive, Qt.Key.Key_Up)
    qtbot.keyClick(scores.classes.slider, Qt.Key.Key_Home)
    assert counts(desk) == [[sum(line), 0] for line in before]
    old = desk.views.results.answer
    commands.resize(desk.document, [desk.document.project.network.hidden[0].id], 1)
    desk.answer(desk.views.results, lambda answer: answer is not old)
    assert scores.classes.positive.currentText() == "no"


def test_the_split_control_names_the_time_column(desk_for, trained, qtbot):
    desk = desk_for(trained("price"), "Results")
    form = desk.window.findChild(RecipeForm)
    assert not form.editor("balance").isVisible()
    qtbot.keyClick(form.editor("split"), Qt.Key.Key_Down)
    assert form.editor("split").currentText() == "by when"
    assert "the latest by “when”" in best_assessment(desk.document.model, unwatched).source


def test_the_threshold_moves_the_matrix_and_not_the_headline(desk, qtbot):
    scores, before = desk.views.scores, counts(desk)
    headline, chart = scores.headline.text(), scores.classes.roc.chart
    qtbot.keyClick(scores.classes.slider, Qt.Key.Key_Home)
    assert counts(desk) == [[0, sum(line)] for line in before]
    desk.click(chart.viewport(), chart.point_at(0, 0.3))
    assert counts(desk)[1][1] < before[1][1]
    assert scores.headline.text() == headline


def test_scores_go_with_the_weights_that_they_were_for(desk):
    old = desk.views.results.answer
    commands.resize(desk.document, [desk.document.project.network.hidden[0].id], 1)
    assert not desk.views.scores.isVisible()
    assert desk.answer(desk.views.results) is not old
    desk.runner.play()
    assert not desk.views.scores.isVisible()


def test_cancelled_work_can_be_started_again(desk_for, trained, monkeypatch):
    gate = threading.Event()
    monkeypatch.setattr(views, "best_assessment", lambda *a: gate.wait(5) and best_assessment(*a))
    desk = desk_for(trained("sold"), "Results")
    results = desk.views.results
    desk.click(results.cancel)
    gate.set()
    assert (results.message.text(), results.cancel.isVisible()) == ("Cancelled.", False)
    desk.click(results.again)
    desk.answer(results)


def test_failed_work_is_reported_once(desk_for, trained, monkeypatch, qtbot):
    def exhausted(model, progress):
        raise MemoryError

    monkeypatch.setattr(views, "best_assessment", exhausted)
    desk = desk_for(trained("sold"), "Results")
    qtbot.waitUntil(desk.views.results.again.isVisible)
    assert "memory" in desk.window.banner.text.text()
    assert not desk.views.results.cancel.isVisible()


def test_a_tiny_table_is_scored_with_a_warning(desk_for, trained):
    desk = desk_for(trained("price", rows=4), "Results")
    assert "nothing about new rows" in desk.answer(desk.views.results).source


def test_a_model_without_rows_is_scored_on_a_file(desk_for, trained, monkeypatch, qtbot, tmp_path):
    desk = desk_for(trained("sold").without_rows(), "Results")
    qtbot.waitUntil(lambda: "Score on a file" in desk.views.results.message.text())
    path = tmp_path / "new.csv"
    path.write_text("<b>x</b>,when,kind,sold\n3,2020-01-05,plain,yes\n-3,2020-02-05,fancy,no\n")
    monkeypatch.setattr(predicting, "file_to_open", lambda *_: path)
    desk.window.commands["score-file"].trigger()
    desk.window.parts.files.chores.finish()
    [scores] = set(desk.window.findChildren(Scores)) - {desk.views.scores}
    assert scores.headline.text() == "Accuracy 100.0%"


def test_a_network_built_by_hand_needs_no_training(desk_for):
    desk = desk_for(load("example:xor-by-hand"), "Results")
    assert "set by hand" in desk.answer(desk.views.results).source
    assert desk.views.scores.headline.text() == "Accuracy 100.0%"
    desk.turn_to("What if")
    desk.answer(desk.views.what_if.inquiry)
