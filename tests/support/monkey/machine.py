"""Chooses a move that suits what is on the screen, and makes its events one by one.

A timer drives it, so it goes on inside the event loop of a dialog that one of its events opened.
"""

import gc
import threading
import time
import weakref
from collections import Counter
from contextlib import chdir, contextmanager
from random import Random
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, Qt, QThread, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from shiboken6 import isValid

from neuroloom.app.document import Change
from neuroloom.app.recovery.rescue import Rescue
from neuroloom.app.window import Window
from neuroloom.engine import load
from neuroloom.engine.basics import Refusal

from ..desk import dispose
from . import checks, files, moves
from .watch import Watch

ACTIONS_BETWEEN_COLLECTIONS, SECONDS_BETWEEN_COPIES = 100, 0.5


def _windows():
    return [x for x in QApplication.topLevelWidgets() if x.isVisible()]


def _dialogs():
    return sum(x.isModal() or x.windowType() == Qt.Popup for x in _windows())


def _strays():
    kinds = map(type, QApplication.topLevelWidgets())
    return Counter(x.__name__ for x in kinds if x.__module__.startswith("neuroloom"))


@contextmanager
def _collecting_only_here():
    """As in the product: another thread that destroys Qt's objects can deadlock."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Monkey:
    def __init__(self, folder, seed):
        self.folder, self.random, self.watch = folder, Random(seed), Watch(seed)
        self.window = self.opened = None  # `opened` is the project that undo leads back to.
        self._levels = []  # Of the event loops in which events have begun that are not yet over.
        # Whether there is a wait depends on timing, so it must not use up the seed's choices.
        self._impatient, self._whims = False, Random(seed)
        self._loop, self._timer = QEventLoop(), QTimer(singleShot=True, timeout=self._tick)
        files.furnish(folder)

    def run(self, count):
        QApplication.setAttribute(Qt.AA_DontUseNativeDialogs)
        self._events, self._base = self._life(count), QThread.currentThread().loopLevel() + 1
        # Whatever it types or clicks, it reaches neither another machine nor a browser.
        with (
            patch(
                "neuroloom.engine.search.workers.cluster._connected",
                side_effect=Refusal("No cluster."),
            ),
            patch("PySide6.QtGui.QDesktopServices.openUrl"),
            patch("neuroloom.app.recovery.autosave.SECONDS", SECONDS_BETWEEN_COPIES),
            self.watch.watching(),
            chdir(self.folder),
            _collecting_only_here(),
        ):
            self._timer.start(0)
            self._loop.exec()
        # Without a screen, a copied figure would outlive Python and crash it as it ends.
        QApplication.clipboard().clear()

    def until_free(self):
        chores = self.window.parts.files.chores
        while self._levels or QApplication.activeModalWidget() or chores.running:
            box = QApplication.activeModalWidget()
            assert not isinstance(box, QMessageBox), box.text()
            yield None

    def _tick(self):
        level = QThread.currentThread().loopLevel()
        # A loop that belongs to no dialog is a wait, as while a file is read.
        waiting = level > self._base + _dialogs()
        if waiting or level in self._levels:
            self._timer.start(2)
            if waiting and self._impatient:
                self._meddle()
            return
        event = next(self._events, StopIteration)
        if event is StopIteration:
            self._loop.quit()
            return
        self._timer.start(0 if event else 2)
        self._levels.append(level)
        try:
            event and event()
        finally:
            self._levels.pop()

    def _meddle(self):
        """A person does not always wait, and the window must hold their input back."""
        self._impatient = False
        if window := QApplication.activeWindow():
            action, *events = moves.meddle(self._whims, window)
            self._note(action)
            for event in events:
                event()

    def _life(self, count):
        while self.watch.count < count:
            if not self.window:
                self._open()
            yield from self._guarded(self._move())
            if not (self.window.isVisible() or self._levels):
                yield from self._guarded(self._closed())
        while self.window and (top := self._on_top()):
            yield top.close
        if self.window:
            yield from self._guarded(self._leave())

    def _guarded(self, move):
        try:
            for event in move:
                if isinstance(event, str):
                    self._note(event)
                else:
                    yield event
        except Exception as error:
            self.watch.caught(error)
            yield None

    def _note(self, action):
        document, runner = self.window.document, self.window.parts.runner
        state = document.title + ", playing" * runner.playing + ", rewound" * document.rewound
        self.watch.note(f"{action} [{state}]")
        if self.watch.count % ACTIONS_BETWEEN_COLLECTIONS == 0:
            gc.collect()

    def _on_top(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget()

    def _move(self):
        yield None
        if popup := QApplication.activePopupWidget():
            yield from moves.pick(self, popup)
            return
        others = list(filter(self._is_beside, _windows()))
        others.sort(key=lambda x: x.windowTitle())
        beside = others and self.random.random() < 0.7
        window = self._on_top() or (self.random.choice(others) if beside else self.window)
        if not window.isVisible():
            return
        choices = moves.IN_THE_WINDOW | checks.CHECKS if window is self.window else moves.BESIDE_IT
        move = self.random.choices(list(choices), list(choices.values()))[0]
        if not window.isActiveWindow():
            yield window.activateWindow
            yield QApplication.processEvents
        if isValid(window):  # A sign of work goes by itself.
            self._impatient = move not in checks.CHECKS
            yield from (moves.answer if window.isModal() else move)(self, window)

    def _is_beside(self, widget):
        usual = widget.windowType() in (Qt.Window, Qt.Dialog, Qt.Tool)
        return usual and widget is not self.window

    def _open(self):
        self._threads, self._strays = set(threading.enumerate()), _strays()
        self.window = window = Window(load("example:circle"))
        window.parts.files.folder = self.folder
        window.parts.runner.failed.connect(self._failed)
        window.document.undo_stack.indexChanged.connect(self._follow_undo)
        window.document.changed.connect(self._follow_opening)
        self._follow_undo()
        window.show()
        (rescue := Rescue.of(window.parts)).autosave.start()
        rescue.offer()

    def _failed(self, error):
        """The window answers all others with "Something went wrong"."""
        if not isinstance(error, Refusal | MemoryError):
            self.watch.caught(error)

    def _follow_undo(self):
        if self.window and not self.window.document.undo_stack.count():
            self.opened = self.window.document.track.project

    def _follow_opening(self, change):
        if Change.LESSON in change:  # Qt does not announce the clearing of an empty stack.
            self._follow_undo()

    def _leave(self):
        yield "quit"
        self._impatient = False
        yield self.window.close
        while self._levels or QApplication.activeModalWidget():  # An editor may ask too.
            box = QApplication.activeModalWidget()
            yield box.button(QMessageBox.Discard).click if isinstance(box, QMessageBox) else None
        yield from self._closed()

    def _closed(self):
        window, self.window, deadline = self.window, None, time.monotonic() + 5
        while (left := set(threading.enumerate()) - self._threads) and time.monotonic() < deadline:
            yield None
        Rescue.of(window.parts).autosave.give_up()
        dispose(window)
        assert not left, f"These threads outlive the window: {left}"
        document, window = weakref.ref(window.document), None
        for _ in range(10):  # What one round frees, Qt may delete only later.
            if document() or _strays() - self._strays:
                yield gc.collect
        # A fault's traceback may hold it too.
        assert self.watch.faults or not document(), "The document outlives the window."
        assert not (left := _strays() - self._strays), f"These widgets outlive the window: {left}"
