"""What the monkey may do. A move yields its description, and then its events."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QTabBar,
    QWidget,
)

from neuroloom.app.canvas.palette import Tile
from neuroloom.app.help.catalogue import Catalogue
from neuroloom.engine.lessons import course

from . import files, hands

# Seconds each to open. The folder of small pictures leads to the same views.
LEFT_OUT = "example-mnist", "example-gan-digits", "subject-mnist"
TEXTS = "0", "1", "2", "3", "7", "12", "-1", "0.5", "0,03", "-2.5", "1e-9", "1e30", "nan", "x1", ""
KEYS = [
    *("Left", "Right", "Up", "Down", "Return", "Escape", "Tab", "Space", "Delete", "Backspace"),
    *("Home", "End", "Shift+Right", "Ctrl+A", "Ctrl+C", "Ctrl+V", "Ctrl+Z", "F2"),
]
FIELDS = QLineEdit | QAbstractSpinBox | QPlainTextEdit
CONTROLS = QAbstractButton | QComboBox | QAbstractSlider | QTabBar | FIELDS


def _name(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    area = widget.parentWidget()
    owner = area if isinstance(area, QAbstractScrollArea | QAbstractSpinBox) else widget
    return f"{type(owner).__name__} “{owner.accessibleName() or text}”"


def _within(random, area):
    return area.topLeft() + QPoint(*(random.randrange(max(1, x)) for x in area.size().toTuple()))


def _usable(window, kind):
    found = (x for x in window.findChildren(QWidget) if isinstance(x, kind) and x.isVisible())
    return [x for x in found if x.isEnabled() and x.window() is window and x.visibleRegion()]


def _on_canvas(random, canvas):
    """A part of a layer, or a point on the way between two, where wires run."""

    def part():
        item = random.choice(list(canvas.drawing.layers.values()))
        shape = item.outline
        row = random.randrange(len(shape.units))
        areas = shape.plus, shape.minus, shape.header, shape.units[row], shape.units[row]
        points = [area.center() for area in (*areas, shape.biases.get(row, shape.card))]
        return item.pos() + random.choice([*points, shape.port, shape.unit_port(row)])

    point = canvas.mapFromScene(part() if random.random() < 0.7 else (part() + part()) / 2)
    area = canvas.viewport().rect()
    return point if area.contains(point) else _within(random, area)


def _handle(monkey, widget, point):
    """One of the things that a mouse can do at a point."""
    random, canvas = monkey.random, monkey.window.parts.canvas
    how = random.choices(["click", "drag", "type", "right", "wheel", "add"], [5, 6, 2, 1, 1, 1])[0]
    on_canvas, text = widget is canvas.viewport(), random.choice(TEXTS)
    end = _on_canvas(random, canvas) if on_canvas else _within(random, widget.rect())
    more = {"drag": f" to {end.toTuple()}", "type": f" “{text}”"}.get(how, "")
    key = random.choice(KEYS) if how == "drag" and random.random() < 0.15 else None
    yield f"{how} on {_name(widget)} at {point.toTuple()}{more}" + f" with {key}" * bool(key)
    if how == "drag":
        meanwhile = hands.press(widget.window(), key) if key else ()
        yield from hands.drag(widget, point, end, meanwhile=meanwhile)
    elif how == "wheel":
        yield from hands.wheel(widget, point, random.choice([-3, -1, 1, 3]))
    else:
        window, button = widget.window(), hands.RIGHT if how == "right" else hands.LEFT
        keys = Qt.ShiftModifier if how == "add" else hands.PLAIN
        yield from hands.click(widget, point, button, keys, twice=how == "type")
        if how == "type":
            yield from _enter(window, text)


def _enter(window, text):
    if isinstance(QApplication.focusWidget(), FIELDS):
        yield from hands.press(window, "Ctrl+A", "Backspace")
        yield from hands.write(window, text)
        yield from hands.press(window, "Return")


def draw(monkey, window):
    canvas = window.parts.canvas
    yield from _handle(monkey, canvas.viewport(), _on_canvas(monkey.random, canvas))


def carry(monkey, window):
    if tiles := _usable(window, Tile):
        tile, canvas = monkey.random.choice(tiles), window.parts.canvas
        point = _on_canvas(monkey.random, canvas)
        yield f"carry {_name(tile)} to {point.toTuple()}"
        end = tile.mapFromGlobal(canvas.viewport().mapToGlobal(point))
        yield from hands.drag(tile, tile.rect().center(), end)


def poke(monkey, window):
    """Anywhere, which reaches plots, tables and whatever paints itself."""
    point = _within(monkey.random, window.rect())
    if widget := window.childAt(point):
        yield from _handle(monkey, widget, widget.mapFrom(window, point))


def operate(monkey, window):
    random = monkey.random
    if not (controls := _usable(window, CONTROLS)):
        return
    # Kind first, or the many buttons would leave little for the few tabs and sliders.
    counts = Counter(map(type, controls))
    control = random.choices(controls, [counts[type(x)] ** -0.5 for x in controls])[0]
    point, text = _within(random, control.visibleRegion().boundingRect()), random.choice(TEXTS)
    if isinstance(control, QAbstractSlider):
        yield from _handle(monkey, control, point)
        return
    typed = isinstance(control, FIELDS)
    yield f"type “{text}” in {_name(control)}" if typed else f"click {_name(control)}"
    yield from hands.click(control, point)
    if typed:
        yield from _enter(window, text)


def command(monkey, window):
    """Any entry of the menus. A long submenu counts for little more than one entry."""
    found = [x for x in Catalogue.of(window).commands() if x.enabled]
    found = [x for x in found if not x.name.startswith(LEFT_OUT)]
    sizes = Counter(x.path[:2] for x in found)
    weights = [1 if len(x.path) == 1 else 2 / sizes[x.path[:2]] for x in found]
    chosen = monkey.random.choices(found, weights)[0]
    yield f"menu {chosen.name}"
    yield chosen.run


def usual(monkey, window):
    """The entries that people use most, by their shortcuts."""
    names = "play", "play", "play", "step", "undo", "undo", "redo", "epoch-back", "faster"
    names += "copy", "paste", "delete", "next-step", "previous-step", "show-me", "to-start"
    name = monkey.random.choice([x for x in names if window.commands[x].isEnabled()])
    action = window.commands[name]
    yield f"shortcut of {name}"
    yield from hands.press(window, action.shortcut()) if action.shortcuts() else [action.trigger]


def key(monkey, window):
    yield f"press {(chosen := monkey.random.choice(KEYS))}"
    yield from hands.press(window, chosen)


def meddle(random, window):
    if random.random() < 0.5:
        yield f"meanwhile, press {(chosen := random.choice(KEYS))}"
        yield from hands.press(window, chosen)
    else:
        yield f"meanwhile, click at {(point := _within(random, window.rect())).toTuple()}"
        yield from hands.click(window, point)


def drop(monkey, window):
    path = monkey.random.choice(sorted(monkey.folder.iterdir()))
    yield f"drop {path.name}"
    yield from hands.drop(window, path)


def lesson(monkey, window):
    name = monkey.random.choice(list(course.bundled()))
    yield f"open the lesson {name}"
    yield partial(window.parts.files.open, course.PREFIX + name)


def copy_cells(monkey, window):
    yield f"copy {(cells := monkey.random.choice(files.CELLS))!r} elsewhere"
    yield partial(QApplication.clipboard().setText, cells)


def resize(monkey, window):
    yield f"resize to {(size := monkey.random.choice([(1280, 720), (900, 560), (1500, 860)]))}"
    yield partial(window.resize, *size)


def close(monkey, window):
    yield f"close {type(window).__name__}"
    yield window.close


def pick(monkey, popup):
    """From an open menu or list."""
    random, view = monkey.random, popup.findChild(QAbstractItemView)
    entries = popup.actions() if isinstance(popup, QMenu) else []
    if random.random() < 0.15:
        yield from close(monkey, popup)
    elif entries:
        entry = random.choice(entries)
        yield f"pick “{entry.text()}”"
        yield partial(popup.setActiveAction, entry)
        yield from hands.press(popup, "Return")
    elif view and (rows := view.model().rowCount()):
        index = view.model().index(random.randrange(rows), 0)
        yield f"pick “{index.data()}”"
        yield partial(view.setCurrentIndex, index)
        yield from hands.press(popup, "Return")
    else:
        yield from random.choice([poke, operate, key])(monkey, popup)


def answer(monkey, dialog):
    random, buttons = monkey.random, _usable(dialog, QPushButton)
    if random.random() < 0.1:
        yield from close(monkey, dialog)
    elif isinstance(dialog, QFileDialog):
        path = files.suggest(random, monkey.folder, dialog)
        yield f"choose {path.name} for “{dialog.windowTitle()}”"
        yield from files.choose(dialog, path)
    elif isinstance(dialog, QMessageBox):
        button = random.choice(dialog.buttons())
        yield f"answer {button.text()} to “{dialog.text()}”"
        yield from hands.click(button)
    elif isinstance(dialog, QDialog) and buttons and random.random() < 0.3:
        button = next((x for x in buttons if x.isDefault()), buttons[-1])
        yield f"click {_name(button)} in “{dialog.windowTitle()}”"
        yield from hands.click(button)
    else:
        yield from random.choice([poke, operate, operate, key])(monkey, dialog)


IN_THE_WINDOW = {
    draw: 18,
    carry: 4,
    poke: 12,
    operate: 20,
    command: 22,
    usual: 14,
    key: 5,
    drop: 1.5,
    lesson: 0.7,
    copy_cells: 0.5,
    resize: 0.3,
    close: 0.3,
}
BESIDE_IT = {operate: 12, poke: 5, key: 2, close: 2}
