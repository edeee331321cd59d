"""Where layers stand on the canvas, in the canvas's units."""

from collections import defaultdict

from msgspec.structs import replace

from ..layers.dense import Layer
from .graph import Network

COLUMN_PITCH = 170.0
UNIT_PITCH = 44.0
# A layer with more units than this is drawn as one block.
MOST_UNITS_DRAWN = 12
BLOCK_HEIGHT = 150.0
# Above and below the units, for a layer's name and buttons.
MARGIN = 50.0


def height(layer: Layer) -> float:
    body = layer.size * UNIT_PITCH if layer.size <= MOST_UNITS_DRAWN else BLOCK_HEIGHT
    return body + 2 * MARGIN


def tidy(network: Network) -> Network:
    """Columns by depth, from the inputs on the left to the output on the right."""
    depth: dict[int, int] = {network.input.id: 0}
    for layer in network.hidden:
        depth[layer.id] = 1 + max((depth[k.source] for k in network.arriving(layer.id)), default=0)
    last = max(depth.values())
    # With no hidden layer, a column stays free for the first.
    depth[network.output.id] = max(last, 1) + 1

    columns: defaultdict[int, list[Layer]] = defaultdict(list)
    for layer in sorted(network.layers, key=lambda layer: layer.position[1]):
        columns[depth[layer.id]].append(layer)
    positions = {}
    for column, layers in columns.items():
        top = -sum(map(height, layers)) / 2
        for layer in layers:
            positions[layer.id] = (column * COLUMN_PITCH, top + height(layer) / 2)
            top += height(layer)
    layers_placed = (replace(layer, position=positions[layer.id]) for layer in network.layers)
    return replace(network, layers=tuple(layers_placed))


def make_room(network: Network, id: int) -> Network:
    """Pushes a layer, and what it feeds, to the right until each link has a column's width."""
    x = {layer.id: layer.position[0] for layer in network.layers}
    pushed = {id}
    for layer in network.in_order():
        links = [k for k in network.arriving(layer.id) if layer.id == id or k.source in pushed]
        needed = max((x[link.source] + COLUMN_PITCH for link in links), default=x[layer.id])
        if needed > x[layer.id]:
            x[layer.id] = needed
            pushed.add(layer.id)
    layers = (replace(each, position=(x[each.id], each.position[1])) for each in network.layers)
    return replace(network, layers=tuple(layers))
