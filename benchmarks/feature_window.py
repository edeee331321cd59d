"""Each feature as it is used in the window, with a timer that stands for input. For features.py."""

import gc
import os
import sys
from functools import partial
from pathlib import Path
from unittest.mock import patch

from feature_inputs import DATA, PROJECT, SHEETS, exports, plan, widened
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEventLoop, Qt, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QMessageBox

from neuroloom.app.commands import files, predicting
from neuroloom.app.dialogs.export import ExportDialog
from neuroloom.app.dialogs.preview import Preview
from neuroloom.app.live import PACES
from neuroloom.app.window import Window
from neuroloom.engine import load
from neuroloom.engine.analysis.geometry.maps import Viewpoint
from neuroloom.engine.project import edits

MILLISECONDS_A_TICK = 5


def in_window(ticked):
    """`ticked` is told at each turn of the event loop whether a click would be held back."""

    def tick():
        ticked(QApplication.overrideCursor() is not None)
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, Preview) and not dialog.property("accepted"):
            dialog.setProperty("accepted", True)
            QTimer.singleShot(0, dialog.accept)
        elif isinstance(dialog, ExportDialog):
            dialog.reject()
        elif isinstance(dialog, QMessageBox):
            print(dialog.text(), file=sys.stderr, flush=True)
            os._exit(1)  # An exception would not leave Qt's loop.

    def through(act, done=lambda: True, path=None):
        """Until it is done and drawn. `path` answers the chooser of a file to write."""

        def feature():
            chosen = {"file_to_open": lambda *_: DATA, "file_to_write": lambda *_: path}
            with patch.multiple(files, **chosen), patch.multiple(predicting, **chosen):
                act()
            loop, look = QEventLoop(), QTimer(interval=5)
            look.timeout.connect(
                lambda: runner.settled and not chores.running and done() and loop.quit()
            )
            look.start()
            loop.exec()
            application.processEvents()

        return feature

    def reopen():
        document.saved = document.latest  # Or it would ask.
        parts.files.open(str(PROJECT))

    def ask(inquiry):
        return through(lambda: views.setCurrentWidget(inquiry), lambda: inquiry.answer)

    def train(*acts):
        """Half a second at full speed before and after each act."""
        document.edit("Go on", partial(edits.with_settings, epochs=0))
        runner.set_pace(PACES[-1])
        runner.play()
        for number, act in enumerate((*acts, runner.pause), 1):
            QTimer.singleShot(500 * number, act)

    def widen():
        document.edit_network("Widen", widened)

    def search():
        lab.search.form.fill(plan())
        lab.turn_to(lab.search)
        lab.search.toggle()

    qInstallMessageHandler(lambda *_: None)  # Of what it cannot do without a display.
    application, _collector = QApplication([]), GarbageCollector(interval=0.5)
    window = Window(load("example:circle"))
    parts, document, undo = window.parts, window.document, window.document.undo_stack.undo
    runner, views, chores = parts.runner, parts.views, parts.files.chores
    timer = QTimer(interval=MILLISECONDS_A_TICK, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    gc.freeze()  # As at a real start.
    window.show()
    through(lambda: None)()
    yield "open data", through(lambda: parts.files.open(str(DATA)))
    through(reopen)()
    yield "open project", through(reopen)
    yield "save", through(parts.files.save_as, path=Path("saved.nloom"))
    yield "maps", through(lambda: document.look(Viewpoint(lines=True)))
    yield "edit, to undo", through(widen)
    yield "undo", through(undo)
    yield "prepare", through(lambda: parts.data.change_recipe("Scale", scaling="none"))
    through(reopen)()
    yield "rewind", through(lambda: document.rewind(document.run.epoch // 2))
    through(reopen)()
    yield "train", through(partial(train, *[lambda: None] * 5))
    yield "train and edit", through(partial(train, widen, undo, widen, undo))
    through(reopen)()
    yield "score", ask(views.results)
    yield "explain", ask(views.explain)
    views.setCurrentIndex(0)
    for title, path in SHEETS.items():
        yield title, through(parts.files.predict, path=path)
    yield "export, the dialog", through(window.commands["export"].trigger)
    from neuroloom.app.commands.exporting import Exporting
    from neuroloom.app.lab.window import Lab

    exporting, lab = Exporting(window, document, parts.files), Lab(window, document, runner)
    for title, format, path, rows in exports():
        yield title, through(partial(exporting._export, format, rows), path=path)
    yield "search", through(search, lambda: not lab.search.work.running)
    runner.close()
