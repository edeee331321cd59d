"""One variant on the wall: its map, its curves and its score."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from ...engine.analysis.geometry.maps import Maps
from ...engine.analysis.geometry.plane import Plane
from ...engine.analysis.scales import Span
from ...engine.search.space import VARIABLES
from ...engine.search.tally import Judge
from ...engine.search.wall import Tile, name_of
from ..plots.controls import LEFT, RIGHT, small_font
from ..plots.drawing import clear_pixmap
from ..plots.epochs import Curves
from ..plots.learning.charting import VIOLET
from ..plots.map.scenes import answer_marks, dots
from ..plots.marks import Line, Mark, Page
from ..plots.posing import in_figure
from ..text import score, tip
from ..theme import Theme

LINE, PAD = 14, 3
# More points than one for so many pixels would hide the answer.
PIXELS_A_POINT = 45
SMALLEST = QSize(96, 50)


@dataclass(frozen=True)
class Look:
    """What all tiles have in common."""

    theme: Theme
    plane: Plane | None
    judge: Judge
    score_name: str
    measure: str  # "loss" or "score"
    spans: tuple[Span, Span]
    named: bool  # Whether tiles bear their names, for want of headings.
    brief: bool = False  # Whether the names are only the values, for want of room.


def standing(tile: Tile, look: Look) -> tuple[bool, bool, bool]:
    """Whether it passes, has failed or has diverged."""
    passes = look.judge.score(tile) >= look.judge.mark
    return passes, not (passes or tile.training), tile.diverged


class TileButton(QAbstractButton):
    resized = Signal()  # Its picture is stretched until it is presented again.

    def __init__(self, tile: Tile, look: Look) -> None:
        super().__init__()
        self.tile, self.look, self.best = tile, look, False
        self._picture = QPixmap()  # Qt repaints all tiles whenever a heading changes.
        self._curves = Curves()
        self.setCheckable(True)  # While the main window holds this variant.
        self.setAccessibleName(name_of(tile.choice))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(SMALLEST)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def present(self, tile: Tile, look: Look, best: bool) -> None:
        if (tile, look, best) == (self.tile, self.look, self.best) and not self._resized:
            return
        self.tile, self.look, self.best = tile, look, best
        about = self._description()
        self.setToolTip(tip(f"{self.accessibleName()}\n{about}"))
        self.setAccessibleDescription(about)
        self._picture = self._drawn()
        self.update()

    def has_room_for(self, name: str) -> bool:
        """Beside the widest score."""
        needed = QFontMetrics(small_font()).horizontalAdvance(f"{name}★ 100.0%")
        return needed + 4 <= self._places()[1].width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def nextCheckState(self) -> None:
        """The page says which one is loaded."""

    @property
    def verdict(self) -> str:
        if not self.tile.model or self.tile.diverged:
            return "diverged" if self.tile.model else "invalid"
        judge = self.look.judge
        sign = "★ " if self.best else "✓ " * (judge.passed_at(self.tile) is not None)
        return sign + score(self.look.score_name, judge.score(self.tile))

    def _status(self) -> str:
        tile, epoch = self.tile, self.look.judge.passed_at(self.tile)
        if epoch is not None:
            return f"passed at epoch {epoch:,}"
        return "" if tile.training or tile.diverged or not tile.model else "did not pass"

    def _description(self) -> str:
        if not (model := self.tile.model):
            return self.tile.problem
        facts = self.verdict, self._status(), f"{self.tile.size:,} weights and biases"
        lines = ", ".join(filter(None, facts)), model.run.outcome(), "Click to load it."
        return "\n".join(filter(None, lines))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._draw_frame(painter)
            if in_figure(painter):
                self._draw_contents(painter)
            else:
                painter.drawPixmap(self.rect(), self._picture)

    @property
    def _resized(self) -> bool:
        return self._picture.size() != self.size() * self.devicePixelRatioF()

    def _drawn(self) -> QPixmap:
        pixmap = QPixmap(self.size() * self.devicePixelRatioF())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self._draw_contents(painter)
        return pixmap

    def _draw_contents(self, painter: QPainter) -> None:
        picture, text, curves = self._places()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(small_font())
        if not self.tile.model:
            picture, curves = QRect(), QRect()
            text = self.rect().adjusted(2 * PAD, PAD, -2 * PAD, -PAD)
        self._draw_text(painter, text)
        if self.look.plane and picture.isValid():
            self._draw(painter, picture, self.look.plane.spans, self._map(self.look.plane))
        if curves.height() > 8:
            painter.fillRect(curves, QColor(self.look.theme.window))
            self._draw(painter, curves, self.look.spans, self._lines(curves.width()))

    def _places(self) -> tuple[QRect, QRect, QRect]:
        """Of the map, the text and the curves: side by side, or stacked in a tall tile."""
        inner = self.rect().adjusted(PAD, PAD, -PAD, -PAD)
        left, top, width, height = inner.x(), inner.y(), inner.width(), inner.height()
        lines = LINE * (1 + (height > 72)) + 2
        if height > 0.85 * width:
            side = min(width, (height - lines) * 3 // 4)
            picture = QRect(left + (width - side) // 2, top + lines, side, side)
            curves = inner.adjusted(0, lines + side + PAD, 0, 0)
            return picture, QRect(left + 2, top, width - 4, lines), curves
        side = min(height, width * 11 // 20)
        rest = inner.adjusted(side + PAD, 0, 0, 0)
        text = QRect(rest.x() + 1, top, rest.width() - 3, lines)
        return (
            QRect(left, top + (height - side) // 2, side, side),
            text,
            rest.adjusted(0, lines, 0, 0),
        )

    def _draw_frame(self, painter: QPainter) -> None:
        theme, pointed = self.look.theme, self.underMouse() or self.hasFocus()
        pointed &= not in_figure(painter)
        colour = theme.text if pointed else theme.accent if self.best else theme.border
        width = 2 if self.best else 1
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour), width))
        loaded = self.isChecked() and not in_figure(painter)
        painter.setBrush(QColor(theme.wash if loaded else theme.surface))
        edge = width / 2
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(edge, edge, -edge, -edge), 5, 5)

    def _draw_text(self, painter: QPainter, box: QRect) -> None:
        theme, tile, verdict = self.look.theme, self.tile, self.verdict
        first = QRect(box.x(), box.y(), box.width(), LINE)
        failed = tile.diverged or not tile.model or self._status() == "did not pass"
        painter.setPen(theme.warning if failed else theme.accent if self.best else theme.text)
        painter.drawText(first, RIGHT if self.look.named else LEFT, verdict)
        painter.setPen(theme.text)
        if self.look.named:
            room = first.width() - painter.fontMetrics().horizontalAdvance(verdict) - 4
            brief = " ".join(VARIABLES[name].shown(x) for name, x in tile.choice.items())
            name = brief if self.look.brief else self.accessibleName()
            painter.drawText(first, LEFT, _fitting(painter, room, name, brief))
        painter.setPen(theme.muted)
        below, status = box.adjusted(0, LINE, 0, 0), self._status()
        if tile.problem:
            painter.drawText(below, Qt.TextFlag.TextWordWrap, tile.problem)
        elif below.height() >= LINE:
            brief = status.removeprefix("passed ")
            painter.drawText(below, LEFT, _fitting(painter, below.width(), status, brief))

    def _map(self, plane: Plane) -> list[Mark]:
        theme = self.look.theme
        answer = None if self.tile.diverged else self.tile.answer
        marks = [] if answer is None else answer_marks(Maps(plane, {}, answer), answer, theme)
        specks = _Specks(plane, theme)
        return [specks, *marks] if plane.is_line else [*marks, specks]

    def _lines(self, pixels: int) -> list[Mark]:
        colours = {"train": self.look.theme.text, "validation": VIOLET}
        lines: list[Mark] = []
        for part, colour in colours.items():
            x, y = self._curves.of(self.tile.history, f"{part}_{self.look.measure}", pixels // 2)
            lines.append(Line(x, y, QColor(colour), 1))
        return lines

    def _draw(
        self, painter: QPainter, box: QRect, spans: tuple[Span, Span], marks: list[Mark]
    ) -> None:
        painter.save()
        painter.setClipRect(box.adjusted(0, -1, 0, 1))
        painter.translate(box.topLeft())
        page = Page(spans, box.width(), box.height(), self.devicePixelRatioF())
        for mark in marks:
            mark.paint(painter, page)
        painter.restore()


@dataclass(frozen=True)
class _Specks:
    """Some of the rows, small enough for a tile."""

    plane: Plane
    theme: Theme

    def paint(self, painter: QPainter, page: Page) -> None:
        if in_figure(painter):
            _draw_specks(painter, self, page)
        else:
            painter.drawPixmap(0, 0, _painted(self, page))


@lru_cache(maxsize=4)  # Tiles differ by a pixel.
def _painted(specks: _Specks, page: Page) -> QPixmap:
    pixmap = clear_pixmap(page.width, page.height, page.ratio)
    with QPainter(pixmap) as painter:
        _draw_specks(painter, specks, page)
    return pixmap


def _draw_specks(painter: QPainter, specks: _Specks, page: Page) -> None:
    (x, y), colours = page.pixels(*specks.plane.points), dots(specks.plane, specks.theme).colours
    rows = np.random.default_rng(0).permutation(np.flatnonzero(np.isfinite(x + y)))
    radius = page.width / 100 + (2 if len(rows) <= 16 else 0.6)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    for i in rows[: int(page.width * page.height / PIXELS_A_POINT)].tolist():
        painter.setBrush(colours[i])
        painter.drawEllipse(QPointF(x[i], y[i]), min(radius, 3.5), min(radius, 3.5))


def _fitting(painter: QPainter, room: int, full: str, brief: str) -> str:
    metrics = painter.fontMetrics()
    if metrics.horizontalAdvance(full) <= room:
        return full
    return metrics.elidedText(brief, Qt.TextElideMode.ElideRight, room)
