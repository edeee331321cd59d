import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel
from support.clinic import after, fresh, incomes, shapes

from neuroloom.app.document import Selection
from neuroloom.app.health.inside import SUMS, Violin
from neuroloom.app.health.prune import PruneDialog
from neuroloom.engine import load
from neuroloom.engine.lessons import course
from neuroloom.engine.lessons.sitting import Sitting
from neuroloom.engine.network.links import Neuron
from neuroloom.engine.network.pruning import missing
from neuroloom.engine.project.examples.pitfalls import PITFALLS
from neuroloom.engine.training.penalties import L1


def examined(user, model=None):
    health = user.window.parts.views.panes.health
    if model:
        user.document.open(model)
    user.settle()
    user.wait(lambda: health.checkups.current and not health.checkups.errand.busy)
    user.window.commands["check-health"].trigger()
    return health


def pruning(user, model):
    user.document.open(model)
    user.window.commands["prune"].trigger()
    dialog = user.window.findChild(PruneDialog)
    user.wait(lambda: dialog.preview)
    return dialog


def test_a_healthy_network_is_said_to_be_so_and_a_gate_has_no_pane(user):
    health, panes = examined(user), user.window.parts.views.panes
    assert "No fault found" in health.findings.verdict.text() and not panes.count_badge.isVisible()
    user.document.open(load("example:and-gate"))
    assert not panes.offers("Health")


def test_a_finding_is_counted_selected_mended_and_undone_with_its_weights(user):
    ill = after(PITFALLS["dying-relu"][1](), 30)
    health, badge = examined(user, ill), user.window.parts.views.panes.count_badge
    card, document = health.findings.cards[0], user.document
    assert (card.title.text(), badge.text(), badge.isVisible()) == ("Dead ReLUs", "1", True)
    drawing = user.window.parts.canvas.drawing
    assert drawing.layers[card.finding.layers[0]].problems[0].brief == "Dead ReLUs"
    rings = drawing.diagnoses.rings.path()
    units = (unit for id in (2, 3) for unit in drawing.layers[id].neurons)
    ringed = {unit for unit in units if rings.contains(drawing.neuron_area(unit).center())}
    assert ringed == set(card.finding.units)
    user.click(card, QPoint(10, 10))
    assert document.selection == Selection(frozenset(card.finding.layers))
    user.click(card, QPoint(10, 10))
    assert document.selection.neuron == card.finding.units[0]
    user.click(card.buttons[0])
    assert document.project.network.hidden[0].activation.title == "Leaky ReLU"
    assert not document.run.trained and not card.isVisible() and not badge.isVisible()
    assert drawing.diagnoses.rings.path().isEmpty()
    assert not any(item.problems for item in drawing.layers.values())
    user.press("Ctrl+Z")
    assert document.project is ill.project
    assert all(np.array_equal(document.run.weights[n], w) for n, w in ill.run.weights.items())
    user.wait(card.isVisible)


def test_a_lone_unit_is_selected_at_once(user):
    card = examined(user, fresh(incomes())).findings.cards[0]
    user.click(card, QPoint(10, 10))
    assert user.document.selection.neuron == Neuron(0, "income") and card.where.text() == "income"


def test_the_plots_follow_training_only_while_they_are_seen(user):
    inside = user.window.parts.views.panes.health.inside
    assert inside.found is None and not inside.errand.busy
    examined(user)
    user.wait(lambda: inside.found)
    first = inside.found.gradients
    user.window.commands["step"].trigger()
    user.wait(lambda: not np.array_equal(inside.found.gradients, first))
    user.click(inside.tabs.buttons[SUMS])
    assert [type(mark) for mark in inside.chart.marks] == [Violin] * 3
    assert not inside.grab().isNull()


def test_pruning_is_previewed_and_is_one_step_to_undo(user):
    model, document = after(shapes(sizes=[8, 6]), 20), user.document
    dialog = pruning(user, model)
    user.bot.keyClick(dialog.slider, Qt.Key.Key_PageUp)
    user.wait(lambda: dialog.amount.text() == "Remove 28 of 70 wires (40%)")
    links = user.window.parts.canvas.drawing.wiring.links.values()
    assert document.project is model.project and sum(k.doomed.sum() for k in links) == 28
    user.click(dialog.confirm)
    assert missing(document.project.network) == 28 and document.undo_stack.count() == 1
    user.window.commands["restore-wires"].trigger()
    assert missing(document.project.network) == 0 and document.run.epoch == 20
    user.press("Ctrl+Z"), user.press("Ctrl+Z")
    assert all(np.array_equal(document.run.weights[n], w) for n, w in model.run.weights.items())


def test_only_the_zeros_costs_nothing(user):
    dialog = pruning(user, after(shapes(sizes=[8], penalty=L1(0.01), learning_rate=0.1), 60))
    user.click(dialog.zeros)
    user.wait(lambda: not dialog.errand.busy)
    preview = dialog.preview
    assert preview.going == preview.forecast.ranking.zeros > 0
    assert preview.scores == preview.forecast.before
    canvas = user.window.parts.canvas
    assert sum(k.nought.sum() for k in canvas.drawing.wiring.links.values()) == preview.going
    assert f"{preview.going} at zero" in canvas.findChild(QLabel, "parameters").accessibleName()
    user.bot.keyClick(dialog, Qt.Key.Key_Escape)
    assert not dialog.isVisible() and not user.document.undo_stack.count()


def test_the_pruning_dialog_closes_for_data_that_it_cannot_score(user):
    dialog = pruning(user, after(shapes(sizes=[8, 6]), 20))
    user.document.adopt("Other data", load("example:sunspots"))
    assert not dialog.isVisible()


def test_a_remedy_that_the_lesson_locks_is_not_offered(user):
    ill, document = after(PITFALLS["dying-relu"][1](), 30), user.document
    handout = course.load("lesson:dying-relu")

    def offered():
        card = examined(user).findings.cards[0]
        return [each.text() for each in card.buttons if each.isVisible()]

    document.open(ill, None, Sitting(handout, 2))
    assert offered() == ["Use leaky ReLU"]
    document.open(ill, None, Sitting(handout, 0))
    assert not offered() and not examined(user).checkups.first_remedy
    document.note(None)
    assert "Set the rate to 0.03" in offered()
