"""How large a table may be."""

from contextlib import suppress

import numpy as np

from ...basics import Refusal, bytes_in_words
from ...ops.memory import usable_memory

MOST_ROWS = 20_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 500_000_000
MOST_BYTES = 4_000_000_000
BYTES_A_CELL = 8
ALWAYS_ROOM = 64_000_000


def check_shape(rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise Refusal(f"The table has more than {most:,} {what}, which is the limit.")


def check_size(unpacked_bytes: int) -> None:
    if unpacked_bytes > MOST_BYTES:
        raise Refusal(
            f"The file holds {unpacked_bytes / 1e9:,.1f} GB of data; "
            f"the limit is {MOST_BYTES / 1e9:g} GB."
        )


def check_room(needed_bytes: int) -> None:
    """A small file can stand for a large table, so this is asked before its memory is taken."""
    if needed_bytes > ALWAYS_ROOM and not _can_be_had(needed_bytes):
        raise Refusal(
            f"The data needs {bytes_in_words(needed_bytes)} of memory, which is more than is free. "
            "Use a part of it, or close other programs."
        )


def _can_be_had(needed_bytes: int) -> bool:
    import psutil

    free = psutil.virtual_memory().available + psutil.swap_memory().free
    with suppress(MemoryError):
        np.empty(needed_bytes, np.uint8)  # Untouched it costs nothing, yet meets a process's cap.
        return needed_bytes <= max(free, usable_memory())
    return False
