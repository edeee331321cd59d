"""Turns formulas into a flat list of NumPy calls on arrays that are allocated once.

Small networks are bound by Python's cost per call, so a step must not allocate or look up.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from operator import setitem

import numpy as np
from numpy.typing import DTypeLike

from ..basics import Array
from .expression import Expression, Tensor, lazy
from .memory import aligned_zeros
from .products import Call, product_calls

# Up to so many values, a copy that repeats an array is quicker than broadcasting it.
MOST_REPEATED = 16_384
# NumPy copies shorter runs of memory than this into a buffer. Its usual 8,192 costs up to a half.
BUFFER = 512


@contextmanager
def computing() -> Iterator[None]:
    """The state in which to run scripts. An overflow shows in the results, and needs no warning."""
    with np.errstate(all="ignore"):  # This also restores the size of the buffer.
        np.setbufsize(BUFFER)
        yield


class Script:
    def __init__(self, dtype: DTypeLike) -> None:
        self.dtype = np.dtype(dtype)
        self.calls: list[Call] = []
        self._spare: defaultdict[tuple[int, ...], list[Array]] = defaultdict(list)
        self._constants: dict[tuple[tuple[int, ...], float], Array] = {}

    def run(self) -> None:
        for call in self.calls:
            call()

    def assign(self, out: Array, formula: Tensor) -> None:
        """Appends the calls for `out[...] = formula`."""
        formula = self._keep_shared_parts(formula)
        if _is_step(formula) and formula.shape == out.shape:
            self._emit(formula, out)
        else:
            self.copy(self._array(self.keep(formula)), out)

    def call(self, function: Callable[..., object], *arguments: object) -> None:
        """Appends one call as it is: for the steps of a loop, which are too many to trace."""
        self.calls.append(partial(function, *arguments))

    def copy(self, values: Array, out: Array) -> None:
        alike = values.shape == out.shape and values.dtype == out.dtype and out.size
        if alike and values.strides[-1:] == out.strides[-1:] == (out.itemsize,):
            # As one item each, short runs of memory are copied twice as quickly.
            run = np.dtype((np.void, out.shape[-1] * out.itemsize))
            values, out = values.view(run), out.view(run)
        self.call(setitem, out, ..., values)

    def apply(self, function: np.ufunc, arrays: list[Array], out: Array) -> None:
        """Appends the quickest spelling of `function(*arrays, out=out)`."""
        for i, values in enumerate(arrays):
            if values.size > 1 and values.shape != out.shape and out.size <= MOST_REPEATED:
                repeated = self._borrow(out.shape)
                self.copy(values, repeated)
                self.apply(function, [*arrays[:i], repeated, *arrays[i + 1 :]], out)
                self._spare[out.shape].append(repeated)
                return
        if function in (np.maximum, np.minimum):
            # These two are vectorised only between whole arrays.
            arrays = [each if each.ndim else self._filled(out.shape, each) for each in arrays]
            self.calls.append(partial(function, *arrays, out=out))
        else:
            self.call(function, *arrays, out)

    def product(self, left: Array, right: Array, out: Array) -> None:
        self.calls += product_calls(left, right, out)

    def keep(self, formula: Tensor) -> Tensor:
        """Computes a formula into an array of its own, for later formulas to read."""
        if not _is_step(formula):
            return formula
        kept = aligned_zeros(formula.shape, self.dtype)
        self.assign(kept, formula)
        return lazy(kept)

    def _keep_shared_parts(self, formula: Tensor) -> Tensor:
        uses = Counter(id(operand) for step in _steps(formula) for operand in step.operands)
        rebuilt: dict[int, Tensor] = {}
        for step in _steps(formula):
            operands = tuple(rebuilt.get(id(operand), operand) for operand in step.operands)
            copy = Expression(step.function, operands, step.shape, step.reduces)
            rebuilt[id(step)] = self.keep(copy) if uses[id(step)] > 1 else copy
        return rebuilt.get(id(formula), formula)

    def _emit(self, step: Expression, out: Array) -> None:
        arrays, borrowed = [], []
        out_is_free = step.function is not np.matmul
        for operand in step.operands:
            if not _is_step(operand):
                arrays.append(self._array(operand))
                continue
            # Working in place keeps large arrays in the processor's cache.
            others = (other for other in step.operands if other is not operand)
            if (
                out_is_free
                and operand.shape == out.shape
                and not any(_reads(o, out) for o in others)
            ):
                place, out_is_free = out, False
            else:
                place = self._borrow(operand.shape)
                borrowed.append(place)
            self._emit(operand, place)
            arrays.append(place)
        if step.function is np.matmul:
            self.product(arrays[0], arrays[1], out)
        elif step.reduces:
            self._reduce(step.function, arrays[0], out)
        else:
            self.apply(step.function, arrays, out)
        for place in borrowed:
            self._spare[place.shape].append(place)

    def _reduce(self, function: np.ufunc, values: Array, out: Array) -> None:
        units = values.shape[-2]
        if function is np.add:
            self.product(np.ones((1, units), self.dtype), values, out)
        elif units == 2:
            self.apply(function, [values[..., :1, :], values[..., 1:, :]], out)
        else:
            self.call(function.reduce, values, -2, None, out, True)

    def _filled(self, shape: tuple[int, ...], value: Array) -> Array:
        key = shape, float(value)
        if key not in self._constants:
            self._constants[key] = aligned_zeros(shape, self.dtype)
            self._constants[key][...] = value
        return self._constants[key]

    def _borrow(self, shape: tuple[int, ...]) -> Array:
        spare = self._spare[shape]
        return spare.pop() if spare else aligned_zeros(shape, self.dtype)

    def _array(self, operand: Tensor) -> Array:
        # As a 0-d array, a constant spares NumPy a conversion in every call.
        plain = operand.operands[0] if isinstance(operand, Expression) else operand
        return np.asarray(plain, self.dtype)


def _is_step(operand: Tensor) -> bool:
    return isinstance(operand, Expression) and operand.function is not None


def _steps(formula: Tensor, seen: set[int] | None = None) -> Iterator[Expression]:
    """Each step of a formula once, after its operands."""
    seen = set() if seen is None else seen
    if _is_step(formula) and id(formula) not in seen:
        seen.add(id(formula))
        for operand in formula.operands:
            yield from _steps(operand, seen)
        yield formula


def _reads(operand: Tensor, array: Array) -> bool:
    if isinstance(operand, Expression):
        return any(_reads(inner, array) for inner in operand.operands)
    return isinstance(operand, np.ndarray) and np.may_share_memory(operand, array)
