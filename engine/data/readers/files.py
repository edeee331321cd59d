"""Picks the reader for a file, and turns whatever goes wrong into a sentence."""

import dataclasses
import io
import re
import zipfile
import zlib
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError, PasswordError

from ...basics import Progress, Refusal, part_of
from .arff import arff_cells
from .arrays import npz_cells, parquet_cells
from .cells import Cells
from .decoding import WINDOWS_NOTE, decoded
from .delimited import delimited_cells
from .limits import check_size
from .options import ReadOptions
from .sparse import written_out
from .workbook import workbook_cells

DETECTED_BYTES = 8 << 20
_MARKUP = re.compile(r'\s*(<[?!a-zA-Z][^>]*>\s*<|\{\s*"|\[\s*[{\[]|%PDF)')
_BAD_ARCHIVE = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError
_ZIP, _OLD_OFFICE, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"


def file_cells(path: Path, options: ReadOptions, progress: Progress, sparse: bool = False) -> Cells:
    """`sparse` is for a caller that heeds `Cells.given`."""
    try:
        cells = _read(path, options, progress)
        return cells if sparse else written_out(cells, part_of(progress, 1, 1))
    except MemoryError as error:  # Arrow's would pass for damage.
        raise Refusal(f"There is not enough memory to open “{path.name}”.") from error
    except FileNotFoundError as error:
        raise Refusal(f"There is no file “{path}”.") from error
    except PasswordError as error:
        raise Refusal(f"“{path.name}” has a password. Save a copy without one.") from error
    except (CalamineError, pa.ArrowException, *_BAD_ARCHIVE) as error:
        raise Refusal(f"“{path.name}” {_trouble(error)}.") from error
    except UnicodeDecodeError as error:
        raise Refusal(f"“{path.name}” changes its encoding midway. Save it as UTF-8.") from error
    except OSError as error:
        raise Refusal(f"“{path.name}” cannot be read: {error.strerror or error}.") from error


def _trouble(error: Exception) -> str:
    if "Cell limit" in str(error):
        return "has a sheet that spans too many cells. Delete stray cells far from the table"
    return f"is damaged, or is not a table ({error}). If it is an archive, unpack it first"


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
    with path.open("rb") as file:
        head = file.read(2 * DETECTED_BYTES)
    whole_lines = head[: max(0, head.find(b"\n", DETECTED_BYTES)) or None]
    if not (match := decoded(whole_lines)):
        raise Refusal(
            f"“{path.name}” is neither text in UTF-8, UTF-16 or Windows-1252, nor a workbook, "
            "Parquet or npz file."
        )
    if _MARKUP.match(start := str(match)[:100_000]):
        raise Refusal(f"“{path.name}” holds HTML, XML, JSON or PDF. Save its table as CSV.")
    progress(0)
    is_arff = path.suffix.lower() == ".arff" or re.search(r"(?im)^@relation\s", start)
    with pa.OSFile(str(path)) as file:
        utf8 = io.BufferedReader(pa.transcoding_input_stream(file, match.encoding, "utf-8"))
        read = arff_cells if is_arff else delimited_cells
        cells = read(utf8, path.stat().st_size, options, progress)
    if match.encoding != "cp1252":
        return cells
    return dataclasses.replace(cells, notes=(WINDOWS_NOTE, *cells.notes))
