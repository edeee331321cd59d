"""One table of everything that the user can ask for. Menus, buttons and shortcuts come from it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence

from ..engine.data.generated import PATTERNS
from ..engine.project.examples import BUNDLED, EXAMPLES, FIRST
from ..engine.project.model import EXAMPLE_PREFIX
from .canvas import commands as drawing
from .canvas.palette import PRESETS
from .live import PACES
from .panels.views import TABS
from .parts import Parts
from .theme import DARK, LIGHT

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Action:
    name: str
    text: str
    run: Callable[[], object]
    keys: tuple[str | Key, ...] = ()
    icon: str = ""
    help: str = ""
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None


# An entry is an action, a submenu, or None for a separator.
Menu = tuple[str, list["Action | Menu | None"]]


def menus(parts: Parts) -> Iterator[Menu]:
    yield from (make(parts) for make in (_file, _edit, _network, _data, _train, _view))


def _file(parts: Parts) -> Menu:
    files = parts.files

    def example(name: str) -> Callable[[], None]:
        return partial(files.open, EXAMPLE_PREFIX + name)

    examples = [
        Action(f"example-{name}", each[0], example(name)) for name, each in EXAMPLES.items()
    ]
    return "&File", [
        Action("new", "&New", example(FIRST), (Key.New,)),
        Action("open", "&Open…", files.choose_project, (Key.Open,)),
        ("E&xamples", [*examples]),
        None,
        Action("save", "&Save project", files.save, (Key.Save,)),
        Action("save-as", "Save project &as…", files.save_as, ("Ctrl+Shift+S",)),
        Action("save-model", "Save &model, without rows…", files.save_model),
        Action("export", "&Export weights…", files.export_weights, ("Ctrl+E",)),
        None,
        Action("predict", "&Predict on a file…", files.predict, ("Ctrl+P",)),
        Action("score-file", "S&core on a file…", files.score_file),
        None,
        Action("quit", "&Quit", parts.window.close, ("Ctrl+Q",)),
    ]


def _edit(parts: Parts) -> Menu:
    document, stack = parts.document, parts.document.undo_stack

    def layers() -> bool:
        return bool(document.selection.layers)

    def anything() -> bool:
        return bool(document.selection.layers or document.selection.links)

    def paste() -> None:
        copied = QGuiApplication.clipboard().text()
        if "\n" in copied.strip():
            parts.data.paste_cells()
        else:
            drawing.paste(document)

    return "&Edit", [
        Action("undo", "&Undo", stack.undo, (Key.Undo,), enabled=stack.canUndo),
        Action("redo", "&Redo", stack.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), enabled=stack.canRedo),
        None,
        Action("cut", "Cu&t", partial(drawing.cut, document), (Key.Cut,), enabled=layers),
        Action("copy", "&Copy", partial(drawing.copy, document), (Key.Copy,), enabled=layers),
        Action("paste", "&Paste", paste, (Key.Paste,)),
        Action(
            "delete",
            "&Delete",
            partial(drawing.delete, document),
            ("Del", "Backspace"),
            enabled=anything,
        ),
        Action("rename", "Re&name", parts.canvas.rename_selected, ("F2",), enabled=layers),
        None,
        Action(
            "select-all", "Select &all", partial(drawing.select_all, document), (Key.SelectAll,)
        ),
    ]


def _network(parts: Parts) -> Menu:
    document = parts.document

    def selected() -> int:
        return len(document.selection.layers)

    def tidy() -> None:
        drawing.tidy(document)
        parts.canvas.fit()

    layers = [
        Action(f"add-{index}", preset.title, partial(drawing.add_layer, document, preset.layer))
        for index, preset in enumerate(PRESETS)
    ]
    return "&Network", [
        ("Add a &layer", [*layers]),
        Action(
            "grow", "&Add a unit", partial(drawing.grow, document, 1), ("+", "="), enabled=selected
        ),
        Action(
            "shrink",
            "&Remove a unit",
            partial(drawing.grow, document, -1),
            ("-",),
            enabled=selected,
        ),
        Action(
            "connect",
            "&Connect the selected layers",
            partial(drawing.connect_selected, document),
            ("Ctrl+L",),
            enabled=lambda: selected() == 2,
        ),
        None,
        Action("tidy", "&Tidy the layout", tidy, ("Ctrl+T",)),
    ]


def _data(parts: Parts) -> Menu:
    data, document = parts.data, parts.document

    def generated() -> bool:
        return document.project.data.origin.generation is not None

    def own_rows() -> bool:
        return document.project.data.table.rows > 0 and not generated()

    real = [
        Action(name, each.title, partial(data.open_bundled, name)) for name, each in BUNDLED.items()
    ]
    patterns = [
        Action(f"pattern-{name}", each.title, partial(data.generate, name))
        for name, each in PATTERNS.items()
    ]
    return "&Data", [
        Action("open-data", "&Open data…", parts.files.choose_data, ("Ctrl+Shift+O",)),
        Action("paste-cells", "&Paste cells…", data.paste_cells),
        Action("type-table", "&Type a table…", data.type_table),
        ("&Real data sets", [*real]),
        ("&Generated data sets", [*patterns]),
        None,
        Action("columns", "&Columns…", data.edit_columns, enabled=own_rows),
        Action("redraw", "Draw &new points", data.redraw, enabled=generated),
    ]


def _train(parts: Parts) -> Menu:
    document, runner = parts.document, parts.runner

    def reset() -> None:
        runner.pause()
        document.edit("Reset", lambda project: project, restart=True)

    def reseed() -> None:
        document.edit_settings("New random start", seed=document.project.settings.seed + 1)

    def hasten(by: int) -> None:
        runner.set_pace(PACES[min(max(PACES.index(runner.pace) + by, 0), len(PACES) - 1)])

    return "&Train", [
        Action("play", "&Play", runner.toggle, ("Space",), "play", "Trains, or pauses"),
        Action(
            "step",
            "&Step",
            runner.step,
            (".",),
            "skip-next",
            "Trains one epoch, or at a slow pace one batch",
        ),
        Action(
            "stop",
            "St&op and keep the best",
            runner.stop,
            ("Ctrl+.",),
            "stop",
            "Ends training and goes back to the weights with the lowest validation loss",
            enabled=lambda: document.project.settings.patience,
        ),
        Action(
            "reset", "&Reset", reset, ("Ctrl+R",), "restart", "Goes back to the starting weights"
        ),
        Action("reseed", "&New random start", reseed, ("Ctrl+Shift+R",)),
        None,
        Action("faster", "&Faster", partial(hasten, 1), ("]",)),
        Action("slower", "S&lower", partial(hasten, -1), ("[",)),
        None,
        Action("settings", "S&ettings…", parts.show_settings, ("Ctrl+,",)),
    ]


def _view(parts: Parts) -> Menu:
    document, canvas, loss = parts.document, parts.canvas, parts.views.loss

    def dark() -> bool:
        return document.theme is DARK

    def tab(index: int) -> Action:
        show = partial(parts.views.setCurrentIndex, index)
        return Action(
            f"tab-{index}",
            TABS[index],
            show,
            (f"Ctrl+{index + 1}",),
            enabled=lambda: parts.views.judges,
        )

    weights = [
        Action(f"weights-{index}", each.text(), partial(parts.views.weights.show_tab, index))
        for index, each in enumerate(parts.views.weights.tabs.buttons)
    ]
    return "&View", [
        *map(tab, range(len(TABS))),
        None,
        ("&Weights", [*weights]),
        None,
        Action("zoom-in", "Zoom &in", canvas.zoom_in, ("Ctrl++", "Ctrl+=")),
        Action("zoom-out", "Zoom &out", canvas.zoom_out, ("Ctrl+-",)),
        Action("fit", "&Fit the network", canvas.fit, ("Ctrl+0",)),
        None,
        Action(
            "log",
            "&Logarithmic loss",
            lambda: loss.set_logarithmic(not loss.logarithmic),
            checked=lambda: loss.logarithmic,
        ),
        Action(
            "dark",
            "&Dark theme",
            lambda: document.set_theme(LIGHT if dark() else DARK),
            checked=dark,
        ),
    ]
