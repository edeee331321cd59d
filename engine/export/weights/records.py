"""The layers as plain records in the order of computation, with the arrays that they name."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import msgspec
import numpy as np

from ...basics import Array
from ...kinds import Kind, settings_of
from ...layers.catalogue import Layer
from ...layers.dense import Dense
from ...network.graph import Network
from ...network.links import Link
from ...ops.activations import Function
from ...ops.parameters import Weights
from ..plain_layers import INPUTS, Source, free_name, plain_layers

# The versions of the description. In the first, all is folded into layers of one simple sort.
PLAIN, DRAWN = 1, 2
Plain: TypeAlias = dict[str, Any]


class _Store(dict[str, Array]):
    def add(self, name: str, values: Array) -> str:
        self[name] = np.ascontiguousarray(values, bool if values.dtype == bool else np.float64)
        return name

    def wires(self, layer: str, source: Source, several: bool) -> Plain:
        name = self.add(f"{layer}.weights" + several * f"_from_{source.name}", source.weights)
        mask = None if source.present.all() else self.add(f"{name}.present", source.present)
        return {"layer": source.name, "weights": name, "present": mask}


def layer_records(
    network: Network, weights: Weights, version: int
) -> tuple[list[Plain], dict[str, Array]]:
    arrays = _Store()
    return list((_plain if version == PLAIN else _drawn)(network, weights, arrays)), arrays


def _plain(network: Network, weights: Weights, arrays: _Store) -> Iterator[Plain]:
    for layer in plain_layers(network, weights):
        name, activation = layer.name, _plainly(layer.function)
        activation.pop("steepness", None)  # It is in the weights.
        yield {
            "name": name,
            "title": layer.title,
            "units": layer.units,
            "sources": [arrays.wires(name, each, len(layer.sources) > 1) for each in layer.sources],
            "bias": arrays.add(f"{name}.bias", layer.bias),
            "activation": activation,
        }


def _drawn(network: Network, weights: Weights, arrays: _Store) -> Iterator[Plain]:
    working, blocks, names = network.working(), network.blocks(), {network.input.id: INPUTS}
    layers = [layer for layer in network.hidden if layer.id in working] + [network.output]
    for layer in layers:
        names[layer.id] = free_name(layer, names.values())

    def wires(link: Link, several: bool) -> Plain:
        source = Source(names[link.source], weights[link.matrix], network.present(link))
        record = arrays.wires(names[link.target], source, several) | {"delayed": None}
        if link.delays:
            record["delayed"] = arrays.add(f"{record['weights']}.delayed", network.delayed(link))
        return record

    for layer in layers:
        name = names[layer.id]
        links = [link for link in network.arriving(layer.id) if link.source in names]
        roles = {own: own.rpartition("-")[0] for own in (*layer.tensors, *layer.vectors)}
        yield {
            "name": name,
            "title": layer.name,
            "kind": layer.key(),
            "settings": {
                each.name: _plainly(getattr(layer, each.name)) for each in settings_of(type(layer))
            },
            "shape": (layer.size, *layer.extent),
            "units": layer.units,
            "exceptions": list(_exceptions(layer)),
            "sources": [
                wires(link, len(links) > 1) if layer.weighted else {"layer": names[link.source]}
                for link in links
            ],
            "arrays": [
                {
                    "name": arrays.add(f"{name}.{role.replace('-', '_')}", weights[own]),
                    "axes": blocks[own].axes,
                }
                for own, role in roles.items()
            ],
        }


def _exceptions(layer: Layer) -> Iterator[Plain]:
    """The units that have an activation of their own."""
    if isinstance(layer, Dense):
        own = {layer.units.index(unit.key): layer.function(unit) for unit in layer.special}
        for position, function in sorted(own.items()):
            if function != layer.activation:
                yield {"unit": position, "activation": _plainly(function)}


def _plainly(setting: Kind | str | float) -> Any:
    plain = msgspec.to_builtins(setting)
    return plain | {"formula": setting.formula} if isinstance(setting, Function) else plain
