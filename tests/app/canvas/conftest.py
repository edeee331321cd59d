import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from neuroloom.app.canvas.palette import Palette
from neuroloom.app.canvas.view import Canvas

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Mouse:
    """Real mouse events, at points of the canvas's viewport."""

    def __init__(self, qtbot, canvas):
        self._qtbot, self._viewport, self._tile = qtbot, canvas.viewport(), None

    def move(self, at):
        for point in (at + QPoint(1, 0), at):
            self._qtbot.mouseMove(self._holder, self._local(point))

    def press(self, at, button=LEFT, keys=PLAIN):
        self._qtbot.mousePress(self._viewport, button, keys, at)

    def pick_up(self, tile):
        self._tile = tile
        self._qtbot.mousePress(tile, LEFT)

    def release(self, at, button=LEFT, keys=PLAIN):
        self._qtbot.mouseRelease(self._holder, button, keys, self._local(at))
        self._tile = None

    def click(self, at, button=LEFT, keys=PLAIN):
        self.press(at, button, keys)
        self.release(at, button, keys)

    def drag(self, start, end, button=LEFT):
        self.press(start, button)
        self.move((start + end) / 2)
        self.move(end)
        self.release(end, button)

    @property
    def _holder(self):
        return self._tile or self._viewport

    def _local(self, at):
        return self._holder.mapFromGlobal(self._viewport.mapToGlobal(at))


@pytest.fixture
def desk(document, qtbot):
    desk = QWidget()
    row = QHBoxLayout(desk)
    row.addWidget(Palette(document))
    row.addWidget(Canvas(document), 1)
    desk.resize(920, 540)
    qtbot.addWidget(desk)
    with qtbot.waitActive(desk):
        desk.show()
    return desk


@pytest.fixture
def canvas(desk):
    return desk.findChild(Canvas)


@pytest.fixture
def palette(desk):
    return desk.findChild(Palette)


@pytest.fixture
def mouse(qtbot, canvas):
    return Mouse(qtbot, canvas)


@pytest.fixture
def notices(document):
    texts = []
    document.noticed.connect(lambda notice: texts.append(notice.text))
    return texts


@pytest.fixture
def links(document):
    return lambda: {link.ends for link in document.project.network.links}
