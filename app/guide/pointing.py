"""Finds what a lesson names in the window, by the words that the user sees."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

from PySide6.QtCore import QRect
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QLabel,
    QLineEdit,
    QMenu,
    QStackedWidget,
    QTabBar,
    QTabWidget,
    QWidget,
)

from ...engine.kinds import settings_of
from ...engine.network.links import Neuron
from ...engine.training.settings import Settings
from ..canvas.presets import GROUPS
from ..controls.fields import Switch
from ..controls.later import Later
from ..document import Selection
from ..shell import Shell
from ..text import uncaptioned

ARITHMETIC = "Arithmetic"
MOST_NAMED_UNITS, LONGEST_HEADING = 32, 24


@dataclass(frozen=True)
class Target:
    name: str
    widget: QWidget
    area: Callable[[], QRect]  # Within the widget.
    path: str = ""  # The way on from there, to what is in a menu, a drawer or a dialog.
    bring_up: Callable[[], object] | None = None  # Only views have this. It edits nothing.


def resolve(window: Shell, name: str) -> Target | None:
    return _best(name, [*_targets(window)]) or _best(name, [*_behind_doors(window)])


def show(window: Shell, name: str) -> bool:
    """Brings a view up, or selects a layer or a unit. False if there is none of that name."""
    target = _best(name, [each for each in _targets(window) if each.bring_up])
    if not (target and target.bring_up):
        return False
    uncover(target.widget)
    target.bring_up()
    return True


def names(window: Shell) -> list[str]:
    """All that can be pointed at just now."""
    return list(dict.fromkeys(each.name for each in (*_targets(window), *_behind_doors(window))))


def views(window: Shell) -> list[str]:
    """All that can be shown just now."""
    return list(dict.fromkeys(each.name for each in _targets(window) if each.bring_up))


def uncover(widget: QWidget) -> None:
    for tabs, index in _tabs_above(widget):
        _choose_tab(tabs.tabBar(), index)


def in_sight(window: Shell, target: Target) -> Target | None:
    """The target or, while that is out of sight, the tab that leads to it."""
    if target.widget.isVisible():
        return target
    ways = [_tab(tabs.tabBar(), index) for tabs, index in _tabs_above(target.widget)]
    if tab := window.side.tab_of(target.widget):
        ways.append(Target(target.name, tab, tab.rect))
    return next((way for way in ways if way.widget.isVisible()), None)


def _best(name: str, targets: list[Target]) -> Target | None:
    """Exact words come before similar ones, and then what is in sight before what is not."""
    alike = (each for each in targets if _bare(each.name) == _bare(name))
    return min(alike, key=lambda t: (t.name != name, not t.widget.isVisible()), default=None)


def _bare(name: str) -> str:
    return name.strip(" .…‹›▸▾").casefold()


def _targets(window: Shell) -> Iterator[Target]:
    """Of two with one name, the earlier is meant."""
    yield from _on_canvas(window)
    parts, stepper = window.parts, window.parts.stepper
    if stepper.isVisible() and window.document.project.simple:
        opening = None if stepper.walk.active else stepper.toggle
        yield Target(ARITHMETIC, stepper, stepper.rect, bring_up=opening or stepper.setFocus)
    play = window.transport.buttons["play"]
    yield Target("Play", play, play.rect)
    for later in parts.views.findChildren(Later):  # What a lesson names may not be built yet.
        if _is_offered(window, later):
            later.view()
    tools = window.transport, window.inspector, parts.canvas, stepper
    for region in (*tools, parts.views, window.side.tray, window.banner):
        widgets = [each for each in region.findChildren(QWidget) if _is_offered(window, each)]
        for bar in (each for each in widgets if isinstance(each, QTabBar)):
            yield from (_tab(bar, index) for index in range(bar.count()) if bar.isTabVisible(index))
        # A control comes before the view around it that has its name, and that before a heading.
        for widget in sorted(
            widgets, key=lambda w: (isinstance(w, QLabel), w.layout() is not None)
        ):
            switches = parts.views.isAncestorOf(widget) and _is_switch(widget)
            bring_up = partial(_switch_on, widget) if switches else None
            yield from (Target(name, widget, widget.rect, "", bring_up) for name in _words(widget))


def _words(widget: QWidget) -> list[str]:
    caption = uncaptioned(widget.text()) if isinstance(widget, QAbstractButton) else ""
    if isinstance(widget, QLineEdit):
        caption = widget.placeholderText()
    elif isinstance(widget, QLabel) and widget.objectName() in ("title", "strong"):
        caption = widget.text() if len(widget.text()) <= LONGEST_HEADING else ""
    return [words for words in (widget.accessibleName(), caption) if words]


def _is_switch(widget: QWidget) -> bool:
    # A form's Switch holds a setting, and a chip an input: to press those would be an edit.
    edits = isinstance(widget, Switch) or widget.objectName() == "chip"
    return isinstance(widget, QAbstractButton) and widget.isCheckable() and not edits


def _switch_on(switch: QWidget) -> None:
    if isinstance(switch, QAbstractButton) and not switch.isChecked():
        switch.click()


def _is_offered(window: Shell, widget: QWidget) -> bool:
    """Whether it is in sight, or only on another tab."""
    if widget.isVisible():
        return True
    if not (parent := widget.parentWidget()) or widget.isWindow():
        return False
    if isinstance(parent, QStackedWidget) and isinstance(tabs := parent.parent(), QTabWidget):
        return tabs.isTabVisible(tabs.indexOf(widget)) and _is_offered(window, tabs)
    if widget in window.side.parts.values():
        return window.side.tab_of(widget) is not None
    # The bar goes when it has a single tab, which a lesson may still name.
    alone = widget is window.parts.views.tabBar()
    return (alone or not widget.isHidden()) and _is_offered(window, parent)


def _tabs_above(widget: QWidget) -> Iterator[tuple[QTabWidget, int]]:
    while parent := widget.parentWidget():
        if isinstance(parent, QStackedWidget) and isinstance(tabs := parent.parent(), QTabWidget):
            yield tabs, tabs.indexOf(widget)
        widget = parent


def _tab(bar: QTabBar, index: int) -> Target:
    area, choose = partial(bar.tabRect, index), partial(_choose_tab, bar, index)
    return Target(uncaptioned(bar.tabText(index)), bar, area, bring_up=choose)


def _choose_tab(bar: QTabBar, index: int) -> None:
    bar.tabBarClicked.emit(index)  # As if the user chose it, so that it stays.
    bar.setCurrentIndex(index)


def _on_canvas(window: Shell) -> Iterator[Target]:
    document, canvas = window.document, window.parts.canvas

    def area(id: int, unit: Neuron | None) -> QRect:
        if not (item := canvas.drawing.layers.get(id)):
            return QRect()
        whole = not (unit and document.project.network.holds(unit))
        box = item.sceneBoundingRect() if whole or not unit else canvas.drawing.neuron_area(unit)
        return canvas.mapFromScene(box).boundingRect().adjusted(-3, -2, 3, 2)

    def target(name: str, id: int, unit: Neuron | None = None) -> Target:
        select = partial(document.select, Selection(frozenset({id}), neuron=unit))
        return Target(name, canvas.viewport(), partial(area, id, unit), bring_up=select)

    for layer in document.project.network.in_order():
        yield target(layer.name, layer.id)
        for place, key in enumerate(layer.units[:MOST_NAMED_UNITS], 1):
            yield target(f"{layer.name}, unit {place}", layer.id, Neuron(layer.id, key))


def _behind_doors(window: Shell) -> Iterator[Target]:
    """What a menu, the drawer of layers or the settings hold. The door is pointed at."""
    bar, more, drawer = window.menuBar(), window.transport.more, window.layer_palette.more
    for title in bar.actions():
        area = partial(bar.actionGeometry, title)
        yield Target(uncaptioned(title.text()), bar, area)
        for path in _paths(title):
            yield Target(path[-1], bar, area, " › ".join(path))
    if _is_offered(window, drawer):
        for preset in chain(*GROUPS.values()):
            yield Target(preset.title, drawer, drawer.rect, f"More › {preset.title}")
    if more.isVisible():
        for setting in settings_of(Settings):
            yield Target(setting.title, more, more.rect, f"More… › {setting.title}")


def _paths(action: QAction, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    path = (*above, uncaptioned(action.text()))
    if above:
        yield path
    if isinstance(menu := QMenu.menuInAction(action), QMenu):
        for entry in menu.actions():
            if entry.isVisible() and not entry.isSeparator():
                yield from _paths(entry, path)
