"""The example's layers are 0 (inputs), 2, 3 and 1 (output), from left to right."""

from itertools import count
from types import SimpleNamespace

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit
from support.points import button_point, layer_point, link_point, port_point, unit_point

from neuroloom.app.canvas import commands, joining
from neuroloom.app.canvas.layer_item import Light
from neuroloom.app.canvas.palette import PRESETS
from neuroloom.app.document import Selection
from neuroloom.app.text import number

CHAIN = {(0, 2), (2, 3), (3, 1)}
CORNER = QPoint(20, 20)
RIGHT = Qt.MouseButton.RightButton


def hint(canvas):
    label = canvas.findChild(QLabel, "hint")
    return label.text() if label.isVisible() else ""


def turn_wheel(canvas, at, phase=Qt.ScrollPhase.NoScrollPhase):
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    event = QWheelEvent(
        QPointF(at), QPointF(at), QPoint(0, 30), QPoint(0, 120), *plain, phase, False
    )
    QApplication.sendEvent(canvas.viewport(), event)


def test_clicks_select_layers_and_links(document, canvas, mouse):
    mouse.click(layer_point(canvas, 2))
    mouse.click(unit_point(canvas, 3, 0), keys=Qt.KeyboardModifier.ShiftModifier)
    assert document.selection.layers == {2, 3}
    mouse.click(layer_point(canvas, 2), keys=Qt.KeyboardModifier.ControlModifier)
    assert document.selection.layers == {3}
    mouse.click(link_point(canvas, (2, 3)))
    assert document.selection.wire.ends == (2, 3)
    mouse.click(canvas.mapFromScene(canvas.drawing.tags.whole.pos()))
    assert document.selection == Selection(links=frozenset({(2, 3)}))
    mouse.click(CORNER)
    assert document.selection == Selection()
    assert not document.undo_stack.count()


def test_boxed_layers_move_together_in_one_step_and_stay_put(document, canvas, mouse):
    before = document.project.network
    mouse.drag(CORNER, unit_point(canvas, 2, 3))
    assert document.selection.layers == {0, 2}
    first, second, still = (layer_point(canvas, id) for id in (0, 2, 3))
    mouse.drag(second, second + QPoint(0, 80))
    assert (layer_point(canvas, 0) - first - QPoint(0, 80)).manhattanLength() <= 1
    assert layer_point(canvas, 3) == still
    mouse.click(link_point(canvas, (0, 2)))
    assert document.selection.links == {(0, 2)}
    document.undo_stack.undo()
    assert document.project.network == before


def test_escape_cancels_a_drag(document, canvas, mouse, qtbot):
    start = layer_point(canvas, 2)
    mouse.press(start)
    mouse.move(CORNER)
    qtbot.keyClick(canvas, Qt.Key.Key_Escape)
    mouse.release(CORNER)
    assert layer_point(canvas, 2) == start
    assert not document.undo_stack.count()


def test_a_layer_may_be_deleted_while_it_is_dragged(document, canvas, mouse, links):
    mouse.press(layer_point(canvas, 2))
    mouse.move(CORNER)
    commands.delete(document)
    mouse.release(CORNER)
    assert links() == {(0, 3), (3, 1)}


def test_a_drag_from_the_port_lights_legal_targets_and_links(canvas, mouse, links):
    mouse.press(port_point(canvas, 0))
    mouse.move(CORNER)
    lit = {id for id, item in canvas.drawing.layers.items() if item.light is Light.LEGAL}
    assert lit == {3, 1}
    mouse.release(unit_point(canvas, 1, 0))
    assert links() == CHAIN | {(0, 1)}


def test_slow_trials_light_their_targets_in_turns_until_the_drag_ends(
    canvas, mouse, qtbot, monkeypatch
):
    def lit():
        return {id for id, item in canvas.drawing.layers.items() if item.light is not Light.NONE}

    monkeypatch.setattr(joining, "time", SimpleNamespace(thread_time=count(0, 0.015).__next__))
    mouse.press(port_point(canvas, 0))
    assert not lit()
    qtbot.waitUntil(lambda: lit() == {3, 1})
    mouse.release(CORNER)
    mouse.press(port_point(canvas, 0))
    mouse.release(CORNER)
    qtbot.wait(20)
    assert not lit()


def test_an_illegal_link_is_refused_with_the_reason(canvas, mouse, links, notices):
    mouse.press(port_point(canvas, 3))
    mouse.move(layer_point(canvas, 0))
    reason = hint(canvas)
    mouse.release(layer_point(canvas, 0))
    assert "no link can enter" in reason
    assert notices == [reason]
    assert links() == CHAIN


def test_a_layer_dropped_on_another_links_to_it_and_goes_back(document, canvas, mouse, links):
    layers = document.project.network.layers
    mouse.drag(layer_point(canvas, 2), unit_point(canvas, 1, 0))
    assert links() == CHAIN | {(2, 1)}
    assert document.project.network.layers == layers


