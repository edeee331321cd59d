"""Which views there are, and how many of them the screen has room for."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QSize

VIEWS = {
    "lesson": "The lesson's text",
    "network": "Network",
    "map": "Map or stage",
    "panes": "Curves and other panes",
    "weights": "Weights, below the curves",
    "tabs": "Results and other tabs",
    "arithmetic": "Arithmetic",
    "inspector": "Inspector",
    "data": "Data and layers",
    "settings": "Training settings",
    "menus": "Menu bar",
}
LESSON_WIDTH = 240
WIDTHS = {"lesson": LESSON_WIDTH + 6, "data": 242}
HEIGHTS = {"settings": 48, "menus": 26, "inspector": 94, "arithmetic": 181}
BAR_HEIGHT, ARITHMETIC_WIDTH, WIDTH_FOR_THREE = 64, 510, 690
WIDTH_FOR_TABS_AND_NETWORK = 820
# What the network or a plot needs; and alone in its column, it can do with a lower one.
CELL, LOWEST = QSize(290, 175), 140
TALL = 310  # What a pane needs that holds two plots, a long table, or controls about its plot.


@dataclass(frozen=True)
class Space:
    """What the views along the edges leave for the network and the plots."""

    screen: QSize
    views: Collection[str]
    tall_pane: bool

    @property
    def width(self) -> int:
        return self.screen.width() - 6 - sum(WIDTHS.get(view, 0) for view in self.views)

    @property
    def height(self) -> int:
        return self.screen.height() - BAR_HEIGHT - sum(HEIGHTS.get(view, 0) for view in self.views)

    @property
    def columns(self) -> int:
        return self.width // CELL.width()

    @property
    def cells(self) -> int:
        """A tab's page is made for the room of two plots."""
        plots = ("map" in self.views) + ("panes" in self.views)
        return ("network" in self.views) + max(plots, 2 * ("tabs" in self.views))

    @property
    def tall(self) -> bool:
        return "panes" in self.views and (self.tall_pane or "weights" in self.views)

    @property
    def abreast(self) -> bool:
        """Whether the map and the pane can each have a column."""
        return self.columns > 1 + 2 * ("network" in self.views)

    @property
    def suffices(self) -> bool:
        below_map = "map" in self.views and not self.abreast
        below_network = "network" in self.views and self.columns < 2
        if self.tall and self.height < TALL + CELL.height() * (below_map or below_network):
            return False
        rows = 2 if self.height >= 2 * CELL.height() else self.height >= LOWEST
        wide_enough = "arithmetic" not in self.views or self.width >= ARITHMETIC_WIDTH
        if "tabs" in self.views and "network" in self.views:
            wide_enough &= self.width >= WIDTH_FOR_TABS_AND_NETWORK
        most = min(self.columns * rows, 3 if self.width >= WIDTH_FOR_THREE else 2)
        return wide_enough and self.cells <= (most if self.height >= CELL.height() else rows)


def fitting(screen: QSize, wanted: Iterable[str], tall_pane: bool) -> set[str]:
    """Where not all fit, the earlier ones are shown."""
    shown: set[str] = set()
    for view in wanted:
        if not shown or Space(screen, shown | {view}, tall_pane).suffices:
            shown.add(view)
    return shown
