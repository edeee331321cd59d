"""A table on its way into a project, while the user confirms or changes the guesses about it."""

from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from ..basics import Progress, Refusal, unwatched
from ..data.dataset import Dataset, Origin
from ..data.formula import Formula
from ..data.handmade import as_written
from ..data.logic import is_truth_table, lists_every_case
from ..data.readers import Reading, ReadOptions, read_cells
from ..data.recipe import Order, Recipe, TaskName
from ..data.survey import Finding, Role, propose_target, survey
from ..data.table import Column, ColumnType, Table
from .proposal import recipe_from, task_for, with_usable_order


@dataclass(frozen=True, eq=False)
class Draft:
    origin: Origin
    reading: Reading
    recipe: Recipe
    findings: tuple[Finding, ...]
    # The roles that the user gave. They outlast a new reading or another target.
    chosen: tuple[tuple[str, Role], ...] = ()

    @classmethod
    def of(cls, title: str, reading: Reading) -> "Draft":
        table = reading.table
        findings = survey(table, targets := [propose_target(table)])
        return cls(Origin(title), reading, recipe_from(table, targets, findings), findings)

    @classmethod
    def from_data(cls, data: Dataset) -> "Draft":
        origin, table = data.origin, data.table
        reading = Reading(table, options=origin.options, generated_names=origin.generated_names)
        draft = cls(origin, reading, data.recipe, survey(table, data.recipe.targets))
        departures = (f.name for f in draft.findings if f.role != draft.role(f.name))
        return replace(draft, chosen=tuple((name, draft.role(name)) for name in departures))

    @classmethod
    def like(cls, data: Dataset, title: str, reading: Reading) -> "Draft":
        """New rows under the same column names, with all the choices that were made before."""
        draft = cls(Origin(title), reading, data.recipe, ())
        names = *data.table.names, *(formula.name for formula in data.recipe.formulas)
        return replace(draft, chosen=tuple((n, draft.role(n)) for n in names)).reread(reading)

    @property
    def table(self) -> Table:
        return self.reading.table

    def computed(self) -> tuple[Column, ...]:
        return tuple(formula.column(self.table) for formula in self.recipe.formulas)

    def role(self, name: str) -> Role:
        if name in self.recipe.targets:
            return "target"
        return "input" if name in self.recipe.inputs else "ignored"

    def order(self, name: str) -> tuple[str, ...] | None:
        return next((order.labels for order in self.recipe.orders if order.column == name), None)

    def with_roles(self, names: list[str], role: Role) -> "Draft":
        if role == "target" and any(name not in self.table for name in names):
            raise Refusal("A computed column can be an input, but not a target.")
        others = [name for name in self.recipe.targets if name not in names]
        targets = others + names if role == "target" else others
        if not targets:
            raise Refusal("One column must be the target. Choose another under “Predict” first.")
        chosen = dict(self.chosen) | dict.fromkeys(names, role)
        return replace(self, chosen=tuple(chosen.items())).with_targets(targets)

    def with_targets(self, targets: list[str]) -> "Draft":
        same = tuple(targets) == self.recipe.targets
        findings = self.findings if same else survey(self.table, targets)
        task = self.recipe.task if same else task_for(self.table, targets)
        draft = self._with_inputs(findings, targets=tuple(targets), task=task)
        if not same and lists_every_case(self.table, draft.recipe.inputs):
            return replace(draft, recipe=as_written(draft.recipe))
        return draft

    def with_task(self, task: TaskName) -> "Draft":
        return replace(self, recipe=structs.replace(self.recipe, task=task))

    def with_order(self, name: str, labels: tuple[str, ...] | None) -> "Draft":
        orders = [order for order in self.recipe.orders if order.column != name]
        orders += [Order(name, labels)] if labels else []
        return replace(self, recipe=structs.replace(self.recipe, orders=tuple(orders)))

    def with_formula(self, text: str, name: str = "") -> "Draft":
        formula = Formula.read(text, self.table, name)
        if formula.name in self.table or formula.name in {f.name for f in self.recipe.formulas}:
            raise Refusal(
                f"There is already a column “{formula.name}”. Give this one another name."
            )
        if set(formula.columns) & set(self.recipe.targets):
            raise Refusal("A formula cannot use the target: new rows will not have it.")
        return self._with_inputs(self.findings, formulas=(*self.recipe.formulas, formula))

    def without_formula(self, name: str) -> "Draft":
        formulas = tuple(formula for formula in self.recipe.formulas if formula.name != name)
        return self._with_inputs(self.findings, formulas=formulas)

    def reread(self, reading: Reading) -> "Draft":
        """The same choices for another reading of the file, as far as they still apply."""
        table, old = reading.table, self.recipe
        targets = [name for name in old.targets if name in table] or [propose_target(table)]
        findings = survey(table, targets)
        proposed = recipe_from(table, targets, findings)
        same = all(
            name in self.table and table[name].type == self.table[name].type for name in targets
        )

        def numeric(name: str) -> bool:
            return name in table and table[name].type in ("number", "date")

        return replace(self, reading=reading)._with_inputs(
            findings,
            targets=proposed.targets,
            task=old.task if same and proposed.targets == old.targets else proposed.task,
            formulas=tuple(f for f in old.formulas if all(map(numeric, f.columns))),
            orders=tuple(o for o in old.orders if o.column in table and not numeric(o.column)),
            **({} if table.rows == self.table.rows else _split_of(proposed)),
        )

    def dataset(self, progress: Progress = unwatched) -> Dataset:
        options, generated = self.reading.options, self.reading.generated_names
        origin = structs.replace(self.origin, options=options, generated_names=generated)
        if is_truth_table(self.table, self.recipe) and self.recipe == as_written(self.recipe):
            origin = structs.replace(origin, handmade=True)
        return Dataset.of(origin, self.table, self.recipe, progress)

    def _with_inputs(self, findings: tuple[Finding, ...], **changes: object) -> "Draft":
        recipe = with_usable_order(structs.replace(self.recipe, **changes), self.table)
        roles = {finding.name: finding.role for finding in findings}
        roles |= {formula.name: "input" for formula in recipe.formulas}
        roles |= {name: role for name, role in self.chosen if name in roles and role != "target"}
        inputs = (n for n, role in roles.items() if role == "input" and n not in recipe.targets)
        return replace(
            self, findings=findings, recipe=structs.replace(recipe, inputs=tuple(inputs))
        )


def _split_of(recipe: Recipe) -> dict[str, object]:
    return {name: getattr(recipe, name) for name in ("validation", "test", "split", "time_column")}


def retyped(reading: Reading, options: ReadOptions) -> Reading:
    """Gives columns other types where the file that they came from is no longer at hand."""
    table, notes = reading.table, list[str]()
    for name, wanted in options.types.items():
        if name in table and table[name].type != wanted:
            column, more = _retyped(table[name], wanted)
            table, notes = table.with_columns(column), notes + list(more)
    return replace(reading, table=table, notes=tuple(notes), options=options)


def _retyped(column: Column, wanted: ColumnType) -> tuple[Column, tuple[str, ...]]:
    # Each distinct value is read once. The second column keeps a blank one from being skipped.
    column = column.as_category()
    cells = [[column.name, f"{column.name}'"], *([label, "0"] for label in column.labels)]
    reading = read_cells(cells, ReadOptions(header=True, types={column.name: wanted}))
    distinct = reading.table.columns[0]
    lookup = np.append(distinct.values, np.nan)
    values = lookup[np.nan_to_num(column.values, nan=len(column.labels)).astype(np.intp)]
    return replace(distinct, name=column.name, values=values), reading.notes
