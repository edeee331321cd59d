"""Paints one filter at one place: the window on the picture, the numbers, and the feature map."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from ....engine.analysis.pictures import album
from ....engine.analysis.pictures.sliding import Slide
from ....engine.basics import Array
from ...colours import faded
from ...plots.controls import LEFT, RIGHT, small_font
from ...plots.ramp import Ramp
from ...text import decimals, number
from .easel import CENTRE, LINE, Easel, heat, over, photo, ramp_for

GAP = 26
SMALLEST_NUMBERED_CELL = 20
# Room for all the products of a 3 × 3 kernel, and so of every preset.
TERMS, SUM_LINES, WIDTH_FOR_A_LINE_LESS = 9, 3, 500
Place = tuple[int, int]


def short(value: float, places: int = 4) -> str:
    """Without zeros at its end, and with fewer places if it is large."""
    if abs(value) >= 100:
        return number(value, places)
    return decimals(value, places - (abs(value) >= 10)).rstrip("0").rstrip(".")


def _factor(value: float) -> str:
    """With a fourth place only if that makes it exact, as for 1/16."""
    return short(value, 4 if abs(value - round(value, 4)) < 1e-8 else 3)


def _tight(value: float) -> str:
    """For a narrow cell: −.24, or −1.2."""
    return short(value, 2).replace("0.", ".") if abs(value) < 1 else short(value, 1)


def _added(value: float) -> str:
    return f"{'−' if value < 0 else '+'} {_result(abs(value))}"


def _result(value: float) -> str:
    return decimals(value, 3) if abs(value) < 1e5 else number(value)


def _written(terms: list[tuple[float, float]], most_lines: int) -> str:
    """In at most so many lines. Products that find no room are added as one number."""
    words = [f"{_factor(x)} × {_factor(w)}" for x, w in terms]
    across = math.ceil(TERMS / most_lines)
    if len(words) > TERMS:
        rest = terms[TERMS - 1 :]
        words[TERMS - 1 :] = [f"{len(rest)} more ({_result(sum(x * w for x, w in rest))})"]
    lines = (" + ".join(words[i : i + across]) for i in range(0, len(words), across))
    return "\n+ ".join(lines) or "Every product is 0"


def steps(
    slide: Slide, place: Place, channel: int, sum_lines: int = SUM_LINES
) -> list[tuple[str, float]]:
    """The lines of the calculation, each with its result. The last two are the engine's own."""
    products, window, kernel = slide.products(place), slide.window(place), slide.kernel
    terms = zip(window[channel].ravel(), kernel[channel].ravel(), strict=True)
    lines = [(_written([(x, w) for x, w in terms if x and w], sum_lines), products[channel].sum())]
    if len(products) > 1:
        others = "channel" if len(products) == 2 else f"{len(products) - 1:,} channels"
        rest = _added(products.sum() - products[channel].sum())
        lines.append((f"{rest} from the other {others}", products.sum()))
    shift = _added(slide.shift)
    if slide.layer.normalised:
        biased = f"× {_result(slide.gain)} {shift}, batch norm with the bias"
    else:
        biased = f"{shift}, the bias" if slide.layer.has_bias()[slide.filter] else "No bias"
    activation = f"{slide.layer.activation.title} of that, the output"
    return [*lines, (biased, slide.sums[place]), (activation, slide.outputs[place])]


