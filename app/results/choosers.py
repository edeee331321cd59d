"""Lists of the user's columns, classes and targets."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from ..controls.widgets import label, row
from ..document import Change, Document
from ..plots.controls import Chooser

TARGET_HELP = "The target that is shown."


def chooser(name: str, help: str, choose: Callable[[int], object]) -> Chooser:
    made = Chooser(name, help)
    made.setFixedSize(130, 24)
    made.activated.connect(choose)
    return made


class TargetChooser(QWidget):
    """Shares its choice with the map, and shows only if there are several targets."""

    def __init__(self, document: Document, lead: str) -> None:
        super().__init__()
        self._document = document
        self.list = chooser("Target", TARGET_HELP, self._choose)
        self.setLayout(row(label(lead, "quiet"), self.list, spacing=5))
        document.changed.connect(self._follow)

    @property
    def position(self) -> int:
        return self._document.viewpoint.target_of(self._document.project.data)

    def refresh(self) -> None:
        names = [target.column for target in self._document.project.readout.targets]
        self.list.offer(names, self.position)
        self.setVisible(len(names) > 1)

    def _follow(self, change: Change) -> None:
        if change & (Change.PROJECT | Change.VIEWPOINT):
            self.refresh()

    def _choose(self, position: int) -> None:
        self._document.look(replace(self._document.viewpoint, target=position))
