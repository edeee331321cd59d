"""A view that asks for work beside the window, and shows the answer."""

from typing import Generic, TypeVar

from PySide6.QtGui import QHideEvent

from ...engine.basics import Refusal
from ...engine.data.dataset import Dataset
from ..document import Change, Document
from ..errand import Errand
from ..jobs import Task
from ..runner import Runner
from ..theme import Theme
from .view import View

T = TypeVar("T")


class AskingView(View, Generic[T]):
    """`found` is what its last task gave. While there is none, `message` may say why.

    An answer outlasts an edit until the next one comes, so that nothing flickers. It never
    outlasts its data.
    """

    # While training goes on: its share of the time, and its least milliseconds between tasks.
    share, pause = 0.1, 0

    def __init__(self, document: Document, runner: Runner, name: str) -> None:
        super().__init__(document, name)
        self.found: T | None = None
        self.message = ""
        self._data: Dataset | None = None
        self.errand = Errand(self, runner, self.pause, self.share)
        self.errand.finished.connect(self._take)
        self.errand.refused.connect(lambda reason: self._take(None, reason))

    @property
    def data(self) -> Dataset:
        return self.document.project.data

    @property
    def theme(self) -> Theme:
        return self.document.theme

    def applies(self) -> bool:
        """A page can hear of other data before it is taken away."""
        return True

    def discard(self) -> None:
        """Other data has come."""
        self.errand.cancel()
        self.found, self.message = None, ""

    def prepare(self, change: Change) -> None:
        """Before each task, for the view's own controls."""

    def task(self) -> Task[T] | None:
        """None, or a refusal, if there is nothing to work out. It must not touch the view."""
        raise NotImplementedError

    def present(self) -> None:
        """Shows `found`, or else `message`."""

    def refresh(self, change: Change) -> None:
        if other_data := self.data is not self._data:
            self._data = self.data
            self.discard()
        if not self.applies():
            return
        self.prepare(change)
        try:
            task, reason = self.task(), ""
        except Refusal as refusal:
            task, reason = None, str(refusal)
        if not task:
            self.errand.cancel()
            self._take(None, reason)
            return
        self.errand.ask(task)
        if other_data or Change.THEME in change:
            self._take(self.found, self.message)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self.errand.busy:
            self.errand.cancel()
            self.redraw()  # When it is next seen.

    def _take(self, found: T | None, message: str = "") -> None:
        self.found, self.message = found, message
        self.present()
