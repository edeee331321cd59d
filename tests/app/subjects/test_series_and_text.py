import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction

from neuroloom.app.subjects.forecasts.dialog import FramingDialog
from neuroloom.app.subjects.forecasts.stage import ForecastStage
from neuroloom.app.subjects.texts.side import TextSide
from neuroloom.app.subjects.texts.stage import TextStage
from neuroloom.engine import load
from neuroloom.engine.network.edits import disconnect


def choose(user, title):
    actions = user.window.findChildren(QAction)
    (action,) = (each for each in actions if each.text().replace("&", "") == title)
    assert action.isEnabled()
    action.trigger()
    user.settle()


def test_a_single_column_is_forecast_from_a_click_and_saved(user, tmp_path):
    lines = (f"{x:.3f}" for x in 10 + np.sin(np.arange(80)))
    (tmp_path / "wave.csv").write_text("\n".join(["level", *lines]))

    def frame(dialog):
        field = dialog.editors["window"]
        for window, usable in (("70", False), ("5", True)):
            field.setFocus()
            field.selectAll()
            user.bot.keyClicks(field, window)
            user.bot.keyClick(field, Qt.Key.Key_Tab)
            assert dialog.ok.isEnabled() == usable == ("Too few" not in dialog.verdict.text())
        user.click(dialog.ok)

    user.expect_file(tmp_path / "wave.csv")
    user.expect(FramingDialog, frame)
    choose(user, "Open a series…")
    stage = user.window.findChild(ForecastStage)
    user.wait(lambda: stage.found)
    last = np.sqrt(np.mean(np.diff(np.sin(np.arange(68, 80)).round(3)) ** 2))
    assert stage.found.ahead.times[0] == 81 and f"last value {last:.3f}" in stage.errors.text()
    user.click(stage.chart.viewport(), stage.chart.point_at(50, 10))
    user.type(stage.steps, "3")
    user.wait(lambda: list(stage.found.ahead.times) == [51, 52, 53])
    user.expect_file(tmp_path / "out.csv")
    user.click(stage.saving)
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith("51,9.738,")
    user.click(stage.future)
    user.wait(lambda: stage.found.ahead.times[0] == 81)
    user.document.undo_stack.undo()
    assert user.document.project.tabular and not stage.isVisible()


def test_a_forecast_becomes_a_table_and_a_forecast_again(user):
    user.document.open(load("example:sunspots"))
    choose(user, "Back to a table")
    assert user.document.project.data.table.names == ("year", "sunspots")
    user.expect(FramingDialog, lambda dialog: user.click(dialog.ok))
    choose(user, "Forecast a column…")
    assert user.document.project.data.recipe.window == 12

    stage = user.window.findChild(ForecastStage)
    user.document.edit_network("Cut", lambda network: disconnect(network, [(2, 1)]))
    user.wait(lambda: "Nothing leads" in stage.note.text())
    assert "linear 18.2" in stage.errors.text() and not stage.saving.isEnabled()
    user.document.open(load("example:sunspots").without_rows())
    user.wait(lambda: "without its rows" in stage.chart.message)


def test_a_sentence_is_completed_and_stays_text(user, tmp_path):
    (tmp_path / "a.txt").write_text("the <b>cat</b> sat\n" * 40)
    user.expect_file(tmp_path / "a.txt")
    choose(user, "Open text…")
    stage = user.window.findChild(TextStage)
    user.click(stage.beginning)
    user.bot.keyClicks(stage.beginning, "<b>The cat")
    user.wait(lambda: stage.sentence.toPlainText().startswith("<b>The cat") and stage.losses)
    assert stage.note.text() == "Unknown, and skipped: “T”"
    assert stage.losses["network"] == pytest.approx(np.log(11), abs=0.3)
    first = stage.found
    user.bot.keyClick(stage.beginning, Qt.Key.Key_Return)
    user.wait(lambda: stage.found != first)
    user.type(user.window.findChild(TextSide).cut.editor("steps"), "8")
    user.wait(lambda: user.document.project.network.output.extent == (8,))
    user.document.open(user.document.model.without_rows())
    user.wait(lambda: stage.found and not stage.losses)


def test_a_new_forecast_does_not_lay_the_window_out_again(user):
    class Counter(QObject):
        layouts = 0

        def eventFilter(self, watched, event):
            self.layouts += event.type() == QEvent.Type.LayoutRequest
            return False

    user.window.parts.files.open("example:sunspots")
    stage, counter = user.window.findChild(ForecastStage), Counter()
    user.wait(lambda: stage.found)
    user.settle()
    before = stage.errors.text()
    stage.installEventFilter(counter)
    user.window.parts.runner.step()
    user.wait(lambda: stage.errors.text() != before)
    user.settle()
    assert counter.layouts == 0 and stage.errors.width() > stage.width() / 2
