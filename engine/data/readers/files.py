"""Picks the reader for a file, and turns whatever goes wrong into a sentence."""

import dataclasses
import re
import zipfile
import zlib
from pathlib import Path

import pyarrow as pa
from charset_normalizer import from_bytes
from python_calamine import CalamineError, PasswordError

from ...basics import Progress, Refusal
from .arff import arff_cells
from .arrays import npz_cells, parquet_cells
from .cells import Cells
from .delimited import SAMPLE_BYTES, delimited_cells
from .limits import check_size
from .options import ReadOptions
from .workbook import workbook_cells

# Left to choose among all code pages, the detector takes a short Western file for another one.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_ZIP, _OLD_OFFICE, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"


def file_cells(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    try:
        return _read(path, options, progress)
    except FileNotFoundError as error:
        raise Refusal(f"There is no file “{path}”.") from error
    except PasswordError as error:
        raise Refusal(f"“{path.name}” has a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, pa.ArrowException) as error:
        raise Refusal(f"“{path.name}” is damaged, or is not a table ({error}).") from error
    except OSError as error:
        raise Refusal(f"“{path.name}” cannot be read: {error.strerror or error}.") from error


def _read(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    """Goes by the contents: programs often export text under a workbook's name."""
    if path.is_dir():
        raise Refusal(f"“{path}” is a folder, not a file with a table.")
    check_size(path.stat().st_size)
    with path.open("rb") as file:
        signature = file.read(4)
    if not signature:
        raise Refusal(f"“{path.name}” is empty.")
    if signature == _PARQUET:
        return parquet_cells(path, options, progress)
    if signature == _ZIP:
        with zipfile.ZipFile(path) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
            if all(name.endswith(".npy") for name in archive.namelist()):
                return npz_cells(path, options, progress)
    if signature in (_ZIP, _OLD_OFFICE):
        return workbook_cells(path, options, progress)
    return _text_cells(path, options, progress)


def _text_cells(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    data = path.read_bytes()
    progress(0)
    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best()
    encoding = match.encoding if match else ""
    del match
    start = data[:SAMPLE_BYTES].decode(encoding, "ignore").lstrip("\ufeff") if encoding else ""
    if (
        not encoding
        or len(re.findall(r"[\0-\x08\x0e-\x19]", start[:4096])) > len(start[:4096]) / 50
    ):
        raise Refusal(
            f"“{path.name}” is neither text in UTF-8, UTF-16 or Windows-1252, nor a workbook, "
            "Parquet or npz file."
        )
    if re.match(r'\s*(<[?!a-zA-Z][^>]*>\s*<|\{\s*"|\[\s*[{\[]|%PDF)', start):
        raise Refusal(f"“{path.name}” holds HTML, XML, JSON or PDF. Save its table as CSV.")
    if path.suffix.lower() == ".arff" or re.search(r"(?im)^@relation\s", start):
        cells = arff_cells(data.decode(encoding), options, progress)
    else:
        cells = delimited_cells(data, encoding, options, progress)
    if encoding != "cp1252":
        return cells
    note = "Read as Windows-1252 text. If letters look wrong, save the file as UTF-8."
    return dataclasses.replace(cells, notes=(note, *cells.notes))
