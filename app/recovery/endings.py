"""The endings that give notice, but no time for questions: signals and logging out."""

import signal
import socket
from collections.abc import Callable

from PySide6.QtCore import QSocketNotifier
from PySide6.QtGui import QGuiApplication


def before_ending(act: Callable[[], object]) -> None:
    """After a signal the process then ends as it would have. A second one ends it at once."""
    application = QGuiApplication.instance()
    assert isinstance(application, QGuiApplication)
    application.commitDataRequest.connect(lambda: act())

    numbers = [signal.SIGINT, signal.SIGTERM]
    if (hangup := getattr(signal, "SIGHUP", None)) and signal.getsignal(hangup) != signal.SIG_IGN:
        numbers.append(hangup)
    # Python's handlers run in the middle of anything, and not at all while Qt waits for events.
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.detach())
    for each in numbers:
        signal.signal(each, lambda number, frame: signal.signal(number, signal.SIG_DFL))

    def end() -> None:
        if (number := heard.recv(1)[0]) in numbers:
            try:
                act()
            finally:
                signal.raise_signal(number)

    notifier = QSocketNotifier(heard.fileno(), QSocketNotifier.Type.Read, application)
    notifier.activated.connect(lambda *_: end())
