"""One row on its way through the network: the output of every unit."""

from collections.abc import Sequence

import numpy as np

from ..basics import Array
from ..network.lowering import lower_unfinished
from ..ops.parameters import Parameters, Weights
from ..ops.program import Forward
from ..project.project import Project
from .explanations import table_of


def flow(project: Project, weights: Weights, cells: Sequence[float]) -> dict[int, Array]:
    """By layer id, for the layers that the inputs reach. `cells` are as `drivers` takes them."""
    preparation, program = project.data.preparation, lower_unfinished(project.network)
    inputs = preparation.inputs(table_of(preparation.sources, np.array([cells])))
    parameters = Parameters.of(program.shapes, weights, np.float64)
    values = Forward(program, parameters, inputs).values(program.slots.values())
    return {id: np.nan_to_num(values[slot][:, 0]) for id, slot in program.slots.items()}
