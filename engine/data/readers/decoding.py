"""From bytes to text."""

import re

from charset_normalizer import CharsetMatch, from_bytes

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
WINDOWS_NOTE = "Read as Windows-1252 text. If letters look wrong, save the file as UTF-8."
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19]")


def decoded(content: bytes) -> CharsetMatch | None:
    """Its `encoding`, and as `str` the text; None if the bytes are not text."""
    # With one byte to judge by, the first encoding that fits wins. Given more, the library takes
    # “5 €;3 °C” in UTF-8 for cp1252.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    start = str(match)[:100_000]
    return match if len(_CONTROL.findall(start)) <= len(start) / 50 else None
