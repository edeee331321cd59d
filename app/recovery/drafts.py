"""The recovery copy of a lesson that is being written. It need not be a valid lesson yet."""

import secrets
import time
from pathlib import Path
from typing import Any

import msgspec

from ...engine.basics import Progress, Refusal, unwatched
from ...engine.data.readers.folders import printable
from ...engine.files import replacing
from ...engine.lessons.authoring.drafting import Draft
from ...engine.lessons.goals import Goal
from ...engine.lessons.lesson import Question, Step
from ...engine.lessons.moves import Move
from ...engine.project.model import Model
from ...engine.project.storage import archive, file
from ..document import Drafted
from .copies import Copy, Note

# What the editor lets grow beyond the limits of a lesson's file, until it is saved.
UNLIMITED = {"text": str, "hint": str, "goals": tuple[Goal, ...], "setup": tuple[Move, ...]}


class _Content(msgspec.Struct, frozen=True):
    title: str
    summary: str
    steps: tuple[Any, ...]
    index: int
    starts: dict[str, str]  # The file of each project that a step starts from.


class DraftWriter:
    """Writes each project once, and after that only the words."""

    def __init__(self) -> None:
        self._files: dict[Model, str] = {}

    def write(self, copy: Copy, work: Drafted, progress: Progress = unwatched) -> None:
        draft, handout = work.draft, work.draft.handout()
        with copy.writing(progress):
            self._files = {
                model: self._stored(copy.folder, model, progress)
                for model in handout.projects.values()
            }
            starts = {name: self._files[model] for name, model in handout.projects.items()}
            content = _Content(draft.title, draft.summary, draft.steps, work.index, starts)
            with replacing(written := copy.folder / f"{secrets.token_hex(4)}.draft") as target:
                target.write(msgspec.msgpack.encode(content))
            note = Note(printable(handout.lesson.title), time.time(), draft=written.name)
            copy.commit(note, written, *starts.values())

    def _stored(self, folder: Path, model: Model, progress: Progress) -> str:
        name = self._files.setdefault(model, f"{secrets.token_hex(4)}.start")
        if not (folder / name).exists():
            file.write(folder / name, model.project, model.run, progress)
        return name


def read(copy: Copy, note: Note) -> Drafted:
    archive.check_version(note.version, file.VERSION, Path(note.title))
    try:
        packed = (copy.folder / Path(note.draft).name).read_bytes()
        content = msgspec.msgpack.decode(packed, type=_Content)
        projects = {
            start: Model(*file.read(copy.folder / Path(name).name))
            for start, name in content.starts.items()
        }
        draft = Draft(content.title, tuple(map(_step, content.steps)), content.summary, projects)
        draft.handout().lesson.steps[content.index]  # Even a draft has its starts, and this step.
    except (Refusal, OSError, ValueError, TypeError, LookupError, msgspec.MsgspecError) as error:
        cause = error if isinstance(error, Refusal) else "It is damaged."
        text = f"“{note.title}” cannot be recovered. {cause} The copy stays in {copy.folder}."
        raise Refusal(text) from error
    return Drafted(draft, content.index)


def _step(stored: Any) -> Step:
    plain = dict(stored)
    free = {
        name: msgspec.convert(plain.pop(name), kind)
        for name, kind in UNLIMITED.items()
        if name in plain
    }
    if asked := dict(plain.pop("question", ())):
        free["question"] = Question(choices=tuple(asked.pop("choices", ())), **asked)
    return msgspec.structs.replace(msgspec.convert(plain, Step), **free)
