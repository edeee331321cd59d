import os
import subprocess
import sys

import pytest

linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="Other systems always have a screen"
)


def launched(code, **variables):
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")
    environment = {name: value for name, value in os.environ.items() if name not in screens}
    command = [sys.executable, "-c", f"{code}\nimport neuroloom.app.__main__"]
    return subprocess.run(
        command, env=environment | variables, capture_output=True, text=True, timeout=60
    )


@linux_only
def test_without_a_display_it_says_so():
    ended = launched("")
    assert ended.returncode == 2 and "found no display" in ended.stderr


def test_a_window_that_cannot_open_gets_a_remedy_and_no_abort():
    ended = launched("", QT_QPA_PLATFORM="absent", DISPLAY="unused")
    assert ended.returncode == 2 and "install" in ended.stderr


def test_a_qt_that_does_not_load_gets_a_remedy():
    ended = launched("import sys; sys.modules['PySide6.QtWidgets'] = None")
    assert ended.returncode == 2 and "install" in ended.stderr and "Traceback" not in ended.stderr


QUIT_AFTER_AN_EDIT = """
from neuroloom.app.window import QTimer, Window

def show(window):
    window.document.edit_settings("Rate", learning_rate=0.5)
    window.document.mark_saved(window.document.model, None)
    window.setVisible(True)
    QTimer.singleShot(100, window.close)

Window.show = show
"""


def test_quitting_after_an_edit_is_clean():
    ended = launched(QUIT_AFTER_AN_EDIT, QT_QPA_PLATFORM="offscreen")
    assert ended.returncode == 0 and "Traceback" not in ended.stderr
