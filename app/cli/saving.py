"""The `--out` of train, tune and import, which must never cost the user any work."""

import zipfile
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...engine.basics import Refusal
from ...engine.data.dataset import Dataset
from ...engine.data.readers import SUFFIXES
from ...engine.data.table import Table
from ...engine.export import FORMATS
from ...engine.export.destination import check_destination
from ...engine.project.model import Model, load
from ...engine.project.project import Project
from ...engine.project.storage.file import SUFFIX
from .copies import keeping_copy


def add_saving(parser: ArgumentParser, required: bool = False) -> None:
    add = parser.add_argument
    add("--out", metavar="MODEL", type=Path, required=required, help="save it, without the rows")
    add("--keep-rows", action="store_true", help="save the rows with it, as a whole project")
    add("--replace", action="store_true", help="keep no copy of other work that --out replaces")


@dataclass(frozen=True, eq=False)
class Destination:
    """What `--out` names, as it was before the work began."""

    arguments: Namespace
    state: tuple[int, ...]  # Empty if there is nothing to lose.
    old: Model | None  # None if it cannot be read.

    @classmethod
    def checked(cls, arguments: Namespace, read: Path | None) -> "Destination":
        check_destination(path := arguments.out, [read] if read else [])
        if path.suffix.lower() in (*SUFFIXES, *(format.suffix for format in FORMATS)):
            raise Refusal(
                f"--out saves a model, so its name should end in {SUFFIX}, not in {path.suffix} "
                "(“neuroloom export” writes other formats)."
            )
        return cls(arguments, state := _state(path), _model_in(path) if state else None)

    @property
    def path(self) -> Path:
        return Path(self.arguments.out)

    def keeps_rows(self, data: Dataset) -> bool:
        """Whether to save these rows with the model. Refuses if others would be dropped."""
        if self.arguments.keep_rows or not (self.old and _has_rows(self.old.project.data)):
            return bool(self.arguments.keep_rows)
        if not _same(self.old.project.data.table, data.table):
            raise Refusal(
                f"“{self.path}” is a project with other rows, which would be lost; choose another "
                "name, or give --keep-rows to put the new rows in their place."
            )
        return True

    def save(self, model: Model) -> str:
        """Gives a sentence that says so."""
        with_rows, now = self.keeps_rows(model.project.data), _state(self.path)
        # The window may have saved there during a long training.
        other_work = now and (now != self.state or not self._superseded_by(model.project))
        copy = keeping_copy(self.path, SUFFIX, "other work", "--replace keeps no copy.")
        with copy if other_work and not self.arguments.replace else nullcontext():
            (model if with_rows else model.without_rows()).save(self.path)
        return f"Saved “{self.path}”, {'with' if with_rows else 'without'} the rows."

    def _superseded_by(self, new: Project) -> bool:
        """Whether the old file is an earlier state of the new one, and holds nothing else."""
        if not self.old or _encloses_lesson(self.path):
            return False
        old, source = self.old.project, Path(self.arguments.project or "")
        trained_on = source.is_file() and source.samefile(self.path)
        if not old.data.table.rows:
            return trained_on or _question(old.data) == _question(new.data)
        # Rows that were typed exist nowhere else. Those of a file may have been brought up to date.
        updated = old.data.origin == new.data.origin and not old.data.origin.handmade
        if not (updated or _same(old.data.table, new.data.table)):
            return False
        finished = self.old.run.ending or self.old.run.imported
        return trained_on or bool(finished and _design(old) == _design(new))


def _state(path: Path) -> tuple[int, ...]:
    found = path.stat() if path.is_file() else None
    return (found.st_ino, found.st_mtime_ns, found.st_size) if found and found.st_size else ()


def _model_in(path: Path) -> Model | None:
    try:
        return load(path)
    except Refusal as refusal:
        # An archive may be a newer project, and a file of another name may be anything.
        if zipfile.is_zipfile(path) or path.resolve().suffix.lower() != SUFFIX:
            raise Refusal(f"--out will not replace a file that it cannot read: {refusal}") from None
        return None


def _has_rows(data: Dataset) -> bool:
    """An agent's are only a few states of its world, and are in every file."""
    return bool(data.table.rows and not data.origin.world)


def _encloses_lesson(path: Path) -> bool:
    from ...engine.lessons.saving import FOLDER

    with zipfile.ZipFile(path) as archive:
        return any(name.startswith(FOLDER) for name in archive.namelist())


def _question(data: Dataset) -> object:
    return data.table.names, data.recipe.targets


def _design(project: Project) -> object:
    return project.network, project.settings, project.data.recipe, project.data.origin.world


def _same(one: Table, other: Table) -> bool:
    return one.names == other.names and all(
        a.labels == b.labels and np.array_equal(a.values, b.values, equal_nan=True)
        for a, b in zip(one, other, strict=True)
    )
