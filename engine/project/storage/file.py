"""The .nloom file: a zip archive of one JSON document and plain NumPy arrays."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, TypeAlias

import msgspec
import numpy as np

from ...basics import Array, Progress, Refusal, unwatched
from ...data.dataset import Dataset, Origin
from ...data.preparation import Preparation
from ...data.readers.packed import array as stored_array
from ...data.recipe import Recipe
from ...data.shipped import shipped_table
from ...data.table import Column, ColumnType, Table
from ...files import replacing
from ...kinds import Value
from ...network.graph import Network
from ...ops.parameters import Weights
from ...training.history import History
from ...training.run import Best, Ending, Run
from ...training.settings import Settings
from ..project import Choosers, Project
from .archive import check_total, check_version, member, reading
from .consistency import check
from .upgrading import upgraded, without_restored_among_pruned

SUFFIX = ".nloom"
VERSION = 4
DOCUMENT = "project.json"
Count: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class _Heading(Value, frozen=True):
    name: str
    type: ColumnType
    labels: tuple[str, ...]
    spellings: tuple[tuple[float, str], ...]


class _Progress(Value, frozen=True):
    epoch: Count
    row: Count
    steps: Count
    since: Count
    ending: Ending | None
    best: tuple[Count, float] | None
    history: tuple[str, ...]
    updates: Count = 0
    seconds: Annotated[float, msgspec.Meta(ge=0)] = 0.0
    imported: bool = False


class _Versioned(msgspec.Struct):
    version: int


class _Document(Value, frozen=True):
    version: int
    network: Network
    settings: Settings
    origin: Origin
    recipe: Recipe
    preparation: Preparation
    columns: tuple[_Heading, ...]
    run: _Progress
    chosen_among: Count = 0


def write(
    path: Path,
    project: Project,
    run: Run,
    progress: Progress = unwatched,
    enclosed: Iterable[tuple[str, bytes]] = (),
) -> None:
    with replacing(path) as target, zipfile.ZipFile(target, "w") as archive:
        _fill(archive, project, run, progress)
        for name, content in enclosed:
            archive.writestr(name, content)
        check_total(archive, path)


def packed(project: Project, run: Run) -> bytes:
    """The file, for another file to carry."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        _fill(archive, project, run, unwatched)
    return content.getvalue()


def _fill(archive: zipfile.ZipFile, project: Project, run: Run, progress: Progress) -> None:
    document = msgspec.json.encode(_document(project, run), order="deterministic")
    archive.writestr(DOCUMENT, msgspec.json.format(document, indent=1))
    for done, (name, array) in enumerate(arrays := list(_arrays(project, run))):
        progress(done / len(arrays))
        with archive.open(f"{name}.npy", "w", force_zip64=True) as target:
            np.lib.format.write_array(target, array, allow_pickle=False)


def _document(project: Project, run: Run) -> _Document:
    data = project.data
    best = (run.best.epoch, run.best.loss) if run.best else None
    counts = run.epoch, run.row, run.steps, run.since
    return _Document(
        VERSION,
        project.network,
        project.settings,
        data.origin,
        data.recipe,
        data.preparation,
        tuple(_Heading(c.name, c.type, c.labels, c.spellings) for c in data.table),
        _Progress(
            *counts, run.ending, best, run.history.columns, run.updates, run.seconds, run.imported
        ),
        project.choosers.among if project.choosers else 0,
    )


def _arrays(project: Project, run: Run) -> Iterator[tuple[str, Array]]:
    data = project.data
    yield from ((f"weights/{name}", values) for name, values in run.weights.items())
    yield "history", run.history.rows
    if run.moments is not None:
        yield "moments", run.moments
    if run.best:
        yield from ((f"best/{name}", values) for name, values in run.best.weights.items())
    yield "parts", data.parts
    if project.choosers:
        yield "choosers", project.choosers.rows.astype(np.int64)
    yield from ((f"state/{name}", values) for name, values in run.state.items())
    for index, column in enumerate(data.table):
        if not (data.origin.shipped and data.table.rows and column.type == "picture"):
            yield f"columns/{index}", np.ascontiguousarray(column.values)


def read(path: Path, content: bytes | None = None) -> tuple[Project, Run]:
    """The file at `path`, or `content` that was packed in it."""
    with reading(path, "project", content) as archive:
        text = member(archive, DOCUMENT)
        check_version(version := msgspec.json.decode(text, type=_Versioned).version, VERSION, path)
        document = msgspec.json.decode(upgraded(text, version), type=_Document)
        return _assembled(document, archive, path)


def _assembled(document: _Document, archive: zipfile.ZipFile, path: Path) -> tuple[Project, Run]:
    present = dict.fromkeys(archive.namelist())

    def array(name: str, types: tuple[str, ...] = ("float32", "float64")) -> Array:
        values = stored_array(archive, f"{name}.npy")
        if values.dtype not in types:
            raise TypeError(name)
        return values

    def folder(prefix: str, *types: tuple[str, ...]) -> Weights:
        names = (name.removesuffix(".npy") for name in present if name.endswith(".npy"))
        return {n.removeprefix(prefix): array(n, *types) for n in names if n.startswith(prefix)}

    def cells(index: int, heading: _Heading) -> Array:
        if heading.type != "picture":
            return array(f"columns/{index}")
        if f"columns/{index}.npy" in present:
            pictures = array(f"columns/{index}", ("uint8",))
            if document.origin.shipped and len(pictures):
                raise ValueError("The next save would leave these pictures out")
            return pictures
        return shipped_table(document.origin.shipped)[heading.name].values

    columns = (
        Column(heading.name, heading.type, cells(i, heading), heading.labels, heading.spellings)
        for i, heading in enumerate(document.columns)
    )
    table, parts = Table(tuple(columns)), array("parts", ("int8", "int64"))
    data = Dataset(document.origin, table, document.recipe, parts, document.preparation)
    among, saved = document.chosen_among, document.run
    choosers = Choosers(array("choosers", ("int64",)).ravel(), among) if among else None
    project = Project(document.network, document.settings, data, choosers)
    run = Run(
        folder("weights/"),
        History(saved.history, array("history")),
        saved.epoch,
        saved.row,
        array("moments") if "moments.npy" in present else None,
        saved.steps,
        Best(*saved.best, folder("best/")) if saved.best else None,
        saved.since,
        saved.ending,
        saved.updates,
        saved.seconds,
        saved.imported,
        state=folder("state/", ("float32", "float64", "int64")),
    )
    try:
        check(project, run)
    except Refusal as fault:
        raise Refusal(f"“{path.name}” is damaged. {fault}") from fault
    if (mended := without_restored_among_pruned(project.network)) != project.network:
        project = replace(project, network=mended)
    return project, run