class Working:
    """After `paint`, the three boxes say where the source, the map and the kernel are."""

    def __init__(self, easel: Easel, slide: Slide, channel: int, plain: bool) -> None:
        """A `plain` source is the picture itself, and is painted as one."""
        self._easel, self.slide, self.channel = easel, slide, channel
        theme, source = easel.theme, slide.source[channel]
        self._ramps = [ramp_for(x, theme) for x in (source, slide.kernel, slide.outputs)]
        self._plain = plain
        self._source = (
            photo(album.as_pixels(source[None])) if plain else heat(source, self._ramps[0], theme)
        )
        self._map = heat(slide.outputs, self._ramps[2], theme)
        self.source_box = self.map_box = self.kernel_box = QRectF()

    def paint(self, room: QRectF, place: Place, filling: bool, edit: Callable[[int], None]) -> None:
        easel, slide = self._easel, self.slide
        sum_lines = SUM_LINES - (room.width() >= WIDTH_FOR_A_LINE_LESS)
        lines = steps(slide, place, self.channel, sum_lines)
        spare = room.height() - 3 * LINE - (len(lines) + sum_lines - 1) * (LINE + 2) - 14
        side = min((room.width() - GAP) / 2, spare / 2)
        span, onward = 2 * side + GAP, QPointF(0, side + 2 * LINE + 4)
        # Low, wide room, as on a projector, has all four in a line.
        if (abreast := min((room.width() - 3 * GAP) / 4, spare + LINE)) > side:
            side, span, onward = abreast, 4 * abreast + 3 * GAP, QPointF(2 * (abreast + GAP), 0)
        left = QRectF(room.center().x() - span / 2, room.top() + LINE, side, side)
        right, below = left.translated(side + GAP, 0), left.bottom() + max(onward.y(), LINE) + 8
        self._paint_source(left, place)
        self._paint_map(right, place, filling)
        easel.strong(QRectF(left.topRight(), right.bottomLeft()), "→", size=15)
        left, right = left.translated(onward), right.translated(onward)
        self.kernel_box = right
        easel.strong(QRectF(left.topRight(), right.bottomLeft()), "×", size=15)
        easel.text(over(left), "The window")
        self._paint_grid(
            left, slide.window(place)[self.channel], None if self._plain else self._ramps[0]
        )
        easel.frame(left, easel.theme.accent, 2)
        easel.text(over(right), "The kernel" + self._hint(right, ": click to type", "The kernel"))
        self._paint_grid(right, slide.kernel[self.channel], self._ramps[1], edit)
        self._paint_sums(QRectF(room.left(), below, room.width(), LINE + 2), lines)

    def _paint_sums(self, line: QRectF, lines: list[tuple[str, float]]) -> None:
        easel = self._easel
        for i, (words, value) in enumerate(lines):
            *above, last = words.split("\n")
            whole = QRectF(line)
            for each in above:
                easel.text(line.adjusted(2, 0, 0, 0), each, LEFT, easel.theme.text)
                line.translate(0, line.height())
            if i == len(lines) - 1:
                easel.painter.fillRect(line.adjusted(-2, 0, 2, 0), QColor(easel.theme.wash))
            easel.text(line.adjusted(2, 0, -62, 0), last, LEFT, easel.theme.text)
            easel.strong(line.adjusted(0, 0, -2, 0), f"= {_result(value)}", RIGHT)
            easel.spot(whole | line, f"{' '.join([*above, last])} = {number(value, 7)}")
            line.translate(0, line.height())

    def take_boxes(self, other: "Working") -> None:
        """So that the mouse finds its way before the next painting."""
        self.source_box, self.map_box = other.source_box, other.map_box
        self.kernel_box = other.kernel_box

    def place_at(self, point: QPointF, pressed: QPointF) -> Place | None:
        """Under a drag that began on the source or on the map."""
        if self.source_box.contains(pressed):
            at = (
                (point - self.source_box.topLeft()) * self._source.width() / self.source_box.width()
            )
            return self.slide.place_over(at.y(), at.x())
        if self.map_box.contains(pressed):
            at = (point - self.map_box.topLeft()) * self._map.width() / self.map_box.width()
            return int(at.y()), int(at.x())
        return None

    def cell(self, box: QRectF, index: int) -> QRectF:
        side = self.slide.layer.side
        (line, column), size = divmod(index, side), box.width() / side
        return QRectF(box.left() + column * size, box.top() + line * size, size, size)

    def _paint_source(self, room: QRectF, place: Place) -> None:
        easel, slide = self._easel, self.slide
        # Room for the padding, into which the window reaches.
        edge = room.width() * max(slide.layer.margins) / (max(slide.layer.seen) + slide.layer.side)
        box = easel.picture(room.adjusted(edge, edge, -edge, -edge), self._source)
        easel.text(over(room), "The mean of the channels" if slide.averaged else "What arrives")
        easel.text(self._below(room), self._hint(room, "Drag, or use the arrows"))
        self.source_box, pixel = box, box.width() / self._source.width()
        (top, left), side = slide.corner(place), slide.layer.side * pixel
        window = QRectF(box.left() + left * pixel, box.top() + top * pixel, side, side)
        easel.painter.fillRect(window, faded(easel.theme.accent, 0.25))
        easel.frame(window, "white", 3)
        easel.frame(window, easel.theme.accent, 2)

    def _paint_map(self, room: QRectF, place: Place, filling: bool) -> None:
        easel = self._easel
        self.map_box = box = easel.picture(room, self._map)
        easel.text(over(room), "The feature map")
        easel.scale(self._below(room), self._ramps[2])
        pixel = box.width() / self._map.width()
        here = QRectF(box.left() + place[1] * pixel, box.top() + place[0] * pixel, pixel, pixel)
        if filling:
            for rest in (
                QRectF(here.right(), here.top(), box.right() - here.right(), pixel + 1),
                QRectF(box.left(), here.bottom(), box.width(), box.bottom() - here.bottom()),
            ):
                easel.painter.fillRect(rest & box, QColor(easel.theme.border))
        easel.frame(here, easel.theme.surface, 3.5)
        easel.frame(here, easel.theme.accent, 2)

    def _hint(self, room: QRectF, hint: str, after: str = "") -> str:
        """Whole, or not at all."""
        return self._easel.hint(hint) if self._easel.widest([after + hint]) <= room.width() else ""

    def _below(self, room: QRectF) -> QRectF:
        return QRectF(room.left(), room.bottom() + 1, room.width(), LINE)

    def _paint_grid(
        self,
        box: QRectF,
        values: Array,
        ramp: Ramp | None,
        edit: Callable[[int], None] | None = None,
    ) -> None:
        """Without a ramp, the values are brightnesses."""
        easel, painter, flat = self._easel, self._easel.painter, values.ravel()
        greys = album.as_pixels(flat).tolist()
        colours = ramp.colours(flat) if ramp else [QColor(grey, grey, grey) for grey in greys]
        size, font = box.width() / len(values), small_font()
        font.setPixelSize(int(np.clip(size / 3.8, 8, 15)))
        painter.setFont(font)
        width = painter.fontMetrics().horizontalAdvance
        for i, (value, colour) in enumerate(zip(flat.tolist(), colours, strict=True)):
            cell = self.cell(box, i)
            painter.fillRect(cell.adjusted(0.5, 0.5, -0.5, -0.5), colour)
            if size >= SMALLEST_NUMBERED_CELL:
                dark = colour.lightness() < 125
                painter.setPen(Qt.GlobalColor.white if dark else Qt.GlobalColor.black)
                fitting = (x for x in (_factor(value), short(value, 2)) if width(x) < size - 3)
                painter.drawText(cell, CENTRE, next(fitting, _tight(value)))
            easel.spot(cell, number(value, 6), edit and partial(edit, i))
        painter.setFont(small_font())
