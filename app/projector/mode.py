"""Enters and leaves projector mode."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMenu, QWidget
from shiboken6 import isValid

from ..document import Change, Notice
from ..memory import recall, remember
from ..shell import Shell
from ..theme import Lines
from .bar import Controls
from .chooser import Chooser
from .clicker import Clicker, Keys
from .demonstration import Demonstration
from .loans import Loans
from .magnifier import factor_for, fit_on_screen, magnify
from .space import VIEWS
from .stage import Stage

LINE_WEIGHT, CUE_MILLISECONDS = 1.5, 150
SIZES = {"Large type": 1.0, "Smaller type, more views": 0.8}
NOT_ENLARGED = "This build of Qt cannot enlarge the window. Raise the display's scale instead."


class Projector(QObject):
    def __init__(self, window: Shell) -> None:
        super().__init__(window)
        self._window, self._document = window, window.document
        self._loans: Loans | None = None
        self._pressing = False
        self.demonstration = Demonstration(window.parts, self)
        self.clicker = Clicker(window, self.demonstration)
        self._cueing = QTimer(self, interval=CUE_MILLISECONDS)
        self._cueing.timeout.connect(self._show_cue)
        self.curtain = QWidget(window)
        self.curtain.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.curtain.setStyleSheet("background: black")
        self.curtain.setCursor(Qt.CursorShape.BlankCursor)
        self.curtain.hide()

    @property
    def active(self) -> bool:
        return self._loans is not None

    def toggle(self) -> None:
        if self.active:
            self.leave()
        else:
            self.clicker.met.clear()
            self.enter()

    def enter(self) -> None:
        window, screen = self._window, self._window.screen()
        self._loans = loans = Loans()
        self._place = window.normalGeometry(), window.windowState()
        others = self._other_windows()
        size = recall("projector-size", float, 1.0)
        factor = factor_for(screen.size()) * (size if size in SIZES.values() else 1)
        self.controls = Controls(self._fill, self.leave, partial(self.press, "next"))
        self.stage = Stage(window, loans, self.controls)
        self.chooser = Chooser(window, self.stage)
        loans.callback(self.chooser.stop)
        enlarged = magnify(max(factor, 1))
        self._weigh_lines(LINE_WEIGHT)
        window.setGeometry(screen.geometry())
        window.showFullScreen()
        self.chooser.arrange()
        self._listen(loans)
        for other in others:
            other.show()
            fit_on_screen(other)
        self._take_focus()
        self._show_cue()
        if not enlarged:
            self._document.noticed.emit(Notice(NOT_ENLARGED))

    def leave(self) -> None:
        if not (loans := self._loans):
            return
        window, others, (geometry, state) = self._window, self._other_windows(), self._place
        self._loans = None
        self.demonstration.stop()
        self.curtain.hide()
        magnify(1)
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.setGeometry(geometry)
        loans.close()
        self._weigh_lines(1)
        window.setWindowState(state)
        for each in (window, *others):
            each.show()
        self._take_focus()

    def press(self, meaning: str) -> None:
        if self._pressing:  # The last press is still at work.
            return
        self._pressing = True
        try:
            if self.curtain.isVisible():  # Any key only brings the picture back.
                self.curtain.hide()
            elif meaning == "blank":
                self._blank()
            elif meaning == "leave":
                QTimer.singleShot(0, self, self.leave)  # Not amid an event of the system's window.
            else:
                self._window.banner.dismiss()  # A clicker cannot reach its Close.
                self.clicker.press(meaning)
        finally:
            self._pressing = False
        self._show_cue()

    def _listen(self, loans: Loans) -> None:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        self._keys = keys = Keys(self._window, self.press)
        loans.callback(keys.deleteLater)
        loans.callback(keys.stop)
        application.focusChanged.connect(self._follow_focus)
        loans.callback(application.focusChanged.disconnect, self._follow_focus)
        for each in (self._window, self.curtain):
            each.installEventFilter(self)
            loans.callback(each.removeEventFilter, self)
        self._cueing.start()
        loans.callback(self._cueing.stop)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if isValid(self._window):  # The focus also moves as the window is destroyed.
            self._keys.watch(new if new and isValid(new) else None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if watched is self.curtain:
            if kind == QEvent.Type.MouseButtonPress:
                self.curtain.hide()
        elif kind == QEvent.Type.Resize:
            self.curtain.resize(self._window.size())
            self.chooser.arrange_soon()
        elif kind in (QEvent.Type.WindowDeactivate, QEvent.Type.WindowBlocked):
            QTimer.singleShot(0, self, self._fit_dialogs)
        if kind in (QEvent.Type.Close, QEvent.Type.WindowBlocked):
            self.curtain.hide()
        return False

    def _fit_dialogs(self) -> None:
        for each in self._other_windows() if self.active else ():
            fit_on_screen(each)

    def _other_windows(self) -> list[QWidget]:
        kinds = Qt.WindowType.Window, Qt.WindowType.Dialog, Qt.WindowType.Tool
        shown = (each for each in QApplication.topLevelWidgets() if each.isVisible())
        return [each for each in shown if each is not self._window and each.windowType() in kinds]

    def _take_focus(self) -> None:
        window, canvas = self._window, self._window.parts.canvas
        window.activateWindow()
        (canvas if canvas.isVisible() else window).setFocus()

    def _weigh_lines(self, weight: float) -> None:
        Lines.weight = weight
        self._document.changed.emit(Change.THEME)  # Views drop the pictures that they keep.

    def _blank(self) -> None:
        self.curtain.resize(self._window.size())
        self.curtain.show()
        self.curtain.raise_()

    def _show_cue(self) -> None:
        if self.active:
            self.controls.cue.setText(f"▸ {self.clicker.next().words}")

    def _fill(self, menu: QMenu) -> None:
        menu.clear()
        for view, title in VIEWS.items():
            if self.stage.offers(view):
                shown = view in self.chooser.shown
                _tick(menu, title, shown, partial(self.chooser.choose, view, not shown))
        menu.addSeparator()
        now = recall("projector-size", float, 1.0)
        for title, size in SIZES.items():
            _tick(menu, title, size == now, partial(self._resize, size))
        menu.addSeparator()
        menu.addAction(self._window.commands["dark"])

    def _resize(self, size: float) -> None:
        remember("projector-size", size)
        QTimer.singleShot(0, self, self.leave)
        QTimer.singleShot(0, self, self.enter)


def _tick(menu: QMenu, title: str, ticked: bool, run: "partial[None]") -> None:
    action = menu.addAction(title, run)
    action.setCheckable(True)
    action.setChecked(ticked)
