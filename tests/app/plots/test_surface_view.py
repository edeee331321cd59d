import pytest

from neuroloom.app.document import Selection
from neuroloom.engine import load
from neuroloom.engine.analysis.landscape.surface import point
from neuroloom.engine.network import edits
from neuroloom.engine.network.links import Neuron, Place


@pytest.fixture
def view(user):
    user.window.commands["pane-surface"].trigger()
    view = user.window.parts.views.panes.surface
    settle(user, view)
    return view


def settle(user, view):
    user.settle()
    user.wait(lambda: view.terrain and not view.work.busy and not view._missed)


def here(view):
    return point(view.document.project.network, view.document.run.weights, view.pair).tolist()


def test_a_drag_is_one_step_and_reset_returns_to_it(user, view):
    start, port = here(view), view.chart.viewport()
    user.drag(port, view.chart.point_at(*start), port, view.chart.point_at(2, -1))
    dragged = here(view)
    assert dragged == pytest.approx([2, -1], abs=0.06) and user.document.undo_stack.count() == 1
    user.press(".")
    settle(user, view)
    assert here(view) != dragged
    user.press("Ctrl+R")
    assert here(view) == dragged
    settle(user, view)
    user.click(view.zoom_in)
    settle(user, view)
    assert view.chart.scales[0].span == pytest.approx((dragged[0] - 1.5, dragged[0] + 1.5))


def test_paths_have_every_batch_and_stay_until_cleared(user, view):
    for rate, batch in ((0.1, 10), (3.0, 0)):
        user.press("Ctrl+R")
        user.document.edit_settings("Change", learning_rate=rate, batch_size=batch)
        user.press(".")
        settle(user, view)
    assert [path.points.shape[1] for path in view.terrain.paths] == [29, 2]
    assert view.terrain.paths[-1].points[:, -1].tolist() == here(view)
    assert view.legend.text.endswith("Rate Batch\n0.1 10\n3 all")
    user.document.rewind(0)
    settle(user, view)
    assert len(view.terrain.paths) == 2 and view.terrain.paths[-1].points[:, 0].tolist() == here(
        view
    )
    user.document.rewind(None)
    user.click(view.clear)
    settle(user, view)
    assert not view.terrain.paths


def test_a_selected_wire_is_offered_and_the_others_can_be_frozen(user, view):
    network = user.document.project.network
    layer = network.hidden[0]
    wire = Place(Neuron(layer.id, layer.units[1]), Neuron(network.input.id, "x2"))
    user.document.select(Selection.of_wire(wire))
    user.click(view.choosers[1].take)
    settle(user, view)
    assert view.pair[1] == wire and "also moves 29 other weights" in view.note.text()
    user.choose(view.choosers[0].source, "bias")
    user.click(view.freeze)
    settle(user, view)
    assert view.pair[0].source is None and "slice" not in view.note.text()
    user.press("Ctrl+Z")
    settle(user, view)
    assert user.document.project.network == network and view.freeze.isVisible()


def test_it_survives_the_loss_of_its_weights_and_shows_thresholds(user, view):
    user.press(".")
    user.document.edit_network("Remove", lambda n: edits.remove_layers(n, [n.hidden[-1].id]))
    settle(user, view)
    assert all(map(user.document.project.network.has, view.pair))
    user.document.open(load("example:not-gate"))
    user.window.commands["pane-surface"].trigger()
    settle(user, view)
    assert view.terrain.surface.terraced and view.chart.scales[1].title.startswith("threshold")


def test_it_may_be_shown_by_the_very_change_that_takes_its_weights_away(user, view):
    document, views = user.document, user.window.parts.views
    document.open(load("example:iris"))
    views.show_pane("Surface")
    settle(user, view)
    views.setCurrentWidget(views.results)
    user.window.parts.data.generate("circle")
    settle(user, view)
    assert all(map(document.project.network.has, view.pair))
