"""Weights from a file, as one step to undo."""

from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from PySide6.QtWidgets import QWidget

from ..dialogs.messages import refusals_told
from ..dialogs.waiting import wait_for
from ..document import Document
from ..runner import Runner

MATRICES = (".weight.npy", ".weights.npy", ".kernel.npy", "inputs.fill.npy")


def holds_weights(path: Path) -> bool:
    """By its suffix or, as an npz file may hold data instead, by the names in it."""
    suffix = path.suffix.lower()
    if suffix == ".npz":
        with suppress(OSError, BadZipFile, ValueError, RuntimeError), ZipFile(path) as archive:
            return any(name.endswith(MATRICES) for name in archive.namelist())
    return suffix in (".safetensors", ".pt", ".pth", ".ckpt")


def import_file(window: QWidget, document: Document, runner: Runner, path: Path) -> None:
    from ...engine.export.importing import import_weights

    with refusals_told(window):
        model = document.model
        done = wait_for(window, runner, "Importing…", lambda _: import_weights(model, path))
        runner.pause()  # Or the weights would be trained away before they are seen.
        if document.adopt("Import weights", done.model):
            document.offer_undo(" ".join([f"Imported “{path.name}”.", *done.notes]))
