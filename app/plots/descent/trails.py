"""Which stretches of training the error surface shows as paths."""

from dataclasses import dataclass
from itertools import count, islice

from ....engine.analysis.landscape.descent import Descent
from ....engine.analysis.landscape.pairs import sources
from ....engine.data.splits import Part
from ....engine.network.links import Neuron
from ....engine.project.edits import trains_alike
from ....engine.project.project import Project
from ....engine.training.run import Run
from ....engine.training.schedules import Fixed
from ...document import Change, Document

MOST_PATHS = 6


def has_surface(project: Project) -> bool:
    """It needs two weights that count for the loss."""
    if not (project.simple and project.measurable):
        return False
    network = project.network
    layers = map(network.layer, network.working() - {network.input.id})
    units = (Neuron(layer.id, key) for layer in layers for key in layer.units)
    places = (place for unit in units for place in sources(network, unit))
    return len(list(islice(places, 2))) == 2


@dataclass(eq=False)
class Trail:
    """Training under one project from `start` to `end`."""

    project: Project
    start: Run
    end: Run
    colour: int  # Its own among the trails.
    descent: Descent | None = None  # Belongs to the job that draws.

    @property
    def moved(self) -> bool:
        start, end = self.start, self.end
        diverged = end.ending == "diverged" and end is not start
        return diverged or (end.epoch, end.row) > (start.epoch, start.row)

    @property
    def rate(self) -> str:
        settings = self.project.settings
        schedule = "" if isinstance(settings.schedule, Fixed) else settings.schedule.title.lower()
        return f"{settings.learning_rate:g} {schedule}".strip()

    @property
    def batch(self) -> str:
        size = self.project.settings.batch_size
        return f"{size:,}" if size else "all"


class Trails:
    """Only notes where training began and how far it has come, so it costs nothing unseen."""

    def __init__(self, document: Document) -> None:
        self._document, self._generation = document, document.generation
        self.clear()
        document.changed.connect(self.follow)

    def clear(self) -> None:
        self._all: list[Trail] = []
        self._begin(self._document.track.run)

    @property
    def shown(self) -> list[Trail]:
        return [trail for trail in self._all if trail.moved][-MOST_PATHS:]

    def follow(self, change: Change) -> None:
        """By the latest state, so that rewinding moves the point along a path that stays."""
        document, last, track = self._document, self._all[-1], self._document.track
        edited, self._generation = document.generation != self._generation, document.generation
        if Change.OPENED in change or track.project.data is not last.project.data:
            self.clear()
        elif track.run is last.end and (not edited or trains_alike(track.project, last.project)):
            return
        elif edited and not self._one_row_on(last):
            self._begin(track.run)
        else:
            if last.end.ending and last.moved:
                self._begin(last.end)
            self._all[-1].end = track.run

    def _one_row_on(self, last: Trail) -> bool:
        """As after an update that the stepper applied, which is the one that training makes."""
        project, run, end = self._document.track.project, self._document.track.run, last.end
        single = project.settings.batch_size == 1 and trains_alike(project, last.project)
        rows = project.data.count(Part.TRAIN) if single else 0
        return single and (run.epoch - end.epoch) * rows + run.row - end.row == 1

    def _begin(self, run: Run) -> None:
        kept = self.shown
        colour = next(
            each for each in count() if each not in {t.colour for t in kept[1 - MOST_PATHS :]}
        )
        self._all = [*kept, Trail(self._document.track.project, run, run, colour)]
