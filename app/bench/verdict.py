"""The line below the table that says whether it is linearly separable."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from ...engine.analysis.separability import Verdict, check_limits, separated, verdict
from ...engine.basics import Refusal
from ...engine.data.dataset import Dataset
from ...engine.data.splits import Part
from ..controls.widgets import button, column, label, row
from ..document import Document
from ..jobs import Work
from ..runner import Runner
from ..text import tip
from .sheet import PROOF

EXACT = "Decided in exact fractions from the cells alone, whatever the network and its training."
# An answer that comes this quickly is shown at once, so that flipping a target does not flicker.
SECONDS_UNSEEN = 0.015


class VerdictLine(QWidget):
    changed = Signal()
    proof_wanted = Signal()

    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__()
        self._document, self._runner = document, runner
        self.verdict: Verdict | None = None
        self._asked: Dataset | None = None
        self.headline, self.reason = label(look="title", wrap=True), label(look="quiet", wrap=True)
        self.headline.setToolTip(tip(EXACT))
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.use = button(
            "Use separating weights",
            "Puts separating weights into a lone neuron.",
            self.use_weights,
        )
        self.show_proof = button(
            f"Next {PROOF}", "Goes to the next row of the proof.", self.proof_wanted.emit
        )
        for each in (self.use, self.show_proof):
            each.setObjectName("link")
            each.setStyleSheet("font-size: 11px; padding: 0 4px; min-height: 16px;")
        first = row(self.headline, self.use, self.show_proof, spacing=2)
        first.setStretch(0, 1)
        self.setLayout(column(first, self.reason, spacing=0))
        self._work = Work(self, runner, 30)
        self._work.finished.connect(self._take)
        self._work.refused.connect(self._decline)

    def ask(self) -> None:
        data = self._document.project.data
        if data is self._asked:
            return
        self._work.stop()
        self._asked = data
        try:
            check_limits(data)
        except Refusal as refusal:
            self._decline(str(refusal))
            return
        self._work.start(partial(verdict, data))
        if not self._work.ends_within(SECONDS_UNSEEN):
            self._say(None, "Linearly separable?", "Working it out exactly…")

    def use_weights(self, found: Verdict | None = None) -> None:
        document = self._document
        if not (found := found or self.verdict):
            return
        try:
            model = separated(document.project, found)
        except Refusal as refusal:
            document.refuse(refusal)
            return
        remarks = ["The hidden layers are gone: none is needed."] * bool(
            document.project.network.hidden
        )
        if model.project.data.count(Part.VALIDATION):
            remarks.append(
                "The validation rows helped to find these weights: their score proves nothing."
            )
        self._runner.pause()
        if not document.adopt("Use separating weights", model):
            return
        if (sitting := document.sitting) and sitting.step.point != self.use.text():
            document.note(sitting.helped())  # Like Show me, unless the step asks for it.
        if remarks:
            document.offer_undo(" ".join(remarks))

    def hideEvent(self, event: QHideEvent) -> None:
        if self._work.running:
            self._work.stop()
            self._asked = None

    def _take(self, found: Verdict) -> None:
        self._say(found, found.headline, found.reason(f"marked {PROOF}"))

    def _decline(self, reason: str) -> None:
        self._say(None, "Separability is not judged", reason)

    def _say(self, found: Verdict | None, headline: str, reason: str) -> None:
        self.verdict = found
        self.headline.setText(headline)
        self.reason.setText(reason)
        self.use.setText(
            "Use weights" if found and len(found.cuts) > 1 else "Use separating weights"
        )
        self.use.setVisible(bool(found and found.separable))
        self.show_proof.setVisible(bool(found and found.proof and found.data.table.rows > 8))
        self.changed.emit()
