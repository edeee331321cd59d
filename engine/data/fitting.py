"""Fits a preparation. Only training rows are measured, so that held-out scores stay honest."""

import math
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
from msgspec.structs import replace

from ..basics import Array, Extent, Progress, Refusal, listed, unwatched
from .features import CHANNELS, UNKNOWN, Blank, Channel, Cycle, Feature, Indicator, Number, Rank
from .preparation import ClassTarget, NumberTarget, PictureTarget, Preparation, Source, Target
from .recipe import Recipe, Scaling
from .table import Column, Table, known

MOST_CLASSES = 1000
# Rows times coded inputs and outputs: 4 GB of float32.
MOST_VALUES = 1_000_000_000
# In a column of more than FEW categories, the rare ones share an input.
FEW_CATEGORIES, MOST_CATEGORIES, FEWEST_ROWS_A_CATEGORY = 10, 200, 5
# From this many training rows on, a label that occurs once is grouped even among few: it teaches
# nothing, and a model that is handed on would give that row's cell away.
FEWEST_ROWS_TO_GROUP = 25
CYCLES = {"year": 365.2425, "week": 7.0, "day": 1.0}


def fit(
    table: Table, recipe: Recipe, training: Array, progress: Progress = unwatched
) -> Preparation:
    """`training` selects the rows to measure."""
    _check(table, recipe)
    formulas = tuple(formula for formula in recipe.formulas if formula.name in recipe.inputs)
    computed = {formula.name: formula.column(table).take(training) for formula in formulas}
    needed = {*recipe.inputs, *(name for formula in formulas for name in formula.columns)}
    orders = {order.column: order.labels for order in recipe.orders}

    sources: list[Source] = []
    features: dict[str, list[Feature]] = {}
    for index, whole in enumerate(table):
        progress(index / len(table.columns))
        if whole.name in needed and whole.type == "picture":
            sources.append(Source(whole.name, "picture"))
            channels = enumerate(CHANNELS[whole.values.shape[1]])
            features[whole.name] = [
                Channel(name=n, column=whole.name, position=i) for i, n in channels
            ]
        elif whole.name in needed:
            column = _cells(whole.take(training))
            sources.append(source := _source(column, orders.get(column.name)))
            values = source.values(Table((column,)))
            features[column.name] = list(_features(source, values, column.name in orders, recipe))
    for name, column in computed.items():
        features[name] = list(_features(_source(column, None), column.values, False, recipe))

    chosen = _named_apart([feature for name in recipe.inputs for feature in features[name]])
    targets = tuple(_target(table[name], training, recipe) for name in recipe.targets)
    outputs = sum(len(each.classes) if isinstance(each, ClassTarget) else 1 for each in targets)
    if table.rows * (len(chosen) + outputs) > MOST_VALUES:
        raise Refusal(
            f"{table.rows:,} rows of {len(chosen) + outputs:,} inputs and outputs are more than "
            f"{MOST_VALUES:,} numbers. Use fewer rows, or ignore columns with many categories."
        )
    extent, wanted = (_extent(table, names) for names in (needed, recipe.targets))
    return Preparation(tuple(sources), formulas, chosen, targets, extent, wanted)


def _cells(column: Column) -> Column:
    """The steps of a sequence are measured together."""
    return column.with_values(column.values.ravel()) if column.extent else column


def _extent(table: Table, names: Iterable[str]) -> Extent:
    extent, *others = {table[name].extent for name in names if name in table} or {()}
    if others:
        raise Refusal("Pictures, sequences and single values cannot be mixed in one network.")
    return extent


def _check(table: Table, recipe: Recipe) -> None:
    if not recipe.targets:
        raise Refusal("Choose a column to predict.")
    if len(set(recipe.targets)) < len(recipe.targets):
        raise Refusal("A column can be a target only once.")
    if not recipe.inputs:
        raise Refusal("A network needs at least one input.")
    formulas = {formula.name: formula for formula in recipe.formulas}
    if len(formulas) < len(recipe.formulas) or any(name in table for name in formulas):
        raise Refusal("A computed column needs a name that no other column has.")
    for name in recipe.inputs:
        if name in table and table[name].type == "picture":  # An autoencoder gives it back.
            continue
        used = formulas[name].columns if name in formulas else (table[name].name,)
        if given_away := [column for column in used if column in recipe.targets]:
            remedy = (
                f"The formula “{name}” uses it: remove or ignore that formula"
                if name in formulas
                else "Leave it out of the inputs"
            )
            raise Refusal(
                f"The target {listed(given_away)} cannot also go into an input. "
                f"{remedy}, or choose another target."
            )


def _measurable(column: Column) -> Array:
    values = known(column)
    if max(-values.min(initial=0), values.max(initial=0)) > 1e150:
        raise Refusal(f"“{column.name}” holds numbers beyond 1e150, which are too large to use.")
    return values


