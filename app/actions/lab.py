"""The Improve menu's entries for many runs at once."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QMargins

from ..parts import Parts
from ..shell import Shell
from .action import Action, Menu

if TYPE_CHECKING:
    from ..lab.page import Page
    from ..lab.window import Lab

BESIDE_A_LESSON = QMargins(7, 24, 6, 8)


def entries(parts: Parts) -> list[Action | Menu | None]:
    @cache
    def lab() -> "Lab":
        from ..lab.window import Lab  # Only now, so that the main window comes up sooner.

        return Lab(parts.window, parts.document, parts.runner)

    def show(page: "Page") -> None:
        if parts.document.sitting and lab().isHidden():
            room = cast(Shell, parts.window).beside_lesson()
            lab().setGeometry(room.marginsRemoved(BESIDE_A_LESSON))
        lab().turn_to(page)

    def applies() -> bool:
        return parts.document.project.simple and parts.document.project.data.table.rows > 0

    def find() -> None:
        parts.runner.pause()  # The trials need the cores.
        show(lab().search)
        lab().search.find_a_good_network()

    def action(name: str, text: str, run: Callable[[], object], varied: str) -> Action:
        help = f"Opens Compare, to train {varied}. It needs a table, and plain layers with no loop."
        return Action(name, text, run, help=help, enabled=applies)

    parts.views.find_wanted.connect(find)
    return [
        action("find-good", "&Find me a good network", find, "many designs and offer the best"),
        action("wall", "&Wall of variants…", lambda: show(lab().wall), "variants side by side"),
        action("search", "&Search…", lambda: show(lab().search), "with the settings you vary"),
        action("folds", "&Cross-validation…", lambda: show(lab().folds), "on several splits"),
    ]
