"""Remembers which rows chose the open design, so that no score passes them off as unseen."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand

from ...engine.analysis.evaluation import Assessment
from ...engine.data.dataset import Dataset
from ...engine.project.model import Model
from ...engine.search.validation import Choosers
from ..document import Change, Document


class Chosen(QObject):
    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.choosers: Choosers | None = None
        document.changed.connect(self._follow)

    def adopt(self, label: str, model: Model, choosers: Choosers) -> None:
        """One step to undo, which takes the memory back too."""
        stack = self._document.undo_stack
        stack.beginMacro(label)
        stack.push(_Remember(self, choosers.after(self.choosers)))
        self._document.adopt(label, model)
        stack.endMacro()

    def _follow(self, change: Change) -> None:
        if Change.OPENED in change:
            self.choosers = None


def owned_up(found: Assessment, data: Dataset, choosers: Choosers | None) -> Assessment:
    return choosers.owned_up(found, data) if choosers else found


class _Remember(QUndoCommand):
    def __init__(self, chosen: Chosen, other: Choosers | None) -> None:
        super().__init__()
        self._chosen, self._other = chosen, other

    def redo(self) -> None:
        self._chosen.choosers, self._other = self._other, self._chosen.choosers
        self._chosen.changed.emit()

    def undo(self) -> None:
        self.redo()
