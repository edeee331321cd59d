"""Small tables that are made in the window, such as truth tables. Nothing is scaled or held out."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

import numpy as np
from msgspec import structs

from ..basics import Array, Refusal
from .dataset import Dataset, Origin
from .fitting import fit
from .logic import cases, false_value, is_truth_table
from .recipe import Order, Recipe, TaskName
from .splits import Part, has_target
from .table import Column, Table, known

MOST_ROWS, MOST_COLUMNS = 500, 40


def as_written(recipe: Recipe) -> Recipe:
    return structs.replace(recipe, scaling="none", validation=0, test=0, balance=False)


def handmade(origin: Origin, table: Table, recipe: Recipe) -> Dataset:
    return Dataset.of(structs.replace(origin, handmade=True), table, as_written(recipe))


def from_table(title: str, table: Table, task: TaskName) -> Dataset:
    """The last column is the target, and all others are inputs."""
    if len(table.columns) < 2 or not table.rows:
        raise Refusal("A table needs an input and a target, and a row below their names.")
    *inputs, target = table
    if task == "classification":
        table = table.with_columns(with_classes(target))
    recipe = Recipe(tuple(column.name for column in inputs), (target.name,), task)
    return handmade(Origin(title), table, recipe)


def in_place_of(old: Dataset, new: Dataset) -> Dataset:
    """Between two tables that hold nothing out, the weights and the ordered inputs can stay."""
    if not old.origin.handmade:
        return new
    orders = tuple(
        order.among(new.table[order.column].labels)
        for order in old.recipe.orders
        if order.column in new.recipe.inputs and new.table[order.column].labels
    )
    return replace(revised(new, new.table, orders=orders), lineage=old.lineage)


def under_names_of(old: Dataset, new: Dataset) -> Dataset:
    """The old table, renamed wherever a new name heads the same cells, or else the same place."""

    def texts(column: Column) -> list[str]:
        return list(map(column.text, column.values))

    columns = sorted(old.table, key=lambda column: column.name in old.recipe.targets)
    gone = {at: column for at, column in enumerate(columns) if column.name not in new.table}
    come = {at: column for at, column in enumerate(new.table) if column.name not in old.table}
    same_cells = [(a, b) for a in gone for b in come if texts(gone[a]) == texts(come[b])]
    same_cells.sort(key=lambda pair: pair[0] != pair[1])
    targets = len(columns) - 1, len(new.table.columns) - 1
    for a, b in (targets, *same_cells, *((at, at) for at in gone)):
        if a in gone and b in come and (a == targets[0]) == (b == targets[1]):
            with suppress(Refusal):  # A formula needs the old name.
                old = renamed(old, gone.pop(a).name, come.pop(b).name)
    return old


def fits(table: Table) -> bool:
    return table.rows <= MOST_ROWS and len(table.columns) <= MOST_COLUMNS


def typed_table(
    title: str, names: Sequence[str], rows: Iterable[Sequence[float | str]], task: TaskName
) -> Dataset:
    """Words are categories."""
    return from_table(title, Table(tuple(map(_column, names, zip(*rows, strict=True)))), task)


def _column(name: str, cells: Sequence[float | str]) -> Column:
    if not isinstance(cells[0], str):
        return Column(name, "number", np.array(cells, float))
    labels = tuple(dict.fromkeys(map(str, cells)))
    return Column(name, "category", np.array([labels.index(c) for c in cells], float), labels)


def truth_table(title: str, answers: Sequence[int]) -> Dataset:
    """Rows count up in binary, 00, 01, 10, 11, with x1 as the highest digit."""
    inputs = len(answers).bit_length() - 1
    names = [*(f"x{i + 1}" for i in range(inputs)), "y"]
    return typed_table(title, names, np.column_stack([cases(inputs), answers]), "classification")


def class_values(column: Column) -> set[float]:
    """Those that a row has, and those that have outlasted their rows."""
    return {*known(column).tolist(), *dict(column.spellings)}


def with_classes(column: Column, no: float = 0.0) -> Column:
    """Targets that say yes or no keep both classes, even while all rows are alike."""
    values = class_values(column)
    no = -1.0 if -1 in values else no
    if column.type != "number" or not values <= {no, 1}:
        return column
    return replace(column, spellings=tuple((x, column.text(x)) for x in (no, 1.0)))


def revised(data: Dataset, table: Table, **changes: object) -> Dataset:
    """Other cells or columns. No row is held out, so the weights can stay."""
    recipe = structs.replace(data.recipe, **changes)
    if not fits(table):
        raise Refusal(
            f"A table that is edited here has at most {MOST_ROWS} rows and {MOST_COLUMNS} "
            "columns. Keep a larger one in a file, and open that."
        )
    used = has_target(table, recipe)
    if not used.any():
        raise Refusal("A table needs at least one row with a target.")
    parts = np.where(used, Part.TRAIN, Part.UNUSED).astype(np.int8)
    preparation = fit(table, recipe, used)
    return replace(data, table=table, recipe=recipe, parts=parts, preparation=preparation)


def require_handmade(data: Dataset) -> None:
    if not data.table.rows:
        raise Refusal("This model was saved without its rows, so its inputs cannot change.")
    if data.origin.generation:
        raise Refusal(
            "Generated data has fixed inputs: switch them on and off under Inputs. For inputs of "
            "your own, choose File > New by hand."
        )
    if not data.origin.handmade:
        raise Refusal(
            "These inputs are the columns of a file: choose among them under Data > Columns. For "
            "inputs of your own, choose File > New by hand."
        )


def with_input(data: Dataset) -> Dataset:
    """A truth table doubles its rows, and its targets ignore the new input."""
    table, inputs = data.table, data.recipe.inputs
    taken = {*table.names, *(formula.name for formula in data.recipe.formulas)}
    name = next(name for n in count(len(inputs) + 1) if (name := f"x{n}") not in taken)
    values: Array = np.zeros(table.rows)
    if is_truth_table(table, data.recipe):
        values = np.where(cases(len(inputs) + 1)[:, -1], 1.0, false_value(table, data.recipe))
        table = table.take(np.arange(table.rows).repeat(2))
    at = 1 + max((i for i, column in enumerate(table) if column.name in inputs), default=-1)
    columns = *table.columns[:at], Column(name, "number", values), *table.columns[at:]
    return revised(data, Table(columns), inputs=(*inputs, name))


def without_input(data: Dataset, name: str) -> Dataset:
    """A truth table keeps the rows in which that input is false."""
    table, recipe = data.table, data.recipe
    if recipe.inputs == (name,):
        raise Refusal("A network needs at least one input.")
    if user := next((f.name for f in recipe.formulas if name in f.columns), None):
        raise Refusal(f"The formula “{user}” uses “{name}”. Remove it first, under Data > Columns.")
    if is_truth_table(table, recipe):
        table = table.take(np.flatnonzero(table[name].values != 1))
    return revised(
        data,
        Table(tuple(column for column in table if column.name != name)),
        inputs=tuple(each for each in recipe.inputs if each != name),
        orders=tuple(order for order in recipe.orders if order.column != name),
        formulas=tuple(formula for formula in recipe.formulas if formula.name != name),
    )


def renamed(data: Dataset, old: str, name: str) -> Dataset:
    """The column keeps its very array of values, which is how its weights find it again."""
    name, recipe = " ".join(name.split()), data.recipe
    if name == old:
        return data
    if not name:
        raise Refusal("A column needs a name.")
    if name in data.table or name in (formula.name for formula in recipe.formulas):
        raise Refusal(f"Another column is already called “{name}”.")
    if user := next((f.name for f in recipe.formulas if old in (f.name, *f.columns)), None):
        raise Refusal(f"The formula “{user}” needs that name. Remove it under Data > Columns.")

    def heir(each: str) -> str:
        return name if each == old else each

    return revised(
        data,
        Table(tuple(replace(column, name=heir(column.name)) for column in data.table)),
        inputs=tuple(map(heir, recipe.inputs)),
        targets=tuple(map(heir, recipe.targets)),
        orders=tuple(Order(heir(order.column), order.labels) for order in recipe.orders),
        time_column=heir(recipe.time_column),
    )
