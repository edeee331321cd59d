"""What pruning would do to a model's scores, and the way back from it."""

from dataclasses import replace

import numpy as np

from ..data.splits import Part
from ..network import pruning
from ..network.lowering import lower
from ..ops.parameters import Parameters
from ..ops.program import Forward
from ..project.edits import run_after, with_network
from ..project.model import Model
from .sample import sample

MOST_ROWS = 2000
# Wires come back at this share of their starting weights. At 0, some would never get a gradient.
FAINT = 0.001


class Forecast:
    """Scores on a bounded sample of the training and validation rows."""

    def __init__(self, model: Model) -> None:
        self.model, project = model, model.project
        self.ranking = pruning.Ranking(project.network, model.run.weights)
        parts = (part for part in (Part.TRAIN, Part.VALIDATION) if project.data.count(part))
        self._rows = {part: sample(project, part, MOST_ROWS) for part in parts}
        self.sampled = any(len(rows) < project.data.count(p) for p, rows in self._rows.items())
        self._program = lower(project.network)
        self.before = self.scores({})

    def scores(self, cuts: pruning.Cuts) -> dict[Part, float]:
        program, score = self._program, self.model.project.readout.score
        left = pruning.zeroed(self.model.run.weights, cuts)
        weights = Parameters.of(program.shapes, left, np.float64)
        with np.errstate(all="ignore"):
            return {
                part: score(Forward(program, weights, x.inputs).value(program.output), x.targets)
                for part, x in self._rows.items()
            }


def regrown(model: Model) -> Model:
    """With the wires that were pruned, so faint that the outputs hardly change."""
    before = model.project
    project = with_network(before, pruning.restored(before.network))
    fresh = project.fresh_run()
    faint = replace(fresh, weights={name: FAINT * each for name, each in fresh.weights.items()})
    return Model(project, run_after(model.run, before, project, faint))
