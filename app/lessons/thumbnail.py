"""A lesson's picture: the data of a telling step, and beside that its network."""

from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPolygonF

from ...engine.basics import Array
from ...engine.data.dataset import Dataset
from ...engine.data.table import Column, Table
from ...engine.lessons import course
from ...engine.lessons.handout import Handout
from ...engine.lessons.moves import after
from ...engine.network.graph import Network
from ...engine.network.links import Neuron, Place
from ...engine.network.weights import value_at
from ...engine.project.model import Model
from ..canvas.paint import font, pen
from ..colours import faded
from ..theme import Theme, image, packed, rgb
from .digit_covers import draw_digits

SIZE, SHARPNESS = QSize(120, 64), 2
DATA, NETWORK = QRectF(9, 10, 44, 44), QRectF(66, 8, 45, 48)
ALONE = QRectF(22, 8, 73, 48)
MOST_POINTS, MOST_UNITS = 160, 6
REGION_SIDE, REGION_MARGIN = 112, 6
# The step, from 0, that tells a lesson from its neighbours. For the others it is the first.
COVERS = {
    "gates": 1,
    "tie": 2,
    "bias": 3,
    "one-mistake": 1,
    "convergence": 4,
    "xor-by-hand": 3,
    "categories": 1,
    "depth": 3,
    "activations": 5,
    "overfitting": 2,
}


@cache
def thumbnail(name: str, theme: Theme) -> QImage:
    """May be drawn in any thread."""
    handout = course.load(course.PREFIX + name)
    picture = QImage(SIZE * SHARPNESS, QImage.Format.Format_ARGB32_Premultiplied)
    picture.setDevicePixelRatio(SHARPNESS)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        if "mnist" in handout.lesson.steps[0].start:
            draw_digits(painter, name, theme)
        else:
            _step(painter, handout, COVERS.get(name, 0), theme)
    return picture


def _step(painter: QPainter, handout: Handout, index: int, theme: Theme) -> None:
    project, solution = handout.blueprint(index), handout.lesson.steps[index].solution
    data, solved, box = project.data, None, NETWORK
    if data.origin.handmade:  # Only these are small enough to solve while the user waits.
        solved = after(handout.opening(index), solution)
    if data.table.rows > 1:
        if solved:
            _regions(painter, solved, theme)
        _data(painter, data, theme)
    elif any(move.trains for move in solution):
        painter.setFont(font(15))
        painter.setPen(QColor(theme.accent))
        painter.drawText(DATA.adjusted(-6, 0, 6, 0), Qt.AlignmentFlag.AlignCenter, "✗ → ✓")
    else:
        box = ALONE
    _network(painter, (solved.project if solved else project).network, solved, box, theme)


def _regions(painter: QPainter, model: Model, theme: Theme) -> None:
    """Each class's colour, where the network answers with it."""
    data = model.project.data
    inputs = [data.table[name] for name in data.recipe.inputs if name in data.table]
    if not (model.project.readout.classifies and len(inputs) == len(data.recipe.inputs) <= 2):
        return
    reach = REGION_MARGIN / DATA.width()
    shares, columns = np.linspace(-reach, 1 + reach, REGION_SIDE), []
    for column, share in zip(inputs, np.meshgrid(shares, shares[::-1]), strict=False):
        values = column.values.min() + np.ptp(column.values) * share.ravel()
        values = values.round() if column.labels else values
        columns.append(Column(column.name, column.type, values, column.labels))
    answers = model.predictions(Table(tuple(columns))).answers[0].astype(int)
    inks = np.array([rgb(theme.class_colour(each)) for each in range(answers.max() + 1)])
    tints = 0.3 * inks[answers] + 0.7 * np.array(rgb(QColor(theme.window)))
    area = DATA.adjusted(-REGION_MARGIN, -REGION_MARGIN, REGION_MARGIN, REGION_MARGIN)
    painter.drawImage(area, image(packed(tints.reshape(REGION_SIDE, REGION_SIDE, -1))))


def _data(painter: QPainter, data: Dataset, theme: Theme) -> None:
    table, target = data.table, data.table[data.recipe.targets[0]]
    inputs = [table[name] for name in data.recipe.inputs if name in table]
    if data.subject == "text":
        letters = map(inputs[0].text, inputs[0].values[0, :22])
        text = "".join(each if len(each) == 1 else " " for each in letters)  # Blanks have names.
        painter.setFont(font(9))
        painter.setPen(QColor(theme.text))
        painter.drawText(DATA.adjusted(-2, -3, 6, 3), Qt.TextFlag.TextWordWrap, text)
    elif data.subject in ("forecast", "sequences"):
        series = target.values if data.subject == "forecast" else inputs[0].values[:3].ravel()
        series = series[:60]
        painter.setPen(pen(theme.positive, 1.2))
        painter.drawPolyline(QPolygonF(_places(np.arange(len(series)), series)))
    elif inputs and all(each.values.ndim == 1 for each in inputs):
        up = inputs[1] if len(inputs) > 1 else target
        rows = np.linspace(0, table.rows - 1, min(table.rows, MOST_POINTS)).astype(int)
        classes = data.recipe.task == "classification"
        ranks = np.unique(target.values, return_inverse=True)[1]
        radius = 4.5 if len(rows) <= 8 else 2.2 if len(rows) <= 50 else 1.4
        painter.setPen(Qt.PenStyle.NoPen)
        for row, at in zip(rows, _places(inputs[0].values[rows], up.values[rows]), strict=True):
            painter.setBrush(theme.class_colour(int(ranks[row]) if classes else 1))
            painter.drawEllipse(at, radius, radius)


def _places(across: Array, up: Array) -> list[QPointF]:
    def shares(values: Array) -> Array:
        values = np.nan_to_num(values)
        span = np.ptp(values)
        return np.asarray((values - values.min()) / span if span else np.full(len(values), 0.5))

    return [
        QPointF(DATA.left() + x * DATA.width(), DATA.bottom() - y * DATA.height())
        for x, y in zip(shares(across), shares(up), strict=True)
    ]


def _network(
    painter: QPainter, network: Network, solved: Model | None, box: QRectF, theme: Theme
) -> None:
    layers = network.in_order()
    units: dict[int, dict[Neuron, QPointF]] = {}
    for x, layer in zip(np.linspace(box.left() + 3, box.right(), len(layers)), layers, strict=True):
        count = min(layer.size, MOST_UNITS)
        gap = min(box.height() / max(count, 1), 16)
        heights = box.center().y() + gap * (np.arange(count) - (count - 1) / 2)
        keys = layer.units or tuple(map(str, range(count)))
        units[layer.id] = {
            Neuron(layer.id, key): QPointF(x, y) for key, y in zip(keys, heights, strict=False)
        }
    faint = pen(faded(theme.muted, 0.47), 0.6)
    for link in network.links:
        for source, start in units[link.source].items():
            for target, end in units[link.target].items():
                weight = solved and value_at(solved.run.weights, network, Place(target, source))
                ink = theme.negative if weight and weight < 0 else theme.positive
                painter.setPen(pen(ink, min(0.6 + 0.7 * abs(weight), 2)) if weight else faint)
                painter.drawLine(start, end)
    radius = 3.2 if len(layers) <= 3 else 2.4 if len(layers) <= 5 else 1.7
    painter.setPen(pen(theme.accent, 1))
    painter.setBrush(QColor(theme.surface))
    for centres in units.values():
        for centre in centres.values():
            painter.drawEllipse(centre, radius, radius)
