"""How each layer is drawn, and so how much of the canvas it takes."""

from enum import Enum, auto
from typing import NamedTuple

from ..basics import Extent
from ..layers.catalogue import Layer
from ..layers.dense import Dense, Input, Noise, Output
from ..layers.pictures import Convolution
from .graph import Network

Point = tuple[float, float]

UNIT_PITCH, BAR_PITCH = 46.0, 15.0
CAPTION = 13.0  # Above a unit, for a name or an activation of its own.
# A layer with more units than this is drawn as one block.
MOST_UNITS_DRAWN = 12
MOST_UNITS_COMPACT = 6  # In a compact drawing, more than so many are bars.
BLOCK_HEIGHT, COMPACT_HEIGHT = 230.0, 146.0
MAP_PITCH, SLIM_PITCH, MOST_MAP_ROWS = 36.0, 28.0, 4
# Above and below the units, for a layer's name and buttons.
MARGIN, LONE_MARGIN = 55.0, 24.0
# Well within what a file allows, since layers are also pushed aside to make room.
FARTHEST = 500_000.0


class Form(Enum):
    UNITS = auto()  # A face for each unit.
    BARS = auto()  # A bar for each unit.
    BLOCK = auto()  # Bars for a sample of the units.
    MAPS = auto()  # A picture, or feature maps.
    STRIP = auto()  # All units over all steps.
    SLIM = auto()  # A layer without weights.


class Figure(NamedTuple):
    form: Form
    width: float
    body: float  # Its height without the name and the buttons.
    span: float  # The width that its name and settings may take.


def on_canvas(point: Point) -> Point:
    x, y = (max(-FARTHEST, min(FARTHEST, float(each))) for each in point)
    return x, y


def is_compact(network: Network) -> bool:
    """Networks for pictures and sequences, and adversarial pairs, have many layers to show."""
    return any(layer.extent or isinstance(layer, Noise) for layer in network.layers)


def is_block(layer: Layer) -> bool:
    return layer.size > MOST_UNITS_DRAWN


def is_lone(layer: Layer) -> bool:
    return layer.size == 1 and isinstance(layer, Dense) and not layer.follows_data


def given(layer: Layer) -> tuple[int, Extent]:
    """The units and the extent of what it gives. An output's are those of the target."""
    if isinstance(layer, Output):
        return len(layer.answers), layer.wanted
    return layer.size, layer.extent


def figure(layer: Layer, compact: bool = False) -> Figure:
    (units, extent), span = given(layer), 84.0 if compact else 132.0
    neurons = isinstance(layer, Input | Dense)
    if not (neurons or layer.sized):
        rows = min(units, MOST_MAP_ROWS) if len(extent) == 2 else 3
        return Figure(Form.SLIM, SLIM_PITCH + 8, rows * SLIM_PITCH + 2, 92)
    if isinstance(layer, Convolution) or len(extent) == 2:
        whole = units == 1 or (layer.follows_data and units == 3)
        rows = 2 if whole else min(-(-units // 2), MOST_MAP_ROWS)
        return Figure(Form.MAPS, 2 * MAP_PITCH + 8, rows * MAP_PITCH + 2, 116)
    if not neurons or (extent and is_block(layer)):
        return Figure(Form.STRIP, 96, 96, 116)
    if is_block(layer):
        width, body = (48, COMPACT_HEIGHT) if compact else (62, BLOCK_HEIGHT)
        return Figure(Form.BLOCK, width, body, span)
    if compact and not layer.extent and units > MOST_UNITS_COMPACT:
        return Figure(Form.BARS, 62, units * BAR_PITCH + 4, 108)
    body = (layer.size - len(apart(layer))) * unit_pitch(layer)
    return Figure(Form.UNITS, 78 if extent else 50, body, 116 if extent else span)


def height(layer: Layer, compact: bool = False) -> float:
    return figure(layer, compact).body + 2 * (LONE_MARGIN if is_lone(layer) else MARGIN)


def apart(layer: Layer) -> dict[str, Point]:
    """The inputs or outputs that stand away from their card, which always keeps one."""
    if is_block(layer) or not layer.follows_data:
        return {}
    points = {unit.key: unit.position for unit in layer.special if unit.position}
    if len(points) == layer.size:
        del points[layer.units[0]]
    return points


def unit_pitch(layer: Layer) -> float:
    captioned = layer.size > 1 and any(unit.name or unit.activation for unit in layer.special)
    return UNIT_PITCH + CAPTION * captioned
