"""The settings and numbers of whatever is selected on the canvas."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from ...engine.layers.dense import Dense
from ...engine.project.problems import Problem
from ..canvas import commands
from ..controls.widgets import STRETCH, button, column, label, row
from ..document import Change, Document
from ..text import caption, tip
from .layer_page import LayerPage
from .link_pages import GroupPage, LinkPage, WirePage
from .neuron_page import NeuronPage
from .overview_page import DRAG, HINT, OverviewPage
from .page import Page

# Whatever is selected, so that selecting never shifts the canvas.
HEIGHT, LEAST_WIDTH = 88, 620
ROOMY = 860  # In a lower window the stepper takes its place, or the network would be tiny.


class Inspector(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setFixedHeight(HEIGHT)
        self.setMinimumWidth(LEAST_WIDTH)
        self._document = document
        self.overview, self.group = OverviewPage(document), GroupPage(document)
        self.layer, self.neuron = LayerPage(document), NeuronPage(document)
        self.link, self.wire = LinkPage(document), WirePage(document)
        self._pages = self.overview, self.group, self.layer, self.neuron, self.link, self.wire
        self.detail = label(look="quiet", wrap=True)
        self.remedy = button("", "Does what the message suggests. It can be undone.", self._mend)
        below = row(self.detail, self.remedy)
        below.setStretchFactor(self.detail, 1)
        self._whole = layout = column(STRETCH, *self._pages, below, STRETCH, spacing=3)
        layout.setContentsMargins(12, 2, 12, 2)
        self.setLayout(layout)
        document.changed.connect(self._follow)
        self._follow(Change.SELECTION)

    @property
    def page(self) -> Page:
        selection = self._document.selection
        if selection.neuron:
            project = self._document.project
            layer = project.network.layer(selection.neuron.layer)
            is_column = layer is project.network.input and project.tabular
            return self.neuron if isinstance(layer, Dense) or is_column else self.layer
        if selection.wire:
            return self.wire
        counts = len(selection.layers), len(selection.links)
        return {(0, 0): self.overview, (1, 0): self.layer, (0, 1): self.link}.get(
            counts, self.group
        )

    @property
    def _problem(self) -> Problem | None:
        layers, links = self._document.selection.layers, self._document.selection.links
        problems = self._document.project.problems
        return next((p for p in problems if p.layer in layers or (p.blocks and not links)), None)

    def _follow(self, change: Change) -> None:
        if Change.SPOTLIGHT in change:
            self.setHidden(bool(self._document.stepping) and self.window().height() < ROOMY)
        if change & (Change.SELECTION | Change.PROJECT | Change.LESSON):
            self._present(self.page, self._problem)
        elif Change.RUN in change:
            self.page.follow_run()

    def _present(self, page: Page, problem: Problem | None) -> None:
        for other in self._pages:
            if other is not page:
                other.hide()
        sentence = page.present()
        page.show()
        self._sentence = problem.text if problem else sentence
        self.detail.setToolTip(tip(self._sentence))
        if (look := "caution" if problem else "quiet") != self.detail.objectName():
            self.detail.setObjectName(look)
            self.detail.style().polish(self.detail)
        title = problem.remedy[0] if problem and problem.remedy else ""
        self.remedy.setText(caption(title))
        self.remedy.setAccessibleName(title)
        self.remedy.setVisible(bool(title))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _fit(self) -> None:
        """The hint gives way first. It grows only where a mismatch could not be read in full."""
        for text in (self._sentence, self._sentence.removesuffix(HINT).removesuffix(DRAG).strip()):
            self.detail.setText(text)
            self._whole.invalidate()
            if (needed := self._whole.totalHeightForWidth(self.width())) <= HEIGHT:
                break
        self.setFixedHeight(max(HEIGHT, needed))

    def _mend(self) -> None:
        commands.mend(self._document, self._problem.remedy if self._problem else None)
