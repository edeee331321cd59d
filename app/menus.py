"""Turns the table of actions into Qt's actions and menus, and keeps their state current."""

from collections.abc import Iterable

import qtawesome
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QMenu, QMenuBar

from .actions import menus
from .actions.action import Action, Menu
from .document import Change
from .parts import Parts
from .text import caption, tip


class Menus(QObject):
    def __init__(self, bar: QMenuBar, parts: Parts) -> None:
        super().__init__(bar)
        self._parts = parts
        self._declared: list[Action] = []
        self.actions: dict[str, QAction] = {}
        for title, entries in menus(parts):
            self._fill(menu := bar.addMenu(title), entries)
            menu.aboutToShow.connect(self._refresh)
        parts.document.changed.connect(self._follow)
        parts.document.undo_stack.indexChanged.connect(self._refresh)
        parts.runner.changed.connect(self._show_playing)
        self._follow(Change.THEME)

    def _fill(self, menu: QMenu, entries: Iterable[Action | Menu | None]) -> None:
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Action):
                menu.addAction(self._made(entry))
            else:
                self._fill(menu.addMenu(entry[0]), entry[1])

    def _made(self, declared: Action) -> QAction:
        action = QAction(declared.text, self, checkable=declared.checked is not None)
        action.setShortcuts([QKeySequence(key) for key in declared.keys])
        action.setIconVisibleInMenu(False)
        if declared.help:
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(tip(f"{declared.help} ({keys})"))
        action.triggered.connect(lambda: _run(declared))
        self._declared.append(declared)
        self.actions[declared.name] = action
        return action

    def _follow(self, change: Change) -> None:
        if Change.THEME in change:
            for each in self._declared:
                if each.icon:
                    icon = qtawesome.icon(
                        f"mdi6.{each.icon}", color=self._parts.document.theme.text
                    )
                    self.actions[each.name].setIcon(icon)
            self._show_playing()
        if change & (Change.PROJECT | Change.SELECTION | Change.THEME):
            self._refresh()

    def _refresh(self) -> None:
        for each in self._declared:
            self.actions[each.name].setEnabled(bool(each.enabled()))
            if each.checked:
                self.actions[each.name].setChecked(each.checked())
        stack = self._parts.document.undo_stack
        self.actions["undo"].setText(f"&Undo {caption(stack.undoText().lower())}")
        self.actions["redo"].setText(f"&Redo {caption(stack.redoText().lower())}")

    def _show_playing(self) -> None:
        word = "Pause" if self._parts.runner.playing else "Play"
        colour = self._parts.document.theme.surface
        self.actions["play"].setText(f"&{word}")
        self.actions["play"].setIcon(qtawesome.icon(f"mdi6.{word.lower()}", color=colour))


def _run(action: Action) -> None:
    # What was typed and not yet entered counts, as the user sees it standing there.
    if isinstance(field := QApplication.focusWidget(), QAbstractSpinBox | QLineEdit):
        field.editingFinished.emit()
    action.run()
