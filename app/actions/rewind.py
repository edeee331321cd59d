"""The Improve menu's entries for going back in a run."""

from functools import partial

from ..parts import Parts
from ..rewinding import move, visit
from .action import Action, Menu


def entries(parts: Parts) -> list[Action | Menu | None]:
    document = parts.document
    # Those with keys are always enabled: a menu does not hear that training has begun.
    rewind: list[Action | Menu | None] = [
        Action("epoch-back", "An epoch &back", partial(move, document, -1), ("Alt+Left",)),
        Action("epoch-forward", "An epoch &forward", partial(move, document, 1), ("Alt+Right",)),
        Action("to-start", "To the &start", partial(visit, document, 0), ("Alt+Home",)),
        Action(
            "to-best",
            "To the b&est epoch",
            lambda: visit(document, document.track.best_epoch),
            ("Alt+Down",),
            help="The epoch with the lowest validation loss",
        ),
        Action("to-latest", "To the &latest", lambda: document.rewind(None), ("Alt+End",)),
        None,
        Action("go-on", "&Keep this epoch", document.go_on, enabled=lambda: document.rewound),
    ]
    return [
        ("&Rewind", rewind),
        Action(
            "previous-run",
            "Return to the pre&vious run",
            lambda: document.return_to(document.earlier[-1]),
            enabled=lambda: document.earlier,
        ),
        Action(
            "clear-runs",
            "Clear the earlier r&uns",
            document.clear_earlier,
            enabled=lambda: document.earlier,
        ),
    ]
