"""Controls for where the big map looks. Each shows only if there is a choice to make."""

from dataclasses import replace
from itertools import chain

from PySide6.QtWidgets import QWidget

from ....engine.analysis.geometry.plane import folds_truths, slice_columns
from ....engine.analysis.geometry.spaces import space_of
from ...controls.widgets import column
from ...document import Document
from ..controls import Chooser, Label


class ViewpointChoosers(QWidget):
    """`plane` belongs in the header; the others stand in this column."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.plane = Chooser(
            "Plane", "The plane in which the rows spread most, or a slice through two inputs."
        )
        self.across = Chooser("Across", "The input along the horizontal axis.")
        self.up = Chooser("Up", "The input along the vertical axis.")
        self.target = Chooser("Target", "The target whose output is shown.")
        self._notes = {
            each: Label("note", each.accessibleName().lower())
            for each in (self.target, self.across, self.up)
        }
        pairs = ((note, chooser) for chooser, note in self._notes.items())
        self.setLayout(column(*chain(*pairs), spacing=1))
        self.plane.activated.connect(self._choose_plane)
        self.across.activated.connect(self._choose_axes)
        self.up.activated.connect(self._choose_axes)
        self.target.activated.connect(self._choose_target)

    def refresh(self) -> None:
        data, viewpoint = self._document.project.data, self._document.viewpoint
        columns, axes = slice_columns(data), viewpoint.slice_of(data)
        targets = [target.column for target in data.preparation.targets]
        whole = "All cases" if folds_truths(data) else "Principal plane"
        self.plane.offer((whole, "Slice"), int(bool(axes)))
        flat = space_of(self._document.project, viewpoint) == "plane"
        self.plane.setVisible(flat and bool(columns))
        self.target.offer(targets, viewpoint.target_of(data))
        for chooser, name in zip((self.across, self.up), axes, strict=False):
            chooser.offer(columns, columns.index(name))
        for chooser, note in self._notes.items():
            applies = len(targets) > 1 if chooser is self.target else flat and bool(axes)
            chooser.setVisible(applies)
            note.setVisible(applies)

    def _choose_plane(self, sliced: int) -> None:
        data, viewpoint = self._document.project.data, self._document.viewpoint
        across, up, *_ = viewpoint.slice_of(data) or slice_columns(data)
        self._document.look(
            replace(viewpoint, axes=(across, up) if sliced else None, space="plane")
        )

    def _choose_axes(self) -> None:
        viewpoint = self._document.viewpoint
        across, up = self.across.currentText(), self.up.currentText()
        if across == up and viewpoint.axes:
            up, across = viewpoint.axes  # Choosing the other axis's input swaps the two.
        self._document.look(replace(viewpoint, axes=(across, up)))

    def _choose_target(self, target: int) -> None:
        self._document.look(replace(self._document.viewpoint, target=target))
