import threading
import time
from dataclasses import replace

from PySide6.QtCore import Qt

from neuroloom.app.lab import live_wall, search
from neuroloom.app.lab.window import Lab
from neuroloom.app.theme import DARK
from neuroloom.engine import Model, Refusal, load
from neuroloom.engine.kinds import changed
from neuroloom.engine.project.edits import with_data, with_settings
from neuroloom.engine.search.search import Search, Trial, good_plan


def opened(user, command):
    user.window.commands[command].trigger()
    return user.window.findChild(Lab)


def open_iris(user, **recipe):
    project = with_settings(load("example:iris").project, epochs=5)
    project = with_data(project, project.data.with_recipe(changed(project.data.recipe, **recipe)))
    user.document.open(Model(project, project.fresh_run()))


def idle(user):
    return all(job.future.done() for job in user.window.parts.runner._jobs)


def test_a_preset_trains_and_a_click_loads_a_variant(user, monkeypatch):
    monkeypatch.setattr(live_wall, "LEAST_SECONDS", 0)
    lab, before = opened(user, "wall"), user.document.model
    wall = lab.wall
    user.type(wall.epochs, "3")
    user.click(wall.presets["Batch norm"])
    user.wait(lambda: not wall.work.running and wall.tiles.settled)
    assert wall.summary.text() == "0 of 14 pass · 14 failed"
    assert wall.tiles.headings[1][0].text().startswith("Batch norm yes")
    assert sum(each.best for each in wall.tiles.buttons) == 1
    frame, look = wall.frame, wall.tiles.buttons[0].look
    lenient = replace(look, judge=replace(look.judge, mark=0))
    wall.tiles.present(wall.live.space, frame.tiles, lenient, look.judge.best(frame.tiles))
    assert all(each.verdict[0] in "✓★" for each in wall.tiles.buttons)  # Without waiting a turn.
    user.click(button := wall.tiles.buttons[8])
    project = user.document.project
    assert user.document.run is button.tile.model.run and button.isChecked()
    assert (project.settings.seed, project.settings.epochs) == (2, 0)
    assert project.network.hidden[0].normalised and len(user.document.run.history) == 4
    user.document.set_theme(DARK)
    lab.grab()
    user.click(lab.undo)
    assert user.document.project is before.project and not button.isChecked()

    user.type(wall.across.values, "1..40")
    user.wait(lambda: "80 variants" in lab.message.text())
    user.type(wall.across.values, "x")
    assert "not a number" in lab.message.text() and not wall.tiles.buttons


def test_the_wall_stops_when_paused_or_closed_and_when_the_data_changes(user):
    lab = opened(user, "wall")
    wall = lab.wall
    for stop in (lambda: user.click(wall.play_button), lab.close, lambda: open_iris(user)):
        user.wait(opened(user, "wall").isActiveWindow)
        epoch = wall.frame.epoch if wall.frame else 0
        user.bot.keyClick(wall, Qt.Key.Key_Space)
        user.wait(lambda epoch=epoch: wall.frame and wall.frame.epoch > epoch)
        stop()
        assert not wall.playing
        user.wait(lambda: idle(user), timeout=3000)
    assert wall.frame.epoch == 0 and len(wall.frame.plane.classes) == 3


def test_cross_validation_needs_no_training_and_can_be_cancelled(user):
    open_iris(user, test=0.2)
    page = opened(user, "folds").folds
    user.type(page.count, "3")
    user.click(page.start)
    user.wait(lambda: not page.work.running)
    assert "±" in page.headline.text() and "30 test rows" in page.source.text()
    assert [page.table.cells.cell(line, 0) for line in range(5)] == ["40"] * 3 + [""] * 2
    page.grab()
    user.type(page.epochs, "1000000")
    user.click(page.start)
    user.click(page.start)
    user.wait(lambda: idle(user), timeout=3000)
    assert not user.document.run.trained


