"""Layer after layer as pictures: weights, kernels and feature maps."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage

from ....engine.analysis.pictures import album
from ....engine.analysis.pictures import features as analysis
from ....engine.analysis.pictures.features import Features
from ....engine.basics import counted
from ....engine.layers.pictures import Convolution
from ....engine.network.links import Neuron
from ...colours import faded
from ...controls.widgets import STRETCH
from ...document import Change, Selection
from ...jobs import Task
from ...plots.controls import LEFT, Chooser, Label
from ...plots.ramp import Ramp
from ...text import number
from ...theme import Theme
from ..page import Desk
from .easel import LINE, heat, photo, ramp_for
from .view import PictureView

# Units of each layer: among all layers, and when it is shown alone.
MOST_AMONG_ALL, MOST_ALONE = 16, 256
GAP, METER, SCALE_WIDTH = 4, 6, 120
USUAL_WIDTH = 380


@dataclass(frozen=True, eq=False)
class Section:
    """One layer, ready to paint."""

    features: Features
    tiles: list[QImage]
    kernels: list[QImage]
    ramp: Ramp | None  # Of the tiles.
    kernel_ramp: Ramp | None
    notes: list[str]


def _section(features: Features, theme: Theme) -> Section:
    layer, outputs = features.layer, features.outputs
    weights, weight_ramp = _weights(features, theme)
    colours = ", in colour: grey is 0" * features.coloured
    if layer.follows_data and outputs.ndim == 3:
        return Section(features, [photo(album.as_pixels(outputs))], [], None, None, [])
    if outputs.ndim == 3:
        ramp, notes = ramp_for(outputs, theme), []
        if isinstance(layer, Convolution):
            own, dense = analysis.weight_counts(layer)
            notes = [
                f"Each kernel over its feature map{colours}",
                f"{counted(own, 'weight')}. A dense layer would need {dense:,}.",
            ]
        maps = [heat(each, ramp, theme) for each in outputs]
        return Section(features, maps, weights, ramp, weight_ramp, notes)
    if weights:
        notes = [f"Each unit's weights{colours}. The bar is its output."]
        return Section(features, weights, [], weight_ramp, None, notes)
    if features.favourites is None:
        return Section(features, [], [], None, None, [])
    notes = ["The mean of each unit's favourite pictures, over its output."]
    return Section(features, [*map(photo, features.favourites)], [], None, None, notes)


def _weights(features: Features, theme: Theme) -> tuple[list[QImage], Ramp | None]:
    if (weights := features.weights) is None:
        return [], None
    ramp = ramp_for(weights, theme)
    if features.coloured:
        return [*map(photo, album.as_pixels((weights / ramp.span[1] + 1) / 2))], None
    return [heat(each, ramp, theme) for each in analysis.mosaics(weights)], ramp


class FeaturesView(PictureView[list[Section]]):
    follows = PictureView.follows | Change.SELECTION
    rest = 200

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Features")
        self.layers = Chooser("Layer", "Shows one layer large. It follows the canvas's selection.")
        self.layers.setFixedWidth(150)
        self.layers.activated.connect(self._select)
        self._ids: list[int | None] = [None]
        header = [Label("title", "Features"), STRETCH, self.layers, self.browser()]
        self.lay_out(header, self.scrolling())

    def prepare(self, change: Change) -> None:
        if Change.THEME in change and self.found:
            self.found = [_section(each.features, self.theme) for each in self.found]
        if change & (Change.PROJECT | Change.SELECTION):
            layers, chosen = analysis.showable(self.document.project.network), 0
            self._ids = [None, *(layer.id for layer in layers)]
            if len(selected := self.document.selection.layers & {*self._ids}) == 1:
                chosen = self._ids.index(*selected)
            self.layers.offer(["All layers", *(layer.name for layer in layers)], chosen)

    def task(self) -> Task[list[Section]]:
        model, row, theme = self.document.model, self.row, self.theme
        only = self._ids[self.layers.currentIndex()]
        most = MOST_AMONG_ALL if only is None else MOST_ALONE
        return lambda _: [_section(x, theme) for x in analysis.features(model, row, only, most)]

    def paint(self, room: QRectF) -> None:
        top = room.top()
        for section in self.found or ():
            top = self._paint_section(QRectF(room.left(), top, room.width(), 0), section) + 8
        if not self.found:
            unreached = "No picture reaches this layer yet." if self.found == [] else ""
            self.easel.message(room, self.message or unreached)
        self.easel.setMinimumHeight(int(top))

    def _paint_section(self, room: QRectF, section: Section) -> float:
        """Gives its lower edge."""
        easel, layer, count = self.easel, section.features.layer, len(section.tiles)
        line = QRectF(room.left(), room.top(), room.width(), LINE + 2)
        shown = len(section.features.outputs)
        part = f", the first {shown}" if shown < layer.size and not layer.follows_data else ""
        size = layer.shape if layer.extent else counted(layer.size, "unit")
        easel.strong(line.adjusted(0, 0, -SCALE_WIDTH - 6, 0), f"{layer.name} · {size}{part}", LEFT)
        easel.spot(line, "Shows this layer alone, or all again.", partial(self._toggle, layer.id))
        scale = line.adjusted(line.width() - SCALE_WIDTH, 0, 0, 0)
        if section.ramp:
            easel.scale(scale, section.ramp, "maps" if section.kernels else "")
        if section.kernel_ramp:
            easel.scale(
                scale.translated(0, LINE).adjusted(-22, 0, 0, 0), section.kernel_ramp, "kernels"
            )
        for i, note in enumerate(section.notes, 1):
            easel.text(line.translated(0, i * LINE), note, LEFT)
        top = line.bottom() + len(section.notes) * LINE + 2
        alone = len(self.found or ()) == 1
        few = count <= (10 if section.features.outputs.ndim == 1 else 5)
        across = min(max(math.ceil(math.sqrt(count * 0.8)), 2), 8) if alone else 5 if few else 8
        if few and not alone:  # In a wide view, one picture must not push the layers out of sight.
            across = max(across, int(across * room.width() / USUAL_WIDTH))
        side = (room.width() + GAP) / across - GAP
        kernel = side * (0.6 if alone else 0.8) if section.kernels else 0
        height = side + (kernel + 2 if kernel else METER * (section.features.outputs.ndim == 1))
        visible = easel.sight
        for unit in range(count):
            down, right = divmod(unit, across)
            x, y = room.left() + right * (side + GAP), top + down * (height + GAP + 1)
            if visible.intersects(cell := QRectF(x, y, side, height)):
                self._paint_unit(cell, kernel, section, unit)
        return top + math.ceil(count / across) * (height + GAP + 1)

    def _paint_unit(self, cell: QRectF, kernel: float, section: Section, unit: int) -> None:
        easel, layer, outputs = self.easel, section.features.layer, section.features.outputs
        place = QRectF(cell.left(), cell.top(), cell.width(), cell.width())
        if kernel:
            easel.picture(
                QRectF(cell.left(), cell.top(), cell.width(), kernel), section.kernels[unit]
            )
            place.moveBottom(cell.bottom())
        box, help = easel.picture(place, section.tiles[unit]), layer.name
        if outputs.ndim == 1:
            share = outputs[unit] / max(np.abs(outputs).max(), 1)
            meter = QRectF(place.left(), place.bottom() + 2, place.width(), METER - 2)
            easel.painter.fillRect(meter, faded(self.theme.border, 0.5))
            meter.setWidth(meter.width() * abs(share))
            easel.painter.fillRect(meter, QColor(self.theme.signed_colour(np.sign(share))))
            if layer.follows_data:
                name = layer.units[unit].rpartition(" = ")[2]
                easel.badge(place, name)
            help = f"{layer.unit_name(unit)} gives {number(outputs[unit])}"
        elif not layer.follows_data:
            help = layer.unit_name(unit)
        if not (layer.sized or outputs.ndim == 1):
            easel.spot(cell, help, partial(self._toggle, layer.id))
            return
        neuron = Neuron(layer.id, layer.units[unit])
        easel.spot(cell, help, partial(self.document.select, Selection.of_neuron(neuron)))
        if self.document.selection.neuron == neuron:
            easel.frame(box, self.theme.accent, 2)

    def _toggle(self, id: int) -> None:
        self._select(
            0 if self.layers.currentIndex() or id not in self._ids else self._ids.index(id)
        )

    def _select(self, index: int) -> None:
        id = self._ids[index]
        self.document.select(Selection(layers=frozenset(() if id is None else {id})))
