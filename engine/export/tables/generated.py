"""A generator's rows as CSV, or its pictures as one PNG."""

import math
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ...analysis.adversaries import Forger, as_numbers, as_pictures, contact_sheet
from ...basics import Array, Progress, Refusal, unwatched
from ...files import replacing
from ...project.model import Model
from ...project.project import Project
from ..destination import refuse_source

MOST_ROWS, MOST_VALUES = 1_000_000, 20_000_000


def generated_suffix(project: Project) -> str:
    return ".png" if project.data.preparation.extent else ".csv"


def most_generated(project: Project) -> int:
    if not (generator := project.network.generator):
        raise Refusal("This project has no generator.")
    values = max(generator.input.size, project.data.preparation.values)
    return min(MOST_ROWS, MOST_VALUES // values)


def write_generated(model: Model, path: Path, rows: int, progress: Progress = unwatched) -> None:
    """The same weights always give the same rows."""
    project, suffix = model.project, generated_suffix(model.project)
    if rows not in range(1, (most := most_generated(project)) + 1):
        raise Refusal(f"This generator can write from 1 to {most:,} rows at a time.")
    if path.suffix.lower() != suffix:
        raise Refusal(f"What this generator makes is saved in a file that ends in {suffix}.")
    refuse_source(path, project.data)
    coded = Forger(project, rows).coded(model.run.weights)
    if not np.isfinite(coded).all():
        raise Refusal("The generator's numbers overflow. Reset it, and train at a lower rate.")
    with replacing(path) as file:
        if suffix == ".png":
            _write_pictures(as_pictures(project.data, coded), file)
        else:
            _write_numbers(as_numbers(project.data, coded), file, progress)


def _write_pictures(pictures: Array, file: BinaryIO) -> None:
    from PIL import Image

    sheet = contact_sheet(pictures, math.ceil(math.sqrt(len(pictures))))
    Image.fromarray(sheet).save(file, "PNG")


def _write_numbers(columns: dict[str, Array], file: BinaryIO, progress: Progress) -> None:
    import pyarrow as pa

    from .delimited import write_table

    write_table(pa.table(columns), file, progress=progress)
