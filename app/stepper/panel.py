"""The panel under the canvas. Closed, it is a slim handle."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu, QPushButton, QSizePolicy

from ...engine.analysis.arithmetic.solution import latex, lines, markdown
from ...engine.analysis.arithmetic.steps import PHASES
from ...engine.analysis.arithmetic.working import Working
from ..controls.fields import NumberField, Switch
from ..controls.widgets import button, column, explain, holding, label, row
from ..document import Change, Document
from ..plots.controls import Label, style_sheet, switch, tool
from ..runner import Runner
from ..text import tip
from .board import Board
from .walk import Walk

SHORTCUT = "Ctrl+B"
FORMATS = {"Markdown": markdown, "LaTeX": latex}


class Stepper(QFrame):
    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__()
        self._document, self.walk = document, Walk(document, runner, self)
        self.setAccessibleName("Arithmetic")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.handle = button(
            "▸  Step through the arithmetic",
            f"Works one example through, from the inputs to the new weights ({SHORTCUT}).",
            self.toggle,
        )
        self.handle.setObjectName("link")
        self.handle.setStyleSheet("padding: 0 8px; min-height: 16px")
        self.title, self.remark, self.caution = Label("title"), Label("note"), Label("note")
        self.board, self.counter = Board(), label(look="quiet")
        heading = row(self.title, None, self.counter)
        layout = column(self._phases(), heading, self.board, self.remark, self.caution, spacing=2)
        layout.addLayout(self._controls())
        layout.setContentsMargins(12, 6, 8, 6)
        self.body = holding(layout, "card")
        self.body.hide()
        self.setLayout(column(self.handle, self.body, spacing=0))
        # These are what a presenter's remote control sends, so they work all over the window.
        QShortcut(QKeySequence("PgDown"), self.body, self.walk.forward)
        QShortcut(QKeySequence("PgUp"), self.body, self.walk.back)
        self.walk.changed.connect(self._show)
        document.changed.connect(self._follow)
        self._follow(Change.PROJECT)

    def _phases(self) -> QFrame:
        self.phases = {name: switch(name, f"Jumps to the next {name.lower()}.") for name in PHASES}
        for name, each in self.phases.items():
            each.clicked.connect(partial(self._jump, name))
        self.closer = tool("✕", f"Closes the arithmetic ({SHORTCUT}).")
        self.closer.setAccessibleName("Close")
        self.closer.clicked.connect(self.toggle)
        self._bar = holding(row(*self.phases.values(), None, self.closer, spacing=2))
        return self._bar

    def _controls(self) -> QBoxLayout:
        walk = self.walk
        self.back = self._button("‹ Back", "The step before (← or Page Up).", walk.back)
        self.next = self._button("Next ›", "The next step (→ or Page Down).", walk.forward)
        self.next.setMinimumWidth(76)
        self.row = NumberField(walk.choose_row, self._neighbour, whole=True, zero="–")
        self.row.setFixedWidth(70)
        explain(self.row, "Row", "The training row to work through, by its number in the table.")
        self.due = self._button("↺", "Back to the row that training takes next.", walk.choose_due)
        self.due.setAccessibleName("The row that is due")
        self.hide_answers = Switch(walk.hide_answers, "Hide answers")
        self.hide_answers.clicked.connect(self.setFocus)
        explain(self.hide_answers, "Hide answers", "Each result waits for one more press of Next.")
        self.copy = button("Copy", "Copies the whole working as a worked solution.")
        self.copy.setStyleSheet("padding-right: 20px")
        self.copy.setMenu(menu := QMenu(self))
        for name, write in FORMATS.items():
            menu.addAction(f"As {name}", partial(walk.copy, write))
        self.apply = self._button(
            "Apply", "Makes this update to the weights, and goes on to the next row.", walk.apply
        )
        rows = label("Row"), self.row, self.due
        return row(
            self.back, self.next, *rows, self.hide_answers, None, self.copy, self.apply, spacing=6
        )

    def _button(self, text: str, help: str, act: Callable[[], object]) -> QPushButton:
        made = button(text, help, act)
        made.clicked.connect(self.setFocus)
        return made

    def toggle(self) -> None:
        opening = not self.walk.active
        self.body.setVisible(opening)
        self.handle.setVisible(not opening)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if opening else Qt.FocusPolicy.NoFocus)
        self._follow(Change.THEME)
        self.walk.set_active(opening)
        if opening:
            self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        walk, key = self.walk, Qt.Key
        moves: dict[int, Callable[[], None]] = {
            key.Key_Right: walk.forward,
            key.Key_Left: walk.back,
            key.Key_Down: partial(walk.turn, 1),
            key.Key_Up: partial(walk.turn, -1),
            key.Key_Home: partial(walk.go, 0),
            key.Key_End: partial(walk.go, len(walk.steps or ())),
        }
        if move := moves.get(event.key()):
            move()
        else:
            super().keyPressEvent(event)

    def _jump(self, phase: str) -> None:
        self.setFocus()
        self.walk.jump(phase)

    def _neighbour(self, number: float, by: int) -> float:
        return self.walk.steps.working.neighbour(by) + 1 if self.walk.steps else number

    def _follow(self, change: Change) -> None:
        if Change.PROJECT in change:
            simple = self._document.project.simple
            if self.walk.active and not simple:
                self.toggle()
            self.handle.setVisible(simple and not self.walk.active)
        if Change.THEME in change:
            self._bar.setStyleSheet(style_sheet(theme := self._document.theme))
            self.title.setStyleSheet("font-size: 14px")
            for each in (self.remark, self.caution):
                each.setStyleSheet(f"color: {theme.muted}")
            self._show()

    def _show(self) -> None:
        walk, steps, theme = self.walk, self.walk.steps, self._document.theme
        step, working = (steps[walk.index], steps.working) if steps else (None, None)
        for name, each in self.phases.items():
            each.setVisible(not steps or steps.next_of(name, 0) is not None)
            each.setChecked(bool(steps and steps.phase(walk.index) == name))
        texts = {
            self.title: step.title if step else "Arithmetic",
            self.remark: step.remark if step and lines(step) else "",
            self.caution: _caution(working) if working else "",
        }
        for line, text in texts.items():
            line.setText(text)
            line.setToolTip(tip(text) if text else "")
        self.caution.setVisible(
            bool(texts[self.caution]) or (not steps and self.caution.isVisible())
        )
        if step:
            self.board.present(step, walk.hidden, theme)
        else:
            self.board.say(walk.message, theme)
        self.counter.setText(f"step {walk.index + 1:,} of {len(steps):,}" if steps else "")
        self.next.setText("Reveal" if walk.hidden else "Next ›")
        self.next.setEnabled(not steps or walk.hidden or walk.index + 1 < len(steps))
        self.back.setEnabled(walk.index > 0)
        self.hide_answers.show_value(walk.hides_answers)
        self.copy.setEnabled(bool(steps))
        self.apply.setEnabled(bool(working and not working.halt))
        self.due.setVisible(bool(working and working.row != working.due))
        self.row.show_value(0 if not working or working.row is None else working.row + 1)


def _caution(working: Working) -> str:
    if working.halt or (batch := working.batch) == 1:
        return ""
    verb = "adds up" if working.learner.rule else "averages"
    return f"Training {verb} batches of {batch:,} rows. This is the update for one row alone."
