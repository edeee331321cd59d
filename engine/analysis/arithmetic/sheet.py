"""The symbols of a working, each beside its number, and the steps that are written with them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from ...basics import Array
from ...layers.dense import Dense
from ...network.graph import Network
from ...network.links import Neuron, Place
from ...ops.activations import Function
from ...ops.primitives import Activate
from ...ops.regularisers import Drop, Normalise
from ..names import slide_names, unit_name
from .formulas import Formula, constant, figures, fill, quantity
from .working import Working

# A unit's own name stands in formulas if it is short and plain, and not a letter that they use.
PLAIN_NAME = re.compile(r"(?![bcdefgkmnstvwzEPT]\d*$)[A-Za-z]{1,8}\d{0,4}")


def primed(symbol: str) -> str:
    return re.sub(r"(?=_)|$", "′", symbol, count=1)


@dataclass(frozen=True)
class Step:
    """left = the formula in symbols = the formula in numbers = value"""

    title: str
    left: str
    formula: Formula
    value: Any  # None if there is nothing to work out.
    remark: str = ""
    subject: Neuron | Place | None = None  # What the value belongs to,
    tag: str = ""  # and what stands before the value there.
    neurons: tuple[Neuron, ...] = ()  # The parts in play.
    places: tuple[Place, ...] = ()

    @property
    def result(self) -> str:
        return "" if self.value is None else figures(self.value)


class Section(NamedTuple):
    """A step for each of some things, made only when it is asked for."""

    phase: str
    things: Sequence[Any]
    write: Callable[[Any], Step]
    into: int | None = None  # If the things are weights, the id of the layer that they feed.


class Places(Sequence[Place]):
    """The entries that are set in some masks, unit by unit. There may be millions."""

    def __init__(self, network: Network, layer: Dense, masks: Mapping[int | None, Array]) -> None:
        """`masks` are (sources, units) by the id of the source layer, or by None for biases."""
        self._layer, self._sources = layer, list[Neuron | None]()
        for id in masks:
            keys = () if id is None else network.layer(id).units
            self._sources += [None] if id is None else [Neuron(id, key) for key in keys]
        self._entries = np.flatnonzero(np.vstack(list(masks.values())).T)

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        unit, source = divmod(int(self._entries[index]), len(self._sources))
        return Place(Neuron(self._layer.id, self._layer.units[unit]), self._sources[source])


class Sheet:
    def __init__(self, working: Working) -> None:
        self.working, self.project = working, working.model.project
        self.network, self.program = self.project.network, working.learner.program
        self.thresholds = self.network.notation == "thresholds"
        self.layers = {x.id: x for x in self.network.in_order() if x.id in self.program.slots}
        self.existing = self.network.existing()
        self._positions = {
            Neuron(id, key): position
            for id, layer in self.layers.items()
            for position, key in enumerate(layer.units)
        }

    @cached_property
    def dropout(self) -> dict[Neuron, tuple[Any, Any]]:
        """For the units under dropout: the output, and what that is multiplied by."""
        ids = {layer.slot: id for id, layer in self.layers.items()}
        found: dict[Neuron, tuple[Any, Any]] = {}
        for op, arrays in self.working.space.kept.items():
            if isinstance(op, Drop):
                pairs = zip(arrays[0][:, 0], arrays[1][:, 0], strict=True)
                found.update(zip(self.units(ids[op.out], op.units), pairs, strict=True))
        return found

    def normalisation(self, unit: Neuron) -> Normalise | None:
        ops = (op for op in self.program.ops if isinstance(op, Normalise))
        return next((op for op in ops if op.out == self.dense(unit).sums), None)

    def stretches(self) -> Iterator[tuple[Dense, slice]]:
        """Units that are computed together, in the order of the ops."""
        dense = {x.slot: x for x in self.layers.values() if isinstance(x, Dense)}
        for op in self.program.ops:
            if isinstance(op, Activate):
                yield dense[op.out], op.units

    def units(self, id: int, some: slice = slice(None)) -> list[Neuron]:
        return [Neuron(id, key) for key in self.layers[id].units[some]]

    def dense(self, unit: Neuron) -> Dense:
        layer = self.layers[unit.layer]
        assert isinstance(layer, Dense)
        return layer

    def function(self, unit: Neuron) -> Function:
        return self.dense(unit).function(self.dense(unit).unit(unit.key))

    def places(
        self, layer: Dense, masks: Mapping[str, Array], some: slice, biases: bool = True
    ) -> Places:
        """Those that lead into some of a layer's units and are set in `masks`."""
        chosen = np.zeros(layer.size, bool)
        chosen[some] = True
        links = [k for k in self.network.arriving(layer.id) if k.source in self.layers]
        found: dict[int | None, Array] = {k.source: masks[k.matrix] & chosen for k in links}
        return Places(self.network, layer, found | {None: masks[layer.bias] & chosen & biases})

    def arriving(self, unit: Neuron, biases: bool = False) -> Places:
        position = self._positions[unit]
        return self.places(self.dense(unit), self.existing, slice(position, position + 1), biases)

    def leaving(self, unit: Neuron) -> list[Place]:
        return [
            Place(Neuron(link.target, self.layers[link.target].units[position]), unit)
            for link in self.network.leaving(unit.layer)
            if link.target in self.layers
            for position in np.flatnonzero(self.existing[link.matrix][self._positions[unit]])
        ]

    def biased(self, unit: Neuron) -> bool:
        return bool(self.existing[self.dense(unit).bias][self._positions[unit]])

    @cached_property
    def labels(self) -> dict[Neuron, str]:
        """What stands for each unit in formulas: its name, or x1, h1, y1 and so on."""
        labels, taken, short = {}, set(), slide_names(self.network)
        for unit, position in self._positions.items():
            name = short.get(unit) or self.layers[unit.layer].unit_name(position)
            if PLAIN_NAME.fullmatch(name) and name not in taken:
                labels[unit] = name
                taken.add(name)
        ends, numbers = {self.network.input.id: "x", self.network.output.id: "y"}, count(1)
        for unit, position in self._positions.items():
            own = "" if self.layers[unit.layer].size == 1 else position + 1
            label = f"{ends[unit.layer]}{own}" if unit.layer in ends else f"h{next(numbers)}"
            if unit not in labels:
                while label in taken:
                    label = f"{label[0]}{next(numbers)}"
                labels[unit] = label
                taken.add(label)
        return labels

    def name(self, unit: Neuron) -> str:
        name = unit_name(self.network, self.layers[unit.layer], self._positions[unit])
        label = self.labels[unit]
        return name if name == label else f"{label} ({name})"

    def place_name(self, place: Place) -> str:
        if place.source:
            return f"the wire from {self.name(place.source)} to {self.name(place.target)}"
        kinds = {"biases": "bias of", "thresholds": "threshold of"}
        return f"the {kinds.get(self.network.notation, 'wire from 1 to')} {self.name(place.target)}"

    def at(self, array: Array, unit: Neuron) -> Any:
        """From (units, 1)."""
        return array[self._positions[unit], 0]

    def entry(self, arrays: Any, place: Place) -> Any:
        """From arrays by name."""
        return arrays[place.array][tuple(self._positions[n] for n in place[::-1] if n)]

    def sign(self, place: Place) -> int:
        """A threshold is minus a bias, and so is its gradient."""
        return -1 if self.thresholds and not place.source else 1

    def of(self, letter: str, unit: Neuron) -> str:
        return f"{letter}_{{{self.labels[unit]}}}"

    def symbol(self, place: Place, letter: str = "") -> str:
        """That of a weight or, with a letter, of something that belongs to it."""
        if place.source or self.network.notation == "constant input":
            source = self.labels[place.source] if place.source else "0"
            return f"{letter or 'w'}_{{{source},{self.labels[place.target]}}}"
        return self.of(letter or ("T" if self.thresholds else "b"), place.target)

    def weight_value(self, place: Place) -> Any:
        return self.entry(self.working.weights_before, place) * self.sign(place)

    def weight(self, place: Place) -> Formula:
        return quantity(self.symbol(place), self.weight_value(place))

    def output_value(self, unit: Neuron) -> Any:
        if unit in self.dropout:
            return self.dropout[unit][0]
        return self.at(self.working.space.value(self.layers[unit.layer].slot), unit)

    def output(self, unit: Neuron) -> Formula:
        return quantity(re.sub(r"\d+$", r"_{\g<0>}", self.labels[unit]), self.output_value(unit))

    def mask(self, unit: Neuron) -> Formula | None:
        return quantity(self.of("d", unit), self.dropout[unit][1]) if unit in self.dropout else None

    def sent_value(self, unit: Neuron) -> Any:
        """What enters the unit's wires."""
        return self.output_value(unit) * (self.dropout[unit][1] if unit in self.dropout else 1)

    def sent(self, unit: Neuron) -> Formula:
        symbol = self.output(unit).symbols
        return quantity(primed(symbol) if unit in self.dropout else symbol, self.sent_value(unit))

    def entering(self, place: Place) -> Formula | None:
        """What a weight multiplies."""
        if place.source:
            return self.sent(place.source)
        return constant(1) if self.network.notation == "constant input" else None

    def sum_value(self, unit: Neuron) -> Any:
        """With thresholds, the sum is what the wires bring."""
        value = self.at(self.working.space.value(self.dense(unit).sums), unit)
        if self.thresholds:
            value = value + self.weight_value(Place(unit))
        # What is left of 0.1 + 0.2 − 0.3 is no part of the lesson.
        return value * 0 if abs(value) < 1e-14 else value

    def sum(self, unit: Neuron) -> Formula:
        return quantity(self.of("z", unit), self.sum_value(unit))

    def argument(self, unit: Neuron) -> Formula:
        """What the activation is applied to."""
        if self.thresholds and self.biased(unit):
            return fill("{0} − {1}", self.sum(unit), self.weight(Place(unit)))
        return self.sum(unit)

    def target(self, unit: Neuron) -> Formula:
        symbol = "t" if self.network.output.size == 1 else self.of("t", unit)
        return quantity(symbol, self.at(self.working.step.targets, unit))

    def delta_value(self, unit: Neuron) -> Any:
        """Lectures write δ = −∂E/∂z, which points downhill. The workspace holds ∂E/∂z."""
        return -self.at(self.working.space.delta(self.dense(unit).sums), unit)

    def delta(self, unit: Neuron) -> Formula:
        return quantity(self.of("δ", unit), self.delta_value(unit))

    def class_weight(self) -> Formula | None:
        return quantity("c", self.working.step.importance[0, 0]) if self.working.weighted else None
