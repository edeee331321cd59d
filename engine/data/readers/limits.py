"""How large a table may be."""

from ...basics import Refusal

MOST_ROWS = 20_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 500_000_000
MOST_BYTES = 4_000_000_000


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
