"""A generator against a discriminator."""

from ....engine.project.project import Project
from ..page import Page


def _imitates(project: Project) -> bool:
    return project.data.subject == "adversaries"


PAGES = [
    Page(
        "stage",
        "Generated pictures",
        "What the generator makes, beside real pictures.",
        lambda project: _imitates(project) and project.data.preparation.extent,
        "adversaries.gallery:GalleryView",
    ),
    Page(
        "stage",
        "Real and generated",
        "Both over the discriminator's map.",
        _imitates,
        "adversaries.points:PointsView",
    ),
    Page("side", "Adversaries", "What the generator imitates.", _imitates, "adversaries.side:Side"),
]
