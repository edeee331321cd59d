"""An agent's world, and its settings."""

from ....engine.data.worlds.cartpole import CartPole
from ....engine.data.worlds.grid import Grid
from ....engine.project.project import Project
from ..page import Page


def in_grid(project: Project) -> bool:
    return isinstance(project.data.origin.world, Grid)


def on_cart(project: Project) -> bool:
    return isinstance(project.data.origin.world, CartPole)


PAGES = [
    Page("stage", Grid.title, Grid.help(), in_grid, "agents.grid:GridView"),
    Page("stage", CartPole.title, CartPole.help(), on_cart, "agents.cart:CartView"),
    Page(
        "side",
        "World",
        "Where the agent acts.",
        lambda p: p.data.origin.world,
        "agents.side:WorldSide",
    ),
]
