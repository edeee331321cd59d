"""The Surface pane: the training loss over two weights, and the paths of descent on it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QToolButton

from ....engine.analysis.landscape import pairs
from ....engine.analysis.landscape.pairs import Pair
from ....engine.analysis.landscape.surface import Spans, from_point, point
from ....engine.basics import counted
from ....engine.data.splits import Part
from ....engine.network.links import Place
from ...controls.widgets import button, column, holding, label, row
from ...document import Change, Document
from ...errand import Errand
from ...runner import Runner
from ..axis import Scale
from ..chart import Chart
from ..controls import tool
from ..legend import Entry, Key, Legend
from ..marks import Mark
from ..posing import hinting, screen_only
from ..view import View
from .place_chooser import PlaceChooser, place_name
from .terrain import RADIUS, Knob, Surveyor, Terrain, marks, path_colour, ramp
from .trails import Trails

SIDE_WIDTH = 122
NARROWEST, WIDEST = 1e-4, 1e9
HINT = "Drag the point, or press Play."


class SurfaceView(View):
    follows = Change.PROJECT | Change.RUN | Change.SELECTION
    rest = 60

    def __init__(self, document: Document, runner: Runner, trails: Trails) -> None:
        super().__init__(document, "Error surface")
        self._trails = trails
        self._runner, self._surveyor, self.work = runner, Surveyor(), Errand(self, runner)
        self.pair: Pair | None = None
        self.terrain: Terrain | None = None
        self._spans: Spans | None = None  # The user's, or None to fit the paths.
        self._marks: list[Mark] = []
        self._drag: object = None
        self._others = self._rows = 0

        self.choosers = screen_only(PlaceChooser("Across")), screen_only(PlaceChooser("Up"))
        self.chart, self.legend = Chart("Training loss over two weights", 22), Legend("Key")
        self.note = hinting(label(look="note", wrap=True), HINT)
        self.freeze = button(
            "Freeze the others", "Lets only these two weights learn.", self.freeze_others
        )
        self.freeze.setObjectName("link")
        self.clear = _tool("Clear", "Forgets the paths.", self.clear_paths)
        self.zoom_in = _tool("+", "Zooms in on the point.", partial(self.zoom, 0.5), "Zoom in")
        self.zoom_out = _tool("−", "Zooms out.", partial(self.zoom, 2), "Zoom out")
        self.fitter = _tool("Fit", "Shows the whole of the paths.", self.fit)
        tools = row(self.zoom_out, self.zoom_in, self.fitter, None, self.clear, spacing=0)
        side = holding(column(self.legend, tools, spacing=0))
        side.setFixedWidth(SIDE_WIDTH)
        body, foot = row(self.chart, side, spacing=0), row(self.note, self.freeze, spacing=4)
        foot.setStretchFactor(self.note, 1)
        whole = column(*self.choosers, body, foot, spacing=2)
        whole.setStretchFactor(body, 1)
        whole.setContentsMargins(6, 2, 4, 2)
        self.setLayout(whole)

        for axis, chooser in enumerate(self.choosers):
            chooser.chosen.connect(partial(self.choose, axis))
        self.chart.pressed.connect(self._press)
        self.chart.moved.connect(self._move)
        self.chart.released.connect(self._release)
        self.work.finished.connect(self._take)
        # Queued, since the runner hears of an edit before this view does.
        runner.changed.connect(self.redraw, Qt.ConnectionType.QueuedConnection)

    def choose(self, axis: int, place: Place) -> None:
        assert self.pair
        # Choosing the other axis's weight swaps the two.
        other = self.pair[axis] if place == self.pair[1 - axis] else self.pair[1 - axis]
        self._look_at((other, place) if axis else (place, other))
        self.refresh(Change.PROJECT)

    def freeze_others(self) -> None:
        if pair := self.pair:
            frozen = partial(pairs.frozen_but, weights=self.document.run.weights, free=pair)
            self.document.edit_network("Freeze the other weights", frozen)
            if pairs.others_moving(self.document.project, pair):
                self.document.refuse("Batch norm goes on learning in a layer that is not frozen.")

    def clear_paths(self) -> None:
        self._trails.clear()
        self.redraw()

    def zoom(self, factor: float) -> None:
        if self.terrain:
            knob, spans = self._knob(), self._spans or self.terrain.surface.spans
            x, y = (min(max((b - a) / 2 * factor, NARROWEST), WIDEST) for a, b in spans)
            seen = all(a <= at <= b for at, (a, b) in zip((knob.x, knob.y), spans, strict=True))
            across, up = (knob.x, knob.y) if seen else (sum(span) / 2 for span in spans)
            self._spans = (across - x, across + x), (up - y, up + y)
            self.redraw()

    def fit(self) -> None:
        self._spans = None
        self.redraw()

    def hideEvent(self, event: QHideEvent) -> None:
        self.work.cancel()
        self._missed |= Change.RUN

    def refresh(self, change: Change) -> None:
        document, project = self.document, self.document.project
        if change & (Change.PROJECT | Change.SELECTION):
            self._follow_project(Change.OPENED in change)
        if not (pair := self.pair):
            self.chart.draw([])
            return
        if Change.THEME in change and self.terrain:
            self._take(self.terrain)
        # In a drag, the ground stays where it is.
        spans = self.terrain.surface.spans if self._drag and self.terrain else self._spans
        trails = [(trail, trail.end) for trail in self._trails.shown]
        coarse = self._runner.playing and self._others > 0 and not project.obstacle
        self.work.ask(partial(self._surveyor.survey, document.model, pair, trails, spans, coarse))
        self._draw()

    def _follow_project(self, opened: bool) -> None:
        project, selection = self.document.project, self.document.selection
        network = project.network
        usable = self.pair and all(pairs.counts(network, place) for place in self.pair)
        if opened or not usable or not project.measurable:
            self._look_at(pairs.usual_pair(project) if project.measurable else None)
        if not self.pair:
            return
        offered = selection.wire or (selection.neuron and Place(selection.neuron))
        if offered and (offered in self.pair or not pairs.counts(network, offered)):
            offered = None
        for chooser, place in zip(self.choosers, self.pair, strict=True):
            chooser.present(network, place, offered)
        self._others = pairs.others_moving(project, self.pair)
        self._rows = project.data.count(Part.TRAIN)
        self.freeze.setVisible(self._others > 0 and not project.obstacle)

    def _look_at(self, pair: Pair | None) -> None:
        self.work.cancel()
        self.pair, self.terrain, self._spans, self._marks = pair, None, None, []

    def _take(self, terrain: Terrain) -> None:
        # While hidden, the view has not followed the network, which may have lost its weights.
        if terrain.pair != self.pair or Change.PROJECT in self._missed:
            return
        theme, self.terrain = self.document.theme, terrain
        self._marks = marks(terrain, theme)
        trails = [path.trail for path in terrain.paths]
        mixed = len({trail.project.settings.optimiser.title for trail in trails}) > 1
        paths, helps = [Entry("Rate", value="Batch", indented=True)] * bool(trails), []
        for trail in trails:
            optimiser = trail.project.settings.optimiser.title
            rate = f"{trail.rate} {optimiser}" if mixed else trail.rate
            paths.append(Entry(rate, path_colour(trail, theme), value=trail.batch))
            helps.append(f"{optimiser}, rate {trail.rate}, batch {trail.batch}")
        key = Key([Entry("Training loss")], ramp(terrain.surface, theme), paths)
        self.legend.present(key, theme, "\n".join(helps) or "The paler, the lower the loss.")
        self.clear.setVisible(bool(trails))
        self.fitter.setVisible(self._spans is not None)
        self.note.setText(self._remarks(terrain))
        self._draw()

    def _remarks(self, terrain: Terrain) -> str:
        project, remarks = self.document.project, []
        if self._others and not project.obstacle:
            remarks.append(f"A slice: training also moves {counted(self._others, 'other weight')}.")
        if terrain.surface.rows < self._rows:
            remarks.append(f"From {terrain.surface.rows:,} of {self._rows:,} training rows.")
        if any(project.settings.penalty.strengths):
            remarks.append("Without the penalty.")
        if cut := [path.replayed for path in terrain.paths if path.replayed is not None]:
            remarks.append(f"After {counted(cut[-1], 'batch', 'batches')}, a path skips some.")
        if not terrain.paths:
            remarks.append(HINT)
        return " ".join(remarks)

    def _knob(self) -> Knob:
        assert self.pair
        document = self.document
        x, y = point(document.project.network, document.run.weights, self.pair).tolist()
        return Knob(x, y, document.theme)

    def _draw(self) -> None:
        assert self.pair
        network = self.document.project.network
        spans = self.terrain.surface.spans if self.terrain else ((-2.0, 2.0), (-2.0, 2.0))
        axes = zip(self.pair, spans, ("across", "up"), strict=True)
        x, y = (Scale(place_name(network, p), span, short=way) for p, span, way in axes)
        self.chart.frame(x, y, self.document.theme)
        if self.terrain:
            self.chart.draw([*self._marks, self._knob()])
        else:
            self.chart.draw([], "Measuring the loss…")

    def _on_knob(self, at: QPointF) -> bool:
        if not self.terrain:
            return False
        return (at - self._knob().centre(self.chart.page)).manhattanLength() <= 3 * RADIUS

    def _press(self, at: QPointF, button: Qt.MouseButton) -> None:
        if button == Qt.MouseButton.LeftButton and self._on_knob(at):
            self._runner.pause()
            self._drag = object()

    def _move(self, at: QPointF) -> None:
        if not (self._drag and self.pair):
            shapes = Qt.CursorShape.ArrowCursor, Qt.CursorShape.OpenHandCursor
            self.chart.viewport().setCursor(shapes[self._on_knob(at)])
            return
        page = self.chart.page
        shown = page.values(Knob(*page.values(at), self.document.theme).centre(page))
        values = from_point(self.document.project.network, self.pair, shown, page.spans)
        self.document.set_weights("Move on the surface", values, gesture=self._drag)

    def _release(self) -> None:
        if self._drag:
            self._drag = None
            self.redraw()


def _tool(text: str, help: str, act: Callable[[], object], name: str = "") -> QToolButton:
    made = tool(text, help)
    made.setMinimumWidth(22)
    made.setStyleSheet("font-size: 15px" if len(text) == 1 else "")
    made.setAccessibleName(name or text)
    made.clicked.connect(lambda: act())
    return made
