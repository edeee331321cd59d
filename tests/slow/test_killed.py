"""Ends the real program in the middle of its work. KILLS sets how often; `-s` shows the figures."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from support.victim import count_in

from neuroloom.app.recovery import autosave
from neuroloom.app.recovery.copies import leftovers, root
from neuroloom.engine import load
from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.table import Column
from neuroloom.engine.project import edits
from neuroloom.engine.project.model import Model

pytestmark = pytest.mark.skipif(os.name == "nt", reason="These are POSIX signals.")
KILLS = int(os.environ.get("KILLS", 6))
PROMISED, SHORT = 30, 0.15
# What a write may take on a busy machine. At the true interval the promise leaves 20 s for it.
SLACK = 3


@pytest.fixture
def path(tmp_path):
    """A project with 16 MB of rows, so that a save lasts long enough to be hit."""
    project = edits.with_settings(load("example:circle").project, learning_rate=1e-9)
    data = project.data
    ballast = Column("ballast", "number", np.ones((data.table.rows, 2_000_000 // data.table.rows)))
    table = data.table.with_columns(ballast)
    data = Dataset(Origin("rows"), table, data.recipe, data.parts, data.preparation)
    project = type(project)(project.network, project.settings, data)
    (tmp_path / "own").mkdir()
    Model(project, project.fresh_run()).save(path := tmp_path / "own" / "work.nloom")
    return path


class Victim:
    def __init__(self, process):
        self.process, self.lines = process, []

    def wait_for(self, event):
        while line := self.process.stdout.readline():
            self.lines.append(line)
            if line.startswith(event):
                return
        pytest.fail("The program ended by itself.")

    def end(self, number):
        self.ended = time.time()
        self.process.send_signal(number)
        self.lines += self.process.stdout.readlines()
        assert self.process.wait() == -number

    def times(self, event):
        """By the count of edits."""
        told = (line.split() for line in self.lines if line.endswith("\n"))
        return {int(count): float(when) for what, count, when in told if what == event}

    def seconds_lost(self, count):
        """Since the first edit that was not kept."""
        return max(0, self.ended - self.times("edited").get(count + 1, self.ended))


@contextmanager
def working(path, seconds, saves):
    command = [sys.executable, "-m", "support.victim", str(path), str(seconds), str(int(saves))]
    tests = Path(__file__).parents[1]
    with subprocess.Popen(command, cwd=tests, stdout=subprocess.PIPE, text=True) as process:
        try:
            (victim := Victim(process)).wait_for("edited")
            yield victim
        finally:
            process.kill()


def recovered():
    """The models on offer. Their copies are removed."""
    models = []
    for copy, note in leftovers():
        model, _, latest = copy.read(note)
        assert latest
        models.append(model)
        copy.remove()
    return models


def test_a_kill_spares_the_saved_file_and_all_but_the_last_moments(path):
    lost, in_save, in_copy, offered = [], 0, 0, 0
    blank = path.read_bytes()
    for seed in range(KILLS):
        chance = random.Random(seed)
        path.write_bytes(blank)
        before = set(path.parent.iterdir())
        with working(path, SHORT, saves=seed % 4 < 3) as victim:
            time.sleep(chance.uniform(0.2, 1.5))
            if seed % 2 == 0:
                while set(path.parent.iterdir()) <= before and victim.process.poll() is None:
                    time.sleep(0.001)
                time.sleep(chance.uniform(0, 0.02))
            victim.end(signal.SIGKILL)
        drafts = set(path.parent.iterdir()) - {path}
        assert len(drafts) <= 1
        in_save += bool(drafts - before)
        in_copy += any(root().glob("*/*.part"))
        saved = count_in(load(path))
        assert saved >= max(victim.times("saved"), default=0)
        copies = [count_in(model) for model in recovered()]
        offered += len(copies)
        lost.append(victim.seconds_lost(max([saved, *copies])))
    print(
        f"{KILLS} kills: {in_save} in a save, {in_copy} in a copy's write, {offered} left a copy. "
        f"Seconds lost: median {np.median(lost):.2f}, most {max(lost):.2f}."
    )
    assert in_save and offered and max(lost) < SHORT + SLACK


@pytest.mark.parametrize("seed", range(1 + KILLS // 30))
def test_the_true_interval_keeps_the_promise(path, seed):
    with working(path, autosave.SECONDS, saves=False) as victim:
        time.sleep(autosave.SECONDS + SLACK + 5 * seed % 17)
        victim.end(signal.SIGKILL)
    (model,) = recovered()
    print(f"Seconds lost: {(lost := victim.seconds_lost(count_in(model))):.1f}")
    assert lost < autosave.SECONDS + SLACK < PROMISED and model.run.trained


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_loses_nothing(path, name):
    with working(path, 1000, saves=False) as victim:
        victim.wait_for("edited")
        victim.end(signal.Signals[name])
    assert [count_in(model) for model in recovered()] == [max(victim.times("edited"))]


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="It needs a display of its own to end.")
def test_a_logout_that_only_ends_the_display_loses_nothing(path, monkeypatch):
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
            monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
            with working(path, 1000, saves=False) as victim:
                server.terminate()
                victim.lines += victim.process.stdout.readlines()
        finally:
            server.terminate()
    assert [count_in(model) for model in recovered()] == [max(victim.times("edited"))]


LOGOUT = """
import os, signal
from PySide6.QtWidgets import QApplication
from neuroloom.app.window import QTimer, Window

def show(window):
    window.setVisible(True)
    window.document.edit_settings("Rate", learning_rate=0.5)
    QTimer.singleShot(0, log_out)

def log_out():
    {notice}
    QTimer.singleShot(200, end)
    QApplication.quit()

def end():
    print(QApplication.activeModalWidget().text(), flush=True)
    os.kill(os.getpid(), signal.{ending})

Window.show = show
import neuroloom.app.__main__
"""


@pytest.mark.parametrize(
    "notice, ending", [("qApp.commitDataRequest.emit(None)", "SIGKILL"), ("pass", "SIGTERM")]
)
def test_a_logout_that_does_not_wait_for_the_answer_loses_nothing(notice, ending):
    command = [sys.executable, "-c", LOGOUT.format(notice=notice, ending=ending)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert ended.returncode == -signal.Signals[ending] and "Save the changes" in ended.stdout
    assert [model.project.settings.learning_rate for model in recovered()] == [0.5]


def test_a_living_window_keeps_its_copy_to_itself(path):
    with working(path, SHORT, saves=False) as victim:
        while not any(root().glob("*/note.json")):
            victim.wait_for("edited")
        assert not leftovers()
        victim.end(signal.SIGKILL)
    assert len(recovered()) == 1
