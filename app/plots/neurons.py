"""What the plots call a neuron."""

from ...engine.layers.dense import Layer


def unit_title(layer: Layer, position: int) -> str:
    """Inputs and outputs have names of their own; others are counted from 1."""
    return layer.units[position] if layer.follows_data else f"{layer.name} #{position + 1}"
