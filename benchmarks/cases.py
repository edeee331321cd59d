"""The networks that `training.py` times, with their rows, and as Neuroloom projects."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.recipe import Recipe
from neuroloom.engine.data.table import Column, Table
from neuroloom.engine.layers.pictures import Convolution, MaxPooling
from neuroloom.engine.layers.sequences import Gru, Lstm, SimpleRecurrent
from neuroloom.engine.layers.shaping import Flatten
from neuroloom.engine.network import edits
from neuroloom.engine.network.links import Mask
from neuroloom.engine.network.wires import Wires
from neuroloom.engine.ops.activations import Relu, Softmax
from neuroloom.engine.project.edits import with_network
from neuroloom.engine.project.proposal import assemble, hidden_layers
from neuroloom.engine.training.optimisers import Adam, Sgd
from neuroloom.engine.training.settings import Settings

RATES = {"SGD": 0.03, "Adam": 0.001}
CELLS = {"RNN": SimpleRecurrent, "GRU": Gru, "LSTM": Lstm}
EXTRAS = ("a skip", "a mask", "dropout", "batch norm")
DROPOUT = 0.2


@dataclass(frozen=True, kw_only=True)
class Case:
    batch: int
    rows: int
    epochs: int
    optimiser: str = "Adam"
    classes: int = 10

    @property
    def rate(self):
        return RATES[self.optimiser]

    @property
    def steps(self):
        return self.epochs * -(-self.rows // self.batch)

    @cached_property
    def labels(self):
        """By a random linear rule, so that there is something to learn."""
        telling = self.inputs[:, -3:] if isinstance(self, Sequences) else self.inputs
        flat = telling.reshape(self.rows, -1)
        rule = np.random.default_rng(1).standard_normal((flat.shape[1], self.classes), np.float32)
        return ((flat - flat.mean()) @ rule).argmax(1)

    def project(self):
        classes = tuple(map(str, range(self.classes)))
        table = Table((*self.columns(), Column("y", "category", self.labels * 1.0, classes)))
        recipe = Recipe(table.names[:-1], ("y",), "classification", scaling="none", validation=0)
        settings = Settings(self.rate, Sgd() if self.optimiser == "SGD" else Adam(), self.batch)
        project = assemble(Dataset.of(Origin(""), table, recipe), self.layers(), settings)
        network = edits.configure(project.network, project.network.output.id, activation=Softmax())
        return with_network(project, self.rewired(network))

    def rewired(self, network):
        return network

    def _normal(self, *shape):
        return np.random.default_rng(0).standard_normal((self.rows, *shape), np.float32)


@dataclass(frozen=True)
class Dense(Case):
    """ReLU layers. The skip goes from the inputs to the output; the mask halves the first link."""

    sizes: tuple[int, ...]  # Without the output layer.
    extras: tuple[str, ...] = ()

    def __str__(self):
        extras = f" with {', '.join(self.extras)}" if self.extras else ""
        return "-".join(map(str, (*self.sizes, self.classes))) + extras

    @cached_property
    def inputs(self):
        return self._normal(self.sizes[0])

    @cached_property
    def mask(self):
        return np.random.default_rng(2).random(self.sizes[:2]) < 0.5

    def columns(self):
        return [Column(f"x{i}", "number", x.astype(float)) for i, x in enumerate(self.inputs.T)]

    def layers(self):
        dropout, normalised = DROPOUT * ("dropout" in self.extras), "batch norm" in self.extras
        plain = hidden_layers(self.sizes[1:], Relu())
        return [replace(layer, dropout=dropout, normalised=normalised) for layer in plain]

    def rewired(self, network):
        first, second = network.input, network.hidden[0]
        if "a mask" in self.extras:
            cut = Wires.marked(~self.mask, first.units, second.units)
            link = network.link((first.id, second.id))
            network = edits.with_link(network, replace(link, present=Mask(True, cut)))
        if "a skip" in self.extras:
            network = edits.connect(network, first.id, network.output.id)
        return network


@dataclass(frozen=True)
class Pictures(Case):
    """Each convolution is followed by ReLU and by max pooling."""

    shape: tuple[int, int, int]
    filters: tuple[int, ...]
    side: int
    padding: str

    def __str__(self):
        shape, filters = "×".join(map(str, self.shape)), ", ".join(map(str, self.filters))
        return f"Convolutions {self.side}×{self.side} ({filters}) on {shape}"

    @cached_property
    def pixels(self):
        return np.random.default_rng(0).integers(256, size=(self.rows, *self.shape), dtype="u1")

    @cached_property
    def inputs(self):
        """The peers get ready floats, with the channels last."""
        return np.ascontiguousarray(np.moveaxis(self.pixels, 1, -1), np.float32) / 255

    @property
    def flattened(self):
        side = self.shape[1]
        for _ in self.filters:
            side = (side - (self.side - 1) * (self.padding == "none")) // 2
        return side * side * self.filters[-1]

    def columns(self):
        return [Column("x", "picture", self.pixels)]

    def layers(self):
        kind = partial(Convolution, side=self.side, padding=self.padding)
        pairs = ((kind(units=edits.numbered(count)), MaxPooling()) for count in self.filters)
        return [*(layer for pair in pairs for layer in pair), Flatten()]


@dataclass(frozen=True)
class Sequences(Case):
    cell: str
    width: int
    units: int
    length: int

    def __str__(self):
        return f"{self.cell} of {self.units}, {self.length} steps of {self.width} inputs"

    @cached_property
    def inputs(self):
        return self._normal(self.length, self.width)

    def columns(self):
        by_input = np.moveaxis(self.inputs, -1, 0)
        return [Column(f"x{i}", "number", x.astype(float)) for i, x in enumerate(by_input)]

    def layers(self):
        return [CELLS[self.cell](units=edits.numbered(self.units))]


def fixed():
    yield Dense((2, 8, 8), classes=2, batch=10, optimiser="SGD", rows=1000, epochs=40)
    yield Dense((57, 64, 32), classes=2, batch=32, rows=4608, epochs=15)
    yield Dense((784, 5), batch=128, rows=59_904, epochs=3)
    yield Dense((784, 128), batch=128, rows=59_904, epochs=2)
    yield Dense((784, 512, 512), batch=256, rows=51_200, epochs=1)
    for extra in EXTRAS:
        yield Dense((57, 64, 32), (extra,), classes=2, batch=32, rows=4608, epochs=8)
    yield Pictures((1, 28, 28), (8, 16), 5, "none", batch=64, rows=25_600, epochs=1)
    yield Pictures((3, 32, 32), (32, 64), 3, "same", batch=32, rows=1600, epochs=1)
    for cell in CELLS:
        yield Sequences(cell, 4, 32, 30, batch=32, rows=3200, epochs=3)
    yield Sequences("LSTM", 16, 128, 50, batch=32, rows=640, epochs=4)


def drawn(seed, count):
    """Shapes and batch sizes that nothing was tuned to."""
    random = np.random.default_rng(seed)

    def between(low, high):
        return round(np.exp(random.uniform(np.log(low), np.log(high))))

    for _ in range(count):
        sizes = between(2, 600), *(between(4, 400) for _ in range(random.integers(1, 5)))
        extras, batch = tuple(x for x in EXTRAS if random.random() < 0.25), between(8, 512)
        work = batch * sum(a * b for a, b in pairwise(sizes))
        epochs = int(np.clip(1e8 / work, 2, 20))
        optimiser = str(random.choice(list(RATES)))
        facts = {"batch": batch, "rows": 100 * batch, "epochs": epochs, "optimiser": optimiser}
        yield Dense(sizes, extras, classes=between(2, 10), **facts)