def test_plus_stays_under_the_pointer(document, canvas, mouse):
    at = button_point(canvas, 2, 1)
    for _ in range(11):
        mouse.click(at)
        assert layer_point(canvas, 2).y() > 0
    assert document.project.network.layer(2).size == 15
    mouse.move(CORNER)
    mouse.click(button_point(canvas, 2, -1))
    assert document.project.network.layer(2).size == 14


def test_a_tile_dropped_on_a_link_is_inserted(document, canvas, palette, mouse, links):
    mouse.pick_up(palette.tile(1))
    mouse.move(link_point(canvas, (2, 3)))
    assert hint(canvas) == "Insert between Hidden 1 and Hidden 2"
    assert canvas.drawing.wiring.links[2, 3].glow
    mouse.release(link_point(canvas, (2, 3)))
    assert links() == {(0, 2), (2, 4), (4, 3), (3, 1)}
    assert document.project.network.layer(4).activation == PRESETS[1].layer.activation
    assert document.selection.layers == {4}


def test_a_loose_layer_says_so_and_can_be_dropped_on_a_link(canvas, palette, mouse, links):
    mouse.pick_up(palette.tile(0))
    mouse.release(CORNER)
    assert links() == CHAIN
    mouse.move(layer_point(canvas, 4))
    assert "No input reaches" in canvas.viewport().toolTip()
    mouse.drag(layer_point(canvas, 4), link_point(canvas, (3, 1)))
    assert links() == {(0, 2), (2, 3), (3, 4), (4, 1)}


def test_a_tile_dropped_outside_adds_nothing(document, canvas, palette, mouse):
    mouse.pick_up(palette.tile(0))
    mouse.move(link_point(canvas, (2, 3)))
    mouse.release(QPoint(-60, 5))
    assert not document.undo_stack.count()
    assert not canvas.drawing.wiring.links[2, 3].glow


def test_a_click_or_enter_on_a_tile_adds_its_layer(palette, qtbot, links):
    qtbot.mouseClick(palette.tile(0), Qt.MouseButton.LeftButton)
    qtbot.keyClick(palette.tile(2), Qt.Key.Key_Return)
    assert links() == {(0, 2), (2, 3), (3, 4), (4, 5), (5, 1)}


def test_a_double_click_renames(document, canvas, qtbot):
    editor = canvas.findChild(QLineEdit)
    for name, key in (("Edges", Qt.Key.Key_Return), ("Dropped", Qt.Key.Key_Escape)):
        qtbot.mouseDClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=layer_point(canvas, 2))
        assert editor.isVisible()
        qtbot.keyClicks(editor, name)
        qtbot.keyClick(editor, key)
        assert document.project.network.layer(2).name == "Edges"


def test_hovering_gives_values(document, canvas, mouse):
    mouse.move(unit_point(canvas, 2, 1))
    assert document.hovered == (2, 1)
    assert hint(canvas) == "Bias 0\nHidden 1, unit 2"
    mouse.move(link_point(canvas, (3, 1)))
    assert document.hovered is None
    weight = number(document.run.weights["link-3-1"][1, 0], 4)
    assert hint(canvas).startswith(f"Weight {weight}\nHidden 2, unit 2 → ")
    mouse.move(CORNER)
    assert not hint(canvas)


def test_the_wheel_zooms_about_the_pointer_and_a_trackpad_pans(canvas):
    at, zoom = unit_point(canvas, 3, 0), canvas.zoom
    turn_wheel(canvas, at)
    assert canvas.zoom > zoom
    assert (unit_point(canvas, 3, 0) - at).manhattanLength() <= 2
    at = unit_point(canvas, 3, 0)
    turn_wheel(canvas, at, Qt.ScrollPhase.ScrollUpdate)
    assert unit_point(canvas, 3, 0) == at + QPoint(0, 30)


def test_the_view_fits_itself_until_the_user_pans(document, canvas, mouse):
    zoom = canvas.zoom
    commands.add_layer(document, PRESETS[0].layer)
    assert canvas.zoom < zoom
    at = layer_point(canvas, 0)
    mouse.drag(CORNER, CORNER + QPoint(40, 30), RIGHT)
    assert not QApplication.activePopupWidget()
    commands.add_layer(document, PRESETS[0].layer)
    assert layer_point(canvas, 0) == at + QPoint(40, 30)
    canvas.fit()
    assert canvas.viewport().rect().contains(layer_point(canvas, 1))


def test_arrow_keys_walk_through_the_layers(document, canvas, qtbot):
    qtbot.keyClick(canvas, Qt.Key.Key_Left)
    qtbot.keyClick(canvas, Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    assert document.selection.layers == {1, 3}
