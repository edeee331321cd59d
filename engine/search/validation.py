"""k-fold cross-validation of a design, whether or not it has been trained."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.evaluation import Assessment, assess_folds, pooled
from ..basics import Array, Progress, Refusal, counted, unwatched
from ..data.dataset import Dataset
from ..data.readout import r2
from ..data.splits import FEWEST_ROWS_TO_SPLIT, Part
from ..project.edits import with_settings
from ..project.model import Model
from ..project.project import Project

MOST_FOLDS = 100


def cross_validate(
    project: Project, count: int, epochs: int, progress: Progress = unwatched
) -> Iterator[Assessment]:
    """After each fold, the assessment so far. Early stopping may end a fold before `epochs`."""
    _check(project, count, epochs)
    project, done = with_settings(project, epochs=epochs), []
    for fold in assess_folds(Model(project, project.fresh_run()), count, progress):
        done.append(fold)
        yield pooled(done, project.data)


def _check(project: Project, count: int, epochs: int) -> None:
    if project.obstacle:
        raise Refusal(project.obstacle)
    if not 2 <= count <= MOST_FOLDS:
        raise Refusal(f"Choose from 2 to {MOST_FOLDS} folds.")
    if epochs < 1:
        raise Refusal("Each fold must train for at least one epoch.")
    rows = project.data.count(Part.TRAIN) + project.data.count(Part.VALIDATION)
    # One row has no variance to explain. In time order, the first period is only learned from.
    each = 1 if project.readout.classifies else 2
    if rows < (needed := each * (count + (project.data.recipe.split == "time order"))):
        raise Refusal(
            f"{count} folds take at least {needed} rows, and the data has {counted(rows, 'row')} "
            "to deal out."
        )


@dataclass(frozen=True, eq=False)
class Choosers:
    """The rows by whose score a design was chosen. They have played a part ever after."""

    data: Dataset
    rows: Array
    among: int  # How many designs were compared.

    def after(self, earlier: "Choosers | None") -> "Choosers":
        """A choice among variants of what was chosen before."""
        if not (earlier and earlier._are_in(self.data)):
            return self
        return Choosers(
            self.data, np.union1d(self.rows, earlier.rows), max(self.among, earlier.among)
        )

    def _are_in(self, data: Dataset) -> bool:
        """Another split or other columns leave the rows what they were."""
        own, other = (
            (x.origin.title, x.origin.generation, x.table.rows) for x in (self.data, data)
        )
        return own == other

    def owned_up(self, found: Assessment, data: Dataset) -> Assessment:
        """With a note if some of them are scored, as after cross-validation or a new split."""
        chose = np.isin(found.rows, self.rows)
        if not (self.among > 1 and self._are_in(data) and chose.any()):
            return found
        which = "these very rows" if chose.all() else f"{chose.sum():,} of these rows"
        note = f"This score flatters: {which} chose the design, out of {self.among:,}."
        if np.count_nonzero(~chose) >= FEWEST_ROWS_TO_SPLIT and found.periods is None:
            answers, truth = found.contenders["network"].answers[:, ~chose], found.truth[:, ~chose]
            classifies = found.readout.classifies
            score = (
                f"{(answers == truth).mean():.1%}" if classifies else f"{r2(answers, truth):.3f}"
            )
            note += f" On the other {truth.shape[1]:,} it is {score}."
        return replace(found, notes=(note, *found.notes), flatters=True)
