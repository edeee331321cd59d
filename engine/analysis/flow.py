"""One row on its way through the network: the output of every unit, the signal on every wire."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..basics import Array
from ..data.preparation import NumberTarget
from ..network.links import Link
from ..network.lowering import lower_unfinished
from ..ops.parameters import Parameters, Weights
from ..ops.program import Forward
from ..project.project import Project
from .explanations import table_of


@dataclass(frozen=True, eq=False)
class Flow:
    """Every number is finite."""

    project: Project
    weights: Weights
    outputs: Mapping[int, Array]  # By layer id, for the layers that the inputs reach.

    def signals(self, link: Link) -> Array:
        """(sources, targets): value × weight. A layer that no input reaches sends nothing."""
        matrix = self.weights[link.matrix]
        values = self.outputs.get(link.source, np.zeros(len(matrix)))
        with np.errstate(over="ignore"):
            return np.asarray(np.nan_to_num(values[:, None] * matrix))

    def unscaled(self, id: int, position: int) -> float | None:
        """What an output unit stands for in its target's own units, if that target is scaled."""
        readout = self.project.readout
        if id != self.project.network.output.id or readout.classifies:
            return None
        if (target := readout.targets[position]) == NumberTarget(target.column):
            return None
        with np.errstate(over="ignore"):
            return float(readout.answers(self.outputs[id][:, None])[position, 0])


def flow(project: Project, weights: Weights, cells: Sequence[float]) -> Flow:
    """`cells` are as `drivers` takes them."""
    preparation, program = project.data.preparation, lower_unfinished(project.network)
    inputs = preparation.inputs(table_of(preparation.sources, np.array([cells])))
    parameters = Parameters.of(program.shapes, weights, np.float64)
    with np.errstate(all="ignore"):
        values = Forward(program, parameters, inputs).values(program.slots.values())
    outputs = {id: np.nan_to_num(values[slot][:, 0]) for id, slot in program.slots.items()}
    return Flow(project, weights, outputs)
