"""Each loss as a formula, beside its slope. A slope here is −∂E/∂y, which points downhill."""

from typing import NamedTuple

from ...network.links import Neuron
from ...training.losses import EPSILON, AbsoluteError, CrossEntropy, Hinge, Huber, SquaredError
from .formulas import Formula, constant, fill, product, total
from .sheet import Sheet, Step


class _Written(NamedTuple):
    """Templates in which {0} is the target and {1} the output."""

    term: str
    slope: str
    factor: str = ""  # Before the sum of the terms.
    slope_factor: str = ""


def _written(sheet: Sheet, unit: Neuron) -> _Written:
    objective, outputs = sheet.working.learner.objective, sheet.network.output.size
    t = objective.stretched(sheet.at(sheet.working.step.targets, unit))
    y = objective.stretched(sheet.output_value(unit))
    mean = f"1/{outputs}" if outputs > 1 else ""
    match objective.loss:
        case SquaredError(form):
            factors = {"half": ("½", ""), "sum": ("", "2"), "mean": (mean, f"2{mean[1:]}")}
            return _Written("({0} − {1})²", "{0} − {1}", *factors[form])
        case AbsoluteError():
            return _Written("|{0} − {1}|", "sign({0} − {1})", mean, mean)
        case Huber(delta) if abs(t - y) > delta:
            bend = constant(delta).numbers.replace("{", "{{").replace("}", "}}")
            term = f"{bend} · (|{{0}} − {{1}}| − {bend}/2)"
            return _Written(term, f"{bend} · sign({{0}} − {{1}})", mean, mean)
        case Huber():
            return _Written("½ · ({0} − {1})²", "{0} − {1}", mean, mean)
        case Hinge():
            return _Written("max(0, 1 − {0} · {1})", "{0}" if t * y < 1 else "0")
        case CrossEntropy() if objective.fused and sheet.network.output.indivisible:
            return _Written("(−{0} · ln({1}))", "")
        case CrossEntropy() if not (objective.fused or EPSILON <= y <= 1 - EPSILON):
            kept = "10^{{−7}}" if y < EPSILON else "(1 − 10^{{−7}})"
            return _Written(f"(−{{0}} · ln({kept}) − (1 − {{0}}) · ln(1 − {kept}))", "0")
    term = "(−{0} · ln({1}) − (1 − {0}) · ln(1 − {1}))"
    return _Written(term, "({0} − {1}) / ({1} · (1 − {1}))")


def _filled(sheet: Sheet, unit: Neuron, template: str) -> Formula:
    """A loss for classes may want another range than the activation gives."""
    stretch = sheet.working.learner.objective.stretch
    coding = "{0}" if stretch == 1 else "(2 · {0} − 1)" if stretch > 1 else "(({0} + 1)/2)"
    return fill(template, fill(coding, sheet.target(unit)), fill(coding, sheet.output(unit)))


def _factor(text: str) -> Formula | None:
    return Formula(text, text) if text else None


def slope(sheet: Sheet, unit: Neuron) -> Formula:
    written, stretch = _written(sheet, unit), sheet.working.learner.objective.stretch
    return product(
        sheet.class_weight(),
        _factor(written.slope_factor),
        None if stretch == 1 else constant(stretch),
        _filled(sheet, unit, written.slope),
    )


def loss(sheet: Sheet) -> Step:
    objective, outputs = sheet.working.learner.objective, sheet.units(sheet.network.output.id)
    counting, remark = outputs, f"{objective.loss.title}."
    if objective.fused and sheet.network.output.indivisible:
        counting = [unit for unit in outputs if sheet.at(sheet.working.step.targets, unit)]
        remark += " The other classes have the target 0, and add nothing."
    if sheet.working.weighted:
        remark += " c is the weight of this row's class."
    terms = total(lambda unit: _filled(sheet, unit, _written(sheet, unit).term), counting)
    formula = product(sheet.class_weight(), _factor(_written(sheet, outputs[0]).factor), terms)
    if len(counting) == 1 and formula is terms and formula.symbols.startswith("(−"):
        formula = Formula(*(side[1:-1] for side in formula))
    return Step("Loss", "E", formula, sheet.working.loss, remark, neurons=tuple(outputs))
