"""The tiles in rows and columns, under their headings."""

import math
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QScrollArea, QWidget

from ...engine.search import space as spaces
from ...engine.search.space import Space
from ...engine.search.tally import Judge
from ...engine.search.wall import Tile, name_of
from ..controls.widgets import label
from ..text import tip
from .tile import Look, TileButton, standing

# Tiles take turns, so that no round of painting holds up the mouse for longer than this.
SECONDS_OF_PAINTING, MILLISECONDS_A_TURN = 0.012, 12
USUAL_ASPECT = 2.0
TEXT_WIDTH = 84  # Beside the map, for a short name and the score.


class Tiles(QScrollArea):
    picked = Signal(int)
    painting = Signal()

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("side")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.buttons: list[TileButton] = []
        self.headings: list[tuple[QLabel, str, slice]] = []
        self._space: Space | None = None
        self._waiting: deque[int] = deque()
        self._timer = QTimer(self, interval=MILLISECONDS_A_TURN, singleShot=True)
        self._timer.timeout.connect(self._take_turn)

    def clear(self) -> None:
        self.buttons, self.headings, self._space, self._columns = [], [], None, 0
        self._waiting.clear()
        self._grid = QGridLayout(content := QWidget())
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self.setWidget(content)

    def present(self, space: Space, tiles: Sequence[Tile], look: Look, best: Tile | None) -> None:
        if space != self._space:
            self._build(space, tiles, look)
        self._latest = tiles, look, best
        self._queue(*range(len(tiles)))
        for each, tile in zip(self.buttons, tiles, strict=True):
            # The star, the theme and what the summary counts do not wait for their turn.
            news = standing(tile, look) != standing(each.tile, each.look)
            if news or each.best != (tile is best) or each.look.theme is not look.theme:
                each.present(tile, self._fitted(look), tile is best)
        for heading, name, members in self.headings:
            if heading.text() != (text := f"{name}\n{_brief(look.judge, tiles[members])}"):
                heading.setText(text)

    @property
    def settled(self) -> bool:
        return not self._waiting

    def mark_loaded(self, place: int | None) -> None:
        for index, each in enumerate(self.buttons):
            each.setChecked(index == place)

    def _take_turn(self) -> None:
        (tiles, look, best), due = self._latest, time.perf_counter() + SECONDS_OF_PAINTING
        look = self._fitted(look)
        while self._waiting and time.perf_counter() < due:
            place = self._waiting.popleft()
            self.painting.emit()
            self.buttons[place].present(tiles[place], look, tiles[place] is best)
        if self._waiting:
            self._timer.start()

    def _fitted(self, look: Look) -> Look:
        """All tiles bear their full names, or none does."""
        if not (look.named and self.buttons):
            return look
        longest = max((each.accessibleName() for each in self.buttons), key=len)
        return replace(look, brief=not min(self.buttons, key=QWidget.width).has_room_for(longest))

    def _queue(self, *places: int) -> None:
        self._waiting.extend([place for place in places if place not in self._waiting])
        if not self._timer.isActive():
            self._timer.start()

    def _build(self, space: Space, tiles: Sequence[Tile], look: Look) -> None:
        self.clear()
        self._space, self.buttons = space, [TileButton(tile, look) for tile in tiles]
        for place, each in enumerate(self.buttons):
            each.clicked.connect(partial(self._pick, place))
            each.resized.connect(partial(self._queue, place))
        if len(space.axes) == 1:
            self._flow()
            return
        down, across = space.axes
        for line in range(down.count):
            members = slice(line * across.count, (line + 1) * across.count)
            heading = self._heading(down, line, members)
            heading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            heading.setFixedWidth(132)
            self._grid.addWidget(heading, line + 1, 0)
        for place in range(across.count):
            heading = self._heading(across, place, slice(place, None, across.count))
            heading.setAlignment(Qt.AlignmentFlag.AlignCenter)
            heading.setMinimumWidth(1)
            self._grid.addWidget(heading, 0, place + 1)
            self._grid.setColumnStretch(place + 1, 1)
        for place, each in enumerate(self.buttons):
            self._grid.addWidget(each, 1 + place // across.count, 1 + place % across.count)

    def _pick(self, place: int, *_: object) -> None:
        self.picked.emit(place)

    def _heading(self, axis: spaces.Axis, index: int, members: slice) -> QLabel:
        made = label(look="quiet")
        made.setToolTip(tip("How many pass, and the median epoch at which they first did."))
        self.headings.append((made, name_of({axis.variable.name: axis.value(index)}), members))
        return made

    def _flow(self) -> None:
        """In as many columns as make the tiles largest."""
        count, width, height = len(self.buttons), self.width(), self.height()

        def size(columns: int) -> float:
            across = width / columns
            return min(
                across / USUAL_ASPECT, across - TEXT_WIDTH, height / math.ceil(count / columns)
            )

        if (columns := max(range(1, count + 1), key=size)) != self._columns:
            self._columns = columns
            for place, each in enumerate(self.buttons):
                self._grid.removeWidget(each)
                self._grid.addWidget(each, *divmod(place, columns))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._space and len(self._space.axes) == 1:
            self._flow()


def _brief(judge: Judge, tiles: Sequence[Tile]) -> str:
    if (tally := judge.tally(tiles)).epochs is None:
        return "none passes" if tally.failed or tally.diverged else ""
    return f"{tally.passed}/{len(tiles)} ✓ at epoch {tally.epochs:,.0f}"
