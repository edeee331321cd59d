"""All training settings. It stays open beside the window, and edits apply at once."""

from PySide6.QtWidgets import QDialog, QLayout, QWidget

from ...engine.basics import Refusal
from ...engine.project.edits import with_settings
from ..controls.form import Form
from ..controls.widgets import column, label
from ..document import Change, Document


class SettingsDialog(QDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Training settings")
        self._document = document
        self.form = Form(self._change, self._refuse)
        self.form.setMinimumWidth(300)
        self._message = label(look="warning", wrap=True)
        note = label(
            "Another seed, or other starting weights, start training afresh.", "quiet", wrap=True
        )
        layout = column(self.form, note, self._message, margin=14)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        document.changed.connect(self._follow)
        self._follow(Change.PROJECT)

    def _change(self, title: str, **changes: object) -> None:
        edited = with_settings(self._document.project, **changes)
        self._document.edit(title, lambda project: edited)

    def _refuse(self, refusal: Refusal) -> None:
        self._message.setText(str(refusal))
        self._message.show()

    def _follow(self, change: Change) -> None:
        if Change.PROJECT in change:
            self.form.show_value(self._document.project.settings)
            self._message.hide()
