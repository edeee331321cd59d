"""The File menu."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.data.readers.folders import printable
from ...engine.project.examples import FIRST, GROUPS
from ...engine.project.model import EXAMPLE_PREFIX, Model
from ...engine.project.new_data.other_subjects import INSTEAD
from ...engine.project.tables import blank_sheet
from ..commands import recent
from ..parts import Parts
from ..text import caption
from . import figures as figure_actions
from . import recovery
from .action import Action, Key, Menu

if TYPE_CHECKING:
    from ..commands.exporting import Exporting


def menu(parts: Parts) -> Menu:
    files, figures = parts.files, figure_actions.of(parts)

    def example(name: str) -> Callable[[], None]:
        return partial(files.open, EXAMPLE_PREFIX + name)

    @cache
    def exporting() -> "Exporting":
        from ..commands.exporting import Exporting  # Only now, so that the window comes up sooner.

        return Exporting(parts.window, parts.document, files)

    def predicts() -> bool:
        return parts.document.project.data.subject not in INSTEAD

    def scores() -> bool:
        return parts.document.project.data.subject in ("table", "pictures")

    def by_hand() -> None:
        if files.may_close():
            project = blank_sheet()
            parts.document.open(Model(project, project.fresh_run()))

    examples: list[Menu] = [
        (title, [Action(f"example-{name}", each[0], example(name)) for name, each in group.items()])
        for title, group in GROUPS.items()
    ]
    return "&File", [
        Action("new", "&New", example(FIRST), (Key.New,)),
        Action(
            "new-by-hand",
            "New by &hand",
            by_hand,
            ("Ctrl+Shift+N",),
            help="An empty sheet: two inputs and one threshold unit",
        ),
        Action("open", "&Open…", files.choose_project, (Key.Open,)),
        Action("recent", "Open &recent", recent.files, listing=partial(_recent, parts)),
        recovery.entry(parts),
        ("E&xamples", [*examples]),
        None,
        Action("save", "&Save project", files.save, (Key.Save,)),
        Action("save-as", "Save project &as…", files.save_as, ("Ctrl+Shift+S",)),
        Action("save-model", "Save &model, without rows…", files.save_model),
        Action(
            "export",
            "&Export…",
            lambda: exporting().choose(figures.offers()),
            ("Ctrl+E",),
            help="To Excel, Python, PyTorch, Keras, ONNX or a web page; weights; figures",
        ),
        Action("import-weights", "&Import weights…", files.choose_weights),
        figures.menu(),
        None,
        Action("predict", "&Predict on a file…", files.predict, ("Ctrl+P",), enabled=predicts),
        Action("score-file", "S&core on a file…", files.score_file, enabled=scores),
        None,
        Action("quit", "&Quit", parts.window.close, ("Ctrl+Q",)),
    ]


def _recent(parts: Parts) -> list[Action | None]:
    paths = recent.files()

    def entry(path: Path) -> Action:
        twin = sum(each.name == path.name for each in paths) > 1
        # A tab would begin the menu's column of shortcuts.
        name = " ".join(printable(path.name + f" – {path.parent}" * twin).split())
        reopen = partial(parts.files.open_recent, path)
        return Action("recent-file", caption(name), reopen, help=printable(str(path)))

    forget = "Forgets the recent files. The files themselves stay."
    clear = Action(
        "clear-recent", "&Clear the list", recent.clear, help=forget, enabled=lambda: paths
    )
    return [*map(entry, paths), None, clear]
