"""The data panel's controls for adversaries."""

from functools import partial
from typing import Any

from ....engine.basics import counted, listed
from ....engine.data.dataset import Dataset
from ....engine.data.splits import Part
from ....engine.data.synthetic.adversaries import CLOUDS, cloud_of
from ....engine.kinds import changed
from ...controls.fields import Choice
from ...controls.form import Form
from ...controls.widgets import button, explain
from ..page import Desk
from ..summary import Summary
from .commands import choose_cloud, save_generated


class Side(Summary):
    subjects = ("adversaries",)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        shapes = [
            (x.title, n, f"The real points form a {x.title.lower()}.") for n, x in CLOUDS.items()
        ]
        self.shape = Choice(shapes, partial(choose_cloud, desk))
        explain(self.shape, "Shape", "The generated points that count as real.")
        self.form = Form(self._change, self.document.refuse)
        self.save = button(
            "Save generated…",
            "Saves what the generator makes: rows as CSV, or pictures as PNG.",
            partial(save_generated, desk),
        )
        self.arrange(self.title, self.shape, self.summary, self.form, self.save)

    def present(self, data: Dataset) -> None:
        cloud = cloud_of(data)
        self.title.setVisible(not cloud)
        self.shape.setVisible(bool(cloud))
        if cloud:
            self.shape.show_value(cloud)
        self.summary.setText(_summary(data))
        self.summary.setToolTip(self.title.toolTip())
        self.form.show_value(self.document.project.settings.rivalry)

    def _change(self, title: str, **changes: Any) -> None:
        rivalry = changed(self.document.project.settings.rivalry, **changes)
        self.document.edit_settings(title, rivalry=rivalry)


def _summary(data: Dataset) -> str:
    rows, gaps = data.count(Part.TRAIN), data.count(Part.UNUSED)
    if not data.table.rows:
        return "A model, saved without its rows."
    if data.preparation.extent:
        return f"Imitating {counted(rows, 'picture')}."
    if cloud_of(data):
        return f"Imitating {counted(rows, 'point')} of generated data."
    left_out = f" Left out for a missing number: {gaps:,}." if gaps else ""
    return f"Imitating {listed(data.recipe.inputs, 3)} in {counted(rows, 'row')}.{left_out}"
