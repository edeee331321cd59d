"""The views of networks that classify or restore pictures."""

from ....engine.analysis.pictures.strokes import takes_digits
from ....engine.project.project import Project
from ..page import Page


def judges(project: Project) -> bool:
    return project.data.subject == "pictures"


def restores(project: Project) -> bool:
    return project.data.subject == "restoring"


def sees(project: Project) -> bool:
    return judges(project) or restores(project)


PAGES: list[Page] = [
    Page("stage", "Picture", "One picture and its output.", judges, "pictures.stage:Stage"),
    Page("stage", "Restoring", "Pictures, restored.", restores, "pictures.stage:Restorations"),
    Page(
        "tab",
        "Features",
        "Each layer as pictures: weights, kernels and feature maps.",
        sees,
        "pictures.features:FeaturesView",
    ),
    Page(
        "tab",
        "Kernel",
        "A kernel slides over the picture, with its arithmetic. Type your own.",
        sees,
        "pictures.kernel:KernelView",
    ),
    Page(
        "tab",
        "Mistakes",
        "The held-out pictures about which the network is most wrong.",
        lambda project: judges(project) and project.data.table.rows,
        "pictures.mistakes:MistakesView",
    ),
    Page(
        "tab",
        "Draw",
        "Draw a digit, and see what the network makes of it.",
        lambda project: judges(project) and takes_digits(project.data),
        "pictures.pads:DrawView",
    ),
    Page(
        "tab",
        "Latent",
        "Where the narrowest layer puts each picture, and what any point there decodes to.",
        lambda project: restores(project) and project.data.table.rows,
        "pictures.latent:LatentView",
    ),
    Page(
        "tab",
        "Erase",
        "Erase a part of a picture, and watch the network fill it in.",
        lambda project: restores(project) and project.data.table.rows,
        "pictures.pads:EraseView",
    ),
]
