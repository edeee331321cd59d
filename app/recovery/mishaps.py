"""Errors that nobody foresaw. However often they come, they block nothing."""

import errno
import platform
import time
import traceback
from functools import cached_property
from importlib.metadata import version

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit

from ...engine.basics import Refusal
from ..controls.widgets import STRETCH, button, column, explain, label, row
from ..document import Notice
from ..parts import Parts
from .autosave import Autosave

MOST_DETAILED, SECONDS_BETWEEN_REMINDERS = 10, 5
NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS
TEXT = "Something went wrong in Neuroloom. Your project is still open, and can be saved."


class Mishaps(QObject):
    def __init__(self, parts: Parts, autosave: Autosave) -> None:
        super().__init__(parts.window)
        self._parts, self._autosave = parts, autosave
        self._details: dict[object, str] = {}  # By the kind of error, and where it arose.
        self._told = 0.0

    def report(self, error: BaseException) -> None:
        document, runner = self._parts.document, self._parts.runner
        trace = error.__traceback__
        place = type(error), *((at.f_code, line) for at, line in traceback.walk_tb(trace))
        new = place not in self._details and len(self._details) < MOST_DETAILED
        if isinstance(error, Refusal):
            document.refuse(error)
        elif isinstance(error, MemoryError):
            document.refuse("There is not enough memory. Use a smaller batch or network.")
            QTimer.singleShot(0, self, self._autosave.keep_now)
        elif isinstance(error, OSError) and error.errno in NO_ROOM:
            document.refuse(f"Cannot write {error.filename or 'a file'}: {error.strerror}.")
        elif new:
            self._details[place] = "".join(traceback.format_exception(error))
            self._told, kept = time.monotonic(), self._autosave.keep_now()
            # Later, as this may be the middle of a paint.
            QTimer.singleShot(0, self, lambda: self._show(kept))
        elif time.monotonic() > self._told + SECONDS_BETWEEN_REMINDERS:
            self._told = time.monotonic()
            QTimer.singleShot(0, self, self._remind)
        if runner.playing:  # Pausing is announced, which could bring the error on again.
            runner.pause()

    @cached_property
    def dialog(self) -> "Details":
        return Details(self._parts)

    def _show(self, kept: bool = False) -> None:
        self.dialog.message.setText(TEXT + " A recovery copy has been written." * kept)
        system = f"Python {platform.python_version()}, {platform.platform()}"
        heading = f"Neuroloom {version('neuroloom')}, {system}\n"
        self.dialog.details.setPlainText("\n".join([heading, *self._details.values()]))
        self.dialog.show()

    def _remind(self) -> None:
        if not self.dialog.isVisible():
            self._parts.document.noticed.emit(Notice(TEXT, True, ("Details…", self._show)))


class Details(QDialog):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts.window)
        self.setObjectName("mishap")
        self.setWindowTitle("Neuroloom")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.message = label(wrap=True)
        self.details = details = QPlainTextEdit(readOnly=True)
        details.hide()
        details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        details.setMinimumHeight(220)
        explain(details, "Details", "Where the error arose, for a report of it.")
        self.more = button("Show details", "Shows where the error arose.", self._unfold)
        self.copier = button("Copy details", "Copies them, for a report of the error.", self._copy)
        self.saver = button("Save project", "Saves the project, as Ctrl+S does.", parts.files.save)
        closer = button("Close", "Goes back to the project.", self.reject)
        closer.setDefault(True)
        buttons = row(self.more, self.copier, STRETCH, self.saver, closer)
        self.setLayout(column(self.message, details, buttons, spacing=12, margin=16))
        self.setMinimumWidth(560)

    def _unfold(self) -> None:
        self.more.hide()
        self.details.show()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())
