"""How a view looks in a figure, where that differs from the screen."""

from typing import TypeVar

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QLabel, QWidget

W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QLabel)
SHARPNESS = 3  # Pixels of a figure's images to a pixel of the screen.
# Only a figure's painter has it, and it reaches every widget and item that paints for one.
FIGURE_HINT = QPainter.RenderHint.LosslessImageRendering


def in_figure(painter: QPainter) -> bool:
    """If so, leave out handles and hints, and paint shapes rather than a cached pixmap."""
    return painter.testRenderHint(FIGURE_HINT)


def screen_only(widget: W) -> W:
    """Buttons and sliders need not be told."""
    widget.setProperty("screen only", True)
    return widget


def hinting(label: L, hint: str) -> L:
    """These words of it are left out of figures, and where a `Label` has no room for them."""
    label.setProperty("hint", hint)
    return label


def figure(widget: W, name: str) -> W:
    """Makes it one figure, as each view and each card with a plot already is."""
    widget.setProperty("figure", name)
    return widget


def draw_image(painter: QPainter, box: QRectF, image: QImage, part: QRectF | None = None) -> None:
    """For a figure it is enlarged first: viewers of SVG and PDF each blur in their own way."""
    part = part or QRectF(image.rect())
    if in_figure(painter) and not (size := (box.size() * SHARPNESS).toSize()).isEmpty():
        large, smooth = QImage(size, image.format()), QPainter.RenderHint.SmoothPixmapTransform
        large.fill(Qt.GlobalColor.transparent)
        with QPainter(large) as own:
            own.setRenderHint(smooth, painter.testRenderHint(smooth))
            own.drawImage(QRectF(large.rect()), image, part)
        image, part = large, QRectF(large.rect())
    painter.drawImage(box, image, part)
