"""Fresh copies of a network, each of which is kept from some of the rows."""

import numpy as np

from ..basics import Array, Refusal
from ..data.dataset import Dataset
from ..data.splits import FEWEST_ROWS_TO_SPLIT, Part, folds, split
from ..project.edits import with_data, with_settings
from ..project.model import Model


def turns(data: Dataset, count: int) -> list[tuple[Array, Array]]:
    """For each fold, the rows to learn from and the rows to predict. Test rows are in neither."""
    usable = np.flatnonzero(data.parts <= Part.VALIDATION)
    if len(usable) < FEWEST_ROWS_TO_SPLIT:
        raise Refusal(
            f"An honest score takes at least {FEWEST_ROWS_TO_SPLIT} rows with a target, "
            f"and the data has {len(usable)}."
        )
    found = folds(data.table, data.recipe, data.originals, usable, count)
    return [(known, held_out) for known, held_out in found if len(held_out)]


def untrained_twin(model: Model, rows: Array) -> Model:
    """The same design, with a preparation and a validation split made from these rows alone.

    It is to train as long as the model did or, if that never has, as long as its settings say.
    """
    data, run, settings = model.project.data, model.run, model.project.settings
    # The other rows stay in the table, unused, so that every fold knows the same classes.
    parts = split(data.table, data.recipe, data.originals, rows)
    parts[parts == Part.TEST] = Part.TRAIN
    fold = data.with_rows(data.table, parts)
    epochs = run.epoch or settings.epochs
    if run.ending == "patience" and fold.count(Part.VALIDATION):
        # The rows that this fold predicts helped to end the run, so it must find its own end.
        epochs = max(epochs, settings.epochs or 10 * epochs)
    project = with_settings(with_data(model.project, fold), epochs=epochs)
    return Model(project, project.fresh_run())
