"""The steps from the inputs to the outputs."""

import re
from collections.abc import Iterator
from functools import partial

from ...basics import counted
from ...network.links import Neuron, Place
from ...ops import activations
from ...ops.regularisers import EPSILON
from .formulas import MOST_TERMS, Formula, added, fill, grouped, product, quantity, total
from .sheet import Section, Sheet, Step

# No more wires than this light up for one step.
MOST_LIT = 200


def sections(sheet: Sheet) -> Iterator[Section]:
    yield Section("Inputs", [sheet], _example)
    features = sheet.project.data.preparation.features
    inputs, raw = sheet.units(sheet.network.input.id), sheet.working.unscaled_inputs()
    scaled = [
        (unit, value, feature.centre, feature.spread)
        for unit, value, feature in zip(inputs, raw, features, strict=True)
        if (feature.centre, feature.spread) != (0, 1)
    ]
    yield Section("Inputs", scaled, lambda each: _scaling(sheet, *each))
    for layer, some in sheet.stretches():
        wires = sheet.places(layer, sheet.existing, some, biases=False)
        yield Section("Products", wires, partial(_product, sheet), layer.id)
        units = sheet.units(layer.id, some)
        yield Section("Sums", units, partial(_sum, sheet))
        yield Section("Sums", units if layer.normalised else [], partial(_normalised, sheet))
        yield Section("Activations", units, partial(_activation, sheet))
        dropped = [unit for unit in units if unit in sheet.dropout]
        yield Section("Activations", dropped, partial(_dropout, sheet))


def _listed(parts: list[Formula]) -> Formula:
    shown = parts if len(parts) <= MOST_TERMS else [*parts[:4], Formula("…", "…"), parts[-1]]
    symbols = ", ".join(part.symbols for part in shown)
    numbers = ", ".join(part.numbers.strip("()") for part in shown)
    return Formula(symbols, numbers) if len(parts) == 1 else Formula(f"({symbols})", f"({numbers})")


def _example(sheet: Sheet) -> Step:
    row, inputs = sheet.working.row, sheet.units(sheet.network.input.id)
    given = _listed([sheet.output(unit) for unit in inputs])
    if row is None:
        return Step("The example", "", Formula(" = ".join(given), ""), None, neurons=tuple(inputs))
    targets = _listed([sheet.target(unit) for unit in sheet.units(sheet.network.output.id)])
    lines = Formula(" = ".join(given), " = ".join(targets))
    remark = "The inputs and the target, as the network gets them."
    return Step(f"The example: row {row + 1:,}", "", lines, None, remark, neurons=tuple(inputs))


def _scaling(sheet: Sheet, unit: Neuron, raw: float, centre: float, spread: float) -> Step:
    parts = quantity("cell", raw), quantity("centre", centre), quantity("spread", spread)
    return Step(
        f"Scaling {sheet.name(unit)}",
        sheet.output(unit).symbols,
        fill("({0} − {1}) / {2}", *parts),
        sheet.output_value(unit),
        "The centre and the spread come from the training rows.",
        unit,
        neurons=(unit,),
    )


def _signal(sheet: Sheet, wire: Place) -> tuple[Formula, float]:
    """The engine forms a whole sum at once, so its terms are the one thing worked out here."""
    assert wire.source
    value = sheet.weight_value(wire) * sheet.sent_value(wire.source)
    return product(sheet.weight(wire), sheet.sent(wire.source)), value


def _product(sheet: Sheet, wire: Place) -> Step:
    assert wire.source
    return Step(
        f"Product on {sheet.place_name(wire)}",
        "",
        *_signal(sheet, wire),
        "A wire passes on its weight times what enters it.",
        wire,
        neurons=(wire.source, wire.target),
        places=(wire,),
    )


