"""A series and its forecast."""

from ....engine.project.project import Project
from ..page import Page


def applies(project: Project) -> bool:
    return project.data.subject == "forecast"


PAGES = [
    Page(
        "stage",
        "Forecast",
        "The forecast against the target, over time.",
        applies,
        "forecasts.stage:ForecastStage",
    ),
    Page(
        "side",
        "Series",
        "The series, its windows and its split.",
        applies,
        "forecasts.side:ForecastSide",
    ),
]
