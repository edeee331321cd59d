"""Small tables that are made in the window, such as truth tables. Nothing is scaled or held out."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from .dataset import Dataset, Origin
from .recipe import Recipe
from .table import Column, Table


def truth_table(title: str, answers: Sequence[int]) -> Dataset:
    """Rows count up in binary, 00, 01, 10, 11, with x1 as the highest digit."""
    rows = np.array(list(product((0.0, 1.0), repeat=len(answers).bit_length() - 1)))
    inputs = [Column(f"x{i + 1}", "number", cells) for i, cells in enumerate(rows.T)]
    table = Table((*inputs, Column("y", "number", np.array(answers, float))))
    recipe = Recipe(table.names[:-1], ("y",), "classification", scaling="none", validation=0)
    return Dataset.of(Origin(title, handmade=True), table, recipe)
