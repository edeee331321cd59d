"""What `train` and `tune` do differently for each kind of data."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ....engine.analysis.scoring.assessment import Assessment
from ....engine.analysis.scoring.evaluation import assess
from ....engine.basics import Progress, Refusal
from ....engine.data.dataset import Dataset
from ....engine.project.model import Model
from ....engine.project.project import Project
from ....engine.project.subjects.pictures import picture_notes
from .. import pictures
from ..options import refuse_options
from ..output import note, progress_bar
from . import adversaries, agents, forecasts, sequences, tables, texts

COLUMNS = ("target", "task", "class_weights", "formula")
INPUTS = ("ignore", "include", "split", "time_column", "scaling")
SHARES, WINDOW = ("validation", "test"), ("window", "learn_from")


@dataclass(frozen=True)
class Subject:
    name: str
    project_for: Callable[[Project | None, Namespace], Project]  # With the data that is asked for.
    refused: tuple[str, ...] = WINDOW  # Options that would do nothing.
    notes: Callable[[Dataset], list[str]] = Dataset.notes
    scores: Callable[[Model], dict[str, dict[str, float]]] = Model.scores  # By part.
    assessment: Callable[[Model, Progress], Assessment | None] = assess
    # Further keys for the JSON, and the same in a sentence.
    findings: Callable[[Model], tuple[dict[str, Any], str]] = lambda _: ({}, "")


def _unassessed(model: Model, progress: Progress) -> None:
    """There is no one answer for each held-out row."""


SUBJECTS = {
    "table": Subject("a table without --forecast", tables.project_for),
    "pictures": Subject("pictures", pictures.project_for, notes=picture_notes),
    "restoring": Subject(
        "pictures", pictures.project_for, notes=picture_notes, assessment=_unassessed
    ),
    "sequences": Subject(
        "generated sequences", sequences.project_for, ("data", *COLUMNS, *INPUTS, *WINDOW)
    ),
    "forecast": Subject(
        "a forecast",
        forecasts.project_for,
        COLUMNS,
        forecasts.notes,
        forecasts.scores,
        forecasts.assessment,
    ),
    "text": Subject(
        "a text",
        texts.project_for,
        (*COLUMNS, *INPUTS, "learn_from"),
        assessment=_unassessed,
        findings=texts.findings,
    ),
    "adversaries": Subject(
        "a generator and its discriminator",
        adversaries.project_for,
        ("class_weights", "formula", "split", "time_column", "scaling", "hidden", *SHARES, *WINDOW),
        adversaries.notes,
        adversaries.scores,
        _unassessed,
        adversaries.findings,
    ),
    "agent": Subject(
        "an agent, which learns from its world",
        agents.project_for,
        ("data", *COLUMNS, *INPUTS, *SHARES, *WINDOW),
        lambda _: [],
        agents.scores,
        _unassessed,
        agents.findings,
    ),
}


def subject_of(project: Project) -> Subject:
    return SUBJECTS[project.data.subject]


def assessed(model: Model) -> Assessment | None:
    """A score that cannot be had must not cost the model."""
    try:
        with progress_bar("Scoring") as progress:
            assessment = subject_of(model.project).assessment(model, progress)
    except Refusal as refusal:
        note(str(refusal))
        return None
    note(*(assessment.notes if assessment else ()))
    return assessment


def subject_to_train(before: Project | None, arguments: Namespace) -> Subject:
    """The one that an option asks for, else the project's, else that of the data."""
    flags = {
        "forecast": arguments.forecast,
        "text": arguments.text,
        "adversaries": arguments.imitate,
    }
    name = next((name for name, flag in flags.items() if flag), before and before.data.subject)
    if name in (None, "table", "pictures", "restoring"):
        name = "pictures" if pictures.applies(before, arguments) else "table"
    subject = SUBJECTS[str(name)]
    refuse_options(arguments, subject.refused, subject.name)
    if arguments.picture_size and (not arguments.data or name not in ("pictures", "adversaries")):
        raise Refusal("--picture-size applies to the pictures that --data names.")
    if before and name in flags and before.data.subject != name:
        note("The project's network is for another task, so a proposed one takes its place.")
    return subject
