"""The ops that act in one way during training and in another afterwards."""

from dataclasses import dataclass, field

import numpy as np

from ..basics import Array
from .expression import Tensor, lazy
from .noise import LOTS
from .parameters import Parameters, Weights
from .workspace import ALL, Workspace

# As in PyTorch: what is added to a variance, and a batch's share in the running statistics.
EPSILON, MOMENTUM = 1e-5, 0.1


@dataclass(frozen=True, eq=False)
class Normalise:
    """out = scale · (source − mean) / √(variance + ε) + bias

    Training takes the batch's own mean and variance, unless the op is `frozen`. The others
    name vectors among the weights.
    """

    out: str
    source: str
    bias: str
    scale: str
    mean: str
    variance: str
    frozen: bool = False
    units: slice = field(default_factory=lambda: ALL)

    def forward(self, space: Workspace) -> None:
        x = lazy(space.value(self.source, self.units))
        mean, variance, scale, bias = (
            lazy(self._column(space.weights, name))
            for name in (self.mean, self.variance, self.scale, self.bias)
        )
        own = space.training and not self.frozen
        if own:
            mean = space.keep(_mean_of_rows(x))
        centred = space.keep(x - mean)
        if own:
            count, squares = x.shape[-1], _dots(space, centred, centred)
            variance = squares * (1 / count)
            self._remember(space, self.mean, mean * MOMENTUM)
            self._remember(space, self.variance, squares * (MOMENTUM / max(count - 1, 1)))
        spread = space.keep(np.sqrt(variance + EPSILON))
        gain = space.keep(scale / spread)
        space.kept[self] = centred, spread, gain
        space.assign(space.value(self.out, self.units), centred * gain + bias)

    def backward(self, space: Workspace, gradients: Parameters) -> None:
        centred, spread, gain = space.kept[self]
        delta = lazy(space.delta(self.out, self.units))
        count = delta.shape[-1]
        by_bias, by_scale = (self._column(gradients, name) for name in (self.bias, self.scale))
        space.assign(by_bias, delta @ np.ones((count, 1)))
        space.assign(by_scale, _dots(space, delta, centred) / spread)
        if space.training and not self.frozen:
            # Each row also moves the batch's mean and variance.
            stretch = lazy(by_scale) / spread * (1 / count)
            delta = delta - (centred * stretch + lazy(by_bias) * (1 / count))
        space.send_back(self.source, delta * gain, self.units)

    def folded(self, weights: Weights) -> tuple[Array, Array]:
        """Outside training it is only source · gain + shift, with these two."""
        mean, variance, scale, bias = (
            weights[name][self.units].astype(np.float64)
            for name in (self.mean, self.variance, self.scale, self.bias)
        )
        gain = scale / np.sqrt(variance + EPSILON)
        return gain, bias - mean * gain

    def _column(self, vectors: Parameters, name: str) -> Array:
        return vectors[name][..., self.units, None]

    def _remember(self, space: Workspace, name: str, share: Tensor) -> None:
        running = self._column(space.weights, name)
        space.assign(running, lazy(running) * (1 - MOMENTUM) + share)


def _dots(space: Workspace, a: Tensor, b: Tensor) -> Tensor:
    """For each unit, Σ a · b over the rows, in one pass."""
    sums = space.zeros(a.shape[-2], 1)
    space.call(np.vecdot, *a.operands, *b.operands, sums[..., 0])
    return lazy(sums)


def _mean_of_rows(values: Tensor) -> Tensor:
    rows = values.shape[-1]
    return values @ np.full((rows, 1), 1 / rows)


@dataclass(frozen=True, eq=False)
class Drop:
    """In training, sets a random share of `out` to 0 and enlarges the rest to make up for it."""

    out: str
    share: float
    units: slice = field(default_factory=lambda: ALL)

    def forward(self, space: Workspace) -> None:
        if not space.training:
            return
        y, noise = space.flat(space.value(self.out, self.units)), space.noise
        whole, mask = np.empty_like(y), np.empty_like(y)
        name, least = f"{self.out} {self.units.start}", round(self.share * LOTS)

        def draw() -> None:
            np.greater_equal(
                noise.lots(name, *y.shape[-2:]), least, mask.reshape(-1, *y.shape[-2:])
            )

        space.calls.append(draw)
        space.assign(mask, lazy(mask) * (1 / (1 - self.share)))
        space.assign(whole, lazy(y))
        space.assign(y, lazy(y) * mask)
        space.kept[self] = whole, mask

    def backward(self, space: Workspace, gradients: Parameters) -> None:
        if not space.training:
            return
        (whole, mask), delta = space.kept[self], space.flat(space.delta(self.out, self.units))
        space.assign(delta, lazy(delta) * mask)
        # The activation finds its slope from its own output.
        space.assign(space.flat(space.value(self.out, self.units)), lazy(whole))


@dataclass(frozen=True, eq=False)
class Blot:
    """out = source, in training with a random patch set to 0. `share` is of each side."""

    out: str
    source: str
    share: float

    def forward(self, space: Workspace) -> None:
        extent = space.extents[self.out]
        mask = space.zeros(1, *extent, space.rows) + 1

        def draw() -> None:
            outside = []
            for side, lots in zip(
                extent, space.noise.lots(self.out, 2, space.rows).swapaxes(0, 1), strict=True
            ):
                patch = round(side * self.share)
                offset = np.arange(side)[:, None] - lots[:, None] % (side - patch + 1)
                outside.append((offset < 0) | (offset >= patch))
            lines, columns = outside
            np.logical_or(lines[:, :, None], columns[:, None], mask.reshape(-1, *mask.shape[-3:]))

        if space.training:
            space.calls.append(draw)
        space.kept[self] = (space.view(mask, 1, -1),)
        space.assign(space.value(self.out), lazy(space.value(self.source)) * space.kept[self][0])

    def backward(self, space: Workspace, gradients: Parameters) -> None:
        space.send_back(self.source, lazy(space.delta(self.out)) * space.kept[self][0])
