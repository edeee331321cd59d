"""Tables of the numbers behind the picture: weights, biases and scaling."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from ...engine.data.preparation import NumberTarget
from ...engine.layers.dense import Layer
from ...engine.network.graph import Link
from ...engine.project.model import Model
from ..controls.tables import Cells, TableView
from ..controls.widgets import label
from .messages import show_window


def show_table(parent: QWidget, title: str, about: str, cells: Cells) -> None:
    view = TableView(title)
    view.show_cells(cells)
    show_window(parent, title, 680, 420, label(about, wrap=True), view)


def show_link(parent: QWidget, model: Model, link: Link) -> None:
    network = model.project.network
    _show_weights(parent, model, network.layer(link.target), [link], network.title(link))


def show_units(parent: QWidget, model: Model, layer: Layer) -> None:
    _show_weights(parent, model, layer, model.project.network.arriving(layer.id), layer.name)


def _show_weights(
    parent: QWidget, model: Model, layer: Layer, links: list[Link], title: str
) -> None:
    network, weights = model.project.network, model.run.weights
    assert layer.bias
    names, lines = ["bias"], [(weights[layer.bias], None)]
    for link in links:
        names += _unit_titles(network.layer(link.source))
        lines += zip(weights[link.matrix], network.present(link), strict=True)

    def cell(row: int, unit: int) -> str:
        values, present = lines[row]
        return f"{values[unit]:.6g}" if present is None or present[unit] else "no wire"

    about = f"From each row's unit to each column's, at epoch {model.run.kept_epoch:,}."
    show_table(parent, f"Weights of {title}", about, Cells(_unit_titles(layer), names, cell))


def _unit_titles(layer: Layer) -> list[str]:
    return [layer.unit_name(position) for position in range(layer.size)]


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
