"""What the canvas says about the thing under the pointer."""

from ...engine.layers.dense import Layer
from ..text import number
from .layer_item import summary
from .scene import OnLayer, OnLink, Scene, Spot
from .shape import Part


def reading(scene: Scene, spot: Spot) -> str:
    """Shown at once, and kept up to date during training."""
    if isinstance(spot, OnLink) and spot.wire is not None:
        item = scene.wiring.links[spot.ends]
        start, end = item.units(spot.wire)
        weight = scene.document.run.weights[item.link.matrix][start, end]
        ends = f"{_unit(item.source.layer, start)} → {_unit(item.target.layer, end)}"
        return f"Weight {number(float(weight), 4)}\n{ends}"
    if not isinstance(spot, OnLayer):
        return ""
    layer = scene.layers[spot.id].layer
    if spot.part is Part.UNIT and layer.bias:
        bias = scene.document.run.weights[layer.bias][spot.unit]
        return f"Bias {number(float(bias), 4)}\n{_unit(layer, spot.unit)}"
    if spot.part is Part.UNIT:
        return _unit(layer, spot.unit)
    if spot.part is Part.PROBLEM:
        return "\n".join(problem.text for problem in scene.layers[spot.id].problems)
    return "Drag to another layer to link them" if spot.part is Part.PORT else ""


def advice(scene: Scene, spot: Spot) -> str:
    """A tooltip, for where there is no reading."""
    if isinstance(spot, OnLink):
        title = scene.document.project.network.title(scene.wiring.links[spot.ends].link)
        return f"{title}\nDrop a layer here to insert it."
    if spot is None:
        return ""
    item = scene.layers[spot.id]
    lines = [f"{item.layer.name}: {summary(item.layer)}", *(each.text for each in item.problems)]
    buttons = {Part.PLUS: "Add a unit", Part.MINUS: "Remove a unit"}
    return buttons.get(spot.part, "\n".join([*lines, "Drag to move, double-click to rename."]))


def _unit(layer: Layer, position: int) -> str:
    return layer.units[position] if layer.follows_data else f"{layer.name}, unit {position + 1:,}"
