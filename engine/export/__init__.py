"""A model's weights in other formats, one file a format."""

from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from ..basics import Progress, Refusal, listed, unwatched
from ..files import replacing
from ..project.model import Model
from . import to_csv, to_json, to_npz, to_safetensors
from .description import Description, describe
from .destination import refuse_project


@dataclass(frozen=True)
class Format:
    name: str
    suffix: str
    description: str
    write: Callable[[Description, BinaryIO], None] = field(repr=False)


FORMATS = (
    Format("npz", ".npz", "NumPy arrays, for np.load", to_npz.write),
    Format("safetensors", ".safetensors", "Tensors, for PyTorch or JAX", to_safetensors.write),
    Format("json", ".json", "Nested lists, for any programming language", to_json.write),
    Format("csv", ".csv", "One row for each weight, for a spreadsheet or R", to_csv.write),
)


def export(
    model: Model,
    path: str | PathLike[str],
    format: str | None = None,
    progress: Progress = unwatched,
) -> Format:
    """Without the name of a format, the suffix decides. Gives the format that was written."""
    path = Path(path)
    chosen = _format(path, format)
    refuse_project(path)
    description = describe(model)
    with replacing(path) as file:
        chosen.write(description, file)
        progress(1)  # The last moment to cancel, before the old file is replaced.
    return chosen


def _format(path: Path, name: str | None) -> Format:
    for format in FORMATS:
        if format.name == name.lower() if name else format.suffix == path.suffix.lower():
            return format
    if name:
        raise Refusal(f"The format “{name}” is not one of {listed([f.name for f in FORMATS])}.")
    raise Refusal(f"“{path.name}” must end in one of {listed([f.suffix for f in FORMATS])}.")
