"""A copy of the user's work, for when a command is about to write over it."""

import re
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import count
from pathlib import Path

from ...engine.basics import Refusal
from ...engine.export.tables.recognising import holds_data
from ...engine.files import replacing
from .output import note


@contextmanager
def keeping_copy(path: Path, suffix: str, held: str, remark: str) -> Iterator[None]:
    """If the writing is refused, the file is as it was and so no copy stays."""
    names = (path.with_name(f"{path.stem}.replaced-{n}{suffix}") for n in count(1))
    copy = next(name for name in names if not name.exists())
    with replacing(copy) as target, path.open("rb") as source:
        shutil.copymode(path, target.name)
        shutil.copyfileobj(source, target)
    try:
        yield
    except Refusal:
        copy.unlink()
        raise
    note(f"“{path}” held {held}, which is now “{copy}”. {remark}".strip())


def keeping_data(
    path: Path | None, rewritten: re.Pattern[bytes], remark: str = ""
) -> AbstractContextManager[None]:
    """Keeps a copy of a table, unless it is like those that the command writes."""
    if path and holds_data(path, rewritten):
        return keeping_copy(path, path.suffix, "data", remark)
    return nullcontext()
