"""The Surface pane."""

from PySide6.QtWidgets import QWidget

from ..document import Document
from ..runner import Runner


class SurfaceView(QWidget):
    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__()

    def applies(self) -> bool:
        return True
