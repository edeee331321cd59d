"""The functions that the user of an exported file calls, and what its command line does."""

from ...data.preparation import ClassTarget, PictureTarget
from ...data.windows import own_columns
from ..pipeline import Pipeline
from .printing import enclosed, function, literal


def uses(pipeline: Pipeline) -> list[str]:
    match pipeline.source.project.data.subject:
        case "adversaries":
            return _generator(pipeline)
        case "forecast":
            return [*_forecast(pipeline), _without_names(pipeline)]
        case "text":
            return _text(pipeline)
        case "restoring":
            return _restoring(pipeline)
    return [*_predictor(pipeline), _without_names(pipeline)]


def usage(pipeline: Pipeline) -> str:
    """For the file's docstring. It names the file `model`, since a name could end the string."""
    ways = {
        "adversaries": ("generate(100)", "100 > made.csv"),
        "forecast": ("predict(series)", "series.csv > forecasts.csv"),
        "text": ('complete("It is a")', '"It is a"'),
    }
    source = "data.npy" if pipeline.extent else "data.csv"
    usual = "predict(rows)", f"{source} > predictions.csv"
    call, arguments = ways.get(pipeline.source.project.data.subject, usual)
    start = f"from model import {call.partition('(')[0]}"
    return f"In Python:   {start}; {call}\nIn a shell:  python model.py {arguments}\n"


def _predictor(pipeline: Pipeline) -> list[str]:
    readout, extent = pipeline.model.project.readout, pipeline.extent
    several, answers, columns, chances = len(readout.targets) > 1, [], [], []
    for target, span in zip(readout.targets, readout.spans, strict=True):
        key, ending = literal(target.column), f"_{target.column}" * several
        answer = cells = f"found[{key}]"
        if isinstance(target, ClassTarget):
            choose = "either" if span.stop - span.start == 1 else "likeliest"
            given = f"{answer}, CLASSES[{key}]"
            chances.append(f"**each_class({literal('probability' + ending)}, {given})")
            answer = f"{choose}({answer}, {_returned(target, len(extent) == 2)})"
            cells = f"{choose}({given})"
        answers.append(answer)
        columns.append(f"{literal('prediction' + ending)}: {cells}")
    what = "Labels" if readout.classifies else "Numbers in their own units"
    if several and readout.classifies:
        result = enclosed("return np.array([", answers, "], object).T")
    elif several:
        result = enclosed("return np.column_stack([", answers, "])")
    else:
        result = f"return {answers[0]}"
    purpose = f"{what}: {'a column for each target' if several else 'one for each row'}."
    predict = function("predict(rows)", purpose, ["found = estimates(rows)", result])
    proba = function(
        "predict_proba(rows, target=0)",
        "(rows, classes), in the order of CLASSES.",
        ["return list(estimates(rows).values())[target]"],
    )
    lines = ["table = read_csv(path)", "found = estimates(table)"]
    if extent:
        first, counter = literal(pipeline.targets[0]), "picture" if len(extent) == 2 else "row"
        lines = [
            "found = estimates(read_npy(path))",
            f'table = {{"{counter}": range(1, len(found[{first}]) + 1)}}',
        ]
    lines.append(enclosed("write_csv(table, {", columns + chances, "})"))
    return [predict, proba * readout.classifies, function("report(path)", "", lines)]


def _returned(target: ClassTarget, of_pictures: bool) -> str:
    """As from `Model.predict`, classes that are numbers come back as numbers."""
    numbers = target.numbers
    if of_pictures and all(x.isdecimal() and str(int(x)) == x for x in target.classes):
        numbers = tuple(map(int, target.classes))
    if not numbers:
        return f"CLASSES[{literal(target.column)}]"
    return f"range({len(numbers)})" if numbers == tuple(range(len(numbers))) else literal(numbers)


def _without_names(pipeline: Pipeline) -> str:
    """A model from a file without a header takes such files too."""
    data = pipeline.source.project.data
    if not data.origin.generated_names:
        return ""
    names = own_columns(data).names
    targets = () if pipeline.framing else data.recipe.targets
    return function(
        "without_names(rows)",
        "All columns of the training data, or all but the targets, or the inputs.",
        [
            enclosed("every = [", map(literal, names), "]"),
            f"without_targets = [name for name in every if name not in {literal(targets)}]",
            "return by_place(rows, [every, without_targets, COLUMNS])",
        ],
    )


