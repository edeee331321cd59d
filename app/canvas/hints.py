"""What the canvas says about the thing under the pointer."""

from collections.abc import Iterator

from ...engine.analysis.glances import Glance
from ...engine.analysis.names import unit_name
from ...engine.layers.catalogue import Layer
from ...engine.layers.dense import Dense
from ...engine.network.graph import Network
from ...engine.network.links import Link, Neuron, Place
from ...engine.ops.activations import Step
from ..text import number
from . import by_hand, values
from .captions import summary, unit_noun
from .layer_item import LayerItem
from .scene import OnLayer, OnLink, OnNumber, Scene, Spot
from .shape import Part

PORTS = {
    Part.PORT: "Drag to another layer to link them",
    Part.UNIT_PORT: "Drag to another neuron to draw one wire",
}
DELAYED = "Feedback: it carries the step before, t − 1"
SHAPES = "values", "values × steps", "channels × height × width"


def reading(scene: Scene, spot: Spot) -> str:
    """Shown at once, and kept up to date during training."""
    if place := scene.place_at(spot):
        how = [] if isinstance(spot, OnLink) else ["Drag to change, double-click to type"]
        return "\n".join([*_number_lines(scene, place), *how])
    if not isinstance(spot, OnLayer):
        return ""
    if spot.part is Part.REMEDY:
        return f"{scene.layers[spot.id].problems[0].text}\nClick to mend it. That can be undone."
    if spot.part is Part.UNIT:
        return "\n".join(_unit_lines(scene, scene.layers[spot.id].layer, spot.unit))
    if spot.part is Part.PROBLEM:
        return "\n".join(problem.text for problem in scene.layers[spot.id].problems)
    return PORTS.get(spot.part, "")


def advice(scene: Scene, spot: Spot) -> str:
    """A tooltip, for where there is no reading."""
    if isinstance(spot, OnLink):
        how = "Click to select the link. Drop a layer here to insert it."
        return "\n".join([*_link_lines(scene, scene.wiring.links[spot.ends].link), how])
    if spot is None or isinstance(spot, OnNumber):
        return ""
    item = scene.layers[spot.id]
    lines = [_headline(item.layer), *(each.text for each in item.problems)]
    how = "Click to select the layer, drag to move it, double-click to rename it."
    unit = unit_noun(item.layer)
    buttons = {Part.PLUS: f"Add a {unit}", Part.MINUS: f"Remove a {unit}"}
    return buttons.get(spot.part, "\n".join([*lines, *_pane_lines(scene, item), how]))


def description(network: Network) -> str:
    """For a screen reader."""
    return ". ".join(map(_headline, network.in_order()))


def feedback(network: Network, made: Network) -> str:
    """What to say of a link or wire that is about to be drawn, if it would be delayed."""
    return DELAYED if set(made.delays) - set(network.delays) else ""


def _headline(layer: Layer) -> str:
    return ": ".join(filter(None, (layer.name, summary(layer))))


def _link_lines(scene: Scene, link: Link) -> Iterator[str]:
    network = scene.document.project.network
    yield network.title(link)
    if shape := scene.tags.labels.shapes.get(link.source):
        meaning = SHAPES[len(network.layer(link.source).extent)]
        weights = "" if network.layer(link.target).weighted else ", and has no weights"
        yield f"It carries {shape} ({meaning}){weights}."
    if not link.immediate:
        yield DELAYED


def _pane_lines(scene: Scene, item: LayerItem) -> Iterator[str]:
    glance, shape = scene.glancing.glance, item.outline
    if not (glance and item.layer.id in glance.values and (shape.panes or shape.shows_values)):
        return
    what = "its values"
    if len(shape.panes) > 1:
        what = f"{len(shape.panes)} of its {item.layer.size:,} feature maps"
    elif glance.values[item.layer.id].ndim == 2:
        what = "its units from top to bottom, over the steps from left to right,"
    yield f"It shows {what} {_occasion(glance, item.layer)}."


def _occasion(glance: Glance, layer: Layer) -> str:
    if glance.drawn:
        return "for your drawing"
    generator = glance.project.network.generator
    if glance.row is None or (generator and layer in generator.layers):
        return "for one sample of noise"
    return f"for row {glance.row + 1:,}"


def _number_lines(scene: Scene, place: Place) -> Iterator[str]:
    network, flow = scene.document.project.network, scene.wiring.flow
    link = network.link(place.ends) if place.source else None
    if flow and link and link.source in flow.outputs:
        index, weight = network.index(place), number(values.shown(scene.document, place), 4)
        signal, value = flow.signals(link)[index], flow.outputs[link.source][index[0]]
        yield f"Signal {number(signal, 4)} = value {number(value, 4)} × weight {weight}"
    else:
        yield _value(scene, place)
    yield values.subject(network, place)
    if link and place.wire in link.delayed:
        yield DELAYED


def _value(scene: Scene, place: Place) -> str:
    network, value = scene.document.project.network, values.shown(scene.document, place)
    frozen = ", frozen" * by_hand.is_frozen(network, place)
    name = values.term(network, place).name.capitalize()
    colon = ":" * name[-1].isdigit()  # Or “Weight from 1” would run into its number.
    return f"{name}{colon} {number(value, 4)}{frozen}"


def _unit_lines(scene: Scene, layer: Layer, position: int) -> Iterator[str]:
    if (flow := scene.wiring.flow) and layer.id in flow.outputs:
        noun = "Output" if layer.takes_links else "Input"
        unscaled = flow.unscaled(layer.id, position)
        meaning = "" if unscaled is None else f", which stands for {number(unscaled, 4)}"
        yield f"{noun} {number(flow.outputs[layer.id][position], 4)}{meaning}"
    if (glance := scene.glancing.glance) and layer.id in glance.values:
        last = glance.values[layer.id][position].ravel()
        when = " at the last step" * (len(last) > 1)
        yield f"Value {number(last[-1], 4)}{when}, {_occasion(glance, layer)}"
    if glance and layer.id in glance.templates and not scene.layers[layer.id].outline.is_block:
        yield "The picture shows its weights"
    if isinstance(layer, Dense):
        unit = layer.unit(layer.units[position])
        bias = Place(Neuron(layer.id, unit.key))
        yield _value(scene, bias) if scene.document.project.network.has(bias) else "No bias"
        if unit.off:
            yield "Switched off: it gives 0"
        elif unit.activation or isinstance(layer.activation, Step):
            yield f"{layer.function(unit).title}: {layer.function(unit).formula}"
    yield unit_name(scene.document.project.network, layer, position)
