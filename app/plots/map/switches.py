"""What else the big map can show. The ticks beside it and the menu both read this table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from ....engine.analysis.geometry.first_layer import has_lines
from ....engine.analysis.geometry.plane import Space, folds_truths
from ....engine.analysis.geometry.spaces import space_of, spaces_of
from ...controls.widgets import column, explain
from ...document import Document
from ..controls import small_font


@dataclass(frozen=True)
class Switch:
    title: str
    help: str
    applies: Callable[[Document], bool]
    on: Callable[[Document], bool]
    toggle: Callable[[Document], None]


def _space(space: Space, title: str, help: str) -> Switch:
    def on(document: Document) -> bool:
        return space_of(document.project, document.viewpoint) == space

    def toggle(document: Document) -> None:
        others = (each for each in spaces_of(document.project) if each != space)
        document.look(replace(document.viewpoint, space=next(others) if on(document) else space))

    return Switch(title, help, lambda document: space in spaces_of(document.project), on, toggle)


def _can_be_lined(document: Document) -> bool:
    project, viewpoint = document.project, document.viewpoint
    folded = folds_truths(project.data) and not viewpoint.slice_of(project.data)
    return space_of(project, viewpoint) == "plane" and has_lines(project) and not folded


def _lined(document: Document) -> bool:
    return document.viewpoint.lined(document.project.data)


SWITCHES = {
    "lines": Switch(
        "Units' lines",
        "Where the sum of each unit in the first layer is 0. Its arrow points to where it fires.",
        _can_be_lined,
        _lined,
        lambda document: document.look(replace(document.viewpoint, lines=not _lined(document))),
    ),
    "cube": _space("cube", "3D view", "The rows among their three inputs, in a cube to turn."),
    "hidden": _space(
        "hidden", "Hidden space", "The rows as the output sees them: by the last hidden units."
    ),
}


class Switches(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.boxes = {name: QCheckBox(switch.title) for name, switch in SWITCHES.items()}
        for box, switch in zip(self.boxes.values(), SWITCHES.values(), strict=True):
            explain(box, switch.title, switch.help)
            box.setFont(small_font())
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.clicked.connect(partial(self._toggle, switch))
        self.setLayout(layout := column(*self.boxes.values(), spacing=3))
        layout.setContentsMargins(0, 3, 0, 4)

    def refresh(self) -> None:
        document, project = self._document, self._document.project
        applying = {name for name, switch in SWITCHES.items() if switch.applies(document)}
        for name, box in self.boxes.items():
            box.setVisible(name in applying)
            box.setChecked(SWITCHES[name].on(document))
        # Deep networks on generated data, as on the first screen, leave these to the menu.
        plain = project.data.origin.generation and len(project.network.hidden) > 1
        touched = document.viewpoint.space or document.viewpoint.lines is not None
        self.setVisible(bool(applying and (touched or not plain)))

    def _toggle(self, switch: Switch, checked: bool = False) -> None:
        switch.toggle(self._document)
