"""Steps of painting that several plots share."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPixmap


def clear_pixmap(width: float, height: float, ratio: float) -> QPixmap:
    """`ratio` is device pixels to a pixel."""
    pixmap = QPixmap(int(width * ratio) + 1, int(height * ratio) + 1)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


@contextmanager
def smooth_painter(pixmap: QPixmap) -> Iterator[QPainter]:
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        yield painter


def box_beyond(at: QPointF, way: QPointF, size: QSizeF, room: QSizeF) -> QRectF:
    """A label's box, beyond `at` in a direction, but within the room."""
    box = QRectF(QPointF(), size)
    box.moveCenter(at + QPointF(way.x() * box.width(), way.y() * box.height()) / 2)
    box.moveLeft(min(max(box.left(), 0), room.width() - box.width()))
    box.moveTop(min(max(box.top(), 0), room.height() - box.height()))
    return box
