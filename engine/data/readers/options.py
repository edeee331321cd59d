"""What goes into a reader and what comes out. Light enough to import at start-up."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, TypeAlias

import msgspec

from ...basics import Refusal, listed
from ..table import ColumnType, Table

DecimalMark: TypeAlias = Literal[".", ","]


class ReadOptions(msgspec.Struct, frozen=True, omit_defaults=True):
    """How to read a table. Every default means "work it out"."""

    sheet: str | None = None
    header: bool | None = None
    # One character. A space stands for any run of spaces and tabs, and "" for a single column.
    separator: str | None = None
    decimal: DecimalMark | None = None
    day_first: bool | None = None
    # Names that the file does not have are ignored.
    types: dict[str, ColumnType] = {}
    # Columns in which words such as NA are values.
    literal: tuple[str, ...] = ()

    def notes_on_absent(self, names: Collection[str]) -> tuple[str, ...]:
        """A mistyped name must not pass for a choice that was followed."""
        absent = [name for name in dict.fromkeys((*self.types, *self.literal)) if name not in names]
        note = f"There is no column {listed(absent)}, so what was chosen for it has no effect."
        return (note,) if absent else ()


AUTOMATIC = ReadOptions()


@dataclass(frozen=True)
class Reading:
    """`options` holds what was really used, wherever the file gave evidence."""

    table: Table
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    options: ReadOptions = AUTOMATIC
    generated_names: bool = False


class Ambiguous(Refusal):
    """The file can be read in several ways. `option` is the `ReadOptions` field that settles it."""

    def __init__(self, message: str, option: str) -> None:
        super().__init__(message)
        self.option = option
