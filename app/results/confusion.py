"""The confusion matrix: targets down, outputs across."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy

from ...engine.basics import Array, counted
from ..colours import faded
from ..controls.tables import Cells, Index, TableView
from ..text import tip
from ..theme import Theme

# If the names take more letters than this side by side, the columns go by a mark.
LETTERS_ACROSS = 42
# With more, the counts are set small and tight, so that ten digits fit side by side.
ROOMY_CLASSES = 7
LOWEST_ROW, WIDEST_NAME = 16, 116
ROWS_IN_SIGHT, HEADING = 10, 22
Role = Qt.ItemDataRole


def _column_titles(classes: tuple[str, ...]) -> Sequence[str]:
    count = len(classes)
    if count <= 3 or count * max(map(len, classes)) <= LETTERS_ACROSS:
        return classes
    return ascii_uppercase[:count] if count <= 26 else [f"#{i + 1}" for i in range(count)]


def _text(count: int, classes: tuple[str, ...]) -> str:
    return f"{count:,}" if len(classes) <= ROOMY_CLASSES else str(count)


class _Counts(Cells):
    def __init__(
        self, classes: tuple[str, ...], across: Sequence[str], counts: Array, theme: Theme
    ) -> None:
        down = [
            name if mark == name else f"{mark}  {name}"
            for mark, name in zip(across, classes, strict=True)
        ]
        super().__init__(across, down, lambda row, column: _text(counts[row, column], classes))
        self._counts, self._theme, self._classes = counts, theme, classes

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        target, output = index.row(), index.column()
        count = int(self._counts[target, output])
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.ForegroundRole and not count:
            return QColor(self._theme.border)
        if role == Role.BackgroundRole and count:
            colour = self._theme.accent if target == output else self._theme.warning
            return faded(colour, 0.1 + 0.35 * count / self._counts[target].sum())
        if role == Role.ToolTipRole:
            wanted, given = self._classes[target], self._classes[output]
            return tip(f"{counted(count, 'row')} of “{wanted}” taken for “{given}”")
        return super().data(index, role)


class Confusion(TableView):
    picked = Signal(int, int)  # A cell's target and output.

    def __init__(self) -> None:
        super().__init__("Confusion matrix")
        self.setObjectName("plain")
        self.setSelectionMode(TableView.SelectionMode.NoSelection)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        across, down = self.horizontalHeader(), self.verticalHeader()
        for header in (across, down):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        across.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        down.setMaximumWidth(WIDEST_NAME)
        down.setMinimumSectionSize(LOWEST_ROW)
        self.clicked.connect(self._pick)

    def present(self, classes: tuple[str, ...], counts: Array, theme: Theme) -> None:
        across = _column_titles(classes)
        small = "QTableView { font-size: 11px; }" * (len(classes) > ROOMY_CLASSES)
        self.setStyleSheet("QHeaderView::section { padding: 0 2px; font-size: 11px; }" + small)
        self.ensurePolished()
        texts = "00", _text(counts.max(), classes), across[-1][:4]
        widest = max(map(self.fontMetrics().horizontalAdvance, texts))
        self.horizontalHeader().setMinimumSectionSize(widest + 9)
        self.setMinimumHeight(LOWEST_ROW * min(len(classes), ROWS_IN_SIGHT) + HEADING)
        self.show_cells(_Counts(classes, across, counts, theme))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._pick(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _pick(self, index: Index) -> None:
        self.picked.emit(index.row(), index.column())
