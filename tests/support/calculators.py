"""Models for the workbook and the web page, each with rows to type in."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from neuroloom.engine import Model, load
from neuroloom.engine.data.dataset import Origin
from neuroloom.engine.data.formula import FUNCTIONS, Formula
from neuroloom.engine.data.readers import ReadOptions
from neuroloom.engine.data.recipe import Order
from neuroloom.engine.data.table import Column, Table
from neuroloom.engine.export.pipeline import Pipeline
from neuroloom.engine.export.sample import Sample, answers
from neuroloom.engine.network import edits
from neuroloom.engine.ops.activations import Linear, Relu, Sigmoid, Step, Tanh
from neuroloom.engine.project.project import Project

from .graphs import ACTIVATIONS, dense, hand_wired, random_graph, random_weights
from .training import dataset, project, table

ODD = ["=1+1", "<b>x</b>", "</script>", 'a"); print("b']
PATTERNS = ["ab", "a*", ">5", "7", "a?", "01", "~a", ".*"]


def with_random_weights(data, network, seed=0):
    drawn, random = Project(network, project(data).settings, data), np.random.default_rng(seed)
    return Model(drawn, replace(drawn.fresh_run(), weights=random_weights(network, random)))


def chain(data, hidden, output=None):
    usual = project(data).network
    activation = output or usual.output.activation
    network = edits.chain(usual.input.units, hidden, usual.output.units, activation)
    return with_random_weights(data, network)


def numbers(seed=0):
    columns = np.random.default_rng(seed).normal(size=(5, 8))
    return dataset(table(**dict(zip(["1", "2", "3", "u", "v"], columns, strict=True))), ("u", "v"))


def graph(draw, seed):
    network = edits.rekeyed(draw(np.random.default_rng(seed)), 1, ["u", "v"], {"1": "u", "2": "v"})
    for layer in network.hidden:
        network = edits.configure(network, layer.id, normalised=seed % 2 == 0)
    return with_random_weights(numbers(seed), network, seed)


@cache
def mixed(output=None):
    """Every kind of column, gaps, two targets with classes, and odd names throughout."""
    random, count = np.random.default_rng(0), 80
    cells = {
        ODD[0]: [None if row % 7 == 0 else row * 3.5 for row in range(count)],
        ODD[1]: [[*ODD, None][row % 5] for row in range(count)],
        ODD[2]: [PATTERNS[row % 8] for row in range(count)],
        "size": random.choice(["small", "medium", "large"], count).tolist(),
        "day": Column("day", "date", random.integers(18_000, 19_000, count) * 1.0),
        "hour": Column("hour", "date", 18_000 + np.arange(count) / 8),
        ODD[3]: random.choice(ODD, count).tolist(),
        "paid": random.choice(["no", "yes"], count).tolist(),
    }
    order = Order("size", ("small", "medium", "large"))
    data = dataset(table(**cells), (ODD[3], "paid"), orders=(order,))
    data = data.with_origin(Origin(ODD[2] + ODD[1], credit=ODD[1]))
    return chain(data, [dense(3, name=name) for name in ODD], output or Sigmoid())


@cache
def coded(literal=False):
    """Its categories can be spelt in many ways. With `literal`, NA is a word in the last."""
    labels = {
        "code": ["007", "12", "1.5", "-3", "1-2", "12E3", "0.0000001", None],
        "word": ["Straße", "Café", "it's", "a b", "Inc.", "<r>&</r>", "m²", None],
        "land": ["DE", "FR", "v1", "?!", "nan2", "inf", "東京", None],
    }
    data = dataset(table(x=[1, None] * 16, **{k: v * 4 for k, v in labels.items()}, y=range(32)))
    options = ReadOptions(literal=("land",) * literal)
    return chain(data.with_origin(Origin("", options=options)), [dense(3)])


# What is typed for the columns of `coded`.
SPELT = [
    ("NA", 7, "STRASSE", "NA"),
    ("n/a", "7", "straße.", "de."),
    ("?", "7.0", "Cafe\u0301", " Fr\xa0"),
    ("none", "+07.", "IT’S", "v1.0"),
    ("-", "1.50", "a\t b", "?!."),
    ("NaN", "−3", "inc", "?"),
    ("N.A.", "1–2", "<R>&</R>", "NaN"),
    ("#N/A", "1.2e+1", "m2", "null"),
    (1, "12000", "N/A", "東京."),
    (2, "1e-7", "NaN", "INF"),
    (3, "7%", "none", " "),
    (4, "7-", "n.a.", "."),
    (5, "0 7", "#N/A", "\u200b"),
    (6, "NA", "?", "Infinity"),
    (7, 1.5, "\\N", "<NA>"),
    (8, "12e3", "7", "NAN2"),
]


def computed():
    texts = [f"{name}({'a, b' if f.nin == 2 else 'a'})" for name, f in FUNCTIONS.items()]
    texts += ["a / b", "a % b", "a ^ b", "-a ^ 2", "+a - (b - -2)", "1 / (a * b)", "min(a / b, 5)"]
    texts += ["max(ln(a), -3)", "abs(" * 70 + "a - b" + ")" * 70, "a % (b % (a % (b % 7)))"]
    texts += ["min(1 + a / b * 100, 5)", "max(-(a / b) / 50, 1)", "tanh(a / b)", "ln(a / b)"]
    own = table(a=[1.5, -2, 3, 0.25, 4], b=[2, 0.5, -1, 3, 7], loss=[1, 2, 3, 4, 9])
    formulas = tuple(Formula.read(text, own) for text in texts)
    data = dataset(own, ("loss",), tuple(texts), formulas=formulas, scaling="none")
    a, b = [1.5, -8.37, 3, 0, None, 2, -3], [2, 1 / 3, 0, 0, 2, None, 2]
    return chain(data, []), table(a=a, b=b)


def tie(step):
    """0.7 + 0.9 meets 1.6, though not in floating point."""
    data = dataset(table(a=[0, 1], b=[1, 1], y=["no", "yes"]), scaling="none", validation=0)
    model = chain(data, [], step)
    link, output = model.project.network.links[0], model.project.network.output
    weights = {link.matrix: np.array([[0.7], [0.9]]), output.bias: np.array([-1.6])}
    return Model(model.project, replace(model.run, weights=weights)), table(a=[1], b=[1])


def sampled(model, count):
    return model, Sample.of(Pipeline(model)).table.take(slice(count))


@cache
def cases():
    """By name, a model and rows."""
    found = {
        f"{draw.__name__}-{seed}": sampled(graph(draw, seed), 1)
        for draw in (random_graph, hand_wired)
        for seed in range(5)
    }
    large = table(**{"1": [0.3, 1e6, -1e12], "2": [-1, -3e5, 5], "3": [0.5, 2, 1e11]})
    for each in ACTIVATIONS:
        # The sine of a huge number is a matter of rounding.
        rows = large.take(slice(2 if each.key() == "sine" else 3))
        found[each.key()] = chain(numbers(), [dense(4, each)]), rows
    for name in ("iris", "cartpole", "gridworld", "gan-ring"):
        found[name] = sampled(load(f"example:{name}").without_rows(), 1)
    for output in (Tanh(), Relu(), Step(), Linear()):
        found[f"classes-by-{output.key()}"] = sampled(mixed(output), 2)
    gaps = Table(tuple(c.with_values([np.nan]) for c in mixed().project.data.table))
    new = gaps.with_columns(*table(**{"size": ["huge"], ODD[2]: ["a"], ODD[1]: ["*"]}))
    return found | {
        "mixed": sampled(mixed(), 8),
        "gaps": (mixed(), gaps),
        "new-labels": (mixed(), new),
        "computed": computed(),
        "tie-fires": tie(Step()),
        "tie-rests": tie(Step(">", "-1/+1")),
    }


def check_answers(model, row, values, labels):
    """`values` are numbers or probabilities, and `labels` the classes or the action chosen."""
    pipeline = Pipeline(model)
    model, (right,) = pipeline.model, answers(pipeline, row)
    assert values == pytest.approx(right, abs=1e-9 * np.abs(right).max())
    if model.project.readout.classifies:
        chosen = zip(model.project.readout.targets, model.predictions(row).answers, strict=True)
        assert labels == [target.classes[int(place)] for target, (place,) in chosen]
    else:
        assert labels == [pipeline.targets[right.argmax()]] * (
            model.project.data.subject == "agent"
        )
