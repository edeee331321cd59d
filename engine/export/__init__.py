"""A model in other formats, one file or folder a format."""

import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from ..basics import Progress, Refusal, counted, listed, unwatched
from ..files import replacing
from ..network.lowering import lower
from ..project.model import Model
from . import history, onnx, python, web, weights, xlsx
from .destination import refuse_project, refuse_source
from .format import Format, Job
from .pipeline import Pipeline
from .sample import Sample

__all__ = ["FORMATS", "Exported", "Format", "export", "obstacle"]

# In the order of the dialog. The first with a suffix is the usual one for it.
FORMATS = (
    *onnx.FORMATS,
    *python.FORMATS,
    *xlsx.FORMATS,
    *web.FORMATS,
    *weights.FORMATS,
    *history.FORMATS,
)
# As a share of the answers' range. Beyond this, rounding is no excuse.
MOST_DIFFERENCE = 1e-3


@dataclass(frozen=True)
class Exported:
    format: Format
    paths: tuple[Path, ...]
    tried: int = 0  # On how many rows the file was run,
    difference: float = 0.0  # and by what share of their range its answers differed at most.

    def report(self, when: str = "") -> str:
        names = " and ".join(f"“{path.name}”" for path in self.paths)
        told = f"Wrote {names} as {self.format.title}{when}."
        if not self.tried:
            computes = not self.format.bare and self.format.name != "history"
            return told + " Neuroloom cannot run this kind of file, so it is untried." * computes
        tried = f"{told} Run on {counted(self.tried, 'sample row')}, its answers"
        if not self.difference:
            return f"{tried} are exactly the model's."
        return f"{tried} differ from the model's by at most {self.difference:.0e} of their range."


def export(
    model: Model,
    path: str | PathLike[str],
    format: str | None = None,
    progress: Progress = unwatched,
    with_rows: bool = False,
) -> Exported:
    """Without the name of a format, the suffix decides. No file is replaced until all is well."""
    path, pipeline = Path(path), Pipeline(model)
    chosen = _format(path, format)
    refuse_project(path)
    refuse_source(path, model.project.data)
    if reason := obstacle(chosen, pipeline):
        raise Refusal(reason)
    files = chosen.write(Job(pipeline, path.name, with_rows, progress))
    # Whoever replaces an export means its further files too. Others were never asked about.
    for name in () if path.exists() else files:
        if path.with_name(name).exists():
            raise Refusal(f"The export also needs “{name}”, which exists. Choose another name.")
    tried, difference = _trial(chosen, pipeline, dict(files)) if chosen.run else (0, 0.0)
    with ExitStack() as drafts:
        for name, content in files.items():
            draft = drafts.enter_context(replacing(path.with_name(name)))
            draft.write(content)
            draft.flush()  # A full disk must show before the first file is replaced.
        progress(1)  # The last moment to cancel, before the old files are replaced.
    return Exported(chosen, tuple(map(path.with_name, files)), tried, difference)


def obstacle(format: Format, pipeline: Pipeline) -> str:
    try:
        lower(pipeline.model.project.network)
    except Refusal as unfinished:
        return str(unfinished)
    if not all(np.isfinite(values).all() for values in pipeline.model.run.weights.values()):
        return "Some weights are not finite numbers. Reset, and train at a lower rate."
    return format.obstacle(pipeline)


def _trial(format: Format, pipeline: Pipeline, files: dict[str, bytes]) -> tuple[int, float]:
    assert format.run
    sample = Sample.of(pipeline)
    try:
        with tempfile.TemporaryDirectory() as folder:
            for name, content in files.items():
                Path(folder, name).write_bytes(content)
            found = format.run(Path(folder, next(iter(files))), pipeline, sample.table)
    except OSError as error:
        reason = error.strerror or error
        raise Refusal(
            f"The export could not be tried in the temporary folder: {reason}."
        ) from error
    if (difference := sample.difference(found)) > MOST_DIFFERENCE:
        raise Refusal(
            f"The {format.title} file would give other answers than the model, so it was not "
            "written. Choose another format."
        )
    return sample.table.rows, difference


def _format(path: Path, name: str | None) -> Format:
    for format in FORMATS:
        if format.name == name.lower() if name else format.suffix == path.suffix.lower():
            return format
    if name:
        raise Refusal(f"The format “{name}” is not one of {listed([f.name for f in FORMATS], 20)}.")
    suffixes = tuple(dict.fromkeys(each.suffix for each in FORMATS))
    raise Refusal(f"“{path.name}” must end in one of {listed(suffixes, 20)}.")
