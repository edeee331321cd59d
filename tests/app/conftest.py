import gc

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from support.desk import Desk

from neuroloom.app.document import Document
from neuroloom.app.runner import Runner
from neuroloom.app.window import Window
from neuroloom.engine import load


@pytest.fixture(autouse=True)
def no_widgets_left_to_collect():
    """Collected in the training thread, those of earlier tests can deadlock with the window."""
    gc.collect()
    gc.freeze()  # Which keeps the next collection short.


@pytest.fixture
def document(qapp):
    return Document(load("example:circle"))


@pytest.fixture
def runner(document, qtbot):
    runner = Runner(document)
    qtbot.waitUntil(lambda: runner.settled)
    yield runner
    runner.close()


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    """Someone at the real window, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    window = Window(load("example:circle"))
    with qtbot.waitActive(window):
        window.show()
    desk = Desk(qtbot, window)
    desk.settle()
    yield desk
    desk.close()
