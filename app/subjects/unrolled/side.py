"""The data panel for sequences: what they are and, for the memory task, how they are made."""

from ....engine.basics import counted
from ....engine.data.dataset import Dataset
from ....engine.data.synthetic.memory import Recall
from ....engine.kinds import changed
from ....engine.project.edits import with_data
from ...controls.form import Form
from ..page import Desk
from ..summary import Summary, counts


class SequenceData(Summary):
    subjects = ("sequences",)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.form = Form(self._change, self.document.refuse)
        self.arrange(self.title, self.summary, self.form)

    def _change(self, title: str, **changes: float) -> None:
        data = self.document.project.data
        if (task := Recall.of(data)) and (other := changed(task, **changes)) != task:
            self.document.edit(title, lambda p: with_data(p, other.dataset(data.recipe)))

    def present(self, data: Dataset) -> None:
        task = Recall.of(data)
        self.summary.setText(_summary(data, task))
        self.form.setVisible(task is not None)
        if task:
            self.form.show_value(task)


def _summary(data: Dataset, task: Recall | None) -> str:
    what = f"Sequences of {counted(data.preparation.extent[0], 'step')}."
    if task:
        what = (
            "The first step shows a bit, −1 or +1. After "
            f"{counted(task.delay, 'step')} of noise, the network must recall it."
        )
    return f"{what} {counts(data, 'Rows')}"
