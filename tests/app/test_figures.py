"""Figures and the GIF, through the window."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QCursor
from PySide6.QtWidgets import QApplication, QProgressDialog

from neuroloom.app.actions import figures
from neuroloom.app.dialogs.export import ExportDialog
from neuroloom.app.document import Selection
from neuroloom.app.figures.dialog import FigureDialog
from neuroloom.app.figures.finding import figure_at
from neuroloom.app.theme import DARK
from neuroloom.engine import load
from neuroloom.engine.project.edits import with_settings
from neuroloom.engine.project.model import Model
from neuroloom.engine.project.rewind.replay import telling_epochs

SVG = "{http://www.w3.org/2000/svg}"


def drawn(user, view):
    with figures.of(user.window.parts).figures.figure(view) as figure:
        return figure.svg()


def texts(svg):
    return [each.text.strip() for each in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def train(user, epochs):
    for _ in range(epochs):
        user.window.commands["step"].trigger()
    user.settle()


def export(user, title):
    def choose(dialog):
        assert dialog.frameGeometry().height() < 690
        user.click(dialog.choices[title].parentWidget())
        dialog.accept()

    user.expect(ExportDialog, choose)


def test_a_right_click_saves_a_plot_as_vectors_without_its_controls(user, tmp_path):
    train(user, 2)
    view = user.window.parts.views.loss
    user.wait(view.rewinder.note.text)  # The view rests between refreshes.
    size, surface = view.size(), view.chart.viewport()
    at = surface.rect().center()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, surface.mapToGlobal(at))
    QApplication.sendEvent(surface, event)
    menu = QApplication.activePopupWidget()
    user.expect_file(tmp_path / "curves.svg")
    user.click(menu, menu.actionGeometry(menu.actions()[1]).center())
    user.settle()
    svg = (tmp_path / "curves.svg").read_bytes()
    assert {"Learning", "epoch", "loss", "train", "validation"} <= set(texts(svg))
    assert not any(word in svg for word in (b"<image", b"Drag", b">Log<"))
    assert view.size() == size and view.rewinder.note.text() == "Drag the curve to rewind"


def test_each_row_of_the_boundary_is_a_shape_over_one_image(user):
    root = ElementTree.fromstring(drawn(user, user.window.parts.views.boundary))
    shapes = [*root.iter(f"{SVG}circle"), *root.iter(f"{SVG}polygon")]
    assert len(shapes) == user.document.project.data.table.rows + 2  # Two are in the legend.
    assert len([*root.iter(f"{SVG}image")]) == 1


def test_the_diagram_is_the_same_whatever_the_zoom_and_selection(user):
    canvas = user.window.parts.canvas
    before = drawn(user, canvas)
    for _ in range(6):
        canvas.zoom_in()
    user.document.select(Selection(frozenset({user.document.project.network.output.id})))
    assert drawn(user, canvas) == before
    assert {"Inputs", "Hidden 2", "negative weight", "positive weight"} <= set(texts(before))
    assert b"<circle" not in before  # As ports and buttons are.


def test_the_diagram_has_its_numbers(user):
    user.document.open(load("example:xor-by-hand"))
    user.settle()
    found = texts(drawn(user, user.window.parts.canvas))
    assert sorted(
        re.findall("[−≥]?1", "".join(x for x in found if not x.strip("−≥ 1")).replace(" ", ""))
    ) == [*"1111", *["−1"] * 2, *["≥1"] * 3]


@pytest.mark.parametrize("name", ["=1+1", "<b>x</b>", "</script>", 'a"); print("b'])
def test_names_stay_text(user, name):
    def renamed(network):
        layers = (replace(x, name=name) if x.name == "Hidden 1" else x for x in network.layers)
        return replace(network, layers=tuple(layers))

    user.document.edit_network("Rename", renamed)
    assert name in texts(drawn(user, user.window.parts.canvas))


def test_the_shortcut_copies_what_is_pointed_at_on_white(user):
    user.document.set_theme(DARK)
    view = user.window.parts.views.weights
    user.window.move(-700, 0)  # The screen of the tests is small.
    QCursor.setPos(view.mapToGlobal(view.rect().center()))
    user.press("Ctrl+Shift+C")
    clipboard = QApplication.clipboard()
    image, svg = clipboard.image(), clipboard.mimeData().data("image/svg+xml").data()
    clipboard.clear()
    assert image.pixelColor(0, 0) == Qt.GlobalColor.white and image.width() > 1500
    assert "mean |weight|" in texts(svg) and DARK.text.encode() not in svg
    assert user.document.theme is DARK


def test_the_export_dialog_leads_to_a_plot_as_pdf(user, tmp_path):
    def choose(dialog):
        names = [dialog.list.item(row).text() for row in range(dialog.list.count())]
        assert names == ["Diagram", "Decision boundary", "Learning", "Weights"]
        dialog.accept()

    export(user, "Plot")
    user.expect(FigureDialog, choose)
    user.expect_file(tmp_path / "plot.pdf")
    user.press("Ctrl+E")
    user.settle()
    pdf = (tmp_path / "plot.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/FontFile" in pdf and b"DCTDecode" not in pdf


def test_the_gif_replays_a_run_from_a_file_and_leaves_the_project_alone(user, tmp_path):
    train(user, 3)
    document = user.document
    document.open(document.model)
    user.settle()
    before = document.project, document.run, document.track, document.undo_stack.count()
    export(user, "Animation")
    user.expect_file(tmp_path / "run.gif")
    user.press("Ctrl+E")
    user.window.parts.files.chores.finish()
    with Image.open(tmp_path / "run.gif") as gif:
        first = np.asarray(gif.convert("RGB"))
        gif.seek(3)
        assert gif.n_frames == 4 and (first != np.asarray(gif.convert("RGB"))).mean() > 0.05
    assert before == (document.project, document.run, document.track, document.undo_stack.count())


def test_a_cancelled_or_lost_run_leaves_the_file_as_it_was(user, tmp_path, monkeypatch):
    train(user, 3)
    (path := tmp_path / "run.gif").write_text("old")
    monkeypatch.setattr(user.window.parts.files, "destination", lambda *_: path)
    user.expect(QProgressDialog, lambda dialog: dialog.reject())
    user.window.commands["save-gif"].trigger()
    project, run = user.document.project, user.document.run
    user.document.open(Model(with_settings(project, seed=project.settings.seed + 1), run))
    user.expect_message()
    user.window.commands["save-gif"].trigger()
    assert user.told[0].startswith("This run cannot be replayed")
    assert [*tmp_path.iterdir()] == [path] and path.read_text() == "old"


def test_early_epochs_are_shown_most():
    assert telling_epochs(0, 3, 40) == [0, 1, 2, 3]
    epochs = telling_epochs(0, 1000, 40)
    assert len(set(epochs)) == 40 and (epochs[:2], epochs[-1]) == ([0, 1], 1000)
    assert sum(epoch <= 250 for epoch in epochs) > 20


def test_the_rim_of_the_canvas_belongs_to_the_diagram(user):
    canvas = user.window.parts.canvas
    assert figure_at(canvas.parentWidget()) is canvas
