"""Drives the real window as a person would: by mouse and keys, dialogs included."""

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QLabel, QLineEdit, QMessageBox

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def dispose(window):
    """At once, or the next test's window would have this one styled anew as well."""
    window.parts.runner.close()
    window.hide()
    window.deleteLater()
    QApplication.sendPostedEvents(window, QEvent.Type.DeferredDelete)


class Desk:
    def __init__(self, qtbot, window):
        self.bot, self.window, self.document = qtbot, window, window.document
        self.told = []
        self._expected, self._faults = [], []
        self._timer = QTimer(interval=5)
        self._timer.timeout.connect(self._answer)
        self._timer.start()

    def close(self):
        self._timer.stop()
        if (mishap := self.window.findChild(QObject, "mishap")) and mishap.isVisible():
            self._faults.append(mishap.details.toPlainText())
        dispose(self.window)
        assert not self._faults and not self._expected

    def expect(self, kind, act):
        """Has `act` deal with the next modal dialog of this kind."""
        self._expected.append((kind, act))

    def expect_file(self, path):
        def type_name(dialog):
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setText(str(path))
            self.bot.keyClick(field, Qt.Key.Key_Return)

        self.expect(QFileDialog, type_name)

    def expect_message(self, answer=QMessageBox.StandardButton.Ok):
        def read(box):
            self.told.append(box.text())
            self.click(box.button(answer))

        self.expect(QMessageBox, read)

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog.property("answered"):
            return
        if self._expected and isinstance(dialog, self._expected[0][0]):
            dialog.setProperty("answered", True)
            act = self._expected.pop(0)[1]
            # On a timer of its own, so that this one can answer the dialogs that it opens.
            QTimer.singleShot(0, lambda: self._act(act, dialog))
        elif isinstance(dialog, QMessageBox):
            self._faults.append(f"Unexpected message: {dialog.text()}")
            dialog.reject()

    def _act(self, act, dialog):
        try:
            act(dialog)
            # One that is left open would hold up all tests for ever.
            QTimer.singleShot(15_000, dialog, lambda: self._give_up(dialog))
        except Exception as fault:
            self._faults.append(fault)
            dialog.reject()
            raise

    def _give_up(self, dialog):
        if dialog.isVisible():
            self._faults.append([label.text() for label in dialog.findChildren(QLabel)])
            dialog.setProperty("answered", False)
            dialog.reject()

    def wait(self, condition, timeout=20_000):
        self.bot.waitUntil(lambda: bool(condition()), timeout=timeout)

    def settle(self):
        self.wait(lambda: not self._expected and not QApplication.activeModalWidget())
        parts = self.window.parts
        self.wait(lambda: parts.runner.settled and not parts.files.chores.running)

    def click(self, widget, at=None):
        self.bot.mouseClick(widget, LEFT, PLAIN, at or widget.rect().center())

    def press(self, keys):
        """A shortcut of the main window."""
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        self.bot.keySequence(self.window, keys)

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        self.bot.keyClicks(field, text)
        self.bot.keyClick(field, Qt.Key.Key_Return)

    def choose(self, box: QComboBox, title):
        self.click(box)
        view = box.view()
        view.setCurrentIndex(box.model().index(box.findText(title), 0))
        self.bot.keyClick(view, Qt.Key.Key_Return)

    def drag(self, source, start, target, end):
        """The widget that is pressed keeps the mouse, wherever it goes."""
        end = source.mapFromGlobal(target.mapToGlobal(end))
        self.bot.mousePress(source, LEFT, PLAIN, start)
        for point in ((start + end) / 2, end + QPoint(1, 0), end):
            self.bot.mouseMove(source, point)
        self.bot.mouseRelease(source, LEFT, PLAIN, end)

    def drop(self, path):
        """Onto the middle of the window, where the canvas is."""
        content, handle = QMimeData(), self.window.windowHandle()
        content.setUrls([QUrl.fromLocalFile(str(path))])
        facts = QPointF(self.window.rect().center()), Qt.DropAction.CopyAction, content, LEFT, PLAIN
        QApplication.sendEvent(handle, QDragEnterEvent(*facts))
        QApplication.sendEvent(handle, QDropEvent(*facts))
        self.settle()
