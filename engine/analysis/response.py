"""One unit's activation curve and slope, and where its sums over the rows fall on them."""

from dataclasses import dataclass

import numpy as np

from ..basics import Array, Refusal
from ..data.splits import Part
from ..layers.dense import Dense
from ..network.links import Neuron
from ..network.lowering import lower_unfinished
from ..ops.activations import Function, Sigmoid, Softmax, Step
from ..ops.parameters import Parameters, Weights
from ..ops.program import Forward
from ..project.project import Project
from .names import shown_name
from .scales import Span, about_zero

# A large network is given fewer rows, so that a look at it takes a few milliseconds.
FEWEST_ROWS, MOST_ROWS, MOST_PRODUCTS = 20, 500, 20_000_000
# Where the slope is below this share of its peak, a unit hardly learns.
FLAT = 0.1
CURVE_POINTS = 241


@dataclass(frozen=True, eq=False)
class Points:
    sums: Array
    outputs: Array
    slopes: Array
    flat: Array


@dataclass(frozen=True, eq=False)
class Response:
    span: Span
    curve: Points
    rows: Points


class Probe:
    """Under softmax a unit's output is exactly the sigmoid of its lead over the others, which is
    its own sum − ln Σ exp(their sums). That lead then stands in for the sum."""

    def __init__(self, project: Project, neuron: Neuron) -> None:
        network, data = project.network, project.data
        layer, name = network.layer(neuron.layer), shown_name(network, neuron)
        if not isinstance(layer, Dense):
            raise Refusal(f"“{name}” passes on its value from the data. It has no activation.")
        self._program = lower_unfinished(network)
        if layer.id not in self._program.slots:
            raise Refusal(f"No input reaches “{name}” yet. Draw a wire to it.")
        if layer.unit(neuron.key).off:
            raise Refusal(f"“{name}” is switched off, and gives 0 whatever its sum.")
        self.function = layer.function(layer.unit(neuron.key))
        self.shared = isinstance(self.function, Softmax)
        if self.shared and layer.size == 1:
            raise Refusal("Softmax over one unit always gives 1.")
        self.normalised = layer.normalised
        self._slot, self._position = layer.sums, layer.units.index(neuron.key)
        rows = data.rows(Part.TRAIN)
        most = np.clip(MOST_PRODUCTS // (network.parameter_count() + 1), FEWEST_ROWS, MOST_ROWS)
        self.sampled = bool(len(rows) > most)
        if self.sampled:
            rows = np.random.default_rng(0).choice(rows, most, replace=False)
        self._inputs = data.preparation.inputs(data.table.take(rows))

    def response(self, weights: Weights) -> Response:
        function = Sigmoid() if self.shared else self.function
        with np.errstate(all="ignore"):
            sums = self._sums(weights)
            sums = sums[np.isfinite(sums)]
            span = about_zero(sums * 1.05, least=2 if isinstance(function, Step) else 4)
            # Close together about 0, where a steep curve has its bend.
            along = np.linspace(-1, 1, CURVE_POINTS)
            along = np.union1d(along, along**5) * span[1]
            peak = _points(function, along, 0).slopes.max()
            return Response(span, _points(function, along, peak), _points(function, sums, peak))

    def _sums(self, weights: Weights) -> Array:
        parameters = Parameters.of(self._program.shapes, weights, np.float64)
        sums = Forward(self._program, parameters, self._inputs).value(self._slot)
        rivals = np.logaddexp.reduce(np.delete(sums, self._position, 0)) if self.shared else 0
        return np.asarray(sums[self._position] - rivals)


def _points(function: Function, sums: Array, peak: float) -> Points:
    outputs = np.asarray(function.value(sums))
    slopes = np.zeros_like(sums) + function.slope(sums, outputs)
    return Points(sums, outputs, slopes, np.abs(slopes) < FLAT * peak)
