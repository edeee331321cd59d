"""All training settings. It stays open beside the window, and edits apply at once."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialog, QLayout, QWidget

from ...engine.basics import Refusal
from ...engine.kinds import settings_of
from ...engine.project.learning import with_choices, with_threshold_output
from ...engine.training.rules import Hebb, Perceptron
from ...engine.training.settings import Settings
from ..controls.form import Form
from ..controls.widgets import STRETCH, column, label, row
from ..document import Change, Document, Notice

# The left column. All other settings stand on the right.
STEPS = ("optimiser", "learning_rate", "schedule", "batch_size", "shuffle", "loss", "penalty")
# For a rule that was made for another output than the network has: why, and the remedy's name.
OFFERS: dict[type, tuple[str, str]] = {
    Perceptron: ("The perceptron rule was made for a threshold unit as the output.", "Use a step"),
    Hebb: ("Hebb's rule can weaken a wire only if “no” counts as −1.", "Use a step with −1/+1"),
}


def choose_settings(document: Document, title: str, **changes: Any) -> None:
    """One step to undo, with whatever goes along with the changes. Raises a `Refusal`."""
    before, after = document.project, with_choices(document.project, **changes)
    document.edit(title, lambda project: after)
    kind = type(after.settings.optimiser)
    if kind is type(before.settings.optimiser):
        return
    if after.blocker and after.blocker.remedy:
        document.refuse_training()
    elif kind in OFFERS and after.readout.classifies and not after.readout.unit_per_class:
        text, remedy = OFFERS[kind]
        try:
            suited = with_threshold_output(after)
        except Refusal:
            return
        if suited.network != after.network:
            mend = partial(document.edit, remedy, with_threshold_output)
            document.noticed.emit(Notice(text, remedy=(remedy, mend)))


class SettingsDialog(QDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Training settings")
        self._document = document
        others = [each.name for each in settings_of(Settings) if each.name not in STEPS]
        change = partial(choose_settings, document)
        self.forms = [Form(change, self._refuse, names) for names in (STEPS, others)]
        for form in self.forms:
            form.setMinimumWidth(260)
        self._message = label(look="warning", wrap=True)
        note = label(
            "Another seed, or other starting weights, start training afresh.", "quiet", wrap=True
        )
        sides = row(*(column(form, STRETCH) for form in self.forms), spacing=28)
        layout = column(sides, note, self._message, margin=14)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        document.changed.connect(self._follow)
        self._follow(Change.PROJECT)

    def _refuse(self, refusal: Refusal) -> None:
        self._message.setText(str(refusal))
        self._message.show()

    def _follow(self, change: Change) -> None:
        if Change.PROJECT in change:
            for form in self.forms:
                form.show_value(self._document.project.settings)
            self._message.hide()
