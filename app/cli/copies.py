"""A copy of the user's work, for when a command is about to write over it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ...engine.basics import Refusal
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
    note(f"“{path}” held {held}, which is now “{copy}”. {remark}")
