"""The chosen picture, with what the network makes of it."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from ....engine.analysis.pictures import album
from ....engine.analysis.pictures.lens import Lens, Verdict, verdict
from ....engine.basics import Array
from ....engine.data.splits import Part
from ...controls.widgets import STRETCH, label
from ...document import Change
from ...jobs import Task
from ...plots.controls import LEFT, Chooser, Label
from ...plots.posing import screen_only
from ..page import Desk
from .easel import LINE, heat, over, photo, ramp_for, under
from .view import NO_ROWS, PARTS, PictureView

GAP, BARS, WIDEST_NAME, MOST_RESTORED = 10, 104, 70, 8


class Stage(PictureView[Verdict]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "The chosen picture")
        self.title, self.note = label(look="title"), Label("note")
        self.explained = Chooser("Saliency of", "The class that the saliency map explains.")
        screen_only(self.explained).setFixedWidth(104)
        self.explained.activated.connect(self.redraw)
        self.lay_out([self.title, self.note, STRETCH, self.explained, self.browser()], self.easel)

    def prepare(self, change: Change) -> None:
        row, classes = self.row, self.document.model.classes
        self.title.setText("Picture" if row is None else f"Picture {row + 1:,}")
        self.note.setText("" if row is None else PARTS[Part(self.data.parts[row])])
        if Change.PROJECT in change:
            names, chosen = ["The winner", *classes], self.explained.currentIndex()
            stays = Change.OPENED not in change and 0 <= chosen < len(names)
            self.explained.offer(names, chosen if stays else 0)
            self.explained.setVisible(bool(classes) and row is not None)

    def task(self) -> Task[Verdict] | None:
        model, row, chosen = self.document.model, self.row, self.explained.currentIndex()
        if row is None:
            return None
        return lambda _: verdict(model, row, chosen - 1 if chosen > 0 else None)

    def paint(self, room: QRectF) -> None:
        easel, found = self.easel, self.found
        if (row := found.row if found else self.row) is None:
            easel.message(room, NO_ROWS)
            return
        names = min(easel.widest(self.document.model.classes), WIDEST_NAME)
        side = min((room.width() - BARS - names) / 2 - GAP, room.height() - 3 * LINE - 4)
        top = room.top() + LINE + (room.height() - side - 3 * LINE) / 2
        place, seen = QRectF(room.left(), top, side, side), photo(album.picture(self.data, row))
        easel.picture(place, seen, "Input")
        target = self.document.project.readout.truth(self.data.table.take(slice(row, row + 1)))[
            0, 0
        ]
        easel.text(under(place), f"target {self.answer_in_words(target)}", colour=self.theme.text)
        easel.spot(place.united(under(place, 1)), f"Target: {self.answer_in_words(target)}")
        if not found:
            easel.message(room.adjusted(side + GAP, 0, 0, 0), self.message)
            return
        wrong = found.probabilities is not None and found.answer != target
        said = f"output {self.answer_in_words(found.answer)}" + ", wrong" * bool(wrong)
        easel.text(under(place, 1), said, colour=self.theme.warning if wrong else self.theme.text)
        self._paint_saliency(place.translated(side + GAP, 0), found)
        if found.probabilities is not None:
            bars = room.adjusted(2 * (side + GAP), LINE, 0, 0)
            easel.text(over(bars), "Probability", LEFT)
            classes, marked = self.document.model.classes, found.explained
            easel.probabilities(bars, classes, found.probabilities, marked, self._explain)

    def _paint_saliency(self, place: QRectF, found: Verdict) -> None:
        easel, ramp = self.easel, ramp_for(found.saliency, self.theme)
        whose = "the output" if found.probabilities is None else None
        whose = whose or self.answer_in_words(found.explained)
        colours = heat(found.saliency, ramp, self.theme)
        with QPainter(colours) as painter:  # A shadow of the picture tells where the colours lie.
            painter.setOpacity(0.16)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Difference)
            # In grey, as the picture's own colours would mix into ones that the bar lacks.
            shadow = photo(album.picture(self.data, found.row))
            painter.drawImage(
                colours.rect(), shadow.convertToFormat(QImage.Format.Format_Grayscale8)
            )
        box = easel.picture(place, colours, f"Saliency of {whose}")
        easel.scale(under(place), ramp)
        easel.text(under(place, 1).adjusted(-GAP / 2, 0, GAP / 2, 0), "if a pixel brightens")
        easel.spot(
            box,
            f"The gradient of the sum of {whose} at each pixel. Brightening a blue pixel raises "
            "that sum, and brightening an orange one lowers it.",
        )

    def _explain(self, position: int) -> None:
        """A second click goes back to the winner."""
        again = self.explained.currentIndex() == position + 1
        self.explained.setCurrentIndex(0 if again else position + 1)
        self.redraw()


class Restorations(PictureView[tuple[list[int], Array]]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Originals and restorations")
        self.note = Label("note")
        header = [Label("title", "Restoring"), self.note, STRETCH, self.browser()]
        self.lay_out(header, self.easel)

    def prepare(self, change: Change) -> None:
        self.note.setText("" if self.row is None else f"from picture {self.row + 1:,} on")

    def task(self) -> Task[tuple[list[int], Array]] | None:
        if not (rows := self._rows()):
            return None
        model, originals = self.document.model, album.pictures(self.data)[rows]
        return lambda _: (rows, Lens(model).restored(originals))

    def paint(self, room: QRectF) -> None:
        easel, (rows, restored) = self.easel, self.found or (self._rows(), None)
        if not rows:
            easel.message(room, NO_ROWS)
            return
        tallest = room.height() / 2 - LINE - 3
        count = min(max(round(room.width() / (tallest + 4) + 0.3), 1), MOST_RESTORED)
        side = min((room.width() + 4) / count - 4, tallest)
        upper = QRectF(room.left(), room.top() + LINE, room.width(), side)
        lower = upper.translated(0, side + LINE + 5)
        easel.text(over(upper), "Target: the original", LEFT)
        easel.text(over(lower), "Output: its restoration", LEFT)
        for i, row in enumerate(rows[:count]):
            place = QRectF(upper.left() + i * (side + 4), upper.top(), side, side)
            box = easel.picture(place, photo(album.picture(self.data, row)))
            easel.spot(box, f"Picture {row + 1:,}", partial(self.document.choose_row, row))
            if not i:
                easel.frame(box, self.theme.accent, 2)
            if restored is not None:
                easel.picture(place.translated(0, lower.top() - upper.top()), photo(restored[i]))
        easel.message(lower, self.message)

    def _rows(self) -> list[int]:
        return (
            [] if self.row is None else album.onward(self.data, self.row)[:MOST_RESTORED].tolist()
        )
