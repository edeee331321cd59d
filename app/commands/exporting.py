"""From the export dialog to the file, and the word on how it fared."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from ...engine.basics import Progress
from ...engine.export import FORMATS, Format, export, history, obstacle
from ...engine.export.pipeline import Pipeline
from ..dialogs.export import ExportDialog, Offer
from ..dialogs.messages import refusals_told
from ..document import Document, Notice
from ..rewinding import as_of
from .files import FileCommands

# For suggested names, which must differ from the data's and from each other.
ENDINGS = {"history": " history", "xlsx": " model", "pytorch": "_torch", "keras": "_keras"}


class Exporting:
    def __init__(self, window: QWidget, document: Document, files: FileCommands) -> None:
        self._window, self._document, self._files = window, document, files
        self._last = ""

    def choose(self, further: Mapping[str, Sequence[Offer]]) -> None:
        pipeline, groups = Pipeline(self._document.model), dict[str, list[Offer]]()
        has_rows = pipeline.model.project.data.table.rows > 0
        for each in FORMATS:
            purpose, write = each.purpose.rstrip(".") + ".", partial(self._export, each)
            offer = Offer(
                each.title,
                each.suffix,
                purpose,
                obstacle(each, pipeline),
                write,
                each.rows * has_rows,
            )
            groups.setdefault(_group(each), []).append(offer)
        offers = groups | {name: [*more, *groups.get(name, ())] for name, more in further.items()}
        if all(offer.obstacle for group in offers.values() for offer in group):
            self._document.refuse(obstacle(FORMATS[0], pipeline))
            return
        dialog = ExportDialog(self._window, offers, self._last)
        accepted, offer, with_rows = dialog.exec(), dialog.offer, dialog.with_rows.isChecked()
        dialog.deleteLater()
        if accepted:
            self._last = offer.title
            with refusals_told(self._window):
                offer.export(with_rows)

    def _export(self, format: Format, with_rows: bool) -> None:
        kinds = {format.title: format.suffix}
        ending = " weights" if format.bare else ENDINGS.get(format.name, "")
        path = self._files.destination("Export", ending, kinds)
        model, when = self._document.model, as_of(self._document)

        def work(progress: Progress) -> Notice:
            told = export(model, path, format.name, progress, with_rows).report(when)
            return Notice(told + " The network has not been trained yet." * model.untrained)

        self._files.chores.start(
            f"Exporting {path.name}…", work, lambda done: self._document.noticed.emit(done()), path
        )


def _group(format: Format) -> str:
    return "Figures" if format in history.FORMATS else "The weights" if format.bare else "The model"
