import subprocess
import sys

# In a process of its own, which an unguarded error would end.
FAILING_WITHIN_AN_OVERRIDE = """
import sys
from typing import AnyStr, Generic
from PySide6.QtCore import QEvent, QObject
from neuroloom.app.overrides import guard_overrides

class Early(QObject):
    def customEvent(self, event):
        [][0]

guard_overrides()

class Late(QObject, Generic[AnyStr]):
    def customEvent(self, event):
        {}["absent"]

sys.excepthook = lambda kind, error, trace: print(kind.__name__)
for kind in Early, Late[str]:
    kind().event(QEvent(QEvent.Type.User))
"""


def test_an_error_in_a_method_that_qt_calls_for_python_is_reported_and_no_crash():
    command = [sys.executable, "-c", FAILING_WITHIN_AN_OVERRIDE]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout.split()) == (0, ["IndexError", "KeyError"])


def test_an_error_in_asking_about_unsaved_work_leaves_the_window_open(user, monkeypatch):
    monkeypatch.setattr(user.window.parts.files, "may_close", lambda: 1 / 0)
    with user.bot.captureExceptions() as errors:
        user.window.close()
    assert user.window.isVisible() and [each[0] for each in errors] == [ZeroDivisionError]
