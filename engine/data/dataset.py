"""A table together with its recipe, its split and its fitted preparation."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..basics import Array, Progress, Refusal, counted, listed, unwatched
from ..kinds import Value
from .fitting import fit
from .generated import Generation
from .preparation import Preparation
from .readers.options import ReadOptions
from .recipe import Recipe
from .splits import Part, has_target, split
from .table import Column, Table


class Origin(Value, frozen=True):
    """Where a table came from."""

    title: str
    credit: str = ""
    generation: Generation | None = None
    # New files for the model are read as this one was.
    options: ReadOptions = ReadOptions()
    generated_names: bool = False


@dataclass(frozen=True, eq=False)
class Dataset:
    origin: Origin
    table: Table
    recipe: Recipe
    parts: Array  # A `Part` for each row.
    preparation: Preparation
    # Shared by data sets among which no row changes its part. Weights may pass only between
    # those: elsewhere, rows that were trained on would be scored as if they had been held out.
    lineage: object = field(default_factory=object)

    @classmethod
    def of(
        cls, origin: Origin, table: Table, recipe: Recipe, progress: Progress = unwatched
    ) -> "Dataset":
        if not recipe.targets:
            raise Refusal("Choose a column to predict.")
        if not has_target(table, recipe).any():
            raise Refusal(f"No row has a value for {listed(recipe.targets)}.")
        parts = split(table, recipe)
        return cls(origin, table, recipe, parts, fit(table, recipe, parts == Part.TRAIN, progress))

    def with_recipe(self, recipe: Recipe, progress: Progress = unwatched) -> "Dataset":
        if not self.table.rows:
            raise Refusal("There are no rows to prepare. Open a data file, or paint some points.")
        if _split_choices(recipe) != _split_choices(self.recipe):
            return Dataset.of(self.origin, self.table, recipe, progress)
        preparation = fit(self.table, recipe, self.parts == Part.TRAIN, progress)
        return replace(self, recipe=recipe, preparation=preparation)

    def with_rows(self, table: Table, parts: Array) -> "Dataset":
        """Rows added or removed. Those that stay must keep their parts."""
        preparation = fit(table, self.recipe, parts == Part.TRAIN)
        return replace(self, table=table, parts=parts, preparation=preparation)

    def without_rows(self) -> "Dataset":
        """What a model needs. No cell is left, nor any label that the preparation does not use."""
        columns = tuple(Column(column.name, column.type, np.zeros(0)) for column in self.table)
        return replace(self, table=Table(columns), parts=self.parts[:0])

    def rows(self, part: Part) -> Array:
        return np.flatnonzero(self.parts == part)

    def count(self, part: Part) -> int:
        return int(np.count_nonzero(self.parts == part))

    def notes(self) -> list[str]:
        """Where the split is not what the recipe would lead one to expect."""
        notes = []
        if unused := self.count(Part.UNUSED):
            notes.append(f"Not used for want of a target: {counted(unused, 'row')}.")
        if self.table.rows and self.recipe.validation and not self.count(Part.VALIDATION):
            notes.append("Too few rows to hold any out: training without validation.")
        if self.table.rows and self.recipe.test and not self.count(Part.TEST):
            notes.append("Too few rows to hold any out for a test.")
        return notes


def _split_choices(recipe: Recipe) -> tuple[object, ...]:
    shares = recipe.validation, recipe.test
    return recipe.targets, recipe.task, shares, recipe.split, recipe.split_seed
