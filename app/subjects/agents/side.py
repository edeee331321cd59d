"""The world's settings, in the data panel."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from ....engine.basics import counted
from ....engine.data.worlds.grid import LAYOUTS, Grid
from ....engine.kinds import changed
from ...controls.form import Form
from ...controls.widgets import STRETCH, button, column, label, row
from ...document import Change
from ...text import tip
from ..page import Desk
from .edits import change_world, lay_out


class WorldSide(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._document = document = desk.document
        self._title, self.summary = label(look="title"), label(look="quiet", wrap=True)
        self.layouts = button("Layout", "Ready grids. The weights stay; Reset starts afresh.")
        menu = QMenu(self.layouts)
        for name in LAYOUTS:
            menu.addAction(name, partial(lay_out, document, name))
        self.layouts.setMenu(menu)
        self.form = Form(self._change, document.refuse)
        heading = row(self._title, STRETCH, self.layouts)
        self.setLayout(column(heading, self.summary, self.form, spacing=5))
        document.changed.connect(self._follow)
        self._follow(Change.PROJECT)

    def _follow(self, change: Change) -> None:
        project, run = self._document.project, self._document.run
        if not (world := project.data.origin.world):
            return
        chance = project.settings.exploration.epsilon(run.epoch)
        self.summary.setText(
            f"{counted(len(world.actions), 'action')}; at most {world.most_steps:,} steps. "
            f"Training takes {chance:.0%} at random (ε)."
        )
        if Change.PROJECT in change:
            self._title.setText(world.title)
            self._title.setToolTip(tip(f"{world.help()}\n{world.credit}".strip()))
            self.layouts.setVisible(isinstance(world, Grid))
            self.form.show_value(world)

    def _change(self, title: str, **changes: Any) -> None:
        if world := self._document.project.data.origin.world:
            change_world(self._document, title, changed(world, **changes))
