import threading
import time

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox, QPushButton, QSpinBox
from support.desk import LEFT, PLAIN

from neuroloom.app.dialogs import waiting
from neuroloom.app.dialogs.messages import Button, tell
from neuroloom.app.jobs import Cancelled
from neuroloom.engine import load
from neuroloom.engine.basics import Refusal


@pytest.fixture(autouse=True)
def no_dialog(monkeypatch):
    """However slow the machine is."""
    monkeypatch.setattr(waiting, "MILLISECONDS_UNSEEN", 20_000)


def wait_while(user, act, error=None, **options):
    """A job that lasts until the user has acted. Gives what `act` gave."""
    acted, seen = threading.Event(), []

    def task(progress):
        while not acted.wait(0.002):
            progress(0.5)
        if error:
            raise error

    def meanwhile():
        try:
            seen.append(act())
        finally:
            acted.set()

    QTimer.singleShot(0, meanwhile)
    waiting.wait_for(user.window, user.window.parts.runner, "Working…", task, **options)
    return seen[0]


def press(*keys):
    """By the system's way, which leads through the window and not straight to a widget."""
    for key in keys:
        QTest.keyClick(QApplication.focusWindow(), key)


def click(user, widget, at=None):
    place = widget.mapTo(user.window, at or widget.rect().center())
    QTest.mouseClick(user.window.windowHandle(), LEFT, PLAIN, place)


def play_back(user):
    """A key that is pressed now comes after all that is held."""
    runner, before = user.window.parts.runner, user.window.parts.runner.pace
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    user.window.parts.canvas.setFocus()
    press("[")
    user.wait(lambda: runner.pace is not before)


def test_space_after_opening_plays_the_project_that_was_opened(user):
    runner = user.window.parts.runner
    assert wait_while(user, lambda: (press(" "), runner.playing)[1]) is False
    user.document.open(load("example:xor"))
    user.wait(lambda: runner.playing)


def test_clicks_and_keys_arrive_afterwards_and_in_order(user):
    field = QSpinBox(user.window, maximum=9999, specialValueText=" ")
    field.move(400, 300)
    field.show()

    def type_on():
        click(user, field, QPoint(8, 8))
        QTest.keyClick(user.window.windowHandle(), "a", Qt.KeyboardModifier.ControlModifier)
        press("1", "2", Qt.Key.Key_Escape)
        QTest.mouseMove(user.window.windowHandle(), QPoint(5, 5))
        return field.value()

    assert wait_while(user, type_on, saves=True) == 0
    press("3")
    user.wait(lambda: field.value() == 123)


def test_hovering_and_pausing_are_answered_at_once(user):
    runner, play = user.window.parts.runner, user.window.transport.buttons["play"]

    def hover():
        QTest.mouseMove(user.window.windowHandle(), play.mapTo(user.window, play.rect().center()))
        return play.underMouse(), QApplication.overrideCursor().shape()

    assert wait_while(user, hover) == (True, Qt.CursorShape.BusyCursor)
    for pause in (lambda: press(" "), lambda: click(user, play)):
        runner.play()
        assert wait_while(user, lambda pause=pause: (pause(), runner.playing)[1]) is False
        play_back(user)
        assert not runner.playing and not QApplication.overrideCursor()


def test_input_is_dropped_if_the_work_is_cancelled_or_refused(user):
    with pytest.raises(Cancelled):
        wait_while(user, lambda: press(" ", Qt.Key.Key_Escape))
    with pytest.raises(Refusal):
        wait_while(user, lambda: press(" "), Refusal("No."))
    play_back(user)
    assert not user.window.parts.runner.playing


def test_a_key_never_answers_a_question_that_came_after_it(user):
    wait_while(user, lambda: press(Qt.Key.Key_Return, " "))
    user.expect(QMessageBox, lambda box: QTimer.singleShot(40, box, box.button(Button.No).click))
    assert tell(user.window, "Sure?", Button.Save | Button.No) == Button.No
    play_back(user)
    assert not user.window.parts.runner.playing


def test_a_click_on_the_old_network_is_not_applied_to_the_new_one(user):
    def aim():
        click(user, user.window.transport.buttons["step"])
        click(user, user.window.parts.canvas)
        press(" ")

    wait_while(user, aim)
    user.document.open(load("example:spirals"))
    user.wait(lambda: user.document.run.epoch == 1)
    play_back(user)
    assert not user.window.parts.runner.playing


def test_long_work_shows_a_dialog_that_typing_does_not_cancel(user, monkeypatch):
    monkeypatch.setattr(waiting, "MILLISECONDS_UNSEEN", 0)
    runner, typed = user.window.parts.runner, threading.Event()

    def endless(progress):
        while not typed.is_set():
            progress(0.5)
            time.sleep(0.002)

    for cancel in (
        lambda dialog: user.click(dialog.findChild(QPushButton)),
        lambda dialog: QTest.keyClick(dialog.windowHandle(), Qt.Key.Key_Escape),
    ):
        user.expect(QDialog, cancel)
        with pytest.raises(Cancelled):
            waiting.wait_for(user.window, runner, "Working…", endless, saves=True)
    user.expect(QDialog, lambda dialog: (QTest.keyClick(dialog.windowHandle(), " "), typed.set()))
    waiting.wait_for(user.window, runner, "Working…", endless)
    user.window.activateWindow()
    user.wait(lambda: runner.playing)
