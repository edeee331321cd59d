"""Memory in a long run in the real window, and the time to rewind: python benchmarks/rewind.py"""

import resource
import sys
import time

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from neuroloom.app.live import PACES
from neuroloom.app.window import Window
from neuroloom.engine import load

EPOCHS = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000


def wait(condition):
    loop, timer = QEventLoop(), QTimer(interval=10)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


application = QApplication([])
window = Window(load("example:circle"))
window.show()
document, runner = window.document, window.parts.runner
document.edit_settings("Long run", batch_size=0, epochs=EPOCHS)
runner.set_pace(PACES[-1])
runner.play()
for epoch in EPOCHS // 10, EPOCHS // 2, EPOCHS:
    wait(lambda epoch=epoch: document.run.epoch >= epoch)
    timeline, peak = document.track.timeline, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        f"epoch {epoch:,}: peak {peak / 1024:.0f} MB, {len(timeline.checkpoints)} checkpoints, "
        f"{len(document.run.history):,} rows of history",
        flush=True,
    )
_, epochs = max(timeline.reach(EPOCHS - 1), key=lambda each: len(each[1]))
began = time.perf_counter()
document.rewind(epochs[-1])
wait(lambda: runner.settled)
print(f"longest replay: {len(epochs):,} epochs in {time.perf_counter() - began:.1f} s")
runner.close()
