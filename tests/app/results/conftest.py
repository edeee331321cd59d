from functools import cache

import numpy as np
import pytest
from PySide6.QtCore import Qt
from support.desk import dispose

from neuroloom.app.window import Window
from neuroloom.engine.data.dataset import Dataset, Origin
from neuroloom.engine.data.recipe import Recipe
from neuroloom.engine.data.table import Column, Table
from neuroloom.engine.project.edits import with_settings
from neuroloom.engine.project.model import Model
from neuroloom.engine.project.proposal import propose


@cache
def _trained(*targets, rows=200):
    random = np.random.default_rng(0)
    x, noise = random.normal(size=(2, rows))
    kind = random.integers(0, 2, rows).astype(float)
    columns = (
        Column("<b>x</b>", "number", x),
        Column("when", "date", 18_000.0 + random.integers(0, 900, rows)),
        Column("kind", "category", kind, ("plain", "fancy")),
        Column("sold", "category", (2 * x + noise > 0).astype(float), ("no", "yes")),
        Column("price", "number", 1000 + 100 * x),
        Column("weight", "number", 5 * kind + 0.1 * noise),
    )
    task = "classification" if targets == ("sold",) else "regression"
    recipe = Recipe(("<b>x</b>", "when", "kind"), targets, task, test=0.3)
    project = propose(Dataset.of(Origin("shop"), Table(columns), recipe))
    project = with_settings(project, epochs=15, learning_rate=0.02)
    return Model(project, project.fresh_run()).trained()


@pytest.fixture
def trained():
    return _trained


class Desk:
    """The real window, worked with the mouse and the keys."""

    def __init__(self, qtbot, model):
        self._qtbot, self.window = qtbot, Window(model)
        self.document, self.parts = self.window.document, self.window.parts
        self.views, self.runner = self.parts.views, self.parts.runner
        with qtbot.waitExposed(self.window):
            self.window.show()

    def click(self, widget, at=None):
        self._qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())

    def turn_to(self, title):
        bar = self.views.tabBar()
        [index] = [i for i in range(bar.count()) if bar.tabText(i) == title]
        self.click(bar, bar.tabRect(index).center())

    def type(self, field, text):
        field.selectAll()
        self._qtbot.keyClick(field, Qt.Key.Key_Delete)
        self._qtbot.keyClicks(field, text)
        self._qtbot.keyClick(field, Qt.Key.Key_Return)

    def answer(self, inquiry, wanted=bool):
        self._qtbot.waitUntil(lambda: bool(inquiry.answer and wanted(inquiry.answer)))
        self.window.grab()  # Lays everything out and paints it.
        return inquiry.answer


@pytest.fixture
def desk_for(qtbot):
    desks = []

    def desk_for(model, tab):
        desks.append(Desk(qtbot, model))
        desks[-1].turn_to(tab)
        return desks[-1]

    yield desk_for
    for desk in desks:
        dispose(desk.window)
