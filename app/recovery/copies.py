"""A recovery copy: a private folder, which one window at a time owns through a lock.

It holds a whole project, written once for each table, and the latest state without the rows. The
note names both and is written last, so a kill at any moment leaves a copy that fits together.
"""

import io
import secrets
import shutil
import threading
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from os import fsdecode
from pathlib import Path
from urllib.parse import quote_from_bytes, unquote_to_bytes

import msgspec
from PySide6.QtCore import QLockFile

from ...engine.basics import Progress, Refusal, unwatched
from ...engine.data.readers.folders import printable
from ...engine.data.table import Table
from ...engine.files import replacing
from ...engine.lessons import saving
from ...engine.lessons.sitting import Sitting
from ...engine.project.model import Model
from ...engine.project.project import Project
from ...engine.project.storage import archive
from ...engine.project.storage.file import SUFFIX, VERSION
from ...engine.training.run import Run
from ..memory import Stamp, home, stamp

NOTE, ROWS, PRIVATE = "note.json", "columns/", 0o700


@dataclass(frozen=True)
class Unsaved:
    title: str
    path: Path | None
    project: Project
    run: Run
    sitting: Sitting | None
    stamp: Stamp = None  # Of the file when the window read or wrote it, if that is known.


class Note(msgspec.Struct, frozen=True):
    """Fields that a later version adds are ignored, so that its copies can still be named."""

    title: str
    time: float
    version: int = VERSION
    path: str = ""  # Of the user's own file. It is percent-encoded, as it may not be text.
    stamp: Stamp = None  # Of that file.
    whole: str = ""
    changes: str = ""
    draft: str = ""  # In place of both, if the copy is that of the lesson editor.

    @property
    def original(self) -> Path | None:
        return Path(fsdecode(unquote_to_bytes(self.path))) if self.path else None

    @property
    def outdated(self) -> bool:
        """Whether the user's own file has changed or gone since."""
        return stamp(self.original) != self.stamp


class Copy:
    def __init__(self, folder: Path | None = None) -> None:
        """Without a folder it is a new one, which touches the disk only when first written."""
        self.folder = folder or root() / secrets.token_hex(8)
        self._lock = QLockFile(f"{self.folder}.lock")
        self._lock.setStaleLockTime(0)  # By default a lock of half a minute ago may be taken.
        self._writing = threading.Lock()
        self._table: Table | None = None  # That of the whole project.
        self._whole = ""

    def claim(self) -> bool:
        """False if a living window owns it. A disk with no room for the lock is no obstacle."""
        lock = self._lock
        # A dead owner's process id may be in use again. Removal asks the system's own lock, which
        # ends with its process.
        if lock.isLocked() or lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)):
            return True
        return lock.error() != QLockFile.LockError.LockFailedError

    def release(self) -> None:
        self._lock.unlock()

    def write(self, work: Unsaved, progress: Progress = unwatched) -> None:
        with self.writing(progress):
            table, name = work.project.data.table, secrets.token_hex(4)
            where = quote_from_bytes(bytes(work.path)) if work.path else ""
            known = (work.stamp or stamp(work.path)) if work.path else None
            note = Note(printable(work.title), time.time(), VERSION, where, known)
            if table is self._table and (self.folder / self._whole).exists():
                whole, changes = self._whole, f"{name}.changes"
                bare = replace(work.project.data, table=table.take(slice(0)))
                model = Model(replace(work.project, data=bare), work.run)
            else:
                whole, changes, model = name + SUFFIX, "", Model(work.project, work.run)
            saving.save(written := self.folder / (changes or whole), model, work.sitting, progress)
            self.commit(msgspec.structs.replace(note, whole=whole, changes=changes), written, whole)
            self._table, self._whole = table, whole

    @contextmanager
    def writing(self, progress: Progress) -> Iterator[None]:
        with self._writing:
            progress(0)  # It may have been overtaken while it waited.
            self._prepare()
            yield

    def commit(self, note: Note, written: Path, *needed: str) -> None:
        """Makes `written` the latest state, and deletes all but it and the files that it needs."""
        try:
            with replacing(self.folder / NOTE) as file:
                file.write(msgspec.json.encode(note))
        except Refusal:
            written.unlink()
            raise
        for each in self.folder.iterdir():
            if each.name not in (NOTE, written.name, *needed):
                each.unlink()

    def remove(self, progress: Progress = unwatched) -> None:
        with self._writing:
            progress(0)
            with suppress(OSError):  # In one step, or a kill could leave half of it on offer.
                shutil.rmtree(self.folder.rename(self.folder.with_suffix(".gone")))
            self._table = None
            self.release()

    def note(self) -> Note | None:
        """None if the folder holds no work."""
        with suppress(OSError, ValueError, RecursionError, msgspec.MsgspecError):
            return msgspec.json.decode((self.folder / NOTE).read_bytes(), type=Note)
        found = [(each.stat().st_mtime, each.name) for each in self.folder.glob(f"*{SUFFIX}")]
        return Note("Unnamed work", max(found)[0], whole=max(found)[1]) if found else None

    def read(self, note: Note) -> tuple[Model, Sitting | None, bool]:
        """Also whether it is the latest state: if that is damaged, the whole project may serve."""
        archive.check_version(note.version, VERSION, Path(note.title))
        whole = self.folder / Path(note.whole).name
        try:
            if note.changes:
                with suppress(Refusal):
                    return *self._joined(whole, self.folder / Path(note.changes).name), True
            return *saving.read(whole), not note.changes
        except Refusal as refusal:
            text = f"“{note.title}” cannot be recovered. {refusal} The copy stays in {self.folder}."
            raise Refusal(text) from refusal

    def _joined(self, whole: Path, changes: Path) -> tuple[Model, Sitting | None]:
        joined = io.BytesIO()
        with zipfile.ZipFile(joined, "w") as made:
            for path in (whole, changes):
                with archive.reading(path, "project") as found:
                    for name in found.namelist():
                        if name.startswith(ROWS) == (path is whole):
                            made.writestr(name, archive.member(found, name))
        return saving.read(changes, joined.getvalue())

    def _prepare(self) -> None:
        self.folder.parent.mkdir(PRIVATE, parents=True, exist_ok=True)
        # The lock comes first, or another window could take the folder for a leftover.
        if not (self.claim() and self._lock.isLocked()):
            raise Refusal(f"Cannot write in “{self.folder.parent}”: it is full or read-only.")
        self.folder.mkdir(PRIVATE, exist_ok=True)


def root() -> Path:
    return home() / "recovery"


def leftovers() -> list[tuple[Copy, Note]]:
    """What windows that have died left behind, the latest first."""
    found = []
    for folder in root().glob("*/"):
        if folder.suffix == ".gone":
            shutil.rmtree(folder, ignore_errors=True)
        elif (copy := Copy(folder)).claim():
            with suppress(OSError):
                if note := copy.note():
                    found.append((copy, note))
                else:
                    copy.remove()
            copy.release()
    return sorted(found, key=lambda each: -each[1].time)
