"""The real program, with a fault in each kind of method that Qt calls: `python -m support.failing`.

It prints each kind that the error dialog tells of, once its work is in a recovery copy.
"""

import sys
from functools import partial

from PySide6.QtCore import QAbstractListModel, QItemSelectionModel, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QUndoCommand, QUndoStack
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QGraphicsItem,
    QGraphicsScene,
    QGraphicsView,
    QListView,
    QListWidget,
    QSpinBox,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

from neuroloom.app.cli import main
from neuroloom.app.plots.axis import Scale
from neuroloom.app.plots.chart import Chart
from neuroloom.app.recovery.rescue import Rescue
from neuroloom.app.theme import LIGHT
from neuroloom.app.window import Window


def fail(*facts):
    """An error of Python's own making, which on 3.11 is no object until something catches it."""
    return [][0]


def fail_in_paint(widget, event):
    painter = QPainter(widget)
    fail(painter)


def broken(base, name, method=fail, **others):
    return type(f"Broken{base.__name__}", (base,), others | {name: method})


def shown(holder, widget):
    widget.setMinimumSize(50, 50)
    holder.layout().addWidget(widget)
    widget.show()
    widget.grab()
    return widget


def item(holder, name):
    sound = {"boundingRect": lambda self: QRectF(0, 0, 9, 9), "paint": lambda *facts: None}
    scene = QGraphicsScene(holder)
    scene.addItem(broken(QGraphicsItem, name, **sound)())
    shown(holder, QGraphicsView(scene))


def mark(holder):
    """Other items are painted after the one that fails."""
    chart, scale = Chart("Chart"), Scale("", (0, 1))
    chart.frame(scale, scale, LIGHT)
    chart.draw([broken(object, "paint")()])
    shown(holder, chart)


def model(holder, name):
    sound = {"rowCount": lambda *facts: 2, "data": lambda *facts: None}
    view = QListView(holder)
    view.setModel(broken(QAbstractListModel, name, **sound)(view))
    shown(holder, view)


def rows(holder, kind=QListWidget, delegate=QStyledItemDelegate):
    view = kind(holder)
    view.setItemDelegate(delegate(view))
    view.addItem("Row")
    shown(holder, view).setCurrentRow(0, QItemSelectionModel.Select)


def steps(holder, name):
    kind, stack = broken(QUndoCommand, name, id=lambda self: 1), QUndoStack(holder)
    stack.push(kind())
    stack.push(kind())


def event_filter(holder):
    holder.installEventFilter(broken(QWidget, "eventFilter")(holder))
    holder.grab()


def slot(holder):
    box = QCheckBox(holder)
    box.toggled.connect(fail)
    box.click()


def widget(base, name, act=lambda widget: None, method=fail):
    return lambda holder: act(shown(holder, broken(base, name, method)(holder)))


FAULTS = {
    "paint": widget(QWidget, "paintEvent", method=fail_in_paint),
    "size-hint": widget(QWidget, "sizeHint"),
    "click": widget(QWidget, "mousePressEvent", lambda x: QTest.mouseClick(x, Qt.LeftButton)),
    "tab": widget(QWidget, "focusNextPrevChild", lambda x: QTest.keyClick(x, Qt.Key_Tab)),
    "check": widget(QCheckBox, "nextCheckState", QCheckBox.click),
    "spin": widget(QSpinBox, "stepEnabled"),
    "reject": widget(QDialog, "reject", QDialog.close),
    "event-filter": event_filter,
    "item-change": lambda holder: item(holder, "itemChange"),
    "item-bounds": lambda holder: item(holder, "boundingRect"),
    "item-paint": lambda holder: item(holder, "paint"),
    "mark": mark,
    "model-data": lambda holder: model(holder, "data"),
    "model-rows": lambda holder: model(holder, "rowCount"),
    "selection": lambda holder: rows(holder, broken(QListWidget, "selectionChanged")),
    "delegate": partial(rows, delegate=broken(QStyledItemDelegate, "initStyleOption")),
    "redo": lambda holder: steps(holder, "redo"),
    "merge": lambda holder: steps(holder, "mergeWith"),
    "timer": lambda holder: QTimer.singleShot(0, holder, fail),
    "slot": slot,
}


def trials(window, names):
    """A name that ends in * fails within the event loop of a modal dialog."""
    rescue = Rescue.of(window.parts)
    for count, name in enumerate(names, 1):
        window.document.edit_settings("Rate", learning_rate=count / 1000)
        holder = QDialog(window)
        holder.setLayout(QVBoxLayout())
        QTimer.singleShot(0, holder.exec if name.endswith("*") else holder.show)
        QTimer.singleShot(0, partial(FAULTS[name.rstrip("*")], holder))
        for _ in range(100):
            yield
            if rescue.mishaps.dialog.isVisible():
                break
        yield
        told = rescue.mishaps.dialog.isVisible() and rescue.mishaps.dialog.details.toPlainText()
        copy = rescue.autosave.copy
        if told and "IndexError" in told:
            assert copy.read(copy.note())[0].project.settings.learning_rate == count / 1000
            print(name, flush=True)
        holder.deleteLater()
        yield
        yield
        rescue.mishaps.dialog.hide()
        rescue.mishaps._details.clear()
    QApplication.exit()


if __name__ == "__main__":

    def show(window):
        window.setVisible(True)
        going = trials(window, sys.argv[1:])
        QTimer(window, interval=10, timeout=lambda: next(going, None)).start()

    Window.show = show
    sys.exit(main([]))
