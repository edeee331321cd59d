"""What is no longer needed is freed, though PySide holds on to more than Python can see."""

import gc
import weakref
from functools import partial

from PySide6.QtWidgets import QApplication
from support.desk import dispose

from neuroloom.app.window import Window
from neuroloom.engine import load
from neuroloom.engine.project.edits import with_settings


def drag_the_rate(document):
    """Gives weak references to the projects on the way."""
    gesture, passed = object(), []
    for rate in (0.1, 0.2, 0.3, 0.4):
        document.edit("Rate", partial(with_settings, learning_rate=rate), gesture=gesture)
        passed.append(weakref.ref(document.project))
    return passed


def test_the_moves_of_a_drag_are_not_kept(document):
    passed = drag_the_rate(document)
    gc.collect()
    assert [each() for each in passed[:-1]] == [None] * 3


def test_a_closed_window_frees_its_project_weights_and_widgets(qtbot):
    widgets = len(QApplication.allWidgets())
    window = Window(load("example:circle"))
    window.show()
    drag_the_rate(window.document)
    window.commands["make-lesson"].trigger()
    held = window, window.document, window.document.project, window.document.run
    held = [weakref.ref(each) for each in held]
    dispose(window)
    del window

    def is_freed():
        gc.collect()
        assert not any(each() for each in held) and len(QApplication.allWidgets()) <= widgets

    qtbot.waitUntil(is_freed, timeout=2000)
