"""What a neuron or a layer is like when it joins a network, and where it goes."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from ..basics import Extent, Refusal
from ..layers.catalogue import Layer, PictureLayer
from ..layers.dense import Dense, Input
from ..layers.pictures import Convolution, Erasing, GlobalPooling, MaxPooling, Upsampling
from ..layers.sequences import Embedding, Recurrent
from ..layers.shaping import Add, Concatenate, Flatten, Picture, Reshape, Steps
from ..ops.activations import Activation, Linear, Relu, Softmax, Tanh
from .edits import configure, connect, insert_layer, numbered
from .graph import Network
from .links import Ends, Link
from .shapes import shapes_of

FILTERS, MOST_FILTERS, NARROW, WIDE = 8, 64, 16, 32
LARGEST_FACTOR, SMALLEST_SIDE = 8, 4


def usual_neuron(network: Network) -> Dense:
    """A layer of one, like most hidden units or, if there are none, like the output."""
    layers = [x for x in network.hidden if isinstance(x, Dense)] or [network.output]
    activations: Counter[Activation] = Counter()
    for layer in layers:
        own = [unit.activation for unit in layer.special if unit.activation]
        activations += Counter({layer.activation: layer.size - len(own)}) + Counter(own)
    ((activation, _),) = activations.most_common(1)
    # Softmax over one unit gives 1, and an output is linear only so as to reach any number.
    if isinstance(activation, Softmax) or (isinstance(activation, Linear) and not network.hidden):
        activation = Tanh()
    biases = sum(int(layer.has_bias().sum()) for layer in layers)
    biased = 2 * biases >= sum(layer.size for layer in layers)
    return Dense(name="Neuron 1", units=numbered(1), activation=activation, biased=biased)


def dropped(network: Network, layer: Layer, sources: Sequence[Layer] = ()) -> Layer:
    """The layer with a size and settings that suit what will arrive at it."""
    source = sources[0] if sources else network.input
    wanted = _side(network, [source.id]).output.wanted
    match layer:
        case Convolution():
            # What pooling takes from the sides goes into the depth.
            channels = source.size * (2 if isinstance(source, MaxPooling) else 1)
            filters = min(max(channels, FILTERS), MOST_FILTERS) if source.extent else FILTERS
            return replace(layer, units=numbered(filters))
        case Recurrent():
            units = numbered(WIDE if source.size >= NARROW else NARROW)
            return replace(layer, units=units, gives="every step" if wanted else "last step")
        case Embedding():
            return replace(layer, units=numbered(NARROW))
        case Reshape() if len(source.extent) == 2:
            return replace(layer, into=Steps(source.extent[1]))
        case Reshape():
            into = square(source.values)
            return replace(layer, into=into if into.height > 1 else Steps(*source.extent or (1,)))
        case Upsampling() if (factor := growth(source.extent, wanted)) % 2:
            return replace(layer, factor=factor)
        case Dense() if network.input.extent or any(x.size >= WIDE for x in network.hidden):
            return replace(layer, units=numbered(WIDE))
    return layer


def inserted(network: Network, layer: Layer, ends: Ends) -> Network:
    """With the layer in place of a link, and after it in `layers` whatever it cannot do without."""
    source = network.layer(ends[0])
    wanted = _side(network, ends).output.wanted
    if isinstance(layer, Recurrent) and isinstance(source, Recurrent):
        network = configure(network, source.id, gives="every step")
    if isinstance(layer, Reshape) and len(wanted) == 2 and not source.extent:
        return _with_decoder(network, layer, ends, wanted)
    usual, *others = _variants(dropped(network, layer, [source]), source)
    best = insert_layer(network, usual, ends)
    for other in others:
        if _misfits(best):
            with suppress(Refusal):
                best = min(best, insert_layer(network, other, ends), key=_misfits)
    return _with_skip(best, source) if isinstance(layer, Add | Concatenate) else best


def place_for(
    network: Network, layer: Layer, layers: Collection[int] = (), links: Collection[Ends] = ()
) -> Ends | None:
    """The link where a layer fits, nearest to the selected ones.

    None if a link is selected, if any link would do, or if none does.
    """
    if links or (network.simple and isinstance(layer, Dense)):
        return None
    places = list(places_for(network, layer, layers))
    for ends in places:
        with suppress(Refusal):
            if _misfits(inserted(network, layer, ends)) <= _misfits(network):
                return ends
    return places[0] if places else None


def places_for(network: Network, layer: Layer, near: Collection[int]) -> Iterator[Ends]:
    """The links that bring what this kind is meant for: after these layers, and then before."""
    side = _side(network, near)
    rank = {each.id: i for i, each in enumerate(side.in_order())}
    fed = side.downstream(side.input.id)
    chain = [k.ends for k in side.links if k.source in fed and not _skips(side, k.ends)]
    start = max((rank[id] for id in near if id in rank), default=len(rank))
    for ends in sorted(chain, key=lambda e: (rank[e[0]] < start, abs(rank[e[0]] - start))):
        if _is_meant_for(layer, side.layer(ends[0]), side):
            yield ends


def may_delay(network: Network, link: Link) -> bool:
    """Whether a delay is worth offering: it needs steps, unless it is there to be taken away."""
    target = network.layer(link.target)
    return target.weighted and (link.delays or len(target.extent) == 1)


def square(values: int) -> Picture:
    """The largest square that the values fill a whole number of times."""
    side = max(n for n in range(1, math.isqrt(values) + 1) if values % n**2 == 0)
    return Picture(side, side)


def growth(extent: Extent, wanted: Extent) -> int:
    """The factor by which upsampling makes the one picture the other; 0 if there is none."""
    factors = range(2, LARGEST_FACTOR + 1) if len(extent) == 2 else ()
    return next((n for n in factors if tuple(n * side for side in extent) == wanted), 0)


def _side(network: Network, ids: Collection[int]) -> Network:
    """In an adversarial pair, the half that holds these layers."""
    if not (generator := network.generator):
        return network
    own = generator.joined(generator.input.id) | generator.joined(generator.output.id)
    return network if own.isdisjoint(ids) else generator


def _misfits(network: Network) -> int:
    """The layers that cannot be computed."""
    return len(network.layers) - len(shapes_of(network).sound)


def _skips(network: Network, ends: Ends) -> bool:
    source, target = ends
    beside = {link.target for link in network.leaving(source)} - {source, target}
    return source == target or not beside.isdisjoint(network.upstream(target))


def _is_meant_for(layer: Layer, source: Layer, side: Network) -> bool:
    axes = len(source.extent)
    match layer:
        case Embedding():
            return isinstance(source, Input)
        case Erasing():
            return axes == 2 and not any(x.sized for x in map(side.layer, side.upstream(source.id)))
        case Flatten() | GlobalPooling():
            return axes > 0
        case Recurrent():
            return axes == 1 or isinstance(source, Recurrent)
        case Reshape():
            return axes == (0 if len(side.output.wanted) == 2 else len(side.input.extent))
        case Add() | Concatenate():
            convolves = any(isinstance(x, Convolution) for x in side.layers)
            return isinstance(source, Convolution) if convolves else source.sized
    return (axes == 2) == isinstance(layer, PictureLayer)


def _variants(layer: Layer, source: Layer) -> Iterator[Layer]:
    """The usual one, and those that leave what follows with the shape that it had."""
    yield layer
    if isinstance(layer, Recurrent):
        yield (layer := replace(layer, gives="every step"))
    if layer.sized:
        yield replace(layer, units=numbered(source.size))


def _with_decoder(network: Network, layer: Reshape, ends: Ends, wanted: Extent) -> Network:
    """The small picture from which upsampling reaches the wanted one, and units to fill it."""
    factors = (n for n in (8, 4, 2, 3, 5, 7) if math.gcd(*wanted) % n == 0)
    factor = next((n for n in factors if min(wanted) >= n * SMALLEST_SIDE), 1)
    into = Picture(*(side // factor for side in wanted))
    network = insert_layer(network, replace(layer, into=into), ends)
    source, places = network.layer(ends[0]), math.prod(into.extent)
    if source.values % places == 0:
        return network
    units = Dense(units=numbered(FILTERS * places), activation=Relu(), position=source.position)
    return insert_layer(network, units, (source.id, network.layers[-1].id))


def _with_skip(network: Network, source: Layer) -> Network:
    """Gives the newest layer its second link, from the nearest earlier layer that fits."""
    merge, earlier = network.layers[-1], network.upstream(source.id) - {source.id}
    for other in (x for x in reversed(network.in_order()) if x.id in earlier):
        if other.extent == source.extent and (other.size == source.size or type(merge) is not Add):
            return connect(network, other.id, merge.id)
    if not isinstance(source, Dense | Convolution):
        return network
    # With nothing to skip yet, it brings a layer to skip: a residual block.
    twin = type(source)(
        units=numbered(source.size), activation=source.activation, position=source.position
    )
    return connect(insert_layer(network, twin, (source.id, merge.id)), source.id, merge.id)
