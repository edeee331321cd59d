"""The Network menu."""

from functools import partial

from ..canvas import commands as drawing
from ..canvas.palette import PRESETS
from ..parts import Parts
from .action import Action, Menu


def menu(parts: Parts) -> Menu:
    document = parts.document

    def selected() -> int:
        return len(document.selection.layers)

    def tidy() -> None:
        drawing.tidy(document)
        parts.canvas.fit()

    layers = [
        Action(f"add-{index}", preset.title, partial(drawing.add_layer, document, preset.layer))
        for index, preset in enumerate(PRESETS)
    ]
    return "&Network", [
        ("Add a &layer", [*layers]),
        Action(
            "grow", "&Add a unit", partial(drawing.grow, document, 1), ("+", "="), enabled=selected
        ),
        Action(
            "shrink",
            "&Remove a unit",
            partial(drawing.grow, document, -1),
            ("-",),
            enabled=selected,
        ),
        Action(
            "connect",
            "&Connect the selected layers",
            partial(drawing.connect_selected, document),
            ("Ctrl+L",),
            enabled=lambda: selected() == 2,
        ),
        None,
        Action("tidy", "&Tidy the layout", tidy, ("Ctrl+T",)),
    ]
