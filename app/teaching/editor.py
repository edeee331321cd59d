"""The window in which a lesson is written. It only puts its pages together."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QTabWidget

from ...engine.lessons.authoring.drafting import Draft
from ..controls.form import captioned
from ..controls.widgets import bring_forward, button, column, label, row
from ..document import Drafted, Notice
from ..parts import Parts
from .commands import DraftCommands
from .goals import GoalsPage
from .limits import LimitsPage
from .page import Writing, commit, line
from .question import QuestionPage
from .steps import StepList
from .text import TextPage


class Editor(QDialog):
    def __init__(self, parts: Parts, draft: Draft) -> None:
        super().__init__(parts.window, Qt.WindowType.Window)
        self.setWindowTitle("Lesson editor[*] – Neuroloom")
        self._parts, self.writing, self._open = parts, Writing(draft), False
        writing, self.commands = self.writing, DraftCommands(self, parts, self.writing)
        self.title = line(
            "Lesson title",
            "What students see first.",
            lambda text: writing.take(replace(writing.draft, title=text)),
            "Untitled lesson",
        )
        self.summary = line(
            "Summary",
            "A sentence on what the lesson teaches.",
            lambda text: writing.take(replace(writing.draft, summary=text)),
        )
        self.steps, self.tabs = StepList(writing), QTabWidget()
        self.text, self.goals = TextPage(writing, parts), GoalsPage(writing, parts)
        self.question, self.limits = QuestionPage(writing), LimitsPage(writing)
        pages = self.text, self.goals, self.question, self.limits
        for page, title in zip(pages, ("Step", "Goals", "Question", "Locks"), strict=True):
            self.tabs.addTab(page, title)
        self.message, self.risk = label(wrap=True), label(look="warning", wrap=True)
        self.risk.hide()
        self.aside = button(
            "Go to the network", "Puts the editor aside, and keeps all it holds.", self._step_aside
        )
        self.trial = button("Try it", "Plays the lesson from this step on.", self._try)
        self.save = button("Save…", "Writes the one file that you hand out.", self._save)
        self._lay_out()
        QShortcut(QKeySequence.StandardKey.Save, self, self._save)
        QShortcut(QKeySequence.StandardKey.Close, self, self.close)
        writing.edited.connect(self._follow)
        writing.refused.connect(self._refuse)
        parts.document.draft_recovered.connect(self._recover)
        parts.document.noticed.connect(self._show_risk)
        parts.document.withdrawn.connect(self._hide_risk)
        parts.window.installEventFilter(self)
        self.start(draft)

    def _lay_out(self) -> None:
        top = row(captioned("Lesson title", self.title), captioned("Summary", self.summary))
        bottom = row(self.message, self.aside, self.trial, self.save)
        middle = row(self.steps, self.tabs, spacing=16)
        layout = column(top, middle, self.risk, bottom, spacing=10, margin=12)
        for box, widest in ((middle, 1), (bottom, 0), (layout, 1)):
            box.setStretch(widest, 1)
        self.setLayout(layout)
        self.resize(QSize(1000, 600).boundedTo(self.screen().availableSize()))

    def start(self, draft: Draft, index: int = 0) -> None:
        self.commands.saved, self.commands.path, self.commands.tried = draft, None, None
        self.title.setText(draft.title)
        self.summary.setText(draft.summary)
        self.writing.turn(index, draft)
        self.tabs.setCurrentIndex(0)

    def bring_up(self) -> None:
        self._open = True  # Also while it is put aside.
        self._note_draft()
        bring_forward(self)

    def may_close(self) -> bool:
        commit(self)
        if not (self._open and self.commands.modified):
            return True
        self.bring_up()
        settled = self.commands.saved_or_given_up()
        self.setWindowModified(self.commands.modified)
        self._note_draft()
        return settled

    def reject(self) -> None:
        """Closing and Escape both come here."""
        if self.may_close():
            self._open = False
            self._note_draft()
            super().reject()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # The draft would go with the main window, also while the editor is put aside.
        if event.type() == QEvent.Type.Close and not self.may_close():
            event.ignore()
            return True
        return False

    def _follow(self) -> None:
        self.setWindowModified(self.commands.modified)
        self.message.clear()
        self._note_draft()

    def _note_draft(self) -> None:
        draft, unsaved = self.writing.draft, self._open and self.commands.modified
        self._parts.document.note_draft(Drafted(draft, self.writing.index) if unsaved else None)

    def _recover(self, work: Drafted) -> None:
        self.start(work.draft, work.index)
        self.commands.saved = None
        self._follow()
        self.bring_up()

    def _show_risk(self, notice: Notice) -> None:
        if notice.of_draft:
            self.risk.setText(notice.text)
            self.risk.show()

    def _hide_risk(self, notice: Notice) -> None:
        if notice.of_draft:
            self.risk.hide()

    def _refuse(self, refusal: object) -> None:
        self._say(str(refusal), "warning")

    def _say(self, text: str, look: str = "") -> None:
        self.message.setObjectName(look)
        self.style().polish(self.message)
        self.message.setText(text)

    def _save(self) -> None:
        commit(self)
        if path := self.commands.save():
            self._follow()
            self._say(f"Saved {path.name}{', without the solutions' * self.commands.modified}.")

    def _try(self) -> None:
        commit(self)
        if self.commands.play():
            self._step_aside()

    def _step_aside(self) -> None:
        commit(self)
        self.hide()
        back = "Back to the editor", self.bring_up
        self._parts.document.noticed.emit(Notice("Your lesson waits in the editor.", remedy=back))
