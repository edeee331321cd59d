from PySide6.QtWidgets import QWidget

from neuroloom.app.results.inquiry import Inquiry
from neuroloom.engine import load


def test_a_view_that_a_new_project_takes_away_is_not_asked_about_it(document, runner, qtbot):
    asked = []
    inquiry = Inquiry(document, runner, "Working…", lambda *_: asked.append(1) or 1, QWidget(), id)
    qtbot.addWidget(inquiry)
    inquiry.show()
    document.changed.connect(inquiry.hide)  # As the tabs do, after the view has heard.
    document.open(load("example:xor-by-hand"))
    qtbot.waitUntil(lambda: runner.settled)
    assert not asked
    inquiry.show()
    qtbot.waitUntil(lambda: inquiry.answer == 1)
