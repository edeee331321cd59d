"""Whether a line or a plane separates the classes: an exact answer, with its proof."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from msgspec import structs

from ..basics import Array, Progress, Refusal, counted, listed, unwatched
from ..data.dataset import Dataset
from ..data.preparation import ClassTarget
from ..data.readout import Readout
from ..data.splits import Part
from ..network.graph import Network
from ..network.links import Link, Neuron, Place
from ..project.edits import with_network, with_typed
from ..project.model import Model
from ..project.project import Project
from .simplex import alternative

MOST_ROWS, MOST_INPUTS, MOST_CUTS = 2000, 40, 12
# The largest weight is tried at these sizes, in search of numbers that suit a blackboard.
ROUND_SIZES = (*range(1, 21), *(10**power for power in range(2, 18)))
TOO_FINE = (
    "Separating weights exist, but this output cannot use them: the gap is too narrow for its "
    "arithmetic, or its activation does not rise with the sum."
)


@dataclass(frozen=True, eq=False)
class Cut:
    """One class against all other rows. It has either weights or a proof that there are none."""

    target: str
    label: str
    # For the unscaled inputs, then the bias. Sums are at least ½ for the class, else at most −½.
    weights: tuple[Fraction, ...]
    # Rows, with shares that make the same average of inputs within the class and outside it.
    proof: dict[int, Fraction]


@dataclass(frozen=True, eq=False)
class Verdict:
    data: Dataset
    cuts: tuple[Cut, ...]

    @property
    def separable(self) -> bool:
        return all(cut.weights for cut in self.cuts)

    @property
    def proof(self) -> dict[int, Fraction]:
        """For the first class that cannot be cut off."""
        return next((cut.proof for cut in self.cuts if cut.proof), {})

    @property
    def headline(self) -> str:
        if len(self.cuts) == 1:
            return "Linearly separable" if self.separable else "Not linearly separable"
        count = sum(bool(cut.weights) for cut in self.cuts)
        return f"Each class against the rest: {count} of {len(self.cuts)} separable"

    def reason(self, marked: str = "marked") -> str:
        inputs = len(self.data.preparation.features)
        border = {1: "threshold", 2: "line", 3: "plane"}.get(inputs, "hyperplane")
        aside = " Test rows are left out." if self.data.count(Part.TEST) else ""
        if self.separable and not any(any(cut.weights[:-1]) for cut in self.cuts):
            return f"All rows have the same target, so a bias alone gets them right.{aside}"
        if self.separable and len(self.cuts) == 1:
            return f"One {border} has each class on its own side.{aside}"
        if self.separable:
            return f"Each class has a {border} that cuts it off from all other rows.{aside}"
        several = len(self.data.recipe.targets) > 1
        stuck = [f"{c.target} = {c.label}" if several else c.label for c in self.cuts if c.proof]
        rows = f"the {len(self.proof)} rows {marked}"
        if len(self.cuts) == 1:
            return (
                f"Among {rows}, a weighted average of one class equals one of the other, so no "
                f"{border} parts them.{aside}"
            )
        return (
            f"No {border} cuts off {listed(stuck, 3)}. Among {rows}, a weighted average of "
            f"“{stuck[0]}” equals one of the others.{aside}"
        )


def judged_rows(data: Dataset) -> Array:
    return np.flatnonzero(data.parts <= Part.VALIDATION)


def check_limits(data: Dataset) -> None:
    if data.recipe.task != "classification":
        raise Refusal("Only classes can be linearly separable, and this target is a number.")
    rows, inputs = len(judged_rows(data)), len(data.preparation.features)
    cuts = len(Readout(data.preparation.targets).names)
    if not rows:
        raise Refusal("There are no rows to separate.")
    if rows > MOST_ROWS or inputs > MOST_INPUTS or cuts > MOST_CUTS:
        raise Refusal(
            f"Separability is judged for up to {MOST_ROWS:,} rows, {MOST_INPUTS} inputs and "
            f"{MOST_CUTS} classes. This has {counted(rows, 'row')}, {counted(inputs, 'input')} "
            f"and {max(cuts, 2):,} classes."
        )


def verdict(data: Dataset, progress: Progress = unwatched) -> Verdict:
    """On the inputs before scaling, each taken as the shortest decimal that reads back as it."""
    check_limits(data)
    rows, preparation = judged_rows(data), data.preparation
    table = data.table.take(rows)
    unscaled = tuple(structs.replace(f, centre=0.0, spread=1.0) for f in preparation.features)
    points, units = _whole(structs.replace(preparation, features=unscaled).inputs(table))
    cuts = []
    for target, truth in zip(
        preparation.targets, Readout(preparation.targets).truth(table), strict=True
    ):
        assert isinstance(target, ClassTarget)
        for position in range(len(target.classes) == 2, len(target.classes)):
            inside = truth == position
            found, mix = alternative(np.where(inside[:, None], points, -points), progress)
            weights = () if found is None else _tidied(found[:-1], points[:, :-1], units, inside)
            proof = {int(rows[row]): 2 * share for row, share in sorted(mix.items())}
            cuts.append(Cut(target.column, target.classes[position], weights, proof))
    return Verdict(data, tuple(cuts))


def _whole(inputs: Array) -> tuple[Array, Array]:
    """Each column as integers, and but for the last, what it was multiplied by."""
    columns = [[Fraction(repr(cell)) for cell in column] for column in inputs.T.tolist()]
    units = [math.lcm(*(cell.denominator for cell in column)) for column in columns]
    whole = [[int(cell * unit) for cell in c] for c, unit in zip(columns, units, strict=True)]
    points = np.array(whole, object).T
    # A bias far weaker than the inputs would give a cut too close to the rows for any float.
    points[:, -1] = np.abs(points).max()
    return points, np.array(units[:-1], object)


def _tidied(found: Array, points: Array, units: Array, inside: Array) -> tuple[Fraction, ...]:
    """Small whole weights if they will do, with the border in the middle of the gap."""
    if inside.all() or not inside.any():
        return *[Fraction(0)] * len(found), Fraction(1 if inside.all() else -1)
    exact, common = found * units, math.lcm(*units)
    largest = np.abs(exact).max()
    for size in (*ROUND_SIZES, largest):
        weights = (2 * size * exact + largest) // (2 * largest)
        sums = points @ (weights * (common // units))
        low, high = Fraction(sums[~inside].max(), common), Fraction(sums[inside].min(), common)
        if low < high:
            break
    scale = 1
    while (high - low) * scale < 1:
        scale *= 10
    middle = (low + high) * scale / 2
    if low * scale + Fraction(1, 2) <= round(middle) <= high * scale - Fraction(1, 2):
        middle = Fraction(round(middle))
    return *(Fraction(weight * scale) for weight in weights), -middle


def separated(project: Project, found: Verdict) -> Model:
    """The output alone, wired to every input, with weights that get each judged row right."""
    if not found.separable:
        raise Refusal(f"{found.headline}, so no lone neuron gets every row right.")
    first, last, data = project.network.input, project.network.output, project.data
    special = tuple(structs.replace(unit, biased=None) for unit in last.special)
    ends = first, structs.replace(last, biased=True, special=special)
    network: Network = structs.replace(
        project.network, layers=ends, links=(Link(first.id, last.id),), fitted=True
    )
    lone, values = with_network(project, network), {}
    features = data.preparation.features
    cuts = [cut.weights for cut in found.cuts]
    if len(cuts) < last.size:  # Softmax has a unit for the first of two classes too.
        cuts.insert(0, tuple(-weight for weight in cuts[0]))
    try:
        for key, (*weights, bias) in zip(last.units, cuts, strict=True):
            unit = Neuron(last.id, key)
            for feature, weight in zip(features, weights, strict=True):
                values[Place(unit, Neuron(first.id, feature.name))] = weight * feature.spread
                bias += weight * Fraction(feature.centre)
            values[Place(unit)] = float(bias)
        lone = with_typed(lone, values)
    except (Refusal, OverflowError, ValueError) as error:
        raise Refusal(TOO_FINE) from error
    model = Model(lone, lone.fresh_run())
    if model.score(data.table.take(judged_rows(data)))["accuracy"] < 1:
        raise Refusal(TOO_FINE)
    return model
