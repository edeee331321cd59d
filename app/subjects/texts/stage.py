"""A box that completes the user's sentence, and the loss beside a trigram model's."""

import math
import threading
from functools import partial
from typing import NamedTuple, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSlider

from ....engine.analysis.sequences.completion import Completion, complete, network_loss
from ....engine.analysis.sequences.trigram import trigram_loss
from ....engine.basics import Progress, Refusal, listed
from ....engine.data.splits import Part
from ....engine.project.model import Model
from ...controls.widgets import STRETCH, column, explain, holding
from ...document import Change
from ...errand import Errand
from ...jobs import Task
from ...plots.asking import AskingView
from ...plots.controls import Label, switch
from ...plots.legend import Entry, Key, Legend
from ...text import decimals, tip
from ..page import Desk
from . import applies

T = TypeVar("T")
LENGTH, LIKELIEST, LONGEST_BEGINNING = 140, 5, 500
HELP = (
    "Above, the chances of the character that follows yours. Below, the cross-entropy for each "
    "character of the validation text; lower is better. The trigram model counts what followed "
    "each two characters in the training text, with Kneser-Ney smoothing."
)


class Sentence(NamedTuple):
    beginning: str
    completion: Completion
    trained: bool


def _completed(
    model: Model, beginning: str, temperature: float, seed: int, progress: Progress
) -> Sentence:
    completion = complete(model, beginning, LENGTH, temperature, seed, progress)
    return Sentence(beginning, completion, model.run.trained)


def _losses(model: Model, progress: Progress) -> dict[str, float]:
    data, able = model.project.data, model.project.measurable
    if not data.count(Part.VALIDATION):
        return {}
    own = network_loss(model, progress=progress) if able else math.nan
    return {"network": own, "trigram": trigram_loss(data)}


def _in_turn(turn: threading.Lock, task: Task[T], progress: Progress) -> T:
    """With both jobs at once beside training, its frames come late."""
    while not turn.acquire(timeout=0.02):
        progress(0)
    try:
        return task(progress)
    finally:
        turn.release()


class TextStage(AskingView[Sentence]):
    share, pause = 0.12, 700

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.document, desk.runner, "Sentence")
        self.losses: dict[str, float] = {}
        self._runner, self._seed, self._turn = desk.runner, 0, threading.Lock()
        self._wish: tuple[str, float, int] | None = None
        self.beginning = QLineEdit(placeholderText="Begin a sentence", maxLength=LONGEST_BEGINNING)
        explain(self.beginning, "Your sentence", "The network goes on from what you type here.")
        self.beginning.textChanged.connect(self._complete)
        self.beginning.returnPressed.connect(self.draw_again)
        self.sentence = QPlainTextEdit(readOnly=True, undoRedoEnabled=False)
        self.sentence.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.sentence.setMinimumHeight(40)
        explain(self.sentence, "The completed sentence", "Your text, and then the network's.")
        self.temperature = QSlider(Qt.Orientation.Horizontal)
        self.temperature.setRange(0, 20)  # In tenths.
        self.temperature.setValue(5)
        self.temperature.setPageStep(2)
        self.temperature.setFixedWidth(70)
        self.temperature.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.temperature.valueChanged.connect(self._complete)
        help = "At 0 it takes the likeliest character. At 1 it draws by their chances."
        explain(self.temperature, "Temperature", help)
        self.again = switch("Again", "Draws another completion.")
        self.again.setCheckable(False)
        self.again.clicked.connect(self.draw_again)
        self._degrees, self.note = Label("note"), Label("note")
        self.legend = Legend("The likeliest next characters, and the losses")
        header = Label("title", "Completion"), STRETCH, self._degrees, self.temperature
        body = holding(column(self.beginning, self.sentence, self.note, spacing=3, margin=2))
        body.setContentsMargins(0, 0, 6, 0)
        self.arrange((*header, self.again), [body], self.legend)
        self._scored: Model | None = None
        self._scoring = Errand(self, desk.runner, rest=1000, share=0.08)
        self._scoring.finished.connect(self._take_losses)

    def applies(self) -> bool:
        return applies(self.document.project)

    def discard(self) -> None:
        super().discard()
        self._scoring.cancel()
        self.losses, self._scored = {}, None

    def prepare(self, change: Change) -> None:
        self._degrees.setText(f"Temperature {self.temperature.value() / 10:.1f} ")
        model, last = self.document.model, self._scored
        if not (last and last.project is model.project and last.run is model.run):
            self._scored = model
            self._scoring.ask(partial(_in_turn, self._turn, partial(_losses, model)))

    def task(self) -> Task[Sentence]:
        model, temperature = self.document.model, self.temperature.value() / 10
        if self.data.table.rows and not model.project.measurable:
            raise Refusal(model.project.obstacle)
        last, self._wish = self._wish, (self.beginning.text(), temperature, self._seed)
        task = partial(_completed, model, *self._wish)
        # What the user has just asked for does not wait for its turn.
        waits = self._runner.playing and self._wish == last
        return partial(_in_turn, self._turn, task) if waits else task

    def present(self) -> None:
        theme, note = self.theme, ""
        if self.found:
            beginning, completion, trained = self.found
            self._write((beginning, theme.text), (completion.text, theme.accent))
            if completion.unknown:
                note = f"Unknown, and skipped: {listed(completion.unknown)}"
            elif not trained:
                note = "It has not learned yet. Press Play."
        else:
            self._write((self.message, theme.muted))
        self.note.setText(note)
        self.note.setToolTip(tip(note))
        self.note.setVisible(bool(note))
        self._show_key()

    def draw_again(self) -> None:
        self._seed += 1
        self._complete()

    def _complete(self) -> None:
        """The user does not wait for the rest that the errand takes beside training."""
        self.errand.cancel()
        self.redraw()

    def _write(self, *pieces: tuple[str, str]) -> None:
        self.sentence.clear()
        cursor = QTextCursor(self.sentence.document())
        for text, colour in pieces:
            look = QTextCharFormat()
            look.setForeground(QColor(colour))
            cursor.insertText(text, look)

    def _take_losses(self, losses: dict[str, float]) -> None:
        self.losses = losses
        self._show_key()

    def _show_key(self) -> None:
        likeliest = self.found.completion.likeliest[:LIKELIEST] if self.found else ()
        chances = [
            Entry(label, value=f"{chance:.0%}", indented=True) for label, chance in likeliest
        ]
        losses = [
            Entry(who, value="–" if math.isnan(loss) else decimals(loss, 3), indented=True)
            for who, loss in self.losses.items()
        ]
        key = Key(_under("Likeliest next", chances), below=_under("Validation loss", losses))
        self.legend.present(key, self.theme, HELP)


def _under(heading: str, entries: list[Entry]) -> list[Entry]:
    return [Entry(heading), *entries] if entries else []
