import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QScrollArea, QSlider, QSplitter
from support.albums import model_of
from support.fit import misfits
from support.shaped import conv

from neuroloom.app.projector.mode import Projector
from neuroloom.app.subjects.pictures.pads import PREVIEW
from neuroloom.app.subjects.pictures.working import SMALLEST_NUMBERED_CELL
from neuroloom.app.theme import Lines
from neuroloom.engine.layers.shaping import Flatten
from neuroloom.engine.project.rewind.differences import distinction

LESSON = """
version = 1
title = "A short one"

[[steps]]
title = "Train"
start = "example:circle"
text = "Watch."
question = { asks = "How many classes?", answer = 2, because = "A and B." }
solution = [{ kind = "train", epochs = 2 }]

[[steps]]
title = "Look"
text = "The surface."
show = ["Surface"]
hidden = ["map"]
"""


@pytest.fixture
def projector(user):
    user.before = arrangement(user.window)
    user.press("F5")
    user.wait(lambda: user.window.isFullScreen() and QApplication.focusWidget())
    yield (found := user.window.findChild(Projector))
    found.leave()


def arrangement(window):
    parts = window.parts
    views = parts.canvas, parts.views, parts.views.loss, window.inspector, window.transport.form
    places = [(each.parent(), each.isVisible(), each.geometry()) for each in views]
    return window.geometry(), window.devicePixelRatioF(), places, Lines.weight


def press(user, key):
    user.bot.keyClick(QApplication.focusWidget() or user.window, getattr(Qt.Key, f"Key_{key}"))
    user.settle()


def test_it_enlarges_the_window_and_escape_puts_all_back(user, projector):
    window = user.window
    assert window.devicePixelRatioF() > user.before[1] and Lines.weight > 1
    assert window.parts.canvas.isVisible() and not window.inspector.isVisible()
    projector.chooser.choose("network", False)
    user.document.refuse("A notice.")
    user.wait(window.banner.isVisible)
    assert not window.parts.canvas.isVisible()
    press(user, "Escape")
    user.wait(lambda: not projector.active and arrangement(window) == user.before, 4000)
    assert all(all(each.sizes()) for each in window.findChildren(QSplitter) if each.isVisible())
    projector.enter()
    assert not window.parts.canvas.isVisible()


def test_a_clicker_trains_rewinds_and_blanks_but_a_field_keeps_its_keys(user, projector):
    user.bot.keyClick(QApplication.focusWidget(), Qt.Key.Key_PageDown)
    user.wait(lambda: user.document.run.epoch > 2)
    press(user, "Right")
    assert not user.window.parts.runner.playing
    press(user, "PageUp")  # To the start of the epoch that was under way.
    epoch = user.document.run.epoch
    for key, moved in (("Up", -1), ("Down", 0)):
        press(user, key)
        assert user.document.run.epoch == epoch + moved
    press(user, "Period")
    assert projector.curtain.isVisible()
    press(user, "PageDown")
    assert not projector.curtain.isVisible() and user.document.run.epoch == epoch
    user.press("Ctrl+R")
    assert user.document.run.epoch == 0
    user.type(user.window.transport.form.findChild(QLineEdit), "0.25")
    assert user.document.project.settings.learning_rate == 0.25
    assert not projector.curtain.isVisible()


def test_one_key_goes_through_a_lesson(user, projector, tmp_path):
    (path := tmp_path / "short.toml").write_text(LESSON)
    user.window.parts.files.open(str(path))
    user.wait(user.window.lesson_panel.isVisible)
    views = user.window.parts.views
    press(user, "PageDown")
    assert user.document.sitting.answers == {0: 2}
    assert user.window.lesson_panel.question.outcome.text() == "The answer is 2."
    press(user, "PageDown")
    user.wait(lambda: not projector.demonstration.unfinished)
    assert user.document.run.epoch == 2 and not views.panes.isVisible()
    assert projector.controls.cue.text() and projector.clicker.next().words == "Next step"
    press(user, "PageDown")
    user.wait(views.panes.surface.isVisible)
    assert not views.boundary.isVisible()
    projector.leave()
    projector.enter()
    assert views.panes.surface.isVisible()
    press(user, "PageUp")
    assert user.document.sitting.index == 0


def test_the_next_lesson_begins_afresh_once_and_back_returns_from_it(user, projector):
    document, lessons = user.document, user.window.parts.lessons
    lessons.open("tie")
    lessons.move(1)
    lessons.open("gates")
    lessons.go(last := len(document.sitting.lesson.steps) - 1)
    title = document.title
    for _ in range(12):
        if document.title == title:
            press(user, "PageDown")
    assert document.title != title and document.sitting.index == 0
    press(user, "PageUp")
    assert (document.title, document.sitting.index) == (title, last)
    lessons.go_on()
    lessons.move(1)
    projector.press("next")
    lessons.open("gates")
    for _ in range(12):
        if document.title == title:
            press(user, "PageDown")
    assert document.title != title and document.sitting.index == 1  # The class has seen it.


