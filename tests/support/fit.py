"""Finds what is clipped or overprinted in a window."""

from itertools import combinations

from PySide6.QtWidgets import QAbstractButton, QLabel, QLayout, QTabBar, QWidget

from neuroloom.app.plots.controls import Label

SLACK = 2  # Pixels of a widget's margin, whose loss nobody sees.


def misfits(window):
    """A few words for each."""
    seen = [each for each in window.findChildren(QWidget) if not each.visibleRegion().isEmpty()]
    crowded = [fault for each in seen if each.layout() for fault in _crowding(each)]
    return crowded + [f"{_name(each)} is cut" for each in seen if _is_cut(each)]


def _crowding(parent):
    layouts = parent.layout(), *parent.layout().findChildren(QLayout)
    inner = {
        child: child.geometry().adjusted(SLACK, SLACK, -SLACK, -SLACK)
        for child in parent.children()
        if isinstance(child, QWidget) and child.isVisible()
        if any(layout.indexOf(child) >= 0 for layout in layouts)
    }
    boxes = {child: box for child, box in inner.items() if box.isValid()}
    for child, box in boxes.items():
        if not parent.rect().contains(box):
            yield f"{_name(child)} sticks out"
    for one, other in combinations(boxes, 2):
        if boxes[one].intersects(boxes[other]):
            yield f"{_name(one)} overlaps {_name(other)}"


def _is_cut(widget):
    if not isinstance(widget, QLabel | QTabBar | QAbstractButton):
        return False
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.text() and widget.heightForWidth(widget.width()) > widget.height() + SLACK
    if isinstance(widget, Label) and widget.objectName() != "title":
        return False  # A note may trail off.
    fixed = widget.minimumWidth() == widget.maximumWidth()
    return not fixed and widget.sizeHint().width() > widget.width() + SLACK


def _name(widget):
    text = widget.text() if isinstance(widget, QLabel | QAbstractButton) else ""
    return f"{type(widget).__name__} “{text[:40] or widget.accessibleName()}”"
