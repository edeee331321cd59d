"""Packed bytes, and arrays in zip archives. Each size is checked before its memory is taken."""

import io
import math
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from types import SimpleNamespace
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from ...basics import Array, Progress, Refusal, unwatched
from .limits import check_room

# Deflate can pack a thousand bytes into one. Weights and pictures come nowhere near that.
TIGHTEST_DEFLATE, TIGHTEST_USUAL, ALWAYS_UNPACKED = 1032, 50, 64_000_000
LONGEST_HEADER = 10_012  # NumPy's own limit, with the bytes before it.
CHARACTERS_A_CHECK = 1 << 20
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, TokenError, EOFError, LookupError, ValueError),
    *(TypeError, RuntimeError, OverflowError, SyntaxError),
)


def most_unpacked(size: int) -> int:
    """What a file of this size may grow to, so that a small one cannot fill the memory."""
    return ALWAYS_UNPACKED + TIGHTEST_USUAL * size


def too_tight(path: Path) -> Refusal:
    return Refusal(
        f"“{path.name}” would unpack to more than {TIGHTEST_USUAL} times its size. "
        "If you trust it, store it without compression."
    )


def opened(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    info = archive.getinfo(name)
    # Only with these two methods does unpacking stop at the size that was checked.
    tightest = {zipfile.ZIP_STORED: 1, zipfile.ZIP_DEFLATED: TIGHTEST_DEFLATE}[info.compress_type]
    if info.file_size > tightest * min(info.compress_size, archive.start_dir):
        raise EOFError(name)
    return archive.open(info)


def header(archive: zipfile.ZipFile, name: str) -> tuple[tuple[int, ...], np.dtype[Any]]:
    """An array's shape and type, without unpacking it."""
    with opened(archive, name) as file:
        start = io.BytesIO(file.read(LONGEST_HEADER))
    first = npy.read_magic(start) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(start)
    if min(shape, default=0) < 0:
        raise ValueError(name)
    return shape, dtype


def array(archive: zipfile.ZipFile, name: str, progress: Progress = unwatched) -> Array:
    """As `np.load`, but only if the member has the bytes for the shape that it claims."""
    shape, dtype = header(archive, name)
    if (size := math.prod(shape) * max(1, dtype.itemsize)) > archive.getinfo(name).file_size:
        raise EOFError(name)
    check_room(size)
    with opened(archive, name) as file:

        def read(count: int) -> bytes:
            progress(min(1, file.tell() / (size + 1)))
            return file.read(count)

        values = npy.read_array(SimpleNamespace(read=read), allow_pickle=False)
    if dtype.kind == "U":  # NumPy does not check that these are characters.
        codes = values.ravel("K").view(np.dtype("u4").newbyteorder(dtype.byteorder))
        for start in range(0, len(codes), CHARACTERS_A_CHECK):
            codes[start : start + CHARACTERS_A_CHECK].astype("<u4").tobytes().decode("utf-32-le")
    return values
