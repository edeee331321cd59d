"""The pages for sequences, and for any network that carries something from step to step."""

from ....engine.analysis.sequences.unrolled import remembers
from ....engine.project.project import Project
from ..page import Page


def has_sequences(project: Project) -> bool:
    return project.data.subject == "sequences"


STATES = Page(
    "stage",
    "Sequence",
    "One sequence, and what each unit makes of it.",
    has_sequences,
    "unrolled.states:StatesView",
)
UNROLLED = Page(
    "tab",
    "Unrolled",
    "The network once for each step, and how far back the gradient reaches.",
    remembers,
    "unrolled.view:UnrolledView",
)
PAGES = [
    Page("side", "Sequences", "The data's settings.", has_sequences, "unrolled.side:SequenceData"),
    STATES,
    UNROLLED,
]
