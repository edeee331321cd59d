"""Tables that only show numbers, such as the scaling."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from ...engine.data.preparation import NumberTarget
from ...engine.project.model import Model
from ..controls.tables import Cells, TableView
from ..controls.widgets import label
from .messages import show_window


def show_table(parent: QWidget, title: str, about: str, cells: Cells) -> None:
    view = TableView(title)
    view.show_cells(cells)
    show_window(parent, title, 680, 420, label(about, wrap=True), view)


def show_scaling(parent: QWidget, model: Model) -> None:
    preparation = model.project.data.preparation

    def lines() -> Iterator[tuple[str, ...]]:
        for feature in preparation.features:
            numbers = feature.centre, feature.spread, feature.fill
            yield feature.name, *(f"{number:.6g}" for number in numbers)
        for target in preparation.targets:
            if isinstance(target, NumberTarget):
                yield (
                    f"{target.column} (target)",
                    f"{target.centre:.6g}",
                    f"{target.spread:.6g}",
                    "",
                )

    table = list(lines())
    cells = Cells(
        ["Centre", "Spread", "If missing"],
        [line[0] for line in table],
        lambda row, column: table[row][column + 1],
    )
    about = "The network takes (value − centre) / spread. All are measured on the training rows."
    show_table(parent, "Scaling", about, cells)
