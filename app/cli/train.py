"""neuroloom train"""

import time
from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np

from ...engine.analysis.scoring.assessment import Assessment
from ...engine.basics import Refusal, counted
from ...engine.data.splits import Part
from ...engine.project.edits import with_settings
from ...engine.project.model import USUAL_EPOCHS, Model
from ...engine.training.rules import Rule
from . import scores, train_options
from .options import number
from .output import note, print_json, print_table, progress_bar
from .saving import Destination
from .starting import starting_model
from .subjects import assessed, subject_of


def add_arguments(parser: ArgumentParser) -> None:
    train_options.add_arguments(parser)
    parser.add_argument("--minutes", type=number, help="stop training after so long")


def run(arguments: Namespace) -> None:
    out = Destination.checked(arguments, arguments.data) if arguments.out else None
    start = starting_model(arguments)
    if arguments.minutes is not None:
        start = Model(with_settings(start.project, minutes=arguments.minutes), start.run)
    project = start.project
    if out:
        out.keeps_rows(project.data)  # To refuse before the work.
    if project.obstacle:
        raise Refusal(project.obstacle)
    subject = subject_of(project)
    note(*subject.notes(project.data), *(problem.text for problem in project.problems))
    model, seconds = _trained(start)
    _warn_of_the_rate(model, start, arguments)
    assessment = None if arguments.no_assess else _assessment(model)
    findings, sentence = subject.findings(model)
    report = _report(model, model.run.epoch - start.run.epoch, seconds, assessment)
    saved = out.save(model) if out else ""
    if arguments.json:
        print_json(report | findings)
        return
    _print_report(model, report, assessment)
    if sentence:
        print(f"\n{sentence}")
    if saved:
        print(f"\n{saved}")


def _trained(start: Model) -> tuple[Model, float]:
    settings, limited = start.project.settings, start.project
    if not (settings.epochs or settings.minutes):
        limited = with_settings(limited, epochs=USUAL_EPOCHS)
    with progress_bar("Training") as progress:
        began = time.perf_counter()
        run = Model(limited, start.run).trained(progress).run
        return Model(start.project, run), time.perf_counter() - began


def _warn_of_the_rate(model: Model, start: Model, arguments: Namespace) -> None:
    lower = f"--learning-rate {model.project.settings.safer_rate:g}"
    if model.run.ending == "diverged":
        if arguments.out and arguments.out.exists() and arguments.out.stat().st_size:
            raise Refusal(
                f"Training diverged, so “{arguments.out}” is left as it was; try a lower rate, "
                f"such as {lower}."
            )
        kept = f"{'saved' if arguments.out else 'scored'} are"
        pairs = ((x, start.run.weights[name]) for name, x in model.run.weights.items())
        if all(np.allclose(*pair, rtol=1e-6) for pair in pairs):  # Training rounds to float32.
            kept += " the starting ones" + ", which are untrained" * (not start.run.learned)
        else:
            kept += f" those of epoch {model.run.kept_epoch:,}"
        note(f"Training diverged, so the weights {kept}. Try a lower rate, such as {lower}.")
    elif model.run.epoch and not (start.run.learned or model.run.kept_epoch):
        note(f"No epoch did better than the starting weights. Try a lower rate, such as {lower}.")


def _assessment(model: Model) -> Assessment | None:
    data = model.project.data
    if model.run.ending == "diverged" or not (data.recipe.validation or data.count(Part.TEST)):
        return None
    return assessed(model)


def _report(
    model: Model, epochs: int, seconds: float, assessment: Assessment | None
) -> dict[str, Any]:
    by_rule = isinstance(model.project.settings.optimiser, Rule)
    return {
        "epochs": epochs,
        "seconds": seconds,
        "parameters": model.project.network.parameter_count(),
        "train": None,
        "validation": None,
        **subject_of(model.project).scores(model),
        "ending": model.run.ending,
        "kept_epoch": model.run.kept_epoch,
        **({"updates": model.run.updates} if by_rule else {}),
        "assessment": scores.as_json(assessment) if assessment else None,
    }


def _print_report(model: Model, report: dict[str, Any], assessment: Assessment | None) -> None:
    if assessment:
        scores.print_assessment(assessment)
        print()
    network = model.project.network
    sizes = "-".join(str(layer.size) for layer in network.in_order())
    sizes = sizes if network.simple else "the network"
    epoch = "episode" if model.project.data.origin.world else "epoch"
    print(
        f"Trained {sizes} ({counted(report['parameters'], 'parameter')}) for "
        f"{counted(report['epochs'], epoch)} in {report['seconds']:.2f} s."
    )
    if "updates" in report and model.run.ending not in ("converged", "cycling"):
        print(f"The rule made {counted(report['updates'], 'update')}.")
    print(model.run.outcome())
    if model.project.data.origin.world:  # It has no rows to score.
        return
    print()
    rows = [["", "Rows", *map(scores.title, report["train"])]]
    for part, scored in model.scored_rows().items():
        if not (found := report.get(part)):
            continue
        rows.append(
            [part.capitalize(), f"{len(scored):,}", *map(scores.shown, found, found.values())]
        )
    print_table(rows, "<>")
