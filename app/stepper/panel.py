"""The panel under the canvas."""

from PySide6.QtWidgets import QFrame

from ..document import Document
from ..runner import Runner


class Stepper(QFrame):
    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__()
        self.hide()
