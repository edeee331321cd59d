"""Turns the table of actions into Qt's actions and menus, and keeps their state current."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QMenu, QMenuBar

from .actions import menus
from .actions.action import Action, Menu
from .controls.widgets import key_name
from .dialogs.holding import holder
from .document import Change
from .help.catalogue import Catalogue, Command
from .icons import icon
from .parts import Parts
from .text import caption, tip, uncaptioned


class Menus(Catalogue):
    def __init__(self, bar: QMenuBar, parts: Parts) -> None:
        super().__init__(bar)
        self._parts = parts
        self._declared: list[Action] = []
        self._paths: dict[str, tuple[str, ...]] = {}
        self.actions: dict[str, QAction] = {}
        for title, entries in menus(parts):
            self._fill(menu := bar.addMenu(title), entries, (uncaptioned(title),))
            menu.aboutToShow.connect(self._refresh)
        parts.document.changed.connect(self._follow)
        parts.document.undo_stack.indexChanged.connect(self._refresh)
        parts.runner.changed.connect(self._show_playing)
        self._follow(Change.THEME)

    def commands(self) -> Iterator[Command]:
        self._refresh()
        for each in self._declared:
            action, path = self.actions[each.name], self._paths[each.name]
            title = uncaptioned(each.text if each.name in ("undo", "redo") else action.text())
            if each.listing:
                for x in filter(None, each.listing()):
                    run, enabled = partial(_run, x), bool(x.enabled())
                    yield Command(x.name, uncaptioned(x.text), (*path, title), run, enabled, x.help)
            elif action.isVisible():
                # Some keys belong to a panel, and the entry only names them.
                keys = (*map(key_name, each.keys), *each.text.split("\t")[1:])
                facts = action.trigger, action.isEnabled(), each.help, keys, each.on_canvas
                yield Command(each.name, title, path, *facts)

    def _fill(
        self, menu: QMenu, entries: Iterable[Action | Menu | None], path: tuple[str, ...]
    ) -> None:
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Action):
                self._declared.append(entry)
                self._paths[entry.name] = path
                self.actions[entry.name] = action = self._made(entry, menu)
                menu.addAction(action)
            else:
                self._fill(menu.addMenu(entry[0]), entry[1], (*path, uncaptioned(entry[0])))

    def _made(self, declared: Action, menu: QMenu) -> QAction:
        if declared.listing:
            submenu = QMenu(declared.text, menu, toolTipsVisible=True)
            submenu.aboutToShow.connect(partial(_list, submenu, declared.listing))
            return submenu.menuAction()
        action = QAction(declared.text, self, checkable=declared.checked is not None)
        action.setShortcuts([QKeySequence(key) for key in declared.keys])
        action.setIconVisibleInMenu(False)
        if declared.help:
            keys = "".join(f" ({key_name(key)})" for key in declared.keys[:1])
            action.setToolTip(tip(declared.help + keys))
        if declared.on_canvas:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._parts.canvas.addAction(action)
        action.triggered.connect(lambda: _run(declared))
        return action

    def _follow(self, change: Change) -> None:
        if Change.THEME in change:
            for each in self._declared:
                if each.icon:
                    colour = self._parts.document.theme.text
                    self.actions[each.name].setIcon(icon(each.icon, colour))
            self._show_playing()
        if change & (Change.PROJECT | Change.SELECTION | Change.THEME | Change.LESSON):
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
        self.actions["play"].setIcon(icon(word.lower(), colour))


def _list(menu: QMenu, listing: Callable[[], list[Action | None]]) -> None:
    menu.clear()
    for entry in listing():
        if entry is None:
            menu.addSeparator()
        else:
            action = menu.addAction(entry.text, partial(_run, entry))
            action.setEnabled(bool(entry.enabled()))
            action.setToolTip(tip(entry.help))


def _run(action: Action) -> None:
    # What was typed and not yet entered counts, as the user sees it standing there.
    if isinstance(field := QApplication.focusWidget(), QAbstractSpinBox | QLineEdit):
        field.editingFinished.emit()
    holder().when_free(action.run)
