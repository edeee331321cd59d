"""The right column: the views of how the network is doing."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from ..document import Document
from ..plots.boundary import BoundaryView
from ..plots.loss import LossView
from ..plots.weights import WeightsView
from ..widgets import card


class Views(QSplitter):
    def __init__(self, document: Document) -> None:
        super().__init__(Qt.Orientation.Vertical, handleWidth=6)
        self.boundary = BoundaryView(document)
        self.loss = LossView(document)
        self.weights = WeightsView(document)
        for view in (self.boundary, self.loss, self.weights):
            self.addWidget(card(view))
        self.setSizes([3000, 1650, 1650])
