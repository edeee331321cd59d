"""Goals for single neurons and their wires."""

from typing import Annotated, TypeAlias

import numpy as np
from msgspec import Meta

from ...analysis.flow import flow
from ...basics import Progress, Refusal
from ...data.handmade import MOST_ROWS
from ...layers.dense import Dense
from ...network.graph import Notation
from ...network.links import Place
from ...network.weights import value_at
from ...project.model import Model
from ..naming import Position, unit_at, wires_into
from .base import BaseGoal, Finding


class Weights(BaseGoal, frozen=True, kw_only=True):
    """The wires into a unit have these weights, and it has this threshold."""

    title = "Weights"
    layer: str = "Output"
    unit: Position = 1
    weights: tuple[float, ...] = ()
    threshold: float | None = None
    within: Annotated[float, Meta(ge=0)] = 1e-6

    @property
    def words(self) -> str:
        return f"{self.layer} has {_named(self.weights, self.threshold)}"

    def check(self, model: Model, progress: Progress) -> Finding:
        network, weights = model.project.network, model.run.weights
        unit, wanted = unit_at(network, self.layer, self.unit), self.weights
        if not isinstance(network.layer(unit.layer), Dense):
            raise Refusal(f"“{self.layer}” is not a layer of plain neurons.")
        found = [value_at(weights, network, wire) for wire in wires_into(network, unit) if wanted]
        threshold = 0 - value_at(weights, network, Place(unit))
        words = _named(tuple(found), None if self.threshold is None else threshold)
        if self.threshold is not None:
            found.append(threshold)
            wanted = *wanted, self.threshold
        met = len(found) == len(wanted) and np.allclose(found, wanted, 0, self.within)
        return Finding(bool(met), words)


class Fires(BaseGoal, frozen=True, kw_only=True):
    """A unit's output is above 0 on these rows of a small table, from 1, and on no others."""

    title = "Fires"
    layer: str = "Output"
    unit: Position = 1
    rows: tuple[Annotated[int, Meta(ge=1, le=MOST_ROWS)], ...] = ()

    @property
    def words(self) -> str:
        return f"{self.layer}, unit {self.unit} fires on {_rows(self.rows)}"

    def check(self, model: Model, progress: Progress) -> Finding:
        project, table = model.project, model.project.data.table
        if not (project.data.origin.handmade and project.network.simple and table.rows):
            raise Refusal("This goal needs a table that was made by hand, and plain layers.")
        unit = unit_at(project.network, self.layer, self.unit)
        cells = np.column_stack([each.values(table) for each in project.data.preparation.sources])
        outputs = (flow(project, model.run.weights, row).outputs.get(unit.layer) for row in cells)
        found = tuple(
            row for row, y in enumerate(outputs, 1) if y is not None and y[self.unit - 1] > 0
        )
        return Finding({*found} == {*self.rows}, f"fires on {_rows(found)}")


class DrawnWith(BaseGoal, frozen=True, kw_only=True):
    """The canvas draws biases, thresholds or a constant input."""

    title = "Drawing"
    notation: Notation

    @property
    def words(self) -> str:
        return f"Draw with {self.notation}"

    def check(self, model: Model, progress: Progress) -> Finding:
        return Finding(model.project.network.notation == self.notation)


def _named(weights: tuple[float, ...], threshold: float | None) -> str:
    wires = f"weights {_spelled(weights)}" if weights else ""
    limit = "" if threshold is None else f"threshold {_spelled((threshold,))}"
    return " and ".join(filter(None, (wires, limit)))


def _rows(rows: tuple[int, ...]) -> str:
    return f"row{'s' * (len(rows) > 1)} {_spelled(rows)}" if rows else "no row"


def _spelled(numbers: tuple[float, ...]) -> str:
    shown = (f"{number:.6g}".replace("-", "−") for number in numbers[:8])
    return ", ".join(shown) + ", …" * (len(numbers) > 8)


NeuronGoal: TypeAlias = Weights | Fires | DrawnWith
