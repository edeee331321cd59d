import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox
from support.exporting import choose_format

from neuroloom.app.dialogs.export import ExportDialog
from neuroloom.app.live import PACES
from neuroloom.app.plots.learning.past import Captions
from neuroloom.app.rewinding import position, visit
from neuroloom.engine import load
from neuroloom.engine.network import edits
from neuroloom.engine.project.edits import with_settings
from neuroloom.engine.project.model import Model
from neuroloom.engine.training.losses import SquaredError


def after(project, epochs):
    return Model(with_settings(project, epochs=epochs), project.fresh_run()).trained().run


def same(run, other):
    return all(np.array_equal(run.weights[name], each) for name, each in other.weights.items())


@pytest.fixture
def train(document, runner, qtbot):
    def train(epochs):
        for _ in range(epochs):
            runner.step()
        qtbot.waitUntil(lambda: runner.settled)
        return document.run

    return train


@pytest.fixture
def rewind(document, runner, qtbot):
    def rewind(epoch):
        visit(document, epoch)
        qtbot.waitUntil(lambda: runner.settled)
        return document.run

    return rewind


@pytest.fixture
def notices(document):
    heard = []
    document.noticed.connect(heard.append)
    return heard


def thirty_epochs(user):
    user.document.edit_settings("Limit", epochs=30)
    user.window.parts.runner.set_pace(PACES[-1])
    user.press("Space")
    user.settle()
    return user.document.run


def test_drag_back_change_the_rate_go_on_and_return(user):
    document, view = user.document, user.window.parts.views.loss
    latest, chart = thirty_epochs(user), view.chart
    user.wait(lambda: chart.scales[0].span[1] == 30)
    assert view.rewinder.note.text() == "Drag the curve to rewind"
    user.drag(chart.viewport(), chart.point_at(29, 0.3), chart.viewport(), chart.point_at(12, 0.3))
    user.settle()
    assert same(document.run, after(document.project, 12))
    user.wait(lambda: view.rewinder.note.text() == "Epoch 12 of 30")
    assert document.measures["validation_loss"] == latest.history["validation_loss"][12]
    assert chart.marks[0].x[-1] == 30
    sizes = user.window.parts.views.weights.chart
    user.wait(lambda: getattr(sizes.marks[-1], "text", "") == "epoch 12")
    assert (sizes.marks[0].x[-1], sizes.marks[-1].x) == (30, 12)
    user.click(view.rewinder.latest)
    assert document.run is latest and document.undo_stack.count() == 1

    for keys, epoch in ("Alt+Left", 29), ("Alt+Home", 0), ("Alt+Right", 1), ("Alt+Right", 2):
        user.press(keys)
        user.settle()
        assert document.run.epoch == epoch
    document.edit_settings("Rate", learning_rate=0.1)
    user.press("Space")
    user.settle()
    view.grab()
    assert document.run.epoch == 30 and not same(document.run, latest)
    (captions,) = [mark for mark in chart.marks if isinstance(mark, Captions)]
    assert [words for _, words in captions.named] == ["rate 0.03"]

    user.click(view.rewinder.runs)
    menu = view.rewinder.menu
    assert menu.actions()[0].text() == "Return to: rate 0.03, 30 epochs"
    user.click(menu, menu.actionGeometry(menu.actions()[0]).center())
    assert document.run is latest
    assert [each.project.settings.learning_rate for each in document.earlier] == [0.1]


def test_saving_and_closing_while_rewound_keep_the_later_training(user, tmp_path):
    latest = thirty_epochs(user)
    user.press("Alt+Home")
    user.expect_message(QMessageBox.StandardButton.Save)
    user.expect_file(tmp_path / "a.nloom")
    assert user.window.parts.files.may_close()
    assert "latest epoch, 30" in user.told[0]
    assert same(load(tmp_path / "a.nloom").run, latest)
    assert user.document.rewound and not user.document.modified

    user.expect(ExportDialog, lambda dialog: choose_format(user, dialog, "JSON"))
    user.expect_file(tmp_path / "w.json")
    user.press("Ctrl+E")
    user.window.parts.files.chores.finish()
    assert "as of epoch 0" in user.window.banner.text.text()
    assert user.document.latest.run is latest


def test_rewinding_pauses_and_shows_the_project_of_that_time(document, runner, train, rewind):
    early = train(4)
    document.edit_network("Grow", lambda network: edits.resize(network, 2, 7))
    train(3)
    runner.play()
    assert same(rewind(4), early) and not runner.playing
    assert len(document.project.network.layer(2).units) == 4
    rewind(5)
    assert document.maps.units[2].shape[0] == 7


def test_the_epoch_shown_is_named_until_the_one_asked_for_is_reached(document, runner, qtbot):
    document.show_training(after(document.project, 9), None, False)
    document.rewind(3)
    assert position(document) == "Epoch 0, finding 3…"
    qtbot.waitUntil(lambda: position(document) == "Epoch 3 of 9")


def test_going_on_retraces_and_is_undone_and_redone(document, train, rewind):
    latest = train(8)
    rewind(3)
    again = train(5)
    assert same(again, latest) and document.earlier[0].run is latest
    document.undo_stack.undo()
    assert document.run is latest and not document.earlier
    document.undo_stack.redo()
    assert document.run is again


def test_undo_reset_and_renaming_while_rewound_lose_nothing(document, train, rewind, notices):
    train(2)
    document.edit_settings("Rate", learning_rate=0.1)
    latest = train(4)
    rewind(4)
    document.edit_network("Rename", lambda network: edits.rename(network, 2, "First"))
    assert document.rewound and document.latest.project.network.layer(2).name == "First"
    rewind(1)
    document.edit("Reset", lambda project: project, restart=True)
    assert not document.run.trained and document.earlier[0].run is latest

    newer = train(3)
    rewind(1)
    document.undo_stack.undo()
    assert document.run is latest
    notices[-1].remedy[1]()
    assert document.run is newer
    document.undo_stack.undo()
    rewind(1)
    document.undo_stack.setIndex(0)
    assert document.run.epoch == 6 and same(document.run, latest)


def test_another_loss_hides_the_earlier_runs_and_clearing_them_keeps_training(document, train):
    train(2)
    document.edit_settings("Seed", seed=5)
    document.edit_settings("Loss", loss=SquaredError())
    assert not document.earlier
    document.undo_stack.undo()
    document.clear_earlier()
    assert not document.earlier
    run = train(2)
    document.undo_stack.undo()
    assert len(document.earlier) == 1 and document.run is run


def test_an_adopted_update_goes_on_in_the_same_run(document, train, rewind):
    run = train(3)
    trainer = with_settings(document.project, batch_size=1).trainer(run)
    trainer.advance(trainer.batches_left)
    document.adopt("Update", Model(document.project, update := trainer.snapshot()))
    train(2)
    assert not document.earlier
    assert same(rewind(4), update) and same(rewind(3), run)


def test_an_opened_run_is_rewound_if_its_seed_gives_it(document, rewind, notices):
    project = document.project
    document.open(Model(project, after(project, 10)))
    assert same(rewind(4), after(project, 4)) and not document.modified

    document.open(Model(with_settings(project, learning_rate=0.1), after(project, 10)))
    assert rewind(4).epoch == 10 and not document.rewound
    assert notices[-1].text.startswith("This run can be rewound from epoch 10 on.")
