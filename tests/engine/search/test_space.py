from itertools import islice

import pytest
from support.training import clouds, project

from neuroloom.engine import Refusal, load
from neuroloom.engine.ops.activations import Relu, Sigmoid
from neuroloom.engine.search.samplers import Automatic, Random
from neuroloom.engine.search.space import VARIABLES, Space, applied, label, parse, present
from neuroloom.engine.training.optimisers import Adam, Momentum, Nesterov
from neuroloom.engine.training.penalties import L2


def values(name, text):
    axis = parse(name, text)
    return [axis.value(i) for i in range(axis.count)]


@pytest.mark.parametrize("name", VARIABLES)
def test_every_usual_value_can_be_applied_and_read_back(name):
    start = project(clouds())
    assert VARIABLES[name].title and VARIABLES[name].help
    for value in values(name, ""):
        assert present(applied(start, {name: value}), name) == value


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("learning-rate", "0,01 / 0.1/1e-3/0.1", [0.01, 0.1, 0.001]),
        ("Learning_Rate", "0.0001..1", [0.0001, 0.001, 0.01, 0.1, 1]),
        ("l2", "0..0,1:6", [0, 1e-5, 1e-4, 1e-3, 0.01, 0.1]),
        ("dropout", "0..0.5:3", [0, 0.25, 0.5]),
        ("depth", "0..3", [0, 1, 2, 3]),
        ("width", "2..32:5", [2, 4, 8, 16, 32]),
        ("batch-size", "1,000/0", [1000, 0]),
        ("hidden", "none/8/64,32", [(), (8,), (64, 32)]),
        ("optimiser", "SGD/adam", ["sgd", "adam"]),
        ("activation", "leaky-relu", ["leaky_relu"]),
        ("batch-norm", "off/yes", [False, True]),
    ],
)
def test_values(name, text, expected):
    assert values(name, text) == expected


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("colour", "1", "cannot be varied"),
        ("learning-rate", "0.1,0.2", "Put / between"),
        ("learning-rate", "1,000", "two ways"),
        ("learning-rate", "0..1", "above 0"),
        ("learning-rate", "nan", "above 0"),
        ("learning-rate", "1..0.1", "lower end comes first"),
        ("learning-rate", "0.1..", "LOW..HIGH"),
        ("learning-rate", "0.1...1", "LOW..HIGH"),
        ("learning-rate", "0.1//1", "missing"),
        ("batch-size", "16,32", "whole number"),
        ("hidden", "8..64", "width and depth"),
        ("hidden", "8,0", "at least 1"),
        ("optimizer", "best", "not one of"),
    ],
)
def test_refusals(name, text, words):
    with pytest.raises(Refusal, match=words):
        parse(name, text)


def test_axes_that_would_undo_each_other_are_refused():
    for texts in {"hidden": "", "depth": ""}, {"rate": "", "learning_rate": ""}:
        with pytest.raises(Refusal, match=r"either|twice"):
            Space.of(**texts)
    with pytest.raises(Refusal, match="has none"):
        Space.of(dropout="").check(project(clouds(), sizes=()))


def test_a_drawn_graph_stays_unless_the_layers_are_varied():
    moons = load("example:moons").project
    kept = applied(moons, {"activation": "relu", "width": 3, "l2": 0.01})
    assert kept.network.links == moons.network.links and kept.settings.penalty == L2(0.01)
    assert {(x.size, x.activation) for x in kept.network.hidden} == {(3, Relu())}
    assert present(applied(moons, {"depth": 3, "width": 5}), "hidden") == (5, 5, 5)


def test_a_setting_brings_its_kind_unless_another_is_chosen():
    def optimiser(**choice):
        return applied(project(clouds()), {"momentum": 0.5, **choice}).settings.optimiser

    assert optimiser() == Momentum(0.5)
    assert optimiser(optimizer="nesterov") == Nesterov(0.5)
    assert optimiser(optimizer="adam") == Adam()


def test_a_threshold_unit_is_smoothed_for_an_optimiser():
    chosen = applied(load("example:four-inputs").project, {"optimizer": "adam"})
    assert not chosen.obstacle and chosen.network.output.activation == Sigmoid()


def test_label():
    choice = {"learning-rate": 0.03, "activation": "relu", "hidden": (8, 8)}
    assert label(choice) == "Rate 0.03 · ReLU · Hidden layers 8-8"


def test_large_grids_are_never_built():
    course = Space.of(
        activation="linear/sigmoid/tanh/relu/elu/gelu",
        hidden="2/4/8/4,4/8,8/8,8,8",
        l1="0..0.1:101",
        l2="0..0.1:101",
    )
    assert course.count == 367_236 and len(set(values("l1", "0..0.1:101"))) == 101
    vast = Space.of(seed="1..100000", epochs="1..100000", patience="1..100000")
    assert vast.count == 10**15 and set(vast.choice(10**15 - 1).values()) == {100_000}
    for space in course, vast:
        drawn = islice(iter(Random(space, 0).ask, None), 2000)
        assert len({tuple(choice.values()) for choice in drawn}) == 2000


@pytest.mark.parametrize("kind", [Random, Automatic])
def test_a_small_space_is_exhausted_without_a_repeat(kind):
    space = Space.of(width="1..12", activation="tanh/relu")
    sampler, found = kind(space, 0), []
    while choice := sampler.ask():
        found.append(tuple(choice.values()))
        sampler.tell(choice, choice["width"])
    assert sorted(found) == sorted(tuple(choice.values()) for choice in space.grid())


def test_automatic_choices_close_in_on_the_best():
    sampler, rates = Automatic(Space.of(rate="0.000001..1"), 0), []
    for _ in range(40):
        rates.append((choice := sampler.ask())["learning-rate"])
        sampler.tell(choice, max(rates[-1] / 0.01, 0.01 / rates[-1]))
    # By chance, a third would lie within a decade.
    assert sum(0.001 < rate < 0.1 for rate in rates[20:]) >= 12
