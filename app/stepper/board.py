"""One step, written large: in symbols, in numbers, and its result."""

import html
import re

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QTextDocument
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...engine.analysis.arithmetic.sheet import Step
from ...engine.analysis.arithmetic.solution import lines
from ..theme import LIGHT, Theme

FAMILIES = ["STIX Two Text", "Cambria", "Times New Roman", "Nimbus Roman", "DejaVu Serif"]
SIZES = range(25, 10, -1)
# Down to this size, smaller letters are better than a broken line.
LEAST_UNBROKEN = 17


def typeset(formula: str) -> str:
    text = re.sub(
        r"(?<![A-Za-z])[A-Za-zα-ω](?![A-Za-z])", r"<i>\g<0></i>", formula.replace("<", "")
    )
    text = re.sub(r"_\{(.*?)\}", r"<sub>\1</sub>", text)
    text = re.sub(r"\^\{(.*?)\}", r"<sup>\1</sup>", text)
    # Lines break only between terms.
    return re.sub(r"&nbsp;(?=[+/]&)", " ", text.replace(" ", "&nbsp;"))


class Board(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Formula")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(104)
        self._page = QTextDocument(self)
        self._page.setDocumentMargin(0)
        self._fitted_to = 0
        self.present(None, False, LIGHT)

    @property
    def text(self) -> str:
        return " ".join(self._page.toPlainText().split())

    def say(self, message: str, theme: Theme) -> None:
        self._write(f"<p style='color:{theme.text}'>{html.escape(message)}</p>", words=True)

    def present(self, step: Step | None, hidden: bool, theme: Theme) -> None:
        if step is None or not (sides := lines(step)):
            self.say(step.remark if step else "", theme)
            return
        if step.value is None:
            rows = [("", "", typeset(side)) for side in sides]
        else:
            # A side that already reads as the result would give a hidden answer away.
            *working, result = map(typeset, sides)
            left = typeset(step.left) if step.left else working.pop(0)
            answer = f"<b style='color:{theme.accent}'>{'?' if hidden else result}</b>"
            sides = [*working, answer]
            rows = [("" if i else left, "&nbsp;=&nbsp;", side) for i, side in enumerate(sides)]
        cells = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
        self._write(f"<table cellspacing=0 style='color:{theme.text}'>{cells}</table>", words=False)

    def _write(self, markup: str, words: bool) -> None:
        self._words, self._fitted_to = words, 0
        self._page.setHtml(markup)
        self.setAccessibleDescription(self.text)
        self.update()

    def _fit(self) -> None:
        font, page = QFont(self.font()), self._page
        if not self._words:
            font.setFamilies(FAMILIES)
            font.setStyleHint(QFont.StyleHint.Serif)
        for size in range(15, 10, -1) if self._words else SIZES:
            font.setPixelSize(size)
            page.setDefaultFont(font)
            page.setTextWidth(-1 if size >= LEAST_UNBROKEN else self.width())
            if page.size().width() <= self.width() + 1 and page.size().height() <= self.height():
                break
        self._fitted_to = self.width()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._fitted_to != self.width():
            self._fit()
        with QPainter(self) as painter:
            painter.translate(QPointF(0, max(0, self.height() - self._page.size().height()) // 2))
            self._page.drawContents(painter)
