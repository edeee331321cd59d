"""What a search can vary, as the `setting()` declarations give it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from msgspec import inspect

from ..basics import Refusal, listed
from ..kinds import Setting, settings_of
from ..layers.base import MOST_UNITS
from ..layers.dense import Dense
from ..network.edits import MOST_LAYERS
from ..training.penalties import L1
from ..training.settings import Settings

# A kind is its key, and hidden layers are their sizes.
Plain: TypeAlias = float | int | bool | str | tuple[int, ...]

ARCHITECTURE = ("hidden", "depth", "width")
_YES_OR_NO = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
# Where the command line has another name than the field.
_NAMES = {"optimiser": "optimizer", "normalised": "batch-norm"}
# A time limit would make a trial's result depend on the machine's load.
_LEFT_OUT = ("minutes", "precision", "frozen", "tie", "outputs")
_USUAL = {
    "hidden": "none/4/8/8,8/16,16/8,8,8",
    "depth": "1/2/3/4",
    "width": "2/4/8/16/32",
    "activation": "tanh/relu/sigmoid/gelu",
    "dropout": "0/0.1/0.25/0.5",
    "learning-rate": "0.001/0.003/0.01/0.03/0.1",
    "optimizer": "sgd/momentum/rmsprop/adam",
    "batch-size": "10/32/100/0",
    "l1": "0/0.0001/0.001/0.01",
    "l2": "0/0.0001/0.001/0.01/0.1",
    "seed": "0/1/2/3/4/5/6/7",
    "epochs": "30/100/300",
    "patience": "10/30/100",
    "clip": "0/0.1/1/10",
    "goal": "0.01/0.03/0.1",
    "beta-2": "0.9/0.99/0.999",
}


def _squeezed(name: str) -> str:
    return re.sub(r"[-_ ]", "", name.lower())


@dataclass(frozen=True)
class Variable:
    name: str  # As on the command line.
    setting: Setting
    of_layers: bool = False  # Whether it belongs to each hidden layer.
    parent: str = ""  # For a setting of some kinds, the variable that chooses the kind.

    @property
    def title(self) -> str:
        return self.setting.title

    @property
    def help(self) -> str:
        return self.setting.help

    @property
    def numeric(self) -> bool:
        """Whether it takes a range."""
        return isinstance(self.setting.type, inspect.IntType | inspect.FloatType)

    @property
    def whole(self) -> bool:
        return isinstance(self.setting.type, inspect.IntType)

    @property
    def kinds(self) -> dict[str, Any]:
        """By key, if it chooses among kinds."""
        return {each.cls.key(): each.cls for each in getattr(self.setting.type, "types", ())}

    @property
    def options(self) -> tuple[Plain, ...]:
        """All values, if it is a choice among a few."""
        if isinstance(self.setting.type, inspect.BoolType):
            return False, True
        return (*self.kinds, *getattr(self.setting.type, "values", ()))

    @property
    def usual(self) -> str:
        """Values worth trying, as they would be typed."""
        if self.name in _USUAL or self.options:
            return _USUAL.get(self.name) or "/".join(map(self.text, self.options))
        if self.whole or self.setting.ladder:
            return "10/50/200" if self.whole else "0.001/0.01/0.1/1"
        return "0.1/0.5/0.9"

    def text(self, value: Plain) -> str:
        """As it would be typed."""
        if isinstance(value, tuple):
            return ",".join(map(str, value)) or "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        return f"{value:.6g}" if isinstance(value, float) else str(value)

    def shown(self, value: Plain) -> str:
        """As it reads best."""
        if isinstance(value, tuple):
            return "-".join(map(str, value)) or "none"
        return str(self.kinds[value].title) if value in self.kinds else self.text(value)

    def read(self, text: str) -> Plain:
        """One value. It is refused if it lies outside the declared range."""
        if self.numeric:
            return _number(text, self.setting)
        if self.name == "hidden":
            sizes = () if text.lower() == "none" else re.split(r"[-,x\s]+", text)
            return tuple(int(_number(size, VARIABLES["width"].setting)) for size in sizes)
        known: dict[str, Plain] = {_squeezed(str(each)): each for each in self.options}
        if isinstance(self.setting.type, inspect.BoolType):
            known |= _YES_OR_NO
        if _squeezed(text) not in known:
            names = [self.text(each) for each in self.options]
            raise Refusal(f"{self.title}: “{text}” is not one of {listed(names, len(names))}.")
        return known[_squeezed(text)]


def _number(text: str, setting: Setting) -> float:
    whole, plain = isinstance(setting.type, inspect.IntType), text.replace("−", "-")
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", plain):
        if not whole:
            both = " or ".join(plain.replace(",", mark) for mark in ("", "."))
            raise Refusal(f"{setting.title}: “{text}” can be read in two ways. Write {both}.")
        plain = plain.replace(",", "")
    hint = " Put / between values." if re.search(r"[,;\s]", text) else ""
    try:
        value = float(plain.replace(",", "."))
    except ValueError:
        raise Refusal(f"{setting.title}: “{text}” is not a number.{hint}") from None
    tests = {"ge": value.__ge__, "gt": value.__gt__, "le": value.__le__, "lt": value.__lt__}
    limits = ((test, getattr(setting.type, key)) for key, test in tests.items())
    within = all(test(limit) for test, limit in limits if limit is not None)
    if not within or (whole and ("," in plain or not value.is_integer())):
        raise Refusal(f"{setting.title} must be {setting.range_in_words()}, not “{text}”.{hint}")
    return int(value) if whole else value


def _declared() -> Iterator[Variable]:
    def own(name: str, title: str, help: str, type: inspect.Type) -> Variable:
        return Variable(name, Setting(name, title, help, type, False))

    words = "The units in each hidden layer, such as 64,32, or none."
    yield own("hidden", "Hidden layers", words, inspect.AnyType())
    depths, widths = inspect.IntType(ge=0, le=MOST_LAYERS - 2), inspect.IntType(ge=1, le=MOST_UNITS)
    yield own("depth", "Depth", "The number of hidden layers.", depths)
    yield own("width", "Width", "The number of units in each hidden layer.", widths)
    fields = [
        Variable(_NAMES.get(each.name, each.name.replace("_", "-")), each, owner is Dense)
        for owner in (Settings, Dense)
        for each in settings_of(owner)
    ]
    yield from fields
    for name, words in (("l1", "Σ |w|"), ("l2", "½ Σ w²")):
        help = f"The strength of the penalty on {words}; 0 turns it off."
        yield Variable(name, replace(settings_of(L1)[0], name=name, title=name.upper(), help=help))
    for field in fields:
        for each in (each for kind in field.kinds.values() for each in settings_of(kind)):
            yield Variable(each.title.lower().replace(" ", "-"), each, field.of_layers, field.name)


VARIABLES = {each.name: each for each in _declared() if each.setting.name not in _LEFT_OUT}


def variable(name: str) -> Variable:
    """Case, dashes and the spelling of “optimiser” do not matter."""
    known = {_squeezed(each.title): each for each in VARIABLES.values()}
    known |= {_squeezed(each.name): each for each in VARIABLES.values()}
    if _squeezed(name) not in known:
        raise Refusal(f"“{name}” cannot be varied. Choose among {', '.join(VARIABLES)}.")
    return known[_squeezed(name)]
