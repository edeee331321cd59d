"""The recurrent cells, with the equations of PyTorch.

h is the state and x the input. At each step one product of the weights with (h, x, 1) gives the
sums of all gates. Whatever does not depend on the step before is computed for all steps at once,
since a small network's time goes into calls. For the same reason a gate is kept as 1 + exp(−sum)
and divided by: the sign comes with the weights, and the sigmoid then takes two calls.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..basics import Array
from .activations import Function
from .expression import lazy
from .parameters import Parameters
from .workspace import Workspace


@dataclass(frozen=True, eq=False)
class Recur:
    """`out` gets the state after every step if it has steps, and else after the last."""

    gates: ClassVar[tuple[str, ...]]

    out: str
    source: str
    # Names of weights that follow each other in the flat array.
    from_state: str  # (units, gates, units)
    from_input: str  # (inputs, gates, units)
    bias: str  # (gates, units)

    def forward(self, space: Workspace) -> None:
        units, (steps,) = space.value(self.out).shape[-2], space.extents[self.source]
        joined = _by_step(space, steps + 1, self._matrix(space.weights).shape[-2])
        joined[..., -1, :] = 1
        source = space.spread(space.value(self.source), self.source)
        space.assign(joined[:-1, ..., units:-1, :], lazy(np.moveaxis(source, -2, 0)))
        states = joined[..., :units, :]
        space.kept[self] = joined, *self._steps_forward(space, joined, states)
        given = self._given(space, space.value(self.out))
        space.assign(given, lazy(states[-len(given) :]))

    def backward(self, space: Workspace, gradients: Parameters) -> None:
        joined, *kept = space.kept[self]
        units, steps = space.value(self.out).shape[-2], len(joined) - 1
        given = self._given(space, space.delta(self.out))
        arriving = _by_step(space, len(given), units)
        space.assign(arriving, lazy(given))
        flow = _Flow(space, arriving, steps)
        self._steps_backward(space, gradients, flow, joined, joined[..., :units, :], *kept)

    def _steps_forward(self, space: Workspace, joined: Array, h: Array) -> tuple[Array, ...]:
        """Fills h[1:], and gives the arrays that the way back needs."""
        raise NotImplementedError

    def _steps_backward(
        self, space: Workspace, gradients: Parameters, flow: "_Flow", *arrays: Array
    ) -> None:
        raise NotImplementedError

    def _matrix(self, weights: Parameters) -> Array:
        """(..., units + inputs + 1, gates · units)"""
        return weights.with_bias(self.from_state, self.bias)

    def _given(self, space: Workspace, values: Array) -> Array:
        return np.moveaxis(space.view(values, values.shape[-2], -1, space.rows), -2, 0)

    def _signed(self, space: Workspace, sigmoids: int) -> Array:
        """The transposed matrix, with the other sign in its first gates."""
        matrix = self._matrix(space.weights).mT
        signs = np.repeat(
            np.arange(len(self.gates)) < sigmoids, matrix.shape[-2] // len(self.gates)
        )
        signed = space.zeros(*matrix.shape[-2:])
        space.assign(signed, lazy(matrix) * np.where(signs, -1, 1)[:, None])
        return signed

    def _learn(self, space: Workspace, gradients: Parameters, joined: Array, sums: Array) -> None:
        """From the gradient at the gates' sums to that of the weights and of the input."""
        sums, matrix = _side_by_side(space, sums), self._matrix(space.weights)
        space.product(_side_by_side(space, joined[:-1]), sums.mT, self._matrix(gradients))
        units = space.value(self.out).shape[-2]
        space.send_back(self.source, lazy(matrix[..., units:-1, :]) @ sums)


class _Flow:
    """The gradient at the state, on its way back through the steps."""

    def __init__(self, space: Workspace, arriving: Array, steps: int) -> None:
        self._space, self._steps = space, steps
        self._arriving = dict(enumerate(arriving, steps - len(arriving)))
        self._now: Array = np.zeros_like(arriving[0])

    def at(self, t: int, weights: Array, later_sums: Array, direct: Array | None = None) -> Array:
        """After step t: from the layer's outputs, and from step t + 1 by its gates or directly."""
        if t == self._steps - 1:
            return np.asarray(self._arriving[t])
        self._space.product(weights, later_sums[t + 1], self._now)
        for other in (self._arriving.get(t), None if direct is None else direct[t + 1]):
            if other is not None:
                self._space.call(np.add, self._now, other, self._now)
        return self._now


