"""A kernel that slides over the picture, and can be typed."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit

from ....engine.analysis.pictures import album, kernels
from ....engine.analysis.pictures.sliding import Slide, slide
from ....engine.basics import Refusal
from ....engine.layers.pictures import Convolution
from ...controls.fields import Switch
from ...controls.widgets import STRETCH, button, explain, holding, row
from ...document import Change, Selection
from ...jobs import Task
from ...plots.controls import Chooser, Label
from ...text import typed_number
from ..page import Desk
from . import kernel_edits
from .easel import LINE, heat, photo, ramp_for
from .view import PictureView
from .working import Working

# The window lingers where it covers something, and hurries over what is blank.
TICK, BLANK_PLACES_A_TICK, MOST_TICKS = 70, 6, 500
PRESETS_A_LINE, MARGINS = 3, 10
Key = Qt.Key
ARROWS = {Key.Key_Left: (0, -1), Key.Key_Right: (0, 1), Key.Key_Up: (-1, 0), Key.Key_Down: (1, 0)}
NO_CONVOLUTION = (
    "No picture reaches a convolution yet. Choose a kernel, and a convolution with it is put "
    "behind the inputs."
)


class KernelView(PictureView[Slide]):
    follows = PictureView.follows | Change.SELECTION

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Sliding kernel")
        self.working: Working | None = None
        self.place: tuple[int, int] | None = None  # None is where the filter responds most.
        self._convolutions: list[Convolution] = []
        self._selection, self._filling, self._cell = Selection(), False, 0
        self._pressed = QPointF()
        self._timer = QTimer(self, interval=TICK)
        self._timer.timeout.connect(self._advance)
        self.layers = Chooser("Layer", "The convolution that is shown.")
        self.filters = Chooser("Filter", "The filter that is shown.")
        self.channels = Chooser("Channel", "The arriving channel whose numbers are shown.")
        for chooser, width in ((self.layers, 112), (self.filters, 82), (self.channels, 94)):
            chooser.setFixedWidth(width)
            chooser.activated.connect(lambda: self.refresh(Change.PROJECT))
        self.slider = button("Slide the kernel", "Moves it over the picture, and fills in the map.")
        self.slider.setCheckable(True)
        self.slider.toggled.connect(self._slide)
        self.frozen = Switch(self.freeze, "Frozen")
        explain(self.frozen, "Frozen", "Keeps training from changing this typed kernel.")
        self.forgetter = button("Forget", "Gives the filter random weights again.", self.forget)
        self.forgetter.setObjectName("link")
        self.presets, self._grid = {}, QGridLayout()
        self._grid.setSpacing(4)
        for name in kernels.PRESETS:
            help = "Types this kernel. A larger one gets it in its middle, with zeros around."
            self.presets[name] = button(name, help, partial(self.use_preset, name))
            self.presets[name].setStyleSheet("padding-left: 4px; padding-right: 4px")
        self._arrange_presets(PRESETS_A_LINE)
        self.typed = holding(row(self.frozen, self.forgetter, spacing=2))
        self._tools = holding(row(self.slider, STRETCH, self.typed))
        self._tools.setFixedHeight(26)
        self.editor = QLineEdit(self.easel, alignment=Qt.AlignmentFlag.AlignCenter)
        self.editor.hide()
        explain(
            self.editor, "Kernel weight", "Enter sets it, Tab goes on to the next, Esc leaves it."
        )
        self.editor.installEventFilter(self)
        self.easel.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.easel.pressed.connect(self._press)
        self.easel.dragged.connect(self._drag)
        self._title = Label("title", "Kernels")
        header = [self._title, self.layers, self.filters, self.channels, STRETCH, self.browser()]
        self.lay_out(header, self.easel, self._tools, self._grid)

    @property
    def layer(self) -> Convolution | None:
        return self._convolutions[self.layers.currentIndex()] if self._convolutions else None

    def use_preset(self, name: str) -> None:
        self._commit()
        values, filter = kernels.PRESETS[name], self.filters.currentIndex()
        if self.layer:
            kernel_edits.type_kernel(self.document, self.layer, filter, values)
        else:
            kernel_edits.add_convolution(self.document, values)

    def freeze(self, frozen: bool | None = None) -> None:
        """None turns it round."""
        if (layer := self.layer) and (filter := self.filters.currentIndex()) in layer.kernels:
            frozen = not layer.kernels[filter].frozen if frozen is None else frozen
            kernel_edits.freeze(self.document, layer, filter, frozen)

    def forget(self) -> None:
        if self.layer:
            kernel_edits.forget(self.document, self.layer, self.filters.currentIndex())

    def edit_cell(self, index: int = 0) -> None:
        if not (working := self.working):
            return
        kernel = working.slide.kernel[working.channel]
        self._cell = index % kernel.size
        cell = working.cell(working.kernel_box, self._cell)
        box = QRectF(0, 0, max(cell.width(), 64), max(cell.height(), 24))
        box.moveCenter(cell.center())
        box.moveRight(min(box.right(), self.easel.width()))
        self.editor.setGeometry(box.toRect())
        self.editor.setText(f"{kernel.flat[self._cell]:.4g}")
        self.editor.selectAll()
        self.editor.show()
        self.editor.setFocus()

    def prepare(self, change: Change) -> None:
        if not change & (Change.PROJECT | Change.SELECTION):
            return
        self._convolutions = found = kernels.convolutions(self.document.project.network)
        selection, at, filter = self.document.selection, self.layers.currentIndex(), None
        if selection != self._selection:
            at = next((i for i, x in enumerate(found) if x.id in selection.layers), at)
            filter = selection.neuron
        self._selection = selection
        _offer(self.layers, [layer.name for layer in found], at)
        for control in (self.layers, self.filters, self._tools):
            control.setVisible(bool(found))
        self._title.setVisible(not found)
        if layer := self.layer:
            at = self.filters.currentIndex()
            if filter and filter.layer == layer.id:
                at = layer.units.index(filter.key)
            _offer(self.filters, [f"Filter {i + 1}" for i in range(layer.size)], at)
            kernel = layer.kernels.get(self.filters.currentIndex())
            self.typed.setVisible(kernel is not None)
            self.frozen.show_value(bool(kernel and kernel.frozen))

    def task(self) -> Task[Slide] | None:
        if not self.layer:
            return None
        facts = self.document.model, self.row, self.layer.id, self.filters.currentIndex()
        return lambda _: slide(*facts)

    def present(self) -> None:
        found, before = self.found, self.working
        self.channels.setVisible(bool(found and len(found.source) > 1))
        if not found:
            self.working = None
            self.editor.hide()
            self.slider.setChecked(False)
            return
        inputs = self.document.project.network.input
        plain = (found.layer.takes, found.layer.seen) == (inputs.units, inputs.extent)
        plain &= 0 <= found.source.min() <= found.source.max() <= 1
        names = [f"Channel {i + 1}" for i in range(len(found.source))]
        names = [name.capitalize() for name in inputs.units] if plain else names
        _offer(self.channels, names[: len(found.source)], self.channels.currentIndex())
        self.working = Working(self.easel, found, self.channels.currentIndex(), plain)
        if before:
            self.working.take_boxes(before)
        if self.place is None or (before and before.slide.layer.extent != found.layer.extent):
            self.place = found.strongest

    def paint(self, room: QRectF) -> None:
        if self.working and self.place:
            place = self.working.slide.within(self.place)
            self.working.paint(room, place, self._filling, self.edit_cell)
        elif self.layer:
            self.easel.message(room, self.message)
        else:
            self._paint_previews(room)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (way := ARROWS.get(Key(event.key()))) and self.place:
            self._put((self.place[0] + way[0], self.place[1] + way[1]))
        elif event.key() in (Key.Key_Return, Key.Key_Enter, Key.Key_F2):
            self.edit_cell()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self._commit()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            key = Key(event.key())
            if key == Key.Key_Escape:
                self.editor.setModified(False)
            elif key not in (Key.Key_Return, Key.Key_Enter, Key.Key_Tab, Key.Key_Backtab):
                return False
            self.easel.setFocus()
            self._commit()
            if key in (Key.Key_Tab, Key.Key_Backtab):
                self.edit_cell(self._cell + (1 if key == Key.Key_Tab else -1))
            return True
        return False

    def hideEvent(self, event: QHideEvent) -> None:
        self.slider.setChecked(False)
        super().hideEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the presets fit in one line, the pictures get the other's height."""
        super().resizeEvent(event)
        line = sum(each.sizeHint().width() + self._grid.spacing() for each in self.presets.values())
        fits = line + MARGINS <= self.width()
        self._arrange_presets(len(self.presets) if fits else PRESETS_A_LINE)

    def _arrange_presets(self, across: int) -> None:
        for i, each in enumerate(self.presets.values()):
            self._grid.removeWidget(each)
            self._grid.addWidget(each, *divmod(i, across))

    def _commit(self) -> None:
        changed, working, layer = self.editor.isModified(), self.working, self.layer
        self.editor.setModified(False)
        self.editor.hide()
        if not (changed and working and layer):
            return
        filter = self.filters.currentIndex()
        kernel = kernels.kernel_of(layer, self.document.run.weights, filter)
        values = kernel[min(working.channel, len(kernel) - 1)]
        try:
            values.flat[self._cell] = typed_number(self.editor.text())
        except Refusal as refusal:
            self.document.refuse(refusal)
        else:
            kernel_edits.type_kernel(self.document, layer, filter, values)

    def _paint_previews(self, room: QRectF) -> None:
        easel, picture = self.easel, album.picture(self.data, self.row)
        easel.message(QRectF(room.left(), room.top(), room.width(), 56), NO_CONVOLUTION)
        side = min(room.width() / 3 - 8, (room.height() - 56) / 3 - LINE - 8)
        first = QRectF(room.center().x() - side / 2, room.top() + 56 + LINE, side, side)
        easel.picture(first, photo(picture), "Input")
        for i, (name, values) in enumerate(kernels.previews(picture).items()):
            place = first.translated((i % 3 - 1) * (side + 10), (i // 3 + 1) * (side + LINE + 8))
            easel.picture(place, heat(values, ramp_for(values, self.theme), self.theme), name)
            easel.spot(
                place, "Adds a convolution with this kernel.", partial(self.use_preset, name)
            )

    def _press(self, point: QPointF) -> None:
        self._pressed = point
        self._drag(point)

    def _drag(self, point: QPointF) -> None:
        if self.working and (place := self.working.place_at(point, self._pressed)):
            self._put(place)

    def _put(self, place: tuple[int, int]) -> None:
        self.slider.setChecked(False)
        if self.found:
            self.place, self._filling = self.found.within(place), False
            self.easel.update()

    def _slide(self, on: bool) -> None:
        if on and not self._filling:
            self.place, self._filling = (0, 0), True
        if on:
            self._timer.start()
        else:
            self._timer.stop()

    def _advance(self) -> None:
        if not (self.found and self.place):
            return
        found, place = self.found, self.found.within(self.place)
        hurry = 1 if np.any(found.window(place)) else BLANK_PLACES_A_TICK
        self.place = found.after(place, hurry * (1 + found.outputs.size // (2 * MOST_TICKS)))
        if self.place <= place:
            self._put(found.strongest)
        self.easel.update()


def _offer(chooser: Chooser, names: list[str], index: int) -> None:
    chooser.offer(names, index if 0 <= index < len(names) else 0)
