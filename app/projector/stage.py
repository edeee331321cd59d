"""The window's own views, borrowed and arranged for a hall."""

from collections.abc import Collection

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QSplitter, QWidget

from ..canvas.camera import FOOTER, MARGIN
from ..canvas.overlays import Tools
from ..controls.widgets import column, holding, row
from ..shell import Shell
from .loans import Loans
from .noticeboard import Noticeboard
from .space import (
    CELL,
    HEIGHTS,
    LESSON_WIDTH,
    LOWEST,
    TALL,
    WIDTH_FOR_TABS_AND_NETWORK,
    WIDTHS,
    Space,
)

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
TINY = QSize(1, 1)
NO_LIMIT, LEGIBLE_ZOOM = 0xFFFFFF, 1.0
TALL_PANES = ["Neuron", "Surface", "Health"]
WORTH_STACKING = 1.1  # The plots pay for it with half of their height.
HANDLE, CARD_EDGES = 6, 14
NETWORK_SHARE, NETWORK_SHARE_BESIDE_A_TAB = 0.56, 0.37
NETWORK_SHARE_BESIDE_A_TABLE, TABLE_WIDTH = 0.33, 350
ROWS_UNDER_A_MAP, LOWEST_MAP = 4, 128
FORMULA_HEIGHT, PAGE_WIDTH, TALLY_WIDTH = 80, 600, 120


