"""What the big map shows: the network's answer, or one neuron's."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor

from ...engine.analysis.plane import Plane
from ...engine.analysis.regions import regions
from ...engine.basics import Array
from ..text import number
from ..theme import Theme, image, packed, rgb
from .axis import percent
from .legend import Entry, Key
from .marks import Dots, Line, Mark, Picture
from .ramp import Ramp

SHADES = 64
# How much of a class's colour its region takes, from doubt to certainty. Points must stand out.
TINTS = (0.06, 0.42)


def answer_marks(plane: Plane, answer: Array, theme: Theme) -> list[Mark]:
    if not plane.classes:
        return [number_mark(plane, answer[0], Ramp.signed(plane.answer_span, theme), theme)]
    if plane.is_line:
        return [_curve(plane, each, theme.class_colour(i)) for i, each in enumerate(answer)]
    found = regions(answer)
    shades = found.winners * SHADES + (found.confidence * (SHADES - 1)).astype(np.intp)
    pixels = _tints(len(answer), theme).take(shades[::-1])
    spans = np.array(plane.spans)
    x, y = spans[:, :1] + np.diff(spans) * found.borders
    return [Picture(image(pixels)), Line(x, y, QColor(theme.text), 1.3, "pairs")]


def number_mark(plane: Plane, values: Array, ramp: Ramp, theme: Theme) -> Mark:
    if plane.is_line:
        return _curve(plane, values, QColor(theme.accent))
    return Picture(image(ramp.pixels(values[::-1])))


def answer_key(plane: Plane, at: Array | None, theme: Theme) -> Key:
    """`at` is the answer under the pointer."""
    if not plane.classes:
        ramp = Ramp.signed(plane.answer_span, theme)
        key = _number_key(plane, plane.target, "" if at is None else number(at[0]), ramp, theme)
        return replace(key, below=_parts(plane, theme))
    entries = [Entry(name, theme.class_colour(i), "square") for i, name in enumerate(plane.classes)]
    if at is not None:
        entries = [replace(each, value=percent(p)) for each, p in zip(entries, at, strict=True)]
    return Key([Entry(plane.target), *entries], below=_parts(plane, theme))


def neuron_key(plane: Plane, ramp: Ramp, theme: Theme) -> Key:
    key = _number_key(plane, "output", "", ramp, theme)
    return key if plane.is_line else replace(key, below=_parts(plane, theme))


@lru_cache(maxsize=1)
def dots(plane: Plane, theme: Theme) -> Dots:
    rims = QColor(theme.surface), QColor(theme.text)
    if plane.classes:
        colours = [theme.class_colour(int(each)) for each in plane.answers]
    elif plane.is_line:
        colours = [QColor(theme.surface if each else theme.muted) for each in plane.held_out]
    else:
        colours = Ramp.signed(plane.answer_span, theme).colours(plane.answers)
        # A point that is met has the colour of the map behind it, and only a faint rim shows.
        rims = QColor(theme.text), QColor(theme.text)
        rims[0].setAlpha(70)
        rims[1].setAlpha(150)
    return Dots(plane.points, colours, plane.held_out, rims)


def _curve(plane: Plane, values: Array, colour: QColor) -> Line:
    return Line(np.linspace(*plane.spans[0], plane.shape[1]), values[0], colour, width=2.4)


@lru_cache(maxsize=2)
def _tints(classes: int, theme: Theme) -> Array:
    """(classes, SHADES) packed colours."""
    colours = np.array([rgb(theme.class_colour(i)) for i in range(classes)])[:, None]
    ground, shares = np.array(rgb(QColor(theme.zero))), np.linspace(*TINTS, SHADES)[:, None]
    return packed(ground + shares * (colours - ground))


def _number_key(plane: Plane, title: str, reading: str, ramp: Ramp, theme: Theme) -> Key:
    if plane.is_line:
        return Key([Entry("output", QColor(theme.accent), value=reading)])
    return Key([Entry(title, value=reading)], ramp)


def _parts(plane: Plane, theme: Theme) -> list[Entry]:
    parts = [Entry("train", QColor(theme.muted), "disc")]
    if plane.held_out.any():
        parts.append(Entry("validation", QColor(theme.text), "diamond"))
    return parts
