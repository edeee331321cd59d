import threading

import numpy as np
import pytest

from neuroloom.app.live import PACES, Live
from neuroloom.engine.network import edits


def unwatched(project, epochs):
    trainer = project.trainer(project.fresh_run())
    trainer.advance(epochs * trainer.batches_an_epoch)
    return trainer.snapshot()


def test_watching_pausing_stepping_and_renaming_leave_the_weights_as_they_would_be(
    document, runner, qtbot
):
    document.edit_settings("Limit", epochs=300)
    runner.set_pace(PACES[0])
    for _ in range(3):
        runner.step()
    qtbot.waitUntil(lambda: runner.settled)
    assert (document.run.epoch, document.run.row) == (0, 30)

    runner.set_pace(PACES[-2])
    runner.play()
    qtbot.waitUntil(lambda: document.run.epoch > 3)
    document.edit_network("Rename", lambda network: edits.rename(network, 2, "First"))
    # There and back again, so that the trainer is built anew in the middle of an epoch.
    document.edit_settings("Rate", learning_rate=0.03 + 1e-12)
    document.undo_stack.undo()
    runner.pause()
    qtbot.waitUntil(lambda: runner.settled)
    runner.set_pace(PACES[-1])
    runner.play()
    qtbot.waitUntil(lambda: runner.settled, timeout=30_000)

    assert document.run.ending == "epochs"
    assert list(document.run.history["epoch"]) == list(range(301))
    for name, weights in unwatched(document.project, 300).weights.items():
        np.testing.assert_array_equal(document.run.weights[name], weights)


def test_a_step_is_one_epoch_at_the_usual_pace(document, runner, qtbot):
    runner.step()
    runner.step()
    qtbot.waitUntil(lambda: runner.settled)
    assert (document.run.epoch, document.run.row) == (2, 0)


def test_training_goes_on_through_an_edit_of_the_graph(document, runner, qtbot):
    runner.play()
    qtbot.waitUntil(lambda: document.run.epoch >= 2)
    document.edit_network("Grow", lambda network: edits.resize(network, 2, 7))
    epoch = document.run.epoch
    qtbot.waitUntil(lambda: document.run.epoch >= epoch + 2)
    assert document.maps.units[2].shape[0] == 7


def test_training_waits_while_the_network_is_cut_and_goes_on_when_it_is_mended(
    document, runner, qtbot
):
    runner.play()
    qtbot.waitUntil(lambda: document.run.epoch >= 1)
    document.edit_network("Cut", lambda network: edits.disconnect(network, [(2, 3)]))
    run = document.run
    qtbot.waitUntil(lambda: document.maps is not None)
    assert document.run is run and document.maps.answer is None
    document.undo_stack.undo()
    qtbot.waitUntil(lambda: document.run.epoch > run.epoch)


def test_an_unfinished_network_does_not_play_and_says_why(document, runner):
    notices = []
    document.noticed.connect(notices.append)
    document.edit_network("Cut", lambda network: edits.disconnect(network, [(2, 3)]))
    runner.play()
    assert not runner.playing
    assert "Nothing leads from “Inputs” to “Output”" in notices[0].text


def test_a_cancelled_job_ends(runner):
    def endless(progress):
        while True:
            progress(0.5)

    job = runner.start(endless)
    job.cancelled = True
    with pytest.raises(Exception, match=r"^$"):
        job.future.result(timeout=5)


def test_giving_way_leaves_the_weights_as_they_would_be(document, runner, qtbot):
    document.edit_settings("Limit", epochs=60)
    runner.set_pace(PACES[-1])
    runner.give_way()
    runner.play()
    qtbot.waitUntil(lambda: runner.settled, timeout=30_000)
    for name, weights in unwatched(document.project, 60).weights.items():
        np.testing.assert_array_equal(document.run.weights[name], weights)


def test_training_leaves_the_interpreter_to_the_window_until_an_edit_is_shown(
    document, runner, qtbot, monkeypatch
):
    qtbot.waitUntil(lambda: runner.settled)
    loaded, load = threading.Event(), Live.load
    monkeypatch.setattr(Live, "load", lambda *state: (load(*state), loaded.set()))
    monkeypatch.setattr("neuroloom.app.runner.LONGEST_SHOWING", 60)
    document.edit_network("Widen", lambda network: edits.resize(network, 2, 5))
    assert not loaded.wait(0.05)
    qtbot.waitUntil(lambda: runner.settled)
    assert loaded.is_set()

    loaded.clear()  # In a drag it does not wait, or its maps would all be out of date.
    monkeypatch.setattr("neuroloom.app.runner.BETWEEN_MOVES", 60)
    document.undo_stack.undo()
    assert loaded.wait(20)
