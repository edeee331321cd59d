"""Generated pictures beside real ones."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ....engine.analysis.adversaries import as_pictures, contact_sheet, real_pictures
from ....engine.basics import Array
from ...controls.widgets import column, explain
from ...document import Change, Document
from ...plots.chart import draw_message
from ...plots.controls import LEFT, Label, small_font
from ...plots.posing import draw_image
from ...theme import image, packed
from ..page import Desk
from .forging import ForgingView

LINES, MOST_COLUMNS, REAL_COLUMNS = 5, 12, 2
GAP, CAPTION = 10, 16


class Sheets(QWidget):
    """As many columns of generated pictures as fit, and a few of real ones."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self.message = document, ""
        self.generated: Array | None = None
        self.real: Array | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(90)
        help = "Each generated picture keeps its own noise, so it changes only by learning."
        explain(self, "Generated and real pictures", help)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, extent = self._document.theme, self._document.project.data.preparation.extent
        with QPainter(self) as painter:
            if self.message or len(extent) != 2:
                draw_message(painter, QRectF(self.rect()), self.message, theme)
                return
            room, shape = self.width() - GAP, extent[1] / extent[0]
            wide = min((self.height() - CAPTION) / LINES * shape, room / (3 * REAL_COLUMNS))
            real = REAL_COLUMNS * (self.real is not None)
            made = min(int(room / wide) - real, MOST_COLUMNS)
            left = (room - (made + real) * wide) / 2
            painter.setFont(small_font())
            painter.setPen(theme.muted)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for name, pictures, columns in (
                ("generated", self.generated, made),
                ("real", self.real, real),
            ):
                if pictures is not None:
                    box = QRectF(left, CAPTION, columns * wide, LINES * wide / shape)
                    painter.drawText(QRectF(left, 0, box.width(), CAPTION), LEFT, name)
                    sheet = contact_sheet(pictures[: LINES * columns], columns)
                    draw_image(painter, box, image(packed(sheet)))
                left += columns * wide + GAP


class GalleryView(ForgingView):
    rows, pause = LINES * MOST_COLUMNS, 100

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.document, desk.runner, "Generated pictures")
        self.sheets = Sheets(desk.document)
        self.setLayout(
            column(Label("title", "Generated pictures"), self.sheets, spacing=2, margin=5)
        )

    def sizeHint(self) -> QSize:
        return QSize(380, 290)

    def applies(self) -> bool:
        return super().applies() and bool(self.data.preparation.extent)

    def prepare(self, change: Change) -> None:
        super().prepare(change)
        if Change.PROJECT in change:
            self.sheets.real = real_pictures(self.data, LINES * REAL_COLUMNS)

    def present(self) -> None:
        made, sheets = self.found, self.sheets
        sheets.generated = None if made is None else as_pictures(self.data, made)
        sheets.message = self.message
        sheets.update()
