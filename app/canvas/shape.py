"""Where the parts of a layer lie around its centre."""

from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ...engine.basics import Array
from ...engine.layers.dense import Layer
from ...engine.network.layout import COLUMN_PITCH, UNIT_PITCH, body_height, is_block

FACE = 36.0
PORT_RADIUS = 7.0
# A block stands for its units by an even sample of them, in rows above and below its size.
BLOCK_ROWS = 10
ROW_PITCH = 16.0


class Part(Enum):
    BODY = auto()
    UNIT = auto()
    PORT = auto()
    MINUS = auto()
    PLUS = auto()
    PROBLEM = auto()


class Shape:
    """`shown` holds the positions of the units that are drawn; other lists run beside it."""

    def __init__(self, layer: Layer) -> None:
        self.is_block = is_block(layer)
        width, height = FACE + (26 if self.is_block else 14), body_height(layer) + 6
        self.card = card = QRectF(-width / 2, -height / 2, width, height)
        self.header = QRectF(4 - COLUMN_PITCH / 2, card.top() - 38, COLUMN_PITCH - 8, 34)
        self.port = QPointF(card.right() + 2, 0)
        self.minus = QRectF(-25, card.bottom() + 6, 25, 21)
        self.plus = self.minus.translated(25, 0)
        self.foot = (card if layer.follows_data else self.plus).bottom()
        if self.is_block:
            self._lay_out_rows(layer)
        else:
            self._lay_out_faces(layer)
        self.heights = np.array([unit.center().y() for unit in self.units])

    def _lay_out_faces(self, layer: Layer) -> None:
        self.shown: Array = np.arange(layer.size)
        tops = (self.shown - layer.size / 2) * UNIT_PITCH + (3 if layer.bias else 5)
        self.units = [QRectF(-FACE / 2, top, FACE, FACE) for top in tops]
        bars = [QRectF(unit.left(), unit.bottom() + 2, FACE, 4) for unit in self.units]
        self.biases = bars if layer.bias else []

    def _lay_out_rows(self, layer: Layer) -> None:
        self.shown = np.linspace(0, layer.size - 1, BLOCK_ROWS).round().astype(int)
        upper = self.card.top() + 14 + ROW_PITCH * np.arange(BLOCK_ROWS // 2)
        self.units = [QRectF(-22, y - 4, 44, 8) for y in (*upper, *-upper[::-1])]
        self.biases = self.units if layer.bias else []

    def row_at(self, y: float) -> int | None:
        """Which of the drawn units, with its bias, stands at this height."""
        row = int(np.abs(self.heights - y).argmin())
        reach = ROW_PITCH / 2 if self.is_block else UNIT_PITCH / 2 + 2
        return row if abs(self.heights[row] - y) <= reach else None
