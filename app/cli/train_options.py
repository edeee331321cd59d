"""The options of `train`, and the changes of recipe and settings that they stand for."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from ...engine.basics import Refusal
from ...engine.data.dataset import Dataset
from ...engine.data.formula import Formula
from ...engine.data.recipe import Recipe, Scaling, TaskName
from ...engine.data.table import Table
from ...engine.data.windows import Form
from ...engine.kinds import changed, kind_named, kinds
from ...engine.network.edits import configure
from ...engine.ops.activations import Activation
from ...engine.project.edits import with_network
from ...engine.project.learning import with_choices
from ...engine.project.project import Project
from ...engine.training.losses import Loss
from ...engine.training.penalties import Penalty, penalty_of
from ...engine.training.schedules import Schedule
from ...engine.training.settings import Optimiser
from .options import (
    add_json,
    add_picture_size,
    add_reading,
    add_target,
    columns_named,
    number,
    whole_number,
)
from .saving import add_saving

# "-1 to 1" would look like an option.
SCALINGS: dict[str, Scaling] = {
    "standard": "standard",
    "0-to-1": "0 to 1",
    "minus-1-to-1": "-1 to 1",
    "none": "none",
}
SPLITS = {"random": "random", "time": "time order", "row-order": "time order"}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("project", metavar="PROJECT", nargs="?", help="a .nloom file, or example:NAME")
    add("--data", type=Path, help="a table, a text or a folder of pictures to train on")
    add_target(parser)
    add_saving(parser)
    add("--fresh", action="store_true", help="start from fresh weights, not from the saved ones")
    add("--no-assess", action="store_true", help="skip cross-validation and the linear model")
    add_json(parser)
    _add_subjects(parser)
    _add_data(parser.add_argument_group("preparing the data").add_argument)
    _add_learning(parser.add_argument_group("the network and its training").add_argument)
    add_picture_size(parser)
    add_reading(parser)


def _add_subjects(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("other tasks than predicting a row's target")
    task, add = group.add_mutually_exclusive_group().add_argument, group.add_argument
    task("--forecast", metavar="COLUMN", help="forecast this column from its earlier values")
    task("--text", action="store_true", help="learn the next character of a plain text file")
    task("--imitate", action="store_true", help="train a generator of such rows or pictures")
    add("--window", type=whole_number, metavar="N", help="earlier steps or characters to see")
    add("--learn-from", choices=get_args(Form), help="changes and growth can follow a trend")


def _add_data(add: Callable[..., object]) -> None:
    add("--task", choices=get_args(TaskName), help="whether the target is a class or a number")
    add("--ignore", action="append", default=[], metavar="COLUMN", help="leave an input out")
    add("--include", action="append", default=[], metavar="COLUMN", help="use an ignored column")
    add("--formula", action="append", default=[], metavar="NAME=TEXT", help="a computed input")
    add("--class-weights", action=BooleanOptionalAction, help="rare classes count for more")
    add("--scaling", choices=SCALINGS, help="how numbers are brought to a common size")
    add("--validation", type=number, metavar="FRACTION", help="0 trains on every row")
    add("--test", type=number, metavar="FRACTION", help="rows kept for the final score alone")
    add("--split", choices=SPLITS, help="hold out rows at random, the latest, or the last")
    add("--time-column", metavar="COLUMN", help="split in time order by this column")


def _add_learning(add: Callable[..., object]) -> None:
    add("--hidden", type=_sizes, metavar="SIZES", help="hidden layers, as 64,32 or none")
    add("--activation", **_kind_option(Activation))
    add("--optimizer", "--optimiser", dest="optimiser", **_kind_option(Optimiser))
    add("--loss", **_kind_option(Loss))
    add("--learning-rate", type=number, metavar="RATE", help="the size of each step")
    add("--schedule", **_kind_option(Schedule))
    add("--shuffle", action=BooleanOptionalAction, help="take rows in a new order each epoch")
    add("--batch-size", type=whole_number, metavar="N", help="rows for each step; 0 takes all")
    add("--epochs", type=_epochs, metavar="N", help="the most passes over the rows")
    add("--patience", type=whole_number, metavar="N", help="0 turns early stopping off")
    add("--goal", type=number, metavar="LOSS", help="stop at so low a training loss")
    add("--clip", type=number, metavar="LENGTH", help="shorten longer gradients to this")
    add("--dropout", type=number, metavar="SHARE", help="of the units of each hidden layer")
    add("--batch-norm", action=BooleanOptionalAction, help="in each hidden layer")
    add("--l1", type=number, metavar="STRENGTH", help="a penalty on the sum of |weights|")
    add("--l2", type=number, metavar="STRENGTH", help="a penalty on the sum of squared weights")
    add("--seed", type=whole_number, metavar="N", help="fixes weights, order and a new split")


def _kind_option(union: Any) -> dict[str, Any]:
    def named(text: str) -> Any:
        try:
            return kind_named(union, text)
        except Refusal as refusal:
            raise ArgumentTypeError(str(refusal).removesuffix(".")) from None

    return {"type": named, "metavar": "NAME", "help": ", ".join(k.key() for k in kinds(union))}


def _sizes(text: str) -> list[int]:
    if text.strip().lower() == "none":
        return []
    if not (words := text.replace(",", " ").split()):
        raise ArgumentTypeError("give sizes such as 64,32, or none")
    return [whole_number(word) for word in words]


def _epochs(text: str) -> int:
    if (count := whole_number(text)) < 1:
        raise ArgumentTypeError("it takes at least 1 epoch")
    return count


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def chosen_recipe(recipe: Recipe, table: Table, arguments: Namespace) -> Recipe:
    added = {each.name: each for each in (_formula(text, table) for text in arguments.formula)}
    computed = {formula.name: formula for formula in recipe.formulas} | added
    if arguments.class_weights and (arguments.task or recipe.task) != "classification":
        raise Refusal("--class-weights needs classes, and the target is predicted as a number.")

    def named(words: list[str]) -> list[str]:
        return [word if word in computed else columns_named(table, [word])[0] for word in words]

    ignored = named(arguments.ignore)
    inputs = dict.fromkeys((*recipe.inputs, *added, *named(arguments.include)))
    nothing_held_out = arguments.validation == 0 and arguments.test is None
    changes = _given(
        inputs=tuple(name for name in inputs if name not in ignored),
        formulas=tuple(computed.values()),
        task=arguments.task,
        balance=arguments.class_weights,
        scaling=SCALINGS.get(arguments.scaling),
        validation=arguments.validation,
        test=0.0 if nothing_held_out else arguments.test,
        **_split(table, arguments),
        split_seed=arguments.seed if arguments.data else None,
    )
    return changed(recipe, **changes)


def with_chosen_recipe(data: Dataset, arguments: Namespace) -> Dataset:
    recipe = chosen_recipe(data.recipe, data.table, arguments)
    return data if recipe == data.recipe else data.with_recipe(recipe)


def _formula(text: str, table: Table) -> Formula:
    name, equals, rest = text.partition("=")
    return Formula.read(rest, table, name) if equals else Formula.read(text, table)


def _split(table: Table, arguments: Namespace) -> dict[str, str | None]:
    if arguments.time_column is None:
        column = "" if arguments.split == "row-order" else None
        return {"split": SPLITS.get(arguments.split), "time_column": column}
    if arguments.split not in (None, "time"):
        raise Refusal(
            f"--time-column splits in time order, so leave out --split {arguments.split}."
        )
    return {"split": "time order", "time_column": columns_named(table, [arguments.time_column])[0]}


def with_chosen_settings(project: Project, arguments: Namespace) -> Project:
    plain = "learning_rate", "batch_size", "seed", "epochs", "patience", "shuffle", "goal", "clip"
    changes = _given(**{name: getattr(arguments, name) for name in plain})
    if arguments.l1 is not None or arguments.l2 is not None:
        changes["penalty"] = _penalty(arguments.l1 or 0.0, arguments.l2 or 0.0)
    # An optimiser or loss of the project's own kind keeps its settings, such as the momentum.
    for name in ("optimiser", "loss", "schedule"):
        if kind := getattr(arguments, name):
            own = getattr(project.settings, name)
            changes[name] = own if type(own) is type(kind) else kind
    return with_choices(_regularised(project, arguments), **changes)


def _regularised(project: Project, arguments: Namespace) -> Project:
    network = project.network
    changes = _given(dropout=arguments.dropout, normalised=arguments.batch_norm)
    layers = [layer for layer in network.hidden if layer.sized]
    if any(changes.values()) and not layers:
        raise Refusal("--dropout and --batch-norm need a hidden layer.")
    for layer in layers if changes else ():
        own = {name: value for name, value in changes.items() if hasattr(layer, name)}
        network = configure(network, layer.id, **own)
    return with_network(project, network)


def _penalty(l1: float, l2: float) -> Penalty:
    if l1 < 0 or l2 < 0:
        raise Refusal("The penalties --l1 and --l2 must be at least 0.")
    return penalty_of(l1, l2)
