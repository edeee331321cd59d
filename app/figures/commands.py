"""Copying and saving figures and the GIF."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QCursor, QImage
from PySide6.QtWidgets import QApplication, QMenu, QProgressDialog, QWidget

from ...engine.basics import Progress, Refusal
from ...engine.files import replacing
from ..canvas.view import Canvas
from ..dialogs.messages import refusals_told
from ..document import Notice
from ..jobs import Cancelled
from ..subjects.page import Desk
from ..theme import LIGHT, Theme
from . import film
from .diagram import diagram
from .dialog import FigureDialog
from .figure import KINDS, Figure
from .finding import figure_at, figures_in, name_of
from .views import posed


class Figures:
    def __init__(self, desk: Desk, canvas: Canvas, on_white: Callable[[], bool]) -> None:
        self._desk, self._document, self._canvas = desk, desk.document, canvas
        self._on_white = on_white
        self._suffix = ".png"  # The last that was chosen.

    def pointed(self) -> QWidget:
        """The figure under the pointer, or else the diagram."""
        return figure_at(QApplication.widgetAt(QCursor.pos())) or self._canvas

    def offer_menu(self, window: QWidget, at: QPoint) -> None:
        if view := figure_at(window.childAt(at)):
            menu = QMenu(window)
            menu.aboutToHide.connect(menu.deleteLater)
            menu.addAction("Copy figure", lambda: self.copy(view))
            menu.addAction("Save figure…", lambda: self.save(view))
            menu.popup(window.mapToGlobal(at))

    @contextmanager
    def figure(self, view: QWidget) -> Iterator[Figure]:
        if isinstance(view, Canvas):
            with diagram(view.drawing, self._theme) as figure:
                yield figure
        else:
            with self._themed(), posed(view, self._theme) as figure:
                yield figure

    @contextmanager
    def _themed(self) -> Iterator[None]:
        """Views take their colours from the document. Nothing is shown before they change back."""
        document = self._document
        document.hover(None)
        with ExitStack() as after:
            if document.theme is not self._theme:
                QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
                after.callback(QApplication.restoreOverrideCursor)
                after.callback(document.set_theme, document.theme)
                document.set_theme(self._theme)
            yield

    def copy(self, view: QWidget) -> None:
        with self.figure(view) as figure:
            image, drawing = figure.image(), figure.svg()
        data = QMimeData()
        data.setImageData(image)
        data.setData("image/svg+xml", drawing)
        QApplication.clipboard().setMimeData(data)
        self._say(f"Copied the figure “{figure.name}”.")

    def save(self, view: QWidget) -> None:
        suffixes = sorted(KINDS, key=lambda suffix: suffix != self._suffix)
        name = "".join(x for x in name_of(view).lower() if x.isalnum() or x == " ")
        with refusals_told(view.window()):
            kinds = {KINDS[suffix][0]: suffix for suffix in suffixes}
            path = self._desk.files.destination("Save figure", f" {name}", kinds)
            self._suffix = path.suffix.lower()
            if not view.isVisible():
                raise Refusal("That figure is no longer shown. Pause training, and try again.")
            with self.figure(view) as figure:
                content = KINDS[self._suffix][1](figure)
            self._say(_write(path, content, f"the figure “{figure.name}”"))

    def choose(self, first: QWidget | None = None) -> None:
        """Without a figure to begin with, it offers the first plot."""
        window = self._desk.window
        others = [each for each in QApplication.topLevelWidgets() if each.parent() is window]
        views = [view for each in (window, *others) for view in figures_in(each)]
        chosen = views.index(first) if first in views else min(1, len(views) - 1)
        with self._themed():  # Once for all, as it takes a second.
            previews = [self._preview(view) for view in views]
        dialog = FigureDialog(window, previews, chosen, lambda at: self.copy(views[at]))
        accepted, view = dialog.exec(), views[dialog.list.currentRow()]
        dialog.deleteLater()
        if accepted:
            self.save(view)

    def save_film(self) -> None:
        desk = self._desk
        with refusals_told(desk.window):
            if reason := film.obstacle(self._document):
                raise Refusal(reason)
            path = desk.files.destination("Save the training run", " training", {"GIF": ".gif"})
            with closing(film.Film(desk, self._theme)) as made:
                self._watch(made)
            frames, (first, *_, last) = made.frames, made.epochs
            lost = " What came before cannot be replayed." * (first > 0)

            def work(progress: Progress) -> str:
                content = film.gif(frames, progress)
                return _write(path, content, f"epochs {first:,} to {last:,}") + lost

            desk.files.chores.start("Writing the GIF…", work, lambda done: self._say(done()), path)

    def _watch(self, made: film.Film) -> None:
        dialog = QProgressDialog("Replaying the run…", "Cancel", 0, 1001, self._desk.window)
        dialog.setWindowTitle("Neuroloom")
        dialog.setMinimumWidth(350)
        made.progressed.connect(lambda share: dialog.setValue(round(share * 1000)))
        made.ended.connect(dialog.accept)
        finished = dialog.exec()
        dialog.deleteLater()
        if made.error or not finished:
            raise made.error or Cancelled

    @property
    def _theme(self) -> Theme:
        return LIGHT if self._on_white() else self._document.theme

    def _preview(self, view: QWidget) -> tuple[str, QImage]:
        with self.figure(view) as figure:
            return figure.name, figure.image(2)

    def _say(self, text: str) -> None:
        self._document.noticed.emit(Notice(text))


def _write(path: Path, content: bytes, what: str) -> str:
    with replacing(path) as file:
        file.write(content)
    return f"Wrote {what} to “{path.name}”."