@dataclass(frozen=True, eq=False)
class SimpleCell(Recur):
    """h = function(W · (h, x, 1))"""

    gates = ("state",)
    function: Function

    def _steps_forward(self, space: Workspace, joined: Array, h: Array) -> tuple[Array, ...]:
        matrix, sums = self._signed(space, 0), np.zeros_like(h[1:])
        for t in range(len(sums)):
            space.product(matrix, joined[t], sums[t])
            space.assign(h[t + 1], self.function.value(lazy(sums[t])))
        return (sums,)

    def _steps_backward(
        self, space: Workspace, gradients: Parameters, flow: _Flow, *arrays: Array
    ) -> None:
        joined, h, sums = arrays
        weights, delta = self._matrix(space.weights)[..., : h.shape[-2], :], np.zeros_like(sums)
        space.assign(delta, self.function.slope(lazy(sums), lazy(h[1:])))
        for t in reversed(range(len(delta))):
            space.call(np.multiply, flow.at(t, weights, delta), delta[t], delta[t])
        self._learn(space, gradients, joined, delta)


@dataclass(frozen=True, eq=False)
class LstmCell(Recur):
    """c = forget · c + input · tanh(candidate), and h = output · tanh(c)"""

    gates = ("output", "input", "forget", "candidate")

    def _steps_forward(self, space: Workspace, joined: Array, h: Array) -> tuple[Array, ...]:
        matrix, steps, n = self._signed(space, 3), len(h) - 1, h.shape[-2]
        # The cell follows the candidate, so that one call passes both through their gates.
        values, squashed = _by_step(space, steps + 1, 5 * n), np.zeros_like(h[1:])
        gated, one = space.zeros(2 * n, space.rows), np.ones((), space.dtype)
        for t in range(steps):
            part, cell = _Parts(values[t], n), _Parts(values[t + 1], n)[4:5]
            space.product(matrix, joined[t], part[0:4])
            space.call(np.exp, part[0:3], part[0:3])
            space.call(np.add, part[0:3], one, part[0:3])
            space.call(np.tanh, part[3:4], part[3:4])
            space.call(np.divide, part[3:5], part[1:3], gated)
            space.call(np.add, gated[..., :n, :], gated[..., n:, :], cell)
            space.call(np.tanh, cell, squashed[t])
            space.call(np.divide, squashed[t], part[0:1], h[t + 1])
        return values[:-1], squashed

    def _steps_backward(
        self, space: Workspace, gradients: Parameters, flow: _Flow, *arrays: Array
    ) -> None:
        joined, h, values, squashed = arrays
        steps, n = len(values), h.shape[-2]
        part, gates = _Parts(values, n), _Parts(_by_step(space, steps, 3 * n), n)
        space.assign(gates[0:3], 1 / lazy(part[0:3]))
        output, both, candidate = lazy(gates[0:1]), lazy(gates[1:3]), lazy(part[3:4])
        # First the slopes: of h by the cell and by the output gate, and of the cell by the other
        # gates and by the cell before. Each step then turns its own into gradients.
        slopes = _Parts(_by_step(space, steps, 6 * n), n)
        space.assign(slopes[0:1], output - lazy(h[1:]) * squashed)
        space.assign(slopes[1:2], (1 - output) * h[1:])
        space.assign(slopes[2:4], (1 - both) * both * part[3:5])
        space.assign(slopes[4:5], (1 - np.square(candidate)) * gates[1:2])
        space.assign(slopes[5:6], lazy(gates[2:3]))
        weights = self._matrix(space.weights)[..., :n, :]
        by_state, by_cell = slopes.stacked(0, 2), slopes.stacked(2, 6)
        for t in reversed(range(steps)):
            state, cell = flow.at(t, weights, slopes[1:5]), slopes[0:1][t]
            space.apply(np.multiply, [by_state[t], state[..., None, :, :]], by_state[t])
            if t < steps - 1:
                space.call(np.add, cell, slopes[5:6][t + 1], cell)
            space.apply(np.multiply, [by_cell[t], cell[..., None, :, :]], by_cell[t])
        self._learn(space, gradients, joined, slopes[1:5])


