"""The window in which many runs are compared. It only puts its pages together."""

from PySide6.QtCore import QMargins, QPoint, Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from ...engine.lessons.locks import WAY_OUT
from ...engine.project.model import Model
from ..controls.widgets import bring_forward, button, column, holding, label, row
from ..document import Change, Document
from ..plots.controls import style_sheet
from ..runner import Runner
from .folds import FoldsPage
from .page import Page
from .search import SearchPage
from .wall import WallPage

# Room for the frame, and to see that the main window is still there.
EDGES = QMargins(12, 24, 12, 12)


class Lab(QDialog):
    def __init__(self, parent: QWidget, document: Document, runner: Runner) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Compare – Neuroloom")
        self._document, self._runner = document, runner
        self.wall = WallPage(document, runner)
        self.folds = FoldsPage(document, runner)
        self.search = SearchPage(document, runner)
        self._pages: dict[str, Page] = {
            "Wall": self.wall,
            "Search": self.search,
            "Cross-validation": self.folds,
        }
        self.tabs = QTabWidget()
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title, page in self._pages.items():
            self.tabs.addTab(page, title)
            page.setContentsMargins(0, 8, 0, 0)
            page.said.connect(self._complain)
            page.picked.connect(self._load)
        self.tabs.currentChanged.connect(lambda: self._complain(""))
        self.message = label(wrap=True)
        self.undo = button(
            "Undo", "Brings back the network that was open.", document.undo_stack.undo
        )
        self.leave = button("Go to the network", "Closes this window; results stay.", self.hide)
        line = row(self.message, self.undo, self.leave, margin=5)
        line.setStretch(0, 1)
        self.notice = holding(line, "notice")
        self.notice.hide()
        layout = column(self.tabs, self.notice, spacing=6)
        layout.setContentsMargins(12, 6, 12, 8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.resize(self.screen().availableSize().boundedTo(parent.size()).shrunkBy(EDGES))
        # Left to the system, its title bar may end up above the screen.
        self.move(parent.window().pos() + QPoint(EDGES.left(), EDGES.top()))
        QShortcut(QKeySequence.StandardKey.Undo, self, document.undo_stack.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, document.undo_stack.redo)
        QShortcut(QKeySequence.StandardKey.Close, self, self.hide)
        document.changed.connect(self._follow)
        self._follow(Change.THEME)

    def turn_to(self, page: Page) -> None:
        self.tabs.setCurrentWidget(page)
        bring_forward(self)
        page.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # As it is when minimised.
            for page in self._pages.values():
                page.stop()

    def _load(self, model: Model, name: str) -> None:
        self._runner.pause()
        if not self._document.permits(model.project):
            self._complain(f"The lesson locks something that this one has changed. {WAY_OUT}")
            return
        self._document.adopt(
            "Load a variant" if self.sender() is self.wall else "Load a trial", model
        )
        self._say(f"Loaded into the main window, with its weights and curves: {name}.", False)

    def _complain(self, text: str) -> None:
        self._say(text, True)

    def _say(self, text: str, problem: bool) -> None:
        self.message.setText(text)
        self.notice.setProperty("problem", problem)
        self.style().polish(self.notice)
        self.undo.setVisible(not problem)
        self.leave.setVisible(not problem)
        self.notice.setVisible(bool(text))

    def _follow(self, change: Change) -> None:
        if Change.THEME in change:
            theme = self._document.theme
            self.wall.measure.setStyleSheet(style_sheet(theme))
            self.setStyleSheet(
                f"""#note {{ color: {theme.muted}; }} QGraphicsView {{ border: none; }}
                #main {{ background: {theme.accent}; color: {theme.surface}; font-weight: 600; }}
                #main:hover, #main:focus {{ border-color: {theme.text}; }}"""
            )
        if Change.PROJECT in change and not self._document.project.simple:
            self.hide()
        if Change.PROJECT in change and not self.undo.isHidden():
            self._complain("")  # Undo would now undo something else.