def _restoring(pipeline: Pipeline) -> list[str]:
    restored = f"estimates(pictures)[{literal(pipeline.targets[0])}]"
    report = [
        "pictures = read_npy(path)",
        f"misses = ({restored} - as_pictures(pictures)) / 255",
        "errors = np.sqrt(np.square(misses).mean((1, 2, 3)))",
        'write_csv({"picture": range(1, len(errors) + 1)}, {"error": errors})',
    ]
    predict = [f"return for_viewing({restored})"]
    return [
        function("predict(pictures)", "The restored pictures, from 0 to 255.", predict),
        function("report(path)", "", report),
    ]


def _generator(pipeline: Pipeline) -> list[str]:
    lines = ["noise = np.random.default_rng(seed).standard_normal((count, len(COLUMNS)))"]
    if isinstance(pipeline.model.project.readout.targets[0], PictureTarget):
        purpose = "New pictures, from 0 to 255."
        lines += [
            "(pictures,) = estimates(noise).values()",
            "return for_viewing(pictures.clip(0, 255).round().astype(np.uint8))",
        ]
        report = [
            "pixels = generate(int(count)).reshape(int(count), -1).T",
            'write_csv({}, {f"pixel {place}": cells for place, cells in enumerate(pixels, 1)})',
        ]
    else:
        purpose, report = "New rows, as a dict of columns.", ["write_csv({}, generate(int(count)))"]
        lines.append("return estimates(noise)")
    return [
        function("generate(count, seed=0)", purpose, lines),
        function("report(count)", "", report),
    ]


def series_lines(pipeline: Pipeline) -> list[str]:
    """From `series` to its `table`, and to the `steps` in time of the rows."""
    framing, table = pipeline.framing, pipeline.source.project.data.table
    assert framing
    lines = ["table = by_name(series)"]
    for source in pipeline.columns:
        name, read = literal(source.name), "numbers" if source.numeric else "labels_in"
        only_blanks = not source.numeric and pipeline.blanks(source) == [""]
        option = ', missing=[""]' * only_blanks
        lines.append(f"table[{name}] = {read}(table, {name}{option})")
    steps = "np.arange(len(table[COLUMNS[0]]))"
    if framing.time:
        steps = f"steps_of(series, {literal(framing.time)}, {table[framing.time].type}s)"
    return [*lines, f"steps = {steps}"]


def _forecast(pipeline: Pipeline) -> list[str]:
    lines = [*series_lines(pipeline), "return estimates(windows(table, steps))[COLUMNS[0]]"]
    report = [
        "table = read_csv(path)",
        'longer = {name: [*cells, ""] for name, cells in table.items()}',
        'write_csv(longer, {"prediction": forecasts(table)})',
    ]
    purpose = "For each row the forecast from the rows before it, and last the next value."
    return [
        function("predict(series)", "The next value.", ["return float(forecasts(series)[-1])"]),
        function("forecasts(series)", purpose, lines),
        function("report(path)", "", report),
    ]


def _text(pipeline: Pipeline) -> list[str]:
    complete = [
        "seen, random = context(beginning), np.random.default_rng(seed)",
        f"labels = CLASSES[{literal(pipeline.targets[0])}]",
        "for _ in range(count):",
        "    chances = np.maximum(next_chances(seen), 1e-12)",
        "    noise = temperature * random.gumbel(size=len(labels))",
        "    seen.append(labels[(np.log(chances) + noise).argmax()])",
        'return "".join(map(character_of, seen[len(seen) - count :]))',
    ]
    texts = "[beginnings] if isinstance(beginnings, str) else beginnings"
    report = ['sys.stdout.reconfigure(encoding="utf-8")', "print(beginning + complete(beginning))"]
    return [
        function(
            "complete(beginning, count=100, temperature=0.5, seed=0)",
            "What follows. At a temperature of 0 it takes the likeliest character each time.",
            complete,
        ),
        function(
            "predict(beginnings)",
            "For each text, the likeliest next character.",
            [f"texts = {texts}", "return [complete(text, 1, temperature=0) for text in texts]"],
        ),
        function(
            "predict_proba(beginnings)",
            "(texts, characters), in the order of CLASSES.",
            [f"texts = {texts}", "return np.array([next_chances(context(x)) for x in texts])"],
        ),
        function("report(beginning)", "", report),
    ]
