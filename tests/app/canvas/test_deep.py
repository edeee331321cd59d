"""Networks for pictures and sequences, adversaries and feedback."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QLabel
from support.points import layer_point, link_point, port_point, unit_point, unit_port_point
from support.shaped import SHAPED, conv

from neuroloom.app.canvas import commands
from neuroloom.app.canvas.captions import summary
from neuroloom.app.canvas.palette import Tile
from neuroloom.app.canvas.view import Canvas
from neuroloom.app.document import Selection
from neuroloom.engine import load
from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.recipe import Recipe
from neuroloom.engine.data.table import Column, Table
from neuroloom.engine.layers.pictures import MaxPooling
from neuroloom.engine.layers.shaping import Flatten
from neuroloom.engine.network import layout
from neuroloom.engine.network.links import Neuron, Place
from neuroloom.engine.ops.activations import Relu
from neuroloom.engine.project.model import Model
from neuroloom.engine.project.project import Project
from neuroloom.engine.project.proposal import assemble
from neuroloom.engine.training.settings import Settings


def show(document, project):
    document.open(Model(project, project.fresh_run()))


def pictured(*layers):
    """Picture n is black but for its column n. The layers have the ids 2, 3..."""
    pixels = np.broadcast_to(255 * np.eye(10, dtype=np.uint8)[:, None, None], (10, 1, 10, 10))
    table = Table((Column("x", "picture", pixels), Column("y", "number", np.arange(10.0))))
    data = Dataset.of(Origin("test"), table, Recipe(("x",), ("y",), "regression"))
    return assemble(data, layers, Settings())


def labels(canvas):
    return {tag.look.text: tag for tag in canvas.drawing.tags.labels.tags}


def test_a_card_says_its_settings_in_a_few_words():
    assert summary(conv(8, Relu(), name="Convolution 1", side=5)) == "8 filters 5×5 · ReLU"
    assert summary(MaxPooling(name="Shrink", stride=1)) == "Max pooling · 2×2 · stride 1"


@pytest.mark.parametrize(
    "name", ["residual", "convolutional decoder", "lstm stacked", "every step"]
)
def test_every_kind_is_drawn_and_no_label_covers_anything(document, canvas, name):
    show(document, Project(SHAPED[name], Settings(), pictured().data.without_rows()))
    canvas.grab()
    written = canvas.drawing.tags.labels.areas()
    inked = [area for item in canvas.drawing.layers.values() for area in item.inked()]
    assert written and not any(a.intersects(b) for a, b in combinations(written, 2))
    assert not any(a.adjusted(2, 2, -2, -2).intersects(b) for a in written for b in inked)


def test_the_input_shows_the_chosen_picture(document, runner, qtbot):
    qtbot.addWidget(canvas := Canvas(document, runner))
    show(document, pictured(conv(3), Flatten()))
    document.choose_row(7)
    qtbot.waitUntil(lambda: bool((seen := canvas.drawing.glancing.glance) and seen.row == 7))
    (picture,) = canvas.drawing.layers[0].panes.pictures
    assert [picture.pixelColor(x, 4).red() for x in (6, 7)] == [0, 255]
    assert len(canvas.drawing.layers[2].panes.pictures) == 3


def test_a_plain_link_is_labelled_selected_deleted_and_drawn(document, canvas, mouse, links):
    show(document, pictured(conv(3), MaxPooling(), Flatten()))
    assert labels(canvas).keys() == {"1 × 10 × 10", "3 × 10 × 10", "3 × 5 × 5", "75 values"}
    mouse.click(link_point(canvas, (2, 3)))
    assert document.selection == Selection(links=frozenset({(2, 3)}))
    commands.delete(document)
    assert labels(canvas).keys() == {"1 × 10 × 10"}
    mouse.drag(port_point(canvas, 2), layer_point(canvas, 3))
    assert links() == {(0, 2), (2, 3), (3, 4), (4, 1)}


def test_a_tile_dropped_on_a_plain_link_is_inserted(document, canvas, palette, mouse, links):
    show(document, pictured(conv(3), Flatten()))
    QApplication.processEvents()
    mouse.pick_up(next(x for x in palette.findChildren(Tile) if "Max pooling" in x.toolTip()))
    mouse.move(link_point(canvas, (2, 3)))
    mouse.release(link_point(canvas, (2, 3)))
    assert links() == {(0, 2), (2, 4), (4, 3), (3, 1)}


def test_a_duplicate_keeps_its_settings_and_a_deletion_closes_the_gap(document, canvas):
    show(document, pictured(conv(3, side=5), MaxPooling(), Flatten()))
    document.select(Selection(frozenset({3})))
    commands.delete(document)
    assert document.project.network == layout.tidy(document.project.network)
    document.select(Selection(frozenset({2})))
    commands.duplicate(document)
    assert summary(canvas.drawing.layers[5].layer) == "3 filters 5×5 · Tanh"


def test_a_mismatch_is_explained_and_mended_on_its_layer(document, canvas, mouse):
    show(document, broken := pictured(conv(3)))
    item = canvas.drawing.layers[1]
    button = canvas.mapFromScene(item.pos() + item._remedy.center())
    mouse.move(button)
    assert "Put Flatten" in canvas.findChild(QLabel, "hint").text()
    mouse.click(button)
    assert isinstance(document.project.network.layer(3), Flatten) and not item.remedy
    document.undo_stack.undo()
    assert document.project.network == broken.network


def test_a_wire_to_itself_is_drawn_selected_by_its_label_and_cut(document, canvas, mouse, links):
    before, neuron = links(), Neuron(2, "2")
    mouse.drag(unit_port_point(canvas, neuron), unit_point(canvas, 2, 1))
    document.select(Selection())
    mouse.click(canvas.mapFromScene(labels(canvas)["t − 1"].pos()))
    assert document.selection.wire == Place(neuron, neuron)
    commands.delete(document)
    assert links() == before and not labels(canvas)


@pytest.mark.parametrize("target", [2, 3])
def test_a_link_dragged_back_or_onto_its_own_layer_is_delayed(document, canvas, mouse, target):
    mouse.drag(port_point(canvas, 3), unit_point(canvas, target, 2))
    assert not document.project.network.link((3, target)).immediate
    assert any(text.startswith("t − 1") for text in labels(canvas))


def test_generator_and_discriminator_have_grounds_of_their_own(document, canvas):
    document.open(load("example:gan-ring"))
    commands.tidy(document)
    left, right = canvas.drawing.sides.grounds
    made = {layer.id for layer in document.project.network.generator.layers}
    assert left.right() < right.left()
    assert {id for id, x in canvas.drawing.layers.items() if left.contains(x.pos())} == made
