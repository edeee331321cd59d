"""Tells a table of the user's own from one that an earlier run wrote, and may write again."""

import re
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from ...data.readers import SUFFIXES

EXPORTS = re.compile(
    rb"^\W*layer,unit,property,"
    rb"|^\W*(epoch|episode),.*mean \|weight\|"
    rb'|<sheet name="Network"'
    rb"|^arrays (?!(.* )?[xX]\.npy)"
)
PREDICTIONS = re.compile(
    rb'[,;\t|]"?prediction[_,;\t|"\r\n]'
    rb"|^\W*(file|picture)\Werror\s*$"
    rb'|<sheets><sheet name="Predictions"[^>]*></sheets>'
)
LONGEST_HEADING = 1_000_000


def holds_data(path: Path, rewritten: re.Pattern[bytes]) -> bool:
    """Whether it is a table whose heading is not like that of the `rewritten` ones."""
    if path.suffix.lower() not in SUFFIXES or not (path.is_file() and path.stat().st_size):
        return False
    with suppress(OSError, KeyError, zipfile.BadZipFile, zlib.error):
        return not rewritten.search(_heading(path))
    return True


def _heading(path: Path) -> bytes:
    """The first line, or the names of a workbook's sheets or of an archive's arrays."""
    if (suffix := path.suffix.lower()) not in (".xlsx", ".npz"):
        with path.open("rb") as file:
            return file.readline(LONGEST_HEADING)
    with zipfile.ZipFile(path) as archive:
        if suffix == ".npz":
            return " ".join(["arrays", *archive.namelist()]).encode()
        return archive.read("xl/workbook.xml")
