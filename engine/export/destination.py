"""Whether a file may be written, found out before the work that would fill it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..basics import Refusal
from ..data.dataset import Dataset
from ..files import replacing
from ..project.storage.file import SUFFIX

OWN_FILES = {SUFFIX: "Neuroloom project", ".nlesson": "lesson"}


class _Rehearsal(Exception):
    """Leaves `replacing` before it replaces anything."""


def check_destination(path: Path, read: Iterable[Path] = ()) -> None:
    """Refuses a file that cannot be written, or that is one of those `read` under any name."""
    with suppress(_Rehearsal), replacing(path):
        raise _Rehearsal
    for source in read:
        if path.exists() and source.exists() and path.samefile(source):
            raise Refusal(f"Writing “{path}” would replace “{source}”, which is being read.")


def refuse_project(path: Path) -> None:
    """For files of other kinds, which must not take the place of a project or a lesson."""
    for suffix in (path.suffix.lower(), path.resolve().suffix.lower()):
        if kind := OWN_FILES.get(suffix):
            raise Refusal(f"“{path.name}” names a {kind}, so choose another name.")


def refuse_source(path: Path, data: Dataset) -> None:
    """A project knows only the name of the file that its rows came from, not its folder."""
    if path.name.casefold() == data.origin.title.casefold() and path.exists():
        raise Refusal(f"The model's rows came from “{path.name}”, so choose another name.")
