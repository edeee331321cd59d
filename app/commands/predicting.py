"""Using the model on another file: to predict its rows, or to be scored on them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from ...engine.analysis.scoring.assessment import Assessment
from ...engine.analysis.scoring.evaluation import assess_table
from ...engine.basics import Progress, counted, part_of
from ...engine.data.readers import Ambiguous, ReadOptions
from ...engine.data.readers.options import AUTOMATIC
from ...engine.data.table import Table
from ...engine.project.new_data.pictures import takes_pictures
from ..dialogs.chores import Chores, Outcome
from ..dialogs.folders import folder_to_open, wants_one_file
from ..dialogs.messages import file_to_open, file_to_write, refusals_told, show_window
from ..dialogs.reading_options import settled
from ..document import Document, Notice
from ..rewinding import as_of
from .kinds import ARRAYS, IMAGES, TABLES

T = TypeVar("T")
SHEETS = {"CSV": ".csv", "Excel workbook": ".xlsx", "Tab-separated": ".tsv"}


class Predicting:
    """Arrow takes long to import, so that is left to the jobs."""

    def __init__(self, window: QWidget, document: Document, chores: Chores, folder: Path) -> None:
        self._window, self._document, self._chores = window, document, chores
        self._folder = folder
        self._noun = "picture" if takes_pictures(document.project.data) else "row"

    def predict(self) -> None:
        def work(options: ReadOptions, progress: Progress) -> str:
            from ...engine.export.tables.predictions import predict_file

            done = predict_file(model, source, path, options, progress)
            told = f"Wrote predictions{when} for {counted(done.rows, self._noun)} to {path.name}."
            return " ".join([told, *done.notes])

        with refusals_told(self._window):
            source = self._source("to predict", singly=True)
            suggested = source.with_name(f"{source.stem} predictions")
            path = file_to_write(self._window, "Save the predictions", suggested, SHEETS)
            model, when = self._document.model, as_of(self._document)
            title = f"Predicting {source.name}…"
            self._start(title, work, lambda text: self._document.noticed.emit(Notice(text)), path)

    def score(self) -> None:
        def work(options: ReadOptions, progress: Progress) -> tuple[Assessment, Table]:
            from ...engine.project.new_data.rows import read_for

            table = read_for(model.project.data, source, options, part_of(progress, 0, 0.5)).table
            return assess_table(model, table, part_of(progress, 0.5, 1)), table

        def show(found: tuple[Assessment, Table]) -> None:
            from ..results.scores import Scores

            (scores := Scores()).present(*found, self._document.theme)
            title = f"Score on {source.name}, at epoch {model.run.kept_epoch:,}"
            show_window(self._window, title, 440, 640, scores, late=True)

        with refusals_told(self._window):
            source, model = self._source("with targets"), self._document.model
            self._start(f"Scoring on {source.name}…", work, show)

    def _start(
        self,
        title: str,
        work: Callable[[ReadOptions, Progress], T],
        show: Callable[[T], object],
        writes: Path | None = None,
        options: ReadOptions = AUTOMATIC,
    ) -> None:
        """Asks, and starts again, wherever the file can be read in several ways."""

        def then(outcome: Outcome[T]) -> None:
            try:
                show(outcome())
            except Ambiguous as ambiguity:
                self._start(title, work, show, writes, settled(self._window, options, ambiguity))

        self._chores.start(title, partial(work, options), then, writes)

    def _source(self, purpose: str, singly: bool = False) -> Path:
        if self._noun == "row":
            return file_to_open(self._window, f"Rows {purpose}", self._folder, TABLES)
        if singly and wants_one_file(self._window):
            return file_to_open(self._window, f"A picture {purpose}", self._folder, IMAGES | ARRAYS)
        return folder_to_open(self._window, f"A folder of pictures {purpose}", self._folder)
