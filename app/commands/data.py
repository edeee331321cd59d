"""Everything that changes the data: opening, pasting, typing, generating and preparing it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from msgspec import structs
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from ...engine.basics import Progress, Refusal
from ...engine.data import handmade, readers
from ...engine.data.characters import USUAL_STEPS
from ...engine.data.dataset import Dataset, Origin
from ...engine.data.readers import Ambiguous, Reading, ReadOptions
from ...engine.data.readers.folders import IMAGE_SUFFIXES, printable
from ...engine.data.readers.options import AUTOMATIC
from ...engine.data.readers.pictures import OWN_FIT, Fit, names_pictures, read_pictures
from ...engine.data.readers.prose import holds_prose
from ...engine.data.survey import propose_task
from ...engine.data.synthetic.generated import Generation
from ...engine.kinds import changed
from ...engine.project.by_hand import one_neuron
from ...engine.project.draft import Draft, retyped
from ...engine.project.edits import with_data
from ...engine.project.examples import BUNDLED, with_generated
from ...engine.project.project import Project
from ...engine.project.proposal import DESIGNS
from ...engine.project.subjects import forecasts, pictures, texts
from ...engine.project.tables import TYPED_TABLE, lost_inputs
from ..dialogs.messages import refusals_told
from ..dialogs.preview import Preview, Read
from ..dialogs.reading_options import settled
from ..dialogs.typed_table import TypedTable
from ..dialogs.waiting import wait_for
from ..document import Document
from ..jobs import Cancelled
from ..runner import Runner
from .designs import Designs
from .unlocking import may_bring_data, may_use

T = TypeVar("T")


class DataCommands:
    """Each is one step to undo, weights included."""

    def __init__(self, window: QWidget, document: Document, runner: Runner) -> None:
        self._window, self._document, self._runner = window, document, runner
        self.designs = Designs(window, document, runner)

    def may_bring_data(self) -> bool:
        return may_bring_data(self._window, self._document)

    def generate(self, pattern: str) -> None:
        last = self._document.project.data.origin.generation or Generation(pattern)
        self._use_generation("Change data", changed(last, pattern=pattern))

    def redraw(self) -> None:
        if last := self._document.project.data.origin.generation:
            self._use_generation("Draw new points", changed(last, seed=last.seed + 1))

    def open_bundled(self, name: str) -> None:
        with refusals_told(self._window):
            data = self._wait("Opening…", lambda _: BUNDLED[name].dataset())
            self._use(data, "proposed", f"{BUNDLED[name].title}: {BUNDLED[name].credit}")

    def open_file(self, path: Path) -> None:
        if not self.may_bring_data():
            return
        if names_pictures(path):
            self.open_pictures(path)
            return
        with refusals_told(self._window):
            read = partial(readers.read_table, path)
            title = f"Reading {path.name}…"
            if self._wait(title, partial(holds_prose, path)):
                self.open_text(path, "Opened as a text to learn from.")
            else:
                self._preview(path.name, read)

    def open_text(self, path: Path, *notes: str) -> None:
        if not self.may_bring_data():
            return
        old = self._document.project.data
        steps = old.preparation.extent[0] if old.subject == "text" else USUAL_STEPS
        read = partial(texts.project_from_file, path, steps)
        project, on_file = self._wait(f"Reading {path.name}…", lambda _: read())
        self.designs.keep_or_replace("Open text", project, *notes, *on_file)

    def open_pictures(self, path: Path) -> None:
        if not self.may_bring_data():
            return
        old, title = self._document.project.data, printable(path.resolve().name)

        def read(fit: Fit) -> tuple[Dataset, list[str]]:
            def work(progress: Progress) -> tuple[Dataset, list[str]]:
                reading = read_pictures(path, fit, progress)
                recipe = pictures.picture_recipe(reading.table, old.subject == "restoring")
                data = Dataset.of(Origin(title), reading.table, recipe)
                return data, [*reading.notes, *pictures.picture_notes(data)]

            return self._wait(f"Reading {title}…", work)

        def propose() -> None:
            data, notes = read(OWN_FIT)
            self.designs.replace("Change data", pictures.propose_for_pictures(data), *notes)

        with refusals_told(self._window):
            if path.suffix.lower() in IMAGE_SUFFIXES and path.is_file():
                raise Refusal(
                    "One picture is too few to learn from. Open the folder that holds a subfolder "
                    "for each class, or choose File > Predict on a file."
                )
            if old.subject in ("pictures", "restoring"):
                data, notes = read(Fit(size=old.preparation.extent))
                if self.designs.keep("Change data", data, notes, propose):
                    return
            propose()

    def open_mnist(self) -> None:
        restoring = self._document.project.data.subject == "restoring"
        with refusals_told(self._window):
            data = self._wait("Opening…", lambda _: pictures.mnist(restoring))
            credit = f"{data.origin.title}: {data.origin.credit}"
            self.designs.keep_or_replace("Change data", pictures.propose_for_pictures(data), credit)

    def choose_picture_task(self, restoring: bool) -> None:
        old = self._document.project.data
        if restoring != (old.subject == "restoring"):
            with refusals_told(self._window):
                data = old.with_recipe(pictures.for_task(old.recipe, old.table, restoring))
                self.designs.replace("Change task", pictures.propose_for_pictures(data))

    def use_series(self, data: Dataset, *notes: str) -> None:
        self.designs.keep_or_replace("Make windows", forecasts.forecast_project(data), *notes)

    def _use_lone_column(self, title: str, reading: Reading) -> None:
        """It has no inputs but its own past."""
        origin = Origin(title, options=reading.options, generated_names=reading.generated_names)
        framing = forecasts.framing_like(self._document.project.data, reading.table)
        prepare = partial(forecasts.forecast_data, origin, reading.table, framing)
        data = self._wait("Making windows…", lambda _: prepare())
        told = "A single column is opened as a series to forecast. Windows… changes how."
        self.use_series(data, told, *reading.notes)

    def paste_cells(self) -> None:
        text = QGuiApplication.clipboard().text()
        with refusals_told(self._window):
            if not text.strip():
                raise Refusal("The clipboard holds no cells. Copy some in a spreadsheet first.")
            if self.may_bring_data():
                self._preview("Pasted cells", lambda given, _: readers.read_pasted(text, given))

    def type_table(self) -> None:
        data, sitting = self._document.project.data, self._document.sitting
        if sitting and "data" in sitting.locked and not self.may_bring_data():
            return
        cells, task = [["x1", "x2", "y"]], None
        if data.origin.title == TYPED_TABLE or (data.origin.handmade and data.table.rows):
            columns = sorted(data.table, key=lambda column: column.name in data.recipe.targets)
            lines = ([c.name, *map(c.text, c.values)] for c in columns)
            cells, task = [list(line) for line in zip(*lines, strict=True)], data.recipe.task
        dialog = TypedTable(self._window, cells, task)
        # What was typed is not lost to a refusal, or to Cancel in the preview.
        while dialog.exec():
            with refusals_told(self._window):
                self._use_typed(dialog)
                break
        dialog.deleteLater()

    def _use_typed(self, dialog: TypedTable) -> None:
        read, options = partial(_read_typed, dialog.grid.texts()), ReadOptions(header=True)
        reading, options = self.read_settled("Reading the cells…", read, options)
        if not handmade.fits(table := reading.table):
            if self.may_bring_data():
                self._preview(TYPED_TABLE, read, options, scaling="none")
            return
        task = dialog.task.currentData() or propose_task(table.columns[-1])
        data, design = handmade.from_table(TYPED_TABLE, table, task), dialog.design.currentData()
        if design == "lone":
            self.designs.replace("Change data", one_neuron(data))
        elif design == "kept" and self._document.project.data.origin.handmade:
            self._retype(data)
        else:
            self._use(handmade.in_place_of(self._document.project.data, data), design)

    def _retype(self, data: Dataset) -> None:
        """Columns are renamed first, so that their wires and weights follow. It undoes as one."""
        document, both = self._document, object()
        old = handmade.under_names_of(document.project.data, data)
        new = handmade.in_place_of(old, data)
        self._runner.pause()
        document.edit("Change data", partial(with_data, data=old), gesture=both)
        before = document.project
        document.edit("Change data", partial(with_data, data=new), gesture=both)
        if loss := lost_inputs(before, document.project):
            document.offer_undo(loss)

    def edit_columns(self) -> None:
        data = self._document.project.data
        with refusals_told(self._window):
            draft = self._wait("Looking at the columns…", lambda _: Draft.from_data(data))
            preview = self._dialog(
                draft,
                lambda options, _: retyped(draft.reading, options),
                data.origin.options,
                "kept",
            )
            preview.without_file()
            chosen = self._confirmed(preview)
            if chosen.table is data.table:
                # The same rows keep their split, and so the weights can stay.
                same = chosen.recipe == data.recipe
                chosen = (
                    data
                    if same
                    else self._wait("Preparing…", partial(data.with_recipe, chosen.recipe))
                )
            self._use(chosen, preview.design)

    def change_recipe(self, title: str, **changes: Any) -> None:
        data = self._document.project.data
        if (recipe := changed(data.recipe, **changes)) != data.recipe:
            with suppress(Cancelled):
                prepared = self._wait("Preparing the rows…", partial(data.with_recipe, recipe))
                self._document.edit(title, lambda project: with_data(project, prepared))

    def read_settled(
        self,
        title: str,
        read: Callable[[ReadOptions, Progress], T],
        options: ReadOptions = AUTOMATIC,
    ) -> tuple[T, ReadOptions]:
        """Asks the user wherever a file can be read in several ways."""
        while True:
            try:
                return self._wait(title, partial(read, options)), options
            except Ambiguous as ambiguity:
                options = settled(self._window, options, ambiguity)

    def _use_generation(self, title: str, generation: Generation) -> None:
        own = self._document.project.data.origin.generation is None
        old = "table" if self._document.project.tabular else "data"
        try:
            project = with_generated(self._document.project, generation)
        except Refusal as refusal:
            self._document.refuse(refusal)
            return
        if self._edit(title, project) and own:
            self._document.offer_undo(f"A small network takes the place of your {old} and its own.")

    def _edit(self, title: str, project: Project) -> bool:
        document = self._document
        return may_use(self._window, document, project) and document.edit(title, lambda _: project)

    def _wait(self, title: str, work: Callable[[Progress], T]) -> T:
        return wait_for(self._window, self._runner, title, work)

    def _preview(
        self, title: str, read: Read, options: ReadOptions = AUTOMATIC, **recipe: Any
    ) -> None:
        def first_look(options: ReadOptions, progress: Progress) -> Draft:
            return Draft.of(title, read(options, progress))

        draft, options = self.read_settled(f"Reading {title}…", first_look, options)
        if [column.type for column in draft.table] == ["number"]:
            self._use_lone_column(title, draft.reading)
            return
        draft, design = replace(draft, recipe=changed(draft.recipe, **recipe)), "proposed"
        old = self._document.project.data
        if set(old.table.names) == set(draft.table.names) and not old.origin.generation:
            known = old.origin.options
            options = structs.replace(options, types=known.types, literal=known.literal)
            reading = draft.reading
            if known.types or known.literal:
                reading = self._wait(f"Reading {title}…", partial(read, options))
            draft, design = (
                self._wait("Looking…", lambda _: Draft.like(old, title, reading)),
                "kept",
            )
        preview = self._dialog(draft, read, options, design)
        preview.offer_forecast(old)
        if (data := self._confirmed(preview)).subject == "forecast":
            self.use_series(data, "Windows… changes what the forecast is made from.")
        else:
            self._use(data, preview.design)

    def _dialog(self, draft: Draft, read: Read, options: ReadOptions, design: str) -> Preview:
        return Preview(
            self._window, self._runner, self._document.theme, draft, read, options, design
        )

    def _confirmed(self, preview: Preview) -> Dataset:
        preview.exec()
        preview.deleteLater()
        if preview.dataset is None:
            raise Cancelled
        return preview.dataset

    def _use(self, data: Dataset, design: str, *notes: str) -> None:
        project = self._document.project
        if design == "kept" and project.tabular:
            self._runner.pause()
            self._edit("Change data", with_data(project, data))
        else:
            # Layers for pictures or sequences would not fit a table.
            build = DESIGNS["proposed" if design == "kept" else design].build
            self.designs.replace("Change data", build(project, data), *notes)


def _read_typed(cells: list[list[str]], options: ReadOptions, progress: Progress) -> Reading:
    return readers.read_cells(cells, options)
