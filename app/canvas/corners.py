"""What lies along the canvas's lower edge: the tally, the switches and the tools."""

from PySide6.QtCore import QObject, QTimer

from ...engine.network.pruning import at_zero
from ..document import Change
from . import commands
from .camera import Camera
from .overlays import Switches, Tally, Tools


class Corners(QObject):
    def __init__(self, view: Camera) -> None:
        super().__init__(view)
        self._view, self._document = view, view.document
        self._tally, self.switches = Tally(view), Switches(view.document, view)
        tools = [
            ("Zoom out", "magnify-minus-outline", view.zoom_out),
            ("Zoom in", "magnify-plus-outline", view.zoom_in),
            ("Fit to view", "fit-to-screen-outline", view.fit),
            ("Tidy layout", "auto-fix", self._tidy),
        ]
        self._tools = Tools(tools, view)
        self._recount = QTimer(self, singleShot=True, interval=250)
        self._recount.timeout.connect(self._show)

    def follow(self, change: Change) -> None:
        if Change.THEME in change:
            for each in (self._tally, self._tools, self.switches):
                each.dress(self._document.theme)
        if change & (Change.PROJECT | Change.THEME | Change.EXAMPLE | Change.SPOTLIGHT):
            self._show()
        elif Change.RUN in change and self._sparse and not self._recount.isActive():
            self._recount.start()

    def place(self) -> None:
        view, tally, tools, switches = self._view, self._tally, self._tools, self.switches
        tools.move(view.width() - tools.width() - 6, view.height() - tools.height() - 6)
        switches.move(tools.x() - switches.width() - 6, tools.y())
        tally.fit_within(switches.x() - 10)
        tally.move(6, view.height() - tally.height() - 8)

    def _tidy(self) -> None:
        commands.tidy(self._document)
        self._view.fit()

    @property
    def _sparse(self) -> bool:
        return self._document.project.settings.penalty.strengths[0] > 0

    def _show(self) -> None:
        document, network = self._document, self._document.project.network
        if self._view.drawing.wiring.flow:
            self._tally.show_flow(network.numbered, document.theme)
        else:
            zeros = at_zero(network, document.run.weights) if self._sparse else 0
            self._tally.show_count(
                network.parameter_count(), zeros, document.project.simple, document.theme
            )
        self.switches.show_network()
        self.place()
