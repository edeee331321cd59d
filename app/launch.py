"""Starts the designer, or says what this machine lacks for it."""

import gc
import os
import sys
import threading
from importlib import import_module

LINUX_LIBRARIES = (
    "On Debian or Ubuntu:\n"
    "  sudo apt install libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0\n"
    "On Fedora:\n"
    "  sudo dnf install mesa-libEGL mesa-libGL fontconfig dbus-libs libxkbcommon-x11 "
    "xcb-util-cursor xcb-util-wm xcb-util-keysyms"
)
REINSTALL = "Install it again with: python -m pip install --force-reinstall PySide6-Essentials"
NO_DISPLAY = (
    "Neuroloom found no display for its window. Start it from a desktop, or connect with ssh -X. "
    "Its other commands need no display: see neuroloom --help."
)


def launch(source: str | None) -> int:
    """`source` is a project, an example or a table. Gives the exit status."""
    gc.disable()  # Starting makes many objects and no garbage.
    # Before Qt, which reads the source of every module that is imported after it.
    import_module("..engine", __package__)
    try:
        from PySide6 import QtCore, QtWidgets
    except ImportError as error:
        print(f"Qt could not be loaded ({error}). {_remedy()}", file=sys.stderr)
        return 2

    # Where Qt cannot reach a screen it aborts the process, with no exception to catch.
    def on_message(kind: QtCore.QtMsgType, context: object, text: str) -> None:
        if kind == QtCore.QtMsgType.QtFatalMsg:
            print(_why_no_window(), file=sys.stderr, flush=True)
            os._exit(2)

    QtCore.qInstallMessageHandler(on_message)
    application = QtWidgets.QApplication(["neuroloom"])
    QtCore.qInstallMessageHandler(None)
    application.setOrganizationName("Neuroloom")
    application.setApplicationName("Neuroloom")
    _run(source)
    return 0


def _remedy() -> str:
    return (
        f"Qt needs some system libraries. {LINUX_LIBRARIES}"
        if sys.platform == "linux"
        else REINSTALL
    )


def _why_no_window() -> str:
    display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")
    if sys.platform == "linux" and not display:
        return NO_DISPLAY
    reach = f"Check that the display {display} can be reached. " if display else ""
    return f"Neuroloom could not open its window. {reach}{_remedy()}"


def _run(source: str | None) -> None:
    from pyqtgraph.util.garbage_collector import GarbageCollector
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from .. import resources
    from ..engine.project.examples import FIRST
    from ..engine.project.model import EXAMPLE_PREFIX, load
    from .help.first_run import FirstHint
    from .help.layout import Layout
    from .memory import recall
    from .recovery.endings import before_ending
    from .recovery.rescue import Rescue
    from .theme import DARK, LIGHT
    from .window import Window

    # Left to Python, a closed dialog could be destroyed in the training thread, and deadlock.
    collector = GarbageCollector(interval=0.5)
    QApplication.setWindowIcon(QIcon(str(resources.FOLDER / "icon.svg")))
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if recall("dark", bool, system_is_dark) else LIGHT
    window = Window(load(EXAMPLE_PREFIX + FIRST), theme)
    failed, rescue = window.parts.runner.failed, Rescue.of(window.parts)
    sys.excepthook = lambda kind, error, trace: failed.emit(error)
    threading.excepthook = lambda failure: failed.emit(failure.exc_value)
    rescue.start()
    before_ending(rescue.keep_now)
    (layout,) = window.findChildren(Layout)
    layout.restore()
    gc.freeze()  # Or each full collection would stall the window while it looks through them.
    window.show()

    def begin() -> None:
        if source:
            window.parts.files.open(source)
        rescue.offer()  # Last, so that no other notice comes in front of it.

    QTimer.singleShot(0, window, begin)
    if not source and FirstHint.is_due():
        window.commands["first-hint"].trigger()
    QApplication.exec()
    if window.isVisible():  # It was ended from outside, and nobody was asked about saving.
        rescue.keep_now()
    else:
        rescue.give_up()
    collector.timer.stop()
    sys.excepthook = sys.__excepthook__
