import threading
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QDialog, QInputDialog
from support.exporting import choose_format

from neuroloom.app.dialogs.export import ExportDialog
from neuroloom.app.dialogs.messages import Button, file_to_write
from neuroloom.app.jobs import Cancelled
from neuroloom.engine.basics import Refusal
from neuroloom.engine.data.dataset import Origin


def start(user, writes=None):
    """A chore that lasts until the event is set, and the list that hears of its outcome."""
    free, heard = threading.Event(), []

    def task(progress):
        while not free.wait(0.002):
            progress(0.5)
        return "done"

    chores = user.window.parts.files.chores
    chores.start("Exporting…", task, lambda done: heard.append(done()), writes)
    return free, heard


def test_the_window_works_on_beside_a_chore_which_can_be_cancelled(user):
    _, heard = start(user)
    user.press("Space")
    assert user.window.parts.runner.playing
    signs = user.window.parts.files.chores.signs
    user.wait(signs.isVisible)
    user.click(signs.cancel)
    user.wait(lambda: not user.window.parts.files.chores.running)
    assert not heard
    assert signs.isVisible()  # To take the second half of a double click.
    user.wait(signs.isHidden)


def test_a_second_chore_waits_its_turn_and_the_window_does_not(user):
    (first, heard), (second, heard_later) = start(user), start(user)
    second.set()
    user.wait(user.window.parts.files.chores.signs.isVisible)
    assert not (heard or heard_later)
    first.set()
    user.wait(lambda: heard_later)
    assert heard == ["done"]


def test_a_failure_takes_no_keys_and_stays_until_it_is_closed(user, tmp_path):
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    user.expect_file(tmp_path / "other.csv")
    user.expect_file(tmp_path / "answers.csv")
    user.press("Ctrl+P")
    signs = user.window.parts.files.chores.signs
    user.wait(signs.failure.isVisible)
    assert signs.failure.text().startswith("Predicting other.csv failed. ")
    user.press("Space")
    user.press("Ctrl+R")
    assert signs.isVisible()
    user.click(signs.dismiss)
    user.wait(signs.isHidden)


def test_each_further_failure_is_in_sight(user):
    signs = user.window.parts.files.chores.signs
    for number in range(3):
        signs.show_failure(f"Export {number} failed. " + "The disk is full. " * 8)
        needed = signs.failure.heightForWidth(signs.failure.width())
        assert signs.height() > needed <= signs.failure.height()
        assert user.window.rect().contains(signs.geometry())


def test_a_file_that_is_still_being_written_is_asked_about(user, tmp_path):
    free, heard = start(user, path := tmp_path / "answers.csv")
    user.expect_file(path)
    user.expect_message(Button.No)
    with pytest.raises(Cancelled):
        file_to_write(user.window, "Save", path, {"CSV": ".csv"})
    free.set()
    user.wait(lambda: heard)
    user.expect_file(path)
    assert file_to_write(user.window, "Save", path, {"CSV": ".csv"}) == path


def test_closing_waits_for_a_chore(user):
    free, heard = start(user)
    user.expect(QDialog, QDialog.reject)
    assert not user.window.close() and user.window.parts.files.chores.running
    free.set()
    assert user.window.close() and heard == ["done"]


def test_an_export_reports_when_its_chore_ends(user, tmp_path):
    user.expect(ExportDialog, lambda dialog: choose_format(user, dialog, "ONNX"))
    user.expect_file(tmp_path / "net.onnx")
    user.press("Ctrl+E")
    user.window.parts.files.chores.finish()
    assert "Wrote “net.onnx” as ONNX. Run on" in user.window.banner.text.text()
    assert [path.name for path in tmp_path.iterdir()] == ["net.onnx"]


def test_predicting_asks_how_an_ambiguous_file_is_meant(user, tmp_path):
    x, y = user.document.model.columns
    (tmp_path / "new.tsv").write_text(f"{x}\t{y}\n1,234\t2,345\n3,456\t1,500\n")
    user.expect_file(tmp_path / "new.tsv")
    user.expect_file(tmp_path / "answers.csv")
    user.expect(QInputDialog, QDialog.accept)
    user.press("Ctrl+P")
    user.wait((tmp_path / "answers.csv").exists)


@pytest.mark.parametrize("name", ["sales.csv", "to the data.csv", "to the project.csv"])
def test_no_chooser_gives_the_data_file_or_the_open_project(user, tmp_path, name):
    project = user.document.project
    project = replace(project, data=project.data.with_origin(Origin("sales.csv")))
    model = replace(user.document.model, project=project)
    model.save(own := tmp_path / "own.nloom")
    user.document.open(model, own)
    (tmp_path / "sales.csv").write_text("kept")
    (tmp_path / "to the data.csv").symlink_to("sales.csv")
    (tmp_path / "to the project.csv").symlink_to(own)
    user.expect_file(tmp_path / name)
    user.expect_message(Button.Yes)
    with pytest.raises(Refusal, match="another name"):
        file_to_write(user.window, "Save the forecast", tmp_path / "forecast", {"CSV": ".csv"})
