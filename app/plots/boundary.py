"""The big map: what the network, or one neuron, answers across the inputs."""

from PySide6.QtCore import QPoint, QPointF, QSize
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ...engine.analysis.maps import Maps
from ...engine.analysis.plane import Plane, has_plane, plane_of
from ..document import Change, Document
from ..text import tip
from .axis import Scale
from .chart import Chart
from .choosers import ViewpointChoosers
from .controls import Label
from .legend import Key, Legend
from .neurons import unit_title
from .painting import PaintTools
from .scenes import Scene, answer_scene, dots, neuron_scene
from .view import View, row

SIDE_WIDTH = 112
NO_ROWS = "This model was saved without its rows. Open a data file to see what it answers."
NO_ANSWER = "Nothing reaches the output yet. Connect the inputs to it."
NO_POINTS = "Click or drag here to paint points."
OFF_THE_PLANE = (
    "The map shows the output on this plane only. Rows are projected onto it, so one that is "
    "answered rightly may still stand on another colour."
)


class BoundaryView(View):
    follows = Change.PROJECT | Change.MAPS | Change.HOVER | Change.VIEWPOINT

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Decision boundary")
        self.chart, self.legend = Chart("Map of the output"), Legend("Legend", SIDE_WIDTH)
        self.title, self.caption = Label("title"), Label("note")
        self.tools, self.choosers = PaintTools(document, self.chart), ViewpointChoosers(document)
        self._maps: Maps | None = None
        self._pointer: QPointF | None = None
        self.caption.setToolTip(tip(OFF_THE_PLANE))
        self.choosers.plane.setFixedWidth(SIDE_WIDTH)
        header = self.title, None, self.tools, self.choosers.plane
        self.arrange(header, self.caption, row(self.chart, self._side_column(), spacing=0))
        self.chart.moved.connect(self._point)
        self.chart.left.connect(self._point)

    @property
    def surface(self) -> QWidget:
        """The widget that takes the mouse events."""
        surface: QWidget = self.chart.viewport()
        return surface

    def point_at(self, x: float, y: float) -> QPoint:
        """Where these values of the two axes lie in `surface`."""
        return self.chart.point_at(x, y)

    def sizeHint(self) -> QSize:
        return QSize(380, 290)

    def refresh(self, change: Change) -> None:
        document = self.document
        if change & (Change.PROJECT | Change.VIEWPOINT | Change.THEME):
            self.tools.refresh()
            self.choosers.refresh()
        drawable = has_plane(document.project.data)
        # Until new maps come, the last ones stay, so that an edit does not flicker.
        stale = self._maps if drawable and Change.OPENED not in change else None
        self._maps = document.maps or stale
        if self._maps:
            self._draw(self._maps)
        else:
            self._draw_nothing("" if drawable else NO_ROWS)

    def _side_column(self) -> QWidget:
        side = QWidget()
        side.setFixedWidth(SIDE_WIDTH)
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.legend, 1)
        column.addWidget(self.choosers)
        return side

    def _draw_nothing(self, message: str) -> None:
        blank, theme = Scale("", (0, 1), spell=None), self.document.theme
        self.title.setText("Output")
        self.caption.hide()
        self.chart.frame(blank, blank, theme)
        self.chart.draw([], message)
        self.legend.present(Key(), theme)

    def _draw(self, maps: Maps) -> None:
        plane, theme = maps.plane, self.document.theme
        title, scene, message = self._subject(maps)
        rows = self._latest_rows(plane)
        across, up = map(Scale, plane.titles, plane.spans)
        marks = scene.marks
        if not scene.up:
            marks = [dots(rows, theme), *marks] if plane.is_line else [*marks, dots(rows, theme)]
        self.title.setText(title)
        self.caption.setText(plane.caption)
        self.caption.setVisible(bool(plane.caption))
        square = not plane.is_line and across.span == up.span
        self.chart.frame(across, scene.up or up, theme, square)
        self.chart.draw(marks, message if len(rows.answers) else NO_POINTS)
        self.legend.present(scene.key, theme)

    def _subject(self, maps: Maps) -> tuple[str, Scene, str]:
        """A title, what to draw, and why something is missing."""
        document, plane = self.document, maps.plane
        if document.hovered and maps is document.maps:
            id, unit = document.hovered
            if unit < len(maps.units.get(id, ())):
                title = unit_title(document.project.network.layer(id), unit)
                return title, neuron_scene(plane, maps.units[id][unit], document.theme), ""
        at = (
            None
            if self._pointer is None
            else maps.answer_at(*self.chart.page.values(self._pointer))
        )
        scene = answer_scene(plane, maps.answer, at, document.theme)
        return _title(plane), scene, NO_ANSWER if maps.answer is None else ""

    def _latest_rows(self, plane: Plane) -> Plane:
        """Painted points show at once, without waiting for the training thread's maps."""
        data = self.document.project.data
        latest = plane_of(data, self.document.viewpoint) if data.origin.generation else None
        return latest if latest and latest.titles == plane.titles else plane

    def _point(self, place: QPointF | None = None) -> None:
        self._pointer = place
        self.redraw()


def _title(plane: Plane) -> str:
    if plane.classes:
        return "Class probabilities" if plane.is_line else "Decision boundary"
    return "Fitted curve" if plane.is_line else "Fitted surface"
