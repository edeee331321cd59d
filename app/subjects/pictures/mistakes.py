"""The worst mistakes, over the one that is chosen."""

import math
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QResizeEvent

from ....engine.analysis.pictures import album
from ....engine.analysis.pictures.mistakes import Mistake, Mistakes, mistakes
from ...controls.widgets import STRETCH
from ...document import Change
from ...jobs import Task
from ...plots.controls import Label
from ...plots.posing import in_figure, screen_only
from ...plots.view import HEADER_HEIGHT
from ..page import Desk
from .easel import LINE, photo, under
from .stage import Stage
from .view import PARTS, PictureView

TILE, GAP, STAGE_HEIGHT = 66, 6, 204
LOWEST_STAGE, MARGINS = 130, 12
LINES_IN_A_FIGURE = 4


class MistakesView(PictureView[Mistakes]):
    follows = Change.PROJECT | Change.RUN
    rest, share = 1000, 0.2

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Worst mistakes")
        self.count, self.stage = Label("note"), Stage(desk)
        screen_only(self.stage).setFixedHeight(STAGE_HEIGHT)
        header = [Label("title", "Worst mistakes"), STRETCH, self.count]
        self.lay_out(header, self.scrolling(), self.stage)
        if layout := self.stage.layout():
            layout.setContentsMargins(0, 0, 0, 0)
        desk.document.changed.connect(lambda change: Change.ROW in change and self.easel.update())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The chosen picture shrinks before the gallery loses any of its first line."""
        super().resizeEvent(event)
        spare = self.height() - HEADER_HEIGHT - MARGINS - (TILE + 3 * LINE + GAP)
        self.stage.setFixedHeight(min(max(spare, LOWEST_STAGE), STAGE_HEIGHT))

    def task(self) -> Task[Mistakes]:
        return partial(mistakes, self.document.model)

    def present(self) -> None:
        text = ""
        if found := self.found:
            text = f"{found.judged:,} {PARTS[album.shown_part(self.data)]} pictures"
            text = f"{found.wrong:,} wrong of {text}" if self.document.model.classes else text
            if found.worst and self.document.row is None:
                self.document.choose_row(found.worst[0].row)
        self.count.setText(text)

    def paint(self, room: QRectF) -> None:
        easel, found = self.easel, self.found
        worst = found.worst if found else []
        needed = easel.widest(["output "]) + easel.widest(self.document.model.classes or ["−0.000"])
        across = max(2, int((room.width() + GAP) // (max(TILE, needed) + GAP)))
        width = (room.width() + GAP) / across - GAP
        pitch = TILE + (2 + bool(self.document.model.classes)) * LINE + GAP
        easel.setMinimumHeight(int(math.ceil(len(worst) / across) * pitch))
        if not worst:
            easel.message(room, "No mistakes." if found else self.message or "Looking…")
        visible = easel.sight.adjusted(0, -pitch, 0, 0)
        shown = worst[: LINES_IN_A_FIGURE * across] if in_figure(easel.painter) else worst
        for i, mistake in enumerate(shown):
            down, right = divmod(i, across)
            place = QRectF(
                room.left() + right * (width + GAP), room.top() + down * pitch, width, TILE
            )
            if visible.intersects(place):
                self._paint_mistake(place, mistake)

    def _paint_mistake(self, place: QRectF, mistake: Mistake) -> None:
        easel = self.easel
        box = easel.picture(place, photo(album.picture(self.data, mistake.row)))
        if mistake.row == self.document.row:
            easel.frame(box, self.theme.accent, 2)
        target, output = map(self.answer_in_words, (mistake.target, mistake.output))
        help = f"Picture {mistake.row + 1:,}: target {target}, output {output}"
        easel.text(under(place), f"target {target}", colour=self.theme.text)
        easel.text(under(place, 1).translated(0, -2), f"output {output}", colour=self.theme.warning)
        if mistake.probability is not None:
            help += f" with a probability of {mistake.probability:.2%}"
            easel.text(under(place, 2).translated(0, -4), f"{mistake.probability:.0%} sure")
        choose = partial(self.document.choose_row, mistake.row)
        easel.spot(place.united(under(place, 1)), help, choose)