def _sum(sheet: Sheet, unit: Neuron) -> Step:
    def term(wire: Place) -> Formula:
        formula, value = _signal(sheet, wire)
        return quantity(formula.symbols, value)

    wires = sheet.arriving(unit)
    formula, lit = total(term, wires), tuple(wires[:MOST_LIT])
    remark = f"Adds up {counted(len(wires), 'product')}"
    letter, value = "z", sheet.sum_value(unit)
    if op := sheet.normalisation(unit):
        letter, value = "s", sheet.at(sheet.working.space.value(op.source), unit)
    elif bias := _bias(sheet, unit):
        formula, lit = added(formula, *bias), (*lit, Place(unit))
        remark += " and the bias" if sheet.network.notation == "biases" else " and the constant's"
    title, left = f"Sum of {sheet.name(unit)}", sheet.of(letter, unit)
    return Step(title, left, formula, value, f"{remark}.", unit, f"{letter} = ", (unit,), lit)


def _bias(sheet: Sheet, unit: Neuron) -> list[Formula]:
    """The last term of a sum, if there is one."""
    if sheet.thresholds or not sheet.biased(unit):
        return []
    return [product(sheet.weight(Place(unit)), sheet.entering(Place(unit)))]


def _normalised(sheet: Sheet, unit: Neuron) -> Step:
    op, weights = sheet.normalisation(unit), sheet.working.weights_before
    assert op
    names = {"scale": op.scale, "mean": op.mean, "variance": op.variance}
    parts = [quantity(word, sheet.at(weights[name][:, None], unit)) for word, name in names.items()]
    raw = quantity(sheet.of("s", unit), sheet.at(sheet.working.space.value(op.source), unit))
    formula = fill("{0} · ({3} − {1}) / √({2} + {4})", *parts, raw, quantity("ε", EPSILON))
    return Step(
        f"Batch norm of {sheet.name(unit)}",
        sheet.of("z", unit),
        added(formula, *_bias(sheet, unit)),
        sheet.sum_value(unit),
        "With the running mean and variance, as in a prediction. Training uses the batch's own.",
        unit,
        "z = ",
        (unit,),
    )


def _dropout(sheet: Sheet, unit: Neuron) -> Step:
    return Step(
        f"Dropout of {sheet.name(unit)}",
        sheet.sent(unit).symbols,
        product(sheet.mask(unit), sheet.output(unit)),
        sheet.sent_value(unit),
        f"d is drawn by lot: 0 for a dropped unit, else 1 / (1 − {sheet.dense(unit).dropout:g}).",
        unit,
        neurons=(unit,),
    )


def _activation(sheet: Sheet, unit: Neuron) -> Step:
    function = sheet.function(unit)
    off = isinstance(function, activations.Silent)
    against = sheet.thresholds and sheet.biased(unit)
    return Step(
        f"Output of {sheet.name(unit)}",
        sheet.output(unit).symbols,
        _applied(sheet, unit),
        sheet.output_value(unit),
        "This unit is switched off." if off else f"Its activation: {function.title}.",
        unit,
        neurons=(unit,),
        places=(Place(unit),) if against else (),
    )


def _applied(sheet: Sheet, unit: Neuron) -> Formula:
    function, argument = sheet.function(unit), sheet.argument(unit)
    if isinstance(function, activations.Softmax):
        powers = total(lambda each: fill("exp({0})", sheet.argument(each)), sheet.units(unit.layer))
        return fill("exp({0}) / ({1})", argument, powers)
    template = re.sub(r"(?<![a-z])x(?![a-z])", "{0}", function.formula.replace(" x³", " · x³"))
    if isinstance(function, activations.LeakyRelu):
        template = template.replace("leak", f"{function.leak:g}")
    if isinstance(function, activations.Step) and sheet.thresholds and sheet.biased(unit):
        template = template.replace(" 0,", " {1},")
        return fill(template, sheet.sum(unit), sheet.weight(Place(unit)))
    return fill(template.replace("({0})", "({1})"), grouped(argument), argument)