class Stage(QWidget):
    offer_changed = Signal()  # A view's owner has hidden or shown it.

    def __init__(self, window: Shell, loans: Loans, controls: QWidget) -> None:
        super().__init__(centre := _parent(window.transport))
        self._window, self._arranged = window, object()
        self.holders: dict[str, QWidget] = {}
        loans.callback(self.deleteLater)
        loans.callback(self.hide)
        self._borrow_views(loans)
        self._put_away_tools(loans)
        self._slim_the_bar(loans, controls)
        self._lay_out()
        _box(centre).addWidget(self, 1)
        loans.callback(_box(centre).removeWidget, self)
        self.show()

    def _borrow_views(self, loans: Loans) -> None:
        window, views = self._window, self._window.parts.views
        network, weights = _parent(window.parts.canvas), _parent(views.weights)
        self._plots, usual = _splitter(views.stage_card), _splitter(views)
        for splitter in (usual, self._plots, _splitter(weights)):
            loans.keep(splitter)
        loans.hide(usual)
        loans.hide(window.side)
        for each in (window, network, window.parts.canvas, views, views.stage_card, views.panes):
            loans.shrink(each, TINY)
        loans.lower(window.parts.stepper.board, FORMULA_HEIGHT)
        loans.restyle(views.panes.tabBar(), "::tab { padding: 3px 5px; }")
        loans.callback(window.side.lend, False)
        window.side.lend(True)
        Noticeboard(self, window.banner, network, loans)
        self._lent = {
            "lesson": window.lesson_panel,
            "data": window.side.tray,
            "network": network,
            "arithmetic": window.parts.stepper,
            "inspector": window.inspector,
        }
        self.holders = {view: loans.borrow(widget, self) for view, widget in self._lent.items()}
        self._views = loans.borrow(views, self)
        for view, widget in (
            ("map", views.stage_card),
            ("panes", views.panes),
            ("weights", weights),
        ):
            self._lent[view], self.holders[view] = widget, loans.wrap(widget)
        for widget in self._lent.values():
            widget.installEventFilter(self)
            loans.callback(widget.removeEventFilter, self)
        loans.callback(window.menuBar().setMaximumHeight, NO_LIMIT)
        loans.callback(lambda: views.tabBar().setVisible(self.offers("tabs")))

    def _put_away_tools(self, loans: Loans) -> None:
        """The class has no use for them, and each has its menu entry."""
        views, panel = self._window.parts.views, self._window.lesson_panel
        for each in (views.find_good, _parent(panel.next), panel.goals.remark):
            loans.wrap(each).hide()
        tools = self._window.parts.canvas.findChildren(Tools)
        for each in (views.predict, *(each for each in tools if type(each) is Tools)):
            loans.narrow(each)

    def _slim_the_bar(self, loans: Loans, controls: QWidget) -> None:
        """The settings get a second line. It is in the bar, where lessons look for them."""
        bar = self._window.transport
        layout, settings = _box(bar), holding(line := row(spacing=12))
        settings.setParent(bar)
        loans.callback(settings.deleteLater)
        loans.callback(settings.hide)
        for widget in (bar.form, _parent(_parent(bar.updating))):
            line.addWidget(holder := loans.borrow(widget, settings))
            holder.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        line.addStretch(1)
        line.addWidget(loans.borrow(bar.settings[-1], settings))
        line.setContentsMargins(12, 0, 12, 4)
        self.holders["settings"], self._lent["settings"] = settings, bar.form
        layout.addWidget(controls, 1000)
        loans.callback(controls.deleteLater)
        loans.callback(controls.hide)
        loans.callback(layout.removeWidget, controls)
        loans.callback(layout.setContentsMargins, layout.contentsMargins())

    def _lay_out(self) -> None:
        held = self.holders
        held["lesson"].setFixedWidth(LESSON_WIDTH)
        held["data"].setFixedWidth(WIDTHS["data"] - 6)
        self._middle = QSplitter(self, handleWidth=HANDLE, childrenCollapsible=False)
        self._middle.addWidget(held["network"])
        self._middle.addWidget(self._views)
        right = column(self._middle, held["arithmetic"], spacing=6)
        right.setStretch(0, 1)
        above = row(held["lesson"], held["data"], right, spacing=6)
        self.setLayout(whole := column(above, held["inspector"], spacing=6, margin=6))
        whole.setStretch(0, 1)
        whole.setContentsMargins(6, 0, 6, 6)

    def offers(self, view: str) -> bool:
        """Whether it applies, and the lesson does not hide it."""
        window, sitting = self._window, self._window.document.sitting
        if view == "tabs":
            return window.parts.views.judges or bool(window.parts.views.pages.views)
        if view == "data":
            return not (sitting and {"data", "palette"} <= sitting.hidden)
        if view == "arithmetic" and not window.document.project.simple:
            return False
        return view == "menus" or not self._lent[view].isHidden()

    def holding(self, widget: QWidget) -> list[str]:
        """The views that must be shown for this widget to be seen."""
        window, views = self._window, self._window.parts.views
        if widget is window.menuBar():
            return ["menus"]
        found = [view for view, holder in self.holders.items() if holder.isAncestorOf(widget)]
        return found or ["tabs"] * views.isAncestorOf(widget)

    @property
    def tall_pane(self) -> bool:
        """Whether the pane in front needs most of a column. A handmade table is measured."""
        views, data = self._window.parts.views, self._window.document.project.data
        tall = TALL_PANES + ["Table"] * (not data.origin.handmade)
        return not views.currentIndex() and views.panes.current in tall

    @property
    def page_width(self) -> int:
        """What the tab in front needs to set its plots side by side."""
        views = self._window.parts.views
        return PAGE_WIDTH * (
            views.currentWidget() in (views.results, views.explain, views.what_if_page)
        )

    def uncover_all(self) -> None:
        for holder in (*self.holders.values(), self._views):
            holder.show()

    def present(self, shown: Collection[str]) -> None:
        window, views = self._window, self._window.parts.views
        room, bar = Space(window.size(), shown, self.tall_pane), window.transport
        for view, holder in self.holders.items():
            holder.setVisible(view in shown)
        plots = [view for view in ("map", "panes") if view in shown]
        self._views.setVisible(bool(plots) or "tabs" in shown)
        views.tabBar().setVisible("tabs" in shown)
        # With no height, and not hidden, its menus keep their shortcuts.
        window.menuBar().setMaximumHeight(NO_LIMIT if "menus" in shown else 0)
        second = HEIGHTS["settings"] * ("settings" in shown)
        _box(bar).setContentsMargins(12, 4, 8, 6 + second)
        self.holders["settings"].setGeometry(
            0, bar.sizeHint().height() - second, window.width(), second
        )
        self._divide(room)

    def _divide(self, room: Space) -> None:
        views, shown = self._window.parts.views, room.views
        stacks, table = self._stacks(room), self._table_height(room)
        tab_bar = views.tabBar().sizeHint().width() * ("tabs" in shown)
        pane = self._pane_width(room)
        least = max(tab_bar, pane, self.page_width)
        state = room.screen, shown, stacks, table, least, room.tall, bool(views.currentIndex())
        if state == self._arranged:
            return  # What was dragged stays.
        self._arranged = state
        both = "map" in shown and "panes" in shown and not views.currentIndex()
        abreast = both and room.abreast
        wide = room.width >= WIDTH_FOR_TABS_AND_NETWORK
        # A table that would crush the map above it gets a column of its own.
        crushes = self._long_table and table > room.height - CELL.height()
        long_table = crushes and both and wide and not abreast
        if long_table:
            share = NETWORK_SHARE_BESIDE_A_TABLE
        elif abreast:
            share = 1 / 3
        elif wide:
            share = NETWORK_SHARE_BESIDE_A_TAB if views.currentIndex() else NETWORK_SHARE
        else:
            share = 1 / 2
        beside = max(round(room.width * (1 - share)), least) if "network" in shown else room.width
        if stacks:
            _split(self._middle, DOWN, room.height, self._lower_height(room, room.height))
        else:
            _split(self._middle, ACROSS, room.width, beside)
        if abreast or long_table:
            _split(
                self._plots, ACROSS, beside, TABLE_WIDTH if long_table else max(beside // 2, pane)
            )
        else:
            height = room.height - views.tabBar().sizeHint().height() * ("tabs" in shown)
            _split(self._plots, DOWN, height, self._lower_height(room, height))

    @property
    def _long_table(self) -> bool:
        return self._window.document.project.data.table.rows > ROWS_UNDER_A_MAP

    def _pane_width(self, room: Space) -> int:
        views = self._window.parts.views
        if "panes" not in room.views or views.currentIndex():
            return 0
        panes, tools = views.panes, views.panes.table.tools
        header = TALLY_WIDTH + tools.sizeHint().width() if tools.isVisibleTo(panes) else 0
        return max(panes.tabBar().sizeHint().width(), header)

    def _table_height(self, room: Space) -> int:
        """What the Table pane needs for all rows; 0 if it is not shown, or must scroll anyway."""
        panes = self._window.parts.views.panes
        if "panes" not in room.views or panes.current != "Table":
            return 0
        needed = panes.table.full_height(TABLE_WIDTH) + panes.tabBar().sizeHint().height()
        needed += CARD_EDGES
        return needed if needed <= room.height else 0

    def _lower_height(self, room: Space, whole: int) -> int:
        scrolls = self._long_table and "map" in room.views  # Rather than crush the map.
        table = min(self._table_height(room), whole - (CELL.height() if scrolls else LOWEST_MAP))
        return max(whole // 2, table, TALL * room.tall)

    def _stacks(self, room: Space) -> bool:
        """Whether the network goes above the plots, where it may be larger than beside them."""
        if room.columns < 2 or room.cells != 2 or room.height < 2 * CELL.height():
            return room.columns < 2
        if room.tall or self._table_height(room) > room.height - LOWEST:
            return False
        drawn = self._window.parts.canvas.drawing.bounds()

        def zoom(width: float, height: float) -> float:
            across = (width - 2 * MARGIN) / max(drawn.width(), 1)
            down = (height - FOOTER - MARGIN) / max(drawn.height(), 1)
            return min(across, down, LEGIBLE_ZOOM)

        above = zoom(room.width, room.height - self._lower_height(room, room.height))
        beside = zoom(room.width - max(room.width / 2, self._pane_width(room)), room.height)
        return above > WORTH_STACKING * beside

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self.offer_changed.emit()
        return False


def _split(splitter: QSplitter, way: Qt.Orientation, whole: int, second: int) -> None:
    splitter.setOrientation(way)
    splitter.setSizes([max(whole - HANDLE - second, 1), second])


def _parent(widget: QWidget) -> QWidget:
    parent = widget.parentWidget()
    assert parent
    return parent


def _splitter(child: QWidget) -> QSplitter:
    parent = child.parentWidget()
    assert isinstance(parent, QSplitter)
    return parent


def _box(widget: QWidget) -> QBoxLayout:
    layout = widget.layout()
    assert isinstance(layout, QBoxLayout)
    return layout
