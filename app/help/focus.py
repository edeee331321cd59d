"""The order in which Tab visits controls, and the ring that shows where it is."""

from PySide6.QtCore import QPoint, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSpinBox, QComboBox, QTabWidget, QWidget
from shiboken6 import isValid

REACH = 3  # Of the ring, beyond its control.


def tab_stops(widget: QWidget) -> list[QWidget]:
    """The controls in sight inside a widget, in the order of reading."""
    if isinstance(widget, QAbstractSpinBox | QComboBox):
        return []
    children = (x for x in widget.children() if isinstance(x, QWidget) and not x.isWindow())
    shown = [x for x in children if x.isVisibleTo(widget) and not isinstance(x, FocusRing)]
    found = {x: [x] * _takes_tab(x) + tab_stops(x) for x in shown if x.isEnabled()}
    return [stop for child in _as_read([x for x in found if found[x]]) for stop in found[child]]


def _takes_tab(widget: QWidget) -> bool:
    # These hand the focus on. Asking for focusProxy() would upset PySide's record of who owns what.
    viewport = type(widget) is QWidget and isinstance(widget.parent(), QAbstractScrollArea)
    proxied = viewport or isinstance(widget, QTabWidget)
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and not proxied


def _as_read(widgets: list[QWidget]) -> list[QWidget]:
    """Cuts them into lines or, where none can be cut off, into columns, and each of these again."""
    for start, size in ((QWidget.y, QWidget.height), (QWidget.x, QWidget.width)):
        bands: list[list[QWidget]] = []
        for each in sorted(widgets, key=start):
            if bands and any(start(x) + size(x) > start(each) for x in bands[-1]):
                bands[-1].append(each)
            else:
                bands.append([each])
        if len(bands) > 1:
            return [each for band in bands for each in _as_read(band)]
    return sorted(widgets, key=lambda each: (each.y(), each.x()))


class FocusRing(QWidget):
    """One look for every control, whatever it paints itself. It lies above the whole window."""

    def __init__(self, around: QWidget) -> None:
        super().__init__(around.window())
        self.around = around
        self._round = around.objectName() in ("play", "round")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        # A control is not told when one of the panels around it moves.
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._place)
        self._timer.start()
        self._place()
        self.show()

    def end(self) -> None:
        self._timer.stop()
        self.hide()
        self.deleteLater()

    def _place(self) -> None:
        # In a dialog of Qt's own, PySide can lose hold of a control with no signal to say so.
        if not isValid(self.around):
            self.hide()
            return
        area = self.around.rect().translated(self.around.mapTo(self.window(), QPoint()))
        if (area := area.adjusted(-REACH, -REACH, REACH, REACH)) != self.geometry():
            self.setGeometry(area)
            # What changes inside it, such as the canvas, then repaints without it.
            inside = self.rect().adjusted(16, 16, -16, -16)
            self.setMask(QRegion(self.rect()).subtracted(QRegion(inside)))

    def paintEvent(self, event: QPaintEvent) -> None:
        radius = self.height() / 2 if self._round else 8
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.palette().highlight(), 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), radius, radius)