def test_a_faded_run_is_named_as_it_was_trained_and_skipping_adds_none(user, projector):
    document, lessons = user.document, user.window.parts.lessons
    lessons.open("dropout-and-pruning")
    lessons.show_solution()
    lessons.move(1)
    projector.demonstration.begin()
    user.wait(lambda: document.run.epoch > 2)
    projector.demonstration.finish()
    assert document.run.epoch == 300
    assert [distinction(each, document.track) for each in document.earlier] == ["no dropout"]


def on_a_small_screen(user, projector):
    """As 1280 × 720 is, once it is enlarged."""
    user.window.showNormal()
    user.window.resize(853, 480)
    projector.chooser.arrange()
    user.bot.wait(30)


@pytest.mark.parametrize("network", [True, False])
def test_a_gate_shows_all_its_rows_and_a_notice_covers_no_plot(user, projector, network):
    window, views = user.window, user.window.parts.views
    window.parts.files.open("example:and-gate")
    user.wait(lambda: views.panes.table.grid.sheet)
    projector.chooser.choose("network", network)
    on_a_small_screen(user, projector)
    user.document.refuse("A notice that is long enough to reach from one card to the next. " * 2)
    user.bot.wait(30)
    grid = views.panes.table.grid
    assert grid.rowViewportPosition(3) + grid.rowHeight(3) <= grid.viewport().height()
    banner, plots = (QRect(x.mapTo(window, QPoint()), x.size()) for x in (window.banner, views))
    assert window.banner.isVisible() and window.rect().contains(banner)
    assert not banner.intersects(plots)


def assert_all_fits(user):
    def fits():
        assert misfits(user.window) == []

    user.bot.waitUntil(fits)  # Layouts follow a new text a few events later.


def test_no_pane_or_result_is_cut_off(user, projector):
    views = user.window.parts.views
    user.window.parts.files.open("example:house-by-hand")
    user.wait(views.panes.table.isVisible)
    user.window.parts.runner.step()
    user.settle()

    def check(ready):
        on_a_small_screen(user, projector)
        user.wait(ready)
        assert_all_fits(user)

    views.show_pane("Neuron")
    user.wait(views.panes.neuron.isVisible)
    views.panes.neuron.show_tab(0)
    check(views.panes.neuron.activation.slopes.isVisible)
    views.show_pane("Surface")
    check(lambda: views.panes.surface.terrain)
    assert views.panes.surface.chart.height() > 150
    views.setCurrentWidget(views.results)
    check(views.scores.amounts.residuals.isVisible)
    assert not views.scores.findChild(QScrollArea).verticalScrollBar().maximum()
    views.setCurrentWidget(views.explain)
    check(views.explanation.effect.chart.isVisible)
    assert views.explanation.effect.chart.height() > 150


def test_lessons_open_with_nothing_cut_off(user, projector):
    for lesson in ("sigmoid-to-step", "error-surface", "backpropagation"):
        user.window.parts.lessons.open(lesson)
        on_a_small_screen(user, projector)
        user.wait(user.window.lesson_panel.isVisible)
        assert_all_fits(user)
    assert user.window.parts.canvas.zoom > 0.7  # Above the arithmetic.


def test_weights_to_be_typed_are_in_sight(user, projector):
    user.window.parts.lessons.open("gates")
    user.press("F8")
    on_a_small_screen(user, projector)
    user.wait(user.window.parts.views.boundary.isVisible)
    assert user.window.parts.canvas.isVisible()


def test_what_if_shows_its_sliders_and_gives_way_to_the_arithmetic(user, projector):
    parts = user.window.parts
    parts.files.open("example:iris")
    parts.runner.step()
    user.settle()
    parts.views.setCurrentWidget(parts.views.what_if_page)
    on_a_small_screen(user, projector)
    sliders = parts.views.what_if.findChildren(QSlider)
    user.wait(lambda: sum(not each.visibleRegion().isEmpty() for each in sliders) == 4)
    parts.stepper.toggle()
    on_a_small_screen(user, projector)
    assert parts.canvas.isVisible() and not parts.views.isVisible()


def test_the_chosen_tab_gets_the_room(user, projector):
    digits = {"shape": (1, 28, 28), "classes": "0123456789"}
    user.document.open(model_of(conv(2, side=5), Flatten(), **digits))
    views = user.window.parts.views

    def chosen(title):
        views.setCurrentWidget((view := views.pages.views[title]).parentWidget())
        on_a_small_screen(user, projector)
        user.wait(lambda: not view.errand.busy)
        view.easel.repaint()
        return view

    assert chosen("Draw").box.width() > 2 * PREVIEW
    assert chosen("Kernel").working.kernel_box.width() >= 5 * SMALLEST_NUMBERED_CELL
    gallery = chosen("Mistakes").easel
    assert gallery.spots[0].box.bottom() < gallery.parentWidget().height()
    assert views.tabBar().width() >= views.tabBar().sizeHint().width()
