"""Writing a file so that a failure leaves the old one as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .basics import Refusal


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Gives a new file that takes the place of `path` once it is whole and on the disk."""
    draft = None
    try:
        target = path.resolve()
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise Refusal(f"Cannot write “{path}”: it is read-only, or not an ordinary file.")
        draft = target.with_name(f".{secrets.token_hex(6)}.part")
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise Refusal(f"Cannot write “{path}”: {error.strerror or error}.") from error
    finally:
        if draft:
            with suppress(OSError):
                draft.unlink()
