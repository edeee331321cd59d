"""The page for what a step says, starts from and points at."""

from functools import partial
from typing import cast

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFormLayout

from ...engine.basics import counted
from ...engine.lessons.authoring.drafting import Draft
from ..controls.fields import Choice
from ..controls.form import captioned
from ..controls.widgets import button, column, explain, holding, label, row
from ..guide.pointing import names, views
from ..lessons.prose import Prose
from ..parts import Parts
from ..shell import Shell
from .page import Page, Paragraphs, Writing, line, scrolling


class TextPage(Page):
    def __init__(self, writing: Writing, parts: Parts) -> None:
        super().__init__(writing)
        self._parts = parts
        self.title = line("Step title", "A few words.", lambda text: writing.change(title=text))
        self.markdown = Paragraphs(
            "Text", "What to do and notice, in Markdown: **bold**, *italic*, - lists.", self._write
        )
        self.preview = Prose()
        self.start = label(wrap=True)
        self.capture = button(
            "Use the open project",
            "The step starts from the project as it is now, but reset. Later changes stay out.",
            partial(self._capture, trained=False),
        )
        self.trained = button(
            "Use it with its training",
            "The same, but students get its weights and curves as they are now.",
            partial(self._capture, trained=True),
        )
        self.go_on = button(
            "Go on from the step before",
            "Students keep their own network.",
            lambda: writing.change(start="", setup=()),
        )
        self.point = Choice([], lambda name: writing.change(point=name))
        explain(self.point, "Points at", "A control or layer of the window, as it is now.")
        self.view = Choice([], lambda chosen: writing.change(show=chosen))
        explain(self.view, "Brings up", "A view that comes to the front as the step opens.")
        self._lay_out()
        writing.edited.connect(self._show_start)

    def _lay_out(self) -> None:
        scroll = scrolling(column(self.preview, None, margin=8))
        preview = holding(column(scroll), "card")
        texts = row(captioned("Text", self.markdown), captioned("Preview", preview))
        choices = row(self.point, label("Brings up"), self.view)
        for box, stretched in ((texts, (0, 1)), (choices, (0, 2))):
            for index in stretched:
                box.setStretch(index, 1)
        form = QFormLayout()
        form.addRow("Starts from", self.start)
        form.addRow("", row(self.capture, self.trained, self.go_on, None))
        form.addRow("Points at", choices)
        self.setLayout(column(captioned("Step title", self.title), texts, form))

    def show_step(self) -> None:
        self.title.setText(self.writing.step.title)
        self.markdown.show_value(self.writing.step.text)
        self.preview.present(self.writing.step.text)
        self._offer_names()

    def showEvent(self, event: QShowEvent) -> None:
        self._offer_names()

    def _offer_names(self) -> None:
        """What the step already names stays on offer, though the window may not show it now."""
        step, window = self.writing.step, cast(Shell, self._parts.window)
        points = dict.fromkeys(["", step.point, *sorted(names(window), key=str.casefold)])
        self.point.offer([(name or "Nothing", name, "") for name in points])
        self.point.show_value(step.point)
        shows = dict.fromkeys([(), step.show, *((name,) for name in views(window))])
        self.view.offer([(", ".join(each) or "Nothing", each, "") for each in shows])
        self.view.show_value(step.show)

    def _write(self, text: str) -> None:
        self.writing.change(text=text)
        self.preview.present(text)

    def _capture(self, trained: bool) -> None:
        writing, model = self.writing, self._parts.document.model
        writing.take(writing.draft.capturing(writing.index, model, trained))
        self._offer_names()

    def _show_start(self) -> None:
        self.start.setText(_start_in_words(self.writing.draft, self.writing.index))
        self.go_on.setEnabled(bool(self.writing.index and self.writing.step.start))


def _start_in_words(draft: Draft, index: int) -> str:
    step = draft.steps[index]
    words = step.start or "The student's network, as the step before left it"
    if model := draft.projects.get(step.start):
        project, run = model.project, model.run
        state = "with its training" if run.learned else "untrained"
        size = counted(project.network.parameter_count(), "parameter")
        words = f"“{project.data.origin.title}”, a network of {size}, {state}"
    return words + (f", after {counted(len(step.setup), 'set-up move')}" if step.setup else "")
