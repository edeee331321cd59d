"""Edits that mend a mismatch of shapes. Each is tried, so that one that is offered does work."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from msgspec.structs import replace

from ..basics import Refusal, counted
from ..layers.catalogue import Layer, PictureLayer
from ..layers.dense import Output
from ..layers.pictures import Convolution, GlobalPooling, MaxPooling, Upsampling
from ..layers.sequences import Recurrent
from ..layers.shaping import Add, Concatenate, Flatten, Picture, Reshape, Steps
from . import edits
from .graph import Network
from .habits import growth, inserted, places_for, square
from .layout import make_room
from .links import Ends
from .shapes import shapes_of

Remedy = tuple[str, Callable[[], Network]]
MOST_PLACES = 4  # To which a layer might move.


def remedy_for(network: Network, id: int) -> tuple[str, Network] | None:
    """A few words, and the network in which this layer fits.

    The gentlest that leaves nothing else to mend, or else the gentlest, or else a removal.
    """
    layer, first = network.layer(id), None
    for title, mended, left in _cures(network, id, _gentle(network, layer)):
        if not left:
            return title, mended
        first = first or (title, mended)
    removals = _cures(network, id, _removals(network, layer))
    return first or next(((title, mended) for title, mended, _ in removals), None)


def _cures(
    network: Network, id: int, candidates: Iterator[Remedy]
) -> Iterator[tuple[str, Network, set[int]]]:
    """Those that work, each with the layers further on whose mismatch it brings to light."""
    others = shapes_of(network).mismatches.keys() - {id}
    further = {layer.id for layer in network.layers} - network.upstream(id)
    for title, edit in candidates:
        try:
            mended = edit()
        except Refusal:
            continue
        left = shapes_of(mended).mismatches.keys() - others
        if left <= further - mended.upstream(id):
            yield title, mended, left


def _gentle(network: Network, layer: Layer) -> Iterator[Remedy]:
    sound, links = shapes_of(network).sound, network.arriving(layer.id)
    sources = [sound[link.source] for link in links if link.source in sound]
    if not sources:
        return
    if len(sources) > 1 and not (layer.weighted or isinstance(layer, Add | Concatenate)):
        for merge in (Add(), Concatenate()):
            yield f"Join them with {merge.title}", partial(_joined, network, layer, merge, sources)
        return
    yield from _settings(network, layer, sources)
    if len(sources) == 1:
        yield from _moves(network, layer)
    yield from _insertions(network, layer, sources)


def _settings(network: Network, layer: Layer, sources: Sequence[Layer]) -> Iterator[Remedy]:
    def own(**changes: Any) -> Callable[[], Network]:
        return partial(edits.configure, network, layer.id, **changes)

    source, earlier = sources[0], _earlier(network, layer)
    if isinstance(layer, Reshape):
        yield "Choose sides that fit", own(into=_fitting(layer, source))
    if isinstance(layer, Convolution):
        yield "Use the padding “same”", own(padding="same")
    last = [x for x in earlier if isinstance(x, Recurrent) and x.gives == "last step"]
    bare = [x for x in earlier if isinstance(x, Convolution) and x.padding == "none"]
    for title, layers, changes in (
        ("Give every step", last, {"gives": "every step"}),
        ("Use the padding “same”", bare, {"padding": "same"}),
    ):
        for count in range(1, len(layers) + 1):
            yield title, partial(_all_configured, network, layers[:count], changes)
    if isinstance(layer, MaxPooling) and len(source.extent) == 2 and min(source.extent) > 1:
        yield f"Use the size {min(source.extent)}", own(side=min(source.extent))
    if isinstance(layer, Add):
        for each in (x for x in earlier if x.sized and x in sources):
            for size in sorted({other.size for other in sources} - {each.size}):
                amount = counted(size, "filter" if isinstance(each, Convolution) else "unit")
                yield f"Give “{each.name}” {amount}", partial(edits.resize, network, each.id, size)


def _moves(network: Network, layer: Layer) -> Iterator[Remedy]:
    if len(network.leaving(layer.id)) != 1 or layer.follows_data:
        return
    earlier = network.upstream(layer.id)
    places = (ends for ends in places_for(network, layer, [layer.id]) if layer.id not in ends)
    for ends in islice(places, MOST_PLACES):
        if ends[1] in earlier:
            title = f"Move it before “{network.layer(ends[1]).name}”"
        else:
            title = f"Move it after “{network.layer(ends[0]).name}”"
        yield title, partial(_moved, network, layer, ends)


def _insertions(network: Network, layer: Layer, sources: Sequence[Layer]) -> Iterator[Remedy]:
    def insert(new: Layer, after: Sequence[Layer] = sources, title: str = "") -> Remedy:
        links = [(each.id, layer.id) for each in after]
        return f"Insert {title or new.title}", partial(_in_each, network, new, links)

    source, shaped = sources[0], [each for each in sources if each.extent]
    if isinstance(layer, Flatten):
        for side in (2, 4, 8) if len(source.extent) == 2 else ():
            yield insert(MaxPooling(side=side, stride=side))
        yield insert(GlobalPooling())
    elif isinstance(layer, Recurrent):
        yield insert(Reshape(into=Steps(min((source.extent or (source.size,))[-1], 1000))))
    elif isinstance(layer, Add | Concatenate):
        small, large = (pick(sources, key=lambda x: x.extent) for pick in (min, max))
        if len(small.extent) == len(large.extent) == 2:
            stride = round(large.extent[0] / small.extent[0])
            if stride > 1:
                yield insert(MaxPooling(side=stride, stride=stride), [large])
            shortcut = Convolution(units=edits.numbered(small.size), side=1, stride=min(stride, 16))
            yield insert(shortcut, [large], "a 1 × 1 convolution")
    elif isinstance(layer, Output) and len(layer.wanted) == 2:
        if factor := growth(source.extent, layer.wanted):
            yield insert(Upsampling(factor=factor), [source])
        elif not source.extent:
            yield "Insert a decoder", partial(_decoded, network, source, layer)
    elif isinstance(layer, PictureLayer) and len(source.extent) < 2:
        into = square(source.values)
        if into.height > 2 and not isinstance(layer, GlobalPooling):
            yield insert(Reshape(into=into))
    if shaped and (layer.weighted or isinstance(layer, Concatenate)):
        yield insert(Flatten(), shaped)
        yield insert(GlobalPooling(), shaped)


def _removals(network: Network, layer: Layer) -> Iterator[Remedy]:
    links, earlier = network.arriving(layer.id), _earlier(network, layer)
    onward = [link for link in links if link.immediate]
    for link in reversed(onward) if len(onward) > 1 else ():
        title = f"Remove the link from “{network.layer(link.source).name}”"
        yield title, partial(edits.disconnect, network, [link.ends])
    # Units can take any row of numbers, so the fault lies with what shaped their input.
    shapers = [each for each in earlier if layer.weighted and not each.weighted]
    for each in (*shapers, layer):
        if len(network.arriving(each.id)) == len(network.leaving(each.id)) == 1 or each is layer:
            yield f"Remove “{each.name}”", partial(edits.remove_layers, network, [each.id])
    for start in (each for each in earlier if not each.takes_links):
        gone = [link.ends for link in links]
        yield f"Link it to “{start.name}”", partial(_relinked, network, gone, (start.id, layer.id))
    yield "Remove its links", partial(edits.disconnect, network, [link.ends for link in links])


def _earlier(network: Network, layer: Layer) -> list[Layer]:
    """The nearest first."""
    ids = network.upstream(layer.id) - {layer.id}
    return [each for each in reversed(network.in_order()) if each.id in ids]


def _all_configured(network: Network, layers: Sequence[Layer], changes: dict[str, str]) -> Network:
    for layer in layers:
        network = edits.configure(network, layer.id, **changes)
    return network


def _in_each(network: Network, new: Layer, links: Sequence[Ends]) -> Network:
    for ends in links:
        beside = replace(new, position=network.layer(ends[0]).position)
        network = edits.insert_layer(network, beside, ends)
    return network


def _relinked(network: Network, gone: Sequence[Ends], *new: Ends) -> Network:
    network = edits.disconnect(network, gone)
    for ends in (ends for ends in new if not network.link(ends)):
        network = edits.connect(network, *ends)
    return network


def _joined(network: Network, layer: Layer, merge: Layer, sources: Sequence[Layer]) -> Network:
    network = edits.add_layer(network, replace(merge, position=layer.position))
    id, gone = network.layers[-1].id, [(each.id, layer.id) for each in sources]
    new = [*((each.id, id) for each in sources), (id, layer.id)]
    return make_room(_relinked(network, gone, *new), id)


def _moved(network: Network, layer: Layer, ends: Ends) -> Network:
    id = layer.id
    before, after = network.arriving(id)[0], network.leaving(id)[0]
    new = (before.source, after.target), (ends[0], id), (id, ends[1])
    network = _relinked(network, [before.ends, after.ends, ends], *new)
    return make_room(edits.move(network, {id: network.layer(ends[0]).position}), id)


def _decoded(network: Network, source: Layer, output: Output) -> Network:
    grown = inserted(network, Reshape(position=source.position), (source.id, output.id))
    reshape = grown.layers[len(network.layers)]
    factor = growth(reshape.extent, output.wanted)
    return _in_each(grown, Upsampling(factor=factor), [(reshape.id, output.id)] * bool(factor))


def _fitting(layer: Reshape, source: Layer) -> Picture | Steps:
    """As near to the chosen sides as divides what arrives."""

    def divisor(values: int, most: int) -> int:
        return max(n for n in range(1, most + 1) if values % n == 0)

    if isinstance(into := layer.into, Steps):
        return Steps(divisor(source.values, into.steps))
    return square(source.values)
