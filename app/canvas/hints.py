"""What the canvas says about the thing under the pointer."""

from collections.abc import Iterator

from ...engine.layers.dense import Layer
from ..text import number
from .layer_item import summary
from .link_item import LinkItem
from .scene import OnLayer, OnLink, Scene, Spot
from .shape import Part


def reading(scene: Scene, spot: Spot) -> str:
    """Shown at once, and kept up to date during training."""
    if isinstance(spot, OnLink) and spot.wire is not None:
        return "\n".join(_wire_lines(scene, scene.wiring.links[spot.ends], spot.wire))
    if not isinstance(spot, OnLayer):
        return ""
    if spot.part is Part.UNIT:
        return "\n".join(_unit_lines(scene, scene.layers[spot.id].layer, spot.unit))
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


def _wire_lines(scene: Scene, item: LinkItem, wire: int) -> Iterator[str]:
    (start, end), link, flow = item.units(wire), item.link, scene.wiring.flow
    weight = number(float(scene.document.run.weights[link.matrix][start, end]), 4)
    if flow and link.source in flow.outputs:
        signal, value = flow.signals(link)[start, end], flow.outputs[link.source][start]
        yield f"Signal {number(signal, 4)} = value {number(value, 4)} × weight {weight}"
    else:
        yield f"Weight {weight}"
    yield f"{item.source.layer.unit_name(start)} → {item.target.layer.unit_name(end)}"


def _unit_lines(scene: Scene, layer: Layer, position: int) -> Iterator[str]:
    if (flow := scene.wiring.flow) and layer.id in flow.outputs:
        noun = "Output" if layer.takes_links else "Input"
        unscaled = flow.unscaled(layer.id, position)
        meaning = "" if unscaled is None else f", which stands for {number(unscaled, 4)}"
        yield f"{noun} {number(flow.outputs[layer.id][position], 4)}{meaning}"
    if layer.bias:
        yield f"Bias {number(float(scene.document.run.weights[layer.bias][position]), 4)}"
    yield layer.unit_name(position)
