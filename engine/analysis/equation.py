"""A network of one neuron as an equation in the data's own units, and least squares beside it."""

from dataclasses import dataclass

import numpy as np

from ..basics import Array, Progress, unwatched
from ..data.features import Number
from ..data.preparation import NumberTarget
from ..data.splits import Part
from ..network.graph import Network
from ..network.links import Link
from ..ops.activations import Function, Linear, Sigmoid, Step
from ..ops.parameters import Weights
from ..project.project import Project
from ..training.losses import CrossEntropy

TITLES = {Step: "Perceptron", Linear: "Linear regression", Sigmoid: "Logistic regression"}
MOST_FITTED_INPUTS = 1000
ROWS_A_PIECE = 10_000
# Inputs count as repeating one another if they do so to this share of their size.
REPEATED = 1e-10


@dataclass(frozen=True, eq=False)
class Equation:
    """answer = centre + spread · function(intercept + Σ coefficient · input), inputs unscaled.

    What can be is folded into the coefficients: a sigmoid's steepness, and for a linear neuron
    the centre and the spread.
    """

    title: str
    function: Function
    inputs: tuple[str, ...]  # Only those that have a wire.
    coefficients: Array
    intercept: float
    centre: float = 0.0
    spread: float = 1.0


def is_one_neuron(network: Network) -> bool:
    return network.output.size == 1 and network.working() == {network.input.id, network.output.id}


def equation(project: Project, weights: Weights) -> Equation:
    """For a network that `is_one_neuron`."""
    return _in_own_units(project, _numbers(project.network, weights))


def _link(network: Network) -> Link:
    link = network.link((network.input.id, network.output.id))
    assert link
    return link


def _numbers(network: Network, weights: Weights) -> Array:
    """The weights, and last the bias."""
    return np.append(weights[_link(network).matrix], weights[network.output.bias]).astype(float)


def _in_own_units(project: Project, numbers: Array) -> Equation:
    network, preparation = project.network, project.data.preparation
    features, target = preparation.features, preparation.targets[0]
    coefficients = numbers[:-1] / [feature.spread for feature in features]
    intercept = float(numbers[-1] - coefficients @ [feature.centre for feature in features])
    centre, spread = (target.centre, target.spread) if isinstance(target, NumberTarget) else (0, 1)

    function = network.output.function(network.output.unit(network.output.units[0]))
    title = TITLES.get(type(function), "One neuron")
    if isinstance(function, Linear):
        coefficients, intercept = coefficients * spread, intercept * spread + centre
        centre, spread = 0, 1
    elif isinstance(function, Sigmoid):
        coefficients, intercept = coefficients * function.steepness, intercept * function.steepness
        function = Sigmoid()
    if isinstance(target, NumberTarget) and not isinstance(function, Linear):
        title = "One neuron"
    if isinstance(function, Sigmoid) and not isinstance(project.settings.loss, CrossEntropy):
        title = "One neuron"

    dates = {source.name for source in preparation.sources if source.type == "date"}
    wired = np.flatnonzero(network.present(_link(network)))
    names = tuple(
        f"{each.name} in days since 1970"
        if isinstance(each, Number) and each.column in dates
        else each.name
        for each in (features[i] for i in wired)
    )
    return Equation(title, function, names, coefficients[wired], intercept, centre, spread)


def has_least_squares(network: Network) -> bool:
    linear = is_one_neuron(network) and network.output.functions == {Linear()}
    return linear and network.input.size <= MOST_FITTED_INPUTS


class LeastSquares:
    """The exact fit to the training rows, with the wires and the bias that the neuron has."""

    def __init__(self, project: Project, progress: Progress = unwatched) -> None:
        network, data, readout = project.network, project.data, project.readout
        self._project = project
        self._used = np.append(network.present(_link(network)), network.output.has_bias())
        rows = data.rows(Part.TRAIN)
        # The triangle of a QR decomposition stands for any number of rows, and loses no digits.
        triangle = np.zeros((1, self._used.sum() + 1))
        for start in range(0, len(rows), ROWS_A_PIECE):
            progress(start / len(rows))
            table = data.table.take(rows[start : start + ROWS_A_PIECE])
            targets = readout.coded(readout.truth(table))
            piece = np.hstack([data.preparation.inputs(table)[:, self._used], targets.T])
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, piece]), mode="r"))
        self._inputs, self._targets = triangle[:, :-1], triangle[:, -1]
        sizes = np.linalg.norm(self._inputs, axis=0)
        sizes[sizes == 0] = 1
        self._inverse = np.linalg.pinv(self._inputs / sizes, REPEATED) / sizes[:, None]
        # Not so if inputs repeat one another, as those of a category do with the bias.
        self.unique = round(np.trace(self._inverse @ self._inputs)) == len(sizes)

    def nearest(self, weights: Weights) -> Equation:
        """Of several fits that are equally good, the one that these weights are heading for."""
        numbers = _numbers(self._project.network, weights) * (not self.unique)
        numbers[self._used] += self._inverse @ (self._targets - self._inputs @ numbers[self._used])
        return _in_own_units(self._project, numbers)
