"""The controls of a set of pictures."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QToolButton

from ....engine.basics import counted
from ....engine.data.dataset import Dataset
from ....engine.data.pictures import PICTURE, class_counts, samples, set_aside
from ....engine.data.splits import Part
from ....engine.project.project import Project
from ....engine.project.subjects.pictures import has_classes, picture_notes, shape_in_words
from ...controls.fields import Choice
from ...controls.form import Form
from ...controls.widgets import STRETCH, button, explain, holding, row
from ...results.album import picture_name, thumbnail
from ...text import tip
from ..page import Desk, Page
from ..summary import Summary
from . import sees

# By whether it restores: the title and the help.
TASKS = {
    False: ("Name the class", "The network says which class each picture belongs to."),
    True: ("Restore the picture", "An autoencoder squeezes each picture, and draws it again."),
}
THUMBNAILS, THUMBNAIL_SIDE = 6, 30


def can_choose_task(project: Project) -> bool:
    return sees(project) and has_classes(project.data.table)


class PictureControls(Summary):
    subjects, title_width = ("pictures", "restoring"), 135

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._shown: Dataset | None = None
        self._rows: list[int] = []
        self.thumbnails = [self._thumbnail(place) for place in range(THUMBNAILS)]
        self._strip = holding(row(*self.thumbnails, STRETCH, spacing=2))
        self.task = Choice([(text, on, help) for on, (text, help) in TASKS.items()], self._choose)
        explain(self.task, "Task", "What the network is to do. A change proposes a new network.")
        self.predict = button(
            "Predict…", "Predicts other pictures, and saves the result.", desk.files.predict
        )
        self.predict.setObjectName("link")
        heading = row(self.title, STRETCH, self.predict, spacing=0)
        self.form = Form(desk.data.change_recipe, self.document.refuse)
        self.arrange(heading, self._strip, self.summary, self.task, self.form)

    def _thumbnail(self, place: int) -> QToolButton:
        made = QToolButton()
        made.setIconSize(QSize(THUMBNAIL_SIDE, THUMBNAIL_SIDE))
        made.setStyleSheet("QToolButton { padding: 0; margin: 0; }")
        made.setFixedSize(THUMBNAIL_SIDE + 3, THUMBNAIL_SIDE + 3)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.clicked.connect(partial(self._pick, place))
        return made

    def _pick(self, place: int) -> None:
        self.document.choose_row(self._rows[place])

    def _choose(self, restoring: bool) -> None:
        self.desk.data.choose_picture_task(restoring)
        self.task.show_value(self.document.project.data.subject == "restoring")

    def present(self, data: Dataset) -> None:
        if data is self._shown:
            return
        self._shown = data
        self.summary.setText(_summary(data))
        self.summary.setToolTip(tip(" ".join(notes)) if (notes := picture_notes(data)) else "")
        self._show_thumbnails(data)
        self.task.show_value(data.subject == "restoring")
        self.task.setEnabled(has_classes(data.table))
        shares = (Part.VALIDATION, Part.TEST)
        names = [part.name.lower() for part in shares if not set_aside(data.table, part)]
        self.form.setVisible(bool(names and data.table.rows))
        if names:
            self.form.show_only(names, data.recipe)

    def _show_thumbnails(self, data: Dataset) -> None:
        self._rows = samples(data.table, data.rows(Part.TRAIN), THUMBNAILS)
        self._strip.setVisible(bool(self._rows))
        for place, each in enumerate(self.thumbnails):
            each.setVisible(place < len(self._rows))
        for each, chosen in zip(self.thumbnails, self._rows, strict=False):
            name = picture_name(data.table, chosen, chosen + 1)
            each.setIcon(thumbnail(data.table[PICTURE].values[chosen]))
            explain(each, name, f"{name}. Click to follow it through the network.")


def _summary(data: Dataset) -> str:
    if not data.table.rows:
        return f"Takes pictures of {shape_in_words(data)}. This model was saved without its rows."
    kind = shape_in_words(data)
    if has_classes(data.table):
        kind += f", {counted(len(class_counts(data.table)), 'class', 'classes')}"
    parts = []
    for part in (part for part in (Part.TRAIN, Part.VALIDATION, Part.TEST) if data.count(part)):
        own = "\xa0(fixed)" if part != Part.TRAIN and set_aside(data.table, part) else ""
        parts.append(f"{data.count(part):,}\xa0{part.name.lower()}{own}")
    return f"{kind}.\n{', '.join(parts)}."


PAGES = [
    Page("side", "Pictures", "The pictures and their split.", sees, "pictures.side:PictureControls")
]
