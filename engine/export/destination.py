"""Whether a file may be written, found out before the work that would fill it."""

import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..basics import Refusal
from ..data.dataset import Dataset
from ..files import replacing
from ..project.storage.file import SUFFIX

OWN_FILES = {SUFFIX: "Neuroloom project", ".nlesson": "lesson"}
# How the CSV files of the weights and of the history begin.
OWN_HEADINGS = b"layer,unit,property,", b"epoch,", b"episode,"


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


def holds_data(path: Path) -> bool:
    """Whether the name, which an export could have, is that of a table that no export wrote."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".xlsx", ".npz") or not (path.is_file() and path.stat().st_size):
        return False
    with suppress(OSError, KeyError, zipfile.BadZipFile, zlib.error), path.open("rb") as file:
        if suffix == ".csv":
            return not file.read(30).removeprefix(BOM_UTF8).startswith(OWN_HEADINGS)
        with zipfile.ZipFile(file) as archive:
            if suffix == ".npz":
                return "x.npy" in map(str.lower, archive.namelist())
            return b'<sheet name="Network"' not in archive.read("xl/workbook.xml")
    return True


def refuse_source(path: Path, data: Dataset) -> None:
    """A project knows only the name of the file that its rows came from, not its folder."""
    if path.name.casefold() == data.origin.title.casefold() and path.exists():
        raise Refusal(f"The model's rows came from “{path.name}”, so choose another name.")
