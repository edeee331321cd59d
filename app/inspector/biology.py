"""A nerve cell above the artificial neuron, part for part."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from ..controls.widgets import explain
from ..document import Document
from ..text import number
from ..theme import Theme

# The picture is drawn at this size, and scaled to fit.
WIDTH, HEIGHT = 380, 272
Point = tuple[float, float]
BODY: Point = 196, 54
SUM: Point = 196, 180
# Where each pair of parts stands, left to right.
PARTS = {
    38: ("Dendrites", "inputs"),
    114: ("Synapses", "weights"),
    196: ("Cell body", "sum, threshold"),
    310: ("Axon", "output"),
}
# For each input: its weight, and where its dendrite leaves the body, has a synapse and ends.
DENDRITES: tuple[tuple[float, Point, Point, Point], ...] = (
    (0.8, (186, 44), (118, 25), (52, 18)),
    (-0.6, (182, 56), (110, 58), (44, 54)),
    (0.4, (188, 65), (120, 88), (54, 89)),
)
HEBB = (
    "Hebb's rule: a synapse grows stronger when the cells on both sides of it are active together."
)


class Biology(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        pairs = "; ".join(f"{living}: {made}" for living, made in PARTS.values())
        explain(self, "A nerve cell and an artificial neuron", f"{pairs}.\n{HEBB}")

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = min(self.width() / WIDTH, self.height() / HEIGHT)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(
                (self.width() - scale * WIDTH) / 2, (self.height() - scale * HEIGHT) / 2
            )
            painter.scale(scale, scale)
            sketch = _Sketch(painter, self._document.theme)
            sketch.nerve_cell()
            sketch.neuron()
            sketch.words()


class _Sketch:
    def __init__(self, painter: QPainter, theme: Theme) -> None:
        self._painter, self._theme = painter, theme

    def nerve_cell(self) -> None:
        theme, (x, y) = self._theme, BODY
        limbs = [_limb(BODY, (x + 52, y + 3), 15, 2.2), _limb((x + 40, y + 3), (338, y), 2.2, 2.2)]
        for _, root, synapse, tip in DENDRITES:
            limbs += [_limb(root, synapse, 11, 2.6), _limb(synapse, tip, 2.6, 1.5)]
            limbs += _twigs(tip, math.pi, 21, 1.5, 2)
        limbs += [_limb(BODY, (206, 20), 13, 1.3), *_twigs((206, 20), -1.2, 10, 1.3, 1)]
        limbs += [_limb(BODY, (212, 88), 13, 1.3), *_twigs((212, 88), 1.0, 10, 1.3, 1)]
        terminals = [(366, y - 22), (372, y - 6), (370, y + 10), (362, y + 24)]
        limbs += [_limb((337, y), end, 2, 0.9) for end in terminals]
        # Outlines first and fills over them, so that the parts merge into one shape.
        for pen, brush in ((theme.accent, theme.accent), (None, theme.wash)):
            self._ink(pen, brush, 2)
            self._painter.drawEllipse(QPointF(x, y), 22, 20)
            for limb in limbs:
                self._painter.drawPolygon(limb)
            for end in terminals:
                self._painter.drawEllipse(QPointF(*end), 2.6, 2.6)
        self._disc((x - 1, y), 8, theme.accent, theme.surface)
        self._disc((x + 1, y - 1), 2.6, None, theme.accent)
        self._ink(theme.accent, theme.surface, 1)
        for left in (250, 279, 308):  # The myelin sheath.
            self._painter.drawRoundedRect(QRectF(left, y - 3 - (left - 250) / 29, 25, 12), 6, 6)
        for weight, _, (across, down), _ in DENDRITES:
            colour, size = self._signed(weight), 2.5 + 4 * abs(weight)
            knob = across - 2, down - size - 4
            fibre = QPainterPath(QPointF(*knob))
            fibre.quadTo(across - 12, knob[1] - 9, across - 34, knob[1] - 7)
            self._ink(colour, None, 1.8)
            self._painter.drawPath(fibre)
            self._disc(knob, size, None, colour)

    def neuron(self) -> None:
        theme, (x, y) = self._theme, SUM
        for index, (weight, *_) in enumerate(DENDRITES):
            down = y + 27 * (index - 1)
            self._ink(self._signed(weight), None, 1 + 3.5 * abs(weight))
            self._painter.drawLine(QPointF(38, down), QPointF(x, y))
            self._disc((38, down), 11, theme.muted, theme.surface)
            self._write((38, down), f"x{'₁₂₃'[index]}", theme.text)
            middle = (down + y) / 2
            self._ink(self._signed(weight), theme.surface, 1)
            self._painter.drawRoundedRect(QRectF(98, middle - 6.5 + 2 * (index - 1), 32, 13), 6, 6)
            self._write((114, middle + 2 * (index - 1)), number(weight), theme.text, 10)
        self._ink(theme.accent, theme.accent, 2)
        self._painter.drawLine(QPointF(x, y), QPointF(322, y))
        self._painter.drawPolygon([QPointF(328, y), QPointF(320, y - 3.5), QPointF(320, y + 3.5)])
        self._write((342, y - 1), "y", theme.text, 13)
        self._disc(SUM, 25, theme.accent, theme.wash)
        self._ink(theme.accent, None, 0.8)
        self._painter.drawLine(QPointF(x, y - 25), QPointF(x, y + 25))
        self._write((x - 11, y), "Σ", theme.text, 17)
        self._ink(theme.text, None, 1.5)
        step = ((5, 6), (12, 6), (12, -6), (19, -6))
        self._painter.drawPolyline([QPointF(x + across, y + down) for across, down in step])

    def words(self) -> None:
        theme = self._theme
        for x, (living, made) in PARTS.items():
            self._write((x, 115), living, theme.text, bold=True)
            self._write((x, 130), made, theme.muted)
        for x, weight, word in ((92, 1, "excites: weight > 0"), (218, -1, "inhibits: weight < 0")):
            self._disc((x - 9, 228), 4.5, None, self._signed(weight))
            self._write((x + 52, 228), word, theme.text)
        self._painter.setPen(QColor(theme.muted))
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        self._painter.drawText(QRectF(20, 240, WIDTH - 40, 32), flags, HEBB)

    def _signed(self, weight: float) -> str:
        return self._theme.positive if weight > 0 else self._theme.negative

    def _ink(self, pen: str | None, brush: str | None, width: float = 1.2) -> None:
        round_ = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
        self._painter.setPen(QPen(QColor(pen), width, *round_) if pen else Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(brush) if brush else Qt.BrushStyle.NoBrush)

    def _disc(self, centre: Point, radius: float, pen: str | None, brush: str) -> None:
        self._ink(pen, brush)
        self._painter.drawEllipse(QPointF(*centre), radius, radius)

    def _write(
        self, centre: Point, text: str, colour: str, size: int = 11, bold: bool = False
    ) -> None:
        font = self._painter.font()
        font.setPixelSize(size)
        font.setBold(bold)
        self._painter.setFont(font)
        self._painter.setPen(QColor(colour))
        box = QRectF(centre[0] - 70, centre[1] - 12, 140, 24)
        self._painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _limb(start: Point, end: Point, thick: float, thin: float) -> QPolygonF:
    """A gently winding branch that narrows fastest at its root. The widths are halves."""
    root, way = complex(*start), complex(*end) - complex(*start)
    normal, shares = 1j * way / abs(way), [i / 16 for i in range(17)]

    def edge(share: float, side: int) -> QPointF:
        width = thin + (thick - thin) * (1 - share) ** 2.5
        bend = 0.025 * abs(way) * math.sin(2 * math.pi * share) * (thick != thin)
        point = root + way * share + normal * (bend + side * width)
        return QPointF(point.real, point.imag)

    return QPolygonF([*(edge(s, 1) for s in shares), *(edge(s, -1) for s in reversed(shares))])


def _twigs(start: Point, angle: float, length: float, thick: float, depth: int) -> list[QPolygonF]:
    twigs = []
    for turn, share in ((-0.42, 1.0), (0.38, 0.85)) if depth else ():
        heading, reach = angle + turn, length * share
        end = start[0] + reach * math.cos(heading), start[1] + reach * math.sin(heading)
        twigs.append(_limb(start, end, thick, thick * 0.45))
        twigs += _twigs(end, heading - turn / 3, length * 0.75, thick * 0.45, depth - 1)
    return twigs
