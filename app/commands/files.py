"""Opening and saving projects, and where the file choosers start."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ...engine.lessons import saving
from ...engine.lessons.opening import OPENABLE, is_named
from ...engine.lessons.sitting import Sitting
from ...engine.project.model import Model
from ...engine.project.storage.file import SUFFIX
from ..dialogs.chores import Chores, Outcome
from ..dialogs.folders import folder_to_open
from ..dialogs.messages import (
    Button,
    file_to_open,
    file_to_write,
    refusals_told,
    saved_or_discarded,
    tell,
)
from ..dialogs.waiting import wait_for
from ..document import Document, Notice
from ..jobs import Cancelled
from ..memory import recall, remember, stamp
from ..rewinding import as_of
from ..runner import Runner
from . import recent
from .bookmarks import Bookmarks
from .clashes import wants_to_replace
from .data import DataCommands
from .importing import holds_weights, import_file
from .kinds import ARRAYS, PROJECTS, TABLES, WEIGHTS
from .predicting import Predicting


def _is_there(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # Its drive does not answer, or it may not be read.
        return False


class FileCommands:
    def __init__(
        self, window: QWidget, document: Document, runner: Runner, data: DataCommands
    ) -> None:
        self._window, self._document, self._runner, self._data = window, document, runner, data
        self._folder: Path | None = None
        self.chores = Chores(window, runner)
        self.bookmarks = Bookmarks(window, document, runner)

    @property
    def folder(self) -> Path:
        """Where file choosers start: where the user last was, in this window or an earlier one."""
        last = self._folder or recall("folder", str, "")
        return Path(last) if last and _is_there(Path(last)) else Path.cwd()

    @folder.setter
    def folder(self, folder: Path) -> None:
        self._folder = folder
        remember("folder", str(folder))

    def open(self, source: str) -> None:
        """A project, an example, a lesson, a table, a folder of pictures, or weights."""
        path = None if is_named(source) else Path(source).absolute()
        if path:
            self.folder = path.parent
        if path and holds_weights(path):
            import_file(self._window, self._document, self._runner, path)
            return
        if path and path.suffix.lower() not in OPENABLE:
            self._open_data(path, self._data.open_file)
            return
        with refusals_told(self._window):
            self.bookmarks.keep()  # It may be the very lesson that is read next.
            # It is read first, so that nobody gives up their work for a file that will not open.
            document, work = self._document, partial(self.bookmarks.opened, source)
            read = stamp(path)
            model, sitting = wait_for(self._window, self._runner, "Opening…", work)
            before = document.saved
            if self.may_close():
                if path and document.saved is not before and document.path == path:
                    model, sitting = document.saved, document.sitting  # It was saved over just now.
                    read = document.stamp
                document.open(
                    model, path if path and path.suffix.lower() == SUFFIX else None, sitting
                )
                document.stamp = read  # The file may have changed during the question.
                self.bookmarks.announce()
                if path:
                    recent.add(path)

    def open_recent(self, path: Path) -> None:
        if _is_there(path):
            self.open(str(path))
            return
        question = f"“{path}” was moved or deleted, or its drive is away. Take it off the list?"
        if tell(self._window, question, Button.Yes | Button.No) == Button.Yes:
            recent.drop(path)

    def _open_data(self, path: Path, use: Callable[[Path], None]) -> None:
        before = self._document.project.data
        use(path)
        if self._document.project.data is not before:
            recent.add(path)

    def choose_project(self) -> None:
        self._choose("Open a project", PROJECTS | TABLES)

    def choose_data(self) -> None:
        self._choose("Open data", TABLES)

    def choose_weights(self) -> None:
        with refusals_told(self._window):
            path = file_to_open(self._window, "Import weights", self.folder, WEIGHTS)
            self.folder = path.parent
            import_file(self._window, self._document, self._runner, path)

    def choose_pictures(self) -> None:
        with refusals_told(self._window):
            self.open(str(folder_to_open(self._window, "Open a folder of pictures", self.folder)))

    def choose_picture_file(self) -> None:
        with refusals_told(self._window):
            path = file_to_open(self._window, "Open pictures", self.folder, ARRAYS)
            self._open_data(path, self._data.open_pictures)

    def may_close(self) -> bool:
        try:
            self.chores.finish()
        except Cancelled:
            return False
        if self.bookmarks.keep() or not self._document.modified:
            return True
        self._runner.pause()
        learned = ", with what it has learned" * bool(self._document.latest.run.epoch)
        question = f"Save the changes to “{self._document.title}”{learned}?"
        if self._document.rewound:
            question += f" It is saved at its latest epoch, {self._document.latest.run.epoch:,}."
        return saved_or_discarded(self._window, question, self.save)

    def offer_return(self, text: str, model: Model, sitting: Sitting) -> Notice:
        """To work on a lesson that other work on it has displaced."""

        def go_back() -> None:
            if self.may_close():
                self._document.open(model, None, replace(sitting))  # A copy, so it is kept anew.

        return Notice(text, remedy=("Back to it", go_back))

    def save(self) -> bool:
        return self._save(self._document.path)

    def save_as(self) -> bool:
        return self._save(None)

    def save_model(self) -> None:
        def then(outcome: Outcome[None]) -> None:
            outcome()
            self._say(f"Saved the model{when} to {path.name}. It holds none of the rows.")

        with refusals_told(self._window):
            path = self.destination(
                "Save the model, without its rows", " model", {"Neuroloom model": SUFFIX}
            )
            model, when = self._document.model.without_rows(), as_of(self._document)
            self.chores.start("Saving the model…", partial(model.save, path), then, path)

    def predict(self) -> None:
        Predicting(self._window, self._document, self.chores, self.folder).predict()

    def score_file(self) -> None:
        Predicting(self._window, self._document, self.chores, self.folder).score()

    def _choose(self, title: str, kinds: dict[str, str]) -> None:
        with refusals_told(self._window):
            self.open(str(file_to_open(self._window, title, self.folder, kinds)))

    def _save(self, path: Path | None) -> bool:
        with refusals_told(self._window):
            target, first = self._target(path), not self._document.path
            if not path:  # A model may still be on its way to this very name.
                self.chores.finish()
            model = self._document.latest
            work = partial(saving.save, target, model, self._document.sitting)
            try:
                wait_for(self._window, self._runner, "Saving…", work, saves=True)
            except Cancelled:
                self._document.refuse("Not saved: saving was cancelled.")
                raise
            self._document.mark_saved(model, target)
            recent.add(target)
            self.bookmarks.follow_file(model, first)
            if self._document.rewound:
                text = (
                    f"Saved all the training, up to epoch {model.run.epoch:,}, not the epoch shown."
                )
                self._say(text, ("Save this epoch as…", self._save_shown))
            elif self._document.earlier:
                self._say("Saved this run. The faded, earlier runs are not in the file.")
            return True
        return False

    def _target(self, path: Path | None) -> Path:
        changed = stamp(path) not in (None, self._document.stamp)
        if path and (not changed or wants_to_replace(self._window, path)):
            return path
        ending = " copy" if changed else ""
        return self.destination("Save the project", ending, {"Neuroloom project": SUFFIX}, own=True)

    def _save_shown(self) -> None:
        """Under a name that is asked for, as the project's file holds the later training."""
        self._document.go_on()
        self.save_as()

    def destination(
        self, title: str, ending: str, kinds: dict[str, str], own: bool = False
    ) -> Path:
        suggested = self.folder / f"{self._document.title}{ending}"
        path = file_to_write(self._window, title, suggested, kinds, own)
        self.folder = path.parent
        return path

    def _say(self, text: str, remedy: tuple[str, Callable[[], object]] | None = None) -> None:
        self._document.noticed.emit(Notice(text, remedy=remedy))
