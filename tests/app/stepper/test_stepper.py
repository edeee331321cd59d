import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from support.graphs import same_weights
from support.lecture import one_step_of_backpropagation
from support.training import trained

from neuroloom.engine import load
from neuroloom.engine.network import edits


@pytest.fixture
def panel(user):
    user.document.open(one_step_of_backpropagation())
    panel = user.window.parts.stepper
    user.click(panel.handle)
    settle(user)
    return panel


def settle(user):
    user.settle()
    user.wait(lambda: not user.window.parts.stepper.walk.busy)


def test_keys_and_buttons_step_and_the_canvas_follows(user, panel):
    assert panel.board.text == "(x1, x2) = (1, 0) t = 1"
    user.bot.keyClick(panel, Qt.Key.Key_Right)
    assert panel.board.text == "wx1,h1 · x1 = 0.1 · 1 = 0.1"
    assert [place.source.key for place in user.document.spotlight.places] == ["x1"]
    user.click(panel.phases["Sums"])
    spotlight = user.document.spotlight
    assert {at for at in spotlight.notes if hasattr(at, "source")} == spotlight.places
    user.click(panel.phases["Deltas"])
    assert panel.board.text.endswith("= 0.126526") and user.document.spotlight.backward
    assert {"δ = 0.1265", "0.525"} <= set(user.document.spotlight.notes.values())
    user.press("PgDown")
    assert panel.board.text.endswith("= 0.015776")
    user.bot.keyClick(panel, Qt.Key.Key_Up)
    user.click(panel.back)
    assert panel.board.text.endswith("= 0.128110")
    user.press("Ctrl+B")
    assert panel.handle.isVisible() and user.document.spotlight is None


def test_an_answer_is_hidden_until_a_key_is_pressed_but_copied(user, panel):
    user.click(panel.hide_answers)
    user.click(panel.phases["Deltas"])
    assert panel.board.text.endswith("= ?") and "δ = ?" in user.document.spotlight.notes.values()
    user.bot.keyClick(panel, Qt.Key.Key_Right)
    assert panel.board.text.endswith("= 0.126526")
    user.bot.keyClick(panel, Qt.Key.Key_Right)
    assert panel.board.text.endswith("= ?")
    for action, mark in zip(panel.copy.menu().actions(), ("$$", r"\end{document}"), strict=True):
        action.trigger()
        assert mark in (text := QApplication.clipboard().text()) and "0.298453" in text


def test_the_row_follows_apply_undo_typing_and_the_example(user, panel):
    document, start = user.document, user.document.run
    user.click(panel.apply)
    settle(user)
    assert same_weights(document.run.weights, trained(document.project, 1).weights)
    assert panel.row.text() == "2" and not panel.caution.isVisible()
    user.press("Ctrl+Z")
    settle(user)
    assert document.run is start and panel.row.text() == "1"

    user.type(panel.row, "2")
    settle(user)
    assert panel.board.text == "(x1, x2) = (0, 1) t = 0"
    with user.bot.waitSignal(user.document.noticed) as told:
        user.type(panel.row, "7")
    assert "has 2 rows" in told.args[0].text and panel.row.text() == "2"
    user.document.show_example((0.5, 0.5))
    settle(user)
    assert panel.board.text == "(x1, x2) = (0.5, 0.5)" and not panel.apply.isEnabled()


def test_it_rests_during_training_and_survives_edits(user, panel):
    user.document.open(load("example:circle"))
    user.press("Space")
    assert "under way" in panel.board.text and not user.document.spotlight.notes
    user.click(panel.next)
    settle(user)
    assert "batches of 10 rows" in panel.caution.text()
    user.bot.keyClick(panel, Qt.Key.Key_End)
    user.document.edit_network("Cut", lambda n: edits.disconnect(n, [n.links[0].ends]))
    settle(user)
    assert "Nothing leads" in panel.board.text and not user.document.spotlight.notes
