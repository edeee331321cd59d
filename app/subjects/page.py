"""How a subject, such as pictures or agents, says what it adds to the window."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Literal

from PySide6.QtWidgets import QWidget

from ...engine.project.project import Project
from ..commands.data import DataCommands
from ..commands.files import FileCommands
from ..document import Document
from ..runner import Runner


@dataclass(frozen=True)
class Desk:
    """What a page works with."""

    window: QWidget
    document: Document
    runner: Runner
    data: DataCommands
    files: FileCommands


@dataclass(frozen=True)
class Page:
    """A view that is built when it first applies, and is offered only while it does."""

    # The stage is the top of the Training tab, and the side is under the data sets. At those two
    # places the first page that applies takes the place of what a table has there.
    place: Literal["stage", "side", "tab"]
    title: str
    help: str
    applies: Callable[[Project], object]
    view: str  # Its class, as “module:Name” within this package. It takes a `Desk`.

    def build(self, desk: Desk) -> QWidget:
        """It is imported only now, so that the window opens at once."""
        view: Callable[[Desk], QWidget] = resolve_name(f"{__package__}.{self.view}")
        return view(desk)