def _source(column: Column, order: tuple[str, ...] | None) -> Source:
    values = _measurable(column)
    if column.type in ("number", "date"):
        return Source(column.name, column.type, float(np.median(values)) if len(values) else 0.0)
    counts = np.bincount(values.astype(np.intp), minlength=len(column.labels))
    kept = np.flatnonzero(counts > (1 if len(column.values) >= FEWEST_ROWS_TO_GROUP else 0))
    if np.count_nonzero(counts) > FEW_CATEGORIES:
        commonest = np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]
        kept = np.sort(commonest[counts[commonest] >= FEWEST_ROWS_A_CATEGORY])
    labels = order or tuple(column.labels[index] for index in kept)
    count_of = dict(zip(column.labels, counts, strict=True))
    usual = max(range(len(labels)), key=lambda index: count_of.get(labels[index], 0), default=0)
    return Source(column.name, "category", float(usual), labels)


def _features(source: Source, values: Array, ordered: bool, recipe: Recipe) -> Iterator[Feature]:
    name = source.name
    if source.type == "date":
        # Days since 1970 are too large to go in unscaled, whatever the choice for other columns.
        scaling = "standard" if recipe.scaling == "none" else recipe.scaling
        yield _scaled(Number(name=name, column=name, fill=source.usual), values, scaling)
        yield from _cycles(name, values[~np.isnan(values)])
    elif source.numeric or ordered:
        kind = Number if source.numeric else Rank
        yield _scaled(kind(name=name, column=name, fill=source.usual), values, recipe.scaling)
    else:
        yield from _indicators(source, values)


def _indicators(source: Source, values: Array) -> Iterator[Feature]:
    name = source.name
    # If training met no missing cell, one that comes later counts as the commonest category.
    blanks = np.isnan(values).any() or not len(values)
    for position, label in enumerate(source.labels):
        fill = float(not blanks and position == source.usual)
        yield Indicator(name=f"{name} = {label}", column=name, position=position, fill=fill)
    if (values == UNKNOWN).any():
        yield Indicator(name=f"{name} is rare", column=name, position=UNKNOWN)
    if blanks:
        yield Blank(name=f"{name} is missing", column=name)


def _cycles(name: str, days: Array) -> Iterator[Feature]:
    """The cycles that the dates go through more than once, in steps finer than the cycle."""
    distinct = np.unique(days)
    if len(distinct) < 3:
        return
    for cycle, period in CYCLES.items():
        if np.ptp(distinct) > period and np.median(np.diff(distinct)) < period / 2:
            for wave, phase in (("sin", 0.0), ("cos", 0.25)):
                yield Cycle(name=f"{name}: {cycle} {wave}", column=name, period=period, phase=phase)


def _scaled(feature: Feature, values: Array, scaling: Scaling) -> Feature:
    centre, spread = _scale(feature.value(values), scaling)
    return replace(feature, centre=centre, spread=spread)


def _scale(values: Array, scaling: Scaling) -> tuple[float, float]:
    if scaling == "none" or not len(values):
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    # Differences of mere rounding must not be blown up into a signal.
    if math.isclose(low, high, rel_tol=1e-15, abs_tol=1e-300):
        return low, 1.0
    if scaling == "standard":
        # Measured in units of the range, in which the squares of tiny numbers do not vanish.
        return float(values.mean()), float(((values - low) / (high - low)).std()) * (high - low)
    return (low, high - low) if scaling == "0 to 1" else ((low + high) / 2, (high - low) / 2)


def _named_apart(features: list[Feature]) -> tuple[Feature, ...]:
    """A column can be called “fuel = gas” too, but weights are kept by the input's name."""
    named: dict[str, Feature] = {}
    for feature in features:
        names = (f"{feature.name} ({n})" if n > 1 else feature.name for n in count(1))
        name = next(name for name in names if name not in named)
        named[name] = replace(feature, name=name)
    return tuple(named.values())


def _target(column: Column, training: Array, recipe: Recipe) -> Target:
    name = column.name
    if column.type == "picture":
        return PictureTarget(name, CHANNELS[column.values.shape[1]])
    if recipe.task == "regression":
        if column.type != "number":
            raise Refusal(f"“{name}” does not hold numbers, so it cannot be a regression target.")
        return NumberTarget(name, *_scale(_measurable(column.take(training)), recipe.scaling))
    if column.spellings:  # A number that is spelled out stays a class while no row has it.
        column = column.with_values(np.append(column.values, [*dict(column.spellings)]))
    classes = column.as_category().labels
    if len(classes) < 2:
        raise Refusal(
            f"“{name}” has fewer than two different values, so there is nothing to learn."
        )
    if len(classes) > MOST_CLASSES:
        raise Refusal(
            f"“{name}” has {len(classes):,} different values; the limit is {MOST_CLASSES:,} "
            "classes. Choose another target, or predict it as a number."
        )
    numbers = np.unique(column.values)[: len(classes)].tolist() if column.type == "number" else ()
    return ClassTarget(name, classes, tuple(numbers))
