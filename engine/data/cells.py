"""Edits of a handmade table's cells and rows."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..basics import Refusal
from . import logic
from .dataset import Dataset
from .handmade import class_values, revised, with_classes
from .recipe import Order
from .table import Column, known


def with_cell(data: Dataset, row: int, name: str, cell: float | str) -> Dataset:
    """A word goes into a column of categories, where it may be a new one. NaN empties a cell."""
    column = _keeping_classes(data, data.table[name])
    if isinstance(cell, str):
        labels = tuple(dict.fromkeys((*column.labels, cell)))
        column, cell = replace(column, labels=labels), labels.index(cell)
    values = column.values.copy()
    values[row] = cell
    return _with_column(data, column.with_values(values))


def flipped(data: Dataset, row: int, name: str) -> Dataset:
    """For a target with two classes."""
    column = _keeping_classes(data, data.table[name])
    first, second = (0, 1) if column.labels else sorted(class_values(column))
    return with_cell(data, row, name, first if column.values[row] == second else second)


def with_row(data: Dataset) -> Dataset:
    """A copy of the last row, to be typed over."""
    rows = np.arange(data.table.rows)
    return revised(data, data.table.take(np.append(rows, rows[-1])))


def without_rows(data: Dataset, rows: Collection[int]) -> Dataset:
    table = data.table.with_columns(*(_keeping_classes(data, column) for column in data.table))
    kept = np.setdiff1d(np.arange(table.rows), list(rows))
    if not len(kept):
        raise Refusal("A table needs at least one row.")
    return revised(data, table.take(kept))


def as_categories(data: Dataset, name: str) -> Dataset:
    if any(name in formula.columns for formula in data.recipe.formulas):
        raise Refusal(f"A formula needs the numbers in “{name}”.")
    return _with_column(data, data.table[name].as_category())


def with_order(data: Dataset, name: str, ordered: bool) -> Dataset:
    """One input that counts the categories in the order of the rows, or else one input for each."""
    column, orders = data.table[name], [o for o in data.recipe.orders if o.column != name]
    labels = tuple(filter(None, dict.fromkeys(map(column.text, column.values))))
    return revised(data, data.table, orders=(*orders, *[Order(name, labels)] * ordered))


def with_gate(data: Dataset, gate: str) -> Dataset:
    """A truth table's targets become those of a gate that takes as many inputs."""
    target = _keeping_classes(data, data.table[data.recipe.targets[0]])
    truths = logic.GATES[gate].answer(logic.cells(data.table, data.recipe.inputs) == 1)
    return _with_column(data, target.with_values(np.where(truths, 1, target.spellings[0][0])))


def with_false_as(data: Dataset, no: float) -> Dataset:
    """Writes a truth table with 0 and 1, or with −1 and 1."""
    *inputs, target = (
        Column(name, "number", np.where(data.table[name].values == 1, 1.0, no))
        for name in (*data.recipe.inputs, *data.recipe.targets)
    )
    return revised(data, data.table.with_columns(*inputs, with_classes(target, no)))


def _keeping_classes(data: Dataset, column: Column) -> Column:
    """Two classes outlast their last rows, or an edit could leave nothing to tell apart."""
    target = column.name in data.recipe.targets and data.recipe.task == "classification"
    if not target or column.type != "number":
        return column
    spellings = tuple((number, column.text(number)) for number in sorted(class_values(column)))
    return replace(column, spellings=spellings) if len(spellings) == 2 else column


def _with_column(data: Dataset, column: Column) -> Dataset:
    if len(column.labels) > 2:  # A label that was mistyped goes with its last row.
        used = np.unique(known(column)).astype(int)
        if len(used) >= 2:
            values = np.where(np.isnan(column.values), np.nan, used.searchsorted(column.values))
            column = replace(column, values=values, labels=tuple(column.labels[i] for i in used))

    orders = tuple(
        order.among(column.labels) if order.column == column.name else order
        for order in data.recipe.orders
    )
    return revised(data, data.table.with_columns(column), orders=orders)
