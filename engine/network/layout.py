"""Where layers stand on the canvas, in the canvas's units."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from ..layers.base import Unit
from ..layers.catalogue import Layer
from . import lines
from .figures import MARGIN, UNIT_PITCH, Point, apart, figure, height, is_compact, on_canvas
from .graph import Network
from .links import Ends, Neuron

COLUMN_PITCH, NUMBERED_PITCH, WIDEST_PITCH = 140.0, 180.0, 230.0
# Layers that stand closer than this, side by side, cover each other.
NEAREST_COLUMN = 70.0
APART_PITCH = 60.0


def place_unit(network: Network, neuron: Neuron, point: Point | None) -> Network:
    """Stands an input or output apart, or with None in its card. The last takes the card along."""
    layer = network.layer(neuron.layer)
    points = {key: at for key, at in apart(layer).items() if key != neuron.key}
    if point and len(points) == layer.size - 1:
        layer = replace(layer, position=on_canvas(point))
    elif point:
        points[neuron.key] = on_canvas(point)
    return network.with_layer(_with_apart(layer, points))


def last_input_in_line(network: Network) -> Network:
    """After an input that stands apart, the next stands below it, and not in the card above."""
    layer = network.input
    points = apart(layer)
    if layer.size < 2 or not (before := points.get(layer.units[-2])):
        return network
    x, y = before[0], before[1] + APART_PITCH
    while any(abs(x - a) < NEAREST_COLUMN and abs(y - b) < UNIT_PITCH for a, b in points.values()):
        y += APART_PITCH
    return place_unit(network, Neuron(layer.id, layer.units[-1]), (x, y))


def units_following(before: Network, after: Network) -> Network:
    """After a move of layers, brings along the units that stand apart from them."""

    def followed(old: Layer, new: Layer) -> Layer:
        dx, dy = (b - a for a, b in zip(old.position, new.position, strict=True))
        points = {key: (x + dx, y + dy) for key, (x, y) in apart(new).items()}
        return _with_apart(new, points) if points else new

    return replace(after, layers=tuple(map(followed, before.layers, after.layers)))


def _with_apart(layer: Layer, points: Mapping[str, Point]) -> Layer:
    keys = sorted({*points, *(unit.key for unit in layer.special)})
    units = (replace(layer.unit(key), position=points.get(key)) for key in keys)
    return replace(layer, special=tuple(unit for unit in units if unit != Unit(unit.key)))


def tidy(network: Network) -> Network:
    """Columns by depth, from the inputs on the left to the output on the right."""
    network = replace(network, layers=tuple(_with_apart(layer, {}) for layer in network.layers))
    if is_compact(network):
        sides = [[each[depth] for depth in sorted(each)] for each in map(_columns, _sides(network))]
        return _placed(network, lines.set_in_lines(network, sides))
    columns, positions = _columns(network), dict[int, Point]()
    pitch = _pitch(max(sum(map(height, layers)) for layers in columns.values()), max(columns))
    pitch = max(pitch, NUMBERED_PITCH * network.numbered)
    for column, layers in columns.items():
        positions |= lines.stacked(layers, column * pitch, 0, compact=False)
    return _placed(network, positions)


def _placed(network: Network, positions: Mapping[int, Point]) -> Network:
    layers = (replace(x, position=positions.get(x.id, x.position)) for x in network.layers)
    return replace(network, layers=tuple(layers))


def _sides(network: Network) -> list[Network]:
    if not (generator := network.generator):
        return [network]
    layers = tuple(layer for layer in network.layers if layer not in generator.layers)
    links = tuple(link for link in network.links if link not in generator.links)
    return [generator, replace(network, layers=layers, links=links)]


def _columns(network: Network) -> dict[int, list[Layer]]:
    """By depth. Feedback does not count."""
    depth: dict[int, int] = {network.input.id: 0}
    for layer in network.hidden:
        before = (depth.get(link.source, 0) for link in network.arriving(layer.id))
        depth[layer.id] = 1 + max(before, default=0)
    # With no hidden layer, a column stays free for the first.
    depth[network.output.id] = max(*depth.values(), 1) + 1
    columns: defaultdict[int, list[Layer]] = defaultdict(list)
    for layer in sorted(network.layers, key=lambda layer: layer.position[1]):
        columns[depth[layer.id]].append(layer)
    return columns


def _pitch(tallest: float, gaps: int) -> float:
    """Tall layers stand further apart, so that their wires are less steep and fill a screen."""
    return min(max(COLUMN_PITCH, (tallest - MARGIN) // gaps), WIDEST_PITCH)


def in_reading_order(network: Network) -> list[Layer]:
    """From left to right or, where a chain may run over several lines, along its links."""
    if not is_compact(network):
        return sorted(network.layers, key=lambda layer: layer.position)
    sides = map(_columns, _sides(network))
    return [layer for side in sides for depth in sorted(side) for layer in side[depth]]


def make_room(network: Network, id: int) -> Network:
    """Pushes a layer, and what it feeds, to the right until each link has a column's width.

    A deep network that stands in lines is set anew, since its last line may have to break.
    """
    compact = is_compact(network)
    if compact and _stands_in_lines(network, id):
        return tidy(network)
    x = {layer.id: layer.position[0] for layer in network.layers}
    pushed, passed = {id}, set[int]()
    for layer in network.in_order():
        for link in network.arriving(layer.id):
            pushes = id in link.ends or (link.source in pushed and not _turns(network, link.ends))
            pitch = lines.pitch(network.layer(link.source), layer) if compact else COLUMN_PITCH
            if pushes and link.source in passed and x[link.source] + pitch > x[layer.id]:
                x[layer.id] = x[link.source] + pitch
                pushed.add(layer.id)
        passed.add(layer.id)
    return _placed(network, {k.id: (x[k.id], k.position[1]) for k in network.layers})


def closed_up(before: Network, after: Network) -> Network:
    """After layers have left a deep network that stood in lines, the rest move up."""
    whole = all(is_compact(each) and _is_whole(each) for each in (before, after))
    return tidy(after) if whole and _stands_in_lines(before) else after


def _is_whole(network: Network) -> bool:
    """Whether every layer takes part."""
    return sum(len(side.working()) for side in _sides(network)) == len(network.layers)


def _turns(network: Network, ends: Ends) -> bool:
    """Whether it leads from the end of one line to the start of the next."""
    source, target = map(network.layer, ends)
    (left, top), (right, bottom) = source.position, target.position
    return not target.weighted and right < left and bottom > top + MARGIN


def _stands_in_lines(network: Network, but: int = -1) -> bool:
    """As `tidy` leaves a chain: no layer is loose, and each line is level."""
    joined = [link.ends for link in network.links if but not in link.ends]
    joined += [(a.source, b.target) for a in network.arriving(but) for b in network.leaving(but)]
    onward = (ends for ends in joined if but not in ends and not _turns(network, ends))
    level = all(len({network.layer(id).position[1] for id in ends}) == 1 for ends in onward)
    return level and _is_whole(network)


def step_aside(network: Network, ids: Collection[int]) -> Network:
    """Moves these layers up or down together, by the least that uncovers all others."""
    compact, moved = is_compact(network), [layer for layer in network.layers if layer.id in ids]

    def beside(a: Layer, b: Layer) -> bool:
        spans = (figure(a, True).span + figure(b, True).span) / 2
        return abs(a.position[0] - b.position[0]) >= (spans if compact else NEAREST_COLUMN)

    barred = [
        (other.position[1] - x.position[1], (height(x, compact) + height(other, compact)) / 2)
        for x in moved
        for other in network.layers
        if other.id not in ids and not beside(x, other)
    ]
    shifts = [0.0, *(centre + side * reach for centre, reach in barred for side in (1, -1))]
    shift = next(
        shift
        for shift in sorted(shifts, key=abs)
        if all(abs(shift - centre) > reach - 1 for centre, reach in barred)
    )
    return _placed(network, {x.id: (x.position[0], x.position[1] + shift) for x in moved})