def test_a_trial_is_loaded_and_the_results_own_up_to_the_choice(user):
    open_iris(user)
    lab, views = opened(user, "search"), user.window.parts.views
    page, form = lab.search, lab.search.form
    user.choose(form.method, "Grid")
    user.type(form.values["hidden"], "3/4,4")
    user.type(form.values["learning-rate"], "0.01/0.1")
    assert form.extent.text() == "4 combinations."
    user.click(page.start)
    user.wait(lambda: not page.work.running)
    assert "30 validation rows that also chose it" in page.source.text()
    board = page.board
    user.click(board.viewport(), board.visualRect(board.lines.index(2, 1)).center())
    user.wait(lambda: user.document.run.trained)
    wanted = board.lines.trials[2].choice
    assert tuple(layer.size for layer in user.document.project.network.hidden) == wanted["hidden"]
    lab.grab()
    user.click(lab.leave)
    views.setCurrentWidget(views.results)
    user.wait(lambda: views.results.answer)
    assert "30 of these rows chose the design, out of 4" in views.scores.caveat.text()
    assert views.scores.caveat.isVisible() and "±" in views.scores.spread.text()
    user.press("Ctrl+Z")
    assert not (user.document.project.choosers or user.document.run.trained)


def test_one_button_finds_a_good_network(user, monkeypatch):
    monkeypatch.setattr(search, "good_plan", lambda x: replace(good_plan(x), trials=2, workers=1))
    views = user.window.parts.views
    assert not views.find_good.isVisible()
    open_iris(user, test=0.2)
    threads = set(threading.enumerate())
    user.click(views.find_good)
    user.wait(lambda: user.document.run.trained)
    page = user.window.findChild(Lab).search
    assert "30 test rows that played no part" in page.source.text()
    assert all(each.name.startswith("job") for each in set(threading.enumerate()) - threads)
    views.setCurrentWidget(views.results)
    user.wait(lambda: views.results.answer)
    assert views.scores.headline.text() == page.headline.text()
    assert not views.scores.caveat.isVisible()


def test_thousands_of_trials_stay_after_cancel(user, monkeypatch):
    def run(self, progress, on_trial):
        for number in range(1, 3001):
            choice = self.plan.space.choice(number % self.plan.space.count)
            self._board.add(trial := Trial(number, choice, 5, 0.1, number / 3000, (0.1,)))
            on_trial(trial)
        while True:
            progress(0.5)
            time.sleep(0.01)

    monkeypatch.setattr(Search, "run", run)
    page = opened(user, "search").search
    user.type(page.form.values["learning-rate"], "0..1")
    user.click(page.start)
    assert "above 0" in page.form.extent.text() and not page.outcome
    user.type(page.form.values["learning-rate"], "0.001..0.1")
    user.bot.keyClicks(page.form.scheduler, "tcp://127.0.0.1:1")
    assert page.form.leaves.isVisible()
    page.form.scheduler.clear()
    user.click(page.start)
    user.wait(lambda: len(page.outcome.trials) == 3000)
    user.click(page.start)
    assert page.board.lines.rowCount() == 3000 and page.board.cells.cell(0, 0) == "3,000 ★"
    assert page.count.text().startswith("Stopped after 3,000 trials")
    user.wait(lambda: idle(user), timeout=3000)


def test_results_outlast_other_data_and_a_cluster_that_does_not_answer(user, monkeypatch):
    def refuse(*_):
        raise Refusal("No dask scheduler answers.")

    monkeypatch.setattr(live_wall, "LEAST_SECONDS", 0)
    monkeypatch.setattr("neuroloom.engine.search.search.Cluster", refuse)
    open_iris(user)
    lab = opened(user, "wall")
    wall, page = lab.wall, lab.search
    user.click(wall.presets["Dropout"])
    user.wait(lambda: not wall.work.running)
    opened(user, "search")
    user.choose(page.form.method, "Random")
    user.type(page.form.budget, "2")
    user.click(page.start)
    user.wait(lambda: not page.work.running)
    headline, frame, data = page.headline.text(), wall.frame, user.document.project.data

    user.bot.keyClicks(page.form.scheduler, "mistyped")
    user.click(page.start)
    user.wait(lambda: "No dask scheduler" in lab.message.text())
    assert page.board.lines.rowCount() == 2 and page.headline.text() == headline

    weighted = data.with_recipe(changed(data.recipe, balance=True))
    user.document.edit("Class weights", lambda project: with_data(project, weighted))
    assert page.board.lines.rowCount() == 2 and page.other_data.isVisible()
    opened(user, "wall")
    assert wall.frame is frame and wall.other_data.isVisible()
    user.document.undo_stack.undo()
    assert wall.frame is frame and not wall.other_data.isVisible()
