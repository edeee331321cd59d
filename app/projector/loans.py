"""Borrows widgets from the window, and puts all back as it was."""

from contextlib import ExitStack

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLayout, QSplitter, QWidget

from ..controls.widgets import column, holding


class Loans(ExitStack):
    """A widget is lent in a holder. Hiding that leaves the widget's own visibility to its owner."""

    def wrap(self, widget: QWidget) -> QWidget:
        """The holder stands in the widget's place."""
        holder, inside = _exchange_for_holder(widget)
        _add(inside, widget)
        self.callback(_put_back, widget, holder)
        return holder

    def borrow(self, widget: QWidget, parent: QWidget) -> QWidget:
        """The holder is for the caller to place, within `parent`."""
        self.wrap(widget).hide()
        holder = holding(inside := column())
        holder.setParent(parent)
        _add(inside, widget)
        return holder

    def shrink(self, widget: QWidget, least: QSize) -> None:
        self.callback(widget.setMinimumSize, widget.minimumSize())
        widget.setMinimumSize(least)

    def lower(self, widget: QWidget, height: int) -> None:
        """For one whose height is fixed."""
        self.callback(widget.setFixedHeight, widget.maximumHeight())
        widget.setFixedHeight(height)

    def restyle(self, widget: QWidget, sheet: str) -> None:
        self.callback(widget.setStyleSheet, widget.styleSheet())
        widget.setStyleSheet(sheet)

    def narrow(self, widget: QWidget) -> None:
        """To nothing, for one that is in no layout."""
        self.callback(widget.resize, widget.size())
        self.callback(widget.setMaximumWidth, widget.maximumWidth())
        self.callback(widget.setMinimumWidth, widget.minimumWidth())
        widget.setFixedWidth(0)

    def hide(self, widget: QWidget) -> None:
        self.callback(widget.setHidden, widget.isHidden())
        widget.hide()

    def keep(self, splitter: QSplitter) -> None:
        if all(sizes := splitter.sizes()):  # Its state lacks the sizes that nobody has set.
            self.callback(splitter.setSizes, sizes)
        self.callback(splitter.restoreState, splitter.saveState())


def _exchange_for_holder(widget: QWidget) -> tuple[QWidget, QLayout]:
    holder = holding(inside := column())
    holder.setSizePolicy(widget.sizePolicy())
    _take_place(widget, holder)
    return holder, inside


def _take_place(old: QWidget, new: QWidget) -> None:
    parent = old.parentWidget()
    if isinstance(parent, QSplitter):
        parent.insertWidget(parent.indexOf(old), new)
    elif parent and (layout := parent.layout()):
        layout.replaceWidget(old, new)


def _add(layout: QLayout, widget: QWidget) -> None:
    hidden = widget.isHidden()
    layout.addWidget(widget)
    widget.setHidden(hidden)


def _put_back(widget: QWidget, holder: QWidget) -> None:
    hidden = widget.isHidden()
    _take_place(holder, widget)
    widget.setHidden(hidden)
    holder.setParent(None)
    holder.deleteLater()
