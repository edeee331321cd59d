"""Moves on single neurons, their wires, and the small tables that they are tried on."""

from typing import Annotated, TypeAlias

from msgspec import Meta
from msgspec.structs import replace

from ...basics import Progress, Refusal, counted, listed
from ...data.cells import with_order
from ...data.handmade import require_handmade
from ...data.logic import GATES, MOST_INPUTS
from ...layers.base import TypedValue
from ...network.graph import Notation
from ...network.links import Place
from ...network.neurons import configure_unit
from ...project import tables
from ...project.edits import run_anew, run_with, with_typed
from ...project.learning import from_zeros
from ...project.model import Model
from ..naming import Position, unit_at, wires_into
from .base import BaseMove, edited, rewired


class TypeWeights(BaseMove, frozen=True):
    """Types the weights of all wires into a unit, its bias or its threshold."""

    layer: str = "Output"
    unit: Position = 1
    weights: tuple[TypedValue, ...] = ()
    bias: TypedValue | None = None
    threshold: TypedValue | None = None

    def made(self, model: Model, progress: Progress) -> Model:
        network = model.project.network
        wires = wires_into(network, target := unit_at(network, self.layer, self.unit))
        if self.weights and len(wires) != len(self.weights):
            raise Refusal(f"“{network.name_of(target)}” has {counted(len(wires), 'wire')}.")
        values = dict(zip(wires, self.weights, strict=False))
        if (bias := self.bias if self.threshold is None else 0 - self.threshold) is not None:
            values[Place(target)] = bias
        typed = edited(model, with_typed(model.project, values))
        return Model(typed.project, run_with(typed.run, typed.project.network, values))


class SwitchOff(BaseMove, frozen=True):
    """Silences a unit."""

    layer: str
    unit: Position = 1

    def made(self, model: Model, progress: Progress) -> Model:
        network = model.project.network
        neuron = unit_at(network, self.layer, self.unit)
        return rewired(model, configure_unit(network, neuron, off=True))


class FromZeros(BaseMove, frozen=True):
    """Forgets the typed weights, and starts afresh with every weight and bias at 0."""

    def made(self, model: Model, progress: Progress) -> Model:
        project = from_zeros(model.project)
        return Model(project, run_anew(model.run, model.project, project))


class DrawWith(BaseMove, frozen=True):
    """Draws the same model with biases, thresholds or a constant input."""

    notation: Notation
    numbers: bool = True  # Whether each weight is written on its wire.

    def made(self, model: Model, progress: Progress) -> Model:
        network = replace(model.project.network, notation=self.notation, numbered=self.numbers)
        return rewired(model, network)


class TruthTable(BaseMove, frozen=True):
    """Chooses a gate's truth table, with as near to so many inputs as the gate allows."""

    gate: str
    inputs: Annotated[int, Meta(ge=1, le=MOST_INPUTS)] = 2

    def made(self, model: Model, progress: Progress) -> Model:
        if self.gate not in GATES:
            raise Refusal(f"“{self.gate}” is not one of {listed(list(GATES), 20)}.")
        project = tables.with_input_count(tables.with_gate(model.project, self.gate), self.inputs)
        return edited(model, tables.with_gate(project, self.gate))


class CodeCategories(BaseMove, frozen=True):
    """Makes a typed column of categories one ordered input, or else one input for each."""

    column: str
    ordered: bool = True

    def made(self, model: Model, progress: Progress) -> Model:
        require_handmade(data := model.project.data)
        if self.column not in data.recipe.inputs or not (
            self.column in data.table and data.table[self.column].labels
        ):
            raise Refusal(f"“{self.column}” is not an input with categories.")
        coded = with_order(data, self.column, self.ordered)
        return edited(model, tables.with_table(model.project, coded))


NeuronMove: TypeAlias = TypeWeights | SwitchOff | FromZeros | DrawWith | TruthTable | CodeCategories
