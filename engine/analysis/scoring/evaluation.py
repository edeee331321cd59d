"""An honest score: from rows that chose nothing, beside a linear model and a trivial baseline."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...basics import Array, Progress, Refusal, counted, listed, part_of, unwatched
from ...data.copies import SAMPLE_ROWS, share_found
from ...data.dataset import Dataset
from ...data.features import UNKNOWN
from ...data.logic import lists_every_case
from ...data.pictures import PICTURE, share_among
from ...data.readout import Readout, r2
from ...data.splits import FEWEST_ROWS_TO_SPLIT, Part, has_target
from ...data.table import Table
from ...project.model import Model, Predictions
from ...project.new_data.pictures import takes_pictures
from ...project.project import Project
from .assessment import Assessment
from .folds import trained_twin, turns
from .rivals import Contenders, baseline_of, contenders_of

FOLDS = 5
DIVERGED = "Training diverged."
TRAINED_ON = "The table holds the rows that were trained on, so the score flatters."
WATCHED = "These rows watched the training, so the score may flatter. A test share would not."
SEEN = "Imported weights may have seen the held-out rows, so their scores may flatter."


def assess(model: Model, progress: Progress = unwatched) -> Assessment:
    """On the test rows if there are any, and otherwise by cross-validation.

    Pictures and sequences would take too long to cross-validate: their validation rows stand in.
    So they do for imported weights, of which fresh copies would say nothing.
    """
    data = model.project.data
    model.project.check_measurable()
    if data.count(Part.TEST):
        found = _tested(model, progress)
    else:
        as_it_is = data.preparation.extent or model.run.imported
        found = (_validated if as_it_is else _cross_validated)(model, progress)
    if model.run.imported:
        found = replace(found, notes=(SEEN, *found.notes), flatters=True)
    return owned_up(_with_verdict(found, data), model.project)


def owned_up(found: Assessment, project: Project) -> Assessment:
    """With a note if rows that chose the design are scored, as after a search or a new split."""
    choosers = project.choosers
    if not (choosers and (chose := np.isin(found.rows, choosers.rows)).any()):
        return found
    which = "these very rows" if chose.all() else f"{chose.sum():,} of these rows"
    note = f"This score flatters: {which} chose the design, out of {choosers.among:,}."
    if np.count_nonzero(~chose) >= FEWEST_ROWS_TO_SPLIT and found.periods is None:
        answers, truth = found.contenders["network"].answers[:, ~chose], found.truth[:, ~chose]
        right = (answers == truth).mean()
        score = f"{right:.1%}" if found.readout.classifies else f"{r2(answers, truth):.3f}"
        note += f" On the other {truth.shape[1]:,} it is {score}."
    return replace(found, notes=(note, *found.notes), flatters=True)


def assess_table(model: Model, table: Table, progress: Progress = unwatched) -> Assessment:
    """On other rows that have their targets, as `read_for` gives them."""
    data, readout = model.project.data, model.project.readout
    if data.preparation.wanted:
        raise Refusal("These scores are for networks that give one answer for each row.")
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
        contenders = contenders_of(model, scored, progress)
        if _holds_training_rows(scored, data):
            notes.append(TRAINED_ON)
    else:
        baseline = baseline_of(readout, truth, len(rows))
        contenders = {"network": model.predictions(scored), "baseline": baseline}
        rival = (
            "" if data.preparation.extent else "there is no linear model to compare it with, and "
        )
        notes.append(
            f"The model holds no training rows, so {rival}the baseline is taken from the scored "
            "rows."
        )
    source = f"On {counted(len(rows), 'row')} of the given table."
    if takes_pictures(data):
        source = f"On {counted(len(rows), 'given picture')}."
    found = Assessment(readout, rows, truth, contenders, "table", source, tuple(notes))
    return _with_verdict(found, data)


def assess_own_rows(model: Model, progress: Progress = unwatched) -> Assessment:
    """For a table that is made by hand, or too small to hold any row out."""
    data = model.project.data
    model.project.check_measurable()
    found = assess_table(model, data.table, progress)
    rows = counted(len(found.rows), "row")
    if model.project.tabular and lists_every_case(data.table, data.recipe.inputs):
        source = f"On the {rows} that it was trained on, which are all the cases there are."
        return replace(found, source=source, notes=tuple(n for n in found.notes if n != TRAINED_ON))
    why = "a handmade table holds none" if data.origin.handmade else "they are too few to hold any"
    source = f"On the {rows} that it was trained on, as {why} out. "
    return replace(found, source=source + "This says nothing about new rows.")


def assess_untrained(model: Model, progress: Progress = unwatched) -> Assessment:
    """Of weights that were set by hand, on all rows. A rival that learned them would be unfair."""
    data, readout = model.project.data, model.project.readout
    model.project.check_measurable()
    rows = np.flatnonzero(data.parts != Part.UNUSED)
    table = data.table.take(rows)
    truth = readout.truth(table)
    own, baseline = model.predictions(table, progress), baseline_of(readout, truth, len(rows))
    source = f"On {counted(len(rows), 'row')}, with weights that were set by hand and not trained."
    found = Assessment(
        readout, rows, truth, {"network": own, "baseline": baseline}, "table", source
    )
    return _with_verdict(found, data)


def _holds_training_rows(table: Table, data: Dataset) -> bool:
    if takes_pictures(data):
        training = data.table[PICTURE].values[data.rows(Part.TRAIN)[:SAMPLE_ROWS]]
        return share_among(training, table[PICTURE].values) > 0.95
    if data.preparation.extent:
        return False

    def as_read(rows: Table) -> Table:
        return Table(tuple(each.column(each.values(rows)) for each in data.preparation.sources))

    trained = data.table.take(data.rows(Part.TRAIN)[:SAMPLE_ROWS])
    return share_found(as_read(trained), as_read(table)) > 0.95


def _with_verdict(found: Assessment, data: Dataset) -> Assessment:
    """An accuracy of 98% looks fine until one learns that 98% of the rows are of one class."""
    if found.score() > found.score("baseline"):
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
    contenders = contenders_of(model, table, progress)
    return Assessment(readout, rows, readout.truth(table), contenders, "test", source)


def _validated(model: Model, progress: Progress) -> Assessment:
    data, readout = model.project.data, model.project.readout
    if not len(rows := data.rows(Part.VALIDATION)):
        raise Refusal("Nothing is held out to score on. Give Test a share, and train again.")
    table, source = data.table.take(rows), f"On {counted(len(rows), 'validation row')}."
    contenders = contenders_of(model, table, progress)
    return Assessment(readout, rows, readout.truth(table), contenders, "table", source, (WATCHED,))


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
    if not model.run.epoch:
        raise Refusal("Train the network for at least one epoch before it is scored.")
    return pooled(list(assess_folds(model, FOLDS, progress)), model.project.data)


def assess_folds(model: Model, count: int, progress: Progress = unwatched) -> Iterator[Assessment]:
    """Trains a fresh copy for each fold, and scores it on the rows that it was kept from."""
    data, readout = model.project.data, model.project.readout
    for index, (known, rows) in enumerate(each := turns(data, count)):
        step = part_of(progress, index / len(each), (index + 1) / len(each))
        twin = trained_twin(model, known, part_of(step, 0, 0.9))
        table = data.table.take(rows)
        contenders = contenders_of(twin, table, part_of(step, 0.9, 1))
        run, diverged = twin.run, twin.run.ending == "diverged"
        source = "diverged" if diverged else counted(run.epoch, "epoch")
        source += f", best at {run.best.epoch:,}" if run.best else ""
        notes = (DIVERGED,) * diverged
        truth = readout.truth(table)
        yield Assessment(readout, rows, truth, contenders, "cross-validation", source, notes)


def pooled(folds: Sequence[Assessment], data: Dataset) -> Assessment:
    readout, rows = folds[0].readout, np.concatenate([fold.rows for fold in folds])
    order = np.argsort(rows)
    contenders = {
        who: _joined([fold.contenders[who] for fold in folds], order) for who in folds[0].contenders
    }
    others, periods = "other rows only.", None
    if data.recipe.split == "time order":
        others = f"earlier rows only, {data.recipe.timeline}."
        others += "" if readout.classifies else " R² is the mean over the folds."
        periods = np.repeat(range(len(folds)), [len(fold.rows) for fold in folds])[order]
    source = (
        f"By {len(folds)}-fold cross-validation: each of {counted(len(rows), 'row')} is predicted "
        f"by a fresh copy of the network that was trained on {others}"
    )
    diverged = sum(DIVERGED in fold.notes for fold in folds)
    notes = (f"Training diverged in {counted(diverged, 'fold')}.",) if diverged else ()
    truth = np.hstack([fold.truth for fold in folds])[:, order]
    found = Assessment(readout, rows[order], truth, contenders, "cross-validation", source, notes)
    return replace(found, periods=periods, folds=tuple(folds))


def _joined(found: Sequence[Predictions], order: Array) -> Predictions:
    def join(arrays: Iterable[Array]) -> Array:
        return np.concatenate(list(arrays), axis=1)[:, order]

    by_target = zip(*(fold.probabilities for fold in found), strict=True)
    return Predictions(join(fold.answers for fold in found), tuple(map(join, by_target)))
