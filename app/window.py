"""The main window. It only puts the parts together."""

from functools import partial

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QSplitter

from ..engine.project.model import Model
from .actions import context
from .canvas.palette import Palette
from .controls.widgets import button, card, column, holding, row
from .document import Change, Document
from .guide.guide import Guide
from .inspector.panel import Inspector
from .lessons.panel import LessonPanel
from .menus import Menus
from .panels.data import DataPanel
from .panels.notices import NoticeBanner
from .panels.side import Side
from .panels.transport import Transport
from .parts import Parts
from .recovery.rescue import Rescue
from .shell import Shell
from .style import dress, dressing
from .theme import LIGHT, Theme


class Window(Shell):
    def __init__(self, model: Model, theme: Theme = LIGHT) -> None:
        with dressing(theme):
            super().__init__()
            self.setAcceptDrops(True)
            self.document = Document(model)
            self.document.theme = theme
            self._assemble(self.document)

    def _assemble(self, document: Document) -> None:
        self.parts = parts = Parts(self, document)
        self.commands = actions = Menus(self.menuBar(), parts).actions
        self.transport = Transport(document, parts.runner, actions)
        self.data_panel = DataPanel(parts.desk, actions)
        self.layer_palette = Palette(document)
        self.inspector = Inspector(document)
        self.lesson_panel = LessonPanel(parts)
        self.invitation = button(
            "Take a lesson", "Short lessons, from one neuron on.", actions["lessons"].trigger
        )
        self.invitation.setObjectName("link")
        self.menuBar().setCornerWidget(self.invitation)
        parts.lessons.gallery_wanted.connect(actions["lessons"].trigger)
        self.guide: Guide | None = None
        self.side = Side(document, self.lesson_panel, self.data_panel, self.layer_palette)
        canvas_card = card(parts.canvas)
        self.banner = NoticeBanner(document, canvas_card)
        parts.canvas.fill_menu = partial(context.fill, parts)
        parts.canvas.setAcceptDrops(False)

        splitter = QSplitter(handleWidth=6, childrenCollapsible=False)
        splitter.addWidget(holding(column(canvas_card, parts.stepper, self.inspector, spacing=6)))
        splitter.addWidget(parts.views)
        splitter.setSizes([6400, 3900])
        body = row(self.side, splitter, spacing=0)
        body.setContentsMargins(0, 6, 6, 6)
        self.setCentralWidget(centre := holding(column(self.transport, body, spacing=0)))
        # A click on anything else ends the typing in a field.
        centre.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.resize(1280, 720)
        parts.canvas.setFocus()

        # As the last child it outlives the views, which would hear from it as it is destroyed.
        document.setParent(self)
        document.changed.connect(self._follow)
        parts.views.panes.health.checkups.changed.connect(parts.canvas.show_findings)
        parts.canvas.finding_clicked.connect(lambda: parts.views.show_pane("Health"))
        parts.runner.failed.connect(self.report)
        self._follow(Change.PROJECT)

    def report(self, error: BaseException) -> None:
        """For what nobody foresaw. The project stays as it is."""
        Rescue.of(self.parts).mishaps.report(error)

    def _follow(self, change: Change) -> None:
        if Change.LESSON in change:
            self.invitation.setHidden(self.document.sitting is not None)
        if self.document.sitting and not self.guide:
            self.guide = Guide(self)
        if Change.THEME in change:
            dress(self.document.theme)
        if change & (Change.PROJECT | Change.SAVED):
            self.setWindowTitle(f"{self.document.title}[*] – Neuroloom")
        if self.isWindowModified() != self.document.modified:
            self.setWindowModified(self.document.modified)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # Or an error in asking or saving would close it, with the work unsaved.
        if self.parts.files.may_close():
            event.accept()
            self.parts.runner.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            # Later, or the program that it was dragged from would hang while dialogs are open.
            QTimer.singleShot(0, self, lambda: self.parts.files.open(path))


def _dropped_file(data: QMimeData) -> str:
    return next((url.toLocalFile() for url in data.urls() if url.isLocalFile()), "")
