"""The project and run that are shown, and their edits, undoing and rewinding."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ...engine.analysis.geometry.maps import Maps
from ...engine.basics import Refusal
from ...engine.network.graph import Network
from ...engine.network.links import Place
from ...engine.project import edits
from ...engine.project.model import Model
from ...engine.project.project import Project
from ...engine.project.rewind.timeline import Timeline
from ...engine.project.rewind.tracks import Moment, Track, continues, set_aside
from ...engine.training.run import Run
from .attention import Attention, Change, Notice
from .undo import Clearing, Edit, Switch, Typing, UndoStack


class Editing(Attention):
    """`project` and `run` are what is shown, and always fit. `track` holds the latest state, which
    is the same unless the document is `rewound`.

    `maps` is None from an edit until the training thread has drawn new ones, which `Change.MAPS`
    announces. Until then a view may keep its last picture, so as not to flicker.
    """

    def __init__(self) -> None:
        super().__init__()
        self.undo_stack = UndoStack(self)
        # Counts the changes that training must start again from. Older results are dropped.
        self.generation = 0
        self._losing: object = None  # The gesture that has put a trained run aside.

    def _begin(self, model: Model) -> None:
        self.project: Project = model.project
        self.run: Run = model.run
        self.track = Track.starting(model.project, model.run)
        self.shelf: tuple[Track, ...] = ()  # Earlier runs, oldest first.
        self.moment: Moment | None = None  # What `run` is, or is on its way to, while rewound.
        self.sought: int | None = None  # An epoch from before the timeline that was asked for.
        self.checked = 0.0  # How much of the way to it has been found.
        self.maps: Maps | None = None
        # Losses and scores of the present weights. While None, the history's last are as good.
        self.measures: Mapping[str, float] | None = None
        self._look_afresh()
        self.generation += 1
        self.undo_stack.clear()
        self.changed.emit(~(Change.THEME | Change.MAPS))

    @property
    def model(self) -> Model:
        return Model(self.project, self.run)

    @property
    def latest(self) -> Model:
        return Model(self.track.project, self.track.run)

    @property
    def rewound(self) -> bool:
        return self.moment is not None

    @property
    def earlier(self) -> tuple[Track, ...]:
        """The earlier runs that can be compared with this one."""
        return tuple(filter(self.track.comparable, self.shelf))

    def edit(
        self,
        label: str,
        change: Callable[[Project], Project],
        *,
        gesture: object = None,
        restart: bool = False,
    ) -> bool:
        """Makes an undoable edit, or says why it is refused and gives False.

        Edits in a row with the same `gesture`, such as the moves of one drag, undo as one.
        """
        try:
            before, after = self.project, self._allowed(change(self.project))
        except Refusal as refusal:
            self.refuse(refusal)
            return False
        same = (before.network, before.settings, before.data) == (
            after.network,
            after.settings,
            after.data,
        )
        if restart or edits.restarts(before, after):
            # Each move of a drag says it again, as it hides what the last one said.
            loses = self.run.trained or (gesture is not None and gesture == self._losing)
            self._losing = gesture if loses else None
            why = _why_anew(before, after) if loses and not restart else ""
            self._switch(
                label, Track.starting(after, edits.run_anew(self.run, before, after)), gesture
            )
            if why:
                self.offer_undo(f"Training starts again from epoch 0, as {why}.")
        elif not same and self.rewound and not self._is_retouched(after):
            run = edits.run_after(self.run, before, after)
            self._switch(label, self.track.edited(after, run), gesture)
        elif not same:
            self.undo_stack.take(Edit(self, label, gesture, after))
        return True

    def edit_network(
        self, label: str, change: Callable[[Network], Network], *, gesture: object = None
    ) -> bool:
        return self.edit(label, lambda p: edits.with_network(p, change(p.network)), gesture=gesture)

    def edit_settings(self, label: str, **changes: Any) -> bool:
        return self.edit(label, lambda project: edits.with_settings(project, **changes))

    def set_weights(
        self, label: str, values: Mapping[Place, float], *, gesture: object = None
    ) -> bool:
        """Sets weights and biases by hand, in the run under way and as the start of later ones."""
        try:
            after = self._allowed(edits.with_typed(self.project, values))
        except Refusal as refusal:
            self.refuse(refusal)
            return False
        if self.rewound:
            run = edits.run_after(self.run, self.project, after)
            run = edits.run_with(run, after.network, values)
            self._switch(label, self.track.edited(after, run), gesture)
        else:
            self.undo_stack.take(Typing(self, label, gesture, after, values))
        return True

    def adopt(self, label: str, model: Model) -> bool:
        """Puts another project and run in the place of these, as one step to undo.

        If that is not allowed, it says so and gives False.
        """
        if not self.permits(model.project):
            return False
        if not continues(model, self.model):
            self._switch(label, Track.starting(model.project, model.run))
            return True
        track = self.track.edited(model.project, model.run, self.run)
        if self.rewound:
            self._switch(label, track)
        else:  # It leaves no curve behind.
            self.undo_stack.take(Switch(self, label, None, track, self.shelf))
        return True

    def rewind(self, epoch: int | None, direction: int = 0) -> None:
        """Shows the nearest epoch that can be reached, or with None the latest. Nothing is lost."""
        timeline, last = self.track.timeline, self.moment
        unknown = epoch is not None and timeline.arrival and epoch < timeline.first
        self.sought = epoch if unknown else None
        moment = None if epoch is None else self.track.moment(epoch, direction)
        if (moment and moment.epoch) == (last and last.epoch):
            self.changed.emit(Change.REWIND)
        elif not moment:
            self.take_up(self.track)
        else:
            near = moment.checkpoint
            # Until the epoch is reached, what is shown stays if it is the nearer.
            stays = near.project is self.project and not self.run.ending
            stays &= 0 < abs(self.run.epoch - moment.epoch) < moment.epoch - near.run.epoch
            self._show(near.project, self.run if stays else near.run, moment)

    def go_on(self) -> None:
        """Makes the epoch that is shown the latest. What came after it becomes an earlier run."""
        if self.rewound and self.run is not self.track.run and self.permits(self.project):
            label = f"Go on from epoch {self.run.epoch:,}"
            self._switch(label, self.track.edited(self.project, self.run))
        elif self.rewound or self.sought is not None:
            self.rewind(None)

    def return_to(self, earlier: Track) -> None:
        if self.permits(earlier.project):
            self._switch("Return to an earlier run", earlier)

    def permits(self, project: Project) -> bool:
        """Whether an edit may lead to it. If not, the user is told."""
        try:
            self._allowed(project)
        except Refusal as refusal:
            self.refuse(refusal)
            return False
        return True

    def clear_earlier(self) -> None:
        if self.earlier:
            self.undo_stack.take(Clearing(self, "Clear the earlier runs"))

    def refuse_training(self) -> None:
        """Says what keeps the project from training, with the remedy if there is one."""
        if not (problem := self.project.blocker):
            return
        remedy = None
        if problem.remedy:
            title, network = problem.remedy
            remedy = title, partial(self.edit_network, title, lambda _: network)
        self.noticed.emit(Notice(problem.text, True, remedy))

    def offer_undo(self, text: str) -> None:
        """For an edit that took more than the user may have expected."""
        self.noticed.emit(Notice(text, remedy=("Undo", self.undo_stack.undo)))

    def offer_redo(self, text: str) -> None:
        self.noticed.emit(Notice(text, remedy=("Redo", self.undo_stack.redo)))

    def show_training(
        self,
        run: Run,
        maps: Maps | None,
        new_maps: bool,
        measures: Mapping[str, float] | None = None,
        timeline: Timeline | None = None,
    ) -> None:
        """Takes what the training thread has made of the present generation."""
        change = Change.RUN if run is not self.run else Change(0)
        if change and not self.rewound:
            timeline = timeline or self.track.timeline.extended(self.project, run)
            self.track = Track(self.project, run, timeline)
        change |= Change.MEASURES if measures is not self.measures else Change(0)
        self.run, self.measures = run, measures
        if new_maps:
            self.maps, change = maps, change | Change.MAPS
        if change:
            self.changed.emit(change)

    def become(self, project: Project, run: Run) -> None:
        """For edits and their undoing, as are `take_up` and `shelve`; views use `edit`."""
        track = self.track
        if run is not track.run or not edits.trains_alike(track.project, project):
            self.take_up(track.edited(project, run))
            return
        stays, self.track = self._is_retouched(project), replace(track, project=project)
        self._show(project, self.run if stays else run, self.moment if stays else None)

    def take_up(self, track: Track) -> None:
        restarted, self.track, self.sought = track.timeline is not self.track.timeline, track, None
        self._show(track.project, track.run, None, restarted)

    def shelve(self, shelf: tuple[Track, ...]) -> None:
        self.shelf = shelf
        self.changed.emit(Change.REWIND)

    def _allowed(self, after: Project) -> Project:
        """Every edit passes here, for a subclass to refuse."""
        return after

    def _is_retouched(self, project: Project) -> bool:
        """Whether it differs only for the eye, from both what is shown and the latest."""
        return self.project is self.track.project and edits.trains_alike(self.project, project)

    def _switch(self, label: str, track: Track, gesture: object = None) -> None:
        hidden, epoch = self.rewound and not track.comparable(self.track), self.run.epoch
        other = "another loss" if track.project.data is self.track.project.data else "other data"
        shelf = set_aside(self.track, self.shelf, track)
        self.undo_stack.take(Switch(self, label, gesture, track, shelf))
        if hidden:
            self.offer_undo(
                f"The training after epoch {epoch:,} used {other}, so it cannot share the chart "
                "with this run. Undo brings it back."
            )

    def _show(self, project: Project, run: Run, moment: Moment | None, anew: bool = False) -> None:
        change = Change.REWIND | Change.SELECTION
        # A drag along the curve spares the views all that they do for another project.
        if not (moment and self.moment and project is self.project):
            change |= Change.PROJECT
        if anew or run is not self.run or moment is not self.moment:
            self.generation += 1
            self.maps, self.hovered = None, None
            change |= Change.RUN | Change.HOVER
        if project.data is not self.project.data:
            self.example = None
        if project.data.table is not self.project.data.table:
            self.row = None
        self.project, self.run, self.moment = project, run, moment
        self.selection = self.selection.within(project.network)
        self.changed.emit(change)


def _why_anew(before: Project, after: Project) -> str:
    old, new = before.data.recipe, after.data.recipe
    if (old.validation, old.test, old.split) != (new.validation, new.test, new.split):
        return "the old weights may have learned from rows that are now held out"
    return "the old weights do not fit another scaling" if old.scaling != new.scaling else ""
