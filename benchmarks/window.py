"""Frames a second, and the speed of training, in the real window at full pace.

    python benchmarks/window.py [EXAMPLE ...]

A frame is a repaint of the window with new weights and, where there is a decision boundary, with a
new one of those. Needs a display.
"""

import gc
import sys
import time

import numpy as np
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

from neuroloom.app.live import PACES
from neuroloom.app.window import Window
from neuroloom.engine import Model, load
from neuroloom.engine.data.splits import Part
from neuroloom.engine.network.edits import resize
from neuroloom.engine.project.edits import with_network, with_settings
from neuroloom.engine.project.examples import BUNDLED
from neuroloom.engine.project.proposal import propose

SECONDS, ROUNDS = 3, 3


class FrameCounter(QObject):
    def __init__(self, window):
        super().__init__()
        self.times, self._document, self._last = [], window.document, None
        self._mapped = window.parts.views.boundary.isVisible()
        window.installEventFilter(self)

    def eventFilter(self, watched, event):
        shown = self._document.maps if self._mapped else self._document.run
        if event.type() == QEvent.Type.UpdateRequest and shown is not self._last:
            self._last = shown
            self.times.append(time.perf_counter())
        return False


def epochs(project, run):
    return run.epoch + (
        0 if project.data.origin.world else run.row / project.data.count(Part.TRAIN)
    )


def headless(project):
    """Epochs a second."""
    trainer, began = project.trainer(project.fresh_run()), time.perf_counter()
    while (seconds := time.perf_counter() - began) < SECONDS:
        trainer.advance(100)
    return epochs(project, trainer.snapshot()) / seconds


def watched(project):
    """Epochs a second, frames a second, and the 99th percentile of the time between frames."""
    window = Window(Model(project, project.fresh_run()))
    gc.freeze()  # As at the launch.
    window.show()
    window.parts.runner.set_pace(PACES[-1])
    window.parts.runner.play()
    _wait(1)
    counter, first, began = (
        FrameCounter(window),
        epochs(project, window.document.run),
        time.perf_counter(),
    )
    _wait(SECONDS)
    seconds, done = time.perf_counter() - began, epochs(project, window.document.run) - first
    window.parts.runner.close()
    window.hide()
    window.deleteLater()
    return done / seconds, len(counter.times) / seconds, np.quantile(np.diff(counter.times), 0.99)


def _wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()


def projects(names):
    yield from (load(f"example:{name}").project for name in names)
    if names:
        return
    for name in ("circle", "three-rings", "spirals", "wave"):
        yield load(f"example:{name}").project
    project = propose(BUNDLED["breast-cancer"].dataset())
    yield project
    yield with_network(project, resize(project.network, 2, 512))


def main(*names):
    application, collector = QApplication([]), GarbageCollector(interval=0.5)  # As at the launch.
    print("| Data | Network | Frames a second | Slowest 1% of frames | Share of headless speed |")
    print("|---" * 5 + "|")
    for project in projects(names):
        project = with_settings(project, epochs=0, patience=0)
        rounds = [(headless(project), *watched(project)) for _ in range(ROUNDS)]
        alone, shared, frames, gap = np.median(rounds, axis=0)
        shape = "-".join(str(layer.size) for layer in project.network.in_order())
        figures = f"{frames:.0f} | {1000 * gap:.0f} ms | {shared / alone:.0%}"
        print(f"| {project.data.origin.title} | {shape} | {figures} |", flush=True)
    collector.timer.stop()
    application.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
