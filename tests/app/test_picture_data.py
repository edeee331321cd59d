import csv

from PySide6.QtWidgets import QMessageBox
from support.picture_folders import album

from neuroloom.app.results.album import Album
from neuroloom.engine.data.splits import Part


def opened(user, tmp_path):
    user.drop(album(tmp_path / "bars"))
    user.wait(lambda: user.document.project.data.subject == "pictures")
    user.settle()
    return user.window.data_panel.side.current


def test_the_task_and_the_shares_change_and_undo(user, tmp_path):
    side, document = opened(user, tmp_path), user.document
    assert side.summary.text().startswith("8 × 8, grey, 3 classes")
    naming = document.project
    user.choose(side.task, "Restore the picture")
    assert document.project.data.subject == "restoring" and not document.project.problems
    assert (document.project.data.parts == naming.data.parts).all()
    user.type(side.form.editor("test"), "0.5")
    user.wait(lambda: document.project.data.count(Part.TEST) == 21)
    for _ in range(2):
        user.window.commands["undo"].trigger()
    assert document.project is naming and side.task.currentText() == "Name the class"


def test_other_data_takes_the_place_of_pictures(user, tmp_path):
    opened(user, tmp_path)
    pictures = user.document.project
    for name in ("iris", "pattern-moons", "gate-xor"):
        user.window.commands[name].trigger()
        user.settle()
        assert user.document.project.simple and not user.document.project.obstacle
        user.window.commands["undo"].trigger()
        assert user.document.project is pictures


def test_results_and_predictions(user, tmp_path):
    side = opened(user, tmp_path)
    views = user.window.parts.views
    user.click(user.window.transport.buttons["step"])
    user.settle()
    views.setCurrentWidget(views.results)
    user.wait(lambda: views.results.answer)
    matrix, counts = views.scores.classes.matrix, views.results.answer.confusion()
    assert views.results.answer.classes() == ("1", "2", "10") and counts.sum() == 6
    cell = matrix.model().index(*divmod(int(counts.argmax()), 3))
    user.click(matrix.viewport(), matrix.visualRect(cell).center())
    assert views.scores.findChild(Album).model().rowCount() == counts.max()

    user.expect(QMessageBox, lambda box: box.defaultButton().click())
    user.expect_file(tmp_path / "bars")
    user.expect_file(tmp_path / "answers.csv")
    user.click(side.predict)
    user.window.parts.files.chores.finish()
    with (tmp_path / "answers.csv").open() as file:
        assert [row["file"] for row in csv.DictReader(file)][-1] == "10/14.png"
