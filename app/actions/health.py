"""The Improve menu's entries for the doctor and for pruning."""

from functools import cache

from PySide6.QtCore import QPoint

from ...engine.doctor.pruning import regrown
from ...engine.network.pruning import missing
from ..controls.widgets import bring_forward
from ..health.prune import PruneDialog, prunable
from ..parts import Parts
from .action import Action, Menu


def entries(parts: Parts) -> list[Action | Menu | None]:
    document, health = parts.document, parts.views.panes.health

    def first_remedy() -> None:
        if remedy := health.checkups.first_remedy:
            health.checkups.apply(remedy)

    @cache
    def dialog() -> PruneDialog:
        made = PruneDialog(document, parts.runner, parts.window)
        made.previewed.connect(parts.canvas.show_cuts)
        return made

    def prune() -> None:
        parts.runner.pause()
        # Over the plots, since the preview is on the canvas.
        dialog().move(parts.views.mapToGlobal(QPoint(20, parts.views.height() // 2)))
        bring_forward(dialog())

    return [
        Action(
            "check-health",
            "Check &health",
            lambda: parts.views.show_pane("Health"),
            help="Shows what the doctor has found, and the gradients by layer.",
            enabled=health.applies,
        ),
        Action(
            "remedy",
            "Apply the &doctor's remedy",
            first_remedy,
            help="Applies the first remedy in the Health pane. Training starts afresh.",
            enabled=lambda: health.checkups.first_remedy,
        ),
        Action(
            "prune",
            "&Prune the weakest wires…",
            prune,
            help="Removes the wires with the smallest weights, after a preview.",
            enabled=lambda: prunable(document.project),
        ),
        Action(
            "restore-wires",
            "Rest&ore pruned wires",
            lambda: document.adopt("Restore pruned wires", regrown(document.model)),
            help="Brings back the wires that were pruned, with weights near 0.",
            enabled=lambda: missing(document.project.network),
        ),
    ]
