"""All that lies between the user's own columns and the network, and back, as formulas to print.

The formulas are recorded from the very code that prepares rows and reads outputs in Neuroloom.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec import structs

from ..basics import Array, Extent
from ..data.features import BRIGHTEST, Channel
from ..data.preparation import ClassTarget, NumberTarget, Source
from ..data.readers.words import MISSING, label_key
from ..data.windows import Framing
from ..ops.activations import Sigmoid, Softmax
from ..ops.expression import Expression, Tensor
from ..project.model import Model
from .generator import generator_of

T = TypeVar("T")
# The second operands with which a step changes nothing.
NEUTRAL = {"add": 0, "subtract": 0, "multiply": 1, "divide": 1}


class Cells(NamedTuple):
    """A column's values: numbers, days since 1970, or positions among its labels.

    NaN is a missing cell, and −1 any other label. `part` picks a channel, or some steps.
    """

    column: str
    part: int | slice | None = None


class Units(NamedTuple):
    """Some units of the layer at hand."""

    span: slice


class Symbol(Expression):
    def __init__(self, meaning: Cells | Units, units: int = 1) -> None:
        super().__init__(None, (), (units, 1))
        self.meaning = meaning


def folded(
    formula: Tensor,
    symbol: Callable[[Cells | Units], T],
    constant: Callable[[Array], T],
    step: Callable[[str, Sequence[T]], T],
) -> T:
    """Rebuilds a formula in another language, each shared part once.

    A step is named as in NumPy, or is `sum_of_units` or `largest_unit`. A constant is one number,
    or has one for each unit.
    """
    done: dict[int, T] = {}

    def fold(node: Tensor) -> T:
        if not isinstance(node, Expression):
            return constant(np.squeeze(np.asarray(node, np.float64)))
        if id(node) not in done:
            if isinstance(node, Symbol):
                done[id(node)] = symbol(node.meaning)
            else:
                name = node.function.__name__
                over_units = "sum_of_units" if name == "add" else "largest_unit"
                operands = [fold(operand) for operand in node.operands]
                done[id(node)] = step(over_units if node.reduces else name, operands)
        return done[id(node)]

    return fold(formula)


@dataclass(frozen=True, eq=False)
class Pipeline:
    source: Model  # As it was trained.

    @cached_property
    def model(self) -> Model:
        """What is exported: of an adversarial pair, the generator."""
        pair = self.source.project.network.generator
        return generator_of(self.source) if pair else self.source

    @cached_property
    def framing(self) -> Framing | None:
        data = self.source.project.data
        return Framing.of(data) if data.recipe.window else None

    @property
    def _differenced(self) -> bool:
        return bool(self.framing and self.framing.form != "values")

    @cached_property
    def names(self) -> dict[str, str]:
        """For each column that the preparation reads, the user's own."""
        if framing := self.framing:
            return framing.columns
        return {name: name for name in self.model.columns}

    @property
    def columns(self) -> tuple[Source, ...]:
        """What an export takes, in this order."""
        sources = self.model.project.data.preparation.sources
        return tuple(structs.replace(each, name=self.names[each.name]) for each in sources)

    def blanks(self, source: Source) -> list[str]:
        """The `label_key`s that stand for a missing cell in a column of categories."""
        literal = source.name in self.source.project.data.origin.options.literal
        declared = not MISSING.isdisjoint(map(label_key, source.labels))
        return [""] if literal or declared else sorted(MISSING)

    @property
    def extent(self) -> Extent:
        """Of each column. A window of changes takes one value more than it has steps."""
        extent = self.model.project.data.preparation.extent
        return (extent[0] + 1,) if self._differenced else extent

    @property
    def inputs(self) -> list[Tensor]:
        """For each input unit, a formula of `Cells` that works value by value."""
        preparation, part = self.model.project.data.preparation, slice(1, None)
        columns: dict[str, Tensor] = {
            name: Symbol(Cells(own, part if self._differenced else None))
            for name, own in self.names.items()
        }
        if (framing := self.framing) and self._differenced:
            earlier = Symbol(Cells(framing.column, slice(None, -1)))
            columns[framing.inputs[0]] = framing.learned(columns[framing.inputs[0]], earlier)
        with np.errstate(all="ignore"):
            columns |= {formula.name: formula.cells(columns) for formula in preparation.formulas}
        return [
            Symbol(Cells(feature.column, feature.position)) / feature.spread
            if isinstance(feature, Channel)
            else feature.value(columns[feature.column])
            for feature in preparation.features
        ]

    @property
    def targets(self) -> list[str]:
        """Their names."""
        own = [target.column for target in self.model.project.readout.targets]
        return [self.framing.column] if self.framing else own

    @property
    def answers(self) -> list[Tensor]:
        """For each target, a formula of the output's `Units`.

        It gives a number in its own units, a picture from 0 to 255, or each unit's probability.
        Of two classes that share a unit, that is the second's.
        """
        readout, output = self.model.project.readout, self.model.project.network.output
        answers = []
        for target, span in zip(readout.targets, readout.spans, strict=True):
            units = Symbol(Units(span), count := span.stop - span.start)
            if isinstance(target, ClassTarget):
                exact = Softmax if count > 1 else Sigmoid
                ready = all(isinstance(each, exact) for each in output.functions) and not readout.no
                ready &= exact is Sigmoid or len(readout.targets) == 1  # Softmax spans all targets.
                answers.append(units if ready else readout.shares(units))
            elif isinstance(target, NumberTarget):
                answers.append(units * target.spread + target.centre)
            else:
                answers.append(units * BRIGHTEST)
        if (framing := self.framing) and self._differenced:
            return [framing.restored(answers[0], Symbol(Cells(framing.column, slice(-1, None))))]
        return answers
