"""The steps from the deltas to the new weights."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...basics import Array
from ...layers.dense import Dense
from ...network.links import Place
from ...training.learner import learned
from ...training.optimisers import EPSILON, Adam, AdamW, Momentum, Nesterov, Rmsprop
from .formulas import Formula, added, constant, fill, grouped, product, quantity
from .sheet import Places, Section, Sheet, Step, primed


class _Line(NamedTuple):
    title: str
    left: str
    formula: Formula
    value: Any


def sections(sheet: Sheet) -> Iterator[Section]:
    rule, settings = sheet.working.learner.rule, sheet.project.settings
    moving = learned(sheet.network, settings)
    held = {name: exists & ~moving[name] for name, exists in sheet.existing.items()}
    layers = [x for x in reversed(sheet.layers.values()) if isinstance(x, Dense)]
    layers = [sheet.network.output] if rule else layers
    learning = [sheet.places(layer, moving, slice(None)) for layer in layers]
    clipping = [_clipping(sheet, moving)] if settings.clip else []
    shortening = clipping[0].value if clipping else None
    yield Section("Gradients", clipping, lambda step: step)
    for layer, places in [] if rule else zip(layers, learning, strict=True):
        yield Section("Gradients", places, partial(_gradient, sheet, shortening), layer.id)
    lines = settings.optimiser.moments + 1
    for layer, places in zip(layers, learning, strict=True):
        update = partial(_update, sheet, shortening, places, lines)
        yield Section("Updates", range(len(places) * lines), update, layer.id)
        unmoved = sheet.places(layer, held, slice(None))
        yield Section("Updates", unmoved, partial(_held, sheet), layer.id)


def _clipping(sheet: Sheet, moving: Mapping[str, Array]) -> Step:
    gradients, limit = sheet.working.plain_gradients, sheet.project.settings.clip
    length = np.linalg.norm(np.concatenate([g[moving[name]] for name, g in gradients.items()]))
    formula = fill("max(1, {0} / {1})", quantity("length", length), quantity("limit", limit))
    remark = "The whole gradient is divided by k, so that it is no longer than the limit."
    return Step("Clipping", "k", formula, max(1, length / limit), remark)


def _step(place: Place, line: _Line, remark: str, tag: str) -> Step:
    return Step(*line, remark, place, tag, tuple(unit for unit in place if unit), (place,))


def _pull(sheet: Sheet, shortening: float | None, place: Place) -> Formula:
    """δ times what enters the wire."""
    pull = product(sheet.delta(place.target), sheet.entering(place))
    return pull if shortening is None else fill("{0} / {1}", pull, quantity("k", shortening))


def _penalty(sheet: Sheet, place: Place) -> list[Formula]:
    absolute, squared = sheet.project.settings.penalty.strengths if place.source else (0, 0)
    weight = sheet.weight(place)
    terms = ("λ_{1}", absolute, fill("sign({0})", weight)), ("λ_{2}", squared, weight)
    return [product(quantity(symbol, size), term) for symbol, size, term in terms if size]


def _gradient_value(sheet: Sheet, place: Place) -> Any:
    return sheet.entry(sheet.working.learner.gradients, place) * sheet.sign(place)


def _gradient(sheet: Sheet, shortening: float | None, place: Place) -> Step:
    pull, penalty = _pull(sheet, shortening, place), _penalty(sheet, place)
    formula = added(fill("−{0}", pull) if sheet.sign(place) > 0 else pull, *penalty)
    remark = f"g = ∂E/∂{sheet.symbol(place)[0]}: how fast the loss grows with this number."
    if penalty:
        remark = (
            f"g = ∂E/∂w, plus the slope of the penalty {sheet.project.settings.penalty.formula}."
        )
    title, left = f"Gradient of {sheet.place_name(place)}", sheet.symbol(place, "g")
    return _step(place, _Line(title, left, formula, _gradient_value(sheet, place)), remark, "g = ")


def _held(sheet: Sheet, place: Place) -> Step:
    line = _new_weight(sheet, place, sheet.weight(place))
    return _step(place, line, "It is frozen, or belongs to a unit that is off, so it stays.", "→ ")


def _new_weight(sheet: Sheet, place: Place, formula: Formula) -> _Line:
    value = sheet.entry(sheet.working.learner.weights, place) * sheet.sign(place)
    title = f"Update of {sheet.place_name(place)}"
    return _Line(title, primed(sheet.symbol(place)), formula, value)


def _update(sheet: Sheet, shortening: float | None, places: Places, lines: int, index: int) -> Step:
    place, settings = places[index // lines], sheet.project.settings
    rate, weight = quantity("η", sheet.working.learner.rate[()]), sheet.weight(place)
    remark = f"{settings.optimiser.title}, at the rate η = {sheet.working.learner.rate[()]:g}"
    if settings.rate_in(sheet.working.model.run.epoch) != settings.learning_rate:
        remark += " that the schedule gives this epoch"
    last = index % lines == lines - 1
    if last and place.source and settings.penalty.strengths[0]:
        line = _new_weight(sheet, place, constant(0))
        if line.value == 0:
            why = "L1 holds a weight that reaches 0 there, while the loss pulls less than it does."
            return _step(place, line, why, "→ ")
    if sheet.working.learner.rule:
        pull = _pull(sheet, shortening, place)
        for term in _penalty(sheet, place):
            pull = fill("{0} − {1}", pull, term)
        template = "{0} + {1}" if sheet.sign(place) > 0 else "{0} − {1}"
        line = _new_weight(sheet, place, fill(template, weight, product(rate, pull)))
        return _step(place, line, f"{remark}.", "→ ")
    memory, direction, legend = _descent(sheet, place)
    if not last:
        line = memory[index % lines]
        return _step(place, line, f"{remark}.{legend}", f"{line.left[0]} = ")
    line = _new_weight(sheet, place, fill("{0} − {1} · {2}", weight, rate, grouped(direction)))
    return _step(place, line, f"{remark}.{legend}", "→ ")


def _descent(sheet: Sheet, place: Place) -> tuple[list[_Line], Formula, str]:
    """The lines for the optimiser's memory, what the rate multiplies, and what letters mean."""
    learner, optimiser = sheet.working.learner, sheet.project.settings.optimiser
    g, tiny = (
        quantity(sheet.symbol(place, "g"), _gradient_value(sheet, place)),
        quantity("ε", EPSILON),
    )
    memory: list[_Line] = []

    def remembered(title: str, letter: str, template: str, keep: Formula, scale: float) -> Formula:
        def read(moments: Array) -> Any:
            shaped = moments[len(memory), learner.weights.spans[place.array]]
            arrays = {place.array: shaped.reshape(learner.weights.shapes[place.array])}
            return sheet.entry(arrays, place) * scale

        symbol, after = sheet.symbol(place, letter), read(learner.moments)
        formula = fill(template, keep, quantity(symbol, read(sheet.working.moments_before)), g)
        memory.append(
            _Line(f"{title} for {sheet.place_name(place)}", primed(symbol), formula, after)
        )
        return quantity(primed(symbol), after)

    mean, squares = "{0} · {1} + (1 − {0}) · {2}", "{0} · {1} + (1 − {0}) · {2}²"
    if isinstance(optimiser, Momentum):
        keep = quantity("μ", optimiser.momentum)
        speed = remembered("Velocity", "v", "{0} · {1} + {2}", keep, sheet.sign(place))
        ahead = isinstance(optimiser, Nesterov)
        return memory, added(product(keep, speed), g) if ahead else speed, " μ is the momentum."
    if isinstance(optimiser, Rmsprop):
        v = remembered("Mean square", "v", squares, quantity("ρ", optimiser.memory), 1)
        return memory, fill("{0} / (√({1}) + {2})", g, v, tiny), " ρ is the memory."
    if not isinstance(optimiser, Adam):
        return memory, g, ""
    # The engine keeps decaying sums, where textbooks keep means: they differ by 1 − β.
    first, second = quantity("β_{1}", optimiser.beta1), quantity("β_{2}", optimiser.beta2)
    m = remembered("Mean gradient", "m", mean, first, sheet.sign(place) * (1 - optimiser.beta1))
    v = remembered("Mean square", "v", squares, second, 1 - optimiser.beta2)
    template = "{0}/(1 − {1}^{{{4}}}) / (√({2}/(1 − {3}^{{{4}}})) + {5})"
    direction = fill(template, m, first, v, second, quantity("n", learner.steps[0]), tiny)
    if isinstance(optimiser, AdamW) and place.source:
        direction = added(direction, product(quantity("λ", optimiser.decay), sheet.weight(place)))
    return memory, direction, " n counts the updates."
