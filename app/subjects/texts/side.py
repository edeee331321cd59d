"""The controls of a text."""

from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QLabel

from ....engine.data.characters import OTHER, Cut, with_steps
from ....engine.data.dataset import Dataset
from ....engine.project.edits import with_data
from ...controls.form import Form
from ...dialogs.waiting import wait_for
from ...jobs import Cancelled
from ..page import Desk
from ..summary import Summary, counts


class TextSide(Summary):
    subjects = ("text",)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.cut = Form(self._cut_anew, desk.document.refuse)
        self.form = Form(desk.data.change_recipe, desk.document.refuse, ("validation",))
        self.arrange(self.title, self.summary, self.cut, self.form)
        captions = [*self.cut.findChildren(QLabel), *self.form.findChildren(QLabel)]
        for caption in captions:  # The two forms are to look like one.
            caption.setMinimumWidth(max(each.sizeHint().width() for each in captions))

    def present(self, data: Dataset) -> None:
        (steps,), known = data.preparation.extent, data.preparation.sources[0].labels
        network = self.document.project.network
        alphabet = self.document.model.classes
        task = f"Predicts the next character, from an alphabet of {len(alphabet):,}."
        if network.input.size < len(alphabet):
            task += f" Rare ones share an input, so there are {network.input.size:,} inputs."
        others = [f"The rarest are all read as {OTHER}."] * (OTHER in known)
        self.summary.setText(" ".join([task, counts(data, "Characters", steps), *others]))
        for form, value in ((self.cut, Cut(steps)), (self.form, data.recipe)):
            form.show_value(value)
            form.setEnabled(data.table.rows > 0)

    def _cut_anew(self, title: str, steps: int) -> None:
        desk, old = self.desk, self.document.project.data
        if (steps,) != old.preparation.extent:
            with suppress(Cancelled):
                data = wait_for(
                    desk.window, desk.runner, "Cutting…", lambda _: with_steps(old, steps)
                )
                desk.document.edit(title, partial(with_data, data=data))
