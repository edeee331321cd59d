"""A text and its completion."""

from ....engine.project.project import Project
from ..page import Page


def applies(project: Project) -> bool:
    return project.data.subject == "text"


PAGES = [
    Page("stage", "Sentence", "Completes a sentence of yours.", applies, "texts.stage:TextStage"),
    Page("side", "Text", "The text, its rows and its split.", applies, "texts.side:TextSide"),
]
