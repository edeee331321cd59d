"""What the doctor has to say."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..basics import Array
from ..layers.catalogue import Layer
from ..network.links import Neuron
from ..project.model import Model
from ..project.project import Project


@dataclass(frozen=True)
class Remedy:
    """Each starts training afresh: the fault has shaped the weights, and trials start so too."""

    title: str
    change: Callable[[Project], Project]

    def applied(self, model: Model) -> Model:
        project = self.change(model.project)
        return Model(project, project.fresh_run())


@dataclass(frozen=True)
class Finding:
    title: str  # A few words, the same whenever this fault is found.
    evidence: str
    remedies: tuple[Remedy, ...]  # The likeliest to help comes first.
    layers: tuple[int, ...] = ()  # Empty for a fault of the training as a whole.
    units: tuple[Neuron, ...] = ()


def neurons_of(layer: Layer, which: Array) -> tuple[Neuron, ...]:
    return tuple(Neuron(layer.id, key) for key, yes in zip(layer.units, which, strict=True) if yes)


def exact(rate: float) -> str:
    return np.format_float_positional(rate, trim="-")


def figure(value: float) -> str:
    """A measured number for a sentence."""
    if not abs(value) < 1e15:
        return "more than 1e15"
    text = f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{float(f'{value:.2g}'):g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")
