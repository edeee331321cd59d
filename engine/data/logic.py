"""Truth tables: what counts as one, and the functions that have names."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ..basics import Array, Refusal
from .recipe import Recipe
from .table import Table

MOST_INPUTS = 6


@dataclass(frozen=True)
class Gate:
    help: str
    answer: Callable[[Array], Any]  # From (rows, inputs) truths to a truth for each row.
    fewest: int = 2
    most: int = MOST_INPUTS

    def inputs_near(self, inputs: int) -> int:
        return min(max(inputs, self.fewest), self.most)


GATES = {
    "AND": Gate("True if all inputs are.", lambda x: x.all(1)),
    "OR": Gate("True if any input is.", lambda x: x.any(1)),
    "NOT": Gate("True if its one input is false.", lambda x: ~x[:, 0], 1, 1),
    "NAND": Gate("False only if all inputs are true.", lambda x: ~x.all(1)),
    "NOR": Gate("True only if all inputs are false.", lambda x: ~x.any(1)),
    "XOR": Gate("Parity: true if an odd number of inputs are.", lambda x: x.sum(1) % 2 == 1),
    "XNOR": Gate("True if an even number of inputs are.", lambda x: x.sum(1) % 2 == 0),
    "Majority": Gate("True if more than half of the inputs are.", lambda x: x.mean(1) > 0.5, 3),
    "Implication": Gate(
        "False only if the last input is false and all others are true.",
        lambda x: ~x[:, :-1].all(1) | x[:, -1],
    ),
    "Exactly one": Gate("True if just one input is.", lambda x: x.sum(1) == 1, 3),
    "Multiplexer": Gate(
        "The second input if the first is false, else the third.",
        lambda x: np.where(x[:, 0], x[:, 2], x[:, 1]),
        3,
        3,
    ),
}


def cases(inputs: int) -> Array:
    """(rows, inputs) truths, counting up in binary."""
    if inputs > MOST_INPUTS:
        raise Refusal(f"A truth table has at most {MOST_INPUTS} inputs, which make 64 rows.")
    return np.array(list(product((False, True), repeat=inputs)))


def cells(table: Table, names: tuple[str, ...]) -> Array:
    return np.column_stack([table[name].values for name in names])


def spelled(truths: Array, no: float) -> list[str]:
    """Each row as “01” or, if false is −1, as “−+”."""
    signs = "−+" if no else "01"
    return ["".join(signs[truth] for truth in row) for row in truths.tolist()]


def false_value(table: Table, recipe: Recipe) -> float:
    """0 or −1. True is always 1."""
    return float(table[recipe.inputs[0]].values.min())


def lists_every_case(table: Table, inputs: tuple[str, ...]) -> bool:
    """Whether each mix of true and false occurs once: as 0 and 1, −1 and 1, or two words."""
    if not 0 < len(inputs) <= MOST_INPUTS or table.rows != 2 ** len(inputs):
        return False
    if not all(name in table for name in inputs):
        return False
    found = cells(table, inputs)
    return set(found.flat) in ({0, 1}, {-1, 1}) and len(np.unique(found, axis=0)) == table.rows


def is_truth_table(table: Table, recipe: Recipe) -> bool:
    """Every case as numbers, with one target that says yes or no."""
    names = *recipe.inputs, *recipe.targets
    if recipe.task != "classification" or len(recipe.targets) != 1:
        return False
    if not lists_every_case(table, recipe.inputs) or any(table[n].type != "number" for n in names):
        return False
    targets = set(table[recipe.targets[0]].values.tolist())
    return targets <= {0, 1} or targets <= {-1, 1}


def gate_of(table: Table, recipe: Recipe) -> str:
    """The name of a truth table's function; empty if it has none."""
    inputs, truths = cells(table, recipe.inputs) == 1, table[recipe.targets[0]].values == 1
    count = len(recipe.inputs)
    fitting = (name for name, gate in GATES.items() if gate.inputs_near(count) == count)
    return next((name for name in fitting if (GATES[name].answer(inputs) == truths).all()), "")
