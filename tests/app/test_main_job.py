import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from support.exporting import choose_format
from support.points import button_point, link_point

from neuroloom import resources
from neuroloom.app.dialogs.export import ExportDialog
from neuroloom.app.dialogs.preview import Preview
from neuroloom.engine import load

TABLE = resources.FOLDER / "data" / "breast-cancer.csv"


def test_open_draw_train_save_reopen_and_export(user, tmp_path):
    window, document = user.window, user.document
    canvas, views = window.parts.canvas, window.parts.views

    def confirm(preview):
        assert preview.target.currentText() == "diagnosis"
        user.choose(preview.network, "No hidden layer")
        user.click(preview.buttons.buttons()[0])

    user.expect_file(TABLE)
    user.expect(Preview, confirm)
    user.click(window.data_panel.open)
    user.settle()
    assert [layer.size for layer in document.project.network.in_order()] == [30, 1]

    relu = window.layer_palette.tile(1)
    for link in ((0, 1), (2, 1)):
        user.drag(relu, relu.rect().center(), canvas.viewport(), link_point(canvas, link))
    for _ in range(4):
        user.click(canvas.viewport(), button_point(canvas, 2, 1))
    assert [layer.size for layer in document.project.network.in_order()] == [30, 8, 4, 1]
    assert not document.project.problems

    def pictures():
        return [view.grab().toImage() for view in (views.boundary, views.loss, views.weights)]

    user.bot.keyClick(window.transport.pace, Qt.Key.Key_Left)
    user.click(window.transport.buttons["play"])
    user.wait(lambda: document.run.epoch >= 1)
    early = pictures()
    user.wait(lambda: document.run.epoch >= 12)
    assert window.parts.runner.playing
    assert all(before != after for before, after in zip(early, pictures(), strict=True))
    user.bot.keyClick(window.transport.pace, Qt.Key.Key_End)
    user.settle()
    assert document.model.scores()["validation"]["accuracy"] >= 0.95

    trained = document.model
    user.expect_file(tmp_path / "cancer")
    user.press("Ctrl+S")
    user.press("Ctrl+N")
    assert document.project.data.origin.title == "Circle"
    user.expect_file(tmp_path / "cancer.nloom")
    user.press("Ctrl+O")
    assert document.project.network == trained.project.network
    np.testing.assert_array_equal(document.run.history.rows, trained.run.history.rows)

    user.expect(ExportDialog, lambda dialog: choose_format(user, dialog, "NumPy arrays"))
    user.expect_file(tmp_path / "weights.npz")
    user.press("Ctrl+E")
    user.window.parts.files.chores.finish()
    rows, exported = pd.read_csv(TABLE), np.load(tmp_path / "weights.npz")
    x = rows[exported["inputs.names"]].to_numpy()
    x = (x - exported["inputs.centre"]) / exported["inputs.spread"]
    for name in exported["layers"]:
        total = x @ exported[f"{name}.weights"] + exported[f"{name}.bias"]
        x = np.maximum(total, 0)
    probability = (1 + np.tanh(total[:, 0] / 2)) / 2
    np.testing.assert_allclose(probability, trained.predict_proba(rows)[:, 1], atol=1e-9)
    labels = exported["classes"][(probability >= 0.5).astype(int)]
    assert list(labels) == list(load(tmp_path / "cancer.nloom").predict(rows))
