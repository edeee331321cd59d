"""The memory task and the views of a sequence, in the real window."""

from neuroloom.engine import load
from neuroloom.engine.data.synthetic.memory import Recall
from neuroloom.engine.network import edits


def unrolled(user):
    user.window.commands["show-unrolled"].trigger()
    view = user.window.parts.views.pages.views["Unrolled"]
    user.wait(lambda: view.isVisible() and (view.found or not view.chooser.isEnabled()))
    return view


def test_the_task_is_set_at_the_side_and_its_rows_are_shown(user):
    document, commands = user.document, user.window.commands
    assert not commands["show-unrolled"].isEnabled()
    commands["subject-memory"].trigger()
    side, stage = user.window.data_panel.side.current, user.window.parts.views.stage.current
    for text in ("30", "0"):  # The second is refused.
        user.type(side.form.editor("delay"), text)
    assert Recall.of(document.project.data) == Recall(delay=30)
    user.wait(lambda: stage.found and stage.found.steps == 31)
    user.type(stage.chooser, "3")
    user.wait(lambda: stage.found.row == document.row == 2)
    assert "target −1" in stage.legend.text
    user.type(stage.chooser, "5000")
    assert (document.row, stage.chooser.text()) == (2, "3")

    view = unrolled(user)
    assert view.diagram.first + view.diagram.columns == 31
    user.click(view.chart.viewport(), view.chart.point_at(1, -4))
    assert view.diagram.first == 0
    for _ in range(2):
        document.undo_stack.undo()
    assert document.project.tabular and not view.isVisible()


def test_a_feedback_wire_crosses_to_the_next_step(user):
    user.document.open(load("example:feedback"))
    view = unrolled(user)
    assert view.diagram.columns == 5 and not view.slider.isVisible()
    assert [wire for wire in view.diagram.wires() if wire.delayed] == [((2, 0), (2, 0), True, 0.3)]
    user.document.edit_network("Cut", lambda network: edits.disconnect(network, [(2, 1)]))
    user.wait(lambda: "Nothing reaches the output" in view.chart.message)
    view.grab()


def test_other_subjects_with_steps_unroll_with_and_without_rows(user):
    for model in map(load, ("example:sunspots", "example:text")):
        user.document.open(model)
        view = unrolled(user)
        assert view.found.shares.max() == 1
        view.grab()
        user.document.open(model.without_rows())
        assert unrolled(user).found is None
        view.grab()