@dataclass(frozen=True, eq=False)
class GruCell(Recur):
    """n = tanh(W · (x, 1) + reset · (U · h + state_bias)), and h = n + update · (h − n)"""

    gates = ("reset", "update", "candidate")
    state_bias: str

    def _steps_forward(self, space: Workspace, joined: Array, h: Array) -> tuple[Array, ...]:
        matrix, steps, n = self._signed(space, 2), len(h) - 1, h.shape[-2]
        fresh, kept = np.zeros_like(h[1:]), np.zeros_like(h[1:])
        # The candidate's row of the matrix is split: the input's share passes by the reset gate.
        space.product(matrix[..., 2 * n :, n:], joined[:-1, ..., n:, :], fresh)
        space.assign(matrix[..., 2 * n :, n:-1], 0)
        space.assign(matrix[..., 2 * n :, -1], lazy(space.weights[self.state_bias]))
        values, one = _by_step(space, steps, 3 * n), np.ones((), space.dtype)
        for t in range(steps):
            part = _Parts(values[t], n)
            space.product(matrix, joined[t], values[t])
            space.call(np.exp, part[0:2], part[0:2])
            space.call(np.add, part[0:2], one, part[0:2])
            space.call(np.divide, part[2:3], part[0:1], part[2:3])
            space.call(np.add, fresh[t], part[2:3], fresh[t])
            space.call(np.tanh, fresh[t], fresh[t])
            space.call(np.subtract, h[t], fresh[t], kept[t])
            space.call(np.divide, kept[t], part[1:2], kept[t])
            space.call(np.add, fresh[t], kept[t], h[t + 1])
        return values, fresh, kept

    def _steps_backward(
        self, space: Workspace, gradients: Parameters, flow: _Flow, *arrays: Array
    ) -> None:
        joined, h, values, fresh, kept = arrays
        steps, n = len(values), h.shape[-2]
        # The slopes of h: by the two gates, by the state's and the input's share of the
        # candidate, and by the state before. Each step then turns its own into gradients.
        part, slopes = _Parts(values, n), _Parts(_by_step(space, steps, 5 * n), n)
        space.assign(slopes[4:5], 1 / lazy(part[1:2]))
        renewed = space.keep(1 - lazy(slopes[4:5]))
        space.assign(slopes[3:4], (1 - np.square(lazy(fresh))) * renewed)
        space.assign(slopes[2:3], lazy(slopes[3:4]) / part[0:1])
        space.assign(slopes[1:2], renewed * kept)
        space.assign(slopes[0:1], (lazy(slopes[3:4]) - slopes[2:3]) * part[2:3])
        matrix, every = self._matrix(space.weights), slopes.stacked(0, 5)
        for t in reversed(range(steps)):
            state = flow.at(t, matrix[..., :n, :], slopes[0:3], slopes[4:5])
            space.apply(np.multiply, [every[t], state[..., None, :, :]], every[t])

        sums, taken = (
            _Parts(_side_by_side(space, slopes[0:4]), n),
            _side_by_side(space, joined[:-1]),
        )
        gradient = self._matrix(gradients)
        space.product(taken, sums[0:3].mT, gradient)
        space.assign(gradients[self.state_bias], lazy(gradient[..., -1, 2 * n :]))
        space.product(taken[..., n:, :], sums[3:4].mT, gradient[..., n:, 2 * n :])
        inputs = matrix[..., n:-1, :]
        by_gates = lazy(inputs[..., : 2 * n]) @ sums[0:2]
        space.send_back(self.source, by_gates + lazy(inputs[..., 2 * n :]) @ sums[3:4])


class _Parts:
    """An array (..., parts · units, rows), sliced by whole parts."""

    def __init__(self, values: Array, units: int) -> None:
        self._values, self._units = values, units

    def __getitem__(self, parts: slice) -> Array:
        return self._values[..., parts.start * self._units : parts.stop * self._units, :]

    def stacked(self, start: int, stop: int) -> Array:
        """(..., parts, units, rows)"""
        *before, _, rows = self._values.shape
        return self[start:stop].reshape(*before, -1, self._units, rows, copy=False)


def _by_step(space: Workspace, steps: int, units: int) -> Array:
    """(steps, ..., units, rows), in which each step is one run of memory."""
    return space.zeros(steps * units * space.rows).reshape(
        steps, *space.weights.stack, units, space.rows
    )


def _side_by_side(space: Workspace, by_step: Array) -> Array:
    """A copy as (..., units, steps · rows), so that one product sums over steps and rows."""
    moved = np.moveaxis(by_step, 0, -2)
    copy = space.zeros(*moved.shape[-3:])
    space.assign(copy, lazy(moved))
    return space.view(copy, moved.shape[-3], -1)
