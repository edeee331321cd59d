"""Moves that also check what must always hold."""

import shutil
from functools import partial

import numpy as np
from numpy.testing import assert_array_equal, assert_equal
from PySide6.QtWidgets import QApplication, QFileDialog

from neuroloom.app.recovery.copies import Copy
from neuroloom.app.recovery.rescue import Rescue
from neuroloom.engine.project.model import Model

from . import files


def assert_same_project(one, other):
    assert one.network == other.network, (one.network, other.network)
    assert one.settings == other.settings, (one.settings, other.settings)
    assert one.data.recipe == other.data.recipe, (one.data.recipe, other.data.recipe)
    assert one.data.table.names == other.data.table.names
    assert_array_equal(one.data.parts, other.data.parts)
    for mine, theirs in zip(one.data.table, other.data.table, strict=True):
        assert (mine.type, mine.labels) == (theirs.type, theirs.labels)
        assert_array_equal(mine.values, theirs.values)


def assert_same_model(one, other):
    assert_same_project(one.project, other.project)
    assert (one.run.epoch, one.run.row) == (other.run.epoch, other.run.row)
    assert_equal(dict(one.run.weights), dict(other.run.weights))
    data = one.project.data
    if data.subject in ("table", "pictures") and not one.project.problems:
        rows = data.table.take(slice(20))
        with np.errstate(all="ignore"):
            assert_array_equal(one.outputs(rows), other.outputs(rows))


def come_to_rest(window):
    runner = window.parts.runner
    yield runner.pause
    while not runner.settled or window.parts.files.chores.running:
        if QApplication.activeModalWidget():
            return
        yield runner.pause if runner.playing else None


def undo_everything(monkey, window):
    document, stack = window.document, window.document.undo_stack
    yield f"undo {stack.index()} steps, and redo them"
    # Otherwise Undo would enter what stands typed in a field, and Redo would bring that back.
    if field := QApplication.focusWidget():
        yield field.clearFocus
    if QApplication.activeModalWidget():
        return
    latest, steps = document.track.project, 0
    while stack.canUndo():
        steps += 1
        window.commands["undo"].trigger()
    if not stack.floor:
        assert_same_project(document.track.project, monkey.opened)
    for _ in range(steps):
        window.commands["redo"].trigger()
    assert_same_project(document.track.project, latest)


def save_and_open(monkey, window):
    yield "save, and open what was saved"
    path, document = monkey.folder / "checked.nloom", window.document
    path.unlink(missing_ok=True)
    yield from come_to_rest(window)
    if QApplication.activeModalWidget():
        return
    yield window.commands["save-as"].trigger
    if not isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
        return  # What stood typed in a field has been entered, and has raised a question.
    yield from files.choose(dialog, path)
    yield from monkey.until_free()
    saved, sitting = document.saved, document.sitting
    assert document.path == path
    yield from come_to_rest(window)
    if not document.modified:
        yield partial(window.parts.files.open, str(path))
        yield from monkey.until_free()
        assert document.saved is not saved
        assert_same_model(document.saved, saved)
        assert (document.sitting and document.sitting.index) == (sitting and sitting.index)


def read_recovery_copy(monkey, window):
    """Some are then left as a dead window leaves them, for the File menu to offer."""
    yield "read the recovery copy"
    document, autosave = window.document, Rescue.of(window.parts).autosave
    assert autosave.keep_now() == document.worth_recovering
    if document.worth_recovering:
        model, sitting, latest = autosave.copy.read(autosave.copy.note())
        assert latest
        assert_same_model(model, Model(document.track.project, document.track.run))
        assert (document.sitting and document.sitting.index) == (sitting and sitting.index)
        if monkey.random.random() < 0.2:
            shutil.copytree(autosave.copy.folder, Copy().folder)


CHECKS = {undo_everything: 1.2, save_and_open: 0.5, read_recovery_copy: 1}
