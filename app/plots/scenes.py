"""What the big map shows: the network's answer, or one neuron's."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor

from ...engine.analysis.plane import Plane
from ...engine.analysis.regions import regions
from ...engine.analysis.scales import Span, about_zero, signed
from ...engine.basics import Array
from ..text import number
from ..theme import Theme, image, packed, rgb
from .axis import Scale, percent
from .legend import Entry, Key
from .marks import Dots, Line, Mark, Picture

SHADES = 64
# How much of a class's colour its region takes, from doubt to certainty. Points must stand out.
TINTS = (0.06, 0.5)


@dataclass(frozen=True)
class Scene:
    marks: list[Mark]
    key: Key
    up: Scale | None = None  # Where it is not the plane's own; the points then have no place.


def answer_scene(plane: Plane, answer: Array | None, at: Array | None, theme: Theme) -> Scene:
    """`at` is the answer under the pointer."""
    if plane.classes:
        marks = [] if answer is None else _class_marks(plane, answer, theme)
        return Scene(marks, _class_key(plane, at, theme))
    marks = [] if answer is None else [_number_mark(plane, answer[0], plane.answer_span, theme)]
    reading = "" if at is None else number(at[0])
    if plane.is_line:
        curve = Entry("output", QColor(theme.accent), value=reading)
        return Scene(marks, Key([curve], below=_parts(plane, theme)))
    title = Entry(plane.target, value=reading)
    return Scene(marks, Key([title], plane.answer_span, _parts(plane, theme)))


def neuron_scene(plane: Plane, response: Array, theme: Theme) -> Scene:
    span = about_zero(response, least=1)
    marks = [_number_mark(plane, response, span, theme)]
    if plane.is_line:
        return Scene(marks, Key([Entry("output", QColor(theme.accent))]), Scale("output", span))
    return Scene(marks, Key([Entry("neuron's output")], span, _parts(plane, theme)))


@lru_cache(maxsize=1)
def dots(plane: Plane, theme: Theme) -> Dots:
    rim = QColor(theme.surface)
    if plane.classes:
        # A class that only validation rows have is unknown to the model.
        colours = [
            theme.class_colour(int(each)) if each >= 0 else QColor(theme.muted)
            for each in plane.answers
        ]
    elif plane.is_line:
        colours = [QColor(theme.surface if each else theme.muted) for each in plane.held_out]
    else:
        colours = [theme.signed_colour(each) for each in signed(plane.answers, plane.answer_span)]
        # A point that is met has the colour of the map behind it, and only its rim shows.
        rim = QColor(theme.muted)
    return Dots(plane.points, colours, plane.held_out, (rim, QColor(theme.text)))


def _curve(plane: Plane, values: Array, colour: QColor) -> Line:
    return Line(np.linspace(*plane.spans[0], plane.shape[1]), values[0], colour, width=2.4)


def _number_mark(plane: Plane, values: Array, span: Span, theme: Theme) -> Mark:
    if plane.is_line:
        return _curve(plane, values, QColor(theme.accent))
    return Picture(theme.signed_image(signed(values[::-1], span)))


def _class_marks(plane: Plane, probabilities: Array, theme: Theme) -> list[Mark]:
    if plane.is_line:
        return [_curve(plane, each, theme.class_colour(i)) for i, each in enumerate(probabilities)]
    found = regions(probabilities)
    shades = found.winners * SHADES + (found.confidence * (SHADES - 1)).astype(np.intp)
    pixels = _tints(len(probabilities), theme).take(shades[::-1])
    x, y = (
        low + (high - low) * each
        for (low, high), each in zip(plane.spans, found.borders, strict=True)
    )
    return [Picture(image(pixels)), Line(x, y, QColor(theme.text), 1.3, "pairs")]


@lru_cache(maxsize=2)
def _tints(classes: int, theme: Theme) -> Array:
    """(classes, SHADES) packed colours."""
    colours = np.array([rgb(theme.class_colour(i)) for i in range(classes)])[:, None]
    ground, shares = np.array(rgb(QColor(theme.zero))), np.linspace(*TINTS, SHADES)[:, None]
    return packed(ground + shares * (colours - ground))


def _class_key(plane: Plane, at: Array | None, theme: Theme) -> Key:
    entries = [Entry(name, theme.class_colour(i), "square") for i, name in enumerate(plane.classes)]
    if at is not None:
        entries = [replace(each, value=percent(p)) for each, p in zip(entries, at, strict=True)]
    return Key([Entry(plane.target), *entries], below=[Entry(""), *_parts(plane, theme)])


def _parts(plane: Plane, theme: Theme) -> list[Entry]:
    parts = [Entry("train", QColor(theme.muted), "disc")]
    if plane.held_out.any():
        parts.append(Entry("validation", QColor(theme.text), "diamond"))
    return parts
