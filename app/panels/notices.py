"""A banner that floats above the canvas's switches and blocks nothing: the network makes room."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QWidget

from ...engine.project.edits import with_settings
from ...engine.training.run import Run
from ..canvas.camera import FOOTER
from ..canvas.view import Canvas
from ..controls.widgets import button, label, row
from ..document import Change, Document, Notice

MILLISECONDS_A_LETTER = 70
LIFT = 10  # Above the canvas's footer.


class NoticeBanner(QFrame):
    def __init__(self, document: Document, over: QWidget) -> None:
        super().__init__(over)
        self.setObjectName("notice")
        self._document, self._over = document, over
        (self._canvas,) = over.findChildren(Canvas)
        self._notice: Notice | None = None
        self._standing: list[Notice] = []  # The last shows whenever no other notice does.
        self._announced: Run | None = None
        self.text = label(wrap=True)
        self.remedy = button("", "Does what the message suggests. It can be undone.", self._mend)
        layout = row(
            self.text, self.remedy, button("Close", "Hides this message.", self.dismiss), margin=8
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._pass)
        self.hide()
        over.installEventFilter(self)
        document.noticed.connect(self.announce)
        document.withdrawn.connect(self._withdraw)
        document.changed.connect(self._follow)

    def announce(self, notice: Notice) -> None:
        self._notice = notice
        if notice.standing and notice not in self._standing:
            self._standing.append(notice)
        self.text.setText(notice.text)
        self.remedy.setText(notice.remedy[0] if notice.remedy else "")
        self.remedy.setVisible(bool(notice.remedy))
        self.setProperty("problem", notice.problem)
        self.style().polish(self)
        self._timer.stop()
        if not (notice.standing or (notice.problem and notice.remedy)):
            to_decide = 15_000 if notice.remedy else 4000
            self._timer.start(to_decide + MILLISECONDS_A_LETTER * len(notice.text))
        self.show()
        self._place()
        self.raise_()

    def float_over(self, widget: QWidget) -> None:
        shown = not self.isHidden()
        self._canvas.make_room(0)
        self._over.removeEventFilter(self)
        self._over = widget
        self.setParent(widget)
        widget.installEventFilter(self)
        self.setVisible(shown)
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        needed = self.fontMetrics().horizontalAdvance(self.text.text()) + 100
        needed += self.remedy.sizeHint().width() if self._notice and self._notice.remedy else 0
        width = min(self._over.width() - 24, needed, 760)
        height = self.heightForWidth(width)
        left, top = (self._over.width() - width) // 2, self._over.height() - height - FOOTER - LIFT
        self.setGeometry(left, top, width, height)
        if not self.isHidden() and self._over is self._canvas.parentWidget():
            self._canvas.make_room(height + LIFT + 4)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():  # And not only along with its window.
            self._canvas.make_room(0)

    def _pass(self) -> None:
        """The notice has had its time."""
        self._timer.stop()
        if not self._standing:
            self.hide()
        elif self.isHidden() or self._notice is not self._standing[-1]:
            self.announce(self._standing[-1])

    def _withdraw(self, notice: Notice | None) -> None:
        self._standing = [each for each in self._standing if each is not notice]
        if notice is self._notice:
            self._pass()

    def dismiss(self) -> None:
        self._withdraw(self._notice)

    def _mend(self) -> None:
        notice = self._notice
        self._pass()  # A standing one stays, as its remedy may be cancelled.
        if notice and notice.remedy:
            notice.remedy[1]()

    def _follow(self, change: Change) -> None:
        run = self._document.run
        if Change.PROJECT in change or (self._announced and not run.ending):
            self._announced = None
            self._pass()
        if Change.PROJECT in change and run.ending and run.ending != "diverged":
            self._announced = run  # It came with the project, and is no news.
        if Change.RUN in change and run.ending and run is not self._announced:
            self._announced = run
            diverged = run.ending == "diverged"
            self.announce(Notice(run.outcome(), diverged, self._lower_rate() if diverged else None))

    def _lower_rate(self) -> tuple[str, Callable[[], object]]:
        rate = self._document.project.settings.safer_rate

        def restart() -> None:
            self._document.edit(
                "Lower the rate", lambda p: with_settings(p, learning_rate=rate), restart=True
            )

        return f"Start again at rate {rate:g}", restart
