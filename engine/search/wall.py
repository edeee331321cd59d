"""Variants of a project that train side by side, each as it would alone."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..analysis.geometry.plane import GRID, Plane, Viewpoint, plane_of
from ..basics import Array, Progress, Refusal, unwatched
from ..network.lowering import lower
from ..ops.parameters import Parameters
from ..ops.program import VALUES_A_PIECE, Forward
from ..project.edits import with_settings
from ..project.learning import with_new_random_start
from ..project.model import Model
from ..project.project import Project
from ..training.cohort import Cohort, shared_settings
from ..training.history import MOST_ROWS, History
from ..training.learner import precision
from ..training.run import Run
from ..training.task import Task
from ..training.trainer import Trainer
from .space import VARIABLES, Choice, Space, applied, label

MOST_VARIANTS, MOST_BYTES = 64, 2 * 2**30
# Weights, gradients, moments, masks, the best weights, snapshots and the steps between.
COPIES_OF_WEIGHTS = 28
GRID_POINTS_IN_ALL = 60_000
SECONDS_A_TURN = 0.005


def name_of(choice: Choice) -> str:
    """As `label`, where “Hidden layers 3” would be taken for three layers."""

    def words(name: str) -> str:
        if name != "hidden":
            return label({name: choice[name]})
        sizes = VARIABLES[name].shown(choice[name])
        return {"none": "No hidden layer", "1": "1 unit"}.get(sizes, f"{sizes} units")

    return " · ".join(map(words, choice))


@dataclass(frozen=True, eq=False)
class Tile:
    """One variant at one moment."""

    choice: Choice
    model: Model | None = None  # None if it cannot train.
    problem: str = ""
    size: int = 0  # Weights and biases.
    answer: Array | None = None  # As `Maps.answer`, on the wall's plane.
    # Of the model's weights, under the names of the history's columns.
    measures: Mapping[str, float] = field(default_factory=dict)

    @property
    def history(self) -> History:
        return self.model.run.history if self.model else History()

    @property
    def trained(self) -> bool:
        return bool(self.model and (self.model.run.trained or self.diverged))

    @property
    def diverged(self) -> bool:
        return bool(self.model and self.model.run.ending == "diverged")

    @property
    def training(self) -> bool:
        return bool(self.model and not self.model.run.ending)


class Wall:
    """The variants are the points of a space's grid. Typed weights are drawn anew like any."""

    def __init__(
        self, project: Project, space: Space, epochs: int, progress: Progress = unwatched
    ) -> None:
        if space.count > MOST_VARIANTS:
            raise Refusal(
                f"That makes {space.count:,} variants, and the wall holds {MOST_VARIANTS}. "
                "Give fewer values, or use Search."
            )
        if epochs < 1:
            raise Refusal("The variants must train for at least one epoch.")
        space.check(project)
        start = with_new_random_start(project) if project.network.typed() else project
        # A limit in minutes would end the variants by how many they are.
        start = with_settings(start, seed=project.settings.seed, epochs=epochs, minutes=0)
        choices = list(space.grid())
        variants = _variants(start, choices)
        side = min(GRID, math.isqrt(GRID_POINTS_IN_ALL // len(choices)))
        self.plane = plane_of(project.data, Viewpoint(), side)
        self._tiles = [Tile(c, problem=_problem(v)) for c, v in zip(choices, variants, strict=True)]
        shapes: dict[object, dict[int, Project]] = defaultdict(dict)
        for place, variant in enumerate(variants):
            if isinstance(variant, Project) and not variant.obstacle:
                shapes[variant.network, shared_settings(variant.settings)][place] = variant
        tasks: dict[object, Task] = {}
        self._groups = []
        for members in shapes.values():
            progress(0)
            first = next(iter(members.values()))
            if (coding := (first.readout, precision(first.network, first.settings))) not in tasks:
                tasks[coding] = first.task()
            self._groups.append(_Group(members, tasks[coding]))

    @property
    def ended(self) -> bool:
        return not any(group.training for group in self._groups)

    @property
    def epoch(self) -> int:
        """That all variants which still train have reached."""
        behind = (group.cohort.epoch for group in self._groups if group.training)
        return min(behind, default=max((group.cohort.epoch for group in self._groups), default=0))

    def advance(self) -> None:
        """A short turn for those that are furthest behind, and at most an epoch."""
        if training := [group for group in self._groups if group.training]:
            min(
                training, key=lambda group: (group.cohort.epoch, group.cohort.batches.row)
            ).advance()

    def tiles(self, progress: Progress = unwatched) -> tuple[Tile, ...]:
        """One that has not changed stays the same object."""
        for group in self._groups:
            for place, model in group.models().items():
                progress(0)
                tile = self._tiles[place]
                if not tile.model or tile.model.run is not model.run:
                    self._tiles[place] = replace(
                        tile,
                        model=model,
                        size=tile.size or model.project.network.parameter_count(),
                        answer=group.answer(model, self.plane) if self.plane else None,
                        measures=group.measures(model),
                    )
        return tuple(self._tiles)


class _Group:
    """Variants of one shape, by their places on the wall."""

    def __init__(self, members: Mapping[int, Project], task: Task) -> None:
        self._members, self._task, self._ended = members, task, dict[int, Run]()
        self._network = next(iter(members.values())).network
        self._map: Callable[[Run], Array] | None = None
        self._seconds_a_batch = SECONDS_A_TURN
        self._form({place: project.fresh_run() for place, project in members.items()})
        self.cohort.advance(0)  # Measures the starting weights.

    @property
    def training(self) -> bool:
        return not all(self.cohort.endings)

    def advance(self) -> None:
        count = min(self.cohort.batches.left, math.ceil(SECONDS_A_TURN / self._seconds_a_batch))
        began = time.perf_counter()
        self.cohort.advance(count)
        self._seconds_a_batch = max(time.perf_counter() - began, 1e-6) / count
        ended = sum(map(bool, self.cohort.endings))
        # Members that have ended still cost time, until the others go on without them.
        if self.training and 2 * ended >= len(self._places) and not self.cohort.batches.row:
            runs = self._runs()
            self._ended = {place: run for place, run in runs.items() if run.ending}
            self._form({place: run for place, run in runs.items() if not run.ending})

    def models(self) -> dict[int, Model]:
        return {place: Model(self._members[place], run) for place, run in self._runs().items()}

    def measures(self, model: Model) -> dict[str, float]:
        run, history = model.run, model.run.history
        # The history's last row is good enough only while epochs follow quickly upon one another.
        if run.ending or (run.row and self._seconds_a_batch * self.cohort.batches.an_epoch > 1):
            return Trainer(self._network, model.project.settings, self._task, run).measures()
        return dict(zip(history.columns, history.rows[-1].tolist(), strict=True))

    def answer(self, model: Model, plane: Plane) -> Array:
        self._map = self._map or self._bound_to(plane.grid)
        readout = model.project.readout
        with np.errstate(all="ignore"):
            outputs = self._map(model.run)
            read = readout.probabilities if readout.classifies else readout.answers
            return np.nan_to_num(read(outputs)).reshape(-1, *plane.shape)

    def _bound_to(self, grid: Array) -> Callable[[Run], Array]:
        program = lower(self._network)
        weights = Parameters(program.shapes, np.float32)
        forward = Forward(program, weights, grid)

        def outputs(run: Run) -> Array:
            weights.load(run.weights)
            return forward.value(program.output)

        return outputs

    def _runs(self) -> dict[int, Run]:
        return self._ended | {place: self.cohort.run(i) for i, place in enumerate(self._places)}

    def _form(self, runs: Mapping[int, Run]) -> None:
        self._places = list(runs)
        settings = [self._members[place].settings for place in runs]
        self.cohort = Cohort(self._network, settings, self._task, list(runs.values()))


def _problem(variant: Project | Refusal) -> str:
    return str(variant) if isinstance(variant, Refusal) else variant.obstacle


def _variants(project: Project, choices: list[Choice]) -> list[Project | Refusal]:
    """Refuses before anything large is made."""
    found: list[Project | Refusal] = []
    for choice in choices:
        try:
            found.append(applied(project, choice))
        except Refusal as refusal:
            found.append(refusal)
    if (needed := sum(bytes_needed(x) for x in found if isinstance(x, Project))) > MOST_BYTES:
        raise Refusal(
            f"These variants would take about {needed / 2**30:,.1f} GB of memory at once, and the "
            f"wall allows {MOST_BYTES >> 30} GB. Choose fewer or smaller ones, or use Search."
        )
    return found


def bytes_needed(project: Project) -> int:
    """For one more member of a cohort, rather more than less."""
    network, settings, rows = project.network, project.settings, project.data.table.rows
    weights = network.capacity()
    units = sum(layer.size + 1 for layer in network.layers)
    batch = min(settings.batch_size or rows, rows)
    values = COPIES_OF_WEIGHTS * weights + 10 * batch * units + 8 * rows * network.output.size
    values += 2 * min(VALUES_A_PIECE, 3 * rows * units)
    curves = 2 * min(settings.epochs or MOST_ROWS, MOST_ROWS) * (5 + len(network.links))
    return values * np.dtype(precision(network, settings)).itemsize + 8 * (curves + 3 * rows)
