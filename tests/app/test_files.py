from dataclasses import replace

import pandas as pd
from PySide6.QtWidgets import QMessageBox
from support.exporting import choose_format
from support.points import link_point

from neuroloom.app.dialogs.export import ExportDialog
from neuroloom.engine import load
from neuroloom.engine.data.dataset import Origin

Button = QMessageBox.StandardButton


def step(user):
    user.click(user.window.transport.buttons["step"])
    user.settle()


def test_closing_asks_about_unsaved_work(user, tmp_path):
    step(user)
    user.expect_message(Button.Cancel)
    assert not user.window.close()
    user.expect_message(Button.Save)
    user.expect_file(tmp_path / "kept")
    assert user.window.close()
    assert load(tmp_path / "kept.nloom").run.epoch == 1


def test_closing_an_untouched_project_asks_nothing(user):
    assert user.window.close()


def test_a_damaged_file_leaves_the_open_project_alone(user, tmp_path):
    step(user)
    run = user.document.run
    (tmp_path / "bad.nloom").write_bytes(b"PK not really")
    user.expect_message()
    user.drop(tmp_path / "bad.nloom")
    assert "damaged" in user.told[0] and user.document.run is run


def test_an_unfinished_network_is_saved(user, tmp_path):
    canvas = user.window.parts.canvas
    user.click(canvas.viewport(), link_point(canvas, (2, 3)))
    user.window.commands["select-whole"].trigger()
    user.press("Del")
    user.expect_file(tmp_path / "half")
    user.press("Ctrl+S")
    assert "Nothing leads" in load(tmp_path / "half.nloom").project.obstacle
    assert not user.window.isWindowModified()


def test_a_save_that_fails_says_so_and_leaves_the_work_unsaved(user, tmp_path):
    (folder := tmp_path / "gone").mkdir()
    user.expect_file(folder / "a")
    user.press("Ctrl+S")
    (folder / "a.nloom").unlink()
    folder.rmdir()
    step(user)
    user.expect_message()
    user.press("Ctrl+S")
    assert "Cannot write" in user.told[0] and user.window.isWindowModified()


def test_a_saved_model_has_no_rows_and_still_opens_and_predicts(user, tmp_path):
    user.window.parts.files.open("example:iris")
    step(user)
    user.expect_file(tmp_path / "model")
    user.window.commands["save-model"].trigger()
    user.window.parts.files.chores.finish()
    user.expect_message(Button.Discard)
    user.drop(tmp_path / "model.nloom")
    assert user.document.project.data.table.rows == 0

    model = user.document.model
    rows = pd.DataFrame([[5.1, 3.5, 1.4, 0.2], [6.7, 3.0, 5.2, 2.3]], columns=model.columns)
    rows.iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    user.expect_file(tmp_path / "new.csv")
    user.expect_file(tmp_path / "answers.csv")
    user.press("Ctrl+P")
    user.window.parts.files.chores.finish()
    assert list(pd.read_csv(tmp_path / "answers.csv")["prediction"]) == list(model.predict(rows))


def test_a_model_is_not_saved_over_its_own_project(user, tmp_path):
    user.expect_file(tmp_path / "own")
    user.press("Ctrl+S")
    user.expect_file(tmp_path / "own.nloom")
    user.expect_message(Button.Yes)
    user.expect_message()
    user.window.commands["save-model"].trigger()
    assert "lose its rows" in user.told[1]
    assert load(tmp_path / "own.nloom").project.data.table.rows == 400


def test_with_another_table_save_asks_for_a_new_name(user, tmp_path):
    user.expect_file(tmp_path / "circle")
    user.press("Ctrl+S")
    user.window.commands["iris"].trigger()
    assert user.document.path is None
    user.press("Ctrl+Z")
    assert user.document.path == tmp_path / "circle.nloom"
    user.press("Ctrl+Y")
    user.expect_file(tmp_path / "iris")
    user.press("Ctrl+S")
    assert load(tmp_path / "circle.nloom").project.data.origin.title == "Circle"


def test_a_name_with_a_dot_still_gets_its_suffix(user, tmp_path):
    user.expect(ExportDialog, lambda dialog: choose_format(user, dialog, "NumPy arrays"))
    user.expect_file(tmp_path / "v1.2")
    user.press("Ctrl+E")
    user.window.parts.files.chores.finish()
    assert [path.name for path in tmp_path.iterdir()] == ["v1.2.npz"]


def test_an_export_never_replaces_the_data(user, tmp_path):
    (tmp_path / "Circle.csv").write_text("kept")
    data = user.document.project.data
    data = data.with_origin(Origin("Circle.csv"))
    user.document.edit("Rename", lambda project: replace(project, data=data))
    user.expect(ExportDialog, lambda dialog: choose_format(user, dialog, "CSV"))
    user.expect_file(tmp_path / "Circle.csv")
    user.expect_message(QMessageBox.StandardButton.Yes)
    user.expect_message()
    user.press("Ctrl+E")
    assert "rows came from" in user.told[-1] and (tmp_path / "Circle.csv").read_text() == "kept"


def test_saving_asks_before_it_replaces_the_work_of_another_window(user, tmp_path):
    user.expect_file(path := tmp_path / "both.nloom")
    user.press("Ctrl+S")
    save = user.window.parts.files.save
    step(user)
    assert save()
    load("example:xor").save(path)
    theirs = path.read_bytes()
    user.expect_message(Button.Cancel)
    assert not save() and "both.nloom" in user.told[0]
    user.expect(QMessageBox, lambda box: user.click(box.defaultButton()))
    user.expect_file(path.with_stem("mine"))
    assert save() and path.read_bytes() == theirs
    user.document.path.write_bytes(theirs)
    user.expect_message(Button.Yes)
    assert save() and load(tmp_path / "mine.nloom").run.epoch == 1
