"""In xor-by-hand the layers are 0 (inputs), 2 (two threshold units) and 1 (output)."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QLineEdit
from support.points import number_point, unit_port_point

from neuroloom.app.canvas import by_hand, commands
from neuroloom.app.canvas.palette import PRESETS
from neuroloom.app.document import Selection, Spotlight
from neuroloom.app.theme import LIGHT, rgb
from neuroloom.engine import load
from neuroloom.engine.analysis.flow import flow
from neuroloom.engine.analysis.geometry.maps import Mapper
from neuroloom.engine.network import layout
from neuroloom.engine.network.links import Neuron, Place
from neuroloom.engine.network.weights import value_at
from neuroloom.engine.ops.activations import Linear, Relu, Step
from neuroloom.engine.project.model import Model
from neuroloom.engine.project.tables import blank_sheet

X1, X2, H1, H2 = Neuron(0, "x1"), Neuron(0, "x2"), Neuron(2, "1"), Neuron(2, "2")
Y = Neuron(1, "y = 1")
NEURON, INPUT = len(PRESETS), len(PRESETS) + 1
LEFT, RIGHT, Key = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.Key


@pytest.fixture(autouse=True)
def xor(document):
    document.open(load("example:xor-by-hand"))
    yield
    QGuiApplication.clipboard().clear()


@pytest.fixture
def editor(canvas):
    return canvas.findChild(QLineEdit)


def at(canvas, neuron):
    return canvas.mapFromScene(canvas.drawing.neuron_area(neuron).center())


def weight(document, target, source=None):
    return value_at(document.run.weights, document.project.network, Place(target, source))


def written(canvas):
    return {place: tag.look.text for place, tag in canvas.drawing.tags.numbers.items()}


def seen(canvas, point):
    return np.array(rgb(canvas.viewport().grab().toImage().pixelColor(point)))


def test_xor_is_drawn_and_typed_on_a_blank_sheet(document, canvas, palette, mouse, editor, qtbot):
    sheet = blank_sheet()
    document.open(Model(sheet, sheet.fresh_run()))
    middle = (at(canvas, X1) + at(canvas, X2) + at(canvas, Y) * 2) / 4
    first, second = Neuron(2, "1"), Neuron(3, "1")
    for neuron, point in ((first, middle - QPoint(0, 80)), (second, middle + QPoint(0, 80))):
        mouse.pick_up(palette.tile(NEURON))
        mouse.release(point)
        assert (at(canvas, neuron) - point).manhattanLength() < 6
    for hidden in (first, second):
        for source, target in ((X1, hidden), (X2, hidden), (hidden, Y)):
            mouse.drag(unit_port_point(canvas, source), at(canvas, target))
    qtbot.mouseDClick(canvas.viewport(), LEFT, pos=number_point(canvas, Place(first, X1)))
    for text in ("1", "-1", "1/2", "-1", "1", "0,5", "1", "1", "1"):
        qtbot.keyClicks(editor, text)
        qtbot.keyClick(editor, Key.Key_Tab)
    assert document.project.network.layer(3).activation == Step()
    assert weight(document, first) == weight(document, second) == -0.5
    rows = (0, 0), (0, 1), (1, 0), (1, 1)
    outputs = [flow(document.project, document.run.weights, row).outputs[1][0] for row in rows]
    assert outputs == [0, 1, 1, 0]


def test_an_input_stands_where_it_is_dropped_and_can_go_back(document, canvas, palette, mouse):
    point, x3 = at(canvas, X2) + QPoint(10, 130), Neuron(0, "x3")
    mouse.pick_up(palette.tile(INPUT))
    mouse.release(point)
    assert (at(canvas, x3) - point).manhattanLength() < 4
    mouse.drag(at(canvas, x3), at(canvas, X1))
    assert not layout.apart(document.project.network.input)
    mouse.drag(at(canvas, X1), point)
    assert list(layout.apart(document.project.network.input)) == ["x1"]
    mouse.click(at(canvas, x3))
    commands.delete(document)
    assert document.project.network.input.units == ("x1", "x2")


def test_an_undo_in_the_middle_of_a_drag_ends_the_drag(document, canvas, mouse):
    by_hand.add_neuron(document)
    mouse.press(at(canvas, X1))
    mouse.move(QPoint(30, 30))
    document.undo_stack.undo()
    mouse.release(QPoint(30, 30))
    assert len(canvas.drawing.layers) == 3 and len(canvas.drawing.layers[0].outline.frames) == 1


def test_a_drag_whose_release_went_to_a_dialog_does_not_go_on(document, canvas, mouse, qtbot):
    mouse.press(at(canvas, X1))
    qtbot.addWidget(dialog := QDialog())
    qtbot.mouseRelease(dialog, Qt.MouseButton.LeftButton)
    before = document.project
    mouse.move(QPoint(30, 30))
    assert document.project is before


def test_a_wire_inside_a_layer_is_drawn_and_its_loop_delayed(document, canvas, mouse):
    mouse.drag(unit_port_point(canvas, H1), at(canvas, H2))
    assert document.selection == Selection.of_wire(Place(H2, H1))
    assert canvas.drawing.wiring.links[2, 2].arrowed
    mouse.press(unit_port_point(canvas, X1))
    assert canvas.drawing.legal == [Y]
    mouse.release(QPoint(5, 5))
    mouse.press(unit_port_point(canvas, H2))
    mouse.move(at(canvas, H1))
    reason = canvas.findChild(QLabel, "hint").text()
    mouse.release(at(canvas, H1))
    assert "t − 1" in reason
    assert set(document.project.network.link((2, 2)).delayed.exceptions) == {(H2.key, H1.key)}


def test_wires_that_skip_or_run_backwards_pass_round_the_rest(document, canvas, mouse):
    by_hand.add_neuron(document, (0, 160))
    for source, target in ((Y, Neuron(3, "1")), (X1, Y), (X2, Y)):
        mouse.drag(unit_port_point(canvas, source), at(canvas, target))
    hidden = canvas.drawing.layers[2]
    for ends in ((1, 3), (0, 1)):
        link = canvas.drawing.wiring.links[ends]
        assert not link.route.crosses(hidden.outline.card.translated(hidden.pos() - link.pos()))
    start, end = canvas.drawing.wiring.links[1, 3].along(0, [0, 1])
    assert start.real > end.real


def test_delete_takes_only_the_wire_or_neuron_that_was_clicked(document, canvas, mouse):
    mouse.click(number_point(canvas, Place(H2, X1)))
    commands.delete(document)
    assert document.project.network.parameter_count() == 8
    mouse.click(at(canvas, H1))
    commands.delete(document)
    assert document.project.network.layer(2).units == ("2",)


def test_names_are_typed_in_place(document, canvas, editor, qtbot):
    qtbot.mouseDClick(canvas.viewport(), LEFT, pos=at(canvas, X2))
    for name in ("rain", "<b>h"):
        qtbot.keyClicks(editor, name)
        qtbot.keyClick(editor, Key.Key_Tab)
    assert document.project.network.input.units == ("x1", "rain")
    assert canvas.drawing.layers[2].outline.captions[0] == "<b>h"
    assert weight(document, H1, Neuron(0, "rain")) == -1


def test_a_bad_number_stays_to_be_mended_and_tab_rounds_nothing(
    document, canvas, mouse, editor, qtbot, notices
):
    document.set_weights("Set", {Place(H1, X1): 1 / 3})
    mouse.click(number_point(canvas, Place(H1, X1)))
    qtbot.keyClick(canvas, Key.Key_Return)
    qtbot.keyClick(editor, Key.Key_Tab)
    qtbot.keyClicks(editor, "1/0")
    qtbot.keyClick(editor, Key.Key_Return)
    assert editor.isVisible() and len(notices) == 1
    qtbot.keyClick(editor, Key.Key_Escape)
    assert (weight(document, H1, X1), weight(document, H1, X2)) == (1 / 3, -1)


def test_a_dragged_number_moves_live_in_round_steps_and_undoes_as_one(
    document, canvas, mouse, qtbot
):
    start = number_point(canvas, Place(Y))
    mouse.press(start)
    for pixels, threshold in ((21, 1.3), (49, 1.7)):
        mouse.move(start + QPoint(pixels, 0))
        assert weight(document, Y) == -threshold
    mouse.release(start + QPoint(49, 0))
    assert (written(canvas)[Place(Y)], document.undo_stack.count()) == ("≥ 1.7", 1)
    mouse.press(start)
    mouse.move(start + QPoint(70, 0))
    qtbot.keyClick(canvas, Key.Key_Escape)
    mouse.release(start)
    assert weight(document, Y) == -1.7
    document.undo_stack.undo()
    assert weight(document, Y) == -1


@pytest.mark.parametrize(
    ("index", "text"), [(0, "b = −1"), (1, "≥ 1"), (2, "−1")], ids=["b", "T", "constant"]
)
def test_three_drawings_of_one_model_have_every_number_and_no_overlap(canvas, index, text):
    canvas.corners.switches.notation.menu().actions()[index].trigger()
    assert (len(written(canvas)), written(canvas)[Place(Y)]) == (9, text)
    areas = (tag.sceneBoundingRect() for tag in canvas.drawing.tags.numbers.values())
    inner = [area.adjusted(1, 1, -1, -1) for area in areas]
    assert not any(a.intersects(b) for a, b in combinations(inner, 2))


def test_without_numbers_only_the_selected_wire_has_one(document, canvas, qtbot):
    by_hand.set_notation(document, "biases")
    qtbot.mouseClick(canvas.corners.switches.numbers, LEFT)
    assert not written(canvas)
    document.select(Selection.of_wire(Place(H2, X1)))
    assert written(canvas) == {Place(H2, X1): "−1"}


def test_a_spotlight_dims_the_rest_and_points_the_way(document, canvas):
    document.show_example((1.0, 1.0))
    points = [at(canvas, neuron) - QPoint(0, 16) for neuron in (X1, X2)]
    before, wire, tips = [seen(canvas, point) for point in points], Place(H1, X1), []
    for backward in (False, True):
        notes = {wire: "0.5", Y: "δ", Neuron(9, "gone"): "?"}
        document.point_at(Spotlight(frozenset({X1}), frozenset({wire}), backward, notes))
        ((_, arrow),) = canvas.drawing.beam.wires
        tips.append(arrow.first().x())
    assert tips[0] > tips[1] and canvas.drawing.tags.notes.keys() == {wire, Y}
    assert (seen(canvas, points[0]) == before[0]).all()
    assert seen(canvas, points[1]).sum() > before[1].sum() + 100
    document.point_at(None)
    assert (seen(canvas, points[1]) == before[1]).all() and not canvas.drawing.tags.notes


def test_a_face_is_scaled_by_its_own_activation(document, canvas):
    document.select(Selection.of_neuron(H1))
    by_hand.configure(document, "Set", activation=Linear())
    document.set_weights("Set", {Place(H1, X1): 0.01, Place(H1, X2): 0, Place(H1): 0})
    maps = Mapper(document.project, document.viewpoint).maps(document.run.weights)
    document.show_training(document.run, maps, True)
    edge = at(canvas, H1) + QPoint(int(15 * canvas.zoom), 0)
    assert abs(seen(canvas, edge) - rgb(QColor(LIGHT.positive))).max() < 60


def test_copies_keep_what_sets_a_neuron_apart(document):
    document.select(Selection.of_neuron(H1))
    by_hand.configure(document, "Set", name="h", activation=Relu(), off=True, frozen=True)
    for selection in (document.selection, Selection(frozenset({2}))):
        document.select(selection)
        commands.copy(document)
        commands.paste(document)
    lone, layer = document.project.network.layers[-2:]
    assert (lone.size, lone.activation, lone.unit("1").off) == (1, Relu(), True)
    assert (layer.unit("1").name, layer.unit("1").frozen) == ("h (2)", True)
    assert weight(document, Neuron(lone.id, "1")) == weight(document, Neuron(layer.id, "2")) == -1


@pytest.mark.parametrize(
    ("example", "id", "title"),
    [("text", 2, "Embedding"), ("memory", 2, "LSTM"), ("mnist-cnn", 3, "Max pooling")],
)
def test_a_unit_of_any_layer_can_be_duplicated(document, example, id, title):
    document.open(load(f"example:{example}"))
    layer = document.project.network.layer(id)
    document.select(Selection.of_neuron(Neuron(id, "1")))
    commands.duplicate(document)
    copy = document.project.network.layers[-1]
    assert copy.id != id and (copy.title, copy.size) == (title, 1 if layer.sized else layer.size)


def test_the_right_click_menu_works_on_what_was_clicked(user):
    document, canvas = user.document, user.window.parts.canvas
    document.open(load("example:xor-by-hand"))
    wire = Place(H2, X1)

    def choose(point, *titles):
        user.bot.mouseClick(canvas.viewport(), RIGHT, pos=point)
        popup = menu = QApplication.activePopupWidget()
        for title in titles:
            action = next(x for x in menu.actions() if x.text().replace("&", "").startswith(title))
            menu = action.menu()
        popup.close()
        action.trigger()
        return document.project.network

    assert not choose(number_point(canvas, wire), "Freeze the weight").movable()["link-0-2"][0, 1]
    assert canvas.drawing.tags.numbers[wire].look.locked
    assert not choose(number_point(canvas, wire), "Cut this wire").has(wire)
    assert choose(number_point(canvas, Place(H1, X1)), "Add the link's missing").has(wire)
    assert not choose(number_point(canvas, wire), "Freeze the link").movable()["link-0-2"].any()
    assert choose(at(canvas, H1), "Activation", "ReLU").layer(2).unit("1").activation == Relu()
    assert choose(at(canvas, H1), "Switch the neuron off").layer(2).unit("1").off
    assert not choose(at(canvas, H2), "No bias").has(Place(H2))
    assert choose(at(canvas, Y), "Freeze the layer").output.frozen
    assert not choose(at(canvas, Y), "Freeze the layer").output.frozen
