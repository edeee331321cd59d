"""What can be done to a handmade table. Each is one step to undo, and keeps the weights."""

import math
from collections.abc import Callable, Collection

from ...engine.basics import Refusal
from ...engine.data import cells, handmade
from ...engine.data.dataset import Dataset
from ...engine.project import tables
from ...engine.project.project import Project
from ..document import Document
from ..text import typed_date, typed_number


class TableEdits:
    def __init__(self, document: Document) -> None:
        self._document = document

    def type_cell(self, row: int, name: str, text: str) -> bool:
        def typed(data: Dataset) -> Dataset:
            column, words = data.table[name], " ".join(text.split())
            if words == column.text(column.values[row]):
                return data
            if not words:
                if name not in data.recipe.targets:
                    raise Refusal("An input needs a value. To remove the row, press Delete.")
                return cells.with_cell(data, row, name, math.nan)
            read = {"number": typed_number, "date": typed_date}.get(column.type, str)
            return cells.with_cell(data, row, name, read(words))

        return self._edit("Edit a cell", typed)

    def flip(self, row: int, name: str) -> None:
        self._edit("Flip a target", lambda data: cells.flipped(data, row, name))

    def add_row(self) -> bool:
        return self._edit("Add a row", cells.with_row)

    def remove_rows(self, rows: Collection[int]) -> None:
        if rows:
            self._edit("Remove rows", lambda data: cells.without_rows(data, rows))
        else:
            self._document.refuse("Click a row of the table first.")

    def add_input(self) -> None:
        self._document.edit("Add an input", lambda project: tables.add_input(project, wired=True))

    def remove_input(self, name: str) -> None:
        self._edit("Remove an input", lambda data: handmade.without_input(data, name))

    def rename(self, old: str, name: str) -> None:
        self._edit("Rename a column", lambda data: handmade.renamed(data, old, name))

    def make_categories(self, name: str) -> None:
        self._edit("Make categories", lambda data: cells.as_categories(data, name))

    def order(self, name: str, ordered: bool) -> None:
        self._edit("Code categories", lambda data: cells.with_order(data, name, ordered))

    def choose_gate(self, gate: str) -> None:
        had = tables.has_truth_table(before := self._document.project)
        done = self._document.edit(
            "Choose a truth table", lambda project: tables.with_gate(project, gate), restart=not had
        )
        if done and not had:
            self._document.offer_undo("A truth table and one neuron replace your data and network.")
        elif done:
            self._own_up(before)

    def count_inputs(self, count: int) -> None:
        before = self._document.project
        self._document.edit("Change the inputs", lambda p: tables.with_input_count(p, count))
        self._own_up(before)

    def sign_cells(self, signed: bool) -> None:
        self._document.edit("Recode the table", lambda p: tables.with_signed_cells(p, signed))

    def _own_up(self, before: Project) -> None:
        if loss := tables.lost_inputs(before, self._document.project):
            self._document.offer_undo(loss)

    def _edit(self, label: str, change: Callable[[Dataset], Dataset]) -> bool:
        return self._document.edit(label, lambda p: tables.with_table(p, change(p.data)))
