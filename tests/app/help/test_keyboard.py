import re
from collections import Counter
from functools import partial

import pytest
from PySide6.QtGui import QAction, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QSpinBox, QToolTip
from shiboken6 import delete, invalidate

from neuroloom.app.document import Selection
from neuroloom.app.help.focus import FocusRing, tab_stops
from neuroloom.app.help.keyboard import Keyboard
from neuroloom.engine.ops.activations import Relu, Tanh


def answers(document):
    return [str(each) for each in document.model.predict([[0, 0], [0, 1], [1, 0], [1, 1]])]


def test_a_perceptron_is_wired_and_trained_by_keys_alone(user, typist):
    document = user.document
    typist.press("Ctrl+Shift+N")
    typist.command("truth table and")
    for unit in (1, 2):
        typist.press("Esc", "Right", *["Down"] * unit, "C", "Return")
        typist.enter("-0.5")
    assert document.run.weights[document.selection.wire.array].ravel().tolist() == [-0.5, -0.5]
    assert answers(document) != list("0001")
    typist.press(*["]"] * 8, "Space")
    user.wait(lambda: document.run.ending)
    assert answers(document) == list("0001")


def test_an_empty_chain_is_built_up_and_learns_xor_by_keys_alone(user, typist):
    document, window = user.document, user.window
    typist.press("Ctrl+A", "Del")
    assert not document.project.network.hidden
    typist.until("F6", lambda: window.data_panel.isAncestorOf(typist.focus))
    typist.until("Tab", lambda: typist.focus is window.data_panel.thumbnails.tiles["xor"])
    typist.press("Space")
    assert document.project.data.origin.generation.pattern == "xor"
    assert not window.parts.runner.playing

    typist.until("F6", lambda: typist.focus is window.parts.canvas)
    typist.press("Esc", "Right", "L")
    typist.enter("relu")
    assert window.findChild(Keyboard).ring.around is window.parts.canvas
    typist.press("+", "+", "+", "-")
    assert [(x.size, x.activation) for x in document.project.network.hidden] == [(6, Relu())]
    typist.press("A")
    typist.enter("tanh")
    assert document.project.network.hidden[0].activation == Tanh()
    typist.press("Esc", "Right", "C")
    typist.enter("output")
    assert len(document.project.network.links) == 3
    typist.press("Del")
    assert len(document.project.network.links) == 2

    typist.command("learning rate")
    typist.enter("0.1")
    assert document.project.settings.learning_rate == 0.1
    typist.press("F6", "Shift+F6", "Space")  # Onto Play.
    typist.press("]", "]")
    user.wait(lambda: document.run.epoch > 40)
    typist.press("Space")
    user.settle()
    corners = document.model.predict([[3, 3], [-3, -3], [3, -3], [-3, 3]])
    assert corners[0] == corners[1] != corners[2] == corners[3]


def test_arrows_reach_every_layer_link_unit_and_wire(user, typist):
    seen = set()
    for _ in range(7):
        typist.press("Right", "Down")
        while (selection := user.document.selection).neuron or selection.wire:
            seen.add(selection.neuron or selection.wire)
            typist.press("Down")
        seen.add(selection)
    layers, links, units, wires = 4, 3, 2 + 4 + 3 + 1, 8 + 12 + 3
    assert len(seen) == layers + links + units + wires
    typist.press("Esc")
    assert user.document.selection == Selection()


@pytest.mark.parametrize("lose", [delete, invalidate])
def test_a_ring_goes_with_its_control(user, qtbot, lose):
    (box := QSpinBox(user.window)).show()
    ring = FocusRing(control := box.findChild(QLineEdit))  # Qt made it, so PySide can lose it.
    assert ring.isVisible()
    lose(control)
    ring.repaint()
    qtbot.waitUntil(ring.isHidden)


def test_tab_and_f6_go_round_the_window_with_a_ring(user, typist):
    window, visited = user.window, []
    (keyboard,) = window.findChildren(Keyboard)
    assert keyboard.ring is None
    typist.until("F6", lambda: typist.focus is window.transport.buttons["play"])
    typist.until("Shift+Tab", lambda: typist.focus is tab_stops(window)[0])
    while typist.focus not in visited:
        visited.append(typist.focus)
        assert keyboard.ring.around is typist.focus and keyboard.ring.isVisible()
        typist.press("Tab")
    names = [each.accessibleName() for each in visited]
    assert visited == tab_stops(window) and typist.focus is visited[0]
    for each in reversed(visited):
        typist.press("Shift+Tab")
        assert typist.focus is each
    order = ["Reset", "Rate", "More…", "Spirals", "Noise", "All layers", "Network canvas"]
    assert sorted(order, key=names.index) == order


def test_space_ticks_a_box_and_plays_again_after_a_click(user, typist):
    window = user.window
    typist.press("Right", "Right", "Right")
    typist.until("Tab", lambda: typist.focus is window.inspector.layer.switches["frozen"])
    typist.press("Space")
    assert user.document.project.network.hidden[0].frozen and not window.parts.runner.playing
    user.click(window.parts.canvas.viewport())
    typist.press("Space")
    assert window.parts.runner.playing


def test_the_letters_of_the_canvas_do_nothing_elsewhere(user, typist):
    typist.press("Shift+F6", "N", "L")
    assert not user.document.modified and not QApplication.activePopupWidget()


def test_shift_f1_explains_the_control_and_its_choice(user, typist):
    typist.command("optimiser")
    typist.press("Shift+F1")
    assert "SGD: " in QToolTip.text()
    QToolTip.hideText()


def test_no_two_actions_share_a_shortcut(user):
    keys = Counter(
        key.toString() for action in user.window.findChildren(QAction) for key in action.shortcuts()
    )
    keys.update({x.key().toString() for x in user.window.findChildren(QShortcut) if x.isEnabled()})
    assert len(keys) > 50 and [key for key, count in keys.items() if count > 1] == []


def test_a_field_keeps_only_the_keys_that_edit_text(user):
    field, heard = user.window.transport.form.editor("learning_rate"), set()
    commands = {x.toString() for each in user.window.commands.values() for x in each.shortcuts()}
    commands = {keys for keys in commands if re.match(r"Ctrl\+|(Shift\+)?F\d", keys)}
    for action in user.window.commands.values():
        action.setShortcuts([])
    for keys in commands:
        QShortcut(keys, user.window, partial(heard.add, keys))
    field.setFocus()
    for keys in commands:
        user.bot.keySequence(field, keys)
    assert {"Ctrl+E", "Ctrl+K"} <= heard
    editing = {f"Ctrl+{key}" for key in ("A", "C", "V", "X", "Ins", "Y", "Z", "Shift+Z")}
    assert commands - heard <= editing
