import math

import pytest
from PySide6.QtCore import QPoint, Qt

from neuroloom.app.document import Selection
from neuroloom.engine import load


@pytest.fixture
def desk(desk_for, trained):
    desk = desk_for(trained("sold"), "What if")
    desk.answer(desk.views.what_if.inquiry)
    return desk


@pytest.fixture
def view(desk):
    return desk.views.what_if


def on_canvas(desk):
    output = desk.parts.canvas.drawing.layers[desk.document.project.network.output.id]
    return [text for _, _, text in output.outputs.tiles]


def test_a_typed_value_changes_the_prediction_and_the_canvas(desk, view):
    for typed, answer, output in (("9", "yes", "1.00"), ("-9,5", "no", "0.00")):
        desk.type(view.form.editors[0].field, typed)
        assert (view.answer.headline.text(), on_canvas(desk)) == (f"sold = {answer}", [output])
        assert view.drivers.isVisible()
    desk.answer(view.inquiry, lambda found: found.prediction.value > 0.999)
    assert view.drivers.ranking.bars[0].name == "<b>x</b> = -9.5"
    desk.turn_to("Training")
    assert not on_canvas(desk)
    desk.turn_to("What if")
    assert desk.document.example[0] == -9.5


def test_each_kind_of_cell_can_be_changed(desk, view, qtbot):
    (number, date, kind), before = view.form.editors, desk.document.example
    desk.click(number.slider, QPoint(number.slider.width() - 3, 8))
    desk.type(date.field, "1970-01-11")
    qtbot.keyClick(kind, Qt.Key.Key_End)
    x, days, position = desk.document.example
    assert x > before[0] and days == 10 and math.isnan(position)
    desk.type(date.field, "soon")
    assert "not a date" in desk.window.banner.text.text()
    assert date.field.text() == "1970-01-11"
    desk.type(number.field, "")
    assert math.isnan(desk.document.example[0])


def test_a_row_of_the_data_fills_the_form(desk, view):
    table = desk.document.project.data.table
    desk.type(view.row, "7")
    assert desk.document.example[0] == table["<b>x</b>"].values[6]
    assert "target of row 7" in view.answer.note.text()
    desk.type(view.row, "999")
    assert "200 rows" in desk.window.banner.text.text()


def test_the_prediction_follows_training(desk, view, qtbot):
    before = view.answer.classes.bars[0].amount
    desk.runner.play()
    qtbot.waitUntil(lambda: bool(view.answer.classes.bars[0].amount != before))
    assert view.answer.isVisible() and not view.drivers.isVisible()
    desk.runner.pause()
    qtbot.waitUntil(lambda: desk.runner.settled)
    assert desk.answer(view.inquiry).prediction.value == view.answer.classes.bars[0].amount


def test_a_broken_network_has_no_prediction(desk, view):
    desk.document.select(Selection(links=frozenset({desk.document.project.network.links[0].ends})))
    desk.window.commands["delete"].trigger()
    assert (view.answer.headline.text(), on_canvas(desk)) == ("No prediction", [])
    assert not view.drivers.isVisible()


def test_the_form_follows_the_data(desk, view):
    desk.document.edit("Change data", lambda _: load("example:iris").project, restart=True)
    assert (len(view.form.editors), len(on_canvas(desk))) == (4, 3)
    assert "not been trained" in view.answer.note.text()
    desk.document.undo_stack.undo()
    assert desk.answer(view.inquiry).columns == ("<b>x</b>", "when", "kind")


def test_one_of_several_targets_is_chosen(desk_for, trained, qtbot):
    desk = desk_for(trained("price", "weight").without_rows(), "What if")
    view = desk.views.what_if
    qtbot.keyClick(view.target.list, Qt.Key.Key_Down)
    assert view.answer.headline.text().startswith("weight = ")
    desk.answer(view.inquiry, lambda found: found.prediction.target == "weight")
