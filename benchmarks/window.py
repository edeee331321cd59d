"""Frames a second, and the speed of training, in the real window at full pace.

    python benchmarks/window.py

A frame is a repaint of the decision boundary with new weights. Needs a display.
"""

import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

from neuroloom.app.live import PACES
from neuroloom.app.window import Window
from neuroloom.engine import Model, load
from neuroloom.engine.network.edits import resize
from neuroloom.engine.project.edits import with_network, with_settings
from neuroloom.engine.project.examples import BUNDLED
from neuroloom.engine.project.proposal import propose

SECONDS, ROUNDS = 3, 3


class FrameCounter(QObject):
    def __init__(self, window):
        super().__init__()
        self.times, self._document, self._last = [], window.document, None
        window.parts.views.boundary.chart.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self._document.maps is not self._last:
            self._last = self._document.maps
            self.times.append(time.perf_counter())
        return False


def headless(project):
    """Epochs a second."""
    trainer, began = project.trainer(project.fresh_run()), time.perf_counter()
    while (seconds := time.perf_counter() - began) < SECONDS:
        trainer.advance(5 * trainer.batches_an_epoch)
    return trainer.epoch / seconds


def watched(project):
    """Epochs a second, frames a second, and the 99th percentile of the time between frames."""
    window = Window(Model(project, project.fresh_run()))
    window.show()
    window.parts.runner.set_pace(PACES[-1])
    window.parts.runner.play()
    _wait(0.5)
    counter, first, began = FrameCounter(window), window.document.run.epoch, time.perf_counter()
    _wait(SECONDS)
    seconds, epochs = time.perf_counter() - began, window.document.run.epoch - first
    window.parts.runner.close()
    window.hide()
    window.deleteLater()
    return epochs / seconds, len(counter.times) / seconds, np.quantile(np.diff(counter.times), 0.99)


def _wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()


def projects():
    for name in ("circle", "three-rings", "spirals", "wave"):
        yield load(f"example:{name}").project
    project = propose(BUNDLED["breast-cancer"].dataset())
    yield project
    yield with_network(project, resize(project.network, 2, 512))


def main():
    application = QApplication([])
    print("| Data | Network | Frames a second | Slowest 1% of frames | Share of headless speed |")
    print("|---" * 5 + "|")
    for project in projects():
        project = with_settings(project, epochs=0, patience=0)
        rounds = [(headless(project), *watched(project)) for _ in range(ROUNDS)]
        alone, shared, frames, gap = np.median(rounds, axis=0)
        shape = "-".join(str(layer.size) for layer in project.network.in_order())
        figures = f"{frames:.0f} | {1000 * gap:.0f} ms | {shared / alone:.0%}"
        print(f"| {project.data.origin.title} | {shape} | {figures} |", flush=True)
    application.quit()


if __name__ == "__main__":
    main()
