"""Keeps the doctor's findings up to date with the document."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from ...engine.basics import Progress
from ...engine.doctor.diagnosis import Doctor
from ...engine.doctor.findings import Finding, Remedy
from ...engine.lessons.locks import broken
from ...engine.project.edits import trains_alike
from ...engine.project.model import Model
from ..document import Change, Document
from ..errand import Errand
from ..runner import Runner

REST, SHARE = 500, 0.04


class Checkups(QObject):
    changed = Signal(object)  # The findings.

    def __init__(self, parent: QObject, document: Document, runner: Runner) -> None:
        super().__init__(parent)
        self._document, self._runner, self._doctor = document, runner, Doctor()
        self.findings: tuple[Finding, ...] = ()
        self.current = False  # Whether the present project has been examined yet.
        self._project, self._generation, self._spared = document.project, document.generation, False
        self._locked: frozenset[str] = frozenset()
        self.errand = Errand(self, runner, REST, SHARE)
        self.errand.finished.connect(self._take)
        self.errand.refused.connect(document.refuse)
        document.changed.connect(self._follow)
        runner.changed.connect(self._ask)
        self._ask()

    @property
    def first_remedy(self) -> Remedy | None:
        return next((remedy for each in self.findings for remedy in each.remedies), None)

    def apply(self, remedy: Remedy) -> None:
        document = self._document
        if not document.adopt(remedy.title, remedy.applied(document.model)):
            return
        then = "Training starts afresh" if self._runner.playing else "Press Play to train afresh"
        document.offer_undo(f"Done: {remedy.title[0].lower()}{remedy.title[1:]}. {then}.")

    def _ask(self) -> None:
        self.errand.ask(partial(self._examine, self._document.model, self._locked))

    def _examine(
        self, model: Model, locked: frozenset[str], progress: Progress
    ) -> tuple[Finding, ...]:
        """A remedy that the lesson would refuse is not offered."""

        def allowed(remedy: Remedy) -> bool:
            return not (locked and broken(locked, model.project, remedy.change(model.project)))

        findings = self._doctor.examine(model, progress)
        return tuple(replace(x, remedies=tuple(filter(allowed, x.remedies))) for x in findings)

    def _follow(self, change: Change) -> None:
        document = self._document
        locked = document.sitting.locked if document.sitting else frozenset()
        relocked, self._locked = locked != self._locked, locked
        if relocked or document.generation != self._generation:
            self._generation, self._spared = document.generation, True
            self.errand.cancel()
        if relocked or not trains_alike(self._project, document.project):
            self.current = False
            self._publish(())
        self._project = document.project
        if relocked or change & (Change.PROJECT | Change.RUN):
            self._ask()

    def _take(self, findings: tuple[Finding, ...]) -> None:
        # One good moment of a bouncing run does not take a card from under the pointer.
        self._spared = bool(self.findings and not (findings or self._spared))
        if not (self._spared and self._runner.playing):
            self.current = True
            self._publish(findings)

    def _publish(self, findings: tuple[Finding, ...]) -> None:
        self.findings = findings
        self.changed.emit(findings)
