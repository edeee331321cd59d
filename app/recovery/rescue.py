"""What a window and its program use of all this."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from ..document import Notice
from ..parts import Parts
from .autosave import Autosave, DraftAutosave
from .copies import leftovers

if TYPE_CHECKING:
    from .mishaps import Mishaps


class Rescue(QObject):
    """Its dialogs are imported when needed, so that the window comes up sooner."""

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts.window)
        self._parts = parts
        self.autosave, self.drafts = Autosave(parts), DraftAutosave(parts)
        self._offer: Notice | None = None

    @classmethod
    def of(cls, parts: Parts) -> "Rescue":
        found = (child for child in parts.window.children() if isinstance(child, cls))
        return next(found, None) or cls(parts)

    def start(self) -> None:
        self.autosave.start()
        self.drafts.start()

    def keep_now(self) -> None:
        self.drafts.keep_now()  # First, as the project may be large and time short.
        self.autosave.keep_now()

    def give_up(self) -> None:
        self.autosave.give_up()
        self.drafts.give_up()

    def offer(self) -> None:
        self._withdraw_offer()
        if found := leftovers():
            from .leftovers import notice

            self._offer = Notice(notice(found), True, ("Recover…", self.choose), standing=True)
            self._parts.document.noticed.emit(self._offer)

    def choose(self) -> None:
        from .leftovers import LeftoversDialog

        self._withdraw_offer()
        dialog = LeftoversDialog(self._parts, self.autosave, self.drafts)
        dialog.exec()
        if dialog.outcome:
            self.offer()  # The rest: one window can leave both a project and a lesson's draft.
            self._parts.document.noticed.emit(dialog.outcome)
        dialog.deleteLater()

    def _withdraw_offer(self) -> None:
        if self._offer:
            self._parts.document.withdrawn.emit(self._offer)
            self._offer = None

    @cached_property
    def mishaps(self) -> "Mishaps":
        from .mishaps import Mishaps

        return Mishaps(self._parts, self.autosave)
