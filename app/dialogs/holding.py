"""Keeps clicks and keys from the window while it waits for a job, and plays them back after it.

Qt can put input off too, but only all of it, and then hands it to whichever dialog comes next.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWindow
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenuBar,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from ...engine.project.project import Project
from ..document import Document
from ..runner import Runner

Type = QEvent.Type
PRESSES = Type.MouseButtonPress, Type.MouseButtonDblClick
RELEASES = Type.MouseButtonRelease, Type.KeyRelease
POINTING = *PRESSES, Type.MouseButtonRelease, Type.MouseMove, Type.Wheel, Type.ContextMenu
CONTROLS = QAbstractButton | QAbstractSlider | QAbstractSpinBox | QComboBox | QLineEdit
# After a dialog has closed, the system takes a moment to give the keyboard back.
SECONDS_FOR_FOCUS = 0.5


@dataclass(frozen=True)
class _Input:
    type: Type
    play: Callable[[], object]
    pressed: QWidget | None = None  # What was under the pointer.


@dataclass
class _Wait:
    runner: Runner
    escape: Callable[[], object] | None  # Without it, Escape is held like any other key.


class Holder(QObject):
    """Hovering and pausing change nothing, and so go through at once. So does Escape."""

    def __init__(self) -> None:
        super().__init__(QApplication.instance())
        self._held: deque[_Input] = deque()
        self._waits: list[_Wait] = []
        self._playing_back, self._focus_due = False, 0.0
        self._dialog: QWidget | None = None  # The one that the input was meant for, if any.
        self._redrawn: Callable[[], bool] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._play_next)

    @contextmanager
    def holding(self, runner: Runner, escape: Callable[[], object] | None) -> Iterator[None]:
        """After an error the input is dropped, as it counted on an outcome that never came."""
        self._redrawn = self._redrawn or partial(_redrawn, runner.document, runner.document.project)
        self._dialog, self._playing_back = QApplication.activeModalWidget(), False
        self._waits.append(_Wait(runner, escape))
        for window in filter(QWindow.isVisible, QApplication.topLevelWindows()):
            window.installEventFilter(self)
        try:
            yield
        except BaseException:
            self._drop()
            raise
        finally:
            self._waits.pop()
            self._focus_due = time.perf_counter() + SECONDS_FOR_FOCUS
            self._timer.start(0)  # By then the caller has put the outcome into the window.

    def pass_to(self, dialog: QDialog) -> None:
        """It blocks the mouse from now on, but typing that is under way must not be cut short."""
        dialog.installEventFilter(self)
        self._waits[-1].escape = dialog.reject
        ends = [i for i, each in enumerate(self._held) if each.type == Type.MouseButtonRelease]
        begun = [i for i, each in enumerate(self._held) if each.type in PRESSES]
        if unended := [i for i in begun if i > max(ends, default=-1)]:
            self._drop(unended[0])

    def when_free(self, act: Callable[[], object]) -> None:
        """For what comes by no window, such as a choice from the menu bar of macOS."""
        if self._waits:
            self._held.append(_Input(Type.Shortcut, act))
        else:
            act()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._playing_back or not (self._waits or self._held):
            return False
        if isinstance(event, QKeyEvent):
            return self._take_key(event)
        if not isinstance(watched, QWindow):
            return False
        if event.type() in POINTING:
            return self._take_pointing(watched, event)
        if event.type() == Type.Close and event.spontaneous():
            self._held.append(_Input(Type.Close, partial(_close, watched)))
        elif event.type() not in (Type.DragEnter, Type.DragMove, Type.Drop):
            return False
        event.ignore()
        return True

    def _take_key(self, event: QKeyEvent) -> bool:
        event.accept()  # Which keeps it from being taken for a shortcut.
        if event.type() == Type.ShortcutOverride or event.isAutoRepeat():
            return True
        if event.type() == Type.KeyPress and self._waits:
            if event.key() == Qt.Key.Key_Escape and (escape := self._waits[-1].escape):
                escape()
                return True
            if event.key() == Qt.Key.Key_Space and not _is_typing() and self._paused():
                return True
        self._held.append(_Input(event.type(), partial(_type, event.clone())))
        return True

    def _take_pointing(self, window: QWindow, event: QEvent) -> bool:
        pressed = None
        if isinstance(event, QMouseEvent):
            if event.type() == Type.MouseMove and not event.buttons():
                return False
            if event.type() in PRESSES:
                pressed = QApplication.widgetAt(event.globalPosition().toPoint())
                if pressed and pressed.objectName() == "play" and self._paused():
                    return True
        self._held.append(_Input(event.type(), partial(_point, window, event.clone()), pressed))
        return True

    def _paused(self) -> bool:
        """Pauses, unless that would jump the queue."""
        first = all(each.type in RELEASES for each in self._held)
        if able := bool(first and self._waits and self._waits[-1].runner.playing):
            self._waits[-1].runner.pause()
        return able

    def _drop(self, first: int = 0) -> None:
        """Releases stay, or a button that was pressed before the wait would stay down."""
        self._held = deque(x for i, x in enumerate(self._held) if i < first or x.type in RELEASES)

    def _play_next(self) -> None:
        if self._waits:
            return
        if QApplication.activeModalWidget() not in (None, self._dialog):
            self._drop()  # Nobody may answer a question before they have seen it.
        redrawn, self._redrawn = self._redrawn, None
        aimed = [i for i, each in enumerate(self._held) if _is_aimed(each.pressed)]
        if aimed and redrawn and redrawn():
            self._drop(aimed[0])
        if not self._held:
            self._dialog = None
            for window in QApplication.topLevelWindows():
                window.removeEventFilter(self)
        elif self._held[0].type == Type.KeyPress and self._focus_is_coming():
            self._timer.start(5)
        else:
            self._timer.start(0)  # First, as this one may open a dialog.
            self._playing_back = True
            try:
                self._held.popleft().play()
            finally:
                self._playing_back = False

    def _focus_is_coming(self) -> bool:
        window = QApplication.focusWindow()
        return not (window and window.isVisible()) and time.perf_counter() < self._focus_due


@cache
def holder() -> Holder:
    """One for all windows and waits, so that input stays in its order."""
    return Holder()


def _redrawn(document: Document, before: Project) -> bool:
    now = document.project
    return now.data.table is not before.data.table or now.network != before.network


def _is_aimed(pressed: QWidget | None) -> bool:
    """Whether a click meant something that only the old project had in that place."""
    if pressed is None:
        return False
    stays = isValid(pressed) and pressed.isVisible()
    return not (stays and isinstance(pressed, CONTROLS | QMenuBar | QTabBar))


def _is_typing() -> bool:
    field = QApplication.focusWidget()
    return bool(field and field.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled))


def _type(event: QEvent) -> None:
    if window := QApplication.focusWindow():
        QApplication.sendEvent(window, event)


def _point(window: QWindow, event: QEvent) -> None:
    if isValid(window) and window.isVisible():
        QApplication.sendEvent(window, event)


def _close(window: QWindow) -> None:
    if isValid(window):
        window.close()
