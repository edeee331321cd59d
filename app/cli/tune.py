"""neuroloom tune"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any, get_args

from ...engine.analysis.scoring.assessment import Assessment
from ...engine.basics import Refusal, counted
from ...engine.data.splits import Part
from ...engine.data.windows import Framing
from ...engine.project.edits import repeatable
from ...engine.project.model import Model
from ...engine.project.project import Project
from ...engine.search.plan import USUAL_TRIALS, Method, Plan, Ranking, good_plan
from ...engine.search.search import Search, Trial, Verdict
from ...engine.search.space import VARIABLES, Listed, Space, parse
from ..text import metric, metric_title
from . import scores, train_options
from .options import number, whole_number
from .output import note, print_json, print_table, progress_bar
from .saving import Destination
from .starting import starting_model
from .subjects import assessed, subject_of

MOST_TRIALS_SHOWN = 10
# Without a method or a budget, lists of values with at most so many combinations are all tried.
LARGEST_USUAL_GRID = 100


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the search").add_argument
    add(
        "--vary",
        action="append",
        default=[],
        metavar="SETTING=VALUES",
        help="VALUES is a/b/c, LOW..HIGH, or LOW..HIGH:N for N values; may be repeated. Without "
        f"it, a good network is looked for. SETTING is one of {', '.join(VARIABLES)}",
    )
    add("--method", choices=get_args(Method), help="auto learns from the trials so far")
    add("--trials", type=whole_number, metavar="N", help=f"{USUAL_TRIALS}, or a whole grid")
    add("--minutes", type=number, help="end the search after so long")
    add("--folds", type=whole_number, metavar="N", help="1 judges on the validation rows")
    add("--rank", choices=get_args(Ranking), help="by accuracy or R², or by the Brier score")
    add("--workers", type=whole_number, metavar="N", help="processes; one for each core")
    add("--scheduler", metavar="ADDRESS", help="send the rows to a dask cluster, and train there")
    train_options.add_arguments(parser)


def run(arguments: Namespace) -> None:
    space = _space(arguments.vary)
    for name in ("trials", "minutes", "folds", "workers"):
        if (value := getattr(arguments, name)) is not None and value <= 0:
            raise Refusal(f"--{name} must be above 0.")
    out = Destination.checked(arguments, arguments.data) if arguments.out else None
    start = starting_model(arguments)
    project = repeatable(start.project, start.run)
    if out:
        out.keeps_rows(project.data)  # To refuse before the work.
    search = Search(project, _plan(project, space, arguments))
    note(*subject_of(project).notes(project.data))
    if project.data.recipe.window and (framing := Framing.of(project.data)).form != "values":
        note(f"The R² of the trials and of the verdict is that of “{framing.target}”.")
    _search(search, arguments)
    if not (best := search.best):
        raise Refusal(search.notes()[0])
    note(*search.notes())
    with progress_bar("Training the best") as progress:
        model = search.model(best, progress)
    if model.run.ending == "diverged":
        raise Refusal(f"The best trial ({best.label}) diverged on all rows. Try lower rates.")
    verdict, assessment = search.verdict(best, model), _assessment(model, arguments)
    saved = out.save(model) if out else ""
    if arguments.json:
        print_json(_report(search) | _winner(model, verdict, assessment))
        return
    _print_trials(search)
    print(f"\nBest: {best.label}")
    if gain := search.gain():
        print(gain)
    if assessment:
        scores.print_assessment(replace(assessment, source=verdict.source))
    else:
        print(f"{metric_title(verdict.name)} {metric(verdict.name, verdict.score)}")
        print(verdict.source)
    if saved:
        print(f"\n{saved}")


def _space(texts: list[str]) -> Space:
    """A setting without values takes its usual ones."""
    pairs = [text.partition("=") for text in texts]
    for name, equals, values in pairs:
        if equals and not values.strip():
            raise Refusal(f"--vary {name}= needs values, as a/b/c or LOW..HIGH.")
    return Space(tuple(parse(name, values) for name, _, values in pairs))


def _plan(project: Project, space: Space, arguments: Namespace) -> Plan:
    if space.axes:
        few = space.count <= (arguments.trials or LARGEST_USUAL_GRID)
        listed = all(isinstance(axis, Listed) for axis in space.axes)
        plan = Plan(space, "grid" if few and listed else "auto")
    else:
        plan = good_plan(project, minutes=0 if arguments.trials else 1)
        plan = replace(plan, space=_without_the_given(plan.space, arguments))
    names = "method", "trials", "minutes", "folds", "workers", "scheduler"
    given = {name: getattr(arguments, name) for name in names} | {"ranking": arguments.rank}
    changes = {name: value for name, value in given.items() if value is not None}
    return replace(plan, seed=project.settings.seed, **changes)


def _without_the_given(space: Space, arguments: Namespace) -> Space:
    """What an option has settled is not varied unasked."""
    options = {"depth": "hidden", "width": "hidden"}
    fields = (options.get(x.variable.name, x.variable.setting.name) for x in space.axes)
    free = (getattr(arguments, field, None) is None for field in fields)
    axes = [axis for axis, is_free in zip(space.axes, free, strict=True) if is_free]
    return Space(tuple(x for x in axes if arguments.hidden != [] or not x.variable.of_layers))


def _search(search: Search, arguments: Namespace) -> None:
    """Hours of trials are not lost to Ctrl+C, nor to a cluster that fails."""
    try:
        with progress_bar("Searching") as progress:
            search.run(progress)
    except (KeyboardInterrupt, Refusal):
        if search.best:
            note("The search was cut short. These are the trials so far; no model is saved.")
            print_json(_report(search)) if arguments.json else _print_trials(search)
        raise


def _assessment(model: Model, arguments: Namespace) -> Assessment | None:
    """Cross-validating the winner would use the rows that chose it."""
    if arguments.no_assess or not model.project.data.count(Part.TEST):
        return None
    return assessed(model)


def _as_json(trial: Trial) -> dict[str, Any]:
    def plain(name: str, value: object) -> object:
        return VARIABLES[name].text(value) if isinstance(value, tuple) else value

    return {
        "number": trial.number,
        "settings": {name: plain(name, value) for name, value in trial.choice.items()},
        "epochs": trial.epochs,
        "score": trial.score,
        "error": trial.error,
        "stopped": trial.stopped,
        "failure": trial.failure or None,
    }


def _report(search: Search) -> dict[str, Any]:
    return {
        "trials": [_as_json(trial) for trial in search.trials],
        "best": _as_json(best) if (best := search.best) else None,
        "method": search.plan.method,
        "metric": search.project.readout.score_name,
        "ranked_by": search.plan.ranking,
        "judged_on": search.judged_on,
        "seconds": search.seconds,
    }


def _winner(model: Model, verdict: Verdict, assessment: Assessment | None) -> dict[str, Any]:
    return {
        "verdict": verdict,
        "parameters": model.project.network.parameter_count(),
        **subject_of(model.project).scores(model),
        "assessment": scores.as_json(assessment) if assessment else None,
    }


def _print_trials(search: Search) -> None:
    ranked, name = search.ranked, search.project.readout.score_name
    variables = [axis.variable for axis in search.plan.space.axes]
    print(
        f"{counted(len(ranked), 'trial')} in {search.seconds:.1f} s, judged on {search.judged_on}."
    )
    rows = [["Trial", metric_title(name), "Error", "Epochs", *(each.title for each in variables)]]
    complete = [trial for trial in ranked if trial.complete]
    for place, trial in enumerate(complete):
        if place < MOST_TRIALS_SHOWN or not trial.choice:
            figures = metric(name, trial.score or 0), trial.error_text, f"{trial.epochs:,}"
            values = (x.shown(trial.choice[x.name]) if trial.choice else "as is" for x in variables)
            rows.append([str(trial.number), *figures, *values])
    print()
    print_table(rows, ">")
    remarks = [trial.remark for trial in ranked if trial.remark]
    for remark in list(dict.fromkeys(remarks))[:MOST_TRIALS_SHOWN]:
        print(f"{counted(remarks.count(remark), 'other trial')}: {remark}")
