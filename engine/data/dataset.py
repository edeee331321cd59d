"""A table together with its recipe, its split and its fitted preparation."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np

from ..basics import Array, Progress, Refusal, counted, listed, unwatched
from ..kinds import Value
from .copies import originals
from .fitting import fit
from .pictures import holds_pictures, originals_within, split_pictures
from .preparation import Preparation
from .readers.options import ReadOptions
from .recipe import Recipe
from .splits import Part, has_target, split
from .synthetic.generated import Generation
from .table import Column, Table
from .worlds.catalogue import World

# What a data set is for. The views that a window offers follow from it.
Subject: TypeAlias = Literal[
    "table", "pictures", "restoring", "sequences", "forecast", "text", "adversaries", "agent"
]


class Origin(Value, frozen=True):
    """Where a table came from."""

    title: str
    credit: str = ""
    generation: Generation | None = None
    # New files for the model are read as this one was.
    options: ReadOptions = ReadOptions()
    generated_names: bool = False
    handmade: bool = False  # Its cells are edited in the window.
    shipped: str = ""  # The name of pictures that come with Neuroloom, which no file need repeat.
    world: World | None = None  # Where an agent acts. The rows are then only a few of its states.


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
        if holds_pictures(table):
            parts = split_pictures(table, recipe)
        else:
            parts = split(table, recipe, _originals(origin, table, recipe))
        return cls(origin, table, recipe, parts, fit(table, recipe, parts == Part.TRAIN, progress))

    @property
    def subject(self) -> Subject:
        if self.origin.world:
            return "agent"
        if self.recipe.window:
            return "forecast"
        if self.recipe.imitated:
            return "adversaries"
        if len(self.preparation.extent) == 2:
            return "restoring" if self.preparation.wanted else "pictures"
        if self.preparation.extent:
            return "text" if self.preparation.wanted else "sequences"
        return "table"

    def with_recipe(self, recipe: Recipe, progress: Progress = unwatched) -> "Dataset":
        if not self.table.rows:
            raise Refusal("There are no rows to prepare. Open a data file, or paint some points.")
        if _split_choices(recipe) != _split_choices(self.recipe) or self._separates_copies(recipe):
            return Dataset.of(self.origin, self.table, recipe, progress)
        preparation = fit(self.table, recipe, self.parts == Part.TRAIN, progress)
        return replace(self, recipe=recipe, preparation=preparation)

    def _separates_copies(self, recipe: Recipe) -> bool:
        """Without an input, such as a serial number, rows of two parts can turn out as copies."""
        found = _originals(self.origin, self.table, recipe)
        return found is not None and bool((self.parts != self.parts[found]).any())

    @property
    def originals(self) -> Array | None:
        """For each row, the one that it must not be parted from; None if there are no copies."""
        if holds_pictures(self.table):
            return originals_within(self.table, self.parts)
        return _originals(self.origin, self.table, self.recipe)

    def with_rows(self, table: Table, parts: Array) -> "Dataset":
        """Rows added or removed. Those that stay must keep their parts."""
        preparation = fit(table, self.recipe, parts == Part.TRAIN)
        return replace(self, table=table, parts=parts, preparation=preparation)

    def with_origin(self, origin: Origin) -> "Dataset":
        return replace(self, origin=origin)

    def without_rows(self) -> "Dataset":
        """What a model needs. No cell is left, nor any label that the preparation does not use."""
        if self.origin.world:  # Its states are nobody's data.
            return self
        columns = tuple(Column(each.name, each.type, each.values[:0].copy()) for each in self.table)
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
        if (found := self.originals) is not None:
            copies = counted(int((found != np.arange(len(found))).sum()), "row")
            notes.append(f"Copies of other rows, kept in the same part as those: {copies}.")
        if self.table.rows and self.recipe.validation and not self.count(Part.VALIDATION):
            notes.append("Too few rows to hold any out: training without validation.")
        if self.table.rows and self.recipe.test and not self.count(Part.TEST):
            notes.append("Too few rows to hold any out for a test.")
        return notes


def _originals(origin: Origin, table: Table, recipe: Recipe) -> Array | None:
    # Generated points are drawn one by one, and a time column already keeps equal rows together.
    if origin.generation or not table.rows or (recipe.split == "time order" and recipe.time_column):
        return None
    shaped = any(name in table and table[name].extent for name in recipe.inputs)
    return None if shaped else originals(table, recipe)


def _split_choices(recipe: Recipe) -> tuple[object, ...]:
    shares = recipe.validation, recipe.test
    return recipe.targets, recipe.task, shares, recipe.split, recipe.time_column, recipe.split_seed
