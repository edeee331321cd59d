"""An honest score: from rows that chose nothing, beside a linear model and a trivial baseline."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np

from ..basics import Array, Progress, Refusal, counted, listed, unwatched
from ..data.copies import SAMPLE_ROWS, share_found
from ..data.dataset import Dataset
from ..data.features import UNKNOWN
from ..data.preparation import ClassTarget, Target
from ..data.readers.parallel import part_of
from ..data.readout import Readout
from ..data.splits import FEWEST_ROWS_TO_SPLIT, Part, folds, has_target, split
from ..data.table import Table
from ..project.edits import with_data, with_settings
from ..project.model import Model, Predictions
from ..project.project import class_weights
from .linear import least_squares, logistic_regression
from .metrics import PerClass, Roc, class_metrics, confusion, number_metrics, per_class, roc
from .positive import usual_positive

Contender: TypeAlias = Literal["network", "linear", "baseline"]
Method: TypeAlias = Literal["test", "cross-validation", "table"]
Contenders: TypeAlias = Mapping[Contender, Predictions]

FOLDS = 5
# More rows no longer change a linear model, and only keep the user waiting.
MOST_LINEAR_ROWS = 100_000


@dataclass(frozen=True, eq=False)
class Assessment:
    """In the methods, `target` is a position in `readout.targets`. With two classes, a `threshold`
    is the probability from which the answer is the `positive` one; else the contender decides.
    """

    readout: Readout
    rows: Array  # Positions in the table, from 0, rising.
    truth: Array  # (targets, rows), as `Readout.truth` gives it.
    contenders: Contenders  # "linear" is absent for a model without training rows.
    method: Method
    source: str  # A sentence that says which rows these are.
    notes: tuple[str, ...] = ()
    periods: Array | None = None  # Each row's fold, if the folds follow one another in time.
    chosen: Mapping[int, int] = field(default_factory=dict)  # By target, the positive class.

    def positive(self, target: int = 0) -> int:
        """The class that the ROC curve and, among two, precision, recall and F1 are about."""
        if target in self.chosen:
            return self.chosen[target]
        classes = self.classes(target)
        return usual_positive(classes, self.truth[target]) if len(classes) == 2 else 0

    def with_positive(self, target: int, positive: int) -> "Assessment":
        return replace(self, chosen={**self.chosen, target: positive})

    def classes(self, target: int = 0) -> tuple[str, ...]:
        """Empty for a number."""
        return _classes(self.readout.targets[target])

    def title(self, who: Contender) -> str:
        trivial = "Commonest class" if self.readout.classifies else "Mean"
        return {"network": "Network", "linear": "Linear model", "baseline": trivial}[who]

    def answers(
        self, who: Contender = "network", target: int = 0, threshold: float | None = None
    ) -> Array:
        found = self.contenders[who]
        if threshold is None or len(self.classes(target)) != 2:
            return np.asarray(found.answers[target])
        positive = self.positive(target)
        reached = found.probabilities[target][positive] >= threshold
        return np.where(reached, positive, 1.0 - positive)

    def metrics(
        self, who: Contender = "network", target: int = 0, threshold: float | None = None
    ) -> dict[str, float]:
        """accuracy, precision, recall, f1 and auc; or r2, rmse and mae."""
        truth, answers = self.truth[target], self.answers(who, target, threshold)
        if not self.readout.classifies:
            return number_metrics(truth, answers, self.periods)
        probabilities = self.contenders[who].probabilities[target]
        return class_metrics(truth, answers, probabilities, self.positive(target))

    def overall(self, who: Contender = "network") -> dict[str, float]:
        """The mean of `metrics` over the targets. The headline is at `readout.score_name`."""
        each = [self.metrics(who, target) for target in range(len(self.truth))]
        return {name: sum(found[name] for found in each) / len(each) for name in each[0]}

    def confusion(
        self, who: Contender = "network", target: int = 0, threshold: float | None = None
    ) -> Array:
        answers = self.answers(who, target, threshold)
        return confusion(self.truth[target], answers, len(self.classes(target)))

    def per_class(
        self, who: Contender = "network", target: int = 0, threshold: float | None = None
    ) -> PerClass:
        answers = self.answers(who, target, threshold)
        return per_class(self.truth[target], answers, len(self.classes(target)))

    def roc(self, who: Contender = "network", target: int = 0) -> Roc:
        """The positive class against the rest."""
        positive = self.positive(target)
        scores = self.contenders[who].probabilities[target][positive]
        return roc(self.truth[target] == positive, scores)


def assess(model: Model, progress: Progress = unwatched) -> Assessment:
    """On the test rows if there are any, and otherwise by cross-validation."""
    data = model.project.data
    found = _tested(model, progress) if data.count(Part.TEST) else _cross_validated(model, progress)
    return _with_verdict(found, data)


def assess_table(model: Model, table: Table, progress: Progress = unwatched) -> Assessment:
    """On other rows that have their targets, as `new_rows.read_for` gives them."""
    data, readout = model.project.data, model.project.readout
    if absent := [name for name in data.recipe.targets if name not in table]:
        raise Refusal(f"A score needs the target {listed(absent)}, which the data does not have.")
    rows = np.flatnonzero(has_target(table, data.recipe))
    if not len(rows):
        raise Refusal(f"No row has a value for {listed(data.recipe.targets)}.")
    scored = table.take(rows)
    truth = readout.truth(scored)
    notes = list(_unknown_classes(readout, scored, truth))
    if left_out := table.rows - len(rows):
        notes.append(f"Left out for want of a target: {counted(left_out, 'row')}.")
    contenders: Contenders
    if data.count(Part.TRAIN):
        contenders = _contenders(model, scored, progress)
        if _holds_training_rows(scored, data):
            notes.append("The table holds the rows that were trained on, so the score flatters.")
    else:
        baseline = _baseline(readout, truth, len(rows))
        contenders = {"network": model.predictions(scored), "baseline": baseline}
        notes.append(
            "The model holds no training rows, so there is no linear model to compare it with, "
            "and the baseline is taken from the scored rows."
        )
    source = f"On {counted(len(rows), 'row')} of the given table."
    found = Assessment(readout, rows, truth, contenders, "table", source, tuple(notes))
    return _with_verdict(found, data)


def _holds_training_rows(table: Table, data: Dataset) -> bool:
    def as_read(rows: Table) -> Table:
        return Table(tuple(each.column(each.values(rows)) for each in data.preparation.sources))

    trained = data.table.take(data.rows(Part.TRAIN)[:SAMPLE_ROWS])
    return share_found(as_read(trained), as_read(table)) > 0.95


def _with_verdict(found: Assessment, data: Dataset) -> Assessment:
    """An accuracy of 98% looks fine until one learns that 98% of the rows are of one class."""
    name = found.readout.score_name
    if found.overall()[name] > found.overall("baseline")[name]:
        return found
    trivial = found.title("baseline").lower()
    verdict = f"The network does no better than always answering the {trivial}."
    if found.readout.classifies and data.recipe.balance:
        verdict += " Class weights give up accuracy to find rare classes, so judge it by recall."
    return replace(found, notes=(*found.notes, verdict))


def _tested(model: Model, progress: Progress) -> Assessment:
    data, readout = model.project.data, model.project.readout
    rows = data.rows(Part.TEST)
    table = data.table.take(rows)
    latest = f", the latest {data.recipe.timeline}" if data.recipe.split == "time order" else ""
    source = f"On {counted(len(rows), 'test row')} that played no part in training{latest}."
    contenders = _contenders(model, table, progress)
    return Assessment(readout, rows, readout.truth(table), contenders, "test", source)


def _classes(target: Target) -> tuple[str, ...]:
    return target.classes if isinstance(target, ClassTarget) else ()


def _unknown_classes(readout: Readout, table: Table, truth: Array) -> Iterator[str]:
    for target, answers in zip(readout.targets, truth, strict=True):
        column = table[target.column]
        if readout.classifies and len(unknown := column.values[answers == UNKNOWN]):
            names = listed([column.text(value) for value in np.unique(unknown)])
            yield (
                f"The model does not know {names} as a class of “{target.column}”; "
                f"counted as wrong: {counted(len(unknown), 'row')}."
            )


def _cross_validated(model: Model, progress: Progress) -> Assessment:
    data, readout = model.project.data, model.project.readout
    turns = _folds(data)
    if not model.run.epoch:
        raise Refusal("Train the network for at least one epoch before it is scored.")
    found, diverged = [], 0
    for index, (known, held_out) in enumerate(turns):
        step = part_of(progress, index / len(turns), (index + 1) / len(turns))
        twin = _untrained_twin(model, known).trained(part_of(step, 0, 0.9))
        found.append(_contenders(twin, data.table.take(held_out), part_of(step, 0.9, 1)))
        diverged += twin.run.ending == "diverged"
    rows = np.concatenate([held_out for _, held_out in turns])
    order = np.argsort(rows)
    contenders = {who: _joined([fold[who] for fold in found], order) for who in found[0]}
    others, periods = "other rows only.", None
    if data.recipe.split == "time order":
        others = f"earlier rows only, {data.recipe.timeline}."
        others += "" if readout.classifies else " R² is the mean over the folds."
        periods = np.repeat(range(len(turns)), [len(held_out) for _, held_out in turns])[order]
    source = (
        f"By {len(turns)}-fold cross-validation: each of {counted(len(rows), 'row')} is predicted "
        f"by a fresh copy of the network that was trained on {others}"
    )
    notes = (f"Training diverged in {counted(diverged, 'fold')}.",) if diverged else ()
    truth = readout.truth(data.table.take(rows[order]))
    return Assessment(
        readout, rows[order], truth, contenders, "cross-validation", source, notes, periods
    )


def _folds(data: Dataset) -> list[tuple[Array, Array]]:
    """For each fold, the rows to learn from and the rows to predict."""
    usable = np.flatnonzero(data.parts != Part.UNUSED)
    if len(usable) < FEWEST_ROWS_TO_SPLIT:
        raise Refusal(
            f"An honest score takes at least {FEWEST_ROWS_TO_SPLIT} rows with a target, "
            f"and the data has {len(usable)}."
        )
    return folds(data.table, data.recipe, data.originals, usable, FOLDS)


def _untrained_twin(model: Model, rows: Array) -> Model:
    """The same design, with a preparation and a validation split made from these rows alone."""
    data, run, settings = model.project.data, model.run, model.project.settings
    # The other rows stay in the table, unused, so that every fold knows the same classes.
    parts = split(data.table, data.recipe, data.originals, rows)
    parts[parts == Part.TEST] = Part.TRAIN
    fold = data.with_rows(data.table, parts)
    epochs = run.epoch
    if run.ending == "patience" and fold.count(Part.VALIDATION):
        # The rows that this fold predicts helped to end the run, so it must find its own end.
        epochs = max(epochs, settings.epochs or 10 * epochs)
    project = with_settings(with_data(model.project, fold), epochs=epochs)
    return Model(project, project.fresh_run())


def _joined(found: Sequence[Predictions], order: Array) -> Predictions:
    def join(arrays: Iterable[Array]) -> Array:
        return np.concatenate(list(arrays), axis=1)[:, order]

    by_target = zip(*(fold.probabilities for fold in found), strict=True)
    return Predictions(join(fold.answers for fold in found), tuple(map(join, by_target)))


def _contenders(model: Model, table: Table, progress: Progress) -> Contenders:
    """The rivals learn from all rows that the network saw, those for validation included."""
    data, readout = model.project.data, model.project.readout
    seen = np.flatnonzero(data.parts <= Part.VALIDATION)
    sample = np.random.default_rng(0).permutation(seen)[:MOST_LINEAR_ROWS]
    known, new = data.preparation.inputs(data.table.take(sample)), data.preparation.inputs(table)
    truth = readout.truth(data.table)
    weights = class_weights(data, truth)
    importance = np.ones(len(sample)) if weights is None else weights[sample]
    with np.errstate(all="ignore"):
        linear = _linear(readout, known, truth[:, sample], importance, new, progress)
    baseline = _baseline(readout, truth[:, seen], table.rows)
    return {"network": model.predictions(table), "linear": linear, "baseline": baseline}


def _baseline(readout: Readout, truth: Array, rows: int) -> Predictions:
    if not readout.classifies:
        return Predictions(truth.mean(1, keepdims=True).repeat(rows, 1))
    certainties = []
    for target, answers in zip(readout.targets, truth, strict=True):
        commonest = _indicators(target, answers).sum(1).argmax()
        certainties.append(_indicators(target, np.full(rows, commonest)).astype(np.float64))
    return _likeliest(tuple(certainties))


def _indicators(target: Target, answers: Array) -> Array:
    """(classes, rows)"""
    return np.asarray(answers == np.arange(len(_classes(target)))[:, None])


def _likeliest(probabilities: tuple[Array, ...]) -> Predictions:
    return Predictions(np.array([p.argmax(0) for p in probabilities], np.float64), probabilities)


def _linear(
    readout: Readout, known: Array, truth: Array, importance: Array, new: Array, progress: Progress
) -> Predictions:
    if not readout.classifies:
        return Predictions(least_squares(known, truth, new))
    wanted = list(map(_indicators, readout.targets, truth))
    return _likeliest(logistic_regression(known, wanted, importance, new, progress))
