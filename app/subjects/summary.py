"""What stands in the data panel for a subject: its title, a summary and its controls."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ...engine.data.dataset import Dataset
from ...engine.data.splits import Part
from ..controls.widgets import Piece, column, label
from ..document import Change
from ..text import tip
from .page import Desk


class Summary(QWidget):
    subjects: tuple[str, ...]
    title_width = 205

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.document = desk, desk.document
        self.title, self.summary = label(look="title"), label(look="quiet", wrap=True)

    def arrange(self, *pieces: Piece) -> None:
        """From the top down. It follows the document from here on."""
        self.setLayout(column(*pieces, spacing=5))
        self.document.changed.connect(self._follow)
        self._follow(Change.PROJECT)

    def present(self, data: Dataset) -> None:
        """Fills `summary`, and the subject's own controls."""
        raise NotImplementedError

    def _follow(self, change: Change) -> None:
        data = self.document.project.data
        if Change.PROJECT in change and data.subject in self.subjects:
            origin, elide = data.origin, self.title.fontMetrics().elidedText
            self.title.setText(elide(origin.title, Qt.TextElideMode.ElideMiddle, self.title_width))
            self.title.setToolTip(tip(f"{origin.title}\n{origin.credit}".strip()))
            self.present(data)


def counts(data: Dataset, what: str, each: int = 1) -> str:
    """A sentence on how many are in each part, if a row holds `each` of them."""
    parts = (part for part in (Part.TRAIN, Part.VALIDATION, Part.TEST) if data.count(part))
    found = ", ".join(f"{data.count(part) * each:,} {part.name.lower()}" for part in parts)
    return f"{what}: {found}." if found else "This model was saved without its rows."
