"""What stands around the network in a Python file, whichever library computes the network.

    assembled(docstring, [network_text, *surroundings(pipeline, "forward")], ["import torch"])

`forward` takes a NumPy array (rows, units, *extent) and gives one of (rows, units, *wanted).
"""

from ...data.preparation import ClassTarget, PictureTarget, Source
from ..pipeline import Cells, Pipeline, Units
from .assembly import reserved
from .printing import INDENT, enclosed, function, identifier, literal, printed, statement
from .uses import uses


def surroundings(pipeline: Pipeline, forward: str = "forward") -> list[str]:
    """The constants, `prepare`, `answers`, `estimates`, `predict` and its kin, and `report`."""
    given = ", rows" if _needs_rows(pipeline) else ""
    shaped = pipeline.extent or pipeline.model.project.network.output.wanted
    outputs = f"in_pieces({forward}, prepare(rows))" if shaped else f"{forward}(prepare(rows))"
    estimates = function(
        "estimates(rows)",
        "From the rows as they are to the answers.",
        [
            'with np.errstate(all="ignore"):',
            f"    return answers({outputs}{given})",
        ],
    )
    return [constants(pipeline), prepare(pipeline), answers(pipeline), estimates, *uses(pipeline)]


def constants(pipeline: Pipeline) -> str:
    data, extent, lines = pipeline.model.project.data, pipeline.extent, []
    subject = pipeline.source.project.data.subject
    if len(extent) == 2:
        lines.append(f"PICTURE = {(len(data.preparation.features), *extent)}")
    else:
        lines.append(enclosed("COLUMNS = [", (literal(x.name) for x in pipeline.columns), "]"))
        lines += [f"STEPS = {extent[0]}"] if extent else []
    if subject == "text" and not pipeline.columns[0].numeric:
        lines.append(enclosed("ALPHABET = [", map(literal, pipeline.columns[0].labels), "]"))
    elif len(extent) < 2:
        lines += _habits(pipeline)
    targets = data.preparation.targets
    if classes := [each for each in targets if isinstance(each, ClassTarget)]:
        lists = (enclosed(f"{literal(x.column)}: [", map(literal, x.classes), "]") for x in classes)
        lines.append(enclosed("CLASSES = {", lists, "}"))
    return "\n".join(lines)


def prepare(pipeline: Pipeline) -> str:
    """`prepare(rows)` gives the network's inputs in float64: (rows, units, *extent)."""
    taken = reserved() | {"rows", "table", "inputs"}
    names = {source.name: identifier(source.name, taken) for source in pipeline.columns}
    lines = _read(pipeline, names)

    def symbol(meaning: Cells | Units) -> str:
        assert isinstance(meaning, Cells)
        return names[meaning.column] + _part(meaning)

    inputs = []
    for formula in pipeline.inputs:
        parts, text = printed(formula, symbol, taken=taken)
        lines += parts
        inputs.append(statement(INDENT, text, ","))
    lines += ["inputs = [", *inputs, "]", "return np.stack(inputs, 1, dtype=float)"]
    return function(
        "prepare(rows)", "The inputs: filled in, coded and scaled as in training.", lines
    )


def answers(pipeline: Pipeline) -> str:
    """`answers(outputs)` gives by target numbers (rows,), probabilities or pictures.

    Probabilities have their classes last. A forecast of changes takes the `rows` too.
    """
    readout, taken = pipeline.model.project.readout, reserved() | {"outputs", "rows", "y"}
    lines, found = ["y = np.moveaxis(np.asarray(outputs, float), 1, -1)"], []

    def symbol(meaning: Cells | Units) -> str:
        if isinstance(meaning, Cells):
            return f"numbers(as_sequences(rows), COLUMNS[0]){_part(meaning)}"
        return "y" if len(readout.targets) == 1 else f"y[..., {literal(meaning.span)}]"

    each = zip(pipeline.targets, readout.targets, readout.spans, pipeline.answers, strict=True)
    for name, target, span, formula in each:
        parts, text = printed(formula, symbol, taken=taken)
        lines += parts
        if not text.isidentifier():
            stem = (
                name if len(readout.targets) > 1 else "shares" if readout.classifies else "values"
            )
            lines.append(statement(f"{(own := identifier(stem, taken))} = ", text))
            text = own
        if isinstance(target, PictureTarget):
            text = f"np.moveaxis({text}, -1, 1)"
        elif not isinstance(target, ClassTarget):
            text += "[..., 0]"
        elif span.stop - span.start == 1:
            text = f"np.concatenate([1 - {text}, {text}], -1)"
        found.append(f"{literal(name)}: {text}")
    what = (
        "the probability of each class" if readout.classifies else "its values in their own units"
    )
    signature = f"answers(outputs{', rows' if _needs_rows(pipeline) else ''})"
    return function(
        signature, f"For each target, {what}.", [*lines, enclosed("return {", found, "}")]
    )


def reading(pipeline: Pipeline, source: Source) -> str:
    """The call that turns a column of `table` into numbers."""
    name = literal(source.name)
    if source.numeric:
        return f"{source.type}s(table, {name})"
    if pipeline.source.project.data.subject == "text":
        return f"positions(table, {name}, ALPHABET)"
    end = '], missing=[""])' if pipeline.blanks(source) == [""] else "])"
    return enclosed(f"positions(table, {name}, [", map(literal, source.labels), end, width=72)


def _habits(pipeline: Pipeline) -> list[str]:
    """How the training file was written. With a decimal comma, no other separator is safe."""
    data = pipeline.source.project.data
    options = data.origin.options
    decimal = options.decimal or (None if options.separator == ";" else ".")
    separators = [options.separator] if options.separator is not None else []
    separators += [","] if decimal != "," else [] if separators else [";"]
    lines = [f"SEPARATORS = {literal(list(dict.fromkeys(separators)))}"]
    lines.append(f"DECIMAL = {literal(decimal)}")
    if any(column.type == "date" for column in data.table):
        lines.append(f"DAY_FIRST = {options.day_first}")
    return lines


def _read(pipeline: Pipeline, names: dict[str, str]) -> list[str]:
    if len(pipeline.extent) == 2:
        return [f"{name} = as_pictures(rows)" for name in names.values()]
    table = f"table = {'as_sequences' if pipeline.extent else 'by_name'}(rows)"
    return [table, *(f"{names[x.name]} = {reading(pipeline, x)}" for x in pipeline.columns)]


def _part(cells: Cells) -> str:
    return "" if cells.part is None else f"[:, {literal(cells.part)}]"


def _needs_rows(pipeline: Pipeline) -> bool:
    return bool(pipeline.framing and pipeline.framing.form != "values")
