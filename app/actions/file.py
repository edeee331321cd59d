"""The File menu."""

from collections.abc import Callable
from functools import partial

from ...engine.project.examples import FIRST, GROUPS
from ...engine.project.model import EXAMPLE_PREFIX, Model
from ...engine.project.tables import blank_sheet
from ..parts import Parts
from .action import Action, Key, Menu


def menu(parts: Parts) -> Menu:
    files = parts.files

    def example(name: str) -> Callable[[], None]:
        return partial(files.open, EXAMPLE_PREFIX + name)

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
        Action("new-by-hand", "New by &hand", by_hand, ("Ctrl+Shift+N",)),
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
