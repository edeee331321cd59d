"""The palette, the inspector and the settings, with networks of every kind."""

from PySide6.QtWidgets import QApplication

from neuroloom.app.canvas.palette import Tile
from neuroloom.app.document import Selection
from neuroloom.engine import load
from neuroloom.engine.kinds import kinds
from neuroloom.engine.layers.catalogue import Layer
from neuroloom.engine.network.links import Neuron, Place


def opened(user, example):
    user.document.open(load(f"example:{example}"))
    QApplication.processEvents()
    return user.window.inspector


def add(user, *words):
    for word in words:
        tiles = user.window.findChildren(Tile)
        user.click(next(tile for tile in tiles if tile.isVisible() and tile.text() == word))
        QApplication.processEvents()


def test_pointing_makes_a_residual_network_and_mends_it(user):
    inspector, document = opened(user, "mnist-tiny"), user.document
    page = inspector.layer
    add(user, "Conv", "Add", "Max pool")
    assert not document.project.problems
    second = document.project.network.hidden[1]
    document.select(Selection(frozenset({second.id})))
    user.type(page.form.editor("side"), "5")
    assert inspector.detail.text().endswith("Parameters: 5·5·8·8 + 8 = 1,608.")
    user.choose(page.form.editor("padding"), "none")
    assert "8 × 24 × 24" in inspector.detail.text() and document.project.obstacle
    document.select(Selection(frozenset({document.project.blocker.layer})))
    QApplication.processEvents()
    assert inspector.detail.height() >= inspector.detail.heightForWidth(inspector.detail.width())
    user.click(inspector.remedy)
    assert document.project.network.layer(second.id).padding == "same"

    before = document.project
    document.select(Selection(frozenset({second.id})))
    user.type(page.size_field, "20000")
    assert "MB of memory" in user.window.banner.text.text() and document.project is before


def test_every_kind_is_a_click_away_and_has_a_page(user):
    inspector, document, palette = opened(user, "memory"), user.document, user.window.layer_palette
    width, before, seen = inspector.width(), document.project, set()
    user.click(palette.more)
    assert user.window.rect().contains(palette.drawer.geometry())
    for tile in palette.drawer.findChildren(Tile)[4:]:
        user.click(tile)
        layer = document.project.network.layers[len(before.network.layers)]
        seen.add(type(layer))
        document.select(Selection(frozenset({layer.id})))
        QApplication.processEvents()
        assert inspector.page is inspector.layer and inspector.width() == width
        document.undo_stack.undo()
    assert seen == {kind for kind in kinds(Layer) if not kind.follows_data}
    assert document.project is before


def test_a_delayed_wire_says_so_and_a_loop_keeps_its_delay(user):
    inspector, network = opened(user, "feedback"), user.document.project.network
    neuron = Neuron(network.hidden[0].id, network.hidden[0].units[0])
    user.document.select(Selection.of_wire(Place(neuron, neuron)))
    assert "delayed by one step" in inspector.detail.text()
    user.window.commands["delay"].trigger()
    assert user.document.project.network == network and inspector.wire.delayed.isChecked()


def test_settings_are_those_of_the_subject(user):
    user.window.commands["settings"].trigger()
    own = user.window.parts.settings.own
    for example, shown in (
        ("circle", []),
        ("gan-ring", ["rivalry"]),
        ("gridworld", ["exploration"]),
    ):
        opened(user, example)
        assert [name for name, form in own.items() if form.isVisible()] == shown
    user.type(own["exploration"].editor("discount"), "0,5")
    user.type(own["exploration"].editor("discount"), "2")
    assert user.document.project.settings.exploration.discount == 0.5
