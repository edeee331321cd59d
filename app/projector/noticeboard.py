"""Keeps notices off the plots: they stand in the network's card, or else below all the views."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from ..canvas.camera import FOOTER
from ..panels.notices import LIFT, NoticeBanner
from .loans import Loans
from .space import CELL

NARROWEST_CARD, GAP = 400, 6
Type = QEvent.Type


class Noticeboard(QWidget):
    """The strip at the foot of the stage. It is there only while a notice stands in it."""

    def __init__(
        self, stage: QWidget, banner: NoticeBanner, network: QWidget, loans: Loans
    ) -> None:
        super().__init__(stage)
        self._stage, self._banner, self._network = stage, banner, network
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._place)
        self.hide()
        loans.callback(banner.float_over, network)
        loans.callback(self._soon.stop)
        for each in (stage, banner, network):
            each.installEventFilter(self)
            loans.callback(each.removeEventFilter, self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (Type.Resize, Type.Show, Type.Hide, Type.ShowToParent):
            self._soon.start(0)
        return False

    def _place(self) -> None:
        stage, banner, network = self._stage, self._banner, self._network
        # The strip takes from the card's height, which must not decide where the notice goes.
        high = network.height() + stage.contentsMargins().bottom() >= CELL.height()
        in_card = network.isVisible() and network.width() >= NARROWEST_CARD and high
        if banner.parent() is not (host := network if in_card else self):
            banner.float_over(host)
        taken = 0 if in_card or banner.isHidden() else banner.height() + GAP
        stage.setContentsMargins(0, 0, 0, taken)
        # A banner keeps clear of a canvas's footer. That much of the strip is off the stage.
        self.setGeometry(0, stage.height() - taken, stage.width(), taken - GAP + FOOTER + LIFT)
        self.setVisible(bool(taken))
        self.raise_()
