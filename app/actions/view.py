"""The View menu."""

from functools import partial

from ..panels.panes import PANES
from ..panels.views import TABS
from ..parts import Parts
from ..theme import DARK, LIGHT
from .action import Action, Menu


def menu(parts: Parts) -> Menu:
    document, canvas, loss = parts.document, parts.canvas, parts.views.loss

    def dark() -> bool:
        return document.theme is DARK

    def tab(index: int) -> Action:
        show = partial(parts.views.setCurrentIndex, index)
        return Action(
            f"tab-{index}",
            TABS[index],
            show,
            (f"Ctrl+{index + 1}",),
            enabled=lambda: parts.views.judges,
        )

    def pane(title: str) -> Action:
        show, offered = partial(parts.views.show_pane, title), parts.views.panes.offers
        return Action(f"pane-{title.lower()}", title, show, enabled=partial(offered, title))

    weights = [
        Action(f"weights-{index}", each.text(), partial(parts.views.weights.show_tab, index))
        for index, each in enumerate(parts.views.weights.tabs.buttons)
    ]
    return "&View", [
        *map(tab, range(len(TABS))),
        None,
        *map(pane, PANES),
        ("&Weights", [*weights]),
        None,
        Action("zoom-in", "Zoom &in", canvas.zoom_in, ("Ctrl++", "Ctrl+=")),
        Action("zoom-out", "Zoom &out", canvas.zoom_out, ("Ctrl+-",)),
        Action("fit", "&Fit the network", canvas.fit, ("Ctrl+0",)),
        None,
        Action(
            "log",
            "&Logarithmic loss",
            lambda: loss.set_logarithmic(not loss.logarithmic),
            checked=lambda: loss.logarithmic,
        ),
        Action(
            "dark",
            "&Dark theme",
            lambda: document.set_theme(LIGHT if dark() else DARK),
            checked=dark,
        ),
    ]
