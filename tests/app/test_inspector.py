import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from neuroloom.app.document import Selection
from neuroloom.app.inspector.activation_plot import NO_NEURON
from neuroloom.app.inspector.neuron_view import BIOLOGY
from neuroloom.app.inspector.weight_table import WeightTable
from neuroloom.app.live import PACES
from neuroloom.engine import load
from neuroloom.engine.network.links import Neuron, Place
from neuroloom.engine.network.weights import value_at
from neuroloom.engine.ops.activations import Sigmoid, Step
from neuroloom.engine.project.model import Model
from neuroloom.engine.project.proposal import propose
from neuroloom.engine.training.losses import CrossEntropy, SquaredError
from neuroloom.engine.training.optimisers import AdamW
from neuroloom.engine.training.penalties import ElasticNet, NoPenalty
from neuroloom.engine.training.schedules import Decaying, Exponential

HIDDEN, X1 = Neuron(2, "1"), Neuron(0, "x1")
WIRE = Place(HIDDEN, X1)


def opened(user, example, selection=None):
    user.document.open(load(f"example:{example}"))
    user.document.select(selection or Selection())
    QApplication.processEvents()
    return user.window.inspector


def value(user, place):
    return value_at(user.document.run.weights, user.document.project.network, place)


def tick(user, switch):
    user.click(switch, QPoint(7, switch.height() // 2))


def test_a_neuron_is_named_and_set_apart_from_its_layer(user):
    page = opened(user, "xor-by-hand", Selection.of_neuron(HIDDEN)).neuron
    user.type(page.name, "<b>h")
    user.type(page.bias.field, "1/2")
    assert value(user, Place(HIDDEN)) == -0.5 and page.bias.field.accessibleName() == "Threshold"
    user.choose(page.form.editor("activation", "tie"), ">")
    for switch in (page.frozen, page.no_bias, page.off):
        tick(user, switch)
    layer = user.document.project.network.layer(2)
    unit = layer.unit("1")
    assert (unit.name, unit.activation, layer.activation) == ("<b>h", Step(">"), Step())
    assert (unit.frozen, unit.biased, unit.off) == (True, False, True)
    assert not page.bias.isEnabled()

    user.document.select(Selection.of_neuron(X1))
    user.type(page.name, "rain")
    assert user.document.selection.neuron == Neuron(0, "rain")


def test_a_wire_is_typed_dragged_frozen_and_cut(user):
    page = opened(user, "xor-by-hand", Selection.of_wire(WIRE)).wire
    user.type(page.weight.field, "x")
    assert "not a number" in user.window.banner.text.text()
    user.type(page.weight.field, "0,0")
    slider, steps = page.weight.slider, user.document.undo_stack.count()
    user.drag(slider, slider.rect().center(), slider, QPoint(0, 5))
    assert (value(user, WIRE), user.document.undo_stack.count()) == (-5, steps + 1)
    user.press("Ctrl+Z")
    assert (value(user, WIRE), page.weight.field.text()) == (0, "0")
    tick(user, page.frozen)
    assert not user.document.project.network.movable()[WIRE.array][0, 0]
    user.click(page.cut)
    assert not user.document.project.network.has(WIRE)
    tick(user, user.window.inspector.link.frozen)
    assert not user.document.project.network.movable()[WIRE.array].any()


def test_the_table_takes_thresholds_and_follows_the_layer(user):
    page = opened(user, "xor-by-hand", Selection(frozenset({2}))).layer
    user.click(page.numbers)
    view = user.window.findChild(WeightTable).view
    user.click(view.viewport(), view.visualRect(view.cells.index(0, 0)).center())
    user.bot.keyClick(view, Qt.Key.Key_3)
    user.type(view.findChild(QLineEdit), "3/2")
    user.wait(lambda: value(user, Place(HIDDEN)) == -1.5)
    assert view.cells.cell(0, 0) == "1.5"
    tick(user, page.switches["biased"])
    assert view.cells.cell(0, 0) == "none"
    opened(user, "and-gate")
    assert not any(each.isVisible() for each in user.window.findChildren(WeightTable))


def test_nothing_that_is_selected_moves_the_canvas_or_overflows(user):
    inspector = opened(user, "xor-by-hand")
    user.choose(user.window.transport.form.editor("optimiser"), "SGD")
    size = inspector.size()
    layers = (Selection(frozenset(ids)) for ids in ({0}, {1}, {2}, {1, 2}))
    for each in (*layers, *map(Selection.of_neuron, (X1, HIDDEN)), Selection.of_wire(WIRE)):
        user.document.select(each)
        QApplication.processEvents()
        assert inspector.size() == size and inspector.layout().minimumSize().width() <= 640
    user.document.select(Selection())
    user.click(inspector.remedy)
    assert user.document.project.network.output.activation == Sigmoid()
    assert not user.document.project.obstacle and not inspector.remedy.isVisible()
    user.choose(inspector.overview.error_form, "sum")
    assert inspector.overview.formula.text() == "Loss = Σ (output − target)²"


def test_and_is_learned_from_zeros_as_in_the_course(user):
    overview, commands = opened(user, "and-gate").overview, user.window.commands
    assert overview.caption.text() == "Perceptron" and "Δw" in overview.formula.text()
    commands["zeros"].trigger()
    user.window.parts.runner.set_pace(PACES[-1])
    user.press("Space")
    user.settle()
    assert "epoch 6 left the weights as they were, after 11" in user.window.banner.text.text()
    assert user.window.transport.updates.text() == "11"
    user.wait(lambda: overview.equation.text() == "y = 1 if 2 · x1 + 1 · x2 ≥ 3, else 0")
    commands["reseed"].trigger()
    assert all(0 < abs(each) < 0.5 for each in user.document.run.weights["link-0-1"].ravel())


def test_a_rule_brings_its_companions_and_a_gradient_optimiser_takes_them_away(user):
    bar, document = user.window.transport, user.document
    opened(user, "blobs")
    user.choose(bar.form.editor("penalty"), "L2")
    before = document.project
    user.choose(bar.form.editor("optimiser"), "Perceptron rule")
    found = document.project.settings
    assert (found.batch_size, found.loss, found.penalty) == (1, SquaredError("half"), NoPenalty())
    user.click(user.window.banner.remedy)
    assert document.project.network.output.activation == Step()
    for _ in range(2):
        user.press("Ctrl+Z")
    assert document.project is before

    user.choose(bar.form.editor("optimiser"), "Delta rule")
    user.choose(bar.updating, "by epoch")
    user.choose(bar.order, "in order")
    user.choose(bar.form.editor("schedule"), "Decaying")
    found = document.project.settings
    assert (found.batch_size, found.shuffle, found.schedule) == (0, False, Decaying())
    user.choose(bar.form.editor("optimiser"), "Adam")
    found = document.project.settings
    assert (found.batch_size, found.shuffle, found.loss) == (10, True, CrossEntropy())
    QApplication.processEvents()
    assert user.window.width() == 1280


def test_the_longest_settings_fit_a_small_screen(user):
    user.document.edit_settings("", optimiser=AdamW(), penalty=ElasticNet(), schedule=Exponential())
    user.window.commands["settings"].trigger()
    assert user.window.parts.settings.sizeHint().height() < 660


def test_the_pane_shows_an_activation_or_least_squares_or_says_what_to_do(user):
    pane = user.window.parts.views.panes.neuron
    opened(user, "iris")
    user.window.parts.views.show_pane("Neuron")
    assert pane.activation.message.text() == NO_NEURON
    opened(user, "xor-by-hand", Selection.of_neuron(HIDDEN))
    user.window.parts.views.show_pane("Neuron")
    assert "fires on 1 of 4" in pane.activation.verdict.text()
    pane.grab()
    pane.show_tab(BIOLOGY)
    pane.grab()

    cpu = propose(load("example:cpu").project.data, [])
    user.document.open(Model(cpu, cpu.fresh_run()))
    user.window.parts.views.show_pane("Neuron")
    user.wait(lambda: pane.equation.table.cells.cell(1, 1) != "…")
    assert float(pane.equation.table.cells.cell(1, 1)) == pytest.approx(0.05, abs=0.01)
    assert "CHMAX" in pane.equation.text.text()
    assert user.window.inspector.overview.equation.text().endswith("+ …")
